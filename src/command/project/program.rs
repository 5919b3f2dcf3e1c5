//! A worker's executable, and how to start it.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::WORKER;
use super::environment::Environment;
use super::ledger::Contents;
use super::scratch::Scratch;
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
    _scratch: Option<Scratch>,
}

impl Program {
    /// The worker that `cargo install` put beside this launcher.
    pub fn installed() -> Option<Self> {
        let launcher = std::env::current_exe().ok()?.canonicalize().ok()?;
        let path = launcher.with_file_name(file_name());
        if path.is_file() { Some(Self { path, ..Self::default() }) } else { None }
    }

    /// Takes a copy of a worker, because the next build will replace the one that cargo made.
    pub(super) fn copy_of(executable: &Path, scratch: Scratch) -> Result<Self> {
        let path = scratch.path().join(file_name());
        fs::copy(executable, &path).with_context(|| format!("cannot write {}", shown(&path)))?;
        Ok(Self { path, _scratch: Some(scratch), ..Self::default() })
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

fn file_name() -> String {
    format!("{WORKER}{}", std::env::consts::EXE_SUFFIX)
}
