//! The comparison of two entrants: on which figure, and with what result.

use crate::race::clock::Resolution;
use crate::race::results::Basis;
use crate::race::samples::{Measured, Samples};
use crate::race::stats::{FLOOR, FLOOR_BETWEEN_PROGRAMS, Gap, Ratio, median};

/// Whether a function is inlined into its loop makes a difference of about this much.
const SMALLEST_GAP_NS: f64 = 3.0;

/// The time of `one` as a multiple of that of `baseline`.
///
/// Every table and sentence takes its verdict from here, so that they cannot disagree.
pub fn ratio_of(one: &Samples, baseline: &Samples, basis: Basis, race: &Measured) -> Ratio {
    let (own, other) = (&one.entry.side, &baseline.entry.side);
    let are_strangers = own != other && (own.is_foreign() || other.is_foreign());
    let floor = if are_strangers { FLOOR_BETWEEN_PROGRAMS } else { FLOOR };
    let pairs = race.timed.len() * (race.timed.len() - 1) / 2;
    let mut ratio = Ratio::of(one.times(basis), baseline.times(basis), pairs, floor);

    let (slower, quicker) = if ratio.middle < 1.0 { (baseline, one) } else { (one, baseline) };
    if basis == Basis::FirstCall && quicker.first_ns() < race.clock.shortest_reading_ns() {
        // The slower must be beaten even if each short reading came out too low.
        let at_most: Vec<_> = quicker.first.iter().map(|ns| ns + race.clock.margin_ns()).collect();
        match Ratio::of(&slower.first, &at_most, pairs, floor).gap {
            Gap::Slower => {}
            Gap::TooFewRounds => ratio.gap = Gap::TooFewRounds,
            _ => ratio.gap = Gap::TooClose,
        }
    }
    if slower.may_include_other_part {
        ratio.gap = Gap::NotComparable;
    }
    ratio
}

/// The finest figure that both have. `None` if both are too short for the clock.
pub fn basis_for(one: &Samples, other: &Samples, clock: Resolution) -> Option<Basis> {
    if one.entry.side.is_command() || other.entry.side.is_command() {
        Some(Basis::Process)
    } else if first_calls_tell_apart(one, other, clock) {
        Some(Basis::FirstCall)
    } else if hot_calls_tell_apart(one, other, clock) {
        Some(Basis::Hot)
    } else {
        None
    }
}

/// Long readings always do. A short one still tells apart from one that is a good deal longer.
pub fn first_calls_tell_apart(one: &Samples, other: &Samples, clock: Resolution) -> bool {
    let shorter = one.first_ns().min(other.first_ns());
    let longer = one.first_ns().max(other.first_ns());
    shorter >= clock.shortest_reading_ns() || longer > FLOOR * (shorter + clock.margin_ns())
}

pub fn hot_calls_tell_apart(one: &Samples, other: &Samples, clock: Resolution) -> bool {
    let (Some(one_ns), Some(other_ns)) = (median(&one.hot), median(&other.hot)) else {
        return false;
    };
    let (faster, ns) = if one_ns < other_ns { (one, one_ns) } else { (other, other_ns) };
    let difference = (one_ns - other_ns).abs();

    let is_floor_too_low = ns * (FLOOR - 1.0) < SMALLEST_GAP_NS;
    if is_floor_too_low && difference < SMALLEST_GAP_NS {
        return false;
    }
    // A batch of the shortest functions is only just long enough, so half of the bound will do.
    let calls = faster.calls_per_batch as f64;
    ns * calls >= clock.shortest_reading_ns() / 2.0 || difference * calls > clock.margin_ns()
}
