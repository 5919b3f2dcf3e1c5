//! More rounds for the entrants that have no verdict yet.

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

/// A ratio of at least this is worth overtime, up to this many rounds and this much time.
const CLEAR_GAP: f64 = 1.3;
const ROUNDS_FOR_CLEAR_GAP: usize = 12;
const TIME_FOR_CLEAR_GAP: Duration = Duration::from_secs(30);
/// If rounds take this long, the wait for a verdict is noticeable.
const SLOW_ROUND_NS: f64 = 50e6;

/// Goes on round by round where the budget was too short for the first stage.
pub fn take_overtime(timer: &Timer, samplers: &mut [Sampler]) -> Result<()> {
    let started = Instant::now();
    let mut has_reported = false;
    loop {
        let race = samples_so_far(timer, samplers);
        let mut names = Vec::new();
        for pair in open_pairs(&race).iter().filter(|pair| pair.basis == Basis::FirstCall) {
            let members = race.timed.iter().filter(|one| pair.names.contains(&one.entrant.name));
            let rounds = members.clone().map(|one| one.first.len()).min().unwrap_or(0);
            let is_with_last = members.clone().any(|one| one.is_last_race());
            if deserves_overtime(timer, pair, is_with_last, rounds, started.elapsed()) {
                let behind = members.filter(|one| one.first.len() == rounds);
                names.extend(behind.map(|one| one.entrant.name.clone()));
            }
        }
        if names.is_empty() {
            return Ok(());
        }
        if !has_reported
            && let Some(SinceLast::Timed(so_far)) = rank(&race).since_last
            && so_far.own_ns + so_far.other_ns > SLOW_ROUND_NS
        {
            (timer.setup.on_first_result)(&so_far);
        }
        has_reported = true;

        let _spinner =
            Spinner::start(format!("{}, taking more rounds", timer.setup.today.timed.id));
        let mut chosen = named(samplers, &names);
        fastrand::shuffle(&mut chosen);
        for sampler in chosen {
            first_calls::take_one(sampler, timer)?;
        }
    }
}

fn deserves_overtime(
    timer: &Timer,
    pair: &OpenPair,
    is_with_last: bool,
    rounds: usize,
    spent: Duration,
) -> bool {
    let is_clear = pair.ratio.middle.max(1.0 / pair.ratio.middle) >= CLEAR_GAP;
    match timer.setup.overtime {
        Overtime::Never => false,
        Overtime::UntilVerdict if is_with_last => rounds < STAGES[0].rounds,
        _ => is_clear && rounds < ROUNDS_FOR_CLEAR_GAP && spent < TIME_FOR_CLEAR_GAP,
    }
}

/// Takes the later stages, as far as they are needed and fit in the budget.
pub fn take_later_stages(timer: &Timer, samplers: &mut [Sampler]) -> Result<()> {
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
/// One that has skipped a stage cannot come back, because its rounds would not line up.
fn too_close<'a, 'entrant>(
    timer: &Timer,
    samplers: &'a mut [Sampler<'entrant>],
    basis: Basis,
    rounds: usize,
) -> Vec<&'a mut Sampler<'entrant>> {
    let race = samples_so_far(timer, samplers);
    let has_all_rounds = |name: &String| {
        race.timed.iter().any(|one| one.entrant.name == *name && one.calls(basis).len() == rounds)
    };
    let mut names = Vec::new();
    for pair in open_pairs(&race) {
        let is_close = pair.basis == basis && pair.ratio.gap == Gap::TooClose;
        if is_close && pair.names.iter().all(has_all_rounds) {
            names.extend(pair.names);
        }
    }
    named(samplers, &names)
}

fn named<'a, 'entrant>(
    samplers: &'a mut [Sampler<'entrant>],
    names: &[String],
) -> Vec<&'a mut Sampler<'entrant>> {
    samplers.iter_mut().filter(|sampler| names.contains(&sampler.entrant.solver.name)).collect()
}

/// How many of the `wanted` rounds fit in the time, given that `done` rounds have `spent` theirs.
///
/// A later stage has a smaller share of the error rate, so a few more rounds would not pay.
fn affordable(wanted: usize, spent: Duration, done: usize, time_left: Duration) -> Option<usize> {
    let rounds = (time_left.div_duration_f64(spent) * done as f64) as usize;
    (!spent.is_zero() && rounds >= done / 3).then_some(rounds.min(wanted))
}
