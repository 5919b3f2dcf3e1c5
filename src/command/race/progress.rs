//! How today's `main` compares with its earlier versions.

use super::stats::Ratio;

/// Each ratio is today's time, with parsing, as a multiple of the earlier one.
pub struct Progress {
    pub since_last: SinceLast,
    pub since_first: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SinceLast {
    /// Both programs ran in the same rounds.
    Timed(Ratio),
    Stored(f64),
    NotCompared(Obstacle),
}

/// Why the last version was not timed again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    Gone,
    TooSlow,
    TooShort,
    OtherAnswers,
}
