//! Times solutions against each other. `docs/racing.md` explains the method.
//!
//! A day has up to three races: one for each part, and one for both. An entrant is a solution or
//! another program. In each round of a race, every entrant is timed once, which gives one sample.
//! Criterion and divan do not return their samples, so neither can be the engine of a race.
//!
//! Data flows one way: `judge.rs` checks the answers, `measure/` takes samples, `rank/` compares
//! them, and `scoreboard.rs` computes everything that the reports print.

mod builds;
mod clock;
mod entrant;
#[cfg(test)]
pub mod fixtures;
pub mod history;
mod judge;
mod machine_load;
mod measure;
pub mod rank;
pub mod results;
pub mod samples;
pub mod scoreboard;
mod series;
mod setup;
mod slow_programs;
pub mod stats;

use std::time::{Duration, Instant};

use anyhow::Result;
use tinsel::Part;
use tinsel::internal::Parts;

use crate::opponent::SideKind;
use crate::process::FailureKind;
pub use clock::SHORTEST_READING_NS;
use entrant::Entrant;
use measure::{measure, rivals_time};
use results::{Caveat, DayRace, FaultKind, OtherSide, SinceLast};
use samples::Measured;
pub use series::{RaceOptions, race_days};
use setup::{OpponentDay, Setup};

/// The share of a day's budget reserved for the race for both parts, which decides the day.
const BOTH_PARTS_SHARE: f64 = 0.5;

fn race_day(setup: &Setup) -> Result<DayRace> {
    let started = Instant::now();
    let mut problems = Vec::new();
    for OtherSide { side, skip_reason } in setup.other_sides() {
        // Skipping a revision is an error, or `--fail-if-slower` would pass without comparing.
        if side.kind == SideKind::Revision
            && let Some(skip_reason) = skip_reason
        {
            problems.push(format!("at {}: {skip_reason}", side.name));
        }
    }
    let (mut entrants, reference) = entrant::enter_all(setup, &mut problems)?;
    for part in setup.parts.iter() {
        problems.extend(judge::judge(setup, &mut entrants, part)?);
    }
    let entrant_count = entrants.len();
    // The reason to report if the last raced version ends up without a time.
    let mut why_not_compared = SinceLast::DifferentAnswers;
    if let Some(last) = setup.last
        && let Some(main) = entrants.iter().find(|entrant| entrant.is_main())
    {
        match last.enter(setup, main) {
            Ok(entrant) => entrants.push(entrant),
            Err(reason) => why_not_compared = reason,
        }
    }

    let measurements = measure_all(setup, &mut entrants, started)?;
    slow_programs::save(setup, &entrants, &measurements, &reference);
    let work_in_rivals = if entrants.len() > 1 { time_in_rivals(setup)? } else { None };
    // Remove the last raced version, which is timed but never ranked.
    for last in entrants.split_off(entrant_count) {
        if last.faults.values().any(|fault| fault.kind == FaultKind::Failed(FailureKind::Timeout)) {
            why_not_compared = SinceLast::TooSlow;
        }
    }
    let mut races = Vec::new();
    for mut measured in measurements.into_iter().rev() {
        measured.caveats.extend(work_in_rivals.clone());
        // A fault in one race unranks the entrant in every race that includes that part.
        for entrant in &entrants {
            entrant.unrank_if_faulty(&mut measured);
        }
        let mut race = rank::rank(&measured);
        if setup.last.is_none() || race.undisputed_main().is_none() {
            race.since_last = None;
        } else if race.since_last.is_none() {
            race.since_last = Some(why_not_compared.clone());
        }
        races.push(race);
    }
    Ok(DayRace {
        id: setup.own.checked.id.clone(),
        title: Some(setup.own.checked.title.clone()),
        origin: Some(setup.input.into()),
        races,
        others: setup.other_sides(),
        problems,
        notes: notes(setup, &entrants),
    })
}

/// Measures each race that has an entrant, starting with the one for both parts.
fn measure_all(setup: &Setup, entrants: &mut [Entrant], started: Instant) -> Result<Vec<Measured>> {
    let mut schedule = vec![Parts::Both, Parts::Only(Part::Two), Parts::Only(Part::One)];
    schedule.retain(|&parts| entrants.iter().any(|entrant| entrant.is_entered_in(parts)));
    let mut races: Vec<Measured> = Vec::new();
    for (index, &parts) in schedule.iter().enumerate() {
        let time_left = setup.budget.saturating_sub(started.elapsed());
        let mut time = next_time_share(setup.budget, time_left, index, schedule.len());
        if parts == Parts::Both {
            time = time.max(time_left.mul_f64(BOTH_PARTS_SHARE));
        }
        let both = races.first().filter(|race| race.parts == Parts::Both);
        races.push(measure(setup, entrants, parts, time, both)?);
        // The last version's answer may differ in only one part, so try it in the next race too.
        for last in entrants.iter_mut().filter(|last| last.side.kind == SideKind::LastRace) {
            last.faults.retain(|_, fault| fault.kind != FaultKind::DiffersWhenTimed);
        }
    }
    Ok(races)
}

fn time_in_rivals(setup: &Setup) -> Result<Option<Caveat>> {
    let mut longest = None;
    let theirs = setup.opponents.iter().filter_map(|opponent| opponent.built);
    for day in theirs.chain([setup.own]) {
        longest = longest.max(rivals_time::time_in_rivals(day.timed, setup)?);
    }
    Ok(longest.map(|time| Caveat::WorkInRivals { ns: time.as_nanos() as f64 }))
}

fn notes(setup: &Setup, entrants: &[Entrant]) -> Vec<String> {
    let mut notes = Vec::new();
    if setup.solutions.is_empty() {
        notes.extend(setup.own.checked.skipped_rivals_note());
    }
    for Entrant { label, .. } in entrants.iter().filter(|entrant| entrant.fails_when_called_again) {
        notes.push(format!("{label} fails when it is called again, so it has no hot time."));
    }
    for OpponentDay { opponent, .. } in &setup.opponents {
        let name = &opponent.side.name;
        let has_failed =
            |entrant: &Entrant| entrant.side == opponent.side && !entrant.faults.is_empty();
        if entrants.iter().any(has_failed)
            && let Some(calls) = opponent.calls.get(&setup.own.timed.id)
        {
            notes.push(format!("In {name}, tinsel calls {calls}."));
        }
        let differences = opponent.differences().join("; ");
        if !differences.is_empty() {
            notes.push(format!("{name} differs from your build: {differences}."));
        }
    }
    notes
}

/// Returns the time for the next of `count` races or days, of which `done` have finished.
///
/// This is at least half of an even share, so that a slow entrant does not starve later ones.
fn next_time_share(budget: Duration, time_left: Duration, done: usize, count: usize) -> Duration {
    (time_left / (count - done) as u32).max(budget / (2 * count) as u32)
}
