//! More rounds for the entrants that are still too close to call.

use std::time::Duration;

use anyhow::Result;

use super::hot_calls::Workers;
use super::sampler::{Sampler, samples_so_far};
use super::timer::Timer;
use super::{first_calls, hot_calls};
use crate::race::rank::close_pairs;
use crate::race::results::Basis;
use crate::race::samples::Samples;
use crate::race::stats::STAGES;

pub fn take_later_ones(timer: &Timer, samplers: &mut [Sampler]) -> Result<()> {
    for pair in STAGES.windows(2) {
        let (done, wanted) = (pair[0].rounds, pair[1].rounds - pair[0].rounds);
        let mut close = too_close(timer, samplers, Basis::FirstCall, done);
        let spent = close.iter().map(|sampler| sampler.first_calls.spent).sum();
        if let Some(rounds) = affordable(wanted, spent, done, timer.time_left()) {
            for sampler in &mut close {
                sampler.first_calls.limit = sampler.first_calls.spent + timer.time_left();
            }
            first_calls::take_rounds(timer, close, rounds)?;
        }

        let mut close = too_close(timer, samplers, Basis::Hot, done);
        let spent = close.iter().map(|sampler| sampler.hot_calls.spent).sum();
        if let Some(rounds) = affordable(wanted, spent, done, timer.time_left()) {
            for sampler in &mut close {
                sampler.hot_calls.limit = sampler.hot_calls.spent + timer.time_left();
            }
            hot_calls::take_rounds(timer, close, rounds, Workers::new())?;
        }
    }
    Ok(())
}

/// The entrants of the close pairs in which both have all the `rounds` so far.
///
/// One that has sat out a stage cannot come back, because its rounds would not line up.
fn too_close<'a, 'entrant>(
    timer: &Timer,
    samplers: &'a mut [Sampler<'entrant>],
    basis: Basis,
    rounds: usize,
) -> Vec<&'a mut Sampler<'entrant>> {
    let mut race = samples_so_far(timer, samplers);
    for sampler in samplers.iter() {
        sampler.entrant.set_aside_if_at_fault(&mut race);
    }
    let rounds_of = |it: &Samples| if basis == Basis::Hot { it.hot.len() } else { it.rounds() };
    let has_all_rounds = |name: &String| {
        race.timed.iter().any(|it| it.entry.name == *name && rounds_of(it) == rounds)
    };
    let mut names = Vec::new();
    for pair in close_pairs(&race) {
        if (pair.basis == Basis::Hot) == (basis == Basis::Hot)
            && pair.names.iter().all(has_all_rounds)
        {
            names.extend(pair.names);
        }
    }
    samplers.iter_mut().filter(|sampler| names.contains(&sampler.samples.entry.name)).collect()
}

/// How many of the `wanted` rounds fit in the time, given that `done` rounds have `spent` theirs.
///
/// A later stage has a smaller share of the error rate, so a few more rounds would not pay.
fn affordable(wanted: usize, spent: Duration, done: usize, time_left: Duration) -> Option<usize> {
    let rounds = (time_left.div_duration_f64(spent) * done as f64) as usize;
    (!spent.is_zero() && rounds >= done / 3).then_some(rounds.min(wanted))
}
