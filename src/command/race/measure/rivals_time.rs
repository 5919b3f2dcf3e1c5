//! Finds work that a day does as it enters its rivals, where no clock is running.

use std::time::{Duration, Instant};

use anyhow::Result;

use crate::process::{LoadedDay, Prints, Worker};
use crate::race::setup::Setup;

/// A request to a worker may take this long even if it asks for no work.
const SHORTEST_WORK: Duration = Duration::from_micros(300);
/// On a busy machine any request may have to wait, so only the quickest of many counts.
const PROBES: usize = 20;
/// No request waits this long several times in a row, so a few probes show such work.
const LONG_WORK: Duration = Duration::from_millis(50);
const PROBES_OF_LONG_WORK: usize = 3;

/// How long the day's `rivals` takes, if that is long enough to show. No call includes that time.
pub fn time_in_rivals(day: &LoadedDay, setup: &Setup) -> Result<Option<Duration>> {
    let mut least = Duration::MAX;
    for probe in 1..=PROBES {
        // A table in a `static` is filled only once, so each probe needs a new process.
        let mut worker = Worker::start(&day.program, Prints::Discard)?;
        let started = Instant::now();
        worker.load(&day.id, setup.params, "\n");
        if worker.reply(setup.timeout).is_err() {
            return Ok(None);
        }
        least = least.min(started.elapsed());
        if least < SHORTEST_WORK {
            return Ok(None);
        }
        if least > LONG_WORK && probe >= PROBES_OF_LONG_WORK {
            break;
        }
    }
    Ok(Some(least))
}
