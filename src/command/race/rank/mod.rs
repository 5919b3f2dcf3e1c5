//! Turns a race's samples into standings and a finding. It is a pure function of them.

mod pair;
mod sides;
#[cfg(test)]
pub mod tests;

use crate::race::results::{Basis, Contest, FaultKind, Figures, Finding, Placing, Race, Standing};
use crate::race::samples::{ClosePair, Measured, Samples};
use crate::race::stats::{Gap, Ratio, median, spread};
use pair::{basis_for, first_calls_tell_apart, hot_calls_tell_apart, ratio_of};

/// An entrant's place in an order, and how it compares with the first one.
struct Place<'a> {
    samples: &'a Samples,
    basis: Basis,
    ratio: Ratio,
}

struct Order<'a> {
    places: Vec<Place<'a>>,
    /// The clock cannot tell the first two apart.
    is_too_short: bool,
}

pub fn rank(race: Measured) -> Race {
    let all: Vec<_> = race.timed.iter().collect();
    let order = decide(&all, &race);
    let basis = match order.places.first() {
        _ if all.iter().any(|samples| samples.entry.side.is_command()) => Basis::Process,
        Some(first) => first.basis,
        None => Basis::FirstCall,
    };
    let rounds = order.places.iter().map(|place| place.samples.times(basis).len()).max();

    let mut standings = order.standings();
    for unranked in &race.unranked {
        let placing = Placing::Unranked(unranked.fault.clone());
        standings.push(Standing { entry: unranked.entry.clone(), placing });
    }
    let comparisons = sides::comparisons(&race);
    Race {
        parts: race.parts,
        span: race.span,
        basis,
        rounds: rounds.unwrap_or(0),
        standings,
        finding: order.finding(),
        contest: contest(&race),
        hot_winner: other_hot_winner(&race, &order),
        uncompared: sides::uncompared(&race, &comparisons),
        comparisons,
        progress: None,
        caveats: race.caveats.clone(),
        notes: race.notes.clone(),
    }
}

/// The first of two entrants against the second. `None` if both are too short for the clock.
pub fn ratio_of_pair(race: &Measured) -> Option<Ratio> {
    let [one, other] = &race.timed[..] else { return None };
    Some(ratio_of(one, other, basis_for(one, other, race.clock)?, race))
}

/// The pairs whose verdict more rounds could settle.
pub fn close_pairs(race: &Measured) -> Vec<ClosePair> {
    let mut pairs = sides::close_pairs(race);
    let order = decide(&Vec::from_iter(&race.timed), race);
    if let Finding::TooClose(_) = order.finding() {
        let leader = &order.places[0].samples.entry.name;
        for place in order.places[1..].iter().filter(|place| place.ratio.gap == Gap::TooClose) {
            let names = [leader.clone(), place.samples.entry.name.clone()];
            pairs.push(ClosePair { names, basis: place.basis });
        }
    }
    pairs
}

fn contest(race: &Measured) -> Contest {
    let firsts: Vec<_> = race.timed.iter().filter(|it| it.entry.is_first_of_side).collect();
    let order = decide(&firsts, race);
    // One whose answer may well be the right one has not been beaten.
    let is_disputed = race.unranked.iter().any(|it| it.fault.kind == FaultKind::Disputed);
    let finding = if is_disputed { Finding::NoContest } else { order.finding() };
    Contest { standings: order.standings(), finding }
}

/// Solutions are ranked among themselves by their calls, and against commands by their processes.
fn decide<'a>(entrants: &[&'a Samples], race: &Measured) -> Order<'a> {
    let (mut finalists, solutions): (Vec<_>, Vec<_>) =
        entrants.iter().partition(|samples| samples.entry.side.is_command());
    let mut order = by_calls(&solutions, race);
    if finalists.is_empty() {
        return order;
    }
    finalists.extend(order.places.first().map(|place| place.samples));
    let by_process = in_order(&finalists, Basis::Process, race);
    if by_process[0].samples.entry.side.is_command() {
        return Order { places: in_order(entrants, Basis::Process, race), is_too_short: false };
    }
    let process_ns = |place: &Place| median(&place.samples.process);
    for command in by_process.into_iter().skip(1) {
        let ahead =
            order.places.iter().rposition(|place| process_ns(place) <= process_ns(&command));
        order.places.insert(ahead.unwrap_or(0) + 1, command);
    }
    order
}

/// First calls decide. Hot calls only decide among those whose first calls cannot be told apart.
fn by_calls<'a>(all: &[&'a Samples], race: &Measured) -> Order<'a> {
    let by_first_call = in_order(all, Basis::FirstCall, race);
    let quickest = match by_first_call.first() {
        Some(first) if first.samples.first_ns() < race.clock.shortest_reading_ns() => first.samples,
        _ => return Order { places: by_first_call, is_too_short: false },
    };

    let mut level = all.to_vec();
    level.retain(|samples| !first_calls_tell_apart(quickest, samples, race.clock));
    let is_clear_leader = level.len() == 1 && all.len() > 1;
    if is_clear_leader || level.iter().any(|samples| samples.hot.is_empty()) {
        return Order { places: by_first_call, is_too_short: level.len() > 1 };
    }

    let mut order = by_hot_calls(&level, race);
    let leader = order.places[0].samples;
    for place in by_first_call {
        if first_calls_tell_apart(quickest, place.samples, race.clock) {
            let ratio = ratio_of(place.samples, leader, Basis::FirstCall, race);
            order.places.push(Place { ratio, ..place });
        }
    }
    order
}

fn by_hot_calls<'a>(entrants: &[&'a Samples], race: &Measured) -> Order<'a> {
    let places = in_order(entrants, Basis::Hot, race);
    let is_too_short = match places.as_slice() {
        [first, second, ..] => !hot_calls_tell_apart(first.samples, second.samples, race.clock),
        _ => false,
    };
    Order { places, is_too_short }
}

/// The clear winner in a hot loop, where first calls have put another entrant first.
fn other_hot_winner(race: &Measured, order: &Order) -> Option<String> {
    let first = order.places.first()?;
    if first.basis != Basis::FirstCall || race.timed.iter().any(|samples| samples.hot.is_empty()) {
        return None;
    }
    let all: Vec<_> = race.timed.iter().collect();
    let hot = by_hot_calls(&all, race);
    let name = &hot.places[0].samples.entry.name;
    if hot.finding() == Finding::Winner && *name != first.samples.entry.name {
        Some(name.clone())
    } else {
        None
    }
}

/// The entrants, the fastest first, each with its ratio to that one.
fn in_order<'a>(entrants: &[&'a Samples], basis: Basis, race: &Measured) -> Vec<Place<'a>> {
    // The leader is the one that the others beat by least, which does not depend on their order.
    let beaten_by = |candidate: &Samples| {
        let ratios = entrants.iter().map(|other| ratio_of(candidate, other, basis, race).middle);
        ratios.fold(1.0, f64::max)
    };
    let Some(leader) = entrants.iter().min_by(|a, b| beaten_by(a).total_cmp(&beaten_by(b))) else {
        return Vec::new();
    };

    let mut places = Vec::new();
    for &samples in entrants {
        let ratio = ratio_of(samples, leader, basis, race);
        places.push(Place { samples, basis, ratio });
    }
    places.sort_by(|a, b| a.ratio.middle.total_cmp(&b.ratio.middle));
    places.sort_by_key(|place| place.samples.entry.name != leader.entry.name);
    places
}

fn figures(place: &Place) -> Figures {
    let samples = place.samples;
    Figures {
        first_ns: samples.first_ns(),
        process_ns: median(&samples.process),
        process_spread_ns: spread(&samples.process),
        cpu_ns: median(&samples.cpu),
        hot_ns: median(&samples.hot),
        parse_ns: median(&samples.parse),
        spread_ns: spread(&samples.first),
        parse_spread_ns: spread(&samples.parse),
        basis: place.basis,
        ratio: place.ratio,
        heap: samples.heap,
        ran_once: samples.rounds() == 1,
        has_checks: samples.has_checks,
    }
}

impl Order<'_> {
    fn standings(&self) -> Vec<Standing> {
        let mut standings = Vec::new();
        for place in &self.places {
            let placing = Placing::Ranked(figures(place));
            standings.push(Standing { entry: place.samples.entry.clone(), placing });
        }
        standings
    }

    fn finding(&self) -> Finding {
        if self.places.len() < 2 {
            return Finding::NoContest;
        }
        if self.is_too_short {
            return Finding::TooShortToTime;
        }
        let mut unbeaten = Vec::new();
        let mut is_tie = true;
        for place in &self.places[1..] {
            match place.ratio.gap {
                Gap::Slower => continue,
                Gap::TooFewRounds => return Finding::TooFewRounds,
                Gap::NotComparable => {
                    return Finding::NotComparable(place.samples.entry.name.clone());
                }
                Gap::TooClose | Gap::Faster => is_tie = false,
                Gap::Tie => {}
            }
            unbeaten.push(place.samples.entry.name.clone());
        }
        if unbeaten.is_empty() {
            Finding::Winner
        } else if is_tie {
            Finding::Tie(unbeaten)
        } else {
            Finding::TooClose(unbeaten)
        }
    }
}
