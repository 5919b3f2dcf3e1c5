//! Runs one solution on one input. If a part kills its worker, the next part gets a new one.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use tinsel::Part;
use tinsel::internal::{Params, Parts, Record, Request, SolutionKind};

use super::connection::{Worker, ensure_not_interrupted};
use super::day::{LoadedDay, Solution};
use super::outcome::{Failure, FailureKind, Outcome};
use super::output::Answers;
use super::streams::{Printed, Prints};
use crate::base::terminal::Spinner;

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub parts: Parts,
    pub text: &'a str,
    pub params: &'a Params,
    /// Applies separately to parsing and to each part.
    pub timeout: Option<Duration>,
    pub prints: Prints,
}

/// A job's results, which may still be incomplete.
#[derive(Clone, Default)]
pub struct Solved {
    pub parse_ns: Option<u64>,
    pub parts: BTreeMap<Part, Outcome>,
    /// CPU time, measured only for external programs.
    pub cpu_ns: Option<f64>,
    pub printed: Printed,
    /// The answers of a second run with the input's final newline toggled, if there was one.
    pub(super) with_other_newline: Answers,
    /// Parameters that the day read but that were not set.
    pub unset_params: Vec<String>,
    unread_params: Vec<String>,
}

impl Solved {
    /// Returns an error if a parameter was set but never read, unless the run failed first.
    pub fn unread_params(&self) -> Option<String> {
        if self.has_failed() || self.unread_params.is_empty() {
            return None;
        }
        Some(format!("the day never reads the parameter {}", self.unread_params.join(", ")))
    }

    pub fn ns(&self) -> u64 {
        self.parts.values().filter_map(Outcome::ns).chain(self.parse_ns).sum()
    }

    pub fn has_failed(&self) -> bool {
        self.parts.values().any(|outcome| outcome.failure().is_some())
    }

    pub fn answers(&self) -> Answers {
        let mut answers = Answers::new();
        for (&part, outcome) in &self.parts {
            answers.extend(outcome.answer().map(|answer| (part, answer.to_owned())));
        }
        answers
    }

    pub fn fail(&mut self, parts: Parts, failure: &Failure) {
        for part in parts.iter() {
            self.parts.insert(part, Outcome::Failed(failure.clone()));
        }
    }
}

impl Job<'_> {
    /// Runs `solution`, which must implement every part of the job.
    pub fn run(&self, day: &LoadedDay, solution: &Solution) -> Result<Solved> {
        self.run_with_progress(day, solution, &mut |_| ())
    }

    /// Like [`Self::run`], but calls `on_progress` with partial results while a phase is slow.
    pub fn run_with_progress(
        &self,
        day: &LoadedDay,
        solution: &Solution,
        on_progress: &mut dyn FnMut(&Solved),
    ) -> Result<Solved> {
        self.run_labelled(&day.id.to_string(), day, solution, on_progress)
    }

    /// Like [`Self::run_with_progress`], but the spinner shows `label` instead of the day's name.
    pub(super) fn run_labelled(
        &self,
        label: &str,
        day: &LoadedDay,
        solution: &Solution,
        on_progress: &mut dyn FnMut(&Solved),
    ) -> Result<Solved> {
        let mut solved = Solved::default();
        while let Some(remaining) = self.parts.filter(|part| !solved.parts.contains_key(&part)) {
            let mut worker = Worker::start_for_day(day, self.prints)?;
            worker.load(&day.id, self.params, self.text);
            self.run_in_worker(&mut worker, label, solution, remaining, &mut solved, on_progress);
            let printed = worker.end();
            solved.printed.tail += &printed.tail;
            solved.printed.lines += printed.lines;
            ensure_not_interrupted()?;
        }
        Ok(solved)
    }

    /// Runs `parts` until they finish or the worker is lost. Always records at least one outcome.
    fn run_in_worker(
        &self,
        worker: &mut Worker,
        label: &str,
        solution: &Solution,
        parts: Parts,
        solved: &mut Solved,
        on_progress: &mut dyn FnMut(&Solved),
    ) {
        if let Err(failure) = worker.reply(None) {
            return solved.fail(parts, &failure);
        }
        worker.send(&Request::Solve { solution: solution.name.clone(), parts, wanted: self.parts });

        // A rival may use the day's parser for one part, and read the input itself for the other.
        if let Some(parsed_parts) =
            parts.filter(|part| solution.kind(part) == Some(SolutionKind::Parsed))
        {
            let _spinner = Spinner::start(format!("{label}, parse"));
            match worker.next(self.timeout, &mut || on_progress(solved)).and_then(parse_time) {
                Ok(ns) => solved.parse_ns = solved.parse_ns.or(Some(ns)),
                Err(Failure { kind, message }) => {
                    let failure = Failure::new(kind, format!("in parse: {message}"));
                    return solved.fail(parsed_parts, &failure);
                }
            }
        }
        for part in parts.iter() {
            let _spinner = Spinner::start(format!("{label}, part {part}"));
            match worker.next(self.timeout, &mut || on_progress(solved)).and_then(part_outcome) {
                Ok(outcome) => {
                    solved.parts.insert(part, outcome);
                }
                Err(failure) if solution.is_one_pass() => return solved.fail(parts, &failure),
                Err(failure) => {
                    solved.fail(Parts::Only(part), &failure);
                    if failure.kind == FailureKind::Crash || failure.exceeded_limit() {
                        return;
                    }
                }
            }
        }
        loop {
            match worker.next(self.timeout, &mut || ()) {
                Ok(Record::UnreadParam { name }) => solved.unread_params.push(name),
                Ok(Record::UnsetParam { name }) => solved.unset_params.push(name),
                _ => return,
            }
        }
    }
}

fn parse_time(record: Record) -> Result<u64, Failure> {
    match record {
        Record::Parsed { ns } => Ok(ns),
        other => Err(Failure::from_unexpected_record(other)),
    }
}

fn part_outcome(record: Record) -> Result<Outcome, Failure> {
    match record {
        Record::Solved { answer: Some(answer), ns, .. } => Ok(Outcome::solved(&answer, ns)),
        Record::Solved { answer: None, .. } => Ok(Outcome::Unsolved),
        other => Err(Failure::from_unexpected_record(other)),
    }
}
