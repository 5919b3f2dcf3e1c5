//! The samples that a race is ranked on: one call each, in a new process.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::allowance::share_out;
use super::processor::{self, counting};
use super::sampler::Sampler;
use super::timer::{Time, Timer};
use crate::base::terminal::Spinner;
use crate::race::stats::STAGES;

/// With no verdict to give, a steady median is enough.
const ROUNDS_ALONE: usize = 9;
/// Each takes one more process, and decides no verdict.
const PROCESSOR_SAMPLES: usize = 5;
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
    }
    take_rounds(timer, samplers.iter_mut().collect(), rounds)
}

pub fn take_rounds(timer: &Timer, mut samplers: Vec<&mut Sampler>, rounds: usize) -> Result<()> {
    let id = &timer.setup.today.timed.id;
    let spinner = Spinner::start(format!("{id}, racing"));
    for round in 1..=rounds {
        spinner.update(format!("{id}, racing, round {round} of {rounds}"));
        samplers.retain(|sampler| sampler.is_running() && has_room(sampler));
        fastrand::shuffle(&mut samplers);
        for sampler in &mut samplers {
            take_one(sampler, timer)?;
        }
    }
    Ok(())
}

fn has_room(sampler: &Sampler) -> bool {
    let (allowance, taken) = (sampler.first_calls, sampler.samples.rounds());
    allowance.has_room(taken) || (taken < ROUNDS_AGAINST_A_STALL && allowance.spent < LONGEST_STALL)
}

fn take_one(sampler: &mut Sampler, timer: &Timer) -> Result<()> {
    let started = Instant::now();
    if !sampler.entrant.side.is_command() {
        take_call(sampler, timer)?;
    }
    if timer.has_commands && sampler.is_running() {
        match timer.whole_process(sampler.entrant) {
            Ok(time) => {
                sampler.samples.process.push(time.ns);
                sampler.samples.cpu.extend(time.cpu_ns);
            }
            Err(fault) => sampler.disqualify(&fault),
        }
    }
    sampler.first_calls.spent += started.elapsed();
    Ok(())
}

fn take_call(sampler: &mut Sampler, timer: &Timer) -> Result<()> {
    let entrant = &*sampler.entrant;
    let (timed, cpu_ns) = counting(|| {
        timer
            .start(&entrant.timed, entrant)
            .map(|mut worker| timer.first_call(&mut worker, entrant))
    });
    let time = match timed? {
        Ok(time) => time,
        Err(fault) => {
            sampler.disqualify(&fault);
            return Ok(());
        }
    };
    // Beside a command, the processor time is that of the whole process.
    if let Some(cpu_ns) = cpu_ns
        && timer.ns_of(time) >= processor::SHORTEST_CALL_NS
        && !timer.has_commands
        && sampler.samples.cpu.len() < PROCESSOR_SAMPLES
    {
        let left_out = processor::overhead_ns(timer, entrant)? + time.total() - timer.ns_of(time);
        sampler.samples.cpu.push((cpu_ns - left_out).max(0.0));
    }
    add(sampler, timer, time);
    Ok(())
}

pub fn add(sampler: &mut Sampler, timer: &Timer, time: Time) {
    sampler.samples.first.push(timer.ns_of(time));
    sampler.samples.parse.extend(time.parse);
}
