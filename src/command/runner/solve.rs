//! Runs one solution on one input. A part that takes its worker down does not stop the next.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use tinsel::Part;
use tinsel::internal::{Kind, Params, Parts, Record, Request};

use super::catalog::{LoadedDay, Solution};
use super::results::{Outcome, Status};
use super::worker::{Prints, Worker, ensure_not_interrupted};
use crate::base::terminal::Spinner;

pub struct Job<'a> {
    pub day: &'a LoadedDay,
    pub solution: &'a Solution,
    /// All of which the solution has.
    pub parts: Parts,
    pub text: &'a str,
    pub params: &'a Params,
    /// For parsing, and for each part.
    pub timeout: Option<Duration>,
    pub prints: Prints,
}

#[derive(Default)]
pub struct Solved {
    pub parse_ns: Option<u64>,
    pub parts: BTreeMap<Part, Outcome>,
    unread_params: Vec<String>,
}

impl Solved {
    /// A complaint about overrides that the day never read, unless it failed before it could.
    pub fn unread_params(&self) -> Option<String> {
        let has_failed = self.parts.values().any(|outcome| outcome.error.is_some());
        (!has_failed && !self.unread_params.is_empty())
            .then(|| format!("the day never reads the parameter {}", self.unread_params.join(", ")))
    }
}

impl Job<'_> {
    /// `on_idle` gets the results so far whenever a phase takes a while.
    pub fn run(&self, on_idle: &mut dyn FnMut(&Solved)) -> Result<Solved> {
        let mut solved = Solved::default();
        while let Some(parts) = self.parts.filter(|part| !solved.parts.contains_key(&part)) {
            self.attempt(parts, &mut solved, on_idle)?;
            ensure_not_interrupted()?;
        }
        Ok(solved)
    }

    /// Settles at least one of `parts`, in one worker.
    fn attempt(
        &self,
        parts: Parts,
        solved: &mut Solved,
        on_idle: &mut dyn FnMut(&Solved),
    ) -> Result<()> {
        let mut worker = Worker::start(&self.day.program, self.prints)?;
        worker.load(&self.day.id, self.params, self.text);
        if let Err(stop) = worker.answer(None) {
            let outcome = Outcome::from(stop);
            solved.parts.extend(parts.iter().map(|part| (part, outcome.clone())));
            return Ok(());
        }
        worker.send(&Request::Solve {
            solution: self.solution.name.clone(),
            parts,
            wanted: self.parts,
        });
        let mut next = |phase: &str, solved: &Solved| {
            let _spinner = Spinner::start(format!("{}, {phase}", self.day.id));
            worker.next(self.timeout, &mut || on_idle(solved)).map_err(Outcome::from)
        };
        let fail_all = |solved: &mut Solved, kind: Kind, outcome: Outcome| {
            let affected = parts.iter().filter(|&part| self.solution.kind(part) == Some(kind));
            solved.parts.extend(affected.map(|part| (part, outcome.clone())));
        };

        if self.solution.needs_parse(parts) {
            match next("parse", solved) {
                Ok(Record::Parsed { ns }) => solved.parse_ns = solved.parse_ns.or(Some(ns)),
                other => {
                    let mut outcome = other.map_or_else(|stopped| stopped, Outcome::of_unexpected);
                    outcome.error = outcome.error.map(|error| format!("in parse: {error}"));
                    fail_all(solved, Kind::Parsed, outcome);
                    return Ok(());
                }
            }
        }
        for part in parts.iter() {
            let outcome = match next(&format!("part {part}"), solved) {
                Ok(Record::Solved { ns, answer, .. }) => Outcome::answered(answer.as_deref(), ns),
                other => other.map_or_else(|stopped| stopped, Outcome::of_unexpected),
            };
            if self.solution.is_one_pass() && outcome.error.is_some() {
                fail_all(solved, Kind::OnePass, outcome);
                return Ok(());
            }
            let is_fatal = matches!(outcome.status, Status::Crash | Status::Timeout);
            solved.parts.insert(part, outcome);
            if is_fatal {
                return Ok(());
            }
        }
        while let Ok(Record::UnreadParam { name }) = next("finishing", solved) {
            solved.unread_params.push(name);
        }
        Ok(())
    }
}
