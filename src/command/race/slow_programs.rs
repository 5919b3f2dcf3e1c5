//! Saves the answers and time of a friend's slow program, so that later races need not run it.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tinsel::internal::Parts;

use super::entrant::Entrant;
use super::samples::Measured;
use super::setup::Setup;
use super::stats::median;
use crate::base::{files, system};
use crate::process::{Outcome, Reference, Solved, Solver};
use crate::settings::cache_dir;

/// A faster program is always run again, however small the budget.
const MIN_SAVED_TIME: Duration = Duration::from_secs(1);

#[derive(Deserialize, Serialize)]
struct Record {
    /// A hash of the expected answers that the output was compared with.
    reference: String,
    /// The answer and the time in nanoseconds of each part.
    parts: [Option<(String, u64)>; 2],
}

/// Returns the program's saved result, if it is still valid and a run would overrun the budget.
pub fn load(setup: &Setup, solver: &Solver, reference: &Reference) -> Option<Solved> {
    if !setup.uses_saved_times {
        return None;
    }
    let bytes = fs::read(record_path(setup, solver)?).ok()?;
    let record: Record = serde_json::from_slice(&bytes).ok()?;
    let mut solved = Solved::default();
    let mut total = Duration::ZERO;
    for (part, saved) in Parts::Both.iter().zip(record.parts) {
        let Some((answer, ns)) = saved else { continue };
        // The expected answers can affect how the output is read and which retry is kept. So if
        // they have changed, only a known answer can confirm a saved one.
        let is_confirmed = reference.known.get(&part) == Some(&answer);
        let is_valid = is_confirmed || record.reference == hash_of(reference);
        let time = Duration::from_nanos(ns);
        if !is_valid || setup.timeout.is_some_and(|timeout| time > timeout) {
            return None;
        }
        total += time;
        solved.parts.insert(part, Outcome::solved(&answer, ns));
    }
    let share = setup.budget / (1 + setup.opponents.len() as u32);
    if total > share.max(MIN_SAVED_TIME) { Some(solved) } else { None }
}

/// Replaces the record of each program that ran. Write errors are ignored, as they only cost a run.
pub fn save(setup: &Setup, entrants: &[Entrant], races: &[Measured], reference: &Reference) {
    for entrant in entrants.iter().filter(|entrant| !entrant.is_saved) {
        let Some(path) = record_path(setup, &entrant.solver) else { continue };
        if let Some(record) = record_of(entrant, races, reference)
            && let Ok(json) = serde_json::to_vec(&record)
        {
            let _ = files::write(&path, json);
        } else {
            let _ = fs::remove_file(path);
        }
    }
}

/// Returns `None` if the entrant has a fault or is fast. `races` starts with the widest race.
fn record_of(entrant: &Entrant, races: &[Measured], reference: &Reference) -> Option<Record> {
    if !entrant.faults.is_empty() {
        return None;
    }
    let mut timed = races.iter().flat_map(|race| &race.timed);
    let samples = timed.find(|samples| samples.entrant.name == entrant.solver.name)?;
    let mut record = Record { reference: hash_of(reference), parts: [None, None] };
    let mut total = Duration::ZERO;
    for (part, answer) in entrant.checked.answers() {
        let times: Vec<_> = samples.first.iter().map(|call| call.parts[part as usize]).collect();
        let ns = median(&times)? as u64;
        total += Duration::from_nanos(ns);
        record.parts[part as usize] = Some((answer, ns));
    }
    if total > MIN_SAVED_TIME { Some(record) } else { None }
}

fn record_path(setup: &Setup, solver: &Solver) -> Option<PathBuf> {
    let (id, text) = (setup.own.timed.id.key(), &setup.input.text);
    let key = (solver.entry_version()?, id, text, setup.parts, setup.params, system::machine());
    Some(cache_dir().ok()?.join("slow-programs").join(files::fingerprint([format!("{key:?}")])))
}

fn hash_of(reference: &Reference) -> String {
    files::fingerprint([format!("{:?}", (&reference.known, &reference.main))])
}
