//! Detects work done in a day's `rivals()` function, which no race times.
//!
//! A worker calls `rivals()` when it loads a day, before any timer starts. A table computed there
//! would make a rival look faster than it is, so this module times the load request itself.

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::process::{LoadedDay, Prints, Worker};
use crate::puzzle::PuzzleId;
use crate::race::setup::Setup;

/// Smaller differences between two requests to a worker are noise.
const NOISE_FLOOR: Duration = Duration::from_micros(300);
/// On a busy machine any request may be delayed, so the minimum of many probes is used.
const MAX_PROBES: usize = 20;
/// Noise does not delay several requests in a row by this much.
const CLEARLY_NOT_NOISE: Duration = Duration::from_millis(50);
/// Enough probes to stop early if the work is clearly long or clearly absent.
const MIN_PROBES: usize = 3;

/// Returns how long the day's `rivals()` takes, or `None` if that is too short to measure.
pub fn time_in_rivals(day: &LoadedDay, setup: &Setup) -> Result<Option<Duration>> {
    // No day has this name, so loading it measures the overhead of the request itself.
    let no_day = PuzzleId::Bonus(String::new());
    let mut min_without_day = Duration::MAX;
    let mut min_with_day = Duration::MAX;
    let mut work = Duration::ZERO;
    for probe in 1..=MAX_PROBES {
        // A table in a `static` is filled only once, so each probe needs a new process.
        let mut worker = Worker::start(&day.program, Prints::Discard)?;
        let Some(without_day) = time_to_load(&mut worker, &no_day, setup) else { return Ok(None) };
        let Some(with_day) = time_to_load(&mut worker, &day.id, setup) else { return Ok(None) };
        min_without_day = min_without_day.min(without_day);
        min_with_day = min_with_day.min(with_day);
        if min_with_day < NOISE_FLOOR {
            return Ok(None);
        }

        work = min_with_day.saturating_sub(min_without_day);
        if probe >= MIN_PROBES && (work < NOISE_FLOOR || work > CLEARLY_NOT_NOISE) {
            break;
        }
    }
    Ok(if work < NOISE_FLOOR { None } else { Some(work) })
}

fn time_to_load(worker: &mut Worker, id: &PuzzleId, setup: &Setup) -> Option<Duration> {
    let started = Instant::now();
    worker.load(id, setup.params, "\n");
    worker.reply(setup.timeout).ok()?;
    Some(started.elapsed())
}
