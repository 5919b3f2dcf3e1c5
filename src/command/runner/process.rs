//! Whole processes: a worker that runs by itself, and the programs that `race --with` enters.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::channel;
use std::thread;
use std::time::{Duration, Instant};

use crate::base::system;
use anyhow::{Context, Result};
use tempfile::NamedTempFile;
use tinsel::internal::{ALONE_FLAG, Message, Params, Parts, Request};

use super::catalog::LoadedDay;
use super::results::{Outcome, Status};
use super::worker::{Prints, Worker};
use crate::base::files::{MIB, read_at_most};
use crate::settings::without_secrets;

/// A normalised input in a file, for a process to read by itself.
pub struct InputFile {
    file: NamedTempFile,
    length: u64,
}

impl InputFile {
    pub fn new(text: &str) -> Result<Self> {
        let write = || {
            let mut file = NamedTempFile::with_prefix("tinsel-input-")?;
            file.write_all(text.as_bytes()).map(|()| file)
        };
        Ok(Self {
            file: write().context("cannot write the input to a temporary file")?,
            length: text.len() as u64,
        })
    }

    /// The arguments that make a worker solve `parts` of this input, with no launcher behind it.
    pub fn arguments(
        &self,
        day: &LoadedDay,
        solution: &str,
        parts: Parts,
        params: &Params,
    ) -> [OsString; 4] {
        let solve = Request::Solve { solution: solution.to_owned(), parts, wanted: parts };
        let load = Request::Load { day: day.id.key(), params: params.clone(), length: self.length };
        [ALONE_FLAG.into(), solve.encode().into(), load.encode().into(), self.file.path().into()]
    }
}

/// Starts a command line without a shell where it needs none, because a shell's start
/// would be timed.
pub fn command_line(line: &str) -> Command {
    let is_plain = |words: &Vec<String>| {
        words.first().is_some_and(|program| !program.contains('='))
            && !line.contains(|c| "|&;<>()$`*?~\\\n".contains(c))
    };
    if let Some(words) = shlex::split(line).filter(is_plain) {
        let mut command = Command::new(&words[0]);
        without_secrets(&mut command).args(&words[1..]);
        return command;
    }
    let mut shell = system::shell(line);
    without_secrets(&mut shell);
    shell
}

/// A process that has ended well.
pub struct Finished {
    /// From its start to its exit.
    pub ns: u64,
    pub output: String,
}

/// Runs commands to their end under a clock.
pub struct Stopwatch {
    pub input: InputFile,
    timeout: Duration,
    /// An idle worker. The commands join its process group, so that none outlives the launcher.
    anchor: Worker,
}

impl Stopwatch {
    pub fn new(day: &LoadedDay, text: &str, timeout: Duration) -> Result<Self> {
        Ok(Self {
            input: InputFile::new(text)?,
            timeout,
            anchor: Worker::start(&day.program, Prints::Discard)?,
        })
    }

    pub fn run(&self, mut command: Command, errors: Stdio) -> Result<Finished, Outcome> {
        let failed = Outcome::failed;
        let program = command.get_program().display().to_string();
        let unstarted =
            |error: io::Error| failed(Status::Error, format!("cannot start {program}: {error}"));
        command
            .stdin(File::open(self.input.file.path()).map_err(unstarted)?)
            .stdout(Stdio::piped())
            .stderr(errors);
        self.anchor.adopt(&mut command);

        let started = Instant::now();
        let mut child = command.spawn().map_err(unstarted)?;
        let (stdout, (sender, receiver)) = (child.stdout.take().expect("it is piped"), channel());
        thread::spawn(move || sender.send(read_at_most(stdout, 0, MIB)));
        let output = receiver.recv_timeout(self.timeout);
        // Its output closes as it exits, so this rarely turns more than a few times.
        let status = loop {
            match child.try_wait() {
                Ok(None) if matches!(output, Ok(Ok(_))) && started.elapsed() < self.timeout => {
                    thread::yield_now()
                }
                status => break status.ok().flatten(),
            }
        };
        let ns = started.elapsed().as_nanos() as u64;
        let _ = (child.kill(), child.wait());

        match (output, status) {
            (Ok(Err(error)), _) => {
                Err(failed(Status::Error, format!("cannot read its output: {error}")))
            }
            (Ok(Ok(bytes)), Some(status)) if status.success() => {
                Ok(Finished { ns, output: String::from_utf8_lossy(&bytes).into_owned() })
            }
            (Ok(_), Some(status)) => {
                Err(failed(Status::Crash, format!("it {}", system::describe_exit(status))))
            }
            _ => Err(failed(
                Status::Timeout,
                format!("it was stopped after {} s", self.timeout.as_secs_f64()),
            )),
        }
    }
}
