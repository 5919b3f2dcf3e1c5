//! The arguments of a run: which solutions and parts to run, and on which inputs.

use anyhow::{Result, bail};
use tinsel::Part;
use tinsel::internal::{MAIN, Params, Parts};

use super::results::DayResult;
use crate::examples::Example;
use crate::process::{Codebase, Failure, LoadedDay, Prints, Solution, Timeout};
use crate::puzzle::PuzzleId;
use crate::puzzle::calendar::Calendar;
use crate::settings::Account;
use crate::store::{PuzzleInput, StoredAnswers};

pub struct Plan {
    /// `None` runs every solution.
    pub solution: Option<String>,
    /// `None` runs every part.
    pub part: Option<Part>,
    pub timeout: Timeout,
    /// `params` and `prints` apply to the main input, or to the examples with `--example`.
    pub params: Params,
    pub prints: Prints,
}

pub struct Inputs<'a> {
    /// An error means that the examples file is invalid, which fails the day.
    pub examples: Result<Vec<Example>>,
    pub main: MainInput<'a>,
    /// The account that the main input belongs to.
    pub account: Account,
}

/// The input to solve after the examples.
pub enum MainInput<'a> {
    Found {
        input: &'a PuzzleInput,
        known: Result<StoredAnswers>,
    },
    /// The input is required but unavailable, which fails the day.
    Missing(anyhow::Error),
    /// Report the examples' answers instead, as with `--example`.
    ExamplesOnly,
    /// No input is needed.
    None,
}

#[derive(Clone, Copy)]
pub(super) struct SolutionParts<'a> {
    pub solution: &'a Solution,
    pub parts: Parts,
}

impl Inputs<'_> {
    pub fn examples_only(codebase: &Codebase, id: &PuzzleId) -> Self {
        let examples = codebase.examples(id);
        Self { examples, main: MainInput::ExamplesOnly, account: Account::default() }
    }
}

impl Plan {
    /// Returns whether `day` has the requested solution and part.
    pub fn applies_to(&self, day: &LoadedDay) -> bool {
        self.to_run(day).is_ok()
    }

    /// Returns the solutions and parts to run. Fails if there are none.
    pub(super) fn to_run<'a>(&self, day: &'a LoadedDay) -> Result<Vec<SolutionParts<'a>>> {
        let solutions = match &self.solution {
            Some(name) => vec![day.solution(name)?],
            None => day.solutions.iter().collect(),
        };
        let mut to_run = Vec::new();
        if let Some(wanted) = day.parts_to_run(self.part) {
            for solution in solutions {
                if let Some(parts) = wanted.filter(|part| solution.kind(part).is_some()) {
                    to_run.push(SolutionParts { solution, parts });
                }
            }
        }
        if to_run.is_empty() {
            let subject = match self.solution.as_deref() {
                None | Some(MAIN) => "this day",
                Some(rival) => rival,
            };
            bail!("{subject} has no part {}", self.part.unwrap_or(Part::Two));
        }
        Ok(to_run)
    }

    pub fn unrunnable(&self, id: &PuzzleId, calendar: Calendar, failure: &Failure) -> DayResult {
        let parts = match self.part {
            Some(part) => Parts::Only(part),
            None => calendar.parts_of(id, 2),
        };
        let mut result = DayResult::new(id.clone(), None);
        result.fail(self.solution.as_deref().unwrap_or(MAIN), parts, failure);
        result
    }
}
