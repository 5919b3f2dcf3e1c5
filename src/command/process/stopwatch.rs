//! Whole processes: a worker that runs by itself, and the programs that `race --with` enters.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::channel;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use tempfile::{NamedTempFile, TempPath};
use tinsel::internal::{ALONE_FLAG, Message, Params, Parts, Request};

use super::connection::{CONFINED_MEMORY, Prints, Worker};
use super::day::LoadedDay;
use super::outcome::{Failure, FailureKind};
use crate::base::files::{MIB, read_at_most};
use crate::base::system;
use crate::puzzle::PuzzleId;
use crate::settings::without_secrets;

/// A normalised input in a file, for a process to read by itself.
pub struct InputFile {
    path: TempPath,
    length: u64,
}

impl InputFile {
    pub fn new(text: &str) -> Result<Self> {
        let complaint = "cannot write the input to a temporary file";
        let mut file = NamedTempFile::with_prefix("tinsel-input-").context(complaint)?;
        file.write_all(text.as_bytes()).context(complaint)?;
        // On Windows, many programs cannot read a file that is still open for writing.
        Ok(Self { path: file.into_temp_path(), length: text.len() as u64 })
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
        [ALONE_FLAG.into(), solve.encode().into(), load.encode().into(), (&self.path).into()]
    }
}

/// A name in braces, such as `{day}`, and the one word that takes its place.
struct Placeholder {
    name: &'static str,
    word: String,
}

/// Starts a command line without a shell where it needs none, because a shell's start
/// would be timed.
fn command_line(line: &str, placeholders: &[Placeholder]) -> Command {
    let words = system::words(line).unwrap_or_default();
    let mut words = words.iter().map(|word| fill(word, placeholders, str::to_owned));
    if !system::needs_shell(line)
        && let Some(program) = words.next().and_then(|word| system::program_for(&word))
    {
        let mut command = Command::new(program);
        without_secrets(&mut command).args(words);
        return command;
    }
    let mut shell = system::shell(&fill(line, placeholders, system::quoted));
    without_secrets(&mut shell);
    shell
}

fn fill(text: &str, placeholders: &[Placeholder], quoted: fn(&str) -> String) -> String {
    let mut filled = String::new();
    let mut rest = text;
    while let Some(next) = rest.chars().next() {
        // In `${day}`, the braces are the shell's.
        match placeholders.iter().find(|it| rest.starts_with(it.name) && !filled.ends_with('$')) {
            Some(Placeholder { name, word }) => {
                filled += &quoted(word);
                rest = &rest[name.len()..];
            }
            None => {
                filled.push(next);
                rest = &rest[next.len_utf8()..];
            }
        }
    }
    filled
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
    id: PuzzleId,
    is_confined: bool,
    timeout: Duration,
    /// An idle worker. The commands join its process group, so that none outlives the launcher.
    anchor: Worker,
}

impl Stopwatch {
    pub fn new(day: &LoadedDay, text: &str, timeout: Option<Duration>) -> Result<Self> {
        Ok(Self {
            input: InputFile::new(text)?,
            id: day.id.clone(),
            is_confined: day.is_confined,
            timeout: timeout.unwrap_or(Duration::MAX),
            anchor: Worker::start(&day.program, Prints::Discard)?,
        })
    }

    /// The command for a line of `--with`, with its placeholders filled in.
    pub fn command(&self, line: &str) -> Command {
        let year = self.id.year().map(|year| year.to_string());
        let placeholders = [
            Placeholder { name: "{input}", word: self.input.path.display().to_string() },
            Placeholder { name: "{year}", word: year.unwrap_or_default() },
            Placeholder { name: "{day}", word: self.id.day() },
            Placeholder { name: "{dd}", word: format!("{:0>2}", self.id.day()) },
        ];
        command_line(line, &placeholders)
    }

    /// Runs `command` with the input on its standard input. `errors` is its standard error.
    pub fn run(&self, mut command: Command, errors: Stdio) -> Result<Finished, Failure> {
        let program = command.get_program().display().to_string();
        let unstarted = |error: io::Error| {
            Failure::new(FailureKind::Error, format!("cannot start {program}: {error}"))
        };
        let input = File::open(&self.input.path).map_err(unstarted)?;
        command.stdin(input).stdout(Stdio::piped()).stderr(errors);
        self.anchor.adopt(&mut command);

        let started = Instant::now();
        let mut child = command.spawn().map_err(unstarted)?;
        let _descendants = system::Descendants::of(&child);
        if self.is_confined {
            system::limit_memory(&child, CONFINED_MEMORY);
        }
        let finished = self.finish(&mut child, started);
        let _ = child.kill();
        let _ = child.wait();
        finished
    }

    fn finish(&self, child: &mut Child, started: Instant) -> Result<Finished, Failure> {
        let stdout = child.stdout.take().expect("it is piped");
        let (sender, receiver) = channel();
        thread::spawn(move || sender.send(read_at_most(stdout, 0, MIB)));
        let Ok(output) = receiver.recv_timeout(self.timeout) else { return Err(self.timed_out()) };
        let output = output.map_err(|error| {
            Failure::new(FailureKind::Error, format!("cannot read its output: {error}"))
        })?;

        let status = self.await_exit(child, started)?;
        let ns = started.elapsed().as_nanos() as u64;
        if !status.success() {
            let how = system::describe_exit(status);
            return Err(Failure::new(FailureKind::Crash, format!("it {how}")));
        }
        Ok(Finished { ns, output: String::from_utf8_lossy(&output).into_owned() })
    }

    /// A process closes its output as it exits, so this loop rarely turns more than a few times.
    fn await_exit(&self, child: &mut Child, started: Instant) -> Result<ExitStatus, Failure> {
        loop {
            if let Ok(Some(status)) = child.try_wait() {
                return Ok(status);
            }
            if started.elapsed() >= self.timeout {
                return Err(self.timed_out());
            }
            thread::yield_now();
        }
    }

    fn timed_out(&self) -> Failure {
        let seconds = self.timeout.as_secs_f64();
        Failure::new(FailureKind::Timeout, format!("it was stopped after {seconds} s"))
    }
}
