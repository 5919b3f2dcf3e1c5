//! Describes a worker executable, and builds the command that starts it.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::cache::{CachedWorker, INFO_FILE, RACED_FILE};
use crate::base::files::{self, FileFingerprints};
use crate::cargo::WORKER;
use crate::cargo::environment::Environment;
use crate::settings::without_secrets;

#[derive(Default)]
pub struct Program {
    pub path: PathBuf,
    /// The build ID that the worker must report on starting. `None` for an installed worker.
    pub stamp: Option<String>,
    /// A hash of the sources and settings it was built from.
    pub code: String,
    pub sources: FileFingerprints,
    /// Whether the code is somebody else's, and so must not run in the user's project directory.
    pub is_foreign: bool,
    pub(super) environment: Environment,
    /// Cargo's target runner and its arguments, if one is configured.
    pub(super) runner: Vec<OsString>,
    /// Prevents eviction from the cache.
    pub(super) _in_use: Option<File>,
}

impl Program {
    /// Returns the worker that `cargo install` put next to this launcher.
    pub fn installed() -> Option<Self> {
        let launcher = dunce::canonicalize(std::env::current_exe().ok()?).ok()?;
        let path = path_in(launcher.parent()?);
        if path.is_file() { Some(Self { path, ..Self::default() }) } else { None }
    }

    /// Stops a faulty worker from being reused.
    pub fn evict(&self) {
        let _ = fs::remove_file(self.path.with_file_name(INFO_FILE));
    }

    pub fn command(&self) -> Command {
        let [runner, arguments @ ..] = self.runner.as_slice() else {
            return self.command_for(&self.path);
        };
        let mut command = self.command_for(runner);
        command.args(arguments).arg(&self.path);
        command
    }

    /// Returns a command for `program`, such as a debugger, with this worker's environment.
    pub fn command_for(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.envs(&self.environment);
        without_secrets(&mut command);
        command
    }

    /// Returns a source file that both builds read, and that changed between them.
    pub fn file_changed_since(&self, earlier: &Self) -> Option<&Path> {
        for (path, content) in &self.sources {
            if earlier.sources.get(path).is_some_and(|old| old != content) {
                return Some(path);
            }
        }
        None
    }

    /// Keeps this worker cached for the next race, replacing the one kept for the same days.
    pub fn keep_for_next_race(&self) {
        let Some(own) = CachedWorker::read(self.path.with_file_name("")) else { return };
        let cache_key_of = |worker: &CachedWorker| {
            let name = worker.dir.file_name().unwrap_or_default().to_string_lossy();
            name.trim_end_matches(&worker.info.stamp).to_owned()
        };
        // Errors are ignored, because the next race can fall back on the saved time.
        for other in self.raced_workers() {
            if other.info.days == own.info.days && cache_key_of(&other) == cache_key_of(&own) {
                let _ = fs::remove_file(other.dir.join(RACED_FILE));
            }
        }
        let _ = fs::write(own.dir.join(RACED_FILE), "");
    }

    /// Finds a worker kept from an earlier race, and gives it this one's environment and runner.
    pub fn find_raced_worker(&self, stamp: &str) -> Option<Self> {
        let worker = self.raced_workers().into_iter().find(|worker| worker.info.stamp == stamp)?;
        Some(Self {
            path: path_in(&worker.dir),
            _in_use: Some(worker.mark_in_use().ok()?),
            environment: self.environment.clone(),
            runner: self.runner.clone(),
            stamp: Some(worker.info.stamp),
            ..Self::default()
        })
    }

    fn raced_workers(&self) -> Vec<CachedWorker> {
        let Some(cache) = self.path.ancestors().nth(2) else { return Vec::new() };
        let mut workers = Vec::new();
        for (_, dir) in files::list(cache) {
            if dir.join(RACED_FILE).exists() {
                workers.extend(CachedWorker::read(dir));
            }
        }
        workers
    }
}

pub fn path_in(dir: &Path) -> PathBuf {
    dir.join(format!("{WORKER}{}", std::env::consts::EXE_SUFFIX))
}
