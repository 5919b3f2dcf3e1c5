//! The other side of `--against`: the project as of a revision, or somebody else's folder.
//!
//! Either becomes projects in the cache, which are built with the user's toolchain and settings.

mod folder;
mod revision;

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

use anyhow::{Result, ensure};
use tinsel::internal::MAIN;

use crate::base::text::one_line;
use crate::cargo::Profile;
use crate::process::{Codebase, Days, Solver};
use crate::project::Project;
use crate::puzzle::PuzzleId;
use crate::puzzle::calendar::Calendar;
use revision::WorkTree;

pub type Solvers = BTreeMap<PuzzleId, Result<Solver, String>>;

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
    /// Finds each of `names` before any is built, so that a mistake in one shows at once.
    ///
    /// `commands` are the other programs that take part, as names and command lines.
    pub fn find_all(
        codebase: &Codebase,
        names: &[String],
        commands: &[(String, String)],
        ids: &[PuzzleId],
        calendar: Calendar,
    ) -> Result<Vec<Self>> {
        let mut opponents: Vec<Self> = Vec::new();
        let mut folders = Vec::new();
        for name in names {
            let own = codebase.project()?;
            let mut opponent = if is_a_folder(own, name) {
                let folder = dunce::canonicalize(name).unwrap_or(name.into());
                ensure!(!folders.contains(&folder), "--against names {name} twice");
                folders.push(folder);
                folder::wrap(own, Path::new(name), ids, calendar)?
            } else {
                revision::export(own, name, opponents.len() - folders.len())?
            };
            let is_taken = |label: &str| {
                opponents.iter().any(|other| other.label == label)
                    || commands.iter().any(|(name, _)| name == label)
            };
            // Many people call their folder `aoc`.
            if is_taken(&opponent.label) {
                opponent.label = one_line(name);
            }
            ensure!(!is_taken(&opponent.label), "two opponents are called {name}");
            for project in &mut opponent.projects {
                project.is_opponents = true;
            }
            opponents.push(opponent);
        }
        Ok(opponents)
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

    /// Its `main` for each of `ids` that it has, built for answers, or why that cannot run.
    pub fn solvers(&self, ids: &[PuzzleId], calendar: Calendar) -> Result<Solvers> {
        let mut solvers = Solvers::new();
        for (id, reason) in self.absences.iter().filter(|(id, _)| ids.contains(id)) {
            solvers.insert(id.clone(), Err(format!("cannot be wrapped: {reason}")));
        }
        let profile = self.profile_for_answers(Profile::Checked, Profile::Timed);
        for (id, day) in self.load(ids, profile, calendar)? {
            let solver = match day {
                Ok(day) => Ok(Solver::of_solution(&day, day.solution(MAIN)?, Some(&self.label))),
                Err(failure) => Err(format!("cannot run: {}", failure.message)),
            };
            solvers.insert(id, solver);
        }
        Ok(solvers)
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

/// A name is a folder's if it looks like a path or is no revision.
fn is_a_folder(own: &Project, name: &str) -> bool {
    let path = Path::new(name);
    let looks_like_a_path = path.has_root() || path.starts_with(".") || path.starts_with("..");
    looks_like_a_path || (path.is_dir() && revision::commit_of(own, name).is_err())
}
