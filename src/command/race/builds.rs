//! Builds the user's or an opponent's days twice. The checked build has overflow checks and
//! allocation counters, and is used to check answers. The timed build has neither.

use std::path::Path;

use anyhow::{Result, bail};

use crate::base::files::shown;
use crate::cargo::Profile;
use crate::process::{Days, LoadedDay};
use crate::puzzle::PuzzleId;

/// How many times to restart both builds because a file was saved between them.
const MAX_RESTARTS: usize = 2;

pub struct BuiltDays {
    /// A day that failed in either build is an error here.
    pub checked: Days,
    timed: Days,
}

#[derive(Clone, Copy)]
pub struct BuiltDay<'a> {
    pub checked: &'a LoadedDay,
    pub timed: &'a LoadedDay,
}

impl BuiltDays {
    /// Builds `ids` in both profiles, and ensures that both builds used the same sources.
    pub fn build(
        load: &dyn Fn(&[PuzzleId], Profile) -> Result<Days>,
        ids: &[PuzzleId],
        [checked_profile, timed_profile]: [Profile; 2],
    ) -> Result<Self> {
        let mut restarts = 0;
        loop {
            let checked = load(ids, checked_profile)?;
            if checked_profile == timed_profile {
                return Ok(Self { timed: checked.clone(), checked });
            }
            let working: Vec<_> = checked.values().flatten().map(|day| day.id.clone()).collect();
            let mut built = Self { checked, timed: load(&working, timed_profile)? };
            for (id, day) in built.timed.iter().filter(|(_, day)| day.is_err()) {
                built.checked.insert(id.clone(), day.clone());
            }
            match built.file_changed_between_builds() {
                None => return Ok(built),
                Some(path) if restarts == MAX_RESTARTS => {
                    bail!("{} keeps changing while the race is being built", shown(path))
                }
                Some(_) => restarts += 1,
            }
        }
    }

    fn file_changed_between_builds(&self) -> Option<&Path> {
        // The timed days share one program, but the checked days may be spread over several.
        let timed = self.timed.values().flatten().next()?;
        self.checked
            .values()
            .flatten()
            .find_map(|day| timed.program.file_changed_since(&day.program))
    }

    /// Fails if no day has `solution`. A day that did not build is assumed to have it.
    pub fn ensure_some_day_has(&self, solution: &str) -> Result<()> {
        let mut result = Ok(());
        for day in self.checked.values() {
            match day.as_ref().map(|day| day.solution(solution)) {
                Ok(Err(error)) => result = Err(error),
                _ => return Ok(()),
            }
        }
        result
    }

    pub fn day(&self, id: &PuzzleId) -> Option<BuiltDay<'_>> {
        match (self.checked.get(id)?, self.timed.get(id)?) {
            (Ok(checked), Ok(timed)) => Some(BuiltDay { checked, timed }),
            _ => None,
        }
    }
}
