//! A worker's executable, and how to start it.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::WORKER;
use super::environment::Environment;
use super::ledger::Contents;
use crate::base::files::shown;
use crate::settings::without_secrets;

#[derive(Default)]
pub struct Program {
    pub path: PathBuf,
    /// What it must greet with. An installed worker has no stamp.
    pub stamp: Option<String>,
    /// The files that it was compiled from.
    pub(super) sources: Contents,
    pub(super) environment: Environment,
    /// The lock that keeps it on the shelf.
    _in_use: Option<File>,
}

impl Program {
    /// The worker that `cargo install` put beside this launcher.
    pub fn installed() -> Option<Self> {
        let launcher = dunce::canonicalize(std::env::current_exe().ok()?).ok()?;
        let path = path_in(launcher.parent()?);
        if path.is_file() { Some(Self { path, ..Self::default() }) } else { None }
    }

    pub(super) fn on_shelf(folder: &Path, stamp: String, in_use: File) -> Self {
        Self { path: path_in(folder), stamp: Some(stamp), _in_use: Some(in_use), ..Self::default() }
    }

    pub fn command(&self) -> Command {
        self.command_for(&self.path)
    }

    /// Any program, such as a debugger, in the environment that this worker needs.
    pub fn command_for(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.envs(&self.environment);
        without_secrets(&mut command);
        command
    }

    /// A file that both programs were compiled from, and that changed between their builds.
    pub fn file_changed_since(&self, earlier: &Self) -> Option<&Path> {
        for (path, content) in &self.sources {
            if earlier.sources.get(path).is_some_and(|old| old != content) {
                return Some(path);
            }
        }
        None
    }
}

pub fn path_in(folder: &Path) -> PathBuf {
    folder.join(format!("{WORKER}{}", std::env::consts::EXE_SUFFIX))
}

/// Copies a worker into a new folder. On Windows its line numbers lie beside it, and go along.
pub fn copy(executable: &Path, folder: &Path) -> Result<()> {
    let complaint = || format!("cannot write in {}", shown(folder));
    fs::create_dir_all(folder).with_context(complaint)?;
    fs::copy(executable, path_in(folder)).with_context(complaint)?;
    let name = executable.file_stem().unwrap_or_default().to_string_lossy().replace('-', "_");
    let line_numbers = executable.with_file_name(format!("{name}.pdb"));
    if line_numbers.is_file() {
        fs::copy(line_numbers, folder.join(format!("{name}.pdb"))).with_context(complaint)?;
    }
    Ok(())
}
