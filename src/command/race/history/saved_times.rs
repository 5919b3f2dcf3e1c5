//! Compares `main` with times saved by earlier races. The machine's speed may have changed since
//! then, so only a large gap counts.

use tinsel::internal::Parts;

use crate::base::files;
use crate::race::SHORTEST_READING_NS;
use crate::race::results::{Race, SinceLast};
use crate::race::stats::LARGE_GAP;
use crate::store::times::{Conditions, StoredTime, Version};

/// The run-to-run variation of even the shortest first call.
const DRIFT_OF_SHORT_CALLS_NS: f64 = 5_000.0;

pub struct SavedTimes<'a> {
    pub current: &'a Version,
    pub last: &'a Version,
    pub earlier: &'a [Version],
}

impl SavedTimes<'_> {
    /// Returns `result`, unless the last version was not timed again and has a usable saved time.
    pub fn since_last(&self, result: Option<SinceLast>, parts: Parts) -> SinceLast {
        let result = result.unwrap_or(SinceLast::Gone);
        let last = find_comparable(self.earlier, &self.last.code, &self.current.conditions);
        let then = last.and_then(|last| last.times.of(parts));
        match (&result, then, self.current.times.of(parts)) {
            (SinceLast::Gone | SinceLast::TooSlow, Some(then), Some(now)) => {
                if then.answers != now.answers {
                    return SinceLast::DifferentAnswers;
                }
                let (then_ns, now_ns) = (then.ns as f64, now.ns as f64);
                SinceLast::Saved { then_ns, now_ns, ratio: significant_ratio(now_ns, then_ns) }
            }
            _ => result,
        }
    }

    /// Returns the ratio to the oldest version with the same answers, unless that is the last one.
    pub fn since_first(&self, parts: Parts) -> Option<f64> {
        let now = self.current.times.of(parts)?;
        for first in self.earlier {
            if first.conditions == self.current.conditions
                && let Some(then) = first.times.of(parts)
                && then.answers == now.answers
            {
                let is_another_version =
                    first.code != self.last.code && first.code != self.current.code;
                if !is_another_version {
                    return None;
                }
                return significant_ratio(now.ns as f64, then.ns as f64);
            }
        }
        None
    }
}

pub fn find_comparable<'a>(
    all: &'a [Version],
    hash: &str,
    conditions: &Conditions,
) -> Option<&'a Version> {
    all.iter().rfind(|version| version.code == hash && version.conditions == *conditions)
}

/// Returns `main`'s time, unless it was only copied from the race for both parts.
pub fn time_to_store(race: &Race) -> Option<StoredTime> {
    let main = race.ranked.iter().find(|ranked| ranked.entrant.is_main() && !ranked.is_reused)?;
    let answers = files::fingerprint([main.entrant.answers.join("\n")]);
    Some(StoredTime { ns: main.breakdown.total.round() as u64, answers })
}

/// Returns `now_ns / then_ns` if the difference is too large to be machine noise.
pub fn significant_ratio(now_ns: f64, then_ns: f64) -> Option<f64> {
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
        let current = &version("current", ms, "right");
        SavedTimes { current, last: &earlier[0], earlier }.since_last(None, Parts::Both)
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
            |conditions| conditions.machine += "other",
            |conditions| conditions.input += "other",
            |conditions| conditions.params.extend([("steps".to_owned(), "6".to_owned())]),
        ];
        for change in changes {
            let mut last = [version("last", 8.0, "right")];
            change(&mut last[0].conditions);
            assert_eq!(since_last(&last, 2.0), SinceLast::Gone);
        }
        assert_eq!(since_last(&[version("last", 8.0, "wrong")], 2.0), SinceLast::DifferentAnswers);
    }

    #[test]
    fn since_first_uses_the_oldest_version_with_the_same_answers() {
        let all =
            [version("a", 900.0, "wrong"), version("b", 80.0, "right"), version("c", 9.0, "right")];
        let since_first = |earlier: &[Version], ms| {
            let (current, last) = (&version("current", ms, "right"), earlier.last().unwrap());
            SavedTimes { current, last, earlier }.since_first(Parts::Both)
        };
        assert_eq!(since_first(&all, 2.0), Some(0.025));
        assert_eq!(since_first(&all, 40.0), None);
        assert_eq!(since_first(&all[..2], 2.0), None);
    }
}
