//! Days built twice: with checks and counters for their answers and allocations, and with neither
//! for their times.

use std::path::Path;
use std::rc::Rc;

use anyhow::{Result, bail};

use crate::base::files::shown;
use crate::cargo::Profile;
use crate::process::{Days, LoadedDay, Workspace};
use crate::puzzle::PuzzleId;

/// A save between the two builds makes both start again, this often at most.
const MOST_RESTARTS: usize = 2;

pub struct Built {
    checked: Days,
    /// `None` where the one build serves for both.
    timed: Option<Days>,
}

/// One day in both builds.
#[derive(Clone, Copy)]
pub struct Builds<'a> {
    pub checked: &'a LoadedDay,
    pub timed: &'a LoadedDay,
}

impl Built {
    /// Builds those of `ids` that `workspace` has, both times from the same sources.
    pub fn build(workspace: &Workspace, ids: &[PuzzleId], timed: Profile) -> Result<Self> {
        let mut restarts = 0;
        loop {
            let mut written = workspace.written();
            written.retain(|id| ids.contains(id));
            let checked = workspace.load(&written, Profile::Counted)?;
            written.retain(|id| checked[id].is_ok());
            let built = Self { checked, timed: Some(workspace.load(&written, timed)?) };

            match built.file_saved_in_between() {
                None => return Ok(built),
                Some(path) if restarts == MOST_RESTARTS => {
                    bail!("{} keeps changing between the two builds of the race", shown(path))
                }
                Some(_) => restarts += 1,
            }
        }
    }

    /// Somebody else's code may wrap on purpose, so its answers come from the timed build too.
    pub fn without_checks(timed: Days) -> Self {
        Self { checked: timed, timed: None }
    }

    pub fn has_checks(&self) -> bool {
        self.timed.is_some()
    }

    fn timed(&self) -> &Days {
        self.timed.as_ref().unwrap_or(&self.checked)
    }

    fn file_saved_in_between(&self) -> Option<&Path> {
        // The timed days share one program, and the checked ones may have a few.
        let timed = self.timed().values().flatten().next()?;
        let mut programs: Vec<_> =
            self.checked.values().flatten().map(|day| &day.program).collect();
        programs.dedup_by(|one, other| Rc::ptr_eq(one, other));
        programs.iter().find_map(|checked| timed.program.file_changed_since(checked))
    }

    /// `None` for a day that was not there to build.
    pub fn builds(&self, id: &PuzzleId) -> Result<Option<Builds<'_>>> {
        match (self.checked.get(id), self.timed().get(id)) {
            (Some(Ok(checked)), Some(Ok(timed))) => Ok(Some(Builds { checked, timed })),
            (Some(Err(failure)), _) | (_, Some(Err(failure))) => {
                bail!("it cannot run: {}", failure.message)
            }
            _ => Ok(None),
        }
    }
}
