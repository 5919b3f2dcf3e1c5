//! Days built twice: with checks and counters for their answers and allocations, and with neither
//! for their times.

use anyhow::{Result, bail};

use crate::project::Profile;
use crate::puzzle::PuzzleId;
use crate::runner::{Days, LoadedDay, Workspace};

pub struct Built {
    checked: Days,
    timed: Days,
}

#[derive(Clone, Copy)]
pub struct Builds<'a> {
    pub checked: &'a LoadedDay,
    pub timed: &'a LoadedDay,
}

impl Built {
    /// Builds those of `ids` that `workspace` has.
    pub fn build(workspace: &Workspace, ids: &[PuzzleId], timed: Profile) -> Result<Self> {
        let mut ids: Vec<_> =
            workspace.written().into_iter().filter(|id| ids.contains(id)).collect();
        let checked = workspace.load(&ids, Profile::Counted)?;
        ids.retain(|id| checked[id].is_ok());
        Ok(Self { checked, timed: workspace.load(&ids, timed)? })
    }

    /// `None` for a day that was not there to build.
    pub fn builds(&self, id: &PuzzleId) -> Result<Option<Builds<'_>>> {
        match (self.checked.get(id), self.timed.get(id)) {
            (Some(Ok(checked)), Some(Ok(timed))) => Ok(Some(Builds { checked, timed })),
            (Some(Err(failure)), _) | (_, Some(Err(failure))) => {
                bail!("it cannot run: {}", failure.error.as_deref().unwrap_or_default())
            }
            _ => Ok(None),
        }
    }
}
