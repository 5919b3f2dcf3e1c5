//! Compares the user's solutions with their counterparts on each other side.

use super::pair::{basis_for, ratio_of};
use crate::race::results::{Basis, Comparison, Entry, Uncompared};
use crate::race::samples::{ClosePair, Measured, Samples};
use crate::race::side::OtherSide;
use crate::race::stats::{Gap, median};

/// Each pair is compared on the figure that suits it, so that no other entrant can hide a change.
pub fn comparisons(race: &Measured) -> Vec<Comparison> {
    pairs(race).into_iter().filter_map(|[own, other]| compare(own, other, race)).collect()
}

pub fn close_pairs(race: &Measured) -> Vec<ClosePair> {
    let mut close = Vec::new();
    for pair @ [own, other] in pairs(race) {
        if let Some(Comparison { basis, ratio, .. }) = compare(own, other, race)
            && ratio.gap == Gap::TooClose
        {
            close.push(ClosePair { names: pair.map(|it| it.entry.name.clone()), basis });
        }
    }
    close
}

fn pairs(race: &Measured) -> Vec<[&Samples; 2]> {
    let mut pairs = Vec::new();
    for OtherSide { side, .. } in &race.others {
        for own in race.timed.iter().filter(|samples| samples.entry.side.is_own()) {
            for other in race.timed.iter().filter(|samples| samples.entry.side == *side) {
                if are_counterparts(&own.entry, &other.entry) {
                    pairs.push([own, other]);
                }
            }
        }
    }
    pairs
}

fn are_counterparts(one: &Entry, other: &Entry) -> bool {
    one.side != other.side
        && (one.solution == other.solution || (one.is_first_of_side && other.is_first_of_side))
}

fn compare(own: &Samples, other: &Samples, race: &Measured) -> Option<Comparison> {
    let basis = basis_for(own, other, race.clock)?;
    let shown = if basis == Basis::Process { basis } else { Basis::FirstCall };
    Some(Comparison {
        name: own.entry.name.clone(),
        against: other.entry.side.clone(),
        is_of_sides: own.entry.is_first_of_side && other.entry.is_first_of_side,
        basis,
        own_ns: median(own.times(shown))?,
        other_ns: median(other.times(shown))?,
        ratio: ratio_of(own, other, basis, race),
    })
}

/// For each opponent, the solutions of either side that are in none of the `comparisons`.
pub fn uncompared(race: &Measured, comparisons: &[Comparison]) -> Vec<Uncompared> {
    let unranked: Vec<_> = race.unranked.iter().map(|unranked| &unranked.entry).collect();
    let mut uncompared = Vec::new();
    for OtherSide { side, obstacle } in race.others.iter().filter(|it| !it.side.is_command()) {
        let mut entries: Vec<_> = race.timed.iter().map(|samples| &samples.entry).collect();
        entries.extend(&unranked);
        entries.retain(|entry| entry.side.is_own() || entry.side == *side);
        let has_rank = |entry: &Entry| unranked.iter().all(|other| other.name != entry.name);
        for entry in &entries {
            let label = &side.name;
            let counterpart = entries.iter().find(|other| are_counterparts(entry, other));
            let reason = match counterpart {
                None if !entry.side.is_own() => format!("only {label} has it"),
                None => obstacle.clone().unwrap_or(format!("{label} does not have it")),
                Some(_) if !entry.side.is_own() => continue,
                Some(_)
                    if comparisons
                        .iter()
                        .any(|it| it.name == entry.name && it.against == *side) =>
                {
                    continue;
                }
                Some(other) if has_rank(entry) && has_rank(other) => {
                    "both are too short for the clock".to_owned()
                }
                Some(_) => "one of the two has no rank".to_owned(),
            };
            let name = entry.solution.clone().unwrap_or_default();
            uncompared.push(Uncompared { name, against: side.clone(), reason });
        }
    }
    uncompared
}
