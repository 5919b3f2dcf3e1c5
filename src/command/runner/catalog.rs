//! What a worker holds, in its own words.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use tinsel::Part;
use tinsel::internal::{Kind, Parts, Record, Request};

use super::results::{Outcome, Status};
use super::worker::{Interrupted, Prints, Stop, Worker};
use crate::base::text::one_line;
use crate::project::Program;
use crate::puzzle::PuzzleId;
use crate::puzzle::calendar::Calendar;

const DESCRIBE_TIMEOUT: Duration = Duration::from_secs(60);

/// Each day, ready to run, or with the reason why it cannot.
pub type Days = BTreeMap<PuzzleId, Result<LoadedDay, Outcome>>;

#[derive(Clone)]
pub struct LoadedDay {
    pub id: PuzzleId,
    pub title: String,
    pub parts: Parts,
    /// `main` first.
    pub solutions: Vec<Solution>,
    pub program: Rc<Program>,
    /// The version of the protocol that the program speaks.
    pub protocol: u64,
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

    pub fn needs_parse(&self, parts: Parts) -> bool {
        parts.iter().any(|part| self.kind(part) == Some(Kind::Parsed))
    }
}

impl LoadedDay {
    pub fn solution(&self, name: &str) -> Result<&Solution> {
        self.solutions.iter().find(|solution| solution.name == name).with_context(|| {
            let names: Vec<_> =
                self.solutions.iter().map(|solution| solution.name.as_str()).collect();
            format!("there is no solution {name:?}; this day has {}", names.join(", "))
        })
    }

    /// The first release's library does not tell which answers it gave under the clock.
    pub fn has_first_library(&self) -> bool {
        self.protocol == 1
    }

    /// The day's parts, or only `part` if it has that one.
    pub fn parts_within(&self, part: Option<Part>) -> Option<Parts> {
        self.parts.filter(|own| part.is_none_or(|part| part == own))
    }

    fn add(&mut self, name: String, part: Part, kind: Kind) {
        match self.solutions.iter_mut().find(|solution| solution.name == name) {
            Some(solution) => drop(solution.kinds.insert(part, kind)),
            None => self.solutions.push(Solution { name, kinds: [(part, kind)].into() }),
        }
    }
}

#[derive(Default)]
pub struct Catalog {
    pub days: Days,
    /// Examples and samples by their path in the project, in an installed worker.
    pub bundle: BTreeMap<String, String>,
}

impl Catalog {
    pub fn of(program: Program, calendar: Calendar) -> Result<Self> {
        let program = Rc::new(program);
        let mut days: Vec<(PuzzleId, Result<LoadedDay, Outcome>)> = Vec::new();
        let mut bundle = BTreeMap::new();
        let start = |skip: usize| {
            let mut worker = Worker::start(&program, Prints::Hide)?;
            worker.send(&Request::Describe { skip: skip as u64 });
            anyhow::Ok((worker, skip))
        };
        let (mut worker, mut skipped) = start(0)?;
        loop {
            let record = match worker.next(Some(DESCRIBE_TIMEOUT), &mut || ()) {
                Ok(Record::Done) => break,
                Ok(record) => record,
                Err(Stop::Interrupted) => bail!(Interrupted),
                // A day's `rivals` took the worker down. Another describes the days after it.
                Err(stop) => {
                    let (_, day) =
                        days[skipped..].last_mut().context("the worker ended too soon")?;
                    *day = Err(stop.into());
                    (worker, skipped) = start(days.len())?;
                    continue;
                }
            };
            match (record, days.last_mut()) {
                (Record::Day { key, title, parts }, _) => {
                    let id = PuzzleId::from_key(&key)
                        .with_context(|| format!("{key:?} names no day"))?;
                    let (title, parts) = (one_line(&title), calendar.parts_of(&id, parts));
                    let program = Rc::clone(&program);
                    days.push((
                        id.clone(),
                        Ok(LoadedDay {
                            id,
                            title,
                            parts,
                            solutions: Vec::new(),
                            program,
                            protocol: worker.protocol,
                        }),
                    ));
                }
                (Record::Solution { name, part, kind }, Some((_, Ok(day)))) => {
                    day.add(name, part, kind)
                }
                (Record::Failed { message, .. }, Some((_, day))) => {
                    *day = Err(Outcome::failed(Status::Error, message))
                }
                (Record::Bundled { path, text }, _) => drop(bundle.insert(path, text)),
                (record, _) => bail!("the worker described its days with {record:?}"),
            }
        }
        Ok(Self { days: days.into_iter().collect(), bundle })
    }
}
