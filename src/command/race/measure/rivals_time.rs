//! Finds work that a day does as it enters its rivals, where no clock is running.

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::process::{LoadedDay, Prints, Worker};
use crate::puzzle::PuzzleId;
use crate::race::setup::Setup;

/// Two requests to a worker may differ by this much even if neither asks for any work.
const SHORTEST_WORK: Duration = Duration::from_micros(300);
/// On a busy machine any request may have to wait, so only the quickest of many counts.
const PROBES: usize = 20;
/// No request waits this long several times in a row.
const LONG_WORK: Duration = Duration::from_millis(50);
/// This many probes show that there is long work, or none.
const FEW_PROBES: usize = 3;

/// How long the day's `rivals` takes, if that is long enough to show. No call includes that time.
pub fn time_in_rivals(day: &LoadedDay, setup: &Setup) -> Result<Option<Duration>> {
    // No day has this name, so loading it shows what the request itself takes on this system.
    let no_day = PuzzleId::Bonus(String::new());
    let mut least_without_day = Duration::MAX;
    let mut least_with_day = Duration::MAX;
    let mut work = Duration::ZERO;
    for probe in 1..=PROBES {
        // A table in a `static` is filled only once, so each probe needs a new process.
        let mut worker = Worker::start(&day.program, Prints::Discard)?;
        let Some(without_day) = time_to_load(&mut worker, &no_day, setup) else { return Ok(None) };
        let Some(with_day) = time_to_load(&mut worker, &day.id, setup) else { return Ok(None) };
        least_without_day = least_without_day.min(without_day);
        least_with_day = least_with_day.min(with_day);
        if least_with_day < SHORTEST_WORK {
            return Ok(None);
        }

        work = least_with_day.saturating_sub(least_without_day);
        if probe >= FEW_PROBES && (work < SHORTEST_WORK || work > LONG_WORK) {
            break;
        }
    }
    Ok(if work < SHORTEST_WORK { None } else { Some(work) })
}

/// `None` if the worker does not reply.
fn time_to_load(worker: &mut Worker, id: &PuzzleId, setup: &Setup) -> Option<Duration> {
    let started = Instant::now();
    worker.load(id, setup.params, "\n");
    worker.reply(setup.timeout).ok()?;
    Some(started.elapsed())
}
