//! All that was measured in one race, as plain data. Ranking needs nothing else.

use tinsel::internal::Parts;

use super::clock::Resolution;
use super::results::{Basis, Caveat, Entry, Fault, Heap, Span};
use super::side::OtherSide;
use super::stats::median;

pub struct Measured {
    pub parts: Parts,
    pub span: Span,
    pub clock: Resolution,
    pub others: Vec<OtherSide>,
    pub timed: Vec<Samples>,
    pub unranked: Vec<Unranked>,
    pub caveats: Vec<Caveat>,
    /// Whatever was not built or measured alike, or not checked in full.
    pub notes: Vec<String>,
}

/// One entrant's times, in nanoseconds a call, with one of each kind for each round.
#[derive(Clone)]
pub struct Samples {
    pub entry: Entry,
    /// Of a call in a new process, over the race's [`Span`].
    pub first: Vec<f64>,
    /// Of the day's parser in that call, whether or not the span includes it.
    pub parse: Vec<f64>,
    pub hot: Vec<f64>,
    /// Of a whole process. They are only taken beside a command, which has no others.
    pub process: Vec<f64>,
    /// Processor times of some first calls, or beside a command of the whole processes.
    pub cpu: Vec<f64>,
    pub calls_per_batch: u64,
    pub heap: Option<Heap>,
    /// Its one sample is from the run that checked its answers.
    pub has_checks: bool,
    /// One part was asked for, and it cannot be told to skip the other.
    pub may_include_other_part: bool,
}

pub struct Unranked {
    pub entry: Entry,
    pub fault: Fault,
}

impl Samples {
    pub fn new(entry: Entry) -> Self {
        Self {
            entry,
            first: Vec::new(),
            parse: Vec::new(),
            hot: Vec::new(),
            cpu: Vec::new(),
            process: Vec::new(),
            calls_per_batch: 1,
            heap: None,
            has_checks: false,
            may_include_other_part: false,
        }
    }

    pub fn times(&self, basis: Basis) -> &[f64] {
        match basis {
            Basis::FirstCall => &self.first,
            Basis::Hot => &self.hot,
            Basis::Process => &self.process,
        }
    }

    pub fn rounds(&self) -> usize {
        self.first.len().max(self.process.len())
    }

    pub fn first_ns(&self) -> f64 {
        median(&self.first).or(median(&self.process)).unwrap_or(0.0)
    }
}

/// Two entrants that are too close to call, and the figure that they are compared on.
#[derive(Debug, PartialEq)]
pub struct ClosePair {
    pub names: [String; 2],
    pub basis: Basis,
}
