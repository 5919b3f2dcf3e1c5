//! Takes the samples of one race.

use std::time::{Duration, Instant};

use anyhow::Result;
use tinsel::internal::Parts;

use super::clock::Clock;
use super::entrant::{Code, Entrant};
use super::results::{Caveat, Fault, Side, Span};
use super::samples::{Measured, Samples, Unranked};
use super::setup::Setup;
use super::timer::{Time, Timer};

/// The part of a race's time that goes to first calls, where there are hot calls too.
const FIRST_CALL_SHARE: f64 = 0.7;

/// A race while it is being measured.
pub struct Measuring<'a, 'code> {
    pub timer: Timer<'a>,
    pub span: Span,
    pub clock: Clock,
    /// The entrants that had no fault when the race began.
    pub entrants: Vec<&'a mut Entrant<'code>>,
    /// Their samples, in the same order.
    pub samples: Vec<Samples>,
    pub costs: Vec<Cost>,
    pub notes: Vec<String>,
}

/// How long it has taken to get an entrant's samples of each kind.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub first_calls: Duration,
    pub hot_calls: Duration,
}

/// What an entrant's checked run says about the cost of one more.
#[derive(Clone, Copy)]
pub struct Estimate {
    /// With the start of its process.
    pub wall: Duration,
    pub time: Time,
}

impl<'a, 'code> Measuring<'a, 'code> {
    /// A fault that shows under the clock is added to its entrant.
    pub fn run(
        setup: &'a Setup<'a>,
        all: &'a mut [Entrant<'code>],
        parts: Parts,
        budget: Duration,
    ) -> Result<Measured> {
        let deadline = Instant::now() + budget;
        let disagrees = all
            .iter()
            .any(|it| matches!(it.side, Side::Against { .. }) && it.fault_in(parts).is_some());
        let mut race = Self::new(Timer { setup, parts }, all);
        if let Some(against) = setup.against
            && let Some(calls) = against.calls
            && disagrees
        {
            race.notes.push(format!("In {}, tinsel calls {calls}.", against.label));
        }
        if race.span == Span::Process {
            race.take_first_calls(budget, deadline)?;
        } else {
            race.take_first_calls(budget.mul_f64(FIRST_CALL_SHARE), deadline)?;
            race.count_allocations(deadline)?;
            race.take_hot_calls(deadline)?;
        }
        race.take_later_stages(deadline)?;
        race.note_differences();
        Ok(race.so_far())
    }

    pub fn so_far(&self) -> Measured {
        let against = self.timer.setup.against;
        Measured {
            parts: self.timer.parts,
            span: self.span,
            clock: self.clock,
            against: against.map(|against| against.label.to_owned()),
            absence: against.and_then(|against| against.absence).map(str::to_owned),
            timed: self.samples.clone(),
            unranked: Vec::new(),
            caveats: self.caveats(),
            notes: self.notes.clone(),
        }
    }

    fn new(timer: Timer<'a>, all: &'a mut [Entrant<'code>]) -> Self {
        let parts = timer.parts;
        let mut entrants: Vec<_> = all.iter_mut().collect();
        entrants
            .retain(|entrant| entrant.is_entered_in(parts) && entrant.fault_in(parts).is_none());

        let span = if entrants.iter().any(|entrant| matches!(entrant.code, Code::Command(_))) {
            Span::Process
        } else if entrants.iter().all(|entrant| entrant.uses_todays_parser(parts)) {
            Span::WithoutParsing
        } else {
            Span::WithParsing
        };
        let mut samples = Vec::new();
        for entrant in &entrants {
            let owner = match (&entrant.side, timer.setup.against) {
                (Side::Command, _) => Some(entrant.name.clone()),
                (Side::Against { .. }, Some(it)) if it.is_folder => Some(it.label.to_owned()),
                _ => None,
            };
            samples.push(Samples::new(entrant.entry(parts), owner));
        }
        let costs = vec![Cost::default(); entrants.len()];
        Self { timer, span, clock: Clock::measured(), entrants, samples, costs, notes: Vec::new() }
    }

    pub fn estimate(&self, index: usize) -> Estimate {
        let (entrant, parts) = (&self.entrants[index], self.timer.parts);
        let mut estimate = Estimate { wall: entrant.checked_wall, time: Time::default() };
        for (&part, outcome) in &entrant.checked.parts {
            let ns = outcome.ns().unwrap_or(0);
            if parts.contains(part) {
                estimate.time.solve += ns as f64;
            } else {
                estimate.wall = estimate.wall.saturating_sub(Duration::from_nanos(ns));
            }
        }
        if let Code::Solution { solution, .. } = entrant.code
            && solution.needs_parse(parts)
        {
            estimate.time.parse = entrant.checked.parse_ns.map(|ns| ns as f64);
        }
        estimate
    }

    /// As much of a call's time as this race is about.
    pub fn ns_of(&self, time: Time) -> f64 {
        if self.span == Span::WithoutParsing { time.solve } else { time.total() }
    }

    pub fn is_running(&self, index: usize) -> bool {
        self.entrants[index].fault_in(self.timer.parts).is_none() && !self.samples[index].ran_once
    }

    /// The indices of the entrants that are still being measured, in a new order.
    pub fn shuffled(&self) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.entrants.len()).collect();
        order.retain(|&index| self.is_running(index));
        fastrand::shuffle(&mut order);
        order
    }

    pub fn disqualify(&mut self, index: usize, fault: &Fault) {
        for part in self.timer.parts.iter() {
            self.entrants[index].faults.insert(part, fault.clone());
        }
    }

    fn caveats(&self) -> Vec<Caveat> {
        let mut caveats = Vec::new();
        for entrant in self.entrants.iter().filter(|entrant| entrant.checked.printed.lines > 0) {
            caveats.push(Caveat::Prints(entrant.name.clone()));
        }
        caveats
    }

    fn note_differences(&mut self) {
        let mut has_first_library = false;
        for (entrant, samples) in self.entrants.iter().zip(&self.samples) {
            has_first_library |= entrant.has_first_library() && !samples.hot.is_empty();
        }
        if has_first_library {
            self.notes.push(
                "The library of tinsel 0.1 is in this race: of its hot calls, only one after each \
                 batch has its answer checked."
                    .to_owned(),
            );
        }
        let Some(against) = self.timer.setup.against else { return };
        if !against.differences.is_empty() {
            let (label, differences) = (against.label, against.differences.join("; "));
            self.notes.push(format!("{label} is not built as today's code is: {differences}."));
        }
    }
}

/// Takes the times of every entrant with a fault out of a race, and lists it as unranked.
pub fn set_aside_faults<'a>(race: &mut Measured, entrants: impl Iterator<Item = &'a Entrant<'a>>) {
    for entrant in entrants.filter(|entrant| entrant.is_entered_in(race.parts)) {
        if let Some(fault) = entrant.fault_in(race.parts) {
            race.timed.retain(|samples| samples.entry.name != entrant.name);
            race.unranked.push(Unranked { entry: entrant.entry(race.parts), fault: fault.clone() });
        }
    }
}
