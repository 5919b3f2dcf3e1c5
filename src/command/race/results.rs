//! What a day's races found.

use serde::Serialize;
use tinsel::internal::{MAIN, Parts};

use super::progress::Progress;
use super::side::{OtherSide, Side};
use super::stats::Ratio;
use crate::process::{Failure, FailureKind};
use crate::puzzle::PuzzleId;
use crate::run::results::{Origin, Verdict};
use crate::store::Source;

pub struct DayRace {
    pub id: PuzzleId,
    pub title: Option<String>,
    pub origin: Option<Origin>,
    pub races: Vec<Race>,
    pub others: Vec<OtherSide>,
    pub problems: Vec<String>,
}

pub struct Race {
    pub parts: Parts,
    pub span: Span,
    pub basis: Basis,
    pub rounds: usize,
    /// The fastest comes first, and those with no rank come last.
    pub standings: Vec<Standing>,
    pub finding: Finding,
    pub contest: Contest,
    /// The clear winner in a hot loop, if that is not the first in the standings.
    pub hot_winner: Option<String>,
    pub comparisons: Vec<Comparison>,
    pub uncompared: Vec<Uncompared>,
    /// How `main` compares with its earlier versions, if it has changed since its last race.
    pub progress: Option<Progress>,
    pub caveats: Vec<Caveat>,
    /// Whatever was not built or measured alike, or not checked in full.
    pub notes: Vec<String>,
}

/// The race among the entrants that stand for their sides.
pub struct Contest {
    /// The fastest comes first. Only those with a rank are here.
    pub standings: Vec<Standing>,
    pub finding: Finding,
}

/// Something that sways the times, and is no part of solving the puzzle.
#[derive(Clone)]
pub enum Caveat {
    /// This entrant printed when its answers were checked, and so does under the clock.
    Prints(String),
    /// A day's `rivals` takes this long, which is on no entrant's clock.
    WorkInRivals { ns: f64 },
}

/// What the clock is put around in a call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Span {
    /// All entrants share one parser, whose time would only hide their differences.
    WithoutParsing,
    WithParsing,
}

/// Which figure a race is ranked on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    FirstCall,
    /// The quickest first calls were too short for the clock.
    Hot,
    Process,
}

/// How the first in the standings compares with the rest.
#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    Winner,
    /// It ties with these others.
    Tie(Vec<String>),
    /// It is too close to these others to call.
    TooClose(Vec<String>),
    TooFewRounds,
    TooShortToTime,
    /// This entrant took longer, but its time may include the other part.
    NotComparable(String),
    /// Fewer than two were ranked.
    NoContest,
}

pub struct Standing {
    pub entry: Entry,
    pub placing: Placing,
}

/// Who an entrant is, and what it answered in its checked run.
#[derive(Clone)]
pub struct Entry {
    pub name: String,
    pub side: Side,
    /// The name that it has in its own day. A command has none.
    pub solution: Option<String>,
    /// Whether it stands for its side, as `main` does.
    pub is_first_of_side: bool,
    pub verdict: Verdict,
    pub answers: Vec<String>,
}

pub enum Placing {
    Ranked(Figures),
    Unranked(Fault),
}

pub struct Figures {
    /// A command has no calls, so for it this is the time of its process.
    pub first_ns: f64,
    /// Beside a command, every entrant is timed as a whole process too.
    pub process_ns: Option<f64>,
    pub process_spread_ns: Option<f64>,
    /// The processor time of that process, or else of a first call.
    pub cpu_ns: Option<f64>,
    pub hot_ns: Option<f64>,
    /// The parser's time in a first call, whether or not `first_ns` includes it.
    pub parse_ns: Option<f64>,
    /// How far apart the middle half of the first calls lie, and the middle half of the parser's.
    pub spread_ns: Option<f64>,
    pub parse_spread_ns: Option<f64>,
    /// The figure that `ratio` is taken of. A long first call is never made up for by hot ones.
    pub basis: Basis,
    /// Its time as a multiple of the time of the first in the standings.
    pub ratio: Ratio,
    pub heap: Option<Heap>,
    /// It was too slow for the budget.
    pub ran_once: bool,
    /// That one run had overflow checks.
    pub has_checks: bool,
}

#[derive(Clone, Copy)]
pub struct Heap {
    pub allocations: u64,
    /// The most bytes that were held at once.
    pub peak_bytes: u64,
}

/// Why an entrant has no rank.
#[derive(Clone)]
pub struct Fault {
    pub kind: FaultKind,
    pub reason: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FaultKind {
    /// It gave no answer.
    Failed(FailureKind),
    /// A known answer, or the site's verdict on a guess, speaks against it.
    Wrong,
    FailsExample,
    Outvoted,
    /// The entrants disagree, and nothing decides. It may well be right.
    Disputed,
    DiffersWhenTimed,
}

/// A solution for which there is no [`Comparison`].
pub struct Uncompared {
    pub name: String,
    pub against: Side,
    pub reason: String,
}

/// One of today's solutions against its namesake from elsewhere, or `main` against a command.
pub struct Comparison {
    pub name: String,
    pub against: Side,
    /// Whether the two stand for their sides.
    pub is_of_sides: bool,
    /// The figure that the ratio is taken of.
    pub basis: Basis,
    /// The times of a first call, or against a command those of a whole process.
    pub own_ns: f64,
    pub other_ns: f64,
    /// Its time as a multiple of the other's.
    pub ratio: Ratio,
}

/// The first-call times of a day's `main`.
#[derive(Default)]
pub struct Timings {
    pub parse: Option<f64>,
    pub parts: [Option<f64>; 2],
    /// `None` if a part has no rank, because a sum without it would flatter the day.
    pub total: Option<f64>,
    /// The spread of a whole call, as a share of its time.
    pub spread: Option<f64>,
    /// Which of the [`Self::columns`] are from a single run.
    pub ran_once: [bool; 4],
}

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Self {
        Self { kind: FaultKind::Failed(failure.kind), reason: failure.message }
    }
}

impl Timings {
    /// The times of parsing, of each part and of all three.
    pub fn columns(&self) -> [Option<f64>; 4] {
        [self.parse, self.parts[0], self.parts[1], self.total]
    }
}

impl Figures {
    /// The processor time, where threads make it clearly longer than the time on the clock.
    pub fn cpu_ns_of_threads(&self) -> Option<f64> {
        let on_the_clock = self.process_ns.unwrap_or(self.first_ns);
        self.cpu_ns.filter(|&ns| ns > 1.25 * on_the_clock + 5e5)
    }

    /// The spread of the first calls, as a share of their median.
    pub fn spread(&self) -> Option<f64> {
        Some(self.spread_ns? / self.first_ns.max(1.0))
    }

    fn spread_with_parser(&self) -> Option<f64> {
        Some((self.spread_ns? + self.parse_spread_ns?) / (self.first_ns + self.parse_ns?).max(1.0))
    }
}

impl Standing {
    pub fn figures(&self) -> Option<&Figures> {
        match &self.placing {
            Placing::Ranked(figures) => Some(figures),
            Placing::Unranked(_) => None,
        }
    }

    pub fn fault(&self) -> Option<&Fault> {
        match &self.placing {
            Placing::Ranked(_) => None,
            Placing::Unranked(fault) => Some(fault),
        }
    }
}

impl Race {
    pub fn winner(&self) -> Option<&str> {
        if self.finding == Finding::Winner { Some(&self.standings[0].entry.name) } else { None }
    }

    /// The names and figures of the entrants that have a rank.
    pub fn ranked(&self) -> Vec<(&str, &Figures)> {
        let mut ranked = Vec::new();
        for standing in &self.standings {
            if let Some(figures) = standing.figures() {
                ranked.push((standing.entry.name.as_str(), figures));
            }
        }
        ranked
    }

    /// The entrant that stands for a side.
    pub fn standing_of(&self, side: &Side) -> Option<&Standing> {
        self.standings.iter().find(|it| it.entry.side == *side && it.entry.is_first_of_side)
    }

    pub fn main(&self) -> Option<&Standing> {
        self.standings.iter().find(|it| it.entry.side.is_own() && it.entry.name == MAIN)
    }

    /// Whether `main` has a rank, and nobody's answer that may be right is against it.
    pub fn has_sound_main(&self) -> bool {
        self.main().is_some_and(|main| main.figures().is_some()) && !self.is_disputed()
    }

    /// An entrant's first call, with the parser even where the race leaves that out.
    pub fn ns_with_parsing(&self, figures: &Figures) -> f64 {
        let left_out = if self.includes_parse() { None } else { figures.parse_ns };
        figures.first_ns + left_out.unwrap_or(0.0)
    }

    pub fn has_commands(&self) -> bool {
        self.ranked().iter().any(|(_, figures)| figures.process_ns.is_some())
    }

    pub fn is_disputed(&self) -> bool {
        self.standings.iter().filter_map(Standing::fault).any(|it| it.kind == FaultKind::Disputed)
    }

    pub fn includes_parse(&self) -> bool {
        self.span != Span::WithoutParsing
    }
}

impl Contest {
    /// The side that has beaten every other.
    pub fn winner(&self) -> Option<&Side> {
        if self.finding == Finding::Winner { Some(&self.standings[0].entry.side) } else { None }
    }
}

impl DayRace {
    pub fn failed(id: &PuzzleId, problem: String) -> Self {
        let problems = vec![problem];
        Self {
            id: id.clone(),
            title: None,
            origin: None,
            races: Vec::new(),
            others: Vec::new(),
            problems,
        }
    }

    /// Makes a problem of each solution that is more than `percent` slower than its namesake.
    pub fn fail_if_slower(&mut self, percent: f64) {
        for Comparison { name, against, ratio, .. } in
            self.races.iter().flat_map(|race| &race.comparisons)
        {
            if against.is_opponent() && ratio.exceeds(percent) {
                let other = against.after_than();
                let growth = 100.0 * (ratio.middle - 1.0);
                self.problems.push(format!(
                    "{name} is {growth:.0}% slower than {other}; the limit is {percent}%"
                ));
            }
        }
    }

    pub fn has_failed(&self) -> bool {
        let mut standings = self.races.iter().flat_map(|race| &race.standings);
        !self.problems.is_empty() || standings.any(|standing| standing.fault().is_some())
    }

    /// `main` against `other` over as many parts as both have, and the race that this is from.
    pub fn comparison_with(&self, other: &Side) -> Option<(&Race, &Comparison)> {
        for race in self.races.iter().rev() {
            if let Some(comparison) =
                race.comparisons.iter().find(|it| it.is_of_sides && it.against == *other)
            {
                return Some((race, comparison));
            }
        }
        None
    }

    /// The contest over the most parts in which the user's side has entered.
    pub fn deciding_race(&self) -> Option<&Race> {
        let has_entered = |race: &&Race| race.standing_of(&Side::own()).is_some();
        self.races.iter().rfind(has_entered)
    }

    pub fn is_on_sample(&self) -> bool {
        matches!(self.origin, Some(Origin { source: Source::Sample, .. }))
    }

    pub fn timings(&self) -> Timings {
        let mut timings = Timings::default();
        let mut is_complete = true;
        for race in &self.races {
            let Some(main) = race.standing_of(&Side::own()) else { continue };
            let Some(figures) = main.figures() else {
                is_complete = false;
                continue;
            };
            if timings.parse.is_none() {
                timings.parse = figures.parse_ns;
                timings.ran_once[0] = figures.ran_once;
            }
            // The last race has the most parts.
            timings.spread =
                if race.includes_parse() { figures.spread() } else { figures.spread_with_parser() };
            if let Parts::Only(part) = race.parts {
                let parsing = if race.includes_parse() { figures.parse_ns } else { None };
                let solving = figures.first_ns - parsing.unwrap_or(0.0);
                timings.parts[part as usize] = Some(solving.max(0.0));
                timings.ran_once[1 + part as usize] = figures.ran_once;
            }
        }
        timings.ran_once[3] = timings.ran_once.contains(&true);
        let [first, second] = timings.parts;
        if is_complete {
            timings.total =
                [timings.parse, first, second].into_iter().flatten().reduce(|a, b| a + b);
        }
        timings
    }
}
