//! Where days come from: the project around the current folder, or else the installed worker.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};

use super::catalog::{Catalog, Days, LoadedDay};
use super::results::{Outcome, Status};
use crate::base::files::{self, shown};
use crate::examples::{self, Example};
use crate::project::{Profile, Program, Project};
use crate::puzzle::PuzzleId;
use crate::puzzle::calendar::Calendar;
use crate::store::{PuzzleInput, Source};

const NO_PROJECT: &str = "this folder is in no tinsel project; `tinsel init DIR` makes one";

pub enum Workspace {
    Project(Project, Calendar),
    /// Empty where no worker is installed beside the launcher.
    Installed(Catalog),
}

impl Workspace {
    pub fn new(project: Option<Project>, calendar: Calendar) -> Result<Self> {
        if let Some(project) = project {
            return Ok(Self::Project(project, calendar));
        }
        let catalog = Program::installed().map(|program| Catalog::of(program, calendar));
        Ok(Self::Installed(catalog.transpose()?.unwrap_or_default()))
    }

    pub fn project(&self) -> Result<&Project> {
        match self {
            Self::Project(project, _) => Some(project),
            Self::Installed(_) => None,
        }
        .context(NO_PROJECT)
    }

    pub fn written(&self) -> Vec<PuzzleId> {
        match self {
            Self::Project(project, _) => project.written(),
            Self::Installed(catalog) => catalog.days.keys().cloned().collect(),
        }
    }

    /// Builds `ids`. The installed worker has only one profile, the checked one.
    pub fn load(&self, ids: &[PuzzleId], profile: Profile) -> Result<Days> {
        let mut days = match self {
            Self::Installed(catalog) => catalog.days.clone(),
            Self::Project(project, calendar) => {
                let build = project.build(ids, profile)?;
                let built =
                    build.program.map(|program| Catalog::of(program, *calendar)).transpose()?;
                let broken = build
                    .broken
                    .into_iter()
                    .map(|(id, error)| (id, Err(Outcome::failed(Status::BuildFailed, error))));
                built.unwrap_or_default().days.into_iter().chain(broken).collect()
            }
        };
        // A file may have been deleted since the days were chosen.
        let gone =
            || Err(Outcome::failed(Status::BuildFailed, "it is not in the registry".to_owned()));
        Ok(ids.iter().map(|id| (id.clone(), days.remove(id).unwrap_or_else(gone))).collect())
    }

    pub fn load_one(&self, id: &PuzzleId, profile: Profile) -> Result<LoadedDay> {
        let day =
            self.load(std::slice::from_ref(id), profile)?.remove(id).context("it was not built")?;
        day.map_err(|outcome| anyhow!("{id} cannot run: {}", outcome.error.unwrap_or_default()))
    }

    pub fn examples(&self, id: &PuzzleId) -> Result<Vec<Example>> {
        let Some((path, text)) = self.shipped(&id.examples_path())? else { return Ok(Vec::new()) };
        examples::parse(&path, &text)
    }

    pub fn sample(&self, id: &PuzzleId) -> Result<Option<PuzzleInput>> {
        let as_input = |(path, text): (PathBuf, String)| {
            PuzzleInput::new(text.into(), Source::Sample, shown(&path))
        };
        self.shipped(&id.sample_path())?.map(as_input).transpose()
    }

    /// A file that comes with the days, by its path in the project.
    fn shipped(&self, path: &str) -> Result<Option<(PathBuf, String)>> {
        Ok(match self {
            Self::Project(project, _) => {
                let path = project.root.join(path);
                files::read_text(&path)?.map(|text| (path, text))
            }
            Self::Installed(catalog) => {
                catalog.bundle.get(path).map(|text| ("built in".into(), text.clone()))
            }
        })
    }
}
