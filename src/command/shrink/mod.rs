//! Finds a small input on which `main` disagrees with another solution, or panics.

mod search;
mod solver;

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use tinsel::Part;

pub use search::Shrunk;
pub use solver::{Code, Solver};

use crate::base::system;
use crate::base::terminal::Spinner;
use crate::base::text::counted;
use crate::process::{FailureKind, Interrupted, Outcome, set_interrupted};
use search::Reply;

/// A try may take this many times as long as the whole input did, and this much more.
const PATIENCE: u32 = 3;
const GRACE: Duration = Duration::from_millis(250);

/// What the solvers made of one text.
#[derive(Clone)]
pub enum Evidence {
    Answers { own: String, other: String },
    Panic(String),
}

/// What is wrong on the whole input.
pub struct Fault {
    pub part: Part,
    /// `None` for a panic.
    pub other: Option<Solver>,
    evidence: Evidence,
    /// The time that the slower side took.
    took: Duration,
}

pub struct Finding {
    pub fault: Fault,
    pub shrunk: Shrunk,
    pub on_whole_lines: Evidence,
    pub on_smallest: Evidence,
    /// How many texts were tried.
    pub runs: usize,
}

/// The first part on which `main` panics or one of `others` disagrees with it, if there is one.
pub fn find_fault(
    main: &Solver,
    others: &[Solver],
    parts: &[Part],
    text: &str,
    timeout: Duration,
) -> Result<Option<Fault>> {
    let mut obstacle = None;
    let mut has_compared = false;
    for &part in parts {
        let started = Instant::now();
        let outcome = main.solve(part, text, timeout)?;
        let took = started.elapsed();
        if let Some(message) = panic_in(&outcome) {
            return Ok(Some(Fault { part, other: None, evidence: Evidence::Panic(message), took }));
        }
        obstacle = obstacle.or(failure_of(main, part, &outcome));
        let Some(own) = outcome.answer() else { continue };
        for other in others {
            let started = Instant::now();
            let outcome = other.solve(part, text, timeout)?;
            obstacle = obstacle.or(failure_of(other, part, &outcome));
            has_compared |= outcome.answer().is_some();
            if let Some(answer) = outcome.answer().filter(|answer| *answer != own) {
                let evidence = Evidence::Answers { own: own.to_owned(), other: answer.to_owned() };
                let took = took.max(started.elapsed());
                return Ok(Some(Fault { part, other: Some(other.clone()), evidence, took }));
            }
        }
    }
    match obstacle {
        Some(obstacle) => bail!(obstacle),
        None if has_compared => Ok(None),
        None => bail!(
            "main does not panic, and no other solution has an answer to compare. Add a rival, or \
             give --against or --with"
        ),
    }
}

/// Ends early, with the best so far, when `budget` is spent or Ctrl-C is pressed.
pub fn shrink(main: &Solver, fault: Fault, text: &str, budget: Duration) -> Result<Finding> {
    stop_workers_after(budget);
    let spinner = Spinner::start("shrinking");
    let mut evidence = HashMap::new();
    let mut runs = 0;
    let mut error = None;
    let shrunk = search::shrink(text, &mut |cut| {
        runs += 1;
        match fault.evidence_on(main, cut) {
            Ok(Some(found)) => {
                let size = counted(cut.lines().count(), "line");
                spinner.update(format!("shrinking: {size}, {}", counted(cut.len(), "byte")));
                evidence.insert(cut.to_owned(), found);
                Reply::ShowsFault
            }
            Ok(None) => Reply::DoesNot,
            Err(cause) => {
                error = Some(cause);
                Reply::Stop
            }
        }
    });
    if let Some(error) = error
        && !error.is::<Interrupted>()
    {
        return Err(error);
    }
    // Only the whole input is not among the texts that were tried.
    let on_whole_lines = evidence.get(&shrunk.in_whole_lines).unwrap_or(&fault.evidence).clone();
    let on_smallest = evidence.get(&shrunk.smallest).unwrap_or(&fault.evidence).clone();
    Ok(Finding { fault, shrunk, on_whole_lines, on_smallest, runs })
}

impl Fault {
    /// `None` unless `text` shows this very fault. A hang or another failure does not.
    fn evidence_on(&self, main: &Solver, text: &str) -> Result<Option<Evidence>> {
        let timeout = PATIENCE * self.took + GRACE;
        let outcome = main.solve(self.part, text, timeout)?;
        if let Evidence::Panic(first) = &self.evidence {
            let message = panic_in(&outcome).filter(|message| line_of(message) == line_of(first));
            return Ok(message.map(Evidence::Panic));
        }
        let (Some(own), Some(other)) = (outcome.answer(), &self.other) else { return Ok(None) };
        Ok(match other.solve(self.part, text, timeout)?.answer() {
            Some(other) if other != own => {
                Some(Evidence::Answers { own: own.to_owned(), other: other.to_owned() })
            }
            _ => None,
        })
    }
}

fn panic_in(outcome: &Outcome) -> Option<String> {
    let failure = outcome.failure().filter(|failure| failure.kind == FailureKind::Panic)?;
    Some(failure.message.clone())
}

fn failure_of(solver: &Solver, part: Part, outcome: &Outcome) -> Option<String> {
    let message = &outcome.failure()?.message;
    Some(format!("{} does not finish part {part} on the whole input: {message}", solver.name))
}

/// The file and line in a panic's `at days/y2022/day02.rs:12:5`.
fn line_of(panic: &str) -> Option<&str> {
    let place = panic.lines().rev().find_map(|line| line.strip_prefix("at "))?;
    Some(place.rsplit_once(':')?.0)
}

fn stop_workers_after(budget: Duration) {
    let was_pressed = system::catch_ctrl_c();
    let started = Instant::now();
    thread::spawn(move || {
        while started.elapsed() < budget && !was_pressed.load(Relaxed) {
            thread::sleep(Duration::from_millis(20));
        }
        set_interrupted(true);
    });
}
