//! Times solutions against each other. `docs/racing.md` gives the method and its reasons.
//!
//! A day has up to three races: one for each part, and one for both. An entrant is a solution or
//! another program. In each round of a race, every entrant is timed once, which gives one sample.
//! Criterion and divan give no samples back, so neither can be the engine of a race.

mod builds;
mod clock;
mod entrant;
mod judge;
mod load;
mod measure;
pub mod memory;
pub mod progress;
pub mod rank;
pub mod results;
mod samples;
pub mod scores;
mod series;
mod setup;
pub mod side;
pub mod stats;

use std::time::{Duration, Instant};

use anyhow::Result;
use tinsel::Part;
use tinsel::internal::Parts;

pub use clock::SHORTEST_READING_NS;
use measure::{measure, rivals_time};
use progress::Progress;
use results::{Caveat, DayRace};
pub use series::{Terms, race_days};
use setup::Setup;
use side::{OtherSide, SideKind};

/// The entrants' share of the budget, where the last version is to be timed too.
const SHARE_BESIDE_LAST: f64 = 0.6;

/// Checks every entrant's answers, times those that are right, and ranks them.
fn race_day(setup: &Setup) -> Result<DayRace> {
    let started = Instant::now();
    let mut problems = Vec::new();
    for OtherSide { side, obstacle } in setup.other_sides() {
        // Otherwise `--fail-if-slower` would pass for lack of anything to compare with.
        if side.kind == SideKind::Revision
            && let Some(obstacle) = obstacle
        {
            problems.push(format!("at {}: {obstacle}", side.name));
        }
    }
    let mut entrants = entrant::enter_all(setup, &mut problems)?;
    for part in setup.parts.iter() {
        problems.extend(judge::judge(setup, &mut entrants, part)?);
    }

    let mut schedule = vec![Parts::Only(Part::One), Parts::Only(Part::Two), Parts::Both];
    schedule.retain(|&parts| entrants.iter().any(|entrant| entrant.is_entered_in(parts)));
    let share = if setup.last.is_some() { SHARE_BESIDE_LAST } else { 1.0 };
    let budget = setup.budget.mul_f64(share);
    let mut measured = Vec::new();
    for (index, &parts) in schedule.iter().enumerate() {
        let time_left = budget.saturating_sub(started.elapsed());
        let share = share_of(budget, time_left, index, schedule.len());
        measured.push(measure(setup, &mut entrants, parts, share)?);
    }

    let mut since_last = Vec::new();
    if let Some(last) = setup.last
        && let Some(main) = entrants.iter_mut().find(|entrant| entrant.is_main())
    {
        since_last = memory::rematch(setup, main, last, &schedule, started + setup.budget)?;
    }

    let mut off_the_clock = Vec::new();
    if entrants.len() > 1 || setup.last.is_some() {
        let mut sides = vec![setup.today];
        sides.extend(setup.opponents.iter().flat_map(|opponent| opponent.built));
        for builds in sides {
            off_the_clock.extend(rivals_time::time_in_rivals(builds.timed, setup)?);
        }
    }

    // A fault that showed under the clock in one race costs the entrant its rank in all of them.
    let mut races = Vec::new();
    for mut race in measured {
        if let Some(time) = off_the_clock.iter().max() {
            race.caveats.push(Caveat::WorkInRivals { ns: time.as_nanos() as f64 });
        }
        for entrant in &entrants {
            entrant.set_aside_if_at_fault(&mut race);
        }
        races.push(rank::rank(race));
    }
    for (race, since_last) in races.iter_mut().zip(since_last) {
        if race.has_sound_main() {
            race.progress = Some(Progress { since_last, since_first: None });
        }
    }
    let day = setup.today.checked;
    let (title, origin) = (Some(day.title.clone()), Some(setup.input.into()));
    Ok(DayRace { id: day.id.clone(), title, origin, races, others: setup.other_sides(), problems })
}

/// The time for the next of `count` races or days, when `done` of them have left `time_left`.
///
/// It is never under half of an even share, so that a slow entrant does not starve later ones.
fn share_of(budget: Duration, time_left: Duration, done: usize, count: usize) -> Duration {
    (time_left / (count - done) as u32).max(budget / (2 * count) as u32)
}
