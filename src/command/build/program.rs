//! A worker's executable, and how to start it.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::cache::{Cached, LABEL, RACED};
use super::program;
use crate::base::files;
use crate::base::files::Contents;
use crate::cargo::WORKER;
use crate::cargo::environment::Environment;
use crate::settings::without_secrets;

#[derive(Default)]
pub struct Program {
    pub path: PathBuf,
    /// What it must greet with. An installed worker has no stamp.
    pub stamp: Option<String>,
    /// The fingerprint of all that went into it.
    pub code: String,
    /// The files that it was compiled from.
    pub sources: Contents,
    /// Whether it holds code that the user did not write, which must not run in their project.
    pub is_foreign: bool,
    pub(super) environment: Environment,
    /// The program that starts it, and that one's arguments.
    pub(super) runner: Vec<OsString>,
    /// The lock that keeps it in the cache.
    pub(super) _in_use: Option<File>,
}

impl Program {
    /// The worker that `cargo install` put beside this launcher.
    pub fn installed() -> Option<Self> {
        let launcher = dunce::canonicalize(std::env::current_exe().ok()?).ok()?;
        let path = path_in(launcher.parent()?);
        if path.is_file() { Some(Self { path, ..Self::default() }) } else { None }
    }

    /// Keeps a worker that has proved faulty from being taken from the cache again.
    pub fn evict(&self) {
        let _ = fs::remove_file(self.path.with_file_name(LABEL));
    }

    pub fn command(&self) -> Command {
        let [runner, arguments @ ..] = self.runner.as_slice() else {
            return self.command_for(&self.path);
        };
        let mut command = self.command_for(runner);
        command.args(arguments).arg(&self.path);
        command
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

    /// Keeps this worker beyond the next edit, in place of the one that was kept for its days.
    pub fn keep_as_raced(&self) {
        let Some(own) = Cached::read(self.path.with_file_name("")) else { return };
        let kind_of = |worker: &Cached| {
            let name = worker.dir.file_name().unwrap_or_default().to_string_lossy();
            name.trim_end_matches(&worker.label.stamp).to_owned()
        };
        // If any of this fails, a stored time stands in for the worker.
        for other in self.raced_neighbours() {
            if other.label.days == own.label.days && kind_of(&other) == kind_of(&own) {
                let _ = fs::remove_file(other.dir.join(RACED));
            }
        }
        let _ = fs::write(own.dir.join(RACED), "");
    }

    /// The worker that was kept with this stamp, to be started as this one is.
    pub fn raced_earlier(&self, stamp: &str) -> Option<Self> {
        let worker = self.raced_neighbours().into_iter().find(|it| it.label.stamp == stamp)?;
        Some(Self {
            path: program::path_in(&worker.dir),
            _in_use: Some(worker.mark_in_use().ok()?),
            environment: self.environment.clone(),
            runner: self.runner.clone(),
            stamp: Some(worker.label.stamp),
            ..Self::default()
        })
    }

    fn raced_neighbours(&self) -> Vec<Cached> {
        let Some(cache) = self.path.ancestors().nth(2) else { return Vec::new() };
        let mut workers = Vec::new();
        for (_, dir) in files::list(cache) {
            if dir.join(RACED).exists() {
                workers.extend(Cached::read(dir));
            }
        }
        workers
    }
}

pub fn path_in(dir: &Path) -> PathBuf {
    dir.join(format!("{WORKER}{}", std::env::consts::EXE_SUFFIX))
}
