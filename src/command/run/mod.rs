//! One run of a day: its solutions on its examples and on an input, with their answers judged.
//!
//! [`run_day`] is all of a run. It reads no file and changes none.

pub mod check;
mod events;
mod finder;
mod memo;
mod plan;
pub mod proposals;
pub mod results;
mod watcher;

use std::time::Duration;

use anyhow::Result;
use tinsel::internal::{MAIN, Params, Parts};

pub use events::{Event, Events, Save};
pub use finder::InputFinder;
pub use memo::Memo;
pub use plan::{Inputs, MainInput, Plan};
pub use watcher::{Watched, Watcher};

use crate::examples::{Example, Passed};
use crate::process::{Failure, FailureKind, Job, LoadedDay, Outcome, Prints, Solved};
use crate::store::{Knowledge, PuzzleInput};
use plan::Task;
use results::{DayResult, ExampleResult, PartResult, Verdict};

/// A wrong guess at an example can send a right solution into an endless loop.
const PROPOSAL_TIMEOUT: Duration = Duration::from_secs(10);

/// `show` gets the result so far after the examples, and whenever a phase takes a while.
pub fn run_day(
    day: &LoadedDay,
    plan: &Plan,
    inputs: Inputs,
    show: &mut dyn FnMut(&DayResult),
) -> Result<DayResult> {
    let mut result = DayResult::new(day.id.clone(), Some(day.title.clone()));
    result.account = inputs.account;
    let tasks = match plan.tasks(day) {
        Ok(tasks) => tasks,
        Err(problem) => {
            result.problems.push(problem.to_string());
            return Ok(result);
        }
    };
    let mut run = Run { day, plan, tasks, result };

    let examples = run.or_problem(inputs.examples);
    if let MainInput::ExamplesInstead = inputs.main {
        run.run_examples(&examples, &plan.params, plan.prints)?;
        run.run_examples_without_values(&examples)?;
        run.result.let_examples_stand_in(day.parts);
        return Ok(run.result);
    }
    run.run_examples(&examples, &Params::new(), Prints::Hide)?;
    show(&run.result);

    match inputs.main {
        MainInput::Found { input, known } => {
            let known = run.or_problem(known);
            run.run_input(input, &known, show)?;
        }
        MainInput::Missing(reason) => run.fail_for_lack_of_input(&reason),
        MainInput::ExamplesInstead | MainInput::None => {}
    }
    Ok(run.result)
}

struct Run<'a> {
    day: &'a LoadedDay,
    plan: &'a Plan,
    tasks: Vec<Task<'a>>,
    result: DayResult,
}

/// An example, and how it is to be run.
struct ExampleRun<'a> {
    /// Examples are numbered from 1.
    number: usize,
    example: &'a Example,
    overrides: &'a Params,
    prints: Prints,
}

impl Run<'_> {
    /// A damaged file fails the day, but does not keep it from running.
    fn or_problem<T: Default>(&mut self, read: Result<T>) -> T {
        match read {
            Ok(value) => value,
            Err(error) => {
                self.result.problems.push(format!("{error:#}"));
                T::default()
            }
        }
    }

    fn run_examples(&mut self, all: &[Example], overrides: &Params, prints: Prints) -> Result<()> {
        for (example, number) in all.iter().zip(1..) {
            let run = ExampleRun { number, example, overrides, prints };
            let confirmed = |part| example.expected(part).is_some() && !example.is_proposed(part);
            let proposed = |part| {
                example.is_bare_proposal()
                    || (example.expected(part).is_some() && example.is_proposed(part))
            };
            for Task { solution, parts } in self.tasks.clone() {
                if solution.is_one_pass() && !self.day.parts.iter().all(confirmed) {
                    continue;
                }
                // A proposed value runs apart, so that it cannot take a confirmed one down with it.
                for parts in [parts.filter(confirmed), parts.filter(proposed)].into_iter().flatten()
                {
                    self.run_example(&run, Task { solution, parts })?;
                }
            }
        }
        self.result.unmark_passed_proposals();
        Ok(())
    }

    /// Where one part is asked for, it is worth seeing what that makes of the other's examples.
    fn run_examples_without_values(&mut self, all: &[Example]) -> Result<()> {
        let Plan { part: Some(part), params: overrides, prints, .. } = self.plan else {
            return Ok(());
        };
        for (example, number) in all.iter().zip(1..) {
            let has_run = example.expected(*part).is_some() || example.is_bare_proposal();
            if !has_run && !example.input().trim().is_empty() {
                let run = ExampleRun { number, example, overrides, prints: *prints };
                self.run_example(&run, self.tasks[0])?;
            }
        }
        Ok(())
    }

    fn run_example(&mut self, run: &ExampleRun, task: Task) -> Result<()> {
        let ExampleRun { number, example, overrides, prints } = *run;
        let has_values = task.parts.iter().all(|part| example.expected(part).is_some());
        let is_proposed = example.is_bare_proposal()
            || (has_values && task.parts.iter().all(|part| example.is_proposed(part)));
        let mut timeout = self.plan.timeout.for_day(self.day);
        if is_proposed || !has_values {
            timeout = Some(timeout.unwrap_or(PROPOSAL_TIMEOUT).min(PROPOSAL_TIMEOUT));
        }
        let (text, params) = (&example.input(), &overridden(example.params(), overrides));
        let Task { solution, parts } = task;
        let solved = Job { parts, text, params, timeout, prints }.run(self.day, solution)?;

        let unread = solved.unread_params();
        let is_main = solution.name == MAIN;
        if let Some(complaint) = &unread
            && is_main
            && !is_proposed
            && self.has_solved_all(example, parts, &solved)
        {
            self.result.problems.push(format!("example {number}: {complaint}"));
        }
        // A value that passes only with other parameters, or beside one that nothing reads, would
        // fail every later run.
        let may_confirm = is_proposed && is_main && overrides.is_empty() && unread.is_none();
        // With a parameter left unset, a right solution may well miss a right value.
        let may_disprove = may_confirm && solved.unset_params.is_empty();

        for (part, outcome) in solved.parts {
            let mut result = PartResult::unjudged(part, &solution.name, outcome);
            result.expected = example.expected(part);
            result.verdict = Verdict::against(result.expected.as_deref(), &result.outcome);
            let value = Passed { number, example: example.clone(), part };
            match result.verdict {
                Verdict::Right if may_confirm => self.result.passed_proposals.push(value),
                Verdict::Wrong(_) if may_disprove => self.result.missed_proposals.push(value),
                _ => {}
            }
            let mut result = ExampleResult::new(number, is_proposed, result);
            result.unset_params.clone_from(&solved.unset_params);
            if result.disagrees() && prints != self.plan.prints {
                result.prints.clone_from(&solved.printed.tail);
            }
            self.result.examples.push(result);
        }
        Ok(())
    }

    /// Until then, a part that was left out or is unsolved may be the one that reads a parameter.
    fn has_solved_all(&self, example: &Example, parts: Parts, solved: &Solved) -> bool {
        let parts_with_values = self.day.parts.filter(|part| example.expected(part).is_some());
        parts_with_values == Some(parts) && !solved.parts.values().any(Outcome::is_unsolved)
    }

    fn run_input(
        &mut self,
        input: &PuzzleInput,
        known: &Knowledge,
        show: &mut dyn FnMut(&DayResult),
    ) -> Result<()> {
        self.result.origin = Some(input.into());
        show(&self.result);
        let Plan { params, timeout, prints, .. } = self.plan;
        // The real input's prints would push those of the example off the screen.
        let holds_back = *prints == Prints::Show && self.result.first_mismatch().is_some();
        let prints = if holds_back { Prints::Hide } else { *prints };
        for &Task { solution, parts } in &self.tasks {
            if self.plan.solution.is_none() && self.day.is_slow(solution) {
                continue;
            }
            let (text, timeout) = (&input.text, timeout.for_day(self.day));
            let job = Job { parts, text, params, timeout, prints };
            let solved = job.run_showing(self.day, solution, &mut |so_far| {
                let mut result = self.result.clone();
                result.add(&solution.name, so_far, known);
                show(&result);
            })?;
            self.result.add(&solution.name, &solved, known);
            self.result.problems.extend(solved.unread_params());
            if holds_back {
                self.result.lines_held_back += solved.printed.lines;
            }
        }
        self.result.note_disagreements();
        Ok(())
    }

    fn fail_for_lack_of_input(&mut self, reason: &anyhow::Error) {
        let failure = Failure::new(FailureKind::NoInput, format!("{reason:#}"));
        let Task { solution, parts } = self.tasks[0];
        self.result.fail(&solution.name, parts, &failure);
    }
}

fn overridden(mut params: Params, overrides: &Params) -> Params {
    for (name, value) in overrides {
        params.retain(|(own, _)| own != name);
        params.push((name.clone(), value.clone()));
    }
    params
}
