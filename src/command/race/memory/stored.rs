//! Compares `main` with saved times. Those are less reliable, so only a large gap counts.

use tinsel::internal::Parts;

use crate::base::files;
use crate::race::SHORTEST_READING_NS;
use crate::race::results::{Race, SinceLast};
use crate::race::stats::LARGE_GAP;
use crate::store::times::{Conditions, StoredTime, Version};

/// A first call can take this much longer in one race than in another, however short it is.
const DRIFT_OF_SHORT_CALLS_NS: f64 = 5_000.0;

pub struct SavedTimes<'a> {
    pub today: &'a Version,
    pub last: &'a Version,
    pub earlier: &'a [Version],
}

impl SavedTimes<'_> {
    /// Falls back on the last version's saved time, if timing it again gave no `result`.
    pub fn since_last(&self, result: Option<SinceLast>, parts: Parts) -> SinceLast {
        let result = result.unwrap_or(SinceLast::Gone);
        let last = alike(self.earlier, &self.last.code, &self.today.conditions);
        let then = last.and_then(|last| last.times.of(parts));
        match (&result, then, self.today.times.of(parts)) {
            (SinceLast::Gone | SinceLast::TooSlow, Some(then), Some(now)) => {
                if then.answers != now.answers {
                    return SinceLast::DifferentAnswers;
                }
                let (then_ns, now_ns) = (then.ns as f64, now.ns as f64);
                SinceLast::Saved { then_ns, now_ns, ratio: large_gap(now_ns, then_ns) }
            }
            _ => result,
        }
    }

    /// The ratio to the oldest version with today's answers, unless that is the last version.
    pub fn since_first(&self, parts: Parts) -> Option<f64> {
        let now = self.today.times.of(parts)?;
        for first in self.earlier {
            if first.conditions == self.today.conditions
                && let Some(then) = first.times.of(parts)
                && then.answers == now.answers
            {
                let is_older = first.code != self.last.code && first.code != self.today.code;
                return if is_older { large_gap(now.ns as f64, then.ns as f64) } else { None };
            }
        }
        None
    }
}

/// The newest of the versions that have this code, and were raced under these conditions.
pub fn alike<'a>(all: &'a [Version], code: &str, conditions: &Conditions) -> Option<&'a Version> {
    all.iter().rfind(|version| version.code == code && version.conditions == *conditions)
}

/// `None` for a part that was not timed by itself.
pub fn time_to_store(race: &Race) -> Option<StoredTime> {
    let main = race.ranked.iter().find(|ranked| ranked.entrant.is_main() && !ranked.is_reused)?;
    let answers = files::fingerprint([main.entrant.answers.join("\n")]);
    Some(StoredTime { ns: main.breakdown.total.round() as u64, answers })
}

/// The ratio of two stored times, if no drift of the machine could explain it.
pub fn large_gap(now_ns: f64, then_ns: f64) -> Option<f64> {
    let [now, then] = [now_ns, then_ns].map(|ns| ns.max(SHORTEST_READING_NS));
    let is_large = now.max(then) > LARGE_GAP * (now.min(then) + DRIFT_OF_SHORT_CALLS_NS);
    if is_large { Some(now / then) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn version(code: &str, ms: f64, answers: &str) -> Version {
        let mut version = Version { code: code.to_owned(), ..Version::default() };
        let time = StoredTime { ns: (ms * 1e6) as u64, answers: answers.to_owned() };
        version.times.set(Parts::Both, time);
        version
    }

    fn since_last(earlier: &[Version], ms: f64) -> SinceLast {
        let today = &version("today", ms, "right");
        SavedTimes { today, last: &earlier[0], earlier }.since_last(None, Parts::Both)
    }

    #[test]
    fn a_saved_time_confirms_only_a_large_gap_under_the_same_conditions() {
        for (then_ms, now_ms, ratio) in
            [(8.0, 2.0, Some(0.25)), (8.0, 32.0, Some(4.0)), (8.0, 3.0, None), (0.006, 0.001, None)]
        {
            let expected = SinceLast::Saved { then_ns: then_ms * 1e6, now_ns: now_ms * 1e6, ratio };
            assert_eq!(since_last(&[version("last", then_ms, "right")], now_ms), expected);
        }

        let changes: [fn(&mut Conditions); 3] = [
            |it| it.machine += "other",
            |it| it.input += "other",
            |it| it.params.extend([("steps".to_owned(), "6".to_owned())]),
        ];
        for change in changes {
            let mut last = [version("last", 8.0, "right")];
            change(&mut last[0].conditions);
            assert_eq!(since_last(&last, 2.0), SinceLast::Gone);
        }
        assert_eq!(since_last(&[version("last", 8.0, "wrong")], 2.0), SinceLast::DifferentAnswers);
    }

    #[test]
    fn the_first_version_is_the_oldest_with_todays_answers_and_is_not_the_last() {
        let all =
            [version("a", 900.0, "wrong"), version("b", 80.0, "right"), version("c", 9.0, "right")];
        let since_first = |earlier: &[Version], ms| {
            let (today, last) = (&version("today", ms, "right"), earlier.last().unwrap());
            SavedTimes { today, last, earlier }.since_first(Parts::Both)
        };
        assert_eq!(since_first(&all, 2.0), Some(0.025));
        assert_eq!(since_first(&all, 40.0), None);
        assert_eq!(since_first(&all[..2], 2.0), None);
    }
}
