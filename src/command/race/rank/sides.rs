//! Compares each of the user's solutions with its counterpart on each other side (an opponent, or
//! the last race). Counterparts have the same name, or each is its side's main entrant.

use tinsel::internal::MAIN;

use super::OpenPair;
use super::pair::Pair;
use crate::opponent::SideKind;
use crate::race::results::{Comparison, EntrantInfo, OtherSide, Uncompared};
use crate::race::samples::{Measured, Samples};
use crate::race::stats::Gap;

/// Each pair is compared on its own, so that no third entrant can hide a change.
pub fn comparisons(race: &Measured) -> Vec<Comparison> {
    let mut comparisons = Vec::new();
    for [own, other] in counterparts(race) {
        let comparison = compare(own, other, race);
        if !other.is_last_race() && comparison.ratio.gap != Gap::TooShort {
            comparisons.push(comparison);
        }
    }
    comparisons
}

pub fn against_last_race(race: &Measured) -> Option<Comparison> {
    let [own, last] = counterparts(race).into_iter().find(|[_, other]| other.is_last_race())?;
    Some(compare(own, last, race))
}

pub fn all_pairs(race: &Measured) -> Vec<OpenPair> {
    let mut pairs = Vec::new();
    for [own, other] in counterparts(race) {
        let pair = Pair::new(own, other, race);
        let names = [own.entrant.name.clone(), other.entrant.name.clone()];
        pairs.push(OpenPair { names, basis: pair.basis(), ratio: pair.ratio(pair.basis()) });
    }
    pairs
}

fn counterparts(race: &Measured) -> Vec<[&Samples; 2]> {
    let mut pairs = Vec::new();
    for other in &race.timed {
        for own in race.timed.iter().filter(|samples| samples.entrant.side.is_own()) {
            if are_counterparts(&own.entrant, &other.entrant) {
                pairs.push([own, other]);
            }
        }
    }
    pairs
}

fn are_counterparts(one: &EntrantInfo, other: &EntrantInfo) -> bool {
    one.side != other.side
        && (one.solution == other.solution || (one.is_representative && other.is_representative))
}

fn compare(own: &Samples, other: &Samples, race: &Measured) -> Comparison {
    let pair = Pair::new(own, other, race);
    let basis = pair.basis();
    let [own_ns, other_ns] = pair.medians(basis);
    Comparison {
        name: own.entrant.name.clone(),
        against: other.entrant.side.clone(),
        is_between_sides: own.entrant.is_representative && other.entrant.is_representative,
        own_ns,
        other_ns,
        rounds: own.calls(basis).len().min(other.calls(basis).len()),
        ratio: pair.ratio(basis),
    }
}

/// Lists the solutions that could not be compared with each `--against` opponent, and why.
pub fn uncompared(race: &Measured, comparisons: &[Comparison]) -> Vec<Uncompared> {
    let unranked: Vec<_> = race.unranked.iter().map(|unranked| &unranked.entrant).collect();
    let has_rank = |entrant: &EntrantInfo| unranked.iter().all(|other| other.name != entrant.name);
    let mut uncompared = Vec::new();
    for OtherSide { side, skip_reason } in &race.others {
        let mut entrants: Vec<_> = race.timed.iter().map(|samples| &samples.entrant).collect();
        entrants.extend(&unranked);
        entrants.retain(|entrant| entrant.side.is_own() || entrant.side == *side);
        for entrant in &entrants {
            let is_compared = |comparison: &Comparison| {
                comparison.name == entrant.name && comparison.against == *side
            };
            if side.kind == SideKind::Command || comparisons.iter().any(is_compared) {
                continue;
            }
            let reason = match entrants.iter().find(|other| are_counterparts(entrant, other)) {
                None if !entrant.side.is_own() => format!("only {} has it", side.name),
                None => skip_reason.clone().unwrap_or(format!("{} does not have it", side.name)),
                Some(_) if !entrant.side.is_own() => continue,
                Some(other) if has_rank(entrant) && has_rank(other) => {
                    "both are too short for the clock".to_owned()
                }
                Some(_) => "one of the two has no rank".to_owned(),
            };
            let name = entrant.solution.clone().unwrap_or(MAIN.to_owned());
            uncompared.push(Uncompared { name, against: side.clone(), reason });
        }
    }
    uncompared
}
