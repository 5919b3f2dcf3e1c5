//! The samples that a race is ranked on: one call each, in a new process.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::allowance::share_out;
use super::sampler::Sampler;
use super::timer::Timer;
use crate::base::system::processor_time_of_children;
use crate::base::terminal::Spinner;
use crate::race::entrant::Entrant;
use crate::race::results::Span;
use crate::race::stats::STAGES;

/// The start of a process varies by so much that a shorter call's share in it is unknown.
pub const SHORTEST_CALL_NS: f64 = 1e6;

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
    let needs: Vec<_> =
        samplers.iter().map(|sampler| sampler.expected_cost * rounds as u32).collect();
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
    let (allowance, taken) = (sampler.first_calls, sampler.samples.first.len());
    allowance.has_room(taken) || (taken < ROUNDS_AGAINST_A_STALL && allowance.spent < LONGEST_STALL)
}

pub fn take_one(sampler: &mut Sampler, timer: &Timer) -> Result<()> {
    let started = Instant::now();
    if sampler.samples.entrant.is_program() {
        match timer.whole_process(sampler.entrant) {
            Ok(process) => {
                sampler.samples.first.push(process.time);
                sampler.samples.cpu_ns.extend(process.cpu_ns);
            }
            Err(fault) => sampler.disqualify(&fault),
        }
    } else {
        take_call(sampler, timer)?;
    }
    sampler.first_calls.spent += started.elapsed();
    Ok(())
}

fn take_call(sampler: &mut Sampler, timer: &Timer) -> Result<()> {
    let entrant = &*sampler.entrant;
    let (timed, cpu_ns) = counting(|| {
        let worker = timer.start(&entrant.timed, entrant);
        worker.map(|mut worker| timer.batches(&mut worker, entrant, 1, 1))
    });
    let time = match timed? {
        Ok(times) => times[0],
        Err(fault) => {
            sampler.disqualify(&fault);
            return Ok(());
        }
    };
    let ns = time.ns(timer.span);
    if let Some(cpu_ns) = cpu_ns
        && ns >= SHORTEST_CALL_NS
        && sampler.samples.cpu_ns.len() < PROCESSOR_SAMPLES
    {
        let excluded_ns = overhead_ns(timer, entrant)? + time.ns(Span::WithParsing) - ns;
        sampler.samples.cpu_ns.push((cpu_ns - excluded_ns).max(0.0));
    }
    sampler.samples.first.push(time);
    Ok(())
}

/// Gives what `work` gives, and the processor time of the processes that it has waited for.
pub fn counting<T>(work: impl FnOnce() -> T) -> (T, Option<f64>) {
    let before = processor_time_of_children();
    let result = work();
    let spent = processor_time_of_children().zip(before).map(|(after, before)| after - before);
    (result, spent.map(|time| time.as_nanos() as f64))
}

/// The processor time of a worker that does all but call a solution.
pub fn overhead_ns(timer: &Timer, entrant: &Entrant) -> Result<f64> {
    let (worker, ns) =
        counting(|| timer.start(&entrant.timed, entrant).map(|worker| timer.call_nothing(worker)));
    worker?;
    Ok(ns.unwrap_or(0.0))
}
