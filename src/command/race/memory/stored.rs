//! What stored times say of today's `main`. They only bear out large gaps.

use tinsel::internal::Parts;

use crate::base::files;
use crate::race::SHORTEST_READING_NS;
use crate::race::progress::{Obstacle, Progress, SinceLast};
use crate::race::results::Race;
use crate::race::stats::LARGE_GAP;
use crate::store::times::{Conditions, StoredTime, Version};

/// A first call can take this much longer in one race than in another, however short it is.
const DRIFT_OF_SHORT_CALLS_NS: f64 = 5_000.0;

/// `since_last` is what the attempt to time the `last` version has found.
pub fn progress(
    mut since_last: SinceLast,
    parts: Parts,
    today: &Version,
    last: &Version,
    earlier: &[Version],
) -> Progress {
    let Some(now) = today.times.of(parts) else {
        return Progress { since_last, since_first: None };
    };
    if let SinceLast::NotCompared(Obstacle::Gone | Obstacle::TooSlow) = since_last
        && let Some(last) = alike(earlier, &last.code, &today.conditions)
        && let Some(then) = last.times.of(parts)
    {
        if then.answers != now.answers {
            since_last = SinceLast::NotCompared(Obstacle::OtherAnswers);
        } else if let Some(ratio) = large_gap(now.ns as f64, then.ns as f64) {
            since_last = SinceLast::Stored(ratio);
        }
    }

    let mut since_first = None;
    for first in earlier.iter().filter(|it| it.conditions == today.conditions) {
        if let Some(then) = first.times.of(parts)
            && then.answers == now.answers
        {
            if first.code != last.code && first.code != today.code {
                since_first = large_gap(now.ns as f64, then.ns as f64);
            }
            break;
        }
    }
    Progress { since_last, since_first }
}

/// The newest of the versions that have this code, and were raced under these conditions.
pub fn alike<'a>(all: &'a [Version], code: &str, conditions: &Conditions) -> Option<&'a Version> {
    all.iter().rfind(|version| version.code == code && version.conditions == *conditions)
}

/// `None` for a time from the build with overflow checks, which no other time compares with.
pub fn time_to_store(race: &Race) -> Option<StoredTime> {
    let main = race.main()?;
    let figures = main.figures().filter(|figures| !figures.has_checks)?;
    let answers = files::fingerprint([main.entry.answers.join("\n")]);
    Some(StoredTime { ns: race.ns_with_parsing(figures).round() as u64, answers })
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

    const GONE: SinceLast = SinceLast::NotCompared(Obstacle::Gone);

    fn version(code: &str, ms: f64, answers: &str) -> Version {
        let mut version = Version { code: code.to_owned(), ..Version::default() };
        let time = StoredTime { ns: (ms * 1e6) as u64, answers: answers.to_owned() };
        version.times.set(Parts::Both, time);
        version
    }

    fn progress(earlier: &[Version], ms: f64) -> Progress {
        let today = version("today", ms, "right");
        super::progress(GONE, Parts::Both, &today, earlier.last().unwrap(), earlier)
    }

    #[test]
    fn a_stored_time_bears_out_only_a_large_gap_under_the_same_conditions() {
        let last = [version("last", 8.0, "right")];
        assert_eq!(progress(&last, 2.0).since_last, SinceLast::Stored(0.25));
        assert_eq!(progress(&last, 32.0).since_last, SinceLast::Stored(4.0));
        assert_eq!(progress(&last, 3.0).since_last, GONE);
        assert_eq!(progress(&[version("last", 0.006, "right")], 0.001).since_last, GONE);

        let changes: [fn(&mut Conditions); 3] = [
            |it| it.machine += "other",
            |it| it.input += "other",
            |it| it.params.extend([("steps".to_owned(), "6".to_owned())]),
        ];
        for change in changes {
            let mut last = last.clone();
            change(&mut last[0].conditions);
            assert_eq!(progress(&last, 2.0).since_last, GONE);
        }
        let other = progress(&[version("last", 8.0, "wrong")], 2.0).since_last;
        assert_eq!(other, SinceLast::NotCompared(Obstacle::OtherAnswers));
    }

    #[test]
    fn the_first_version_is_the_oldest_with_todays_answers_and_is_not_the_last() {
        let all =
            [version("a", 900.0, "wrong"), version("b", 80.0, "right"), version("c", 9.0, "right")];
        assert_eq!(progress(&all, 2.0).since_first, Some(0.025));
        assert_eq!(progress(&all, 40.0).since_first, None);
        assert_eq!(progress(&all[..2], 2.0).since_first, None);
    }
}
