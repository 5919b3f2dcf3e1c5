//! Prepares an opponent's program in a private copy of its directory. Throughout, `text` is the
//! puzzle input and `runs` are the command lines that run the program.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::command_line::{CommandLine, Placeholders};
use super::day::LoadedDay;
use super::outcome::{Failure, FailureKind};
use super::private_copy::PrivateCopy;
use super::stopwatch::Stopwatch;
use crate::base::files::{self, fingerprint};
use crate::base::system;
use crate::base::terminal::{self, Spinner};
use crate::puzzle::PuzzleId;

/// Only meant to stop a hung build. A first build may compile many dependencies.
pub(super) const BUILD_TIMEOUT: Duration = Duration::from_secs(1200);

pub struct ProgramDir {
    pub copy: RefCell<PrivateCopy>,
    /// The parent of the copy, which holds build records and marker files.
    pub state_dir: PathBuf,
    pub build: Option<String>,
    /// The files in the copy that the program may read its input from.
    pub inputs: Vec<String>,
}

#[derive(Default, Deserialize, Serialize)]
struct BuildRecord {
    /// A hash of everything the build depends on.
    state: String,
    /// The build's outputs and their modification times. Another day's build may overwrite them.
    products: BTreeMap<PathBuf, Option<SystemTime>>,
}

pub enum Readiness {
    Ready,
    NoSuchDay,
    Broken(Failure),
}

impl ProgramDir {
    fn dir(&self) -> PathBuf {
        self.copy.borrow().dir.clone()
    }

    /// Guesses whether there is code for day `id`, from the files that the commands name.
    pub fn has_day(&self, id: &PuzzleId, run: &str) -> bool {
        let placeholders = Placeholders::of(id);
        let mut files = CommandLine::new(run).day_specific_files(&placeholders);
        if let Some(build) = &self.build {
            // A file that both commands name is a build output, so it need not exist yet.
            let run_files = files;
            files = CommandLine::new(build).day_specific_files(&placeholders);
            files.retain(|file| {
                let file = self.dir().join(file);
                !run_files.iter().any(|run_file| self.dir().join(run_file).starts_with(&file))
            });
        }
        files.retain(|file| {
            self.inputs.iter().all(|input| Path::new(&placeholders.fill(input)) != file)
        });
        files.is_empty() || files.iter().any(|file| self.dir().join(file).exists())
    }

    pub fn command(&self, line: &str, placeholders: &Placeholders) -> Command {
        command_in(&self.dir(), line, placeholders)
    }

    /// Restores the copy, writes the input, and runs the build command if the build is outdated.
    pub fn prepare(&self, day: &LoadedDay, text: &str, runs: &[String]) -> Result<Readiness> {
        let id = &day.id;
        self.copy.borrow_mut().restore()?;
        for input in &self.inputs {
            self.copy.borrow_mut().write_input(&Placeholders::of(id).fill(input), text)?;
        }
        let Some(build) = &self.build else { return Ok(Readiness::Ready) };
        if self.is_built(id, text, runs) {
            return Ok(Readiness::Ready);
        }

        let _spinner = Spinner::start(format!("{id}, building an opponent"));
        let _ = fs::remove_file(self.record_path(id));
        let unlimited = LoadedDay { has_resource_limits: false, ..day.clone() };
        let stopwatch = Stopwatch::new(&unlimited, text, Some(BUILD_TIMEOUT))?;
        let placeholders = Placeholders::of(id).with_input(stopwatch.input.path());
        terminal::detail(placeholders.fill(build));
        match stopwatch.run(self.command(build, &placeholders)) {
            Ok(_) => {
                let written = self.copy.borrow_mut().record_changes()?;
                let mut products = BTreeMap::new();
                for path in written {
                    products.insert(path.clone(), files::modified(&self.dir().join(path)));
                }
                let record =
                    BuildRecord { state: self.build_fingerprint(id, text, runs), products };
                files::write(&self.record_path(id), serde_json::to_vec(&record)?)?;
            }
            Err(failure) if failure.message.contains("no bin target named") => {
                return Ok(Readiness::NoSuchDay);
            }
            Err(failure) => {
                let message = format!("its build failed: {}", failure.message);
                return Ok(Readiness::Broken(Failure::new(FailureKind::BuildFailed, message)));
            }
        }
        Ok(Readiness::Ready)
    }

    fn is_built(&self, id: &PuzzleId, text: &str, runs: &[String]) -> bool {
        let stored = fs::read(self.record_path(id)).unwrap_or_default();
        let BuildRecord { state, products } = serde_json::from_slice(&stored).unwrap_or_default();
        state == self.build_fingerprint(id, text, runs)
            && products.iter().all(|(path, time)| files::modified(&self.dir().join(path)) == *time)
    }

    /// Returns the path of a file that exists if the program needs the input's final newline
    /// stripped. Remembering this saves two rebuilds in each later command.
    pub fn newline_marker(&self, id: &PuzzleId, text: &str, runs: &[String]) -> Option<PathBuf> {
        self.build.as_ref()?;
        let name = fingerprint([self.copy.borrow().version(), &id.key(), text, &runs.join("\n")]);
        Some(self.state_dir.join("no-newline").join(name))
    }

    fn record_path(&self, id: &PuzzleId) -> PathBuf {
        self.state_dir.join("built").join(fingerprint([id.key()]))
    }

    /// Hashes everything the build depends on, and the mtimes of the files that `runs` name. Those
    /// files may be in cargo's target directory, which the copy does not track.
    fn build_fingerprint(&self, id: &PuzzleId, text: &str, runs: &[String]) -> String {
        let build = self.build.clone().unwrap_or_default();
        let depends_on_input = !self.inputs.is_empty() || build.contains("{input}");
        let mut pieces =
            vec![self.copy.borrow().version().to_owned(), build, self.inputs.join("\n")];
        if depends_on_input {
            pieces.push(text.to_owned());
        }
        let placeholders = Placeholders::of(id);
        let input_paths: Vec<_> =
            self.inputs.iter().map(|input| self.dir().join(placeholders.fill(input))).collect();
        for run in runs {
            let dir = CommandLine::new(run).working_dir(&placeholders, &self.dir());
            for word in system::words(&placeholders.fill(run)).unwrap_or_default() {
                let path = dir.join(word);
                if path.is_file() && !input_paths.contains(&path) {
                    pieces.push(format!("{path:?} {:?}", files::modified(&path)));
                }
            }
        }
        fingerprint(pieces)
    }
}

/// Returns a command that runs in the private copy `dir`, and leaves any build output there.
pub(super) fn command_in(dir: &Path, line: &str, placeholders: &Placeholders) -> Command {
    let mut command = CommandLine::new(line).command(placeholders, dir);
    for name in ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"] {
        command.env_remove(name);
    }
    command
}
