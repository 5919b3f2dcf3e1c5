//! The samples that a race is ranked on: one call each, in a new process.

use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::entrant::Code;
use super::measure::Measuring;
use super::results::Span;
use super::stats::STAGES;
use super::timer::Time;
use crate::base::terminal::Spinner;
use crate::process::stopwatch::Stopwatch;

/// With no verdict to give, a steady median is enough.
const ROUNDS_ALONE: usize = 9;

impl Measuring<'_, '_> {
    /// The first stage. Its number of rounds is fixed beforehand, because to stop when it looks
    /// decided would bias the verdict.
    pub fn take_first_calls(&mut self, budget: Duration, deadline: Instant) -> Result<()> {
        let stopwatch = self.stopwatch()?;
        let rounds = self.plan_rounds(budget, stopwatch.as_ref())?;
        self.first_call_rounds(&self.shuffled(), rounds, stopwatch.as_ref(), deadline)
    }

    /// `None` unless whole processes are timed.
    pub fn stopwatch(&self) -> Result<Option<Stopwatch>> {
        let setup = self.timer.setup;
        if self.span != Span::Process {
            return Ok(None);
        }
        Ok(Some(Stopwatch::new(setup.today.timed, &setup.input.text, setup.timeout)?))
    }

    pub fn first_call_rounds(
        &mut self,
        entrants: &[usize],
        rounds: usize,
        stopwatch: Option<&Stopwatch>,
        deadline: Instant,
    ) -> Result<()> {
        let id = &self.timer.setup.today.timed.id;
        let spinner = Spinner::start(format!("{id}, racing"));
        for round in 1..=rounds {
            spinner.update(format!("{id}, racing, round {round} of {rounds}"));
            for index in self.shuffled().into_iter().filter(|index| entrants.contains(index)) {
                let started = Instant::now();
                self.take_first_call(index, stopwatch)?;
                self.costs[index].first_calls += started.elapsed();
            }
            if Instant::now() > deadline {
                break;
            }
        }
        Ok(())
    }

    /// The slowest entrants run only once, until the others have room for at least one round.
    fn plan_rounds(&mut self, budget: Duration, stopwatch: Option<&Stopwatch>) -> Result<usize> {
        let most = if self.entrants.len() == 1 { ROUNDS_ALONE } else { STAGES[0].rounds };
        loop {
            let running = self.shuffled();
            let wall_of = |&index: &usize| self.estimate(index).wall;
            let Some(slowest) = running.iter().copied().max_by_key(wall_of) else { return Ok(0) };
            let affordable = budget.div_duration_f64(running.iter().map(wall_of).sum()) as usize;
            if affordable > 0 {
                return Ok(affordable.min(most));
            }

            if self.can_be_timed_by_its_checked_run(slowest) {
                self.add_first_call(slowest, self.estimate(slowest).time);
            } else {
                self.take_first_call(slowest, stopwatch)?;
            }
            self.samples[slowest].ran_once = true;
        }
    }

    /// Both figures of a ratio must be from the same kind of build, and over the same span.
    fn can_be_timed_by_its_checked_run(&self, index: usize) -> bool {
        match self.entrants[index].code {
            Code::Command(_) => true,
            Code::Solution { .. } if self.span == Span::Process => false,
            Code::Solution { builds, .. } => {
                self.entrants.len() == 1
                    || Rc::ptr_eq(&builds.checked.program, &builds.timed.program)
            }
        }
    }

    fn take_first_call(&mut self, index: usize, stopwatch: Option<&Stopwatch>) -> Result<()> {
        let entrant = &*self.entrants[index];
        let timed = match (stopwatch, entrant.code) {
            (Some(stopwatch), _) => self.timer.whole_process(stopwatch, entrant),
            (None, Code::Solution { builds, .. }) => {
                let mut worker = self.timer.start(builds.timed)?;
                // All entrants are timed in the same way, so the oldest library decides which.
                if self.entrants.iter().any(|entrant| entrant.has_first_library()) {
                    self.timer.single_call(&mut worker, entrant)
                } else {
                    self.timer.batches(&mut worker, entrant, 1, 1).map(|times| times[0])
                }
            }
            (None, Code::Command(_)) => unreachable!("a race with a command has a stopwatch"),
        };
        match timed {
            Ok(time) => self.add_first_call(index, time),
            Err(fault) => self.disqualify(index, &fault),
        }
        Ok(())
    }

    fn add_first_call(&mut self, index: usize, time: Time) {
        let ns = self.ns_of(time);
        self.samples[index].first.push(ns);
        self.samples[index].parse.extend(time.parse);
    }
}
