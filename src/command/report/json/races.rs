//! The document of `race`.

use serde::Serialize;

use super::{DayName, failure_word, parts_word, verdict_word};
use crate::race::progress::{Progress, SinceLast};
use crate::race::results::{self, Basis, DayRace, Fault, FaultKind, Figures, Standing};
use crate::race::scores::scores;
use crate::race::stats::{self, Gap};
use crate::report::verdict::sentence;
use crate::store::Source;

/// All that a `race` command has to tell.
pub struct Races<'a> {
    pub days: &'a [DayRace],
    /// Errors that belong to no day, such as a chart that could not be written.
    pub other_errors: &'a [String],
    /// The times include overflow checks, as an installed worker's do.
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
    basis: Basis,
    includes_parse: bool,
    rounds: usize,
    winner: Option<&'a str>,
    summary: String,
    solutions: Vec<Solution<'a>>,
    changes: Vec<Change<'a>>,
    since_last: Option<Shift>,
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
    shift: Shift,
}

#[derive(Serialize)]
struct Shift {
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
        for day in self.days {
            for one in &day.races {
                races.push(race(day, one));
            }
            for error in &day.problems {
                errors.push(Error { year: day.id.year(), day: Some(day.id.day()), error });
            }
        }
        for error in self.other_errors {
            errors.push(Error { year: None, day: None, error });
        }
        let mut standings: Vec<Score> = Vec::new();
        for score in scores(self.days) {
            // One person's days may be called in part, and run in part.
            match standings.last_mut().filter(|last| last.name == score.side.heading()) {
                Some(last) => {
                    (last.days, last.won) = (last.days + score.days, last.won + score.won)
                }
                None => standings.push(Score {
                    name: score.side.heading(),
                    days: score.days,
                    won: score.won,
                }),
            }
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
    Race {
        name: DayName::from(&day.id),
        title: day.title.as_deref(),
        input: day.origin.as_ref().map(|origin| origin.source),
        part: parts_word(race.parts),
        basis: race.basis,
        includes_parse: race.includes_parse(),
        rounds: race.rounds,
        winner: race.winner(),
        summary: sentence(race),
        solutions: race.standings.iter().map(solution).collect(),
        changes: race.comparisons.iter().filter_map(change).collect(),
        since_last: race.progress.as_ref().and_then(since_last),
        uncompared: race.uncompared.iter().map(uncompared).collect(),
        notes: &race.notes,
    }
}

fn solution(standing: &Standing) -> Solution<'_> {
    Solution {
        name: &standing.entry.name,
        status: match standing.fault() {
            Some(Fault { kind: FaultKind::Failed(kind), .. }) => failure_word(*kind),
            _ => "solved",
        },
        verdict: verdict_word(&standing.entry.verdict),
        answers: &standing.entry.answers,
        error: standing.fault().map(|fault| fault.reason.as_str()),
        figures: standing.figures().map(measurements).unwrap_or_default(),
    }
}

fn measurements(figures: &Figures) -> Measurements {
    let whole = |ns: f64| ns.round() as u64;
    Measurements {
        first_ns: Some(whole(figures.process_ns.unwrap_or(figures.first_ns))),
        spread: match figures.process_ns {
            Some(ns) => figures.process_spread_ns.map(|spread| spread / ns),
            None => figures.spread(),
        },
        cpu_ns: figures.cpu_ns.map(whole),
        hot_ns: figures.hot_ns.map(whole),
        parse_ns: figures.parse_ns.map(whole),
        allocations: figures.heap.map(|heap| heap.allocations),
        peak_bytes: figures.heap.map(|heap| heap.peak_bytes),
        ran_once: figures.ran_once,
        ratio: ratio(figures.ratio),
    }
}

fn change(change: &results::Comparison) -> Option<Change<'_>> {
    if !change.against.is_opponent() {
        return None;
    }
    Some(Change { name: &change.name, against: &change.against.name, shift: shift(change.ratio) })
}

fn shift(measured: stats::Ratio) -> Shift {
    let change = match measured.gap {
        Gap::Slower => "slower",
        Gap::Faster => "faster",
        Gap::Tie => "same",
        Gap::TooClose | Gap::TooFewRounds | Gap::NotComparable => "unclear",
    };
    Shift { change, ratio: ratio(measured) }
}

fn since_last(progress: &Progress) -> Option<Shift> {
    match progress.since_last {
        SinceLast::Timed(measured) => Some(shift(measured)),
        SinceLast::Stored(ratio) => Some(Shift {
            change: if ratio < 1.0 { "faster" } else { "slower" },
            ratio: Ratio { ratio: Some(ratio), ..Ratio::default() },
        }),
        SinceLast::NotCompared(_) => None,
    }
}

fn uncompared(
    results::Uncompared { name, against, reason }: &results::Uncompared,
) -> Uncompared<'_> {
    Uncompared { name, against: &against.name, reason }
}

fn ratio(stats::Ratio { middle, interval, .. }: stats::Ratio) -> Ratio {
    Ratio {
        ratio: Some(middle),
        ratio_low: interval.map(|interval| interval.low),
        ratio_high: interval.map(|interval| interval.high),
    }
}
