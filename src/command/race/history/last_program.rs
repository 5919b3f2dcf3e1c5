//! Enters the program from the last race, so that it is timed in the same rounds as `main`.

use std::rc::Rc;
use std::time::Duration;

use tinsel::internal::MAIN;

use crate::build::Program;
use crate::opponent::Side;
use crate::process::{LoadedDay, Prints, Solver, Worker};
use crate::race::entrant::Entrant;
use crate::race::results::SinceLast;
use crate::race::setup::{Overtime, Setup};
use crate::race::stats::LARGE_GAP;
use crate::store::times::Times;

/// A call this short is always worth timing again.
const SHORT_CALL: Duration = Duration::from_millis(100);
/// If the race may not exceed its budget, one call may take this share of the budget.
const SHARE_OF_BUDGET: f64 = 0.05;
/// If the race may exceed its budget to confirm a clear gap, one call may take this long.
const MAX_OVERTIME_CALL: Duration = Duration::from_secs(10);

pub struct LastProgram {
    pub program: Rc<Program>,
    pub times: Times,
    /// Whether `times` were measured with the current machine, input and parameters.
    pub is_comparable: bool,
}

impl LastProgram {
    /// Copies the checked answers of `main`, which it must match. An error says why it is not
    /// timed.
    pub fn enter(&self, setup: &Setup, main: &Entrant) -> Result<Entrant, SinceLast> {
        let saved_time =
            self.times.of(setup.parts).or_else(|| self.times.of(self.times.widest()?));
        let saved = Duration::from_nanos(saved_time.map_or(0, |time| time.ns));
        let limit = match setup.overtime {
            Overtime::Never => setup.budget.mul_f64(SHARE_OF_BUDGET).max(SHORT_CALL),
            Overtime::ForClearGaps => MAX_OVERTIME_CALL,
            Overtime::UntilVerdict => setup.timeout.unwrap_or(Duration::MAX),
        };
        let current = Duration::from_nanos(main.checked.ns()).max(SHORT_CALL / 4);
        let saved_time_is_enough = self.is_comparable && saved > current.mul_f64(1.5 * LARGE_GAP);
        if saved > limit || saved_time_is_enough {
            return Err(SinceLast::TooSlow);
        }

        let day = LoadedDay { program: Rc::clone(&self.program), ..main.timed.clone() };
        let (Ok(_), Ok(solution)) =
            (Worker::start(&day.program, Prints::Discard), day.solution(MAIN))
        else {
            return Err(SinceLast::Gone);
        };
        let side = Side::last_race();
        Ok(Entrant {
            solver: Solver::from_solution(side.qualify(MAIN), &day, solution),
            timed: day,
            side,
            is_representative: false,
            checked_wall: main.checked_wall.max(saved),
            timeout: Some(limit),
            ..main.clone()
        })
    }
}
