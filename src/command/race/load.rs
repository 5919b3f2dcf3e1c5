//! Whether other programs are keeping this machine's cores busy.

use std::num::NonZero;
use std::thread;
use std::time::{Duration, Instant};

const PROBE: Duration = Duration::from_millis(30);
/// A thread that sees the clock jump by this much was not running in between.
const SHORTEST_PAUSE: Duration = Duration::from_micros(200);
const BUSY_SHARE: f64 = 0.2;

/// Spins on every core for a moment. A single bad moment does not count.
pub fn is_busy() -> bool {
    (0..3).all(|_| share_taken_by_others() > BUSY_SHARE)
}

fn share_taken_by_others() -> f64 {
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let started = Instant::now();
    let spinners: Vec<_> =
        (0..cores).map(|_| thread::spawn(move || paused_since(started))).collect();
    let paused: Duration = spinners.into_iter().filter_map(|thread| thread.join().ok()).sum();
    paused.div_duration_f64(PROBE) / cores as f64
}

fn paused_since(started: Instant) -> Duration {
    let mut paused = Duration::ZERO;
    let mut last = Duration::ZERO;
    while last < PROBE {
        let now = started.elapsed().min(PROBE);
        if now - last > SHORTEST_PAUSE {
            paused += now - last;
        }
        last = now;
    }
    paused
}
