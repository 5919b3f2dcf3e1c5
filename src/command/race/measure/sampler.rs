//! One entrant, while its samples for one race are being taken.

use std::time::Duration;

use tinsel::internal::Parts;

use super::allowance::Allowance;
use super::timer::Timer;
use crate::race::entrant::Entrant;
use crate::race::results::{Fault, Span};
use crate::race::samples::{CallTime, Measured, Samples};

pub struct Sampler<'a> {
    pub entrant: &'a mut Entrant,
    pub samples: Samples,
    /// How long a call took in the checked run.
    pub call_time: Duration,
    /// The expected cost of one more first call, including the start of its process.
    pub expected_cost: Duration,
    pub first_calls: Allowance,
    pub hot_calls: Allowance,
    parts: Parts,
}

impl<'a> Sampler<'a> {
    pub fn new(entrant: &'a mut Entrant, timer: &Timer) -> Self {
        let parts = timer.parts;
        let duration = |time: CallTime| Duration::from_nanos(time.ns(Span::WithParsing) as u64);
        let checked = CallTime::of_run(&entrant.checked);
        let call_time = duration(checked.only(parts));
        let mut expected_cost = call_time;
        // A program's checked run may have included a build or a retry.
        if entrant.solver.solution().is_some() {
            expected_cost += entrant.checked_wall.saturating_sub(duration(checked));
        }
        let mut samples = Samples::new(entrant.info(parts));
        samples.may_include_other_part =
            entrant.is_one_pass && timer.setup.parts != timer.setup.today.checked.parts;
        let (first_calls, hot_calls) = Default::default();
        Self { samples, entrant, call_time, expected_cost, first_calls, hot_calls, parts }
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

/// The samples of those that are still running.
pub fn samples_so_far(timer: &Timer, samplers: &[Sampler]) -> Measured {
    let running = samplers.iter().filter(|sampler| sampler.is_running());
    Measured {
        parts: timer.parts,
        span: timer.span,
        clock: timer.clock,
        others: timer.setup.other_sides(),
        timed: running.map(|sampler| sampler.samples.clone()).collect(),
        unranked: Vec::new(),
        caveats: Vec::new(),
    }
}
