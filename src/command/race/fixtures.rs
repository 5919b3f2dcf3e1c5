//! Test fixtures: races built from fake measurements, which need no process or clock.

use tinsel::Part;
use tinsel::internal::Parts;

use super::clock::Resolution;
use super::rank::rank;
use super::results::{DayRace, EntrantInfo, Fault, FaultKind, Heap, OtherSide, Span, Unranked};
use super::samples::{CallTime, Measured, Samples};
use crate::opponent::{Side, SideKind};
use crate::puzzle::Date;
use crate::run::results::{InputOrigin, Verdict};
use crate::store::Source;

pub const US: f64 = 1e3;
pub const MS: f64 = 1e6;
pub const FINE_CLOCK: Resolution = Resolution { step_ns: 1.0 };

/// `py` is a command, `HEAD` is a revision, `last` is the last race, and anybody else is a friend.
fn side(name: &str) -> Side {
    match name {
        "py" => Side::new(name, SideKind::Command),
        "HEAD" => Side::new(name, SideKind::Revision),
        "last" => Side::last_race(),
        _ => Side::new(name, SideKind::Friend),
    }
}

/// Accepts a name such as `table` or `main@bob`.
fn entrant(name: &str) -> EntrantInfo {
    let (solution, side) = match name.split_once('@') {
        Some((solution, owner)) => (solution, side(owner)),
        None => (name, Side::own()),
    };
    EntrantInfo {
        name: side.qualify(solution),
        label: side.label(solution),
        solution: Some(solution.to_owned()),
        is_representative: solution == "main" && side.kind != SideKind::LastRace,
        side,
        is_one_pass: false,
        is_saved: false,
        verdict: Verdict::Unknown,
        answers: Vec::new(),
    }
}

pub fn others(names: &[&str]) -> Vec<OtherSide> {
    names.iter().map(|name| OtherSide { side: side(name), skip_reason: None }).collect()
}

pub fn failed(name: &str, kind: FaultKind) -> Unranked {
    Unranked { entrant: entrant(name), fault: Fault { kind, reason: "it failed".to_owned() } }
}

pub fn call(ns: f64) -> CallTime {
    CallTime { parse: None, parts: [ns, 0.0] }
}

/// A solution that takes the same time in each of 30 rounds.
pub fn steady(name: &str, ns: f64) -> Samples {
    Samples { first: vec![call(ns); 30], ..Samples::new(entrant(name)) }
}

/// An external program whose time may include up to 2 ms of start-up.
pub fn program(side: &str, ns: f64) -> Samples {
    let mut samples = steady(&format!("main@{side}"), ns).one_pass();
    samples.entrant.solution = None;
    Samples { start_up_ns: 2.0 * MS, ..samples }
}

impl Samples {
    pub fn hot(self, ns: f64) -> Self {
        let calls_per_batch = (30.0 * US / ns).clamp(1.0, 500.0) as u64;
        Self { hot: vec![call(ns); 30], calls_per_batch, ..self }
    }

    pub fn allocating(self, allocations: u64) -> Self {
        Self { heap: Some(Heap { allocations, peak_bytes: 750 * allocations }), ..self }
    }

    pub fn one_pass(mut self) -> Self {
        self.entrant.is_one_pass = true;
        self
    }

    /// Adds a parser and a second part to each call.
    pub fn with_phases(mut self, parse_ns: f64, part2_ns: f64) -> Self {
        for call in &mut self.first {
            (call.parse, call.parts[1]) = (Some(parse_ns), part2_ns);
        }
        self
    }

    pub fn rounds(mut self, count: usize) -> Self {
        self.first.truncate(count);
        self
    }

    /// Multiplies the time of every `nth` round.
    pub fn stalls(mut self, nth: usize, factor: f64) -> Self {
        for call in self.first.iter_mut().step_by(nth) {
            call.parts[0] *= factor;
        }
        self
    }
}

pub fn measured(timed: impl Into<Vec<Samples>>) -> Measured {
    Measured {
        parts: Parts::Both,
        span: Span::WithParsing,
        clock: FINE_CLOCK,
        others: Vec::new(),
        timed: timed.into(),
        unranked: Vec::new(),
        caveats: Vec::new(),
    }
}

pub fn part_one(timed: impl Into<Vec<Samples>>) -> Measured {
    Measured { parts: Parts::Only(Part::One), ..measured(timed) }
}

pub fn day(day: u8, opponents: &[&str], races: impl Into<Vec<Measured>>) -> DayRace {
    let with_others = |race| rank(&Measured { others: others(opponents), ..race });
    DayRace {
        id: Date { year: 2021, day }.into(),
        title: Some("Sleigh Bells".to_owned()),
        origin: Some(InputOrigin {
            source: Source::Cache,
            place: "inputs/2021/day01.txt".to_owned(),
        }),
        races: races.into().into_iter().map(with_others).collect(),
        others: others(opponents),
        problems: Vec::new(),
        notes: Vec::new(),
    }
}
