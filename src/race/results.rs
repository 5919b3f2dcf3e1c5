//! What a day's races found.

use serde::Serialize;
use tinsel::internal::{MAIN, Parts};

use super::stats::Ratio;
use crate::puzzle::PuzzleId;
use crate::runner::results::{Origin, Status, Verdict};

pub struct DayRace {
    pub id: PuzzleId,
    pub title: Option<String>,
    pub origin: Option<Origin>,
    pub races: Vec<Race>,
    pub problems: Vec<String>,
}

/// Which figure a race is ranked on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    FirstCall,
    /// First calls were too short for the clock.
    Hot,
    /// Another program was entered.
    Process,
}

pub struct Race {
    pub parts: Parts,
    pub basis: Basis,
    /// False where all entrants share one parser, whose time would only hide their differences.
    pub includes_parse: bool,
    pub rounds: usize,
    /// The fastest first, and those with no rank last.
    pub standings: Vec<Standing>,
    pub finding: Finding,
    /// The clear winner in a hot loop, if that is not the first in the standings.
    pub hot_winner: Option<String>,
    pub changes: Vec<Change>,
}

/// How the first in the standings compares with the rest.
#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    Winner,
    /// With these others.
    Tie(Vec<String>),
    /// To these others.
    TooClose(Vec<String>),
    TooFewRounds,
    TooShortToTime,
    /// Fewer than two were ranked.
    NoContest,
}

pub struct Standing {
    pub name: String,
    pub status: Status,
    pub verdict: Verdict,
    pub answers: Vec<String>,
    /// Why it has no rank.
    pub fault: Option<String>,
    pub figures: Option<Figures>,
}

pub struct Figures {
    /// For the basis `Process`, the whole process.
    pub first_ns: f64,
    pub hot_ns: Option<f64>,
    /// In a first call, whether or not `first_ns` includes it.
    pub parse_ns: Option<f64>,
    /// To the first in the standings.
    pub ratio: Ratio,
    /// The number of allocations, and the most bytes held at once.
    pub heap: Option<(u64, u64)>,
    /// It was too slow for the budget, so `first_ns` is from the run that checked its answer.
    pub ran_once: bool,
}

/// A solution today, against itself at a git revision.
pub struct Change {
    pub name: String,
    pub revision: String,
    pub ratio: Ratio,
}

/// The first-call times of a day's `main`.
#[derive(Default)]
pub struct Timings {
    pub parse: Option<f64>,
    pub parts: [Option<f64>; 2],
    pub total: Option<f64>,
    /// One of them is from a single run with overflow checks.
    pub ran_once: bool,
}

impl Race {
    pub fn winner(&self) -> Option<&str> {
        (self.finding == Finding::Winner).then(|| self.standings[0].name.as_str())
    }
}

impl DayRace {
    pub fn failed(id: &PuzzleId, problem: String) -> Self {
        Self {
            id: id.clone(),
            title: None,
            origin: None,
            races: Vec::new(),
            problems: vec![problem],
        }
    }

    /// Makes a problem of each solution that is more than `percent` slower than it was.
    pub fn fail_if_slower(&mut self, percent: f64) {
        for Change { name, revision, ratio } in self.races.iter().flat_map(|race| &race.changes) {
            if ratio.exceeds(percent) {
                let growth = 100.0 * (ratio.middle - 1.0);
                self.problems.push(format!(
                    "{name} is {growth:.0}% slower than at {revision}; the limit is {percent}%"
                ));
            }
        }
    }

    pub fn has_failed(&self) -> bool {
        let mut standings = self.races.iter().flat_map(|race| &race.standings);
        !self.problems.is_empty() || standings.any(|standing| standing.fault.is_some())
    }

    pub fn timings(&self) -> Timings {
        let mut timings = Timings::default();
        for race in self.races.iter().filter(|race| race.basis != Basis::Process) {
            let main = race.standings.iter().find(|standing| standing.name == MAIN);
            let Some(Figures { first_ns, parse_ns, ran_once, .. }) =
                main.and_then(|main| main.figures.as_ref())
            else {
                continue;
            };
            timings.parse = timings.parse.or(*parse_ns);
            if let Parts::Only(part) = race.parts {
                timings.ran_once |= ran_once;
                let parsing = parse_ns.filter(|_| race.includes_parse).unwrap_or(0.0);
                timings.parts[part as usize] = Some((first_ns - parsing).max(0.0));
            }
        }
        timings.total =
            timings.parts.into_iter().chain([timings.parse]).flatten().reduce(|sum, ns| sum + ns);
        timings
    }
}
