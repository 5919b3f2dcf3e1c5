//! What a worker holds, in its own words.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use tinsel::Part;
use tinsel::internal::{Kind, Parts, Record, Request};

use super::connection::{Interrupted, Prints, Stop, Worker};
use super::outcome::{Failure, FailureKind};
use crate::base::text::one_line;
use crate::build::Program;
use crate::puzzle::PuzzleId;
use crate::puzzle::calendar::Calendar;

const DESCRIBE_TIMEOUT: Duration = Duration::from_secs(60);

/// Each day, ready to run, or with the reason why it cannot.
pub type Days = BTreeMap<PuzzleId, Result<LoadedDay, Failure>>;

#[derive(Clone)]
pub struct LoadedDay {
    pub id: PuzzleId,
    pub title: String,
    pub parts: Parts,
    /// The first is `main`.
    pub solutions: Vec<Solution>,
    pub program: Rc<Program>,
    /// The version of the protocol that the program speaks.
    pub protocol: u64,
    /// The time for each part that the day's settings ask for.
    pub timeout: Option<Duration>,
    /// It is given damaged inputs by the hundred, so it gets little memory and no backtraces.
    pub is_confined: bool,
}

/// How long parsing and each part may take.
#[derive(Clone, Copy)]
pub struct Timeout {
    /// The value of `--timeout`, which outranks a day's own setting.
    pub given: Option<Duration>,
    /// This holds for a day with no setting. `None` is no limit.
    pub usual: Option<Duration>,
}

impl Timeout {
    pub fn for_day(self, day: &LoadedDay) -> Option<Duration> {
        self.given.or(day.timeout).or(self.usual)
    }
}

#[derive(Clone)]
pub struct Solution {
    pub name: String,
    kinds: BTreeMap<Part, Kind>,
}

impl Solution {
    pub fn kind(&self, part: Part) -> Option<Kind> {
        self.kinds.get(&part).copied()
    }

    pub fn is_one_pass(&self) -> bool {
        self.kind(Part::One) == Some(Kind::OnePass)
    }

    /// Whether any of `parts` starts from the day's parsed value.
    pub fn needs_parse(&self, parts: Parts) -> bool {
        parts.iter().any(|part| self.kind(part) == Some(Kind::Parsed))
    }
}

impl LoadedDay {
    pub fn solution(&self, name: &str) -> Result<&Solution> {
        let mut names = Vec::new();
        for solution in &self.solutions {
            if solution.name == name {
                return Ok(solution);
            }
            names.push(solution.name.as_str());
        }
        bail!("there is no solution {name:?}; this day has {}", names.join(", "))
    }

    /// The first release's library does not tell which answers it gave under the clock.
    pub fn has_first_library(&self) -> bool {
        self.protocol == 1
    }

    /// The day's parts, or only `part` if it has that one.
    pub fn parts_within(&self, part: Option<Part>) -> Option<Parts> {
        match part {
            Some(part) if self.parts.contains(part) => Some(Parts::Only(part)),
            Some(_) => None,
            None => Some(self.parts),
        }
    }

    fn add(&mut self, name: String, part: Part, kind: Kind) {
        if let Some(solution) = self.solutions.iter_mut().find(|solution| solution.name == name) {
            solution.kinds.insert(part, kind);
        } else {
            self.solutions.push(Solution { name, kinds: BTreeMap::from([(part, kind)]) });
        }
    }
}

#[derive(Default)]
pub struct Catalog {
    pub days: Days,
    /// An installed worker's examples and samples, by their paths in the project.
    pub bundle: BTreeMap<String, String>,
}

impl Catalog {
    pub fn of(program: Program, calendar: Calendar) -> Result<Self> {
        let program = Rc::new(program);
        let mut catalog = Self::default();
        // A day's `rivals` may take the worker down. Another one then describes the days after it.
        while let Some((id, failure)) = catalog.ask_for_the_rest(&program, calendar)? {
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
                        protocol: worker.protocol,
                        timeout: None,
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
