//! A private copy of somebody's folder, in which their program is given an input and built.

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

/// A first build may compile many dependencies. This only ends one that hangs.
const BUILD_TIMEOUT: Duration = Duration::from_secs(1200);

pub struct ProgramDir {
    pub copy: RefCell<PrivateCopy>,
    /// A folder beside the copy, for what tinsel keeps about it.
    pub notes: PathBuf,
    pub build: Option<String>,
    /// The files in the copy that the program may read its input from.
    pub inputs: Vec<String>,
}

#[derive(Default, Deserialize, Serialize)]
struct BuildRecord {
    /// The fingerprint of all that the build depends on.
    state: String,
    /// Another day's build may replace these.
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

    /// Whether the folder has code for the day that `run` is for.
    pub fn has(&self, id: &PuzzleId, run: &str) -> bool {
        let placeholders = Placeholders::of(id);
        let mut files = CommandLine::new(run).files_of_day(&placeholders);
        if let Some(build) = &self.build {
            // What the build and the run both name is made by the build.
            let made = files;
            files = CommandLine::new(build).files_of_day(&placeholders);
            files.retain(|file| {
                !made.iter().any(|made| self.dir().join(made).starts_with(self.dir().join(file)))
            });
        }
        files.retain(|file| {
            self.inputs.iter().all(|input| Path::new(&placeholders.fill(input)) != file)
        });
        files.is_empty() || files.iter().any(|file| self.dir().join(file).exists())
    }

    pub fn command(&self, line: &str, placeholders: &Placeholders) -> Command {
        let mut command = CommandLine::new(line).command(placeholders, &self.dir());
        for name in ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR", "CARGO_BUILD_BUILD_DIR"] {
            command.env_remove(name);
        }
        command
    }

    /// Restores the copy, puts the input in place, and builds unless that is done.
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
        let _ = fs::remove_file(self.record_of(id));
        let unconfined = LoadedDay { is_confined: false, ..day.clone() };
        let stopwatch = Stopwatch::new(&unconfined, text, Some(BUILD_TIMEOUT))?;
        let placeholders = Placeholders::of(id).with_input(stopwatch.input.path());
        terminal::detail(placeholders.fill(build));
        match stopwatch.run(self.command(build, &placeholders)) {
            Ok(_) => {
                let written = self.copy.borrow_mut().keep_changes()?;
                let mut products = BTreeMap::new();
                for path in written {
                    products.insert(path.clone(), files::modified(&self.dir().join(path)));
                }
                let record = BuildRecord { state: self.state_of(id, text, runs), products };
                files::write(&self.record_of(id), serde_json::to_vec(&record)?)?;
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
        let stored = fs::read(self.record_of(id)).unwrap_or_default();
        let BuildRecord { state, products } = serde_json::from_slice(&stored).unwrap_or_default();
        state == self.state_of(id, text, runs)
            && products.iter().all(|(path, time)| files::modified(&self.dir().join(path)) == *time)
    }

    /// A file that exists if the program needed `text` without its final newline.
    ///
    /// It saves two builds in each later command.
    pub fn newline_marker(&self, id: &PuzzleId, text: &str, runs: &[String]) -> Option<PathBuf> {
        self.build.as_ref()?;
        let name = fingerprint([self.copy.borrow().version(), &id.key(), text, &runs.join("\n")]);
        Some(self.notes.join("no-newline").join(name))
    }

    fn record_of(&self, id: &PuzzleId) -> PathBuf {
        self.notes.join("built").join(fingerprint([id.key()]))
    }

    /// All that a build depends on, and the files that `runs` name, which may lie in cargo's cache.
    fn state_of(&self, id: &PuzzleId, text: &str, runs: &[String]) -> String {
        let build = self.build.clone().unwrap_or_default();
        let is_given_the_input = !self.inputs.is_empty() || build.contains("{input}");
        let mut pieces =
            vec![self.copy.borrow().version().to_owned(), build, self.inputs.join("\n")];
        if is_given_the_input {
            pieces.push(text.to_owned());
        }
        let placeholders = Placeholders::of(id);
        let inputs: Vec<_> =
            self.inputs.iter().map(|it| self.dir().join(placeholders.fill(it))).collect();
        for run in runs {
            let dir = CommandLine::new(run).dir(&placeholders, &self.dir());
            for word in system::words(&placeholders.fill(run)).unwrap_or_default() {
                let path = dir.join(word);
                if path.is_file() && !inputs.contains(&path) {
                    pieces.push(format!("{path:?} {:?}", files::modified(&path)));
                }
            }
        }
        fingerprint(pieces)
    }
}
