//! Finds a small input on which the user's solution, `main`, fails or disagrees with another.

mod search;
mod symptom;

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};

pub use search::Shrunk;
pub use symptom::{Agreement, Diagnosis, Evidence, Symptom, compare};

use crate::base::system;
use crate::base::terminal::Spinner;
use crate::base::text::{counted, one_line};
use crate::process::{Interrupted, Reference, Solver, set_interrupted};
use search::Trial;
use symptom::{is_panic_or_error, is_same_failure, reference_for, solve};

/// How many times to rerun the result. On a tiny input, a flaky answer often repeats by chance.
const CONFIRMATION_RUNS: usize = 10;
/// A result of this size may be published, as long as it is at most half of the input.
const PUBLISHABLE_BYTES: usize = 100;
/// Not a valid input for any puzzle.
const NONSENSE: &str = "?\n";

pub struct ShrinkResult {
    pub symptom: Symptom,
    pub shrunk: Shrunk,
    /// How the bug shows after removing only whole lines, and on the smallest input found.
    pub on_whole_lines: Evidence,
    pub on_smallest: Evidence,
    /// The number of inputs tried.
    pub runs: usize,
}

struct Shrinker<'a> {
    main: &'a Solver,
    symptom: &'a Symptom,
    runs: usize,
    /// Every shortened input that reproduced the bug.
    reproductions: HashMap<String, Evidence>,
    /// Whether the two solvers agreed on any input.
    has_agreed: bool,
}

/// Shrinks `text`. Returns the best result so far if `budget` runs out or on Ctrl-C.
pub fn shrink(
    main: &Solver,
    symptom: Symptom,
    text: &str,
    budget: Duration,
) -> Result<ShrinkResult> {
    stop_workers_after(budget);
    // Test this first, because nothing can run once the search has been interrupted.
    let ignored_input_error = match check_other_reads_input(&symptom) {
        Err(error) if error.is::<Interrupted>() => None,
        result => result?,
    };
    let reproductions = HashMap::new();
    let mut shrinker =
        Shrinker { main, symptom: &symptom, runs: 0, reproductions, has_agreed: false };
    let shrunk = shrinker.search(text)?;
    // A count of zero is legitimate for nonsense, but then the solvers agree on some small input.
    if let Some(message) = ignored_input_error
        && !shrinker.reproductions.is_empty()
        && !shrinker.has_agreed
    {
        bail!(message);
    }

    // The full input is the only one that has no entry.
    let evidence_on = |text| shrinker.reproductions.get(text).unwrap_or(&symptom.evidence).clone();
    let on_whole_lines = evidence_on(&shrunk.in_whole_lines);
    let on_smallest = evidence_on(&shrunk.smallest);
    match shrinker.confirm(&shrunk.smallest, &on_smallest) {
        Err(error) if !error.is::<Interrupted>() => return Err(error),
        _ => {}
    }
    let runs = shrinker.runs;
    Ok(ShrinkResult { symptom, shrunk, on_whole_lines, on_smallest, runs })
}

impl Shrinker<'_> {
    fn search(&mut self, text: &str) -> Result<Shrunk> {
        let spinner = Spinner::start("shrinking");
        let mut error = None;
        let shrunk = search::shrink(text, &mut |candidate| match self.reproduces(candidate) {
            Ok(true) => {
                let size = counted(candidate.lines().count(), "line");
                spinner.update(format!("shrinking: {size}, {}", counted(candidate.len(), "byte")));
                Trial::Reproduces
            }
            Ok(false) => Trial::Passes,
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

    /// Requires the bug to show twice, so that a flaky result does not mislead the search.
    fn reproduces(&mut self, text: &str) -> Result<bool> {
        self.runs += 1;
        let Some(evidence) = self.evidence_on(text)? else { return Ok(false) };
        if self.rerun_and_find_crash(text, &evidence)?.is_some() {
            return Ok(false);
        }
        self.reproductions.insert(text.to_owned(), evidence);
        Ok(true)
    }

    /// Returns `None` unless `text` shows the same bug, rather than a hang or another failure.
    fn evidence_on(&mut self, text: &str) -> Result<Option<Evidence>> {
        let Symptom { part, other, evidence, timeout } = self.symptom;
        let outcome = solve(self.main, *part, text, &Reference::default(), *timeout)?;
        if let Evidence::Failure(first) = evidence {
            let same = outcome.failure().filter(|failure| is_same_failure(first, failure));
            return Ok(same.cloned().map(Evidence::Failure));
        }
        let (Some(own), Some(solver)) = (outcome.answer(), other) else { return Ok(None) };
        let outcome = solve(solver, *part, text, &reference_for(*part, own), *timeout)?;
        let Some(other) = outcome.answer() else { return Ok(None) };
        if other == own {
            self.has_agreed = true;
            return Ok(None);
        }
        Ok(Some(Evidence::Answers { own: own.to_owned(), other: other.to_owned() }))
    }

    /// Fails if the result is due to flakiness or the trial limits.
    fn confirm(&self, text: &str, evidence: &Evidence) -> Result<()> {
        for _ in 0..CONFIRMATION_RUNS {
            if let Some(name) = self.rerun_and_find_crash(text, evidence)? {
                ensure!(
                    !self.reproductions.is_empty(),
                    "cannot shrink: even on the whole input, {name} exceeds the limits for one \
                     run (1.5 GiB of memory and {:.1} s)",
                    self.symptom.timeout.as_secs_f64()
                );
                break;
            }
        }
        Ok(())
    }

    /// Returns the name of a solver that crashes or times out. Fails if an answer changes.
    fn rerun_and_find_crash(&self, text: &str, evidence: &Evidence) -> Result<Option<&str>> {
        let Symptom { part, other, timeout, .. } = self.symptom;
        let earlier_answers = match evidence {
            Evidence::Answers { own, other } => [Some(own.as_str()), Some(other.as_str())],
            Evidence::Failure(_) => [None, None],
        };
        for (solver, earlier) in [self.main].into_iter().chain(other).zip(earlier_answers) {
            let reference = reference_for(*part, earlier.unwrap_or_default());
            let outcome = solve(solver, *part, text, &reference, *timeout)?;
            if outcome.failure().is_some_and(|failure| !is_panic_or_error(failure)) {
                return Ok(Some(&solver.name));
            }
            ensure!(
                outcome.answer() == earlier,
                "on the same input, {} gave {} to part {part} and then {}, so the input cannot be \
                 shrunk. Does it depend on the order of a HashMap, on threads or on the clock?",
                solver.name,
                one_line(earlier.unwrap_or("no answer")),
                one_line(outcome.answer().unwrap_or("no answer"))
            );
        }
        Ok(None)
    }
}

impl ShrinkResult {
    /// Returns whether little enough of `input` remains to commit it to git.
    pub fn may_be_published(&self, input: &str) -> bool {
        let left = self.shrunk.smallest.len();
        left <= input.len() / 10 || (left <= input.len() / 2 && left <= PUBLISHABLE_BYTES)
    }
}

/// Returns a message if the other solver gives its original answer even for nonsense.
fn check_other_reads_input(symptom: &Symptom) -> Result<Option<String>> {
    let Symptom { part, other: Some(solver), evidence, timeout } = symptom else { return Ok(None) };
    let Evidence::Answers { other: answer, .. } = evidence else { return Ok(None) };
    let outcome = solve(solver, *part, NONSENSE, &reference_for(*part, answer), *timeout)?;
    if outcome.answer() != Some(answer) {
        return Ok(None);
    }
    Ok(Some(format!(
        "{} answers {} for every input, so it does not read the input. Make it read standard \
         input or the file {{input}}, or set `input` in its entry",
        solver.name,
        one_line(answer)
    )))
}

fn stop_workers_after(budget: Duration) {
    let ctrl_c_pressed = system::catch_ctrl_c();
    let started = Instant::now();
    thread::spawn(move || {
        while started.elapsed() < budget && !ctrl_c_pressed.load(Relaxed) {
            thread::sleep(Duration::from_millis(20));
        }
        set_interrupted(true);
    });
}
