//! The statistics of a race. Two entrants' times are divided round by round, and a sign test gives
//! a confidence interval for the median ratio. A verdict needs the whole interval to clear the
//! noise.

/// The accepted probability that any of a race's confidence intervals misses the true ratio.
const ERROR_RATE: f64 = 0.05;
/// The noise floor. Code placement alone makes two builds of one day differ by up to 5%.
pub const NOISE_FLOOR: f64 = 1.05;
/// The noise floor between two programs. It is higher, because other code affects inlining.
pub const FLOOR_BETWEEN_PROGRAMS: f64 = 1.10;
/// Machine noise never causes a ratio this large, so it needs no confidence interval.
pub const LARGE_GAP: f64 = 3.0;
pub const MIN_ROUNDS_FOR_INTERVAL: usize = 6;
/// Calls that take this long average out brief disturbances, so a few rounds can settle a race.
const LONG_CALL_NS: f64 = 100e6;

/// A race tests its samples after each stage, and continues while it is too close to call.
///
/// Each test is another chance of a false verdict, so the stages share the error rate.
pub const STAGES: [Stage; 4] = [
    Stage { rounds: 30, share_of_errors: 0.4 },
    Stage { rounds: 90, share_of_errors: 0.2 },
    Stage { rounds: 270, share_of_errors: 0.2 },
    Stage { rounds: 810, share_of_errors: 0.2 },
];

pub struct Stage {
    /// The cumulative number of rounds at the end of this stage.
    pub rounds: usize,
    share_of_errors: f64,
}

/// A race that ends before the first stage does is tested only once, so it gets the whole rate.
fn error_rate_after(rounds: usize) -> f64 {
    match STAGES.iter().find(|stage| rounds <= stage.rounds) {
        Some(stage) if rounds >= STAGES[0].rounds => ERROR_RATE * stage.share_of_errors,
        _ => ERROR_RATE,
    }
}

/// How many times longer one solution takes than another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ratio {
    pub estimate: f64,
    /// `None` with too few rounds.
    pub interval: Option<Interval>,
    /// The smallest ratio that is not attributed to noise.
    pub floor: f64,
    pub gap: Gap,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

/// The conclusion that a ratio supports, from the most conclusive to the least.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Gap {
    Slower,
    Faster,
    Tie,
    TooClose,
    /// The cost of starting a process could explain the result.
    WithinStartUp,
    TooFewRounds,
    /// One time comes from an earlier race, and the gap is not large.
    SavedTime,
    /// The longer time may include a part that the other does not.
    NotComparable,
    /// The clock cannot tell the two apart.
    TooShort,
}

pub fn median(values: &[f64]) -> Option<f64> {
    let sorted = sorted(values.to_vec());
    Some(f64::midpoint(*sorted.get(sorted.len() / 2)?, sorted[(sorted.len() - 1) / 2]))
}

/// Returns the interquartile range, or `None` for fewer than four values.
pub fn spread(values: &[f64]) -> Option<f64> {
    let sorted = sorted(values.to_vec());
    let quarter = sorted.len() / 4;
    (quarter > 0).then(|| sorted[sorted.len() - 1 - quarter] - sorted[quarter])
}

fn sorted(mut values: Vec<f64>) -> Vec<f64> {
    values.sort_by(f64::total_cmp);
    values
}

impl Ratio {
    /// Compares times round by round, so that a machine that drifts slows both sides alike.
    ///
    /// The interval is the sign test's, widened for the number of `comparisons` made at once. If
    /// one side has had more rounds, only those that both ran in count.
    pub fn of(times: &[f64], baseline: &[f64], comparisons: usize, floor: f64) -> Self {
        let log_ratio = |time: f64, baseline: f64| (time.max(0.1) / baseline.max(0.1)).ln();
        let median_of = |values: &[f64]| median(values).unwrap_or(0.0);
        let logs = sorted(times.iter().zip(baseline).map(|(&a, &b)| log_ratio(a, b)).collect());
        let estimate = if logs.len() < MIN_ROUNDS_FOR_INTERVAL {
            log_ratio(median_of(times), median_of(baseline)).exp()
        } else {
            median_of(&logs).exp()
        };
        let error_rate = error_rate_after(logs.len()) / comparisons.max(1) as f64;
        let interval = outliers_per_side(logs.len(), error_rate).map(|outliers| Interval {
            low: logs[outliers].exp(),
            high: logs[logs.len() - 1 - outliers].exp(),
        });

        let gap = match interval {
            _ if estimate > LARGE_GAP && are_all_longer(times, baseline, floor) => Gap::Slower,
            _ if estimate < 1.0 / LARGE_GAP && are_all_longer(baseline, times, floor) => {
                Gap::Faster
            }
            None if are_far_apart(times, baseline) => Gap::Slower,
            None if are_far_apart(baseline, times) => Gap::Faster,
            None => Gap::TooFewRounds,
            Some(Interval { low, .. }) if low > floor => Gap::Slower,
            Some(Interval { high, .. }) if high < 1.0 / floor => Gap::Faster,
            Some(Interval { low, high }) if low >= 1.0 / floor && high <= floor => Gap::Tie,
            Some(_) => Gap::TooClose,
        };
        Self { estimate, interval, floor, gap }
    }

    /// Replaces the estimate with the ratio of the two times that are shown.
    ///
    /// The interval grows to include it, and a verdict that it contradicts is withdrawn.
    pub fn with_estimate(mut self, estimate: f64) -> Self {
        let supported = if estimate > self.floor {
            Gap::Slower
        } else if estimate < 1.0 / self.floor {
            Gap::Faster
        } else {
            Gap::Tie
        };
        if self.gap < Gap::TooClose && self.gap != supported {
            self.gap = Gap::TooClose;
        }
        if let Some(Interval { low, high }) = self.interval {
            self.interval = Some(Interval { low: low.min(estimate), high: high.max(estimate) });
        }
        Self { estimate, ..self }
    }

    /// The test for `--fail-if-slower`. Uses the low end of the interval, or the estimate if none.
    pub fn exceeds(self, percent: f64) -> bool {
        self.interval.map_or(self.estimate, |interval| interval.low) > 1.0 + percent / 100.0
    }
}

fn are_all_longer(times: &[f64], others: &[f64], floor: f64) -> bool {
    let longest_other = others.iter().copied().fold(0.0, f64::max);
    times.iter().all(|&time| time > floor * longest_other)
}

/// Whether the calls are long, and differ so much that a few rounds are enough for a verdict.
fn are_far_apart(slower: &[f64], faster: &[f64]) -> bool {
    let factor = match slower.len().min(faster.len()) {
        0 | 1 => return false,
        2 => 1.6,
        _ => 1.4,
    };
    faster.iter().all(|&ns| ns >= LONG_CALL_NS) && are_all_longer(slower, faster, factor)
}

/// Returns how many of `count` sorted values to drop at each end to get the median's interval.
fn outliers_per_side(count: usize, error_rate: f64) -> Option<usize> {
    // The chance that exactly, and at most, `below` values fall under the true median.
    let mut exactly = 0.5f64.powi(count as i32);
    let mut at_most = 0.0;
    let mut allowed = None;
    for below in 0..count / 2 {
        at_most += exactly;
        if 2.0 * at_most > error_rate {
            break;
        }
        allowed = Some(below);
        exactly *= (count - below) as f64 / (below + 1) as f64;
    }
    allowed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_the_sign_tests() {
        // From tables of the binomial distribution: the 10th and 21st of 30 values cover 95.7%.
        assert_eq!(outliers_per_side(30, 0.05), Some(9));
        assert_eq!(outliers_per_side(MIN_ROUNDS_FOR_INTERVAL, 0.05), Some(0));
        assert_eq!(outliers_per_side(MIN_ROUNDS_FOR_INTERVAL - 1, 0.05), None);
        assert_eq!(outliers_per_side(30, 0.005), Some(6));
    }

    /// Counts how many of 500 races end in `gap`, on a machine that drifts, jitters and stalls.
    fn simulate(true_ratio: f64, gap: Gap) -> usize {
        let mut rng = fastrand::Rng::with_seed(39);
        let mut race = || {
            let drift: Vec<f64> = (0..30).map(|_| 1.0 + rng.f64()).collect();
            let mut noisy = |speed: f64| {
                speed * (1.0 + rng.f64() * 0.06) * if rng.u8(..20) == 0 { 9.0 } else { 1.0 }
            };
            let times: Vec<_> = drift.iter().map(|speed| noisy(speed * true_ratio)).collect();
            let baseline: Vec<_> = drift.iter().map(|&speed| noisy(speed)).collect();
            let (forwards, backwards) = (
                Ratio::of(&times, &baseline, 1, NOISE_FLOOR),
                Ratio::of(&baseline, &times, 1, NOISE_FLOOR),
            );
            assert_eq!(forwards.gap == Gap::Slower, backwards.gap == Gap::Faster);
            forwards.gap
        };
        (0..500).filter(|_| race() == gap).count()
    }

    #[test]
    fn equals_get_no_winner_and_a_real_gap_is_found() {
        assert_eq!(simulate(1.0, Gap::Slower) + simulate(1.03, Gap::Slower), 0);
        assert!(simulate(1.0, Gap::Tie) > 450);
        assert!(simulate(1.15, Gap::Slower) > 490);
    }

    #[test]
    fn a_gap_at_the_floor_gets_a_verdict_no_more_often_than_allowed_over_all_stages() {
        let mut rng = fastrand::Rng::with_seed(40);
        let mut verdicts = 0;
        for _ in 0..2000 {
            let mut times = Vec::new();
            let is_decided = |stage: &Stage| {
                times.resize_with(stage.rounds, || NOISE_FLOOR * (0.9 + 0.2 * rng.f64()));
                Ratio::of(&times, &vec![1.0; stage.rounds], 1, NOISE_FLOOR).gap != Gap::TooClose
            };
            verdicts += usize::from(STAGES.iter().any(is_decided));
        }
        assert!((1..=100).contains(&verdicts), "{verdicts}");
    }

    #[test]
    fn the_spread_ignores_the_outer_quarters() {
        assert_eq!(spread(&[900.0, 10.0, 11.0, 13.0, 0.0]), Some(3.0));
        assert_eq!(spread(&[1.0, 2.0, 3.0]), None);
    }

    #[test]
    fn few_rounds_need_a_large_gap_in_every_sample() {
        let cases: [(&[f64], &[f64], Gap); 10] = [
            (&[29.0; 5], &[10.0; 5], Gap::TooFewRounds),
            (&[29.0], &[10.0; 30], Gap::TooFewRounds),
            (&[31.0], &[10.0], Gap::Slower),
            (&[10.0, 11.0, 25.0], &[1270.0], Gap::Faster),
            (&[90.0, 90.0, 10.0], &[10.0; 3], Gap::TooFewRounds),
            (&[6e8], &[3e8], Gap::TooFewRounds),
            (&[6e8, 6.2e8], &[3e8, 3.3e8], Gap::Slower),
            (&[6e8, 6.2e8], &[3e8, 4e8], Gap::TooFewRounds),
            (&[3e8, 4e8, 3e8], &[6e8, 6.2e8, 6e8], Gap::Faster),
            // The rounds that both ran in are enough for an interval.
            (&[20.0; 8], &[10.0; 30], Gap::Slower),
        ];
        for (times, baseline, gap) in cases {
            assert_eq!(Ratio::of(times, baseline, 1, NOISE_FLOOR).gap, gap, "{times:?}");
        }
        let ratio = Ratio::of(&[29.0], &[10.0], 1, NOISE_FLOOR);
        assert!(ratio.exceeds(100.0) && !ratio.exceeds(250.0));
    }
}
