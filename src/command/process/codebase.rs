//! Loads days from the enclosing project, or from the installed worker if there is no project.

use std::env;
use std::fmt;
use std::path::PathBuf;
use std::rc::Rc;
use std::slice;

use anyhow::{Result, bail};

use super::catalog::Catalog;
use super::connection::Interrupted;
use super::day::{Days, LoadedDay};
use super::outcome::{Failure, FailureKind};
use crate::base::files::{self, shown};
use crate::build::{Program, build};
use crate::cargo::metadata::Metadata;
use crate::cargo::{CargoContext, Profile};
use crate::examples::{self, Example};
use crate::project::Project;
use crate::puzzle::PuzzleId;
use crate::puzzle::calendar::Calendar;
use crate::store::{PuzzleInput, Source};

pub enum Codebase {
    Project(Project, Calendar),
    /// The catalog is empty if no worker is installed next to the launcher.
    Installed(Catalog),
}

/// An examples or sample file, from the project or embedded in the installed worker.
struct DataFile {
    path: PathBuf,
    text: String,
}

impl Codebase {
    pub fn installed(calendar: Calendar) -> Result<Self> {
        Ok(Self::Installed(match Program::installed() {
            Some(program) => Catalog::of(&Rc::new(program), calendar)?,
            None => Catalog::default(),
        }))
    }

    pub fn project(&self) -> Result<&Project> {
        match self {
            Self::Project(project, _) => Ok(project),
            Self::Installed(_) => {
                bail!("this folder is not in a tinsel project; {}", no_project_hint())
            }
        }
    }

    pub fn is_installed(&self) -> bool {
        matches!(self, Self::Installed(_))
    }

    pub fn written(&self) -> Vec<PuzzleId> {
        match self {
            Self::Project(project, _) => project.written(),
            Self::Installed(catalog) => catalog.days.keys().cloned().collect(),
        }
    }

    /// Builds and loads `ids`. The installed worker ignores `profile`, and always checks overflow.
    pub fn load(&self, ids: &[PuzzleId], profile: Profile) -> Result<Days> {
        let mut available = match self {
            Self::Installed(catalog) => catalog.days.clone(),
            Self::Project(project, calendar) => {
                // A faulty worker has been evicted from the cache, so a retry rebuilds it.
                match build_and_list_days(project, ids, profile, *calendar) {
                    Err(error) if error.is::<FaultyWorker>() => {
                        build_and_list_days(project, ids, profile, *calendar)?
                    }
                    days => days?,
                }
            }
        };
        let mut days = Days::new();
        for id in ids {
            let missing =
                Failure::new(FailureKind::BuildFailed, "it is not one of the built-in days");
            days.insert(id.clone(), available.remove(id).unwrap_or(Err(missing)));
        }
        Ok(days)
    }

    pub fn load_one(&self, id: &PuzzleId, profile: Profile) -> Result<LoadedDay> {
        match &self.load(slice::from_ref(id), profile)?[id] {
            Ok(day) => Ok(day.clone()),
            Err(failure) => bail!("{id} cannot run: {}", failure.message),
        }
    }

    pub fn examples_file(&self, id: &PuzzleId) -> Result<PathBuf> {
        Ok(self.project()?.root.join(id.examples_path()))
    }

    pub fn examples(&self, id: &PuzzleId) -> Result<Vec<Example>> {
        match self.read_data_file(&id.examples_path())? {
            Some(DataFile { path, text }) => examples::parse(&path, &text),
            None => Ok(Vec::new()),
        }
    }

    pub fn sample(&self, id: &PuzzleId) -> Result<Option<PuzzleInput>> {
        let Some(DataFile { path, text }) = self.read_data_file(&id.sample_path())? else {
            return Ok(None);
        };
        Ok(Some(PuzzleInput::new(text.as_bytes(), Source::Sample, shown(&path))?))
    }

    /// `path` is relative to the project root.
    fn read_data_file(&self, path: &str) -> Result<Option<DataFile>> {
        let (path, text) = match self {
            Self::Project(project, _) => {
                let path = project.root.join(path);
                (path.clone(), files::read_text(&path)?)
            }
            Self::Installed(catalog) => {
                ("built in".into(), catalog.embedded_files.get(path).cloned())
            }
        };
        Ok(text.map(|text| DataFile { path, text }))
    }
}

/// Returns advice for a user outside any project. Their workspace may have one as a member.
pub fn no_project_hint() -> String {
    let here = env::current_dir().unwrap_or_default();
    let mut cargo = CargoContext::of(&here).cargo();
    cargo.env("RUSTUP_AUTO_INSTALL", "0");
    if let Some(dir) = here.ancestors().find(|dir| dir.join("Cargo.toml").is_file())
        && let Ok(metadata) = Metadata::read(cargo, dir)
        && let Some(member) =
            metadata.packages.iter().find_map(|package| Project::around(&package.manifest_path))
    {
        return format!("this workspace has one in {}, so run tinsel there", shown(&member.root));
    }
    "create one with `tinsel init DIR`".to_owned()
}

/// A worker that does not start, or lacks a day that it was built for.
#[derive(Debug)]
struct FaultyWorker(anyhow::Error);

impl fmt::Display for FaultyWorker {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:#}", self.0)
    }
}

fn list_days(program: &Rc<Program>, ids: &[PuzzleId], calendar: Calendar) -> Result<Days> {
    let mut days = Catalog::of(program, calendar)?.days;
    days.retain(|id, _| ids.contains(id));
    if let Some(id) = ids.iter().find(|id| !days.contains_key(id)) {
        bail!("{id} is missing from its build; does days/main.rs still call `tinsel::registry!`?");
    }
    Ok(days)
}

fn build_and_list_days(
    project: &Project,
    ids: &[PuzzleId],
    profile: Profile,
    calendar: Calendar,
) -> Result<Days> {
    let mut days = Days::new();
    for built in build(project, ids, profile)? {
        if let Some(mut program) = built.program {
            program.is_foreign = project.is_foreign;
            let program = Rc::new(program);
            match list_days(&program, &built.ids, calendar) {
                Ok(loaded) => days.extend(loaded),
                Err(error) if error.is::<Interrupted>() => return Err(error),
                Err(error) => {
                    program.evict();
                    bail!(FaultyWorker(error));
                }
            }
        }
        for (id, error) in built.broken {
            days.insert(id, Err(Failure::new(FailureKind::BuildFailed, error)));
        }
    }
    for day in days.values_mut().flatten() {
        let settings = project.settings_of(&day.id);
        day.timeout = settings.timeout;
        day.slow = settings.slow;
    }
    Ok(days)
}
