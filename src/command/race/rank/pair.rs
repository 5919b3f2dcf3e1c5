//! Compares two entrants, and withholds a verdict that the clock's resolution or process start-up
//! could explain.

use crate::race::clock::Resolution;
use crate::race::results::{Basis, Span};
use crate::race::samples::{Measured, Samples};
use crate::race::stats::{FLOOR_BETWEEN_PROGRAMS, Gap, NOISE_FLOOR, Ratio};

/// Inlining a function into the timing loop, or not, changes its time by about this much.
const SMALLEST_GAP_NS: f64 = 3.0;

pub struct Pair<'a> {
    one: &'a Samples,
    baseline: &'a Samples,
    pub span: Span,
    clock: Resolution,
    noise_floor: f64,
    /// How many pairs the race compares. More pairs need wider confidence intervals.
    comparisons: usize,
}

impl<'a> Pair<'a> {
    pub fn new(one: &'a Samples, baseline: &'a Samples, race: &Measured) -> Self {
        let (side, other) = (&one.entrant.side, &baseline.entrant.side);
        let has_two_authors = side != other && (side.is_foreign() || other.is_foreign());
        let noise_floor = if has_two_authors { FLOOR_BETWEEN_PROGRAMS } else { NOISE_FLOOR };
        let count = race.entrants().len();
        // Include parsing against the last race, because work may have moved into the parser.
        let (span, comparisons) = if baseline.is_last_race() {
            (Span::WithParsing, 1)
        } else {
            (race.span, count * (count - 1) / 2)
        };
        Self { one, baseline, span, clock: race.clock, noise_floor, comparisons }
    }

    /// The time of `one` as a multiple of that of `baseline`. Every verdict comes from here.
    pub fn ratio(&self, basis: Basis) -> Ratio {
        let [one_ns, baseline_ns] = self.medians(basis);
        let ratio = self.shifted_ratio([self.one, self.baseline], basis, [0.0, 0.0]);
        let mut ratio = ratio.with_estimate(one_ns.max(0.1) / baseline_ns.max(0.1));
        let (slower, faster) = if one_ns < baseline_ns {
            (self.baseline, self.one)
        } else {
            (self.one, self.baseline)
        };

        let gap_with = |shifts_ns| self.shifted_ratio([slower, faster], basis, shifts_ns).gap;
        if !self.clock_can_resolve(basis) {
            ratio.gap = Gap::TooShort;
        } else if slower.may_include_other_part {
            ratio.gap = Gap::NotComparable;
        } else if gap_with([-slower.start_up_ns, 0.0]) != gap_with([0.0, -faster.start_up_ns]) {
            // The result depends on how much of a program's time is its start-up.
            ratio.gap = Gap::WithinStartUp;
        } else if basis == Basis::FirstCall
            && one_ns.min(baseline_ns) < self.clock.shortest_reading_ns()
        {
            // Keep the verdict only if it holds even when the faster time was measured too low.
            match gap_with([0.0, self.clock.margin_ns()]) {
                Gap::Slower => {}
                Gap::TooFewRounds => ratio.gap = Gap::TooFewRounds,
                _ => ratio.gap = Gap::TooClose,
            }
        }
        // A saved time is a single sample, so it has a verdict only if the gap is large.
        let has_saved_time = self.one.entrant.is_saved || self.baseline.entrant.is_saved;
        if has_saved_time && (Gap::Tie..=Gap::TooFewRounds).contains(&ratio.gap) {
            ratio.gap = Gap::SavedTime;
        }
        ratio
    }

    /// First calls, unless they are too short for the clock and both have hot calls.
    pub fn basis(&self) -> Basis {
        let has_hot_calls = !self.one.hot.is_empty() && !self.baseline.hot.is_empty();
        if has_hot_calls && !self.clock_can_resolve(Basis::FirstCall) {
            Basis::Hot
        } else {
            Basis::FirstCall
        }
    }

    pub fn medians(&self, basis: Basis) -> [f64; 2] {
        [self.one, self.baseline].map(|samples| samples.median_ns(basis, self.span))
    }

    /// Whether the clock can tell the two apart. It can for long readings, or very different ones.
    pub fn clock_can_resolve(&self, basis: Basis) -> bool {
        let [one_ns, baseline_ns] = self.medians(basis);
        let (shorter, longer) = (one_ns.min(baseline_ns), one_ns.max(baseline_ns));
        let (shortest_reading, margin) = (self.clock.shortest_reading_ns(), self.clock.margin_ns());
        if basis == Basis::FirstCall {
            return shorter >= shortest_reading || longer > NOISE_FLOOR * (shorter + margin);
        }
        if shorter * (NOISE_FLOOR - 1.0) < SMALLEST_GAP_NS && longer - shorter < SMALLEST_GAP_NS {
            return false;
        }
        let faster = if one_ns < baseline_ns { self.one } else { self.baseline };
        let calls = faster.calls_per_batch as f64;
        // Batches of the fastest functions barely reach `shortest_reading`, so accept half of it.
        shorter * calls >= shortest_reading / 2.0 || (longer - shorter) * calls > margin
    }

    /// The ratio after adding a constant to each entrant's times.
    fn shifted_ratio(&self, pair: [&Samples; 2], basis: Basis, shifts_ns: [f64; 2]) -> Ratio {
        let shifted = |index: usize| -> Vec<f64> {
            let times = pair[index].times(basis, self.span);
            times.iter().map(|ns| ns + shifts_ns[index]).collect()
        };
        Ratio::of(&shifted(0), &shifted(1), self.comparisons, self.noise_floor)
    }
}
