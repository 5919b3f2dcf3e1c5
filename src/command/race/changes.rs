//! Compares each of today's solutions with its namesake on the other side of `--against`.

use tinsel::internal::MAIN;

use super::rank::{first_calls_tell_apart, hot_calls_tell_apart};
use super::results::{Basis, Change, Duel, Entry, Side, Uncompared};
use super::samples::{ClosePair, Measured, Samples};
use super::stats::{Gap, median};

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
    let mut duels = Vec::new();
    for other in &race.timed {
        if let Some(count) = comparisons_with(own, other, race) {
            duels.extend(duel(own, other, race, count));
        }
    }
    duels
}

/// The solutions that are too close to their namesakes to call, and `main` beside each command.
pub fn close_pairs(race: &Measured) -> Vec<ClosePair> {
    let mut pairs = Vec::new();
    for today in race.timed.iter().filter(|samples| samples.entry.side == Side::Today) {
        for other in &race.timed {
            if let Some(count) = comparisons_with(today, other, race)
                && let Some(Duel { ratio, basis, other, .. }) = duel(today, other, race, count)
                && ratio.gap() == Gap::TooClose
            {
                pairs.push(ClosePair { names: [today.entry.name.clone(), other], basis });
            }
        }
    }
    pairs
}

/// How many comparisons are made beside that of these two. `None` if they are not compared.
fn comparisons_with(today: &Samples, other: &Samples, race: &Measured) -> Option<usize> {
    match &other.entry.side {
        Side::Command if today.entry.name == MAIN => {
            Some(race.timed.iter().filter(|samples| samples.entry.side == Side::Command).count())
        }
        Side::Against { solution } if *solution == today.entry.name => {
            Some(solutions_in(race).len())
        }
        _ => None,
    }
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
    let basis = if first_calls_tell_apart(today, other, race.clock) {
        Basis::FirstCall
    } else if hot_calls_tell_apart(today, other, race.clock) {
        Basis::Hot
    } else {
        return None;
    };
    Some(Duel {
        other: other.entry.name.clone(),
        basis,
        own_ns: median(today.times(basis))?,
        other_ns: median(other.times(basis))?,
        ratio: today.ratio_to(other, basis, pairs),
    })
}
