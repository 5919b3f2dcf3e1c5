//! Ranks a race's entrants. This is a pure function of their samples.

mod pair;
mod sides;
#[cfg(test)]
mod tests;

use tinsel::internal::Parts;

use crate::race::results::{Basis, Breakdown, Caveat, Finding, Race, Ranked, SinceLast, Span};
use crate::race::samples::{CallTime, Measured, Samples};
use crate::race::stats::{Gap, NOISE_FLOOR, Ratio, median, spread};
use pair::Pair;

/// A parser that takes this many times as long as a part is probably doing that part's work.
const DOMINANT_PARSER: f64 = 10.0;

/// Two entrants whose comparison more rounds could settle.
pub struct OpenPair {
    pub names: [String; 2],
    pub basis: Basis,
    pub ratio: Ratio,
}

pub fn rank(race: &Measured) -> Race {
    let ranked = order(&race.entrants(), race);
    let hot_winner = other_hot_winner(race, &ranked);
    let mut representatives = race.entrants();
    representatives.retain(|samples| samples.entrant.is_representative);
    let comparisons = sides::comparisons(race);
    Race {
        parts: race.parts,
        span: race.span,
        caveats: significant_caveats(race, &ranked),
        ranked,
        unranked: race.unranked.clone(),
        ranked_sides: order(&representatives, race),
        hot_winner,
        uncompared: sides::uncompared(race, &comparisons),
        comparisons,
        since_last: sides::against_last_race(race).map(Box::new).map(SinceLast::Timed),
        since_first: None,
    }
}

pub fn open_pairs(race: &Measured) -> Vec<OpenPair> {
    let mut pairs = sides::all_pairs(race);
    if let Some(Finding { leader, unbeaten, .. }) = Finding::of(&order(&race.entrants(), race)) {
        for other in unbeaten {
            let names = [leader.entrant.name.clone(), other.entrant.name.clone()];
            pairs.push(OpenPair { names, basis: other.basis, ratio: other.ratio });
        }
    }
    pairs.retain(|pair| matches!(pair.ratio.gap, Gap::TooClose | Gap::TooFewRounds));
    pairs
}

/// Orders by the time of a first call. If the clock cannot tell the leaders apart, they are ordered
/// by their time in a hot loop.
fn order(entrants: &[&Samples], race: &Measured) -> Vec<Ranked> {
    let mut entrants = entrants.to_vec();
    sort(&mut entrants, Basis::FirstCall, race.span);
    let Some(&fastest) = entrants.first() else { return Vec::new() };
    let is_unresolved =
        |samples: &&Samples| !Pair::new(samples, fastest, race).clock_can_resolve(Basis::FirstCall);
    let unresolved: Vec<_> = entrants.iter().copied().take_while(is_unresolved).collect();
    let mut hot_count = 0;
    if unresolved.len() > 1 && unresolved.iter().all(|samples| !samples.hot.is_empty()) {
        hot_count = unresolved.len();
        sort(&mut entrants[..hot_count], Basis::Hot, race.span);
    }

    let mut ranked = Vec::new();
    for (index, samples) in entrants.iter().enumerate() {
        let basis = if index < hot_count { Basis::Hot } else { Basis::FirstCall };
        ranked.push(summarise(samples, entrants[0], basis, race));
    }
    ranked
}

fn sort(entrants: &mut [&Samples], basis: Basis, span: Span) {
    entrants.sort_by(|a, b| a.median_ns(basis, span).total_cmp(&b.median_ns(basis, span)));
}

fn other_hot_winner(race: &Measured, ranked: &[Ranked]) -> Option<String> {
    let mut entrants = race.entrants();
    if entrants.iter().any(|samples| samples.hot.is_empty()) {
        return None;
    }
    sort(&mut entrants, Basis::Hot, race.span);
    let (leader, rest) = entrants.split_first()?;
    let is_beaten =
        |other: &&Samples| Pair::new(other, leader, race).ratio(Basis::Hot).gap == Gap::Slower;
    let is_other_winner =
        leader.entrant.name != ranked[0].entrant.name && rest.iter().all(is_beaten);
    is_other_winner.then(|| leader.entrant.label.clone())
}

fn summarise(samples: &Samples, leader: &Samples, basis: Basis, race: &Measured) -> Ranked {
    let first_ns = samples.median_ns(Basis::FirstCall, race.span);
    let spread_ns = spread(&samples.times(Basis::FirstCall, race.span));
    let parse_times: Vec<_> = samples.first.iter().filter_map(|call| call.parse).collect();
    let breakdown = breakdown(samples, first_ns, race);
    Ranked {
        entrant: samples.entrant.clone(),
        first_ns,
        breakdown,
        parse_ns: breakdown.phases[0].or(median(&parse_times)),
        spread: spread_ns.map(|ns| ns / first_ns.max(1.0)),
        cpu_ns: median(&samples.cpu_ns),
        hot_ns: median(&samples.times(Basis::Hot, race.span)),
        heap: samples.heap,
        rounds: samples.first.len(),
        is_reused: samples.is_reused,
        basis,
        ratio: Pair::new(samples, leader, race).ratio(basis),
    }
}

fn breakdown(samples: &Samples, first_ns: f64, race: &Measured) -> Breakdown {
    let median_of = |phase: &dyn Fn(&CallTime) -> Option<f64>| {
        median(&samples.first.iter().filter_map(phase).collect::<Vec<_>>())
    };
    let mut phases = [median_of(&|call| call.parse), None, None];
    for part in race.parts.iter() {
        phases[1 + part as usize] = median_of(&|call| Some(call.parts[part as usize]));
    }
    let sum: f64 = phases.iter().flatten().sum();
    if race.span == Span::WithoutParsing {
        Breakdown { phases, total: sum }
    } else if samples.entrant.is_one_pass {
        Breakdown { phases: [None; 3], total: first_ns }
    } else {
        // Medians do not add up exactly, so scale the phases to match the total.
        let scale = first_ns / sum.max(1.0);
        Breakdown { phases: phases.map(|ns| Some(ns? * scale)), total: first_ns }
    }
}

fn significant_caveats(race: &Measured, ranked: &[Ranked]) -> Vec<Caveat> {
    let slowest_ns = ranked.iter().map(|entrant| entrant.first_ns).fold(0.0, f64::max);
    let mut caveats = race.caveats.clone();
    caveats.retain(|caveat| match caveat {
        Caveat::WorkInRivals { ns } => *ns > (NOISE_FLOOR - 1.0) * slowest_ns,
        _ => true,
    });
    if race.parts == Parts::Both || ranked.len() < 2 {
        return caveats;
    }
    if race.span == Span::WithoutParsing
        && let Some(ns) = ranked[0].breakdown.phases[0]
        && ns > DOMINANT_PARSER * ranked[1].first_ns
    {
        caveats.push(Caveat::SlowSharedParser { ns });
    }
    for Ranked { entrant, breakdown, .. } in ranked {
        let parse_ns = breakdown.phases[0].unwrap_or(0.0);
        if entrant.side.is_foreign() && parse_ns > DOMINANT_PARSER * (breakdown.total - parse_ns) {
            caveats.push(Caveat::SolvesInParser(entrant.label.clone()));
        }
    }
    caveats
}
