//! What a worker holds, in its own words.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use tinsel::internal::{Record, Request};

use super::connection::{Interrupted, Stop, Worker};
use super::day::{Days, LoadedDay};
use super::outcome::{Failure, FailureKind};
use super::streams::Prints;
use crate::base::text::one_line;
use crate::build::Program;
use crate::puzzle::PuzzleId;
use crate::puzzle::calendar::Calendar;

const DESCRIBE_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct Catalog {
    pub days: Days,
    /// An installed worker's examples and samples, by their paths in the project.
    pub bundle: BTreeMap<String, String>,
}

impl Catalog {
    pub fn of(program: &Rc<Program>, calendar: Calendar) -> Result<Self> {
        let mut catalog = Self::default();
        // A day's `rivals` may take the worker down. Another one then describes the days after it.
        while let Some((id, failure)) = catalog.ask_for_the_rest(program, calendar)? {
            catalog.days.insert(id, Err(failure));
        }
        Ok(catalog)
    }

    /// Adds the days that are not here yet, up to one that ends the worker, which is given.
    fn ask_for_the_rest(
        &mut self,
        program: &Rc<Program>,
        calendar: Calendar,
    ) -> Result<Option<(PuzzleId, Failure)>> {
        let mut worker = Worker::start(program, Prints::Hide)?;
        worker.send(&Request::Describe { skip: self.days.len() as u64 });
        let mut current = None;
        loop {
            let record = match worker.next(Some(DESCRIBE_TIMEOUT), &mut || ()) {
                Ok(record) => record,
                Err(Stop::Interrupted) => bail!(Interrupted),
                Err(stop) => {
                    let id = current.context("the worker ended too soon")?;
                    return Ok(Some((id, stop.into())));
                }
            };
            match record {
                Record::Done => return Ok(None),
                Record::Bundled { path, text } => {
                    self.bundle.insert(path, text);
                }
                Record::Day { key, title, parts } => {
                    let Some(id) = PuzzleId::from_key(&key) else { bail!("{key:?} names no day") };
                    let day = LoadedDay {
                        id: id.clone(),
                        title: one_line(&title),
                        parts: calendar.parts_of(&id, parts),
                        solutions: Vec::new(),
                        program: Rc::clone(program),
                        timeout: None,
                        slow: Vec::new(),
                        is_confined: false,
                    };
                    self.days.insert(id.clone(), Ok(day));
                    current = Some(id);
                }
                detail => self.add_detail(current.as_ref(), detail)?,
            }
        }
    }

    /// Takes in a record about the day that was described last.
    fn add_detail(&mut self, id: Option<&PuzzleId>, record: Record) -> Result<()> {
        match (record, id.and_then(|id| self.days.get_mut(id))) {
            (Record::Solution { name, part, kind }, Some(Ok(day))) => day.add(name, part, kind),
            (Record::Failed { message, .. }, Some(day)) => {
                *day = Err(Failure::new(FailureKind::Error, message));
            }
            (record, _) => bail!("the worker described its days with {record:?}"),
        }
        Ok(())
    }
}
