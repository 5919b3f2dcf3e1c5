//! What a run is given: a plan of what to run, and the inputs to run it on.

use anyhow::{Result, bail};
use tinsel::Part;
use tinsel::internal::{MAIN, Params, Parts};

use super::results::DayResult;
use crate::examples::Example;
use crate::process::{Codebase, Failure, LoadedDay, Prints, Solution, Timeout};
use crate::puzzle::PuzzleId;
use crate::puzzle::calendar::Calendar;
use crate::settings::Account;
use crate::store::{Knowledge, PuzzleInput};

pub struct Plan {
    /// The name of the one solution to run. `None` runs them all.
    pub solution: Option<String>,
    /// The one part to run. `None` runs all that the day has.
    pub part: Option<Part>,
    pub timeout: Timeout,
    /// These and `prints` apply to the main input, or to the examples where they stand in for it.
    pub params: Params,
    pub prints: Prints,
}

pub struct Inputs<'a> {
    /// An error here is a damaged file, which fails the day.
    pub examples: Result<Vec<Example>>,
    pub main: MainInput<'a>,
    /// The account that the main input belongs to.
    pub account: Account,
}

/// What a run solves after the examples.
pub enum MainInput<'a> {
    Found {
        input: &'a PuzzleInput,
        known: Result<Knowledge>,
    },
    /// It is needed and could not be had, which fails the day.
    Missing(anyhow::Error),
    /// The examples' answers are the result, as with `--example`.
    ExamplesInstead,
    /// There is none, and none is needed.
    None,
}

/// A solution, and the parts of it that are to run.
#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    pub solution: &'a Solution,
    pub parts: Parts,
}

impl Inputs<'_> {
    /// For a run of the examples alone.
    pub fn of_examples(codebase: &Codebase, id: &PuzzleId) -> Self {
        let examples = codebase.examples(id);
        Self { examples, main: MainInput::ExamplesInstead, account: Account::default() }
    }
}

impl Plan {
    /// Whether `day` has the solution and the part that are asked for.
    pub fn applies_to(&self, day: &LoadedDay) -> bool {
        self.tasks(day).is_ok()
    }

    /// Gives at least one task, or says why there is none.
    pub(super) fn tasks<'a>(&self, day: &'a LoadedDay) -> Result<Vec<Task<'a>>> {
        let solutions = match &self.solution {
            Some(name) => vec![day.solution(name)?],
            None => day.solutions.iter().collect(),
        };
        let mut tasks = Vec::new();
        if let Some(wanted) = day.parts_within(self.part) {
            for solution in solutions {
                if let Some(parts) = wanted.filter(|part| solution.kind(part).is_some()) {
                    tasks.push(Task { solution, parts });
                }
            }
        }
        if tasks.is_empty() {
            let who = match self.solution.as_deref() {
                None | Some(MAIN) => "this day",
                Some(rival) => rival,
            };
            bail!("{who} has no part {}", self.part.unwrap_or(Part::Two));
        }
        Ok(tasks)
    }

    /// The result of a day that cannot run at all.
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
