//! Processor time, which shows a solution's threads. The system tells it for a whole process.

use anyhow::Result;

use super::timer::Timer;
use crate::base::system::processor_time_of_children;
use crate::race::entrant::Entrant;

/// The start of a process varies by so much that a shorter call's share in it is unknown.
pub const SHORTEST_CALL_NS: f64 = 1e6;

/// Gives what `work` gives, and the processor time of the processes that it has waited for.
pub fn counting<T>(work: impl FnOnce() -> T) -> (T, Option<f64>) {
    let before = processor_time_of_children();
    let result = work();
    let spent = processor_time_of_children().zip(before).map(|(after, before)| after - before);
    (result, spent.map(|time| time.as_nanos() as f64))
}

/// The processor time of a worker that does all but call a solution.
pub fn overhead_ns(timer: &Timer, entrant: &Entrant) -> Result<f64> {
    let (worker, ns) =
        counting(|| timer.start(&entrant.timed, entrant).map(|worker| timer.call_nothing(worker)));
    worker?;
    Ok(ns.unwrap_or(0.0))
}
