//! Finds a small input on which `main` disagrees with another solution, or fails.

mod fault;
mod search;

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};

pub use fault::{Agreement, Diagnosis, Evidence, Symptom, compare};
pub use search::Shrunk;

use crate::base::system;
use crate::base::terminal::Spinner;
use crate::base::text::{counted, one_line};
use crate::process::{Interrupted, Reference, Solver, set_interrupted};
use fault::{compared_with, is_raised_by_code, is_same_failure, solve};
use search::Trial;

/// How often the smallest text is run again. On two lines, chance repeats itself every other time.
const REPEATS: usize = 10;
/// Even a short input may have this much of it published, as long as that is at most half.
const FEW_BYTES: usize = 100;
/// A text that is no puzzle's input.
const NONSENSE: &str = "?\n";

pub struct Reduction {
    pub fault: Symptom,
    pub shrunk: Shrunk,
    pub on_whole_lines: Evidence,
    pub on_smallest: Evidence,
    /// How many texts were tried.
    pub runs: usize,
}

/// The tries of one search.
struct Tries<'a> {
    main: &'a Solver,
    fault: &'a Symptom,
    count: usize,
    /// Each text that has shown the fault.
    evidence: HashMap<String, Evidence>,
    /// Whether both sides have given the same answer to some text.
    has_agreed: bool,
}

/// Ends early, with the best so far, when `budget` is spent or Ctrl-C is pressed.
pub fn shrink(main: &Solver, fault: Symptom, text: &str, budget: Duration) -> Result<Reduction> {
    stop_workers_after(budget);
    let evidence = HashMap::new();
    let mut tries = Tries { main, fault: &fault, count: 0, evidence, has_agreed: false };
    let shrunk = tries.search(text)?;

    // Only the whole input is not among the texts that were tried.
    let evidence_on = |text| tries.evidence.get(text).unwrap_or(&fault.evidence).clone();
    let on_whole_lines = evidence_on(&shrunk.in_whole_lines);
    let on_smallest = evidence_on(&shrunk.smallest);
    match tries.confirm(&shrunk.smallest, &on_smallest) {
        Err(error) if !error.is::<Interrupted>() => return Err(error),
        _ => {}
    }
    let runs = tries.count;
    Ok(Reduction { fault, shrunk, on_whole_lines, on_smallest, runs })
}

impl Tries<'_> {
    fn search(&mut self, text: &str) -> Result<Shrunk> {
        let spinner = Spinner::start("shrinking");
        let mut error = None;
        let shrunk = search::shrink(text, &mut |cut| match self.shows_fault(cut) {
            Ok(true) => {
                let size = counted(cut.lines().count(), "line");
                spinner.update(format!("shrinking: {size}, {}", counted(cut.len(), "byte")));
                Trial::ShowsFault
            }
            Ok(false) => Trial::DoesNot,
            Err(cause) => {
                error = Some(cause);
                Trial::Stop
            }
        });
        match error {
            Some(error) if !error.is::<Interrupted>() => Err(error),
            _ => Ok(shrunk),
        }
    }

    /// A text counts only if it shows the fault twice, so that no search follows chance for long.
    fn shows_fault(&mut self, text: &str) -> Result<bool> {
        self.count += 1;
        let Some(evidence) = self.evidence_on(text)? else { return Ok(false) };
        if self.obstacle_to_repeat(text, &evidence)?.is_some() {
            return Ok(false);
        }
        self.evidence.insert(text.to_owned(), evidence);
        Ok(true)
    }

    /// `None` unless `text` shows this very fault. A hang or another failure does not.
    fn evidence_on(&mut self, text: &str) -> Result<Option<Evidence>> {
        let Symptom { part, other, evidence, timeout } = self.fault;
        let outcome = solve(self.main, *part, text, &Reference::default(), *timeout)?;
        if let Evidence::Failure(first) = evidence {
            let same = outcome.failure().filter(|failure| is_same_failure(first, failure));
            return Ok(same.cloned().map(Evidence::Failure));
        }
        let (Some(own), Some(other)) = (outcome.answer(), other) else { return Ok(None) };
        let outcome = solve(other, *part, text, &compared_with(*part, own), *timeout)?;
        let Some(other) = outcome.answer() else { return Ok(None) };
        if other == own {
            self.has_agreed = true;
            return Ok(None);
        }
        Ok(Some(Evidence::Answers { own: own.to_owned(), other: other.to_owned() }))
    }

    /// Fails if the result of the search is due to chance, to the limits on a try, or to a solution
    /// that ignores its input.
    fn confirm(&self, text: &str, evidence: &Evidence) -> Result<()> {
        for _ in 0..REPEATS {
            if let Some(name) = self.obstacle_to_repeat(text, evidence)? {
                ensure!(
                    !self.evidence.is_empty(),
                    "nothing can be cut: even on the whole input, {name} does not finish within \
                     the limits of a try, which are 1.5 GiB of memory and {:.1} s",
                    self.fault.timeout.as_secs_f64()
                );
                break;
            }
        }
        self.ensure_other_reads_input()
    }

    /// A right answer may well outlast every cut. But it does not outlast nonsense too, unless it
    /// is a count of nothing, and then some cut has made both sides agree.
    fn ensure_other_reads_input(&self) -> Result<()> {
        let Symptom { part, other, evidence, timeout } = self.fault;
        if let (Some(solver), Evidence::Answers { other: answer, .. }) = (other, evidence)
            && !self.evidence.is_empty()
            && !self.has_agreed
            && solve(solver, *part, NONSENSE, &compared_with(*part, answer), *timeout)?.answer()
                == Some(answer)
        {
            bail!(
                "{} says {} whatever it is given, so it does not read the input. A program gets \
                 the input on standard input, and as the file {{input}}",
                solver.name,
                one_line(answer)
            );
        }
        Ok(())
    }

    /// Runs `text` again, and names the side that does not finish. Another result is an error.
    fn obstacle_to_repeat(&self, text: &str, evidence: &Evidence) -> Result<Option<&str>> {
        let Symptom { part, other, timeout, .. } = self.fault;
        let earlier_answers = match evidence {
            Evidence::Answers { own, other } => [Some(own.as_str()), Some(other.as_str())],
            Evidence::Failure(_) => [None, None],
        };
        for (solver, earlier) in [self.main].into_iter().chain(other).zip(earlier_answers) {
            let reference = compared_with(*part, earlier.unwrap_or_default());
            let outcome = solve(solver, *part, text, &reference, *timeout)?;
            if outcome.failure().is_some_and(|failure| !is_raised_by_code(failure)) {
                return Ok(Some(&solver.name));
            }
            ensure!(
                outcome.answer() == earlier,
                "on the same input, {} gave {} to part {part} and then {}, so a cut would show \
                 nothing. Does it depend on the order of a HashMap, on threads or on the clock?",
                solver.name,
                one_line(earlier.unwrap_or("no answer")),
                one_line(outcome.answer().unwrap_or("no answer"))
            );
        }
        Ok(None)
    }
}

impl Reduction {
    /// Whether so little of `input` is left that it may go where git commits it.
    pub fn may_be_published(&self, input: &str) -> bool {
        let left = self.shrunk.smallest.len();
        left <= input.len() / 10 || (left <= input.len() / 2 && left <= FEW_BYTES)
    }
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
