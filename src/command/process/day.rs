//! A day that is built, and ready to run.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Result, bail};
use tinsel::Part;
use tinsel::internal::{Kind, MAIN, Parts};

use super::outcome::Failure;
use crate::build::Program;
use crate::puzzle::PuzzleId;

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
    /// The time for each part that the day's settings ask for.
    pub timeout: Option<Duration>,
    /// The rivals that the day's settings keep to the examples, unless they are named.
    pub slow: Vec<String>,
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

    /// A complaint if the day's settings call something slow that is no rival.
    pub fn mistake_in_slow(&self) -> Option<String> {
        let name = self.slow.iter().find(|name| *name == MAIN || self.solution(name).is_err())?;
        Some(format!("`slow` in {} has {name:?}, which is no rival", self.id.examples_path()))
    }

    pub fn is_slow(&self, solution: &Solution) -> bool {
        solution.name != MAIN && self.slow.contains(&solution.name)
    }

    /// A sentence on the rivals that are passed over, if there are any.
    pub fn note_on_slow(&self) -> Option<String> {
        let names = self.slow.join(", ");
        let note = format!(
            "{}: passed over on the input, as slow: {names}. --solution runs one.",
            self.id
        );
        if self.slow.is_empty() { None } else { Some(note) }
    }

    /// The day's parts, or only `part` if it has that one.
    pub fn parts_within(&self, part: Option<Part>) -> Option<Parts> {
        match part {
            Some(part) if self.parts.contains(part) => Some(Parts::Only(part)),
            Some(_) => None,
            None => Some(self.parts),
        }
    }

    pub(super) fn add(&mut self, name: String, part: Part, kind: Kind) {
        if let Some(solution) = self.solutions.iter_mut().find(|solution| solution.name == name) {
            solution.kinds.insert(part, kind);
        } else {
            self.solutions.push(Solution { name, kinds: BTreeMap::from([(part, kind)]) });
        }
    }
}
