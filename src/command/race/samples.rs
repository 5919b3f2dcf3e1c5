//! The measurements of one race, as plain data. They are the only input to ranking.

use tinsel::Part;
use tinsel::internal::Parts;

use super::clock::Resolution;
use super::results::{Basis, Caveat, EntrantInfo, Heap, OtherSide, Span, Unranked};
use super::stats::median;
use crate::opponent::SideKind;
use crate::process::Solved;

pub struct Measured {
    pub parts: Parts,
    pub span: Span,
    pub clock: Resolution,
    pub others: Vec<OtherSide>,
    /// This includes the program from the last race, if it was timed again.
    pub timed: Vec<Samples>,
    pub unranked: Vec<Unranked>,
    pub caveats: Vec<Caveat>,
}

/// The phases of one call, in nanoseconds.
#[derive(Clone, Copy, Default)]
pub struct CallTime {
    /// `None` for code that has no separate parse step.
    pub parse: Option<f64>,
    /// For code that solves both parts at once, the first element holds the whole time.
    pub parts: [f64; 2],
}

/// One entrant's times, with one sample of each kind per round.
#[derive(Clone)]
pub struct Samples {
    pub entrant: EntrantInfo,
    /// Each is the first call in a new process, or the whole run of an external program.
    pub first: Vec<CallTime>,
    /// Each is the time per call in a warm loop.
    pub hot: Vec<CallTime>,
    /// Measured for only some of the first calls.
    pub cpu_ns: Vec<f64>,
    pub calls_per_batch: u64,
    pub heap: Option<Heap>,
    /// How much of a program's time may be the cost of starting its processes.
    pub start_up_ns: f64,
    /// Whether the times were copied from the race for both parts, to save time.
    pub is_reused: bool,
    /// Whether only one part was requested, but the entrant cannot skip the other.
    pub may_include_other_part: bool,
}

impl Measured {
    /// Returns the entrants to rank, which excludes the program from the last race.
    pub fn entrants(&self) -> Vec<&Samples> {
        self.timed.iter().filter(|samples| !samples.is_last_race()).collect()
    }
}

impl CallTime {
    pub fn from_run(solved: &Solved) -> Self {
        let ns_of = |part| solved.parts.get(&part)?.ns();
        let parts = [Part::One, Part::Two].map(|part| ns_of(part).unwrap_or(0) as f64);
        Self { parse: solved.parse_ns.map(|ns| ns as f64), parts }
    }

    pub fn only(mut self, parts: Parts) -> Self {
        for part in Parts::Both.iter().filter(|&part| !parts.contains(part)) {
            self.parts[part as usize] = 0.0;
        }
        self
    }

    pub fn ns(self, span: Span) -> f64 {
        let parse = if span == Span::WithParsing { self.parse.unwrap_or(0.0) } else { 0.0 };
        parse + self.parts[0] + self.parts[1]
    }
}

impl Samples {
    pub fn new(entrant: EntrantInfo) -> Self {
        Self {
            entrant,
            first: Vec::new(),
            hot: Vec::new(),
            cpu_ns: Vec::new(),
            calls_per_batch: 1,
            heap: None,
            start_up_ns: 0.0,
            is_reused: false,
            may_include_other_part: false,
        }
    }

    pub fn is_last_race(&self) -> bool {
        self.entrant.side.kind == SideKind::LastRace
    }

    pub fn calls(&self, basis: Basis) -> &[CallTime] {
        if basis == Basis::Hot { &self.hot } else { &self.first }
    }

    pub fn times(&self, basis: Basis, span: Span) -> Vec<f64> {
        self.calls(basis).iter().map(|call| call.ns(span)).collect()
    }

    /// Zero if there is no sample.
    pub fn median_ns(&self, basis: Basis, span: Span) -> f64 {
        median(&self.times(basis, span)).unwrap_or(0.0)
    }
}
