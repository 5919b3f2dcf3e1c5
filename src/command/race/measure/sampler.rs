//! The state of one entrant while a race is being measured.

use std::time::Duration;

use tinsel::internal::Parts;

use super::budget::TimeBudget;
use super::timer::Timer;
use crate::race::entrant::Entrant;
use crate::race::results::{Fault, Span};
use crate::race::samples::{CallTime, Measured, Samples};

pub struct Sampler<'a> {
    pub entrant: &'a mut Entrant,
    pub samples: Samples,
    /// How long a call took when its answers were checked.
    pub call_time: Duration,
    /// The expected cost of one more first call, including the start of its process.
    pub expected_cost: Duration,
    pub first_budget: TimeBudget,
    pub hot_budget: TimeBudget,
    parts: Parts,
}

impl<'a> Sampler<'a> {
    pub fn new(entrant: &'a mut Entrant, timer: &Timer) -> Self {
        let parts = timer.parts;
        let duration = |time: CallTime| Duration::from_nanos(time.ns(Span::WithParsing) as u64);
        let checked = CallTime::from_run(&entrant.checked);
        let call_time = duration(checked.only(parts));
        let mut expected_cost = call_time;
        // An external program's wall time may have included a build or a retry, so ignore it.
        if entrant.solver.solution().is_some() {
            expected_cost += entrant.checked_wall.saturating_sub(duration(checked));
        }
        let mut samples = Samples::new(entrant.info(parts));
        samples.may_include_other_part =
            entrant.is_one_pass && timer.setup.parts != timer.setup.own.checked.parts;
        if entrant.is_saved {
            samples.first.push(checked.only(parts));
            expected_cost = Duration::ZERO;
        }
        let (first_budget, hot_budget) = Default::default();
        Self { samples, entrant, call_time, expected_cost, first_budget, hot_budget, parts }
    }

    pub fn is_active(&self) -> bool {
        self.entrant.fault_in(self.parts).is_none()
    }

    pub fn disqualify(&mut self, fault: &Fault) {
        for part in self.parts.iter() {
            self.entrant.faults.insert(part, fault.clone());
        }
    }
}

pub fn samples_so_far(timer: &Timer, samplers: &[Sampler]) -> Measured {
    let active = samplers.iter().filter(|sampler| sampler.is_active());
    Measured {
        parts: timer.parts,
        span: timer.span,
        clock: timer.clock,
        others: timer.setup.other_sides(),
        timed: active.map(|sampler| sampler.samples.clone()).collect(),
        unranked: Vec::new(),
        caveats: Vec::new(),
    }
}
