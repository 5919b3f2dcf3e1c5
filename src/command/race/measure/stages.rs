//! Takes extra rounds for pairs of entrants that have no verdict yet. Overtime exceeds the budget
//! to get a first verdict. Later stages spend leftover budget on pairs that are too close to call.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::hot_calls::Workers;
use super::sampler::{Sampler, samples_so_far};
use super::timer::Timer;
use super::{first_calls, hot_calls};
use crate::base::terminal::Spinner;
use crate::race::rank::{OpenPair, open_pairs, rank};
use crate::race::results::{Basis, SinceLast};
use crate::race::setup::Overtime;
use crate::race::stats::{Gap, STAGES};

/// A pair whose times differ by this factor gets overtime, within the two limits below.
const CLEAR_GAP: f64 = 1.3;
const ROUNDS_FOR_CLEAR_GAP: usize = 12;
const TIME_FOR_CLEAR_GAP: Duration = Duration::from_secs(30);
/// If a round takes this long, an interim result is shown while the user waits.
const SLOW_ROUND_NS: f64 = 50e6;

/// Adds one round at a time beyond the budget, if that was too short for the first stage.
pub fn take_overtime(timer: &Timer, samplers: &mut [Sampler]) -> Result<()> {
    let started = Instant::now();
    let mut has_reported = false;
    loop {
        let race = samples_so_far(timer, samplers);
        let mut names = Vec::new();
        for pair in open_pairs(&race).iter().filter(|pair| pair.basis == Basis::FirstCall) {
            let members =
                race.timed.iter().filter(|samples| pair.names.contains(&samples.entrant.name));
            let rounds = members.clone().map(|samples| samples.first.len()).min().unwrap_or(0);
            let includes_last_race = members.clone().any(|samples| samples.is_last_race());
            if deserves_overtime(timer, pair, includes_last_race, rounds, started.elapsed()) {
                let behind = members.filter(|samples| samples.first.len() == rounds);
                names.extend(behind.map(|samples| samples.entrant.name.clone()));
            }
        }
        if names.is_empty() {
            return Ok(());
        }
        if !has_reported
            && let Some(SinceLast::Timed(so_far)) = rank(&race).since_last
            && so_far.own_ns + so_far.other_ns > SLOW_ROUND_NS
        {
            (timer.setup.on_interim_result)(&so_far);
        }
        has_reported = true;

        let id = &timer.setup.own.timed.id;
        let spinner = Spinner::start(format!("{id}, extra round"));
        let mut chosen = samplers_named(samplers, &names);
        fastrand::shuffle(&mut chosen);
        for sampler in chosen {
            spinner.update(format!("{id}, extra round, timing {}", sampler.entrant.label));
            first_calls::take_sample(sampler, timer)?;
        }
    }
}

fn deserves_overtime(
    timer: &Timer,
    pair: &OpenPair,
    includes_last_race: bool,
    rounds: usize,
    spent: Duration,
) -> bool {
    let is_clear = pair.ratio.estimate.max(1.0 / pair.ratio.estimate) >= CLEAR_GAP;
    match timer.setup.overtime {
        Overtime::Never => false,
        Overtime::UntilVerdict if includes_last_race => rounds < STAGES[0].rounds,
        _ => is_clear && rounds < ROUNDS_FOR_CLEAR_GAP && spent < TIME_FOR_CLEAR_GAP,
    }
}

pub fn take_later_stages(timer: &Timer, samplers: &mut [Sampler]) -> Result<()> {
    for stages in STAGES.windows(2) {
        let (done, wanted) = (stages[0].rounds, stages[1].rounds - stages[0].rounds);
        let mut close = close_samplers(timer, samplers, Basis::FirstCall, done);
        let spent = close.iter().map(|sampler| sampler.first_budget.spent).sum();
        if let Some(rounds) = affordable_rounds(wanted, spent, done, timer.time_left()) {
            for sampler in &mut close {
                sampler.first_budget.limit = sampler.first_budget.spent + timer.time_left();
            }
            first_calls::take_rounds(timer, close, rounds)?;
        }

        let mut close = close_samplers(timer, samplers, Basis::Hot, done);
        let spent = close.iter().map(|sampler| sampler.hot_budget.spent).sum();
        if let Some(rounds) = affordable_rounds(wanted, spent, done, timer.time_left()) {
            for sampler in &mut close {
                sampler.hot_budget.limit = sampler.hot_budget.spent + timer.time_left();
            }
            hot_calls::take_rounds(timer, close, rounds, Workers::new())?;
        }
    }
    Ok(())
}

/// Returns the entrants of the too-close pairs in which both have run all `rounds` so far.
///
/// An entrant that skipped a stage cannot rejoin, because its rounds would not line up.
fn close_samplers<'a, 'entrant>(
    timer: &Timer,
    samplers: &'a mut [Sampler<'entrant>],
    basis: Basis,
    rounds: usize,
) -> Vec<&'a mut Sampler<'entrant>> {
    let race = samples_so_far(timer, samplers);
    let has_all_rounds = |name: &String| {
        race.timed
            .iter()
            .any(|samples| samples.entrant.name == *name && samples.calls(basis).len() == rounds)
    };
    let mut names = Vec::new();
    for pair in open_pairs(&race) {
        let is_close = pair.basis == basis && pair.ratio.gap == Gap::TooClose;
        if is_close && pair.names.iter().all(has_all_rounds) {
            names.extend(pair.names);
        }
    }
    samplers_named(samplers, &names)
}

fn samplers_named<'a, 'entrant>(
    samplers: &'a mut [Sampler<'entrant>],
    names: &[String],
) -> Vec<&'a mut Sampler<'entrant>> {
    samplers.iter_mut().filter(|sampler| names.contains(&sampler.entrant.solver.name)).collect()
}

/// Returns how many of the `wanted` rounds fit in `time_left`, if `done` rounds took `spent`.
///
/// Returns `None` if too few fit to make up for a later stage's stricter error rate.
fn affordable_rounds(
    wanted: usize,
    spent: Duration,
    done: usize,
    time_left: Duration,
) -> Option<usize> {
    let rounds = (time_left.div_duration_f64(spent) * done as f64) as usize;
    (!spent.is_zero() && rounds >= done / 3).then_some(rounds.min(wanted))
}
