//! Times each entrant's first call in a new process. Races are ranked by these samples. A round
//! takes one sample from each entrant, in random order.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::budget::split_budget;
use super::sampler::Sampler;
use super::timer::Timer;
use crate::base::system::processor_time_of_children;
use crate::base::terminal::Spinner;
use crate::race::entrant::Entrant;
use crate::race::results::Span;
use crate::race::stats::STAGES;

/// CPU time is not reported for shorter calls, because the noise of process start-up hides it.
pub const MIN_CALL_NS_FOR_CPU_TIME: f64 = 1e6;

/// A sole entrant needs only enough rounds for a stable median.
const SOLO_ROUNDS: usize = 9;
/// Kept low, because each CPU sample needs an extra process and does not affect the ranking.
const MAX_CPU_SAMPLES: usize = 5;
/// One stall can multiply a short call's time. So an entrant gets this many rounds even when over
/// budget, unless it has already used `LONGEST_STALL`.
const MIN_ROUNDS: usize = 3;
const LONGEST_STALL: Duration = Duration::from_millis(100);

/// Takes the rounds that precede the first test for a verdict. Only the budget ends them early,
/// because stopping as soon as the result looks clear would bias the verdict.
pub fn sample(timer: &Timer, samplers: &mut [Sampler], budget: Duration) -> Result<()> {
    let rounds = if samplers.len() == 1 { SOLO_ROUNDS } else { STAGES[0].rounds };
    let needs: Vec<_> =
        samplers.iter().map(|sampler| sampler.expected_cost * rounds as u32).collect();
    for (sampler, share) in samplers.iter_mut().zip(split_budget(budget, &needs)) {
        sampler.first_budget.limit = share;
    }
    take_rounds(timer, samplers.iter_mut().collect(), rounds)
}

pub fn take_rounds(timer: &Timer, mut samplers: Vec<&mut Sampler>, rounds: usize) -> Result<()> {
    let id = &timer.setup.own.timed.id;
    let spinner = Spinner::start(format!("{id}, racing"));
    for round in 1..=rounds {
        samplers.retain(|sampler| sampler.is_active() && can_take_sample(sampler));
        fastrand::shuffle(&mut samplers);
        for sampler in &mut samplers {
            let label = &sampler.entrant.label;
            spinner.update(format!("{id}, round {round} of {rounds}, timing {label}"));
            take_sample(sampler, timer)?;
        }
    }
    Ok(())
}

fn can_take_sample(sampler: &Sampler) -> bool {
    if sampler.entrant.is_saved {
        return false;
    }
    let (budget, taken) = (sampler.first_budget, sampler.samples.first.len());
    budget.has_room(taken) || (taken < MIN_ROUNDS && budget.spent < LONGEST_STALL)
}

pub fn take_sample(sampler: &mut Sampler, timer: &Timer) -> Result<()> {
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
        take_worker_sample(sampler, timer)?;
    }
    sampler.first_budget.spent += started.elapsed();
    Ok(())
}

fn take_worker_sample(sampler: &mut Sampler, timer: &Timer) -> Result<()> {
    let entrant = &*sampler.entrant;
    let (result, cpu_ns) = with_cpu_time(|| {
        let worker = timer.start(&entrant.timed, entrant);
        worker.map(|mut worker| timer.batches(&mut worker, entrant, 1, 1))
    });
    let time = match result? {
        Ok(times) => times[0],
        Err(fault) => {
            sampler.disqualify(&fault);
            return Ok(());
        }
    };
    let ns = time.ns(timer.span);
    if let Some(cpu_ns) = cpu_ns
        && ns >= MIN_CALL_NS_FOR_CPU_TIME
        && sampler.samples.cpu_ns.len() < MAX_CPU_SAMPLES
    {
        let excluded_ns = overhead_ns(timer, entrant)? + time.ns(Span::WithParsing) - ns;
        sampler.samples.cpu_ns.push((cpu_ns - excluded_ns).max(0.0));
    }
    sampler.samples.first.push(time);
    Ok(())
}

/// Returns the result of `work`, and the CPU time of the child processes that it waited for.
fn with_cpu_time<T>(work: impl FnOnce() -> T) -> (T, Option<f64>) {
    let before = processor_time_of_children();
    let result = work();
    let spent = processor_time_of_children().zip(before).map(|(after, before)| after - before);
    (result, spent.map(|time| time.as_nanos() as f64))
}

/// Returns the CPU time of a worker that starts and loads the input, but calls no solution.
fn overhead_ns(timer: &Timer, entrant: &Entrant) -> Result<f64> {
    let (worker, ns) = with_cpu_time(|| {
        timer.start(&entrant.timed, entrant).map(|worker| timer.send_empty_request(worker))
    });
    worker?;
    Ok(ns.unwrap_or(0.0))
}
