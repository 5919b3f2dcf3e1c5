//! The JSON output of `race`.

use serde::Serialize;

use super::{DayName, failure_word, parts_word, verdict_word};
use crate::race::results::{
    self, Basis, Comparison, DayRace, EntrantInfo, FaultKind, Ranked, SinceLast, Span, Unranked,
};
use crate::race::scoreboard::Scoreboard;
use crate::race::stats::{self, Gap};
use crate::report::race::verdict;
use crate::store::Source;

pub struct Races<'a> {
    pub board: &'a Scoreboard<'a>,
    /// Errors that belong to no day, such as a chart that could not be written.
    pub other_errors: &'a [String],
    /// Whether the times include overflow checks, as they do with the installed worker.
    pub has_overflow_checks: bool,
}

#[derive(Serialize)]
struct Document<'a> {
    races: Vec<Race<'a>>,
    standings: Vec<Score>,
    errors: Vec<Error<'a>>,
    overflow_checks: bool,
}

#[derive(Serialize)]
struct Score {
    name: String,
    days: usize,
    won: usize,
    total_ns: Option<u64>,
}

#[derive(Serialize)]
struct Error<'a> {
    year: Option<u16>,
    day: Option<String>,
    error: &'a str,
}

#[derive(Serialize)]
struct Race<'a> {
    #[serde(flatten)]
    name: DayName,
    title: Option<&'a str>,
    input: Option<Source>,
    part: String,
    basis: &'static str,
    includes_parse: bool,
    rounds: usize,
    winner: Option<&'a str>,
    summary: String,
    solutions: Vec<Solution<'a>>,
    changes: Vec<Change<'a>>,
    since_last: Option<SpeedChange>,
    uncompared: Vec<Uncompared<'a>>,
    notes: &'a [String],
}

#[derive(Serialize)]
struct Solution<'a> {
    name: &'a str,
    status: &'a str,
    verdict: &'a str,
    answers: &'a [String],
    error: Option<&'a str>,
    #[serde(flatten)]
    figures: Measurements,
}

/// For a solution with no rank, all of these are null or false.
#[derive(Default, Serialize)]
struct Measurements {
    first_ns: Option<u64>,
    spread: Option<f64>,
    cpu_ns: Option<u64>,
    hot_ns: Option<u64>,
    parse_ns: Option<u64>,
    allocations: Option<u64>,
    peak_bytes: Option<u64>,
    ran_once: bool,
    saved: bool,
    #[serde(flatten)]
    ratio: Ratio,
}

#[derive(Default, Serialize)]
struct Ratio {
    ratio: Option<f64>,
    ratio_low: Option<f64>,
    ratio_high: Option<f64>,
}

#[derive(Serialize)]
struct Change<'a> {
    name: &'a str,
    against: &'a str,
    #[serde(flatten)]
    shift: SpeedChange,
}

#[derive(Serialize)]
struct SpeedChange {
    change: &'static str,
    #[serde(flatten)]
    ratio: Ratio,
}

#[derive(Serialize)]
struct Uncompared<'a> {
    name: &'a str,
    against: &'a str,
    reason: &'a str,
}

impl Races<'_> {
    pub fn document(&self) -> String {
        let mut races = Vec::new();
        let mut errors = Vec::new();
        for day in self.board.days.iter().map(|day| day.results) {
            races.extend(day.races.iter().map(|result| race(day, result)));
            for error in &day.problems {
                errors.push(Error { year: day.id.year(), day: Some(day.id.day()), error });
            }
        }
        for error in self.other_errors {
            errors.push(Error { year: None, day: None, error });
        }
        let mut standings = Vec::new();
        for score in &self.board.sides {
            let (name, total_ns) = (score.side.heading(), score.total_ns.map(round_ns));
            standings.push(Score { name, days: score.days, won: score.won, total_ns });
        }
        super::document(Document {
            races,
            standings,
            errors,
            overflow_checks: self.has_overflow_checks,
        })
    }
}

fn race<'a>(day: &'a DayRace, race: &'a results::Race) -> Race<'a> {
    let mut basis = "first-call";
    if race.ranked.iter().any(|ranked| ranked.entrant.is_program()) {
        basis = "process";
    } else if race.ranked.iter().any(|ranked| ranked.basis == Basis::Hot) {
        basis = "hot";
    }
    let mut summary = verdict::sentence(race);
    for caveat in &race.caveats {
        summary += &format!(" Note that {}.", verdict::caveat(caveat));
    }
    Race {
        name: DayName::from(&day.id),
        title: day.title.as_deref(),
        input: day.origin.as_ref().map(|origin| origin.source),
        part: parts_word(race.parts),
        basis,
        includes_parse: race.span == Span::WithParsing,
        rounds: race.ranked.iter().map(|ranked| ranked.rounds).max().unwrap_or(0),
        winner: race.winner().map(|winner| winner.name.as_str()),
        summary,
        solutions: race
            .ranked
            .iter()
            .map(ranked)
            .chain(race.unranked.iter().map(unranked))
            .collect(),
        changes: race.comparisons.iter().filter_map(change).collect(),
        since_last: race.since_last.as_ref().and_then(since_last),
        uncompared: race.uncompared.iter().map(uncompared).collect(),
        notes: &day.notes,
    }
}

fn solution(entrant: &EntrantInfo, figures: Measurements) -> Solution<'_> {
    Solution {
        name: &entrant.name,
        status: "solved",
        verdict: verdict_word(&entrant.verdict),
        answers: &entrant.answers,
        error: None,
        figures,
    }
}

fn ranked(ranked: &Ranked) -> Solution<'_> {
    let figures = Measurements {
        first_ns: Some(round_ns(ranked.first_ns)),
        spread: ranked.spread,
        cpu_ns: ranked.cpu_ns.map(round_ns),
        hot_ns: ranked.hot_ns.map(round_ns),
        parse_ns: ranked.parse_ns.map(round_ns),
        allocations: ranked.heap.map(|heap| heap.allocations),
        peak_bytes: ranked.heap.map(|heap| heap.peak_bytes),
        ran_once: ranked.ran_once(),
        saved: ranked.entrant.is_saved,
        ratio: ratio(ranked.ratio),
    };
    solution(&ranked.entrant, figures)
}

fn unranked(Unranked { entrant, fault }: &Unranked) -> Solution<'_> {
    let status =
        if let FaultKind::Failed(kind) = fault.kind { failure_word(kind) } else { "solved" };
    Solution { status, error: Some(&fault.reason), ..solution(entrant, Measurements::default()) }
}

fn round_ns(ns: f64) -> u64 {
    ns.round() as u64
}

fn change(Comparison { name, against, ratio, .. }: &Comparison) -> Option<Change<'_>> {
    against.is_from_against().then(|| Change {
        name,
        against: &against.name,
        shift: speed_change(*ratio),
    })
}

fn speed_change(measured: stats::Ratio) -> SpeedChange {
    let change = match measured.gap {
        Gap::Slower => "slower",
        Gap::Faster => "faster",
        Gap::Tie => "same",
        _ => "unclear",
    };
    SpeedChange { change, ratio: ratio(measured) }
}

fn since_last(since_last: &SinceLast) -> Option<SpeedChange> {
    match *since_last {
        SinceLast::Timed(ref change) if change.ratio.gap != Gap::TooShort => {
            Some(speed_change(change.ratio))
        }
        SinceLast::Saved { ratio: Some(ratio), .. } => Some(SpeedChange {
            change: if ratio < 1.0 { "faster" } else { "slower" },
            ratio: Ratio { ratio: Some(ratio), ..Ratio::default() },
        }),
        _ => None,
    }
}

fn uncompared(
    results::Uncompared { name, against, reason }: &results::Uncompared,
) -> Uncompared<'_> {
    Uncompared { name, against: &against.name, reason }
}

fn ratio(stats::Ratio { estimate, interval, .. }: stats::Ratio) -> Ratio {
    Ratio {
        ratio: Some(estimate),
        ratio_low: interval.map(|interval| interval.low),
        ratio_high: interval.map(|interval| interval.high),
    }
}
