//! Turns a race's samples into standings and a finding.

use tinsel::internal::Parts;

use super::field::{Contender, Entrant};
use super::measure::{Heat, Lane};
use super::results::{Basis, Change, Figures, Finding, Race, Standing};
use super::stats::{Gap, Ratio, median};
use crate::runner::results::{Outcome, Status, Verdict};

/// Below this, the clock's own jitter is a large share of a reading.
const SHORTEST_READING_NS: f64 = 1_000.0;

pub fn rank(heat: Heat) -> Race {
    let (lanes, failed): (Vec<&Lane>, Vec<_>) =
        heat.lanes.iter().partition(|lane| lane.failure.is_none());
    let all_ran_hot = lanes.iter().all(|lane| !lane.hot.is_empty());
    let first_calls_are_short = are_too_short(lanes.iter().filter_map(|lane| median(&lane.first)));
    let basis = match heat.stopwatch {
        Some(_) => Basis::Process,
        None if first_calls_are_short && all_ran_hot => Basis::Hot,
        None => Basis::FirstCall,
    };
    let spans =
        lanes.iter().filter_map(|lane| Some(median(&lane.hot)? * lane.calls_per_batch as f64));
    // Half of the bound, because a batch of the shortest functions is only just that long.
    let hot_is_readable = all_ran_hot && !are_too_short(spans.map(|span| 2.0 * span));
    let is_readable = if basis == Basis::Hot { hot_is_readable } else { !first_calls_are_short };

    let order = ordered(&lanes, basis);
    let hot_order =
        (basis == Basis::FirstCall && hot_is_readable).then(|| ordered(&lanes, Basis::Hot));
    let hot_winner =
        hot_order.filter(|hot| finding(hot) == Finding::Winner).map(|hot| &hot[0].0.entrant.name);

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
        finding: if is_readable || order.len() < 2 {
            finding(&order)
        } else {
            Finding::TooShortToTime
        },
        hot_winner: hot_winner.filter(|name| **name != order[0].0.entrant.name).cloned(),
        changes: if is_readable { changes(&lanes, basis) } else { Vec::new() },
        standings: ranked.chain(failed).chain(barred).collect(),
    }
}

/// One short reading is no harm: it still tells apart from a long one. Two cannot be told apart.
fn are_too_short(readings: impl Iterator<Item = f64>) -> bool {
    let (short, long): (Vec<_>, Vec<_>) = readings.partition(|&ns| ns < SHORTEST_READING_NS);
    short.len() >= 2 || long.is_empty()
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

fn finding(order: &[(&Lane, Ratio)]) -> Finding {
    let [_, others @ ..] = order else { return Finding::NoContest };
    let has = |gap| others.iter().any(|(_, ratio)| ratio.gap() == gap);
    let level = others.iter().filter(|(_, ratio)| ratio.gap() != Gap::Slower);
    let level: Vec<_> = level.map(|(lane, _)| lane.entrant.name.clone()).collect();
    match () {
        () if others.is_empty() => Finding::NoContest,
        () if has(Gap::TooFewRounds) => Finding::TooFewRounds,
        () if level.is_empty() => Finding::Winner,
        () if has(Gap::TooClose) || has(Gap::Faster) => Finding::TooClose(level),
        () => Finding::Tie(level),
    }
}

fn changes(lanes: &[&Lane], basis: Basis) -> Vec<Change> {
    let pair = |past: &&Lane| {
        let Contender::Solution { solution, revision: Some(revision), .. } = past.entrant.contender
        else {
            return None;
        };
        let today = lanes.iter().find(|lane| lane.entrant.name == solution.name)?;
        Some((
            solution.name.clone(),
            revision.to_owned(),
            samples(today, basis).to_vec(),
            samples(past, basis).to_vec(),
        ))
    };
    let pairs: Vec<_> = lanes.iter().filter_map(pair).collect();
    let count = pairs.len();
    let change = |(name, revision, today, past): (_, _, Vec<f64>, Vec<f64>)| {
        Some(Change { name, revision, ratio: Ratio::of(&today, &past, count)? })
    };
    pairs.into_iter().filter_map(change).collect()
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
