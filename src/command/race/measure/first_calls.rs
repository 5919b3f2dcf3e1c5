//! The samples that a race is ranked on: one call each, in a new process.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::allowance::share_out;
use super::sampler::Sampler;
use super::timer::{Time, Timer};
use crate::base::terminal::Spinner;
use crate::process::stopwatch::Stopwatch;
use crate::race::stats::STAGES;

/// With no verdict to give, a steady median is enough.
const ROUNDS_ALONE: usize = 9;
/// One stall can make a short call look many times as long. So even beyond its allowance, an
/// entrant gets this many rounds, unless they have taken this long.
const ROUNDS_AGAINST_A_STALL: usize = 3;
const LONGEST_STALL: Duration = Duration::from_millis(100);

/// The first stage. It ends by the time that has passed, because to stop when it looks decided
/// would bias the verdict.
pub fn take(timer: &Timer, samplers: &mut [Sampler], budget: Duration) -> Result<()> {
    let rounds = if samplers.len() == 1 { ROUNDS_ALONE } else { STAGES[0].rounds };
    let needs: Vec<_> = samplers.iter().map(|it| it.expected_cost * rounds as u32).collect();
    for (sampler, share) in samplers.iter_mut().zip(share_out(budget, &needs)) {
        sampler.first_calls.limit = share;
        // A command's checked run was like any other, and a slow one has no time for a second.
        if sampler.entrant.side.is_command() && sampler.expected_cost > share.max(LONGEST_STALL) {
            sampler.samples.process.push(sampler.checked_time.solve);
            sampler.first_calls.spent = sampler.expected_cost;
        }
    }
    take_rounds(timer, samplers.iter_mut().collect(), rounds)
}

pub fn take_rounds(timer: &Timer, mut samplers: Vec<&mut Sampler>, rounds: usize) -> Result<()> {
    let id = &timer.setup.today.timed.id;
    let spinner = Spinner::start(format!("{id}, racing"));
    let stopwatch = timer.stopwatch()?;
    for round in 1..=rounds {
        spinner.update(format!("{id}, racing, round {round} of {rounds}"));
        samplers.retain(|sampler| sampler.is_running() && has_room(sampler));
        fastrand::shuffle(&mut samplers);
        for sampler in &mut samplers {
            take_one(sampler, timer, stopwatch.as_ref())?;
        }
    }
    Ok(())
}

fn has_room(sampler: &Sampler) -> bool {
    let (allowance, taken) = (sampler.first_calls, sampler.samples.rounds());
    allowance.has_room(taken) || (taken < ROUNDS_AGAINST_A_STALL && allowance.spent < LONGEST_STALL)
}

fn take_one(sampler: &mut Sampler, timer: &Timer, stopwatch: Option<&Stopwatch>) -> Result<()> {
    let started = Instant::now();
    if !sampler.entrant.side.is_command() {
        match timer.first_call(&mut timer.start(&sampler.entrant.timed)?, sampler.entrant) {
            Ok(time) => add(sampler, timer, time),
            Err(fault) => sampler.disqualify(&fault),
        }
    }
    if let Some(stopwatch) = stopwatch.filter(|_| sampler.is_running()) {
        match timer.whole_process(stopwatch, sampler.entrant) {
            Ok(time) => sampler.samples.process.push(time.solve),
            Err(fault) => sampler.disqualify(&fault),
        }
    }
    sampler.first_calls.spent += started.elapsed();
    Ok(())
}

pub fn add(sampler: &mut Sampler, timer: &Timer, time: Time) {
    sampler.samples.first.push(timer.ns_of(time));
    sampler.samples.parse.extend(time.parse);
}
