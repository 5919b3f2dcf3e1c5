//! The other side of `--against`: the project as of a revision, or somebody else's folder.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::builds::Built;
use super::setup::Against;
use crate::base::text::one_line;
use crate::cargo::Profile;
use crate::process::{Days, Workspace};
use crate::project::{Guest, Project, Revision};
use crate::puzzle::PuzzleId;
use crate::puzzle::calendar::Calendar;

/// Days that are not built yet.
enum Origin {
    Revision(Revision),
    Folder(Guest),
}

pub struct OtherSide {
    /// What follows the `@` in its entrants' names.
    pub label: String,
    built: Built,
    differences: Vec<String>,
    /// Why a day that the folder has cannot enter.
    absences: BTreeMap<PuzzleId, String>,
    calls: BTreeMap<PuzzleId, String>,
}

/// Where `--against` finds its days, and what it calls them.
pub struct Opponent {
    pub label: String,
    origin: Origin,
    calendar: Calendar,
}

impl Opponent {
    /// `name` is a folder if it looks like a path or is no revision.
    pub fn find(
        project: &Project,
        name: &str,
        ids: &[PuzzleId],
        calendar: Calendar,
    ) -> Result<Self> {
        let path = Path::new(name);
        let looks_like_a_path = path.has_root() || path.starts_with(".") || path.starts_with("..");
        if !looks_like_a_path && (!path.is_dir() || project.has_revision(name)) {
            let origin = Origin::Revision(project.at_revision(name)?);
            return Ok(Self { label: name.to_owned(), origin, calendar });
        }
        let origin = Origin::Folder(project.guest(path, ids, calendar)?);
        let label = path.canonicalize()?.file_name().unwrap_or_default().display().to_string();
        Ok(Self { label: one_line(&label), origin, calendar })
    }

    /// Builds those of `ids` that it has. A folder's code may wrap on purpose, and gets no checks.
    pub fn load_for_answers(&self, ids: &[PuzzleId]) -> Result<Days> {
        match self.origin {
            Origin::Revision(_) => self.load(ids, Profile::Checked),
            Origin::Folder(_) => self.load(ids, Profile::Timed),
        }
    }

    fn load(&self, ids: &[PuzzleId], profile: Profile) -> Result<Days> {
        let projects = match &self.origin {
            Origin::Revision(revision) => std::slice::from_ref(&revision.project),
            Origin::Folder(guest) => &guest.projects,
        };
        let mut days = Days::new();
        for project in projects {
            let mut written = project.written();
            written.retain(|id| ids.contains(id) && !days.contains_key(id));
            days.extend(
                Workspace::Project(project.clone(), self.calendar).load(&written, profile)?,
            );
        }
        Ok(days)
    }

    /// How tinsel calls the folder's code for a day.
    pub fn calls(&self, id: &PuzzleId) -> Option<&String> {
        match &self.origin {
            Origin::Revision(_) => None,
            Origin::Folder(guest) => guest.calls.get(id),
        }
    }

    /// Why the folder's code for a day could not be wrapped.
    pub fn refusal(&self, id: &PuzzleId) -> Option<&String> {
        match &self.origin {
            Origin::Revision(_) => None,
            Origin::Folder(guest) => guest.refusals.get(id),
        }
    }
}

impl OtherSide {
    pub fn build(opponent: Opponent, ids: &[PuzzleId], timed: Profile) -> Result<Self> {
        let label = opponent.label.clone();
        let mut absences = BTreeMap::new();
        let guest = match &opponent.origin {
            Origin::Folder(guest) => guest,
            Origin::Revision(revision) => {
                let workspace = Workspace::Project(revision.project.clone(), opponent.calendar);
                let built =
                    Built::build(&workspace, ids, timed).context("cannot build the revision")?;
                let differences = revision.differences_once_built();
                return Ok(Self { label, built, differences, absences, calls: BTreeMap::new() });
            }
        };

        let mut days = opponent.load(ids, timed)?;
        for id in ids {
            if let Some(Err(failure)) = days.get(id) {
                absences.insert(id.clone(), format!("it cannot run: {}", failure.message));
            } else if let Some(reason) = opponent.refusal(id) {
                absences.insert(id.clone(), reason.clone());
            }
        }
        days.retain(|_, day| day.is_ok());
        if days.is_empty() {
            let mut reasons = String::new();
            for (id, reason) in &absences {
                reasons += &format!("\n{id}: {reason}");
            }
            bail!(
                "{label} has no Rust solution that can enter; --with enters any program{reasons}"
            );
        }
        let (differences, calls) = (guest.differences.clone(), guest.calls.clone());
        Ok(Self { label, built: Built::without_checks(days), differences, absences, calls })
    }

    pub fn against(&self, id: &PuzzleId) -> Result<Against<'_>> {
        let Self { label, built, differences, absences, calls } = self;
        let builds = built.builds(id).context(format!("at {label}"))?;
        let absence = absences.get(id).map(String::as_str);
        let calls = calls.get(id).map(String::as_str);
        Ok(Against { label, builds, absence, calls, differences, is_folder: !built.has_checks() })
    }
}
