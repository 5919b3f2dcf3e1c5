//! The other side of `--against`: the project as of a revision, or somebody else's folder.
//!
//! Either becomes projects in the cache, which are built with the user's toolchain and settings.

mod folder;
mod revision;

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

use anyhow::Result;

use crate::cargo::Profile;
use crate::process::{Codebase, Days};
use crate::project::Project;
use crate::puzzle::PuzzleId;
use crate::puzzle::calendar::Calendar;
use revision::WorkTree;

pub struct Opponent {
    /// What follows the `@` in the names of its solutions.
    pub label: String,
    /// Why a day that it has code for is in none of its projects.
    pub absences: BTreeMap<PuzzleId, String>,
    /// The calls that tinsel makes for each day that it has wrapped.
    pub calls: BTreeMap<PuzzleId, String>,
    /// A folder's days are in several, if their packages differ in edition or dependencies.
    projects: Vec<Project>,
    /// How it is built differently from the user's project, one phrase for each difference.
    differences: Vec<String>,
    /// Where a revision was taken from. It is `None` for a folder.
    work_tree: Option<WorkTree>,
    /// Its projects stay as they are for as long as this is held.
    _lock: File,
}

impl Opponent {
    /// `name` is a folder if it looks like a path or is no revision.
    pub fn find(own: &Project, name: &str, ids: &[PuzzleId], calendar: Calendar) -> Result<Self> {
        let path = Path::new(name);
        let looks_like_a_path = path.has_root() || path.starts_with(".") || path.starts_with("..");
        if looks_like_a_path || (path.is_dir() && revision::commit_of(own, name).is_err()) {
            folder::wrap(own, path, ids, calendar)
        } else {
            revision::export(own, name)
        }
    }

    fn new(label: String, lock: File) -> Self {
        let (absences, calls, projects, differences) = Default::default();
        Self { label, absences, calls, projects, differences, work_tree: None, _lock: lock }
    }

    pub fn is_folder(&self) -> bool {
        self.work_tree.is_none()
    }

    /// Somebody else's code may wrap on purpose, so its answers come from a build with no checks.
    pub fn profile_for_answers(&self, checked: Profile, timed: Profile) -> Profile {
        if self.is_folder() { timed } else { checked }
    }

    /// Builds those of `ids` that it has.
    pub fn load(&self, ids: &[PuzzleId], profile: Profile, calendar: Calendar) -> Result<Days> {
        let mut days = Days::new();
        for project in &self.projects {
            let mut written = project.written();
            written.retain(|id| ids.contains(id) && !days.contains_key(id));
            days.extend(Codebase::Project(project.clone(), calendar).load(&written, profile)?);
        }
        Ok(days)
    }

    /// How it was built differently from the user's project. Some of that shows only after a build.
    pub fn differences(&self) -> Vec<String> {
        let mut differences = self.differences.clone();
        if let Some(work_tree) = &self.work_tree {
            differences.extend(work_tree.file_read_by(&self.projects[0]));
        }
        differences
    }
}
