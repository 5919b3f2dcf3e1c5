//! Sets up the opponents of a race or check: revisions, directories, entries and `--with` commands.
//!
//! An *entry* is a table in `opponents.toml`. Callable Rust is wrapped in generated projects in the
//! cache, and built with the user's toolchain and settings. Any other program is built and run in a
//! private copy of its directory.

mod discovery;
mod entries;
mod expression;
mod families;
mod from_entry;
mod languages;
mod offer;
mod proposal;
mod resolve;
mod revision;
mod side;
mod wrap;

use std::collections::BTreeMap;
use std::fs::File;
use std::rc::Rc;

use anyhow::{Result, bail};
use tinsel::internal::{MAIN, Parts};

use crate::cargo::Profile;
use crate::process::{
    AnswerPattern, Codebase, Days, ExternalProgram, LoadedDay, ProgramDir, Solver,
};
use crate::project::Project;
use crate::puzzle::PuzzleId;
use crate::puzzle::calendar::Calendar;
pub use resolve::{NamedCommand, resolve_opponents};
use revision::WorkTree;
pub use side::{Side, SideKind};

/// The command lines from an entry's `run` key, or from `--with`.
struct Commands {
    runs: Vec<String>,
    patterns: Vec<AnswerPattern>,
    /// `None` for `--with`, which runs in the current directory.
    program_dir: Option<Rc<ProgramDir>>,
    ids: Vec<PuzzleId>,
}

/// One opponent's code. A day runs as a worker built from `projects`, or else through `commands`.
pub struct Opponent {
    pub side: Side,
    /// Whether this is an entry's `rust` expression, which computes both answers in one call.
    pub is_expression: bool,
    /// Why tinsel cannot call the opponent's Rust, for each day where it cannot.
    pub unwrapped_days: BTreeMap<PuzzleId, String>,
    /// For each wrapped day, a description of the functions that tinsel calls.
    pub calls: BTreeMap<PuzzleId, String>,
    /// For some wrapped days, how the opponent's own `main` differs from those calls.
    doubts: BTreeMap<PuzzleId, String>,
    /// The wrapped days for which tinsel did not see how that `main` prepares the input.
    untraced_days: Vec<PuzzleId>,
    /// There are several if the opponent's packages differ in edition or dependencies.
    projects: Vec<Project>,
    commands: Option<Commands>,
    /// One phrase for each way that its build differs from the user's.
    differences: Vec<String>,
    work_tree: Option<WorkTree>,
    /// Stops other tinsel processes from modifying `projects`.
    _lock: Option<Rc<File>>,
}

impl Opponent {
    fn new(side: Side) -> Self {
        Self {
            side,
            is_expression: false,
            unwrapped_days: BTreeMap::new(),
            calls: BTreeMap::new(),
            doubts: BTreeMap::new(),
            untraced_days: Vec::new(),
            projects: Vec::new(),
            commands: None,
            differences: Vec::new(),
            work_tree: None,
            _lock: None,
        }
    }

    fn has_rust_for(&self, id: &PuzzleId) -> bool {
        self.projects.iter().any(|project| project.written().contains(id))
    }

    fn has_command_for(&self, id: &PuzzleId) -> bool {
        self.commands.as_ref().is_some_and(|commands| commands.ids.contains(id))
    }

    /// Other people's code may rely on wrapping arithmetic, so it is built without overflow checks.
    pub fn profile_for_answers(&self, checked: Profile, timed: Profile) -> Profile {
        if self.side.is_foreign() { timed } else { checked }
    }

    pub fn load_for_answers(&self, ids: &[PuzzleId], calendar: Calendar) -> Result<Days> {
        self.load(ids, self.profile_for_answers(Profile::Checked, Profile::Timed), calendar)
    }

    pub fn load(&self, ids: &[PuzzleId], profile: Profile, calendar: Calendar) -> Result<Days> {
        let mut days = Days::new();
        for project in &self.projects {
            let mut to_load = project.written();
            to_load.retain(|id| ids.contains(id) && !days.contains_key(id));
            days.extend(Codebase::Project(project.clone(), calendar).load(&to_load, profile)?);
        }
        if self.is_expression && days.values().any(Result::is_ok) {
            // The expression compiles for some day, so an unresolved name in another day only means
            // that the opponent has not solved that day.
            let is_unresolved =
                |error: &str| error.contains("cannot find") || error.contains("could not find");
            days.retain(|_, day| {
                !day.as_ref().is_err_and(|failure| is_unresolved(&failure.message))
            });
        }
        if self.is_expression {
            // Replace the generated file's path, which looks like one of the user's own days.
            for failure in days.values_mut().filter_map(|day| day.as_mut().err()) {
                if let Some((location, error)) = failure.message.split_once(": ")
                    && location.starts_with("days")
                {
                    failure.message = format!("`rust` in {}: {error}", entries::FILE);
                }
            }
        }
        Ok(days)
    }

    /// Returns the opponent's main solver for `day`, or `None` if it does not have that day. Fails
    /// if the day exists but cannot run. `loaded` comes from [`Self::load`].
    pub fn solver(
        &self,
        loaded: &Days,
        day: &LoadedDay,
        requested: Parts,
    ) -> Result<Option<Solver>> {
        let name = self.side.qualify(MAIN);
        let mut program = None;
        if let Some(Commands { runs, patterns, program_dir, .. }) = &self.commands
            && self.has_command_for(&day.id)
        {
            let (runs, patterns, program_dir) =
                (runs.clone(), patterns.clone(), program_dir.clone());
            let external = ExternalProgram { runs, patterns, program_dir, requested };
            program = Some(Solver::from_program(name.clone(), day, external));
        }
        if let Some(Ok(wrapped)) = loaded.get(&day.id) {
            let mut solver = Solver::from_solution(name, wrapped, wrapped.solution(MAIN)?);
            solver.fallback = program.map(Box::new);
            solver.doubt = self.doubts.get(&day.id).cloned();
            if self.untraced_days.contains(&day.id) {
                solver.users_day = Some(day.clone());
            }
            return Ok(Some(solver));
        }
        match self.call_error(loaded, &day.id) {
            Some(call_error) if program.is_none() => bail!(call_error),
            _ => Ok(program),
        }
    }

    fn call_error(&self, loaded: &Days, id: &PuzzleId) -> Option<String> {
        match loaded.get(id) {
            Some(Err(failure)) => Some(format!("it does not build: {}", failure.message)),
            _ => self.unwrapped_days.get(id).cloned(),
        }
    }

    pub fn ensure_runnable(&self, loaded: &Days, ids: &[PuzzleId]) -> Result<()> {
        if loaded.values().any(Result::is_ok) || ids.iter().any(|id| self.has_command_for(id)) {
            return Ok(());
        }
        let name = &self.side.name;
        let mut message = if self.commands.is_some() {
            format!("{name} has none of the files that its entry names for these days")
        } else if self.is_expression || self.side.kind == SideKind::Revision {
            format!("{name} cannot run any of these days")
        } else {
            format!(
                "{name} has no Rust that tinsel can call, and no entry; add one to {}",
                entries::FILE
            )
        };
        for id in ids {
            if let Some(call_error) = self.call_error(loaded, id) {
                message += &format!("\n{id}: {call_error}");
            }
        }
        bail!(message)
    }

    /// Lists how the opponent's build differs from the user's. Complete only after a build.
    pub fn differences(&self) -> Vec<String> {
        let mut differences = self.differences.clone();
        if let Some(work_tree) = &self.work_tree {
            differences.extend(work_tree.describe_file_read_by(&self.projects[0]));
        }
        differences
    }
}
