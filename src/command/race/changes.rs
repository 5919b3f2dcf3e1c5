//! Compares each of today's solutions with its namesake on the other side of `--against`.

use tinsel::internal::MAIN;

use super::rank::{first_calls_tell_apart, hot_calls_tell_apart};
use super::results::{Change, Duel, Entry, Side, Span, Uncompared};
use super::samples::{Measured, Samples};
use super::stats::{Ratio, median};

/// Every solution of either side ends up in one of the two lists.
pub fn compare_sides(race: &Measured) -> (Vec<Change>, Vec<Uncompared>) {
    let mut changes = Vec::new();
    let mut uncompared = Vec::new();
    let Some(label) = &race.against else { return (changes, uncompared) };
    let entries = entries_in(race);
    let names = solutions_in(race);
    for &name in &names {
        let is_today = |entry: &Entry| entry.side == Side::Today && entry.name == name;
        let is_other =
            |entry: &Entry| entry.side != Side::Today && solution_of(entry) == Some(name);
        let today = race.timed.iter().find(|samples| is_today(&samples.entry));
        let other = race.timed.iter().find(|samples| is_other(&samples.entry));

        let reason = if let (Some(today), Some(other)) = (today, other) {
            if let Some(Duel { ratio, .. }) = duel(today, other, race, names.len()) {
                changes.push(Change { name: name.to_owned(), against: label.clone(), ratio });
                continue;
            }
            "both are too short for the clock".to_owned()
        } else if !entries.iter().any(|entry| is_today(entry)) {
            format!("only {label} has it")
        } else if !entries.iter().any(|entry| is_other(entry)) {
            race.absence.clone().unwrap_or(format!("{label} does not have it"))
        } else {
            "one of the two has no rank".to_owned()
        };
        uncompared.push(Uncompared { name: name.to_owned(), against: label.clone(), reason });
    }
    (changes, uncompared)
}

/// `main` against the other side's `main`, and against each command.
pub fn duels(race: &Measured) -> Vec<Duel> {
    let is_main = |samples: &&Samples| solution_of(&samples.entry) == Some(MAIN);
    let mut mains = race.timed.iter().filter(is_main);
    let Some(own) = mains.find(|samples| samples.entry.side == Side::Today) else {
        return Vec::new();
    };
    let commands = race.timed.iter().filter(|samples| samples.entry.side == Side::Command).count();
    let mut duels = Vec::new();
    for other in &race.timed {
        match &other.entry.side {
            Side::Command => duels.extend(duel(own, other, race, commands)),
            Side::Against { solution } if solution == MAIN => {
                duels.extend(duel(own, other, race, solutions_in(race).len()));
            }
            _ => {}
        }
    }
    duels
}

fn entries_in(race: &Measured) -> Vec<&Entry> {
    let mut entries: Vec<_> = race.timed.iter().map(|samples| &samples.entry).collect();
    entries.extend(race.unranked.iter().map(|unranked| &unranked.entry));
    entries
}

/// The names of the solutions of both sides, each once.
fn solutions_in(race: &Measured) -> Vec<&str> {
    let mut names = Vec::new();
    for name in entries_in(race).into_iter().filter_map(solution_of) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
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
fn duel(today: &Samples, other: &Samples, race: &Measured, pairs: usize) -> Option<Duel> {
    let [own_times, other_times]: [&[f64]; 2] =
        if race.span != Span::Process && (today.ran_once || other.ran_once) {
            // One has only its run with overflow checks, so the other's run with them is its like.
            [&[today.checked_ns], &[other.checked_ns]]
        } else if first_calls_tell_apart(today, other, race.clock) {
            [&today.first, &other.first]
        } else if hot_calls_tell_apart(today, other, race.clock) {
            [&today.hot, &other.hot]
        } else {
            return None;
        };
    Some(Duel {
        other: other.entry.name.clone(),
        own_ns: median(own_times).unwrap_or(today.checked_ns),
        other_ns: median(other_times).unwrap_or(other.checked_ns),
        ratio: Ratio::of(own_times, other_times, pairs),
    })
}
