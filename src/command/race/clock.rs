//! How fine the system's clock is, and so which readings can be trusted.

use std::hint::black_box;
use std::sync::LazyLock;
use std::time::Instant;

/// Below this, the jitter of even the finest clock is a large share of a reading.
pub const SHORTEST_READING_NS: f64 = 1_000.0;
/// A reading of this many steps is rounded by 1% at most, which leaves the 5% floor its meaning.
const FEWEST_STEPS: f64 = 100.0;
/// What cold code can add to a first call, whichever solution it calls.
const COLD_CALL_NS: f64 = 300.0;

#[derive(Clone, Copy, Debug)]
pub struct Resolution {
    /// The least by which two readings can differ: 100 ns on Windows, and 42 ns on Apple silicon.
    pub step_ns: f64,
}

impl Resolution {
    /// The clock of this machine, which a worker reads too.
    pub fn measured() -> Self {
        static CLOCK: LazyLock<Resolution> =
            LazyLock::new(|| Resolution::of_readings(take_readings()));
        *CLOCK
    }

    /// A step that is no whole number of nanoseconds makes equal readings differ by one.
    pub fn of_readings(mut readings: Vec<u64>) -> Self {
        readings.push(0);
        readings.sort_unstable();
        let gaps = readings.windows(2).map(|pair| pair[1] - pair[0]);
        Self { step_ns: gaps.filter(|&gap| gap > 1).min().unwrap_or(1) as f64 }
    }

    pub fn shortest_reading_ns(self) -> f64 {
        SHORTEST_READING_NS.max(FEWEST_STEPS * self.step_ns)
    }

    /// By how much two short readings must differ before that says anything about the solutions.
    pub fn margin_ns(self) -> f64 {
        COLD_CALL_NS + 2.0 * self.step_ns
    }
}

/// Times loops of many lengths, each until the clock has moved.
fn take_readings() -> Vec<u64> {
    let mut readings = Vec::new();
    for length in 0..300 {
        let started = Instant::now();
        for turn in 0..length {
            black_box(turn);
        }
        let mut reading = 0;
        while reading == 0 {
            reading = started.elapsed().as_nanos() as u64;
        }
        readings.push(reading);
    }
    readings
}
