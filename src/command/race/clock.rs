//! Measures the resolution of the system clock, which limits how short a reliable time can be.

use std::hint::black_box;
use std::sync::LazyLock;
use std::time::Instant;

/// Below this, the jitter of even the finest clock is a large share of a reading.
pub const SHORTEST_READING_NS: f64 = 1_000.0;
/// A reading of this many steps has at most 1% rounding error, well below the 5% noise floor.
const MIN_STEPS: f64 = 100.0;
/// The overhead that cold code can add to any solution's first call.
const COLD_CALL_NS: f64 = 300.0;

#[derive(Clone, Copy, Debug)]
pub struct Resolution {
    /// The clock's tick: 100 ns on Windows, and 42 ns on Apple silicon.
    pub step_ns: f64,
}

impl Resolution {
    pub fn measured() -> Self {
        static CLOCK: LazyLock<Resolution> =
            LazyLock::new(|| Resolution::from_readings(take_readings()));
        *CLOCK
    }

    /// Infers the step from the smallest gap between readings. Gaps of 1 ns are ignored, because
    /// they are rounding errors if the step is not a whole number of nanoseconds.
    pub fn from_readings(mut readings: Vec<u64>) -> Self {
        readings.push(0);
        readings.sort_unstable();
        let gaps = readings.windows(2).map(|pair| pair[1] - pair[0]);
        Self { step_ns: gaps.filter(|&gap| gap > 1).min().unwrap_or(1) as f64 }
    }

    pub fn shortest_reading_ns(self) -> f64 {
        SHORTEST_READING_NS.max(MIN_STEPS * self.step_ns)
    }

    /// Returns the smallest difference between two short readings that is significant.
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
