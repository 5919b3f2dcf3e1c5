//! Runs a program that has no entry yet, in a private copy from which the data files are removed.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use super::command_line::Placeholders;
use super::day::LoadedDay;
use super::outcome::{Failure, FailureKind};
use super::output::{OutputParts, ParsedOutput};
use super::private_copy::PrivateCopy;
use super::program_dir::{BUILD_TIMEOUT, command_in};
use super::stopwatch::Stopwatch;
use crate::base::files;
use crate::puzzle::path_info::PathInfo;

const DATA_EXTENSIONS: [&str; 6] = ["txt", "in", "input", "dat", "data", "csv"];
const DATA_DIRS: [&str; 3] = ["input", "inputs", "data"];
const MAX_DEPTH: usize = 12;
/// A program may loop forever if it finds no input.
const TIMEOUT_WITHOUT_INPUT: Duration = Duration::from_secs(5);
const TIMEOUT: Duration = Duration::from_secs(20);

pub struct Trial {
    copy: PrivateCopy,
    /// The user's own day.
    day: LoadedDay,
    /// The build commands that have succeeded without any data file.
    finished_builds: Vec<String>,
    /// The limit for a run with input. It is short once the program has hung without one.
    timeout: Duration,
}

#[derive(Clone, Default)]
pub struct TrialRun {
    pub build_failed: bool,
    pub failure: Option<Failure>,
    /// Standard output, and then standard error.
    pub output: String,
    /// What may be its answers. Empty if it failed.
    pub values: Vec<String>,
    /// Whether it timed out only when it had the input, which shows that it read it.
    pub is_slow_on_input: bool,
}

impl Trial {
    pub fn new(copy: PrivateCopy, day: LoadedDay) -> Self {
        Self { copy, day, finished_builds: Vec::new(), timeout: TIMEOUT }
    }

    pub fn dir(&self) -> &Path {
        &self.copy.dir
    }

    /// Builds and runs the program, with `text` on standard input and in each of `inputs`.
    pub fn run(
        &mut self,
        build: Option<&str>,
        run: &str,
        inputs: &[PathBuf],
        text: &str,
    ) -> Result<TrialRun> {
        self.copy.restore()?;
        for path in files::walk(self.dir(), MAX_DEPTH, |path| {
            !files::is_git_or_cache_dir(path) && !path.ends_with("node_modules")
        }) {
            if path.is_file() && path.strip_prefix(self.dir()).is_ok_and(is_named_like_an_input) {
                fs::remove_file(path)?;
            }
        }
        for path in inputs {
            self.copy.write_input(&path.to_string_lossy(), text)?;
        }
        if let Some(build) = build
            && !self.finished_builds.iter().any(|finished| finished == build)
        {
            let built = self.execute(build, text, BUILD_TIMEOUT)?;
            if built.failure.is_some() {
                return Ok(TrialRun { build_failed: true, ..built });
            }
            self.copy.record_changes()?;
            if inputs.is_empty() {
                self.finished_builds.push(build.to_owned());
            }
        }

        let mut result = self.execute(
            run,
            text,
            if text.is_empty() { TIMEOUT_WITHOUT_INPUT } else { self.timeout },
        )?;
        if result.failure.as_ref().is_some_and(|failure| failure.kind == FailureKind::Timeout) {
            if text.is_empty() {
                self.timeout = TIMEOUT_WITHOUT_INPUT;
            }
            result.is_slow_on_input = self.timeout == TIMEOUT;
        }
        Ok(result)
    }

    fn execute(&self, line: &str, text: &str, timeout: Duration) -> Result<TrialRun> {
        let stopwatch = Stopwatch::new(&self.day, text, Some(timeout))?;
        let placeholders = Placeholders::of(&self.day.id).with_input(stopwatch.input.path());
        let mut output = String::new();
        let finished =
            stopwatch.run_capturing(command_in(self.dir(), line, &placeholders), &mut output);
        let parts = OutputParts { possible: self.day.parts, requested: self.day.parts };
        let values = match &finished {
            Ok(finished) => ParsedOutput::parse(&finished.output.text, parts, &[]).texts(),
            Err(_) => Vec::new(),
        };
        Ok(TrialRun { failure: finished.err(), output, values, ..TrialRun::default() })
    }
}

/// Whether a file is named like a puzzle input, and not like an example.
pub fn is_data_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_data = match path.extension() {
        Some(extension) => DATA_EXTENSIONS.iter().any(|data| extension.eq_ignore_ascii_case(data)),
        None => {
            name.contains("input")
                || name == "in"
                || path.parent().is_some_and(|dir| DATA_DIRS.iter().any(|data| dir.ends_with(data)))
        }
    };
    is_data && !PathInfo::of(Path::new(&name)).is_example_or_answer
}

/// Other data files stay in the copy, because they may be tables that the program needs.
fn is_named_like_an_input(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let has_number = name.contains(|c: char| c.is_ascii_digit());
    let is_named_in = name.split('.').any(|piece| piece == "in");
    is_data_file(path)
        && (has_number || is_named_in || path.to_string_lossy().to_lowercase().contains("input"))
}
