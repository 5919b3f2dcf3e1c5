//! Takes the samples of one race.

mod allowance;
mod first_calls;
mod hot_calls;
mod processor;
pub mod rivals_time;
mod sampler;
mod stages;
mod timer;

use std::time::{Duration, Instant};

use anyhow::Result;
use tinsel::internal::Parts;

use super::entrant::Entrant;
use super::results::Caveat;
use super::samples::Measured;
use super::setup::{OpponentsDay, Setup};
use super::side::Side;
use sampler::{Sampler, samples_so_far};
use timer::Timer;

/// The part of a race's time that goes to first calls, and not to hot ones.
const FIRST_CALL_SHARE: f64 = 0.7;
/// With nobody to beat, an entrant takes only this part of the time.
const SHARE_ALONE: f64 = 0.3;

/// A fault that shows under the clock is added to its entrant.
pub fn measure(
    setup: &Setup,
    all: &mut [Entrant],
    parts: Parts,
    budget: Duration,
) -> Result<Measured> {
    let is_at_fault = |entrant: &Entrant| entrant.fault_in(parts).is_some();
    let at_fault: Vec<_> =
        all.iter().filter(|it| is_at_fault(it)).map(|it| it.side.clone()).collect();
    let is_widest = parts == Parts::Both || !all.iter().any(|it| it.is_entered_in(Parts::Both));
    let mut entrants: Vec<_> = all.iter_mut().collect();
    entrants.retain(|entrant| entrant.is_entered_in(parts) && !is_at_fault(entrant));
    let time = if entrants.len() == 1 { budget.mul_f64(SHARE_ALONE) } else { budget };
    let mut timer = Timer::new(setup, parts, &entrants, Instant::now() + time);
    let mut samplers: Vec<_> = entrants.into_iter().map(|it| Sampler::new(it, &timer)).collect();

    if let [alone] = &mut samplers[..]
        && alone.expected_cost > budget
        && !timer.has_commands
        && !(setup.is_new_version && is_widest && alone.entrant.is_main())
    {
        // Its time goes into no ratio, so it is not worth a second run to have it without checks.
        first_calls::add(alone, &timer, alone.checked_time);
        alone.samples.has_checks = true;
    } else {
        first_calls::take(&timer, &mut samplers, time.mul_f64(FIRST_CALL_SHARE))?;
    }
    for Sampler { first_calls, .. } in &samplers {
        // What a slow entrant has overdrawn is not taken from the others' hot calls.
        timer.deadline += first_calls.spent.saturating_sub(first_calls.limit);
    }
    hot_calls::count_allocations(&timer, &mut samplers)?;
    hot_calls::take(&timer, &mut samplers)?;
    stages::take_later_ones(&timer, &mut samplers)?;

    let mut race = samples_so_far(&timer, &samplers);
    for samples in &mut race.timed {
        // Of a short call, only one that has stalled has a processor time.
        if !timer.has_commands && samples.first_ns() < processor::SHORTEST_CALL_NS {
            samples.cpu.clear();
        }
    }
    for Sampler { entrant, .. } in &samplers {
        if entrant.checked.printed.lines > 0 {
            race.caveats.push(Caveat::Prints(entrant.solver.name.clone()));
        }
    }
    race.notes = notes(setup, &samplers, &at_fault);
    Ok(race)
}

/// Takes only the samples that compare two entrants.
pub fn measure_pair(
    setup: &Setup,
    pair: [&mut Entrant; 2],
    parts: Parts,
    time: Duration,
) -> Result<Measured> {
    let timer = Timer::new(setup, parts, &pair, Instant::now() + time);
    let mut samplers = pair.map(|entrant| Sampler::new(entrant, &timer));
    first_calls::take(&timer, &mut samplers, time)?;
    if samplers.iter().any(|it| it.samples.first_ns() < timer.clock.shortest_reading_ns()) {
        hot_calls::take(&timer, &mut samplers)?;
    }
    stages::take_later_ones(&timer, &mut samplers)?;
    Ok(samples_so_far(&timer, &samplers))
}

/// Whatever was not built or measured alike, or not checked in full.
fn notes(setup: &Setup, samplers: &[Sampler], at_fault: &[Side]) -> Vec<String> {
    let mut notes = Vec::new();
    if setup.solutions.is_empty() {
        notes.extend(setup.today.checked.note_on_slow());
    }
    for sampler in samplers.iter().filter(|sampler| sampler.fails_when_called_again) {
        let name = &sampler.entrant.solver.name;
        notes.push(format!("{name} fails when it is called again, and has no hot time."));
    }
    for OpponentsDay { opponent, .. } in &setup.opponents {
        let (label, differences) = (&opponent.label, opponent.differences().join("; "));
        if at_fault.contains(&Side::of(opponent))
            && let Some(calls) = opponent.calls.get(&setup.today.timed.id)
        {
            notes.push(format!("In {label}, tinsel calls {calls}."));
        }
        if !differences.is_empty() {
            notes.push(format!("{label} is not built as today's code is: {differences}."));
        }
    }
    notes
}
