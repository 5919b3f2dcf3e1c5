//! A compiled day, with its solutions and settings.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Result, bail};
use tinsel::Part;
use tinsel::internal::{MAIN, Parts, SolutionKind};

use super::outcome::Failure;
use crate::build::Program;
use crate::puzzle::PuzzleId;

pub type Days = BTreeMap<PuzzleId, Result<LoadedDay, Failure>>;

#[derive(Clone)]
pub struct LoadedDay {
    pub id: PuzzleId,
    pub title: String,
    pub parts: Parts,
    /// The first is `main`.
    pub solutions: Vec<Solution>,
    pub program: Rc<Program>,
    /// The per-part timeout from the day's settings.
    pub timeout: Option<Duration>,
    /// Rivals marked `slow` in the day's settings. They run only on examples, unless named.
    pub slow: Vec<String>,
    /// Limits memory and disables backtraces, for running on hundreds of malformed inputs.
    pub has_resource_limits: bool,
}

/// The time limit for parsing, and for each part.
#[derive(Clone, Copy)]
pub struct Timeout {
    /// The value of `--timeout`, which overrides the day's setting.
    pub given: Option<Duration>,
    /// The default for a day with no setting. `None` means no limit.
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
    kinds: BTreeMap<Part, SolutionKind>,
}

impl Solution {
    pub fn kind(&self, part: Part) -> Option<SolutionKind> {
        self.kinds.get(&part).copied()
    }

    pub fn is_one_pass(&self) -> bool {
        self.kind(Part::One) == Some(SolutionKind::OnePass)
    }

    /// Whether any of `parts` starts from the day's parsed value.
    pub fn needs_parse(&self, parts: Parts) -> bool {
        parts.iter().any(|part| self.kind(part) == Some(SolutionKind::Parsed))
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

    /// Returns an error message if the `slow` setting lists a name that is not a rival.
    pub fn slow_setting_error(&self) -> Option<String> {
        let name = self.slow.iter().find(|name| *name == MAIN || self.solution(name).is_err())?;
        Some(format!("`slow` in {} has {name:?}, which is not a rival", self.id.examples_path()))
    }

    pub fn is_slow(&self, solution: &Solution) -> bool {
        solution.name != MAIN && self.slow.contains(&solution.name)
    }

    pub fn skipped_rivals_note(&self) -> Option<String> {
        if self.slow.is_empty() {
            return None;
        }
        let (id, names) = (&self.id, self.slow.join(", "));
        Some(format!("{id}: skipped slow rivals: {names}. Use --solution to run one on the input."))
    }

    /// Returns the parts to run given `--part`, or `None` if the day does not have that part.
    pub fn parts_to_run(&self, part: Option<Part>) -> Option<Parts> {
        match part {
            Some(part) if self.parts.contains(part) => Some(Parts::Only(part)),
            Some(_) => None,
            None => Some(self.parts),
        }
    }

    pub(super) fn add_solution_part(&mut self, name: String, part: Part, kind: SolutionKind) {
        if let Some(solution) = self.solutions.iter_mut().find(|solution| solution.name == name) {
            solution.kinds.insert(part, kind);
        } else {
            self.solutions.push(Solution { name, kinds: BTreeMap::from([(part, kind)]) });
        }
    }
}
