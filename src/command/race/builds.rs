//! One side's days, built twice: with checks and counters for their answers and allocations, and
//! with neither for their times.

use std::path::Path;

use anyhow::{Result, bail};

use crate::base::files::shown;
use crate::cargo::Profile;
use crate::process::{Days, LoadedDay};
use crate::puzzle::PuzzleId;

/// A save between the two builds makes both start again, this often at most.
const MOST_RESTARTS: usize = 2;

pub struct BuiltDays {
    /// A day that failed in either build has failed here.
    pub checked: Days,
    timed: Days,
}

/// One day in both builds.
#[derive(Clone, Copy)]
pub struct BuiltDay<'a> {
    pub checked: &'a LoadedDay,
    pub timed: &'a LoadedDay,
}

impl BuiltDays {
    /// Has `load` build `ids` in the profile for answers and in the timed one, from the same sources.
    pub fn build(
        load: &dyn Fn(&[PuzzleId], Profile) -> Result<Days>,
        ids: &[PuzzleId],
        [for_answers, timed]: [Profile; 2],
    ) -> Result<Self> {
        let mut restarts = 0;
        loop {
            let checked = load(ids, for_answers)?;
            if for_answers == timed {
                return Ok(Self { timed: checked.clone(), checked });
            }
            let working: Vec<_> = checked.values().flatten().map(|day| day.id.clone()).collect();
            let mut built = Self { checked, timed: load(&working, timed)? };
            for (id, day) in built.timed.iter().filter(|(_, day)| day.is_err()) {
                built.checked.insert(id.clone(), day.clone());
            }
            match built.file_saved_in_between() {
                None => return Ok(built),
                Some(path) if restarts == MOST_RESTARTS => {
                    bail!("{} keeps changing between the two builds of the race", shown(path))
                }
                Some(_) => restarts += 1,
            }
        }
    }

    fn file_saved_in_between(&self) -> Option<&Path> {
        // The timed days share one program, and the checked ones may have a few.
        let timed = self.timed.values().flatten().next()?;
        self.checked
            .values()
            .flatten()
            .find_map(|day| timed.program.file_changed_since(&day.program))
    }

    /// Passes too if a day is broken, which may be the one that has the solution.
    pub fn ensure_some_day_has(&self, solution: &str) -> Result<()> {
        let mut complaint = Ok(());
        for day in self.checked.values() {
            match day.as_ref().map(|day| day.solution(solution)) {
                Ok(Err(error)) => complaint = Err(error),
                _ => return Ok(()),
            }
        }
        complaint
    }

    /// `None` for a day that is missing or did not build.
    pub fn day(&self, id: &PuzzleId) -> Option<BuiltDay<'_>> {
        match (self.checked.get(id)?, self.timed.get(id)?) {
            (Ok(checked), Ok(timed)) => Some(BuiltDay { checked, timed }),
            _ => None,
        }
    }
}
