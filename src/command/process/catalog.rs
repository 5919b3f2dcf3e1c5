//! Asks a worker which days and solutions it contains.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use tinsel::internal::{Record, Request};

use super::connection::{Worker, ensure_not_interrupted};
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
    /// An installed worker's examples and samples, keyed by project-relative path.
    pub embedded_files: BTreeMap<String, String>,
}

impl Catalog {
    pub fn of(program: &Rc<Program>, calendar: Calendar) -> Result<Self> {
        let mut catalog = Self::default();
        // A day's `rivals()` may crash the worker. If so, a new worker lists the remaining days.
        while let Some((id, failure)) = catalog.list_remaining_days(program, calendar)? {
            catalog.days.insert(id, Err(failure));
        }
        Ok(catalog)
    }

    /// Adds the days not yet listed. If a day crashes the worker, stops and returns that day.
    fn list_remaining_days(
        &mut self,
        program: &Rc<Program>,
        calendar: Calendar,
    ) -> Result<Option<(PuzzleId, Failure)>> {
        let mut worker = Worker::start(program, Prints::Hide)?;
        worker.send(&Request::Describe { skip: self.days.len() as u64 });
        let mut current_day = None;
        loop {
            let record = match worker.next(Some(DESCRIBE_TIMEOUT), &mut || ()) {
                Ok(record) => record,
                Err(failure) => {
                    ensure_not_interrupted()?;
                    let id = current_day.context("the worker exited before listing its days")?;
                    return Ok(Some((id, failure)));
                }
            };
            match record {
                Record::Done => return Ok(None),
                Record::Bundled { path, text } => {
                    self.embedded_files.insert(path, text);
                }
                Record::Day { key, title, parts } => {
                    let Some(id) = PuzzleId::from_key(&key) else {
                        bail!("the worker listed an invalid day {key:?}")
                    };
                    let day = LoadedDay {
                        id: id.clone(),
                        title: one_line(&title),
                        parts: calendar.parts_of(&id, parts),
                        solutions: Vec::new(),
                        program: Rc::clone(program),
                        timeout: None,
                        slow: Vec::new(),
                        has_resource_limits: false,
                    };
                    self.days.insert(id.clone(), Ok(day));
                    current_day = Some(id);
                }
                detail => self.apply_to_current_day(current_day.as_ref(), detail)?,
            }
        }
    }

    fn apply_to_current_day(&mut self, id: Option<&PuzzleId>, record: Record) -> Result<()> {
        match (record, id.and_then(|id| self.days.get_mut(id))) {
            (Record::Solution { name, part, kind }, Some(Ok(day))) => {
                day.add_solution_part(name, part, kind)
            }
            (Record::Failed { message, .. }, Some(day)) => {
                *day = Err(Failure::new(FailureKind::Error, message));
            }
            (record, _) => bail!("unexpected record in the worker's list of days: {record:?}"),
        }
        Ok(())
    }
}
