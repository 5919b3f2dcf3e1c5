//! Compares each of today's solutions with its namesake on the other side of `--against`.

use super::rank::{first_calls_tell_apart, hot_calls_tell_apart};
use super::results::{Change, Entry, Side, Span, Uncompared};
use super::samples::{Measured, Samples};
use super::stats::Ratio;

/// Every solution of either side ends up in one of the two lists.
pub fn compare_sides(race: &Measured) -> (Vec<Change>, Vec<Uncompared>) {
    let mut changes = Vec::new();
    let mut uncompared = Vec::new();
    let Some(label) = &race.against else { return (changes, uncompared) };
    let mut entries: Vec<_> = race.timed.iter().map(|samples| &samples.entry).collect();
    entries.extend(race.unranked.iter().map(|unranked| &unranked.entry));

    let mut names = Vec::new();
    for name in entries.iter().filter_map(|entry| solution_of(entry)) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    for &name in &names {
        let is_today = |entry: &Entry| entry.side == Side::Today && entry.name == name;
        let is_other =
            |entry: &Entry| entry.side != Side::Today && solution_of(entry) == Some(name);
        let today = race.timed.iter().find(|samples| is_today(&samples.entry));
        let other = race.timed.iter().find(|samples| is_other(&samples.entry));

        let reason = if let (Some(today), Some(other)) = (today, other) {
            if let Some(ratio) = ratio_of(today, other, race, names.len()) {
                changes.push(Change { name: name.to_owned(), against: label.clone(), ratio });
                continue;
            }
            "both are too short for the clock".to_owned()
        } else if !entries.iter().any(|entry| is_today(entry)) {
            format!("only {label} has it")
        } else if !entries.iter().any(|entry| is_other(entry)) {
            format!("{label} does not have it")
        } else {
            "one of the two has no rank".to_owned()
        };
        uncompared.push(Uncompared { name: name.to_owned(), against: label.clone(), reason });
    }
    (changes, uncompared)
}

/// The name that an entrant has in its own day. A command has none.
fn solution_of(entry: &Entry) -> Option<&str> {
    match &entry.side {
        Side::Today => Some(&entry.name),
        Side::Against { solution } => Some(solution),
        Side::Command => None,
    }
}

/// Each pair is compared on the figure that suits it, so that no other entrant can hide a change.
fn ratio_of(today: &Samples, other: &Samples, race: &Measured, pairs: usize) -> Option<Ratio> {
    if race.span != Span::Process && (today.ran_once || other.ran_once) {
        // One has only its run with overflow checks, so the other's run with them is its like.
        Some(Ratio::of(&[today.checked_ns], &[other.checked_ns], pairs))
    } else if first_calls_tell_apart(today, other, race.clock) {
        Some(Ratio::of(&today.first, &other.first, pairs))
    } else if hot_calls_tell_apart(today, other, race.clock) {
        Some(Ratio::of(&today.hot, &other.hot, pairs))
    } else {
        None
    }
}
