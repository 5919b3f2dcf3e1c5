//! Turns a race's samples into standings and a finding.

use tinsel::internal::Parts;

use super::field::{Contender, Entrant};
use super::measure::{Heat, Lane};
use super::results::{Basis, Change, Figures, Finding, Race, Standing};
use super::stats::{FEWEST_ROUNDS, FLOOR, Gap, Ratio, median};
use crate::runner::results::{Outcome, Status, Verdict};

/// Below this, the clock's own jitter is a large share of a reading.
const SHORTEST_READING_NS: f64 = 1_000.0;
/// Whether a function is inlined into its loop makes a difference of about this much.
const SMALLEST_GAP_NS: f64 = 3.0;
/// A single run that is this much slower needs no interval. Overflow checks cost 4× at most.
const OBVIOUS_RATIO: f64 = 10.0;

pub fn rank(heat: Heat) -> Race {
    let (lanes, failed): (Vec<&Lane>, Vec<_>) =
        heat.lanes.iter().partition(|lane| lane.failure.is_none());
    let all_ran_hot = lanes.iter().all(|lane| !lane.hot.is_empty());
    let basis = match heat.stopwatch {
        Some(_) => Basis::Process,
        None if are_too_short(&lanes, Basis::FirstCall) && all_ran_hot => Basis::Hot,
        None => Basis::FirstCall,
    };
    let order = ordered(&lanes, basis);
    let hot_order = (basis == Basis::FirstCall && all_ran_hot).then(|| ordered(&lanes, Basis::Hot));
    let hot_winner = hot_order.filter(|hot| finding(hot, Basis::Hot) == Finding::Winner);
    let hot_winner = hot_winner.map(|hot| &hot[0].0.entrant.name);

    let ranked = order.iter().map(|&(lane, ratio)| Standing {
        figures: figures(lane, ratio),
        ..standing(lane.entrant, heat.parts, None)
    });
    let failed =
        failed.iter().map(|lane| standing(lane.entrant, heat.parts, lane.failure.as_ref()));
    let barred = heat.barred.iter().map(|entrant| standing(entrant, heat.parts, None));
    Race {
        parts: heat.parts,
        basis,
        includes_parse: heat.includes_parse,
        rounds: lanes.iter().map(|lane| samples(lane, basis).len()).max().unwrap_or(0),
        finding: finding(&order, basis),
        hot_winner: hot_winner.filter(|name| **name != order[0].0.entrant.name).cloned(),
        changes: changes(&lanes),
        standings: ranked.chain(failed).chain(barred).collect(),
    }
}

/// One short reading is no harm: it still tells apart from a long one. Two cannot be told apart.
fn are_too_short(lanes: &[&Lane], basis: Basis) -> bool {
    let is_short = |lane: &&&Lane| {
        // A batch of the shortest functions is only just that long, so half of the bound will do.
        let calls = if basis == Basis::Hot { 2.0 * lane.calls_per_batch as f64 } else { 1.0 };
        median(samples(lane, basis)).is_none_or(|ns| ns * calls < SHORTEST_READING_NS)
    };
    // Below this, the floor of 5% is less than the smallest gap that means anything.
    let is_tiny = |ns: &f64| *ns < SMALLEST_GAP_NS / (FLOOR - 1.0);
    let tiny: Vec<_> =
        lanes.iter().filter_map(|lane| median(samples(lane, basis))).filter(is_tiny).collect();
    matches!(tiny[..], [one, other] if (one - other).abs() < SMALLEST_GAP_NS)
        || lanes.iter().filter(is_short).count() >= lanes.len().min(2)
}

fn samples<'a>(lane: &'a Lane, basis: Basis) -> &'a [f64] {
    if basis == Basis::Hot { &lane.hot } else { &lane.first }
}

/// The lanes, the fastest first, each with its ratio to that one.
fn ordered<'a>(lanes: &[&'a Lane<'a>], basis: Basis) -> Vec<(&'a Lane<'a>, Ratio)> {
    let pairs = lanes.len() * lanes.len().saturating_sub(1) / 2;
    let against = |leader: &Lane| {
        let ratio = |lane| Ratio::of(samples(lane, basis), samples(leader, basis), pairs);
        let mut order: Vec<_> =
            lanes.iter().filter_map(|&lane| Some((lane, ratio(lane)?))).collect();
        order.sort_by(|(_, a), (_, b)| a.middle.total_cmp(&b.middle));
        order
    };
    // The leader is the one that the others beat by least, which does not depend on their order.
    let worst = |order: &Vec<(&Lane, Ratio)>| order.first().map_or(0.0, |(_, ratio)| ratio.middle);
    let orders = lanes.iter().map(|&leader| {
        let mut order = against(leader);
        let beaten_by = worst(&order);
        order.sort_by_key(|(lane, _)| lane.entrant.name != leader.entrant.name);
        (beaten_by, order)
    });
    orders.max_by(|(a, _), (b, _)| a.total_cmp(b)).map(|(_, order)| order).unwrap_or_default()
}

fn finding(order: &[(&Lane, Ratio)], basis: Basis) -> Finding {
    let [(leader, _), others @ ..] = order else { return Finding::NoContest };
    let is_beaten = |(lane, ratio): &&(&Lane, Ratio)| {
        let is_obvious =
            lane.ran_once && leader.first.len() >= FEWEST_ROUNDS && ratio.middle > OBVIOUS_RATIO;
        is_obvious || ratio.gap() == Gap::Slower
    };
    let level: Vec<_> = others.iter().filter(|other| !is_beaten(other)).collect();
    let has = |gap| level.iter().any(|(_, ratio)| ratio.gap() == gap);
    let names = level.iter().map(|(lane, _)| lane.entrant.name.clone()).collect();
    if others.is_empty() {
        Finding::NoContest
    } else if are_too_short(&[leader, others[0].0], basis) {
        Finding::TooShortToTime
    } else if level.is_empty() {
        Finding::Winner
    } else if has(Gap::TooFewRounds) {
        Finding::TooFewRounds
    } else if has(Gap::TooClose) || has(Gap::Faster) {
        Finding::TooClose(names)
    } else {
        Finding::Tie(names)
    }
}

/// Each pair is compared on the figure that suits it, so that no other entrant can hide a change.
fn changes(lanes: &[&Lane]) -> Vec<Change> {
    let past = lanes.iter().filter_map(|&lane| match lane.entrant.contender {
        Contender::Solution { solution, revision: Some(revision), .. } => {
            Some((lane, solution, revision))
        }
        _ => None,
    });
    let count = past.clone().count();
    past.filter_map(|(past, solution, revision)| {
        let today = *lanes.iter().find(|lane| lane.entrant.name == solution.name)?;
        let basis = [Basis::FirstCall, Basis::Hot]
            .into_iter()
            .find(|&basis| !are_too_short(&[today, past], basis))?;
        let ratio = Ratio::of(samples(today, basis), samples(past, basis), count)?;
        Some(Change { name: solution.name.clone(), revision: revision.to_owned(), ratio })
    })
    .collect()
}

fn figures(lane: &Lane, ratio: Ratio) -> Option<Figures> {
    let (hot_ns, parse_ns) = (median(&lane.hot), median(&lane.parse));
    Some(Figures {
        first_ns: median(&lane.first)?,
        hot_ns,
        parse_ns,
        ratio,
        heap: lane.heap,
        ran_once: lane.ran_once,
    })
}

/// A standing with no figures.
fn standing(entrant: &Entrant, parts: Parts, failure: Option<&Outcome>) -> Standing {
    let outcomes: Vec<_> =
        parts.iter().filter_map(|part| entrant.trial.parts.get(&part)).chain(failure).collect();
    let verdicts: Vec<_> = parts.iter().filter_map(|part| entrant.verdicts.get(&part)).collect();
    let wrong = verdicts.iter().find(|verdict| matches!(verdict, Verdict::Wrong(_)));
    let worst = wrong.or(verdicts.iter().find(|verdict| ***verdict == Verdict::Unknown));
    Standing {
        name: entrant.name.clone(),
        status: outcomes
            .iter()
            .map(|outcome| outcome.status)
            .find(|&status| status != Status::Solved)
            .unwrap_or(Status::Solved),
        verdict: worst.map_or(Verdict::Right, |&verdict| verdict.clone()),
        answers: outcomes
            .iter()
            .filter_map(|outcome| outcome.answer().map(str::to_owned))
            .collect(),
        fault: parts
            .iter()
            .find_map(|part| entrant.faults.get(&part))
            .or(failure.and_then(|f| f.error.as_ref()))
            .cloned(),
        figures: None,
    }
}
