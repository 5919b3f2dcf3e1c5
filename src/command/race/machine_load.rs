//! Detects whether other programs are keeping the CPU busy.

use std::num::NonZero;
use std::thread;
use std::time::{Duration, Instant};

const PROBE_DURATION: Duration = Duration::from_millis(30);
/// A thread that sees the clock jump by this much was not running in between.
const MIN_PAUSE: Duration = Duration::from_micros(200);
const BUSY_SHARE: f64 = 0.2;

/// Spins briefly on every core. Probes three times, so that one spike does not count.
pub fn is_busy() -> bool {
    (0..3).all(|_| preempted_share() > BUSY_SHARE)
}

fn preempted_share() -> f64 {
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let started = Instant::now();
    let spinners: Vec<_> =
        (0..cores).map(|_| thread::spawn(move || time_preempted(started))).collect();
    let paused: Duration = spinners.into_iter().filter_map(|thread| thread.join().ok()).sum();
    paused.div_duration_f64(PROBE_DURATION) / cores as f64
}

fn time_preempted(started: Instant) -> Duration {
    let mut paused = Duration::ZERO;
    let mut last = Duration::ZERO;
    while last < PROBE_DURATION {
        let now = started.elapsed().min(PROBE_DURATION);
        if now - last > MIN_PAUSE {
            paused += now - last;
        }
        last = now;
    }
    paused
}
