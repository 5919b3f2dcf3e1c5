//! The samples that a race is ranked on: one call each, in a new process.

use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::sampler::Sampler;
use super::timer::{Time, Timer};
use crate::base::terminal::Spinner;
use crate::process::stopwatch::Stopwatch;
use crate::race::results::Span;
use crate::race::stats::STAGES;

/// With no verdict to give, a steady median is enough.
const ROUNDS_ALONE: usize = 9;

/// The first stage. Its number of rounds is fixed beforehand, because to stop when it looks
/// decided would bias the verdict.
pub fn take(timer: &Timer, samplers: &mut [Sampler], budget: Duration) -> Result<()> {
    let is_alone = samplers.len() == 1;
    let mut running: Vec<_> = samplers.iter_mut().collect();
    running.sort_by_key(|sampler| sampler.expected_cost);
    // The slowest entrants run only once, until the others have room for at least one round.
    loop {
        let round: Duration = running.iter().map(|sampler| sampler.expected_cost).sum();
        if round <= budget {
            let most = if is_alone { ROUNDS_ALONE } else { STAGES[0].rounds };
            return take_rounds(timer, running, most.min(budget.div_duration_f64(round) as usize));
        }
        let slowest = running.pop().expect("an empty round takes no time");
        if can_be_timed_by_its_checked_run(slowest, timer, is_alone) {
            add(slowest, timer, slowest.checked_time);
        } else {
            take_one(slowest, timer, timer.stopwatch()?.as_ref())?;
        }
        slowest.samples.ran_once = true;
    }
}

pub fn take_rounds(timer: &Timer, mut samplers: Vec<&mut Sampler>, rounds: usize) -> Result<()> {
    let id = &timer.setup.today.timed.id;
    let spinner = Spinner::start(format!("{id}, racing"));
    let stopwatch = timer.stopwatch()?;
    for round in 1..=rounds {
        spinner.update(format!("{id}, racing, round {round} of {rounds}"));
        samplers.retain(|sampler| sampler.is_running());
        fastrand::shuffle(&mut samplers);
        for sampler in &mut samplers {
            take_one(sampler, timer, stopwatch.as_ref())?;
        }
        if Instant::now() > timer.deadline {
            break;
        }
    }
    Ok(())
}

/// Both figures of a ratio must be from the same kind of build, and over the same span.
fn can_be_timed_by_its_checked_run(sampler: &Sampler, timer: &Timer, is_alone: bool) -> bool {
    let (solver, timed) = (&sampler.entrant.solver, &sampler.entrant.timed);
    if solver.solution().is_none() {
        return true;
    }
    timer.span != Span::Process && (is_alone || Rc::ptr_eq(&solver.day.program, &timed.program))
}

fn take_one(sampler: &mut Sampler, timer: &Timer, stopwatch: Option<&Stopwatch>) -> Result<()> {
    let started = Instant::now();
    let timed = match stopwatch {
        Some(stopwatch) => timer.whole_process(stopwatch, sampler.entrant),
        None => timer.first_call(&mut timer.start(&sampler.entrant.timed)?, sampler.entrant),
    };
    match timed {
        Ok(time) => add(sampler, timer, time),
        Err(fault) => sampler.disqualify(&fault),
    }
    sampler.spent_on_first_calls += started.elapsed();
    Ok(())
}

fn add(sampler: &mut Sampler, timer: &Timer, time: Time) {
    sampler.samples.first.push(timer.ns_of(time));
    sampler.samples.parse.extend(time.parse);
}
