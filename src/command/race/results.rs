//! The results of a day's races. An entrant is a solution or an external program, and its side is
//! its owner: the user or an opponent. A first call is timed in a new process, and a hot one in a
//! loop.

use tinsel::internal::{MAIN, Parts};

use super::stats::{Gap, Ratio};
use crate::opponent::Side;
use crate::process::{Failure, FailureKind};
use crate::puzzle::PuzzleId;
use crate::run::results::{InputOrigin, Verdict};
use crate::store::Source;

pub struct DayRace {
    pub id: PuzzleId,
    pub title: Option<String>,
    pub origin: Option<InputOrigin>,
    /// Part 1, part 2 and both parts, in that order. A race with no entrants is omitted.
    pub races: Vec<Race>,
    pub others: Vec<OtherSide>,
    pub problems: Vec<String>,
    pub notes: Vec<String>,
}

#[derive(Clone)]
pub struct OtherSide {
    pub side: Side,
    pub skip_reason: Option<String>,
}

pub struct Race {
    pub parts: Parts,
    pub span: Span,
    /// The fastest comes first.
    pub ranked: Vec<Ranked>,
    pub unranked: Vec<Unranked>,
    /// The ranking of the sides, in which each is represented by its `main`.
    pub ranked_sides: Vec<Ranked>,
    /// The clear winner in a hot loop, if that is not the fastest.
    pub hot_winner: Option<String>,
    pub comparisons: Vec<Comparison>,
    pub uncompared: Vec<Uncompared>,
    /// `None` unless `main` has changed since its last race.
    pub since_last: Option<SinceLast>,
    /// The time of `main` as a multiple of that of its first version, if the gap is large.
    pub since_first: Option<f64>,
    pub caveats: Vec<Caveat>,
}

/// Something that distorts a race's times.
#[derive(Clone, PartialEq)]
pub enum Caveat {
    /// This entrant prints, and that is timed too.
    Prints(String),
    /// The day's `rivals` function takes this long, and is not timed.
    WorkInRivals { ns: f64 },
    /// The shared parser is left out, and takes far longer than the part.
    SlowSharedParser { ns: f64 },
    /// This entrant spends nearly all its time parsing, and may solve both parts there.
    SolvesInParser(String),
}

/// Which phases of a call a race compares.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Span {
    /// Used in a race for one part, where a shared parser would only hide the differences.
    WithoutParsing,
    WithParsing,
}

/// The kind of sample that a ratio is computed from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Basis {
    FirstCall,
    /// Used when first calls are too short for the clock.
    Hot,
}

#[derive(Clone)]
pub struct EntrantInfo {
    /// Unique within a day, such as `main@bob`.
    pub name: String,
    /// The name in tables and sentences, such as `bob`.
    pub label: String,
    pub side: Side,
    /// The solution's name within its day. `None` for an external program.
    pub solution: Option<String>,
    /// Whether it represents its side, as `main` does.
    pub is_representative: bool,
    /// Whether it has only one time for both parts.
    pub is_one_pass: bool,
    /// Whether its answers and time come from an earlier race.
    pub is_saved: bool,
    pub verdict: Verdict,
    pub answers: Vec<String>,
}

#[derive(Clone)]
pub struct Ranked {
    pub entrant: EntrantInfo,
    /// The median first call, or for an external program the median of its whole process.
    pub first_ns: f64,
    /// The first call by phase. It includes parsing even if `first_ns` does not.
    pub breakdown: Breakdown,
    /// The time spent parsing, which is known even if `breakdown` has no phases.
    pub parse_ns: Option<f64>,
    /// The interquartile range of the first calls, as a share of their median.
    pub spread: Option<f64>,
    pub cpu_ns: Option<f64>,
    pub hot_ns: Option<f64>,
    pub heap: Option<Heap>,
    pub rounds: usize,
    /// Whether the times come from the race for both parts.
    pub is_reused: bool,
    pub basis: Basis,
    /// Its time as a multiple of the fastest entrant's.
    pub ratio: Ratio,
}

/// A total time, split into phases. One-pass solutions have no phases.
#[derive(Clone, Copy, Default)]
pub struct Breakdown {
    /// Parsing, part 1 and part 2.
    pub phases: [Option<f64>; 3],
    pub total: f64,
}

#[derive(Clone, Copy)]
pub struct Heap {
    pub allocations: u64,
    pub peak_bytes: u64,
}

#[derive(Clone)]
pub struct Unranked {
    pub entrant: EntrantInfo,
    pub fault: Fault,
}

#[derive(Clone)]
pub struct Fault {
    pub kind: FaultKind,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FaultKind {
    Failed(FailureKind),
    /// It contradicts a known answer, or the site's reply to a guess.
    Wrong,
    FailsExample,
    Outvoted,
    /// The entrants disagree, and nothing shows who is right.
    Disputed,
    DiffersWhenTimed,
}

/// How the fastest entrant compares with the rest.
pub struct Finding<'a> {
    pub leader: &'a Ranked,
    /// The entrants that the leader has not clearly beaten.
    pub unbeaten: Vec<&'a Ranked>,
    /// The entrant with the least conclusive gap to the leader. `None` if the leader is alone.
    pub closest: Option<&'a Ranked>,
}

/// One of the user's solutions against its counterpart on another side.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub name: String,
    pub against: Side,
    /// Whether each is the main entrant of its side.
    pub is_between_sides: bool,
    pub own_ns: f64,
    pub other_ns: f64,
    pub rounds: usize,
    /// `own_ns` as a multiple of `other_ns`.
    pub ratio: Ratio,
}

pub struct Uncompared {
    pub name: String,
    pub against: Side,
    pub reason: String,
}

/// How `main`, with parsing, compares with the version that was raced last.
#[derive(Clone, Debug, PartialEq)]
pub enum SinceLast {
    /// Both programs ran in the same rounds.
    Timed(Box<Comparison>),
    /// Only a saved time is available. There is a ratio only if the gap is large.
    Saved {
        then_ns: f64,
        now_ns: f64,
        ratio: Option<f64>,
    },
    /// The last program is no longer in the cache.
    Gone,
    /// The last program is too slow for the budget.
    TooSlow,
    DifferentAnswers,
}

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Self {
        Self { kind: FaultKind::Failed(failure.kind), reason: failure.message }
    }
}

impl Breakdown {
    pub fn columns(&self) -> [Option<f64>; 4] {
        let [parse, part1, part2] = self.phases;
        [parse, part1, part2, Some(self.total)]
    }
}

impl EntrantInfo {
    pub fn is_main(&self) -> bool {
        self.side.is_own() && self.name == MAIN
    }

    pub fn is_program(&self) -> bool {
        self.solution.is_none()
    }

    pub fn represents(&self, side: &Side) -> bool {
        self.is_representative && self.side == *side
    }
}

impl Ranked {
    pub fn ran_once(&self) -> bool {
        self.rounds == 1 && !self.entrant.is_saved
    }
}

impl<'a> Finding<'a> {
    pub fn of(ranked: &'a [Ranked]) -> Option<Self> {
        let (leader, rest) = ranked.split_first()?;
        let unbeaten = rest.iter().filter(|other| other.ratio.gap != Gap::Slower).collect();
        // Of several with the same gap, this takes the fastest.
        let closest = rest.iter().rev().max_by_key(|other| other.ratio.gap);
        Some(Self { leader, unbeaten, closest })
    }

    /// Returns the leader, if there are other entrants and it has clearly beaten them all.
    pub fn winner(&self) -> Option<&'a EntrantInfo> {
        let has_won = self.closest.is_some() && self.unbeaten.is_empty();
        has_won.then_some(&self.leader.entrant)
    }
}

impl Race {
    pub fn winner(&self) -> Option<&EntrantInfo> {
        Finding::of(&self.ranked)?.winner()
    }

    pub fn entrants(&self) -> impl Iterator<Item = &EntrantInfo> {
        let unranked = self.unranked.iter().map(|unranked| &unranked.entrant);
        self.ranked.iter().map(|ranked| &ranked.entrant).chain(unranked)
    }

    pub fn undisputed_main(&self) -> Option<&Ranked> {
        let main = self.ranked.iter().find(|ranked| ranked.entrant.is_main());
        if self.is_disputed() { None } else { main }
    }

    pub fn is_disputed(&self) -> bool {
        self.unranked.iter().any(|unranked| unranked.fault.kind == FaultKind::Disputed)
    }
}

impl DayRace {
    pub fn failed(id: &PuzzleId, problem: String) -> Self {
        Self {
            id: id.clone(),
            title: None,
            origin: None,
            races: Vec::new(),
            others: Vec::new(),
            problems: vec![problem],
            notes: Vec::new(),
        }
    }

    /// Reports each solution that is more than `percent` slower than its counterpart.
    pub fn fail_if_slower(&mut self, percent: f64) {
        for race in &self.races {
            let in_part = match race.parts {
                Parts::Only(part) => format!("in part {part}, "),
                Parts::Both => String::new(),
            };
            for Comparison { name, against, ratio, .. } in &race.comparisons {
                if against.is_from_against() && ratio.exceeds(percent) {
                    let other = against.comparison_label();
                    let growth = 100.0 * (ratio.estimate - 1.0);
                    self.problems.push(format!(
                        "{in_part}{name} is {growth:.0}% slower than {other}; the limit is {percent}%"
                    ));
                }
            }
        }
    }

    pub fn has_failed(&self) -> bool {
        !self.problems.is_empty() || self.races.iter().any(|race| !race.unranked.is_empty())
    }

    /// Returns the race for both parts if `side` entered it, or else its race for a single part.
    pub fn widest_race_of(&self, side: &Side) -> Option<&Race> {
        self.races.iter().rfind(|race| race.entrants().any(|entrant| entrant.represents(side)))
    }

    pub fn is_on_sample(&self) -> bool {
        matches!(self.origin, Some(InputOrigin { source: Source::Sample, .. }))
    }
}
