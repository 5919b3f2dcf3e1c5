//! Times today's `main` and the last race's program in the same rounds.
//!
//! The two have rounds of their own, so that the last version sways nothing among the entrants.

use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::Result;
use tinsel::internal::{MAIN, Parts};

use crate::process::{Failure, LoadedDay, Outcome, Prints, Reference, Solver, Worker};
use crate::race::builds::BuiltDay;
use crate::race::entrant::Entrant;
use crate::race::measure::measure_pair;
use crate::race::progress::{Obstacle, SinceLast};
use crate::race::rank::ratio_of_pair;
use crate::race::setup::{LastProgram, Setup};
use crate::race::side::Side;
use crate::race::stats::{FEWEST_ROUNDS, LARGE_GAP};

/// A version is too slow to time again if one call takes more than this share of the budget.
const SHARE_OF_ONE_CALL: f64 = 0.05;
/// A call this short is never too slow, whatever the budget.
const SHORT_CALL: Duration = Duration::from_millis(100);
/// The race with the most parts is the one that is put in words, and gets this share of the time.
const SHARE_OF_WIDEST: f64 = 0.8;
const ROUNDS_FOR_A_LARGE_GAP: usize = 3;

/// Gives a finding for each race of the `schedule`, in its order.
pub fn rematch(
    setup: &Setup,
    main: &mut Entrant,
    program: &LastProgram,
    schedule: &[Parts],
    deadline: Instant,
) -> Result<Vec<SinceLast>> {
    let mut last = match enter(setup, main, program)? {
        Entrance::Entered(last) => last,
        Entrance::Refused(obstacle) => {
            return Ok(vec![SinceLast::NotCompared(obstacle); schedule.len()]);
        }
    };
    let mut findings = Vec::new();
    for (index, &parts) in schedule.iter().enumerate().rev() {
        let time_left = deadline.saturating_duration_since(Instant::now());
        let time = if findings.is_empty() {
            let share = if index == 0 { 1.0 } else { SHARE_OF_WIDEST };
            time_left.mul_f64(share).max(time_for_a_verdict(main, &last).min(setup.longest_budget))
        } else {
            time_left / (index + 1) as u32
        };
        findings.insert(0, compare(setup, main, &mut last, parts, time)?);
    }
    Ok(findings)
}

enum Entrance {
    Entered(Box<Entrant>),
    Refused(Obstacle),
}

/// Runs the last version once, unless that would take too long.
fn enter(setup: &Setup, main: &Entrant, last: &LastProgram) -> Result<Entrance> {
    let limit = setup.longest_budget.mul_f64(SHARE_OF_ONE_CALL).max(SHORT_CALL);
    let mut expected = Duration::from_nanos(main.checked.ns());
    for parts in setup.parts.iter().map(Parts::Only).chain([setup.parts]) {
        let stored = last.times.of(parts).map_or(0, |time| time.ns);
        expected = expected.max(Duration::from_nanos(stored));
    }
    if expected > limit {
        return Ok(Entrance::Refused(Obstacle::TooSlow));
    }

    let program = Rc::clone(&last.program);
    if Worker::start(&program, Prints::Discard).is_err() {
        return Ok(Entrance::Refused(Obstacle::Gone));
    }
    let day = LoadedDay { program, ..main.timed.clone() };
    let side = Side::of_last_race();
    let solver = Solver::of_solution(&day, day.solution(MAIN)?, Some(&side.name));
    let trial = Setup { timeout: Some(2 * limit), ..setup.clone() };
    let built = BuiltDay { checked: &day, timed: &day };
    let entrant = Entrant::enter(&trial, solver, built, side, &Reference::default())?;
    if entrant.checked.parts.values().filter_map(Outcome::failure).any(Failure::is_endless) {
        return Ok(Entrance::Refused(Obstacle::TooSlow));
    }
    Ok(Entrance::Entered(Box::new(entrant)))
}

/// Each of the two gets half of it.
fn time_for_a_verdict(main: &Entrant, last: &Entrant) -> Duration {
    let quicker = main.checked_wall.min(last.checked_wall);
    let slower = main.checked_wall.max(last.checked_wall);
    let is_large = slower.div_duration_f64(quicker) > 1.5 * LARGE_GAP;
    let rounds = if is_large { ROUNDS_FOR_A_LARGE_GAP } else { 2 * FEWEST_ROUNDS };
    2 * slower * rounds as u32
}

fn compare(
    setup: &Setup,
    main: &mut Entrant,
    last: &mut Entrant,
    parts: Parts,
    time: Duration,
) -> Result<SinceLast> {
    let other_answers = SinceLast::NotCompared(Obstacle::OtherAnswers);
    let is_at_fault = |entrant: &Entrant| entrant.fault_in(parts).is_some();
    if is_at_fault(main) || parts.iter().any(|part| main.answer(part) != last.answer(part)) {
        return Ok(other_answers);
    }
    let measured = measure_pair(setup, [main, last], parts, time)?;
    if is_at_fault(main) || is_at_fault(last) {
        return Ok(other_answers);
    }
    Ok(match ratio_of_pair(&measured) {
        Some(ratio) => SinceLast::Timed(ratio),
        None => SinceLast::NotCompared(Obstacle::TooShort),
    })
}
