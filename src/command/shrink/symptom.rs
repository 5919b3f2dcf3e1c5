//! Finds the bug to shrink: a part on which the user's solution, `main`, fails on the full input
//! or disagrees with another solver. Also decides whether two failures are the same bug.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use tinsel::Part;
use tinsel::internal::{Params, Parts};

use crate::process::{Answers, Failure, FailureKind, Job, Outcome, Prints, Reference, Solver};

/// Each trial may take `TIMEOUT_FACTOR` times as long as the full input, plus `TIMEOUT_MARGIN`.
const TIMEOUT_FACTOR: u32 = 3;
const TIMEOUT_MARGIN: Duration = Duration::from_millis(250);

/// How the bug showed on one input.
#[derive(Clone)]
pub enum Evidence {
    Answers {
        own: String,
        other: String,
    },
    /// `main` panicked, or returned an error.
    Failure(Failure),
}

pub struct Symptom {
    pub part: Part,
    /// The solver that disagrees, or `None` if `main` fails by itself.
    pub other: Option<Solver>,
    /// The result on the full input.
    pub(super) evidence: Evidence,
    /// The timeout for each trial.
    pub(super) timeout: Duration,
}

/// A part that `main` solved, and the solvers that gave the same answer.
pub struct Agreement {
    pub part: Part,
    pub names: Vec<String>,
}

pub enum Diagnosis {
    Symptom(Box<Symptom>),
    /// At least one entry has a non-empty `names`.
    Agreement(Vec<Agreement>),
}

/// Finds the first part on which `main` fails or one of `others` disagrees with it.
pub fn compare(
    main: &Solver,
    others: &mut [Solver],
    parts: Parts,
    text: &str,
    known: &Answers,
    limit: Duration,
) -> Result<Diagnosis> {
    let mut first_failure = None;
    let mut agreements = Vec::new();
    for part in parts.iter() {
        let symptom = |other, evidence, elapsed: Duration| {
            let timeout = limit.min(TIMEOUT_FACTOR * elapsed + TIMEOUT_MARGIN);
            Diagnosis::Symptom(Box::new(Symptom { part, other, evidence, timeout }))
        };
        let started = Instant::now();
        let outcome = solve(main, part, text, &Reference::default(), limit)?;
        let elapsed = started.elapsed();
        if let Some(failure) = outcome.failure().filter(|failure| is_panic_or_error(failure)) {
            return Ok(symptom(None, Evidence::Failure(failure.clone()), elapsed));
        }
        first_failure = first_failure.or(describe_failure(&outcome, main, part, limit));
        let Some(own) = outcome.answer() else { continue };

        let mut names = Vec::new();
        for other in others.iter_mut() {
            let started = Instant::now();
            let reference = Reference { known: known.clone(), ..reference_for(part, own) };
            let mut solved = other.solve_or_fall_back(job(part, text, limit), &reference)?;
            let outcome = solved.parts.remove(&part).unwrap_or(Outcome::Unsolved);
            first_failure = first_failure.or(describe_failure(&outcome, other, part, limit));
            let Some(answer) = outcome.answer() else { continue };
            if answer != own {
                let evidence = Evidence::Answers { own: own.to_owned(), other: answer.to_owned() };
                return Ok(symptom(Some(other.clone()), evidence, elapsed.max(started.elapsed())));
            }
            names.push(other.name.clone());
        }
        agreements.push(Agreement { part, names });
    }
    if let Some(first_failure) = first_failure {
        bail!(first_failure);
    }
    if agreements.iter().all(|agreement| agreement.names.is_empty()) {
        bail!(
            "main does not fail, and no other solution has an answer to compare. Add a rival, or \
             use --against or --with"
        );
    }
    Ok(Diagnosis::Agreement(agreements))
}

/// Returns a `Reference` for an input whose correct answer is unknown.
pub(super) fn reference_for(part: Part, answer: &str) -> Reference {
    Reference { known: Answers::new(), main: Answers::from([(part, answer.to_owned())]) }
}

pub(super) fn solve(
    solver: &Solver,
    part: Part,
    text: &str,
    reference: &Reference,
    timeout: Duration,
) -> Result<Outcome> {
    let mut solved = solver.solve(job(part, text, timeout), reference)?;
    Ok(solved.parts.remove(&part).unwrap_or(Outcome::Unsolved))
}

fn job(part: Part, text: &str, timeout: Duration) -> Job<'_> {
    static NO_PARAMS: Params = Params::new();
    let (parts, timeout) = (Parts::Only(part), Some(timeout));
    Job { parts, text, params: &NO_PARAMS, timeout, prints: Prints::Discard }
}

/// Crashes and timeouts have no source location, so they cannot be matched across inputs.
pub(super) fn is_panic_or_error(failure: &Failure) -> bool {
    matches!(failure.kind, FailureKind::Panic | FailureKind::Error)
}

/// Panics match if they come from the same line. Errors must also have the same message, ignoring
/// numbers, because one line can raise many different errors on a truncated input.
pub(super) fn is_same_failure(first: &Failure, second: &Failure) -> bool {
    let without_numbers = |failure: &Failure| {
        failure.message.lines().next().unwrap_or_default().replace(char::is_numeric, "")
    };
    first.kind == second.kind
        && source_line(&first.message) == source_line(&second.message)
        && (first.kind == FailureKind::Panic || without_numbers(first) == without_numbers(second))
}

/// Extracts the file and line from a message's `at days/y2022/day02.rs:12:5`.
fn source_line(message: &str) -> Option<&str> {
    let location = message.lines().rev().find_map(|line| line.strip_prefix("at "))?;
    Some(location.rsplit_once(':')?.0)
}

fn describe_failure(
    outcome: &Outcome,
    solver: &Solver,
    part: Part,
    limit: Duration,
) -> Option<String> {
    let failure = outcome.failure()?;
    let reason = if failure.kind == FailureKind::Timeout {
        let seconds = limit.as_secs_f64();
        format!("timed out after {seconds} s; raise `timeout` in the day's .toml")
    } else {
        failure.message.clone()
    };
    Some(format!("{} does not finish part {part} on the whole input: {reason}", solver.name))
}

#[cfg(test)]
mod tests {
    use super::*;
    use FailureKind::{Error, Panic};

    #[test]
    fn panics_match_by_line_and_errors_also_by_message() {
        let first = "input line 13: too large\nat day.rs:7:5";
        for (kind, second, is_same) in [
            (Error, "input line 1: too large\nat day.rs:7:5", true),
            (Error, "input line 1: no digits\nat day.rs:7:5", false),
            (Error, "input line 1: too large\nat day.rs:8:5", false),
            (Panic, "no digits\nat day.rs:7:9", true),
            (Panic, "input line 13: too large\nat day.rs:8:5", false),
        ] {
            let (first, second) = (Failure::new(kind, first), Failure::new(kind, second));
            assert_eq!(is_same_failure(&first, &second), is_same, "{second:?}");
        }
    }
}
