//! Measures each entrant's hot time, and counts its allocations. A worker times batches of repeated
//! calls, and each round's sample is the time per call in the median batch.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use tinsel::internal::{Record, Request};

use super::budget::split_budget;
use super::sampler::Sampler;
use super::timer::Timer;
use crate::base::terminal::Spinner;
use crate::process::Worker;
use crate::race::results::{Basis, FaultKind, Heap, Span};
use crate::race::samples::CallTime;
use crate::race::setup::Overtime;
use crate::race::stats::{MIN_ROUNDS_FOR_INTERVAL, STAGES};

/// A batch is short, so that its parsed values stay in the cache and few batches are preempted.
const BATCH_NS: f64 = 30_000.0;
/// The limit, including parsing, for a batch that is enlarged to suit the clock's resolution.
const MAX_BATCH_NS: f64 = 2_000_000.0;
/// The time of an empty function, which bounds how many calls a batch can need.
const EMPTY_CALL_NS: f64 = 2.0;
/// These batches only warm up the caches and the branch predictor, and are discarded.
const WARM_UP_BATCHES: usize = 2;
const BATCHES: usize = 7;
/// If overtime is allowed, allocations are counted for calls up to this long, even over budget.
const MAX_COUNTED_CALL: Duration = Duration::from_secs(5);

/// Workers by executable. A build's solutions share a process, so its quirks affect all equally.
pub type Workers = BTreeMap<PathBuf, Worker>;

/// Takes as many rounds of hot samples as fit. Skips an entrant if not even a few rounds do.
pub fn sample(timer: &Timer, samplers: &mut [Sampler]) -> Result<()> {
    let id = &timer.setup.own.timed.id;
    let spinner = Spinner::start(format!("{id}, racing hot"));
    let max_rounds = if samplers.len() == 1 { MIN_ROUNDS_FOR_INTERVAL } else { STAGES[0].rounds };
    let calls_for_a_few_rounds = 3 * BATCHES * samplers.len();
    let mut workers = Workers::new();
    let mut calibrated = Vec::new();
    let mut needs = Vec::new();
    for sampler in samplers.iter_mut().filter(|sampler| sampler.is_active()) {
        spinner.update(format!("{id}, racing hot, timing {}", sampler.entrant.label));
        // The last version's hot time is never shown, so it matters only for short calls.
        let is_needed = !sampler.samples.is_last_race() || is_short(sampler, timer);
        if !sampler.samples.entrant.is_program()
            && is_needed
            && has_time_for(calls_for_a_few_rounds, sampler, timer)
            && let Some(batch_ns) = calibrate_batch_size(sampler, timer, &mut workers)?
        {
            needs.push(Duration::from_nanos(batch_ns as u64) * (BATCHES * max_rounds) as u32);
            calibrated.push(sampler);
        }
    }
    for (sampler, share) in calibrated.iter_mut().zip(split_budget(timer.time_left(), &needs)) {
        sampler.hot_budget.limit = share;
    }
    take_rounds(timer, calibrated, max_rounds, workers)
}

pub fn take_rounds(
    timer: &Timer,
    mut samplers: Vec<&mut Sampler>,
    rounds: usize,
    mut workers: Workers,
) -> Result<()> {
    let has_other_side = samplers.iter().any(|sampler| !sampler.entrant.side.is_own());
    let may_affect_ranking =
        has_other_side && samplers.iter().any(|sampler| is_short(sampler, timer));
    let id = &timer.setup.own.timed.id;
    let spinner = Spinner::start(format!("{id}, racing hot"));
    for _ in 0..rounds {
        if may_affect_ranking {
            // Restart the workers, so that one process's quirks don't look like a real difference.
            workers.clear();
        }
        samplers.retain(|sampler| sampler.is_active() && !sampler.entrant.fails_when_called_again);
        samplers.retain(|sampler| sampler.hot_budget.has_room(sampler.samples.hot.len()));
        fastrand::shuffle(&mut samplers);
        for sampler in &mut samplers {
            spinner.update(format!("{id}, racing hot, timing {}", sampler.entrant.label));
            let started = Instant::now();
            let calls = sampler.samples.calls_per_batch;
            if let Some(mut batches) = run_batches(sampler, timer, &mut workers, calls, BATCHES)? {
                let warm = &mut batches[WARM_UP_BATCHES..];
                warm.sort_by(|a, b| a.ns(timer.span).total_cmp(&b.ns(timer.span)));
                sampler.samples.hot.push(warm[warm.len() / 2]);
            }
            sampler.hot_budget.spent += started.elapsed();
        }
    }
    Ok(())
}

/// Whether the entrant's first calls may be too short for the clock to compare.
fn is_short(sampler: &Sampler, timer: &Timer) -> bool {
    sampler.samples.median_ns(Basis::FirstCall, timer.span)
        < 2.0 * timer.clock.shortest_reading_ns()
}

/// Sets the entrant's `calls_per_batch`, and returns the estimated time of one batch.
fn calibrate_batch_size(
    sampler: &mut Sampler,
    timer: &Timer,
    workers: &mut Workers,
) -> Result<Option<f64>> {
    let shortest_reading = timer.clock.shortest_reading_ns();
    let mut calls = 1.0;
    let mut call_ns = 0.0;
    // A single call may be too short for the clock, so the first size is only a guess.
    for _ in 0..2 {
        let Some(batches) = run_batches(sampler, timer, workers, calls as u64, 3)? else {
            return Ok(None);
        };
        call_ns = batches[2].ns(Span::WithParsing).max(1.0);
        let calls_for_the_clock = 2.0 * shortest_reading / batches[2].ns(timer.span).max(1.0);
        let wanted = (BATCH_NS / call_ns).max(calls_for_the_clock.min(MAX_BATCH_NS / call_ns));
        calls = wanted.min(shortest_reading / EMPTY_CALL_NS).ceil();
    }
    sampler.samples.calls_per_batch = calls as u64;
    Ok(Some(calls * call_ns))
}

/// Returns `None` if the entrant failed, which ends its hot calls.
fn run_batches(
    sampler: &mut Sampler,
    timer: &Timer,
    workers: &mut Workers,
    calls: u64,
    batches: usize,
) -> Result<Option<Vec<CallTime>>> {
    let day = &sampler.entrant.timed;
    let mut worker = match workers.remove(&day.program.path) {
        Some(worker) => worker,
        None => timer.start(day, sampler.entrant)?,
    };
    let mut fault = match timer.batches(&mut worker, sampler.entrant, calls, batches) {
        Ok(times) => {
            workers.insert(day.program.path.clone(), worker);
            return Ok(Some(times));
        }
        Err(fault) => fault,
    };

    sampler.samples.hot.clear();
    if fault.kind == FaultKind::DiffersWhenTimed {
        fault.reason += "; it may depend on state left by an earlier call in the same process";
        sampler.disqualify(&fault);
    } else {
        // Failing on a second call in one process is not a wrong answer.
        sampler.entrant.fails_when_called_again = true;
    }
    Ok(None)
}

/// Uses the build that checks answers, so that the timed build can keep the system allocator.
pub fn count_allocations(timer: &Timer, samplers: &mut [Sampler]) -> Result<()> {
    let count = samplers.len();
    for sampler in samplers.iter_mut().filter(|sampler| sampler.is_active()) {
        let may_overrun =
            timer.setup.overtime != Overtime::Never && sampler.call_time <= MAX_COUNTED_CALL;
        if sampler.samples.is_last_race() || !(may_overrun || has_time_for(count, sampler, timer)) {
            continue;
        }
        let solver = &sampler.entrant.solver;
        let Some(solution) = solver.solution() else { continue };
        let (id, label) = (&solver.day.id, &sampler.entrant.label);
        let _spinner = Spinner::start(format!("{id}, counting allocations of {label}"));
        let mut worker = timer.start(&solver.day, sampler.entrant)?;
        worker.send(&Request::Count {
            solution: solution.name.clone(),
            parts: timer.parts,
            with_parse: timer.span != Span::WithoutParsing,
        });
        let records = worker.reply(timer.setup.timeout);
        if let Ok(&[Record::Counted { allocations, peak_bytes }]) = records.as_deref() {
            sampler.samples.heap = Some(Heap { allocations, peak_bytes });
        }
    }
    Ok(())
}

fn has_time_for(calls: usize, sampler: &Sampler, timer: &Timer) -> bool {
    sampler.call_time * calls as u32 <= timer.time_left()
}
