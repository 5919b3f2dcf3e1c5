//! Takes the samples of one race. It times first calls (each in a new process), then hot calls
//! (repeated in one process), and then takes more rounds for pairs that are too close to call.

mod budget;
mod first_calls;
mod hot_calls;
pub mod rivals_time;
mod sampler;
mod stages;
mod timer;

use std::time::{Duration, Instant};

use anyhow::Result;
use tinsel::internal::Parts;

use super::clock::Resolution;
use super::entrant::Entrant;
use super::results::{Basis, Caveat, Span};
use super::samples::{Measured, Samples};
use super::setup::Setup;
use super::stats::MIN_ROUNDS_FOR_INTERVAL;
use crate::opponent::SideKind;
use sampler::{Sampler, samples_so_far};
use timer::Timer;

/// The share of a race's time that goes to first calls, and not to hot ones.
const FIRST_CALL_SHARE: f64 = 0.7;
/// The share of the budget that is used if there is only one entrant.
const SOLO_SHARE: f64 = 0.3;

/// Measures the race for `parts`. A fault in a timed call is recorded on its entrant.
///
/// `both_parts` is the day's race for both parts, if that has been measured.
pub fn measure(
    setup: &Setup,
    all: &mut [Entrant],
    parts: Parts,
    budget: Duration,
    both_parts: Option<&Measured>,
) -> Result<Measured> {
    let mut entrants: Vec<_> = all.iter_mut().collect();
    entrants.retain(|entrant| entrant.is_entered_in(parts) && entrant.fault_in(parts).is_none());
    let budget = if entrants.len() == 1 { budget.mul_f64(SOLO_SHARE) } else { budget };
    let (span, deadline) = (span_of(setup, &entrants, parts), Instant::now() + budget);
    let mut timer = Timer { setup, parts, span, clock: Resolution::measured(), deadline };
    let mut samplers = Vec::new();
    for entrant in entrants {
        let mut sampler = Sampler::new(entrant, &timer);
        if let count @ 1.. = sampler.entrant.solver.process_count(parts) {
            sampler.samples.start_up_ns = count as f64 * timer.start_up_ns()?;
        }
        samplers.push(sampler);
    }

    match both_parts {
        Some(both_parts) if is_slow_and_alone(&samplers, both_parts, budget) => {
            reuse_times(both_parts, &mut samplers, parts);
        }
        _ => first_calls::sample(&timer, &mut samplers, budget.mul_f64(FIRST_CALL_SHARE))?,
    }
    if both_parts.is_none() {
        stages::take_overtime(&timer, &mut samplers)?;
    }
    for Sampler { first_budget, .. } in &samplers {
        // Don't let a slow entrant's overrun shorten the others' hot calls.
        timer.deadline += first_budget.spent.saturating_sub(first_budget.limit);
    }
    hot_calls::count_allocations(&timer, &mut samplers)?;
    hot_calls::sample(&timer, &mut samplers)?;
    stages::take_later_stages(&timer, &mut samplers)?;

    let mut race = samples_so_far(&timer, &samplers);
    for samples in race.timed.iter_mut().filter(|samples| !samples.entrant.is_program()) {
        // A short call has a CPU sample only if it stalled, so the sample is misleading.
        if samples.median_ns(Basis::FirstCall, span) < first_calls::MIN_CALL_NS_FOR_CPU_TIME {
            samples.cpu_ns.clear();
        }
    }
    for Sampler { entrant, samples, .. } in &samplers {
        if entrant.checked.printed.lines > 0 && !samples.is_last_race() {
            race.caveats.push(Caveat::Prints(entrant.label.clone()));
        }
    }
    Ok(race)
}

/// Parsing is excluded only in a one-part race in which all entrants share the user's parser.
fn span_of(setup: &Setup, entrants: &[&mut Entrant], parts: Parts) -> Span {
    let shares_parser = |entrant: &&mut Entrant| {
        entrant.uses_own_parser(parts) || entrant.side.kind == SideKind::LastRace
    };
    if parts != Parts::Both && setup.opponents.is_empty() && entrants.iter().all(shares_parser) {
        Span::WithoutParsing
    } else {
        Span::WithParsing
    }
}

/// Whether a part has no rival to be compared with, and is too slow to be worth timing again.
fn is_slow_and_alone(samplers: &[Sampler], both_parts: &Measured, budget: Duration) -> bool {
    let cost: Duration = samplers.iter().map(|sampler| sampler.call_time).sum();
    let is_main = |samples: &Samples| samples.entrant.is_main();
    cost * MIN_ROUNDS_FOR_INTERVAL as u32 > budget
        && both_parts.timed.iter().any(is_main)
        && samplers
            .iter()
            .all(|sampler| is_main(&sampler.samples) || sampler.samples.is_last_race())
}

fn reuse_times(both_parts: &Measured, samplers: &mut Vec<Sampler>, parts: Parts) {
    for Sampler { samples, .. } in samplers.iter_mut() {
        if let Some(both) =
            both_parts.timed.iter().find(|other| other.entrant.name == samples.entrant.name)
        {
            samples.first = both.first.iter().map(|call| call.only(parts)).collect();
            samples.is_reused = true;
        }
    }
    samplers.retain(|sampler| sampler.samples.is_reused);
}
