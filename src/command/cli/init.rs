//! `tinsel init`: creates a project, or updates its copy of the library.

use std::path::PathBuf;

use anyhow::Result;

use super::Exit;
use crate::base::files::shown;
use crate::base::terminal;
use crate::project::init::{self, Initialised, LibrarySource};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tinsel init aoc
  tinsel init .                 In a project: update its copy of the library")]
pub struct Args {
    /// The project's folder
    dir: PathBuf,

    /// Depend on tinsel's library from this git repository, instead of keeping a copy
    #[arg(long, value_name = "URL", conflicts_with = "path")]
    git: Option<String>,

    /// Depend on tinsel's library in this checkout, instead of keeping a copy
    #[arg(long, value_name = "DIR")]
    path: Option<PathBuf>,
}

pub fn init(Args { dir, git, path }: Args) -> Result<Exit> {
    let dependency = match (git, path) {
        (Some(url), _) => LibrarySource::Git(url),
        (None, Some(path)) => LibrarySource::Path(path),
        (None, None) => LibrarySource::Copy,
    };
    match init::init(&dir, &dependency)? {
        Initialised::CoreUpdated { backup } => {
            let path = shown(&dir.join(".tinsel"));
            terminal::out(format!("The library in {path} now matches this tinsel."));
            if let Some(backup) = backup {
                terminal::note(format!("the previous copy is in {}", shown(&backup)));
            }
        }
        Initialised::Created { kept, joined, outside_workflow } => {
            for path in &kept {
                terminal::note(format!("{} already exists, so it was kept", shown(path)));
            }
            if let Some(workflow) = outside_workflow {
                let path = shown(&workflow);
                terminal::note(format!(
                    "wrote the workflow to {path}, because GitHub only looks in the repository root"
                ));
            }
            if let Some(manifest) = joined {
                terminal::note(format!(
                    "added the project to the workspace in {}",
                    shown(&manifest)
                ));
            }
            terminal::out(format!(
                "Made a project in {}. Next, run `tinsel login` and `tinsel new` there.",
                shown(&dir)
            ));
        }
    }
    Ok(Exit::Success)
}
