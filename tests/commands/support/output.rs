use std::fs;
use std::process::{Child, Command, Stdio};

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

    /// Exit code 1, with `cause` somewhere in the output.
    #[track_caller]
    pub fn fails_with(self, cause: &str) -> Self {
        self.exits(1).has(cause)
    }

    #[track_caller]
    pub fn has(self, text: &str) -> Self {
        assert!(self.text().contains(text), "no {text:?} in:\n{}", self.text());
        self
    }

    #[track_caller]
    pub fn lacks(self, text: &str) -> Self {
        assert!(!self.text().contains(text), "{text:?} in:\n{}", self.text());
        self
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

    /// An entrant of the race with this index.
    #[track_caller]
    pub fn entrant(&self, race: usize, name: &str) -> Value {
        let document = self.json();
        let entrants = document["races"][race]["solutions"].as_array().unwrap();
        entrants.iter().find(|entrant| entrant["name"] == name).unwrap().clone()
    }

    /// One field of every part of every day, with spaces between.
    #[track_caller]
    pub fn parts(&self, field: &str) -> String {
        let document = self.json();
        let parts = document["days"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|day| day["parts"].as_array().unwrap());
        parts.map(|part| part[field].as_str().unwrap_or("-")).collect::<Vec<_>>().join(" ")
    }
}

/// A process whose output can be read while it runs. It is killed when dropped.
pub struct Running {
    child: Child,
    streams: [NamedTempFile; 2],
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let streams = [(); 2].map(|()| NamedTempFile::new().unwrap());
        let [stdout, stderr] = streams.each_ref().map(|file| Stdio::from(file.reopen().unwrap()));
        Self { child: command.stdout(stdout).stderr(stderr).spawn().unwrap(), streams }
    }

    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        let pid = self.child.id().to_string();
        let status = Command::new("sh").args(["-c", "kill -s $0 $1", name, &pid]).status();
        assert!(status.unwrap().success());
    }

    pub fn so_far(&self) -> Output {
        let read = |file: &NamedTempFile| {
            String::from_utf8_lossy(&fs::read(file.path()).unwrap()).into_owned()
        };
        Output { code: None, stdout: read(&self.streams[0]), stderr: read(&self.streams[1]) }
    }

    #[track_caller]
    pub fn wait_for(&self, text: &str) {
        super::wait_for_text(text, || self.so_far().text());
    }

    pub fn finish(mut self) -> Output {
        Output { code: self.child.wait().unwrap().code(), ..self.so_far() }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}
