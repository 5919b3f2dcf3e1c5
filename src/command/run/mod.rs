//! Runs a day's solutions on its examples and an input, and checks the answers.
//!
//! [`run_day`] is the entry point. It neither reads nor writes files.

mod answer_cache;
pub mod check;
mod events;
mod finder;
mod plan;
pub mod results;
mod watcher;

use std::time::Duration;

use anyhow::Result;
use tinsel::internal::{MAIN, Params, Parts};

pub use answer_cache::AnswerCache;
pub use events::{Event, Events, Save};
pub use finder::InputFinder;
pub use plan::{Inputs, MainInput, Plan};
pub use watcher::{WatchList, Watcher};

use crate::examples::{Example, ProposedValue};
use crate::process::{Failure, FailureKind, Job, LoadedDay, Outcome, Prints, Solved};
use crate::store::{PuzzleInput, StoredAnswers};
use plan::SolutionParts;
use results::{DayResult, ExampleResult, PartResult, Verdict};

/// A wrongly guessed example can send a correct solution into an endless loop.
const PROPOSAL_TIMEOUT: Duration = Duration::from_secs(10);

/// Calls `show` with the partial result after the examples, and periodically during slow phases.
pub fn run_day(
    day: &LoadedDay,
    plan: &Plan,
    inputs: Inputs,
    show: &mut dyn FnMut(&DayResult),
) -> Result<DayResult> {
    let mut result = DayResult::new(day.id.clone(), Some(day.title.clone()));
    result.account = inputs.account;
    let to_run = match plan.to_run(day) {
        Ok(to_run) => to_run,
        Err(problem) => {
            result.problems.push(problem.to_string());
            return Ok(result);
        }
    };
    let mut run = Run { day, plan, to_run, result };

    let examples = run.unwrap_or_report(inputs.examples);
    if let MainInput::ExamplesOnly = inputs.main {
        run.run_examples(&examples, &plan.params, plan.prints)?;
        run.run_examples_without_values(&examples)?;
        run.result.use_examples_as_result(day.parts);
        return Ok(run.result);
    }
    run.run_examples(&examples, &Params::new(), Prints::Hide)?;
    show(&run.result);

    match inputs.main {
        MainInput::Found { input, known } => {
            let known = run.unwrap_or_report(known);
            run.run_input(input, &known, show)?;
        }
        MainInput::Missing(reason) => run.fail_missing_input(&reason),
        MainInput::ExamplesOnly | MainInput::None => {}
    }
    Ok(run.result)
}

struct Run<'a> {
    day: &'a LoadedDay,
    plan: &'a Plan,
    to_run: Vec<SolutionParts<'a>>,
    result: DayResult,
}

struct ExampleRun<'a> {
    /// Counted from 1.
    number: usize,
    example: &'a Example,
    overrides: &'a Params,
    prints: Prints,
}

impl Run<'_> {
    /// Records an unreadable file as a problem, which fails the day but still lets it run.
    fn unwrap_or_report<T: Default>(&mut self, read: Result<T>) -> T {
        match read {
            Ok(value) => value,
            Err(error) => {
                self.result.problems.push(format!("{error:#}"));
                T::default()
            }
        }
    }

    fn run_examples(
        &mut self,
        examples: &[Example],
        overrides: &Params,
        prints: Prints,
    ) -> Result<()> {
        for (example, number) in examples.iter().zip(1..) {
            let run = ExampleRun { number, example, overrides, prints };
            let confirmed = |part| example.expected(part).is_some() && !example.is_proposed(part);
            let proposed = |part| {
                example.is_bare_proposal()
                    || (example.expected(part).is_some() && example.is_proposed(part))
            };
            for SolutionParts { solution, parts } in self.to_run.clone() {
                if solution.is_one_pass() && !self.day.parts.iter().all(confirmed) {
                    continue;
                }
                // Run proposed parts separately, so that they cannot break confirmed ones.
                for parts in [parts.filter(confirmed), parts.filter(proposed)].into_iter().flatten()
                {
                    self.run_example(&run, SolutionParts { solution, parts })?;
                }
            }
        }
        self.result.confirm_passed_proposals();
        Ok(())
    }

    /// With `--part`, also runs that part on the examples that have no expected value for it.
    fn run_examples_without_values(&mut self, examples: &[Example]) -> Result<()> {
        let Plan { part: Some(part), params: overrides, prints, .. } = self.plan else {
            return Ok(());
        };
        for (example, number) in examples.iter().zip(1..) {
            let has_run = example.expected(*part).is_some() || example.is_bare_proposal();
            if !has_run && !example.input().trim().is_empty() {
                let run = ExampleRun { number, example, overrides, prints: *prints };
                self.run_example(&run, self.to_run[0])?;
            }
        }
        Ok(())
    }

    fn run_example(&mut self, run: &ExampleRun, selected: SolutionParts) -> Result<()> {
        let ExampleRun { number, example, overrides, prints } = *run;
        let has_values = selected.parts.iter().all(|part| example.expected(part).is_some());
        let is_proposed = example.is_bare_proposal()
            || (has_values && selected.parts.iter().all(|part| example.is_proposed(part)));
        let mut timeout = self.plan.timeout.for_day(self.day);
        if is_proposed || !has_values {
            timeout = Some(timeout.unwrap_or(PROPOSAL_TIMEOUT).min(PROPOSAL_TIMEOUT));
        }
        let (text, params) = (&example.input(), &with_overrides(example.params(), overrides));
        let SolutionParts { solution, parts } = selected;
        let solved = Job { parts, text, params, timeout, prints }.run(self.day, solution)?;

        let unread = solved.unread_params();
        let is_main = solution.name == MAIN;
        if let Some(message) = &unread
            && is_main
            && !is_proposed
            && self.has_solved_all(example, parts, &solved)
        {
            self.result.problems.push(format!("example {number}: {message}"));
        }
        // A value that passed with overridden or unused parameters would fail every later run.
        let may_confirm = is_proposed && is_main && overrides.is_empty() && unread.is_none();
        // If a parameter is unset, even a correct solution may not match a correct value.
        let may_disprove = may_confirm && solved.unset_params.is_empty();

        for (part, outcome) in solved.parts {
            let mut result = PartResult::unjudged(part, &solution.name, outcome);
            result.expected = example.expected(part);
            result.verdict = Verdict::against(result.expected.as_deref(), &result.outcome);
            let value = ProposedValue { number, example: example.clone(), part };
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

    /// Unless this holds, a parameter that looks unused may belong to a skipped or unsolved part.
    fn has_solved_all(&self, example: &Example, parts: Parts, solved: &Solved) -> bool {
        let parts_with_values = self.day.parts.filter(|part| example.expected(part).is_some());
        parts_with_values == Some(parts) && !solved.parts.values().any(Outcome::is_unsolved)
    }

    fn run_input(
        &mut self,
        input: &PuzzleInput,
        known: &StoredAnswers,
        show: &mut dyn FnMut(&DayResult),
    ) -> Result<()> {
        self.result.origin = Some(input.into());
        show(&self.result);
        let Plan { params, timeout, prints, .. } = self.plan;
        // Output from the real input would push the failing example's output off the screen.
        let hides_prints = *prints == Prints::Show && self.result.first_mismatch().is_some();
        let prints = if hides_prints { Prints::Hide } else { *prints };
        for &SolutionParts { solution, parts } in &self.to_run {
            if self.plan.solution.is_none() && self.day.is_slow(solution) {
                continue;
            }
            let (text, timeout) = (&input.text, timeout.for_day(self.day));
            let job = Job { parts, text, params, timeout, prints };
            let solved = job.run_with_progress(self.day, solution, &mut |so_far| {
                let mut result = self.result.clone();
                result.add(&solution.name, so_far, known);
                show(&result);
            })?;
            self.result.add(&solution.name, &solved, known);
            self.result.problems.extend(solved.unread_params());
            if hides_prints {
                self.result.hidden_print_lines += solved.printed.lines;
            }
        }
        self.result.report_disagreements();
        Ok(())
    }

    fn fail_missing_input(&mut self, reason: &anyhow::Error) {
        let failure = Failure::new(FailureKind::NoInput, format!("{reason:#}"));
        let SolutionParts { solution, parts } = self.to_run[0];
        self.result.fail(&solution.name, parts, &failure);
    }
}

pub fn with_overrides(mut params: Params, overrides: &Params) -> Params {
    for (name, value) in overrides {
        params.retain(|(existing, _)| existing != name);
        params.push((name.clone(), value.clone()));
    }
    params
}
