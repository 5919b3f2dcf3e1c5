//! Compares today's solutions with their namesakes from elsewhere, and `main` with each command.

use tinsel::internal::MAIN;

use super::pair::{basis_for, ratio_of};
use crate::race::results::{Comparison, Entry, Side, Uncompared};
use crate::race::samples::{Measured, Samples};
use crate::race::stats::median;

/// Each pair is compared on the figure that suits it, so that no other entrant can hide a change.
pub fn comparisons(race: &Measured) -> Vec<Comparison> {
    let mut comparisons = Vec::new();
    for own in race.timed.iter().filter(|samples| samples.entry.side == Side::Today) {
        for other in &race.timed {
            comparisons.extend(match &other.entry.side {
                Side::Command if own.entry.name == MAIN => compare(own, other, race),
                Side::Against { solution, .. } if *solution == own.entry.name => {
                    compare(own, other, race)
                }
                _ => None,
            });
        }
    }
    comparisons
}

fn compare(own: &Samples, other: &Samples, race: &Measured) -> Option<Comparison> {
    let basis = basis_for(own, other, race.clock)?;
    Some(Comparison {
        name: own.entry.name.clone(),
        other: other.entry.name.clone(),
        against: if other.entry.side == Side::Command { None } else { race.against.clone() },
        basis,
        own_ns: median(own.times(basis))?,
        other_ns: median(other.times(basis))?,
        ratio: ratio_of(own, other, basis, race),
    })
}

/// The solutions of either side of `--against` that are in none of the `comparisons`.
pub fn uncompared(race: &Measured, comparisons: &[Comparison]) -> Vec<Uncompared> {
    let mut uncompared = Vec::new();
    let Some(label) = &race.against else { return uncompared };
    for name in solutions_in(race) {
        if comparisons.iter().any(|it| it.name == name && it.against.is_some()) {
            continue;
        }
        let mut namesakes = entries_in(race);
        namesakes.retain(|entry| entry.solution() == Some(name));
        let reason = match namesakes[..] {
            [only] if only.side != Side::Today => format!("only {label} has it"),
            [_] => race.absence.clone().unwrap_or(format!("{label} does not have it")),
            _ if race.unranked.iter().any(|it| it.entry.solution() == Some(name)) => {
                "one of the two has no rank".to_owned()
            }
            _ => "both are too short for the clock".to_owned(),
        };
        uncompared.push(Uncompared { name: name.to_owned(), against: label.clone(), reason });
    }
    uncompared
}

fn entries_in(race: &Measured) -> Vec<&Entry> {
    let mut entries: Vec<_> = race.timed.iter().map(|samples| &samples.entry).collect();
    entries.extend(race.unranked.iter().map(|unranked| &unranked.entry));
    entries
}

/// The names of the solutions of both sides, each once.
fn solutions_in(race: &Measured) -> Vec<&str> {
    let mut names = Vec::new();
    for name in entries_in(race).into_iter().filter_map(Entry::solution) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}
