//! What is wrong on the whole input, and whether another text shows the same.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use tinsel::Part;
use tinsel::internal::{Params, Parts};

use crate::process::{Answers, Failure, FailureKind, Job, Outcome, Prints, Reference, Solver};

/// A try may take this many times as long as the whole input did, and this much more.
const PATIENCE: u32 = 3;
const GRACE: Duration = Duration::from_millis(250);

/// What the solvers made of one text.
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
    /// `None` where `main` fails by itself.
    pub other: Option<Solver>,
    /// What the whole input gave.
    pub(super) evidence: Evidence,
    /// The time that a try may take.
    pub(super) timeout: Duration,
}

/// A part that `main` has an answer to, and the names of all who gave that answer too.
pub struct Agreement {
    pub part: Part,
    pub names: Vec<String>,
}

pub enum Diagnosis {
    Symptom(Box<Symptom>),
    /// At least one of these has a name.
    Agreement(Vec<Agreement>),
}

/// Looks for the first part on which `main` fails, or one of `others` disagrees with it.
pub fn compare(
    main: &Solver,
    others: &mut [Solver],
    parts: Parts,
    text: &str,
    known: &Answers,
    limit: Duration,
) -> Result<Diagnosis> {
    let mut obstacle = None;
    let mut agreements = Vec::new();
    for part in parts.iter() {
        let fault = |other, evidence, took: Duration| {
            let timeout = limit.min(PATIENCE * took + GRACE);
            Diagnosis::Symptom(Box::new(Symptom { part, other, evidence, timeout }))
        };
        let started = Instant::now();
        let outcome = solve(main, part, text, &Reference::default(), limit)?;
        let took = started.elapsed();
        if let Some(failure) = outcome.failure().filter(|failure| is_raised_by_code(failure)) {
            return Ok(fault(None, Evidence::Failure(failure.clone()), took));
        }
        obstacle = obstacle.or(obstacle_in(&outcome, main, part, limit));
        let Some(own) = outcome.answer() else { continue };

        let mut names = Vec::new();
        for other in others.iter_mut() {
            let started = Instant::now();
            let reference = Reference { known: known.clone(), ..compared_with(part, own) };
            let mut solved = other.solve_or_fall_back(job(part, text, limit), &reference)?;
            let outcome = solved.parts.remove(&part).unwrap_or(Outcome::Unsolved);
            obstacle = obstacle.or(obstacle_in(&outcome, other, part, limit));
            let Some(answer) = outcome.answer() else { continue };
            if answer != own {
                let evidence = Evidence::Answers { own: own.to_owned(), other: answer.to_owned() };
                return Ok(fault(Some(other.clone()), evidence, took.max(started.elapsed())));
            }
            names.push(other.name.clone());
        }
        agreements.push(Agreement { part, names });
    }
    if let Some(obstacle) = obstacle {
        bail!(obstacle);
    }
    if agreements.iter().all(|agreement| agreement.names.is_empty()) {
        bail!(
            "main does not fail, and no other solution has an answer to compare. Add a rival, or \
             give --against or --with"
        );
    }
    Ok(Diagnosis::Agreement(agreements))
}

/// The reference for a text whose correct answer is unknown.
pub(super) fn compared_with(part: Part, answer: &str) -> Reference {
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

/// A crash or a timeout has no place in the code by which a cut could be told to show the same.
pub(super) fn is_raised_by_code(failure: &Failure) -> bool {
    matches!(failure.kind, FailureKind::Panic | FailureKind::Error)
}

/// Panics are the same if they come from one line of code. One line raises many errors, as a cut
/// damages the input in many ways, so their words must be the same too.
pub(super) fn is_same_failure(first: &Failure, second: &Failure) -> bool {
    let words_of = |failure: &Failure| {
        failure.message.lines().next().unwrap_or_default().replace(char::is_numeric, "")
    };
    first.kind == second.kind
        && line_of(&first.message) == line_of(&second.message)
        && (first.kind == FailureKind::Panic || words_of(first) == words_of(second))
}

/// The file and line in a message's `at days/y2022/day02.rs:12:5`.
fn line_of(message: &str) -> Option<&str> {
    let place = message.lines().rev().find_map(|line| line.strip_prefix("at "))?;
    Some(place.rsplit_once(':')?.0)
}

fn obstacle_in(outcome: &Outcome, solver: &Solver, part: Part, limit: Duration) -> Option<String> {
    let failure = outcome.failure()?;
    let reason = if failure.kind == FailureKind::Timeout {
        let seconds = limit.as_secs_f64();
        format!("it was stopped after {seconds} s; `timeout` in the day's .toml sets this")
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
    fn a_failure_is_known_by_its_line_and_an_error_also_by_its_words() {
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
