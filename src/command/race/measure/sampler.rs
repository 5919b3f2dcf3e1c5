//! One entrant, while its samples for one race are being taken.

use std::time::Duration;

use tinsel::internal::Parts;

use super::allowance::Allowance;
use super::timer::{Time, Timer};
use crate::race::entrant::Entrant;
use crate::race::results::Fault;
use crate::race::samples::{Measured, Samples};

pub struct Sampler<'a> {
    pub entrant: &'a mut Entrant,
    pub samples: Samples,
    /// The time of a call in its checked run.
    pub checked_time: Time,
    /// What its checked run says about the cost of one more, with the start of its process.
    pub expected_cost: Duration,
    pub first_calls: Allowance,
    pub hot_calls: Allowance,
    pub fails_when_called_again: bool,
    parts: Parts,
}

impl<'a> Sampler<'a> {
    pub fn new(entrant: &'a mut Entrant, timer: &Timer) -> Self {
        let parts = timer.parts;
        let mut checked_time = Time::default();
        let mut expected_cost = entrant.checked_wall;
        for (&part, outcome) in &entrant.checked.parts {
            let ns = outcome.ns().unwrap_or(0);
            if parts.contains(part) {
                checked_time.solve += ns as f64;
            } else {
                expected_cost = expected_cost.saturating_sub(Duration::from_nanos(ns));
            }
        }
        if entrant.solver.solution().is_some_and(|solution| solution.needs_parse(parts)) {
            checked_time.parse = entrant.checked.parse_ns.map(|ns| ns as f64);
        }
        if entrant.side.is_command() {
            // Its first run may have included a build, or a second try.
            expected_cost = Duration::from_nanos(checked_time.solve as u64);
        } else if timer.has_commands {
            expected_cost *= 2;
        }
        let mut samples = Samples::new(entrant.entry(parts));
        samples.may_include_other_part =
            entrant.is_one_pass && timer.setup.parts != timer.setup.today.checked.parts;
        Self {
            samples,
            entrant,
            checked_time,
            expected_cost,
            first_calls: Allowance::default(),
            hot_calls: Allowance::default(),
            fails_when_called_again: false,
            parts,
        }
    }

    pub fn is_running(&self) -> bool {
        self.entrant.fault_in(self.parts).is_none()
    }

    pub fn disqualify(&mut self, fault: &Fault) {
        for part in self.parts.iter() {
            self.entrant.faults.insert(part, fault.clone());
        }
    }
}

pub fn samples_so_far(timer: &Timer, samplers: &[Sampler]) -> Measured {
    Measured {
        parts: timer.parts,
        span: timer.span,
        clock: timer.clock,
        others: timer.setup.other_sides(),
        timed: samplers.iter().map(|sampler| sampler.samples.clone()).collect(),
        unranked: Vec::new(),
        caveats: Vec::new(),
        notes: Vec::new(),
    }
}
