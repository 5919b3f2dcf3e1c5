//! The other side of `--against`: a revision, somebody's folder, or an entry of `opponents.toml`.
//!
//! Rust that can be called becomes projects in the cache, which are built with the user's toolchain
//! and settings. Any other program is built and run in a private copy of its folder.

mod entered;
mod entries;
mod families;
mod folder;
mod input_search;
mod library;
mod naming;
mod offer;
mod proposal;
mod revision;

use std::collections::BTreeMap;
use std::fs::File;
use std::rc::Rc;

use anyhow::Result;
use tinsel::internal::{MAIN, Parts};

use crate::cargo::Profile;
use crate::process::{AnswerPattern, Codebase, Days, External, LoadedDay, Solver, Workplace};
use crate::project::Project;
use crate::puzzle::PuzzleId;
use crate::puzzle::calendar::Calendar;
pub use naming::find_all;
use revision::WorkTree;

pub type Solvers = BTreeMap<PuzzleId, Result<Solver, String>>;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Revision,
    /// A folder whose Rust functions tinsel has found.
    Folder,
    /// An entry with `rust`, which gives both answers at once.
    Library,
    /// An entry with `run`.
    Program,
}

/// How an entry with `run` is run.
struct TheirProgram {
    runs: Vec<String>,
    patterns: Vec<AnswerPattern>,
    workplace: Rc<Workplace>,
    /// The days that it is entered for.
    ids: Vec<PuzzleId>,
}

pub struct Opponent {
    pub kind: Kind,
    /// What follows the `@` in the names of its solutions.
    pub label: String,
    /// Why a day that it has code for is in none of its projects.
    pub absences: BTreeMap<PuzzleId, String>,
    /// The calls that tinsel makes for each day that it has wrapped.
    pub calls: BTreeMap<PuzzleId, String>,
    /// A folder's days are in several, if their packages differ in edition or dependencies.
    projects: Vec<Project>,
    program: Option<TheirProgram>,
    /// How it is built differently from the user's project, one phrase for each difference.
    differences: Vec<String>,
    /// Where a revision was taken from.
    work_tree: Option<WorkTree>,
    /// Its projects stay as they are for as long as this is held.
    _lock: Option<Rc<File>>,
}

impl Opponent {
    fn new(label: String, kind: Kind) -> Self {
        let (absences, calls, projects, differences, program) = Default::default();
        Self {
            label,
            kind,
            program,
            absences,
            calls,
            projects,
            differences,
            work_tree: None,
            _lock: None,
        }
    }

    /// Such as "main@bob".
    pub fn name_of_main(&self) -> String {
        format!("{MAIN}@{}", self.label)
    }

    /// Its program for a day, if it is an entry with `run` and has that day.
    pub fn program_for(&self, day: &LoadedDay, requested: Parts) -> Option<Solver> {
        let TheirProgram { runs, patterns, workplace, ids } = self.program.as_ref()?;
        let workplace = Some(Rc::clone(workplace));
        let program =
            External { runs: runs.clone(), patterns: patterns.clone(), workplace, requested };
        ids.contains(&day.id).then(|| Solver::of_program(self.name_of_main(), day, program))
    }

    /// Whether it has code for a day that can be tried.
    pub fn has(&self, id: &PuzzleId) -> bool {
        self.projects.iter().any(|project| project.written().contains(id))
            || self.program.as_ref().is_some_and(|program| program.ids.contains(id))
    }

    /// Somebody else's code may wrap on purpose, so its answers come from a build with no checks.
    pub fn profile_for_answers(&self, checked: Profile, timed: Profile) -> Profile {
        if self.kind == Kind::Revision { checked } else { timed }
    }

    /// Builds those of `ids` that it has.
    pub fn load(&self, ids: &[PuzzleId], profile: Profile, calendar: Calendar) -> Result<Days> {
        let mut days = Days::new();
        for project in &self.projects {
            let mut written = project.written();
            written.retain(|id| ids.contains(id) && !days.contains_key(id));
            days.extend(Codebase::Project(project.clone(), calendar).load(&written, profile)?);
        }
        if self.kind == Kind::Library && days.values().any(Result::is_ok) {
            // The expression is sound, so a name that it lacks is that of a day which they lack.
            let is_lacking =
                |error: &str| ["cannot find", "could not find"].iter().any(|it| error.contains(it));
            days.retain(|_, day| !day.as_ref().is_err_and(|failure| is_lacking(&failure.message)));
        }
        if self.kind == Kind::Library {
            // Such a day is tinsel's wrapper, whose path would be taken for one of the user's.
            for failure in days.values_mut().filter_map(|day| day.as_mut().err()) {
                if let Some((place, error)) = failure.message.split_once(": ")
                    && place.starts_with("days")
                {
                    failure.message = format!("`rust` in {}: {error}", entries::FILE);
                }
            }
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
