//! A command's captured output, with chainable assertions.

use std::fs;
use std::process::{Child, Command};

use serde_json::Value;
use tempfile::NamedTempFile;

#[derive(Debug)]
pub struct Output {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    pub fn of(command: &mut Command) -> Self {
        Running::start(command).finish()
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}", self.text());
        self
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    /// Asserts exit code 1, and that `cause` is somewhere in the output.
    #[track_caller]
    pub fn fails_with(self, cause: &str) -> Self {
        self.exits(1).has(cause)
    }

    #[track_caller]
    pub fn has(self, text: &str) -> Self {
        assert!(self.contains(text), "no {text:?} in:\n{}", self.text());
        self
    }

    #[track_caller]
    pub fn lacks(self, text: &str) -> Self {
        assert!(!self.contains(text), "{text:?} in:\n{}", self.text());
        self
    }

    fn contains(&self, text: &str) -> bool {
        let whole = self.text();
        whole.contains(text) || super::with_slashes(&whole).contains(text)
    }

    pub fn text(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        let document: Value = serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error} in:\n{}", self.text()));
        assert_eq!(document["version"], 1);
        document
    }

    #[track_caller]
    pub fn entrant(&self, race: usize, name: &str) -> Value {
        let document = self.json();
        for entrant in document["races"][race]["solutions"].as_array().unwrap() {
            if entrant["name"] == name {
                return entrant.clone();
            }
        }
        panic!("no {name} in race {race} of:\n{}", self.text());
    }

    /// Joins one field of every part of every day with spaces. A missing value is `-`.
    #[track_caller]
    pub fn parts(&self, field: &str) -> String {
        let document = self.json();
        let mut values = Vec::new();
        for day in document["days"].as_array().unwrap() {
            for part in day["parts"].as_array().unwrap() {
                values.push(part[field].as_str().unwrap_or("-"));
            }
        }
        values.join(" ")
    }
}

/// A process whose output can be read while it runs. It is killed when dropped.
pub struct Running {
    child: Child,
    stdout: NamedTempFile,
    stderr: NamedTempFile,
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let stdout = NamedTempFile::new().unwrap();
        let stderr = NamedTempFile::new().unwrap();
        command.stdout(stdout.reopen().unwrap()).stderr(stderr.reopen().unwrap());
        Self { child: command.spawn().unwrap(), stdout, stderr }
    }

    #[cfg(unix)]
    pub fn signal(&self, signal: rustix::process::Signal) {
        let pid = rustix::process::Pid::from_child(&self.child);
        rustix::process::kill_process(pid, signal).unwrap();
    }

    pub fn output_so_far(&self) -> Output {
        Output { code: None, stdout: read_lossy(&self.stdout), stderr: read_lossy(&self.stderr) }
    }

    #[track_caller]
    pub fn wait_for(&self, text: &str) {
        super::wait_for_text(text, || self.output_so_far().text());
    }

    pub fn finish(mut self) -> Output {
        // A command may include a cold build, which takes longer than anything else.
        let has_exited =
            (0..6).any(|_| super::poll_until(|| self.child.try_wait().unwrap().is_some()));
        assert!(has_exited, "it is still running:\n{}", self.output_so_far().text());
        Output { code: self.child.wait().unwrap().code(), ..self.output_so_far() }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn read_lossy(file: &NamedTempFile) -> String {
    String::from_utf8_lossy(&fs::read(file.path()).unwrap()).into_owned()
}
