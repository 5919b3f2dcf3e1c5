//! The other sides of a race or check: revisions, folders, entries and `--with` commands.
//!
//! Rust that can be called becomes projects in the cache, which are built with the user's toolchain
//! and settings. Any other program is built and run in a private copy of its folder.

mod called;
mod entered;
mod entries;
mod families;
mod input_search;
mod library;
mod naming;
mod offer;
mod proposal;
mod revision;
mod side;

use std::collections::BTreeMap;
use std::fs::File;
use std::rc::Rc;

use anyhow::{Result, bail};
use tinsel::internal::{MAIN, Parts};

use crate::cargo::Profile;
use crate::process::{AnswerPattern, Codebase, Days, External, LoadedDay, ProgramDir, Solver};
use crate::project::Project;
use crate::puzzle::PuzzleId;
use crate::puzzle::calendar::Calendar;
pub use naming::{NamedCommand, find_all};
use revision::WorkTree;
pub use side::{Side, SideKind};

/// The commands of an entry with `run`, or of `--with`.
struct Commands {
    runs: Vec<String>,
    patterns: Vec<AnswerPattern>,
    /// `None` for `--with`, which runs in the current directory.
    program_dir: Option<Rc<ProgramDir>>,
    /// The days that they can run.
    ids: Vec<PuzzleId>,
}

/// One side's code. For each day, that is a worker built from `projects`, or else `commands`.
pub struct Opponent {
    pub side: Side,
    /// Whether it is an entry's `rust` expression, which computes both answers in one call.
    pub is_expression: bool,
    /// Why a day that it has code for is in none of its projects.
    pub absences: BTreeMap<PuzzleId, String>,
    /// The calls that tinsel makes for each day that it has wrapped.
    pub calls: BTreeMap<PuzzleId, String>,
    /// A folder's days are in several, if their packages differ in edition or dependencies.
    projects: Vec<Project>,
    commands: Option<Commands>,
    /// How it is built differently from the user's project, one phrase for each difference.
    differences: Vec<String>,
    /// Where a revision was taken from.
    work_tree: Option<WorkTree>,
    /// Its projects stay as they are for as long as this is held.
    _lock: Option<Rc<File>>,
}

impl Opponent {
    fn new(side: Side) -> Self {
        Self {
            side,
            is_expression: false,
            absences: BTreeMap::new(),
            calls: BTreeMap::new(),
            projects: Vec::new(),
            commands: None,
            differences: Vec::new(),
            work_tree: None,
            _lock: None,
        }
    }

    fn can_call(&self, id: &PuzzleId) -> bool {
        self.projects.iter().any(|project| project.written().contains(id))
    }

    fn can_run(&self, id: &PuzzleId) -> bool {
        self.commands.as_ref().is_some_and(|commands| commands.ids.contains(id))
    }

    /// Somebody else's code may wrap on purpose, so its answers come from a build with no checks.
    pub fn profile_for_answers(&self, checked: Profile, timed: Profile) -> Profile {
        if self.side.is_foreign() { timed } else { checked }
    }

    /// Builds those of `ids` that it has.
    pub fn load(&self, ids: &[PuzzleId], profile: Profile, calendar: Calendar) -> Result<Days> {
        let mut days = Days::new();
        for project in &self.projects {
            let mut written = project.written();
            written.retain(|id| ids.contains(id) && !days.contains_key(id));
            days.extend(Codebase::Project(project.clone(), calendar).load(&written, profile)?);
        }
        if self.is_expression && days.values().any(Result::is_ok) {
            // The expression is sound, so a name that it lacks is that of a day which they lack.
            let is_lacking =
                |error: &str| ["cannot find", "could not find"].iter().any(|it| error.contains(it));
            days.retain(|_, day| !day.as_ref().is_err_and(|failure| is_lacking(&failure.message)));
        }
        if self.is_expression {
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

    /// Its `main` for the user's `day`, or `None` if it does not have that day.
    ///
    /// `built` comes from [`Self::load`]. An error says why its code for the day cannot run.
    pub fn solver(
        &self,
        built: &Days,
        day: &LoadedDay,
        requested: Parts,
    ) -> Result<Option<Solver>> {
        let name = self.side.qualify(MAIN);
        let mut program = None;
        if let Some(Commands { runs, patterns, program_dir, .. }) = &self.commands
            && self.can_run(&day.id)
        {
            let (runs, patterns, program_dir) =
                (runs.clone(), patterns.clone(), program_dir.clone());
            let external = External { runs, patterns, program_dir, requested };
            program = Some(Solver::of_program(name.clone(), day, external));
        }
        if let Some(Ok(called)) = built.get(&day.id) {
            let mut solver = Solver::of_solution(name, called, called.solution(MAIN)?);
            solver.fallback = program.map(Box::new);
            return Ok(Some(solver));
        }
        match self.obstacle(built, &day.id) {
            Some(obstacle) if program.is_none() => bail!(obstacle),
            _ => Ok(program),
        }
    }

    /// Why its Rust for a day cannot be called.
    fn obstacle(&self, built: &Days, id: &PuzzleId) -> Option<String> {
        match built.get(id) {
            Some(Err(failure)) => Some(format!("it does not build: {}", failure.message)),
            _ => self.absences.get(id).cloned(),
        }
    }

    /// Fails with the reasons unless it has working code for at least one of `ids`.
    pub fn ensure_runnable(&self, built: &Days, ids: &[PuzzleId]) -> Result<()> {
        if built.values().any(Result::is_ok) || ids.iter().any(|id| self.can_run(id)) {
            return Ok(());
        }
        let name = &self.side.name;
        let mut message = if self.commands.is_some() {
            format!("{name} has none of the files that its entry names for these days")
        } else if self.is_expression || self.side.kind == SideKind::Revision {
            format!("{name} cannot run any of these days")
        } else {
            format!("{name} has no Rust that tinsel can call; add an entry to {}", entries::FILE)
        };
        for id in ids {
            if let Some(obstacle) = self.obstacle(built, id) {
                message += &format!("\n{id}: {obstacle}");
            }
        }
        bail!(message)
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
