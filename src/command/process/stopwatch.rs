//! Whole processes: a worker that runs by itself, and other people's programs.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use tempfile::TempDir;
use tinsel::internal::{ALONE_FLAG, Message, Params, Parts, Request};

use super::connection::{CONFINED_MEMORY, Worker};
use super::day::LoadedDay;
use super::foreign::isolate;
use super::outcome::{Failure, FailureKind};
use super::scratch;
use super::streams::Prints;
use crate::base::files::MIB;
use crate::base::system;
use crate::base::text::one_line;

/// How often a wait looks at how the process is doing.
const TICK: Duration = Duration::from_millis(50);
/// This many bytes from the end of a process's standard output are kept.
const OUTPUT_KEPT: usize = 16 * MIB as usize;
/// A process that prints this much is assumed to be in an endless loop.
const OUTPUT_LIMIT: u64 = 256 * MIB;
/// This many bytes of a process's standard error are kept.
const ERRORS_KEPT: usize = 64 * 1024;
/// This many characters of them are shown if it fails.
const LAST_WORDS: usize = 400;

/// A normalised input in a file, for a process to read by itself.
pub struct InputFile {
    path: PathBuf,
    length: u64,
    _dir: TempDir,
}

impl InputFile {
    pub fn new(text: &str) -> Result<Self> {
        let dir = scratch::temp_dir()?;
        let path = dir.path().join("input.txt");
        fs::write(&path, text).context("cannot write the input to a temporary file")?;
        Ok(Self { path, length: text.len() as u64, _dir: dir })
    }

    pub fn path(&self) -> &Path {
        &self.path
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

/// A process that has ended well.
pub struct Finished {
    /// From its start to its exit.
    pub ns: u64,
    pub cpu_ns: Option<f64>,
    pub output: Tail,
}

/// The end of a stream.
pub struct Tail {
    pub text: String,
    /// How long the whole stream was.
    bytes: u64,
    pub is_truncated: bool,
}

impl Tail {
    fn read(mut stream: impl Read, bytes_kept: usize) -> io::Result<Self> {
        let (mut chunk, mut kept, mut bytes) = (vec![0; 1 << 16], VecDeque::new(), 0);
        while let length @ 1.. = stream.read(&mut chunk)? {
            bytes += length as u64;
            kept.extend(&chunk[..length]);
            kept.drain(..kept.len().saturating_sub(bytes_kept));
        }
        let text = String::from_utf8_lossy(kept.make_contiguous()).into_owned();
        Ok(Self { text, bytes, is_truncated: bytes > kept.len() as u64 })
    }
}

/// Runs commands to their end under a clock.
pub struct Stopwatch<'a> {
    pub input: InputFile,
    day: &'a LoadedDay,
    timeout: Duration,
}

impl<'a> Stopwatch<'a> {
    pub fn new(day: &'a LoadedDay, text: &str, timeout: Option<Duration>) -> Result<Self> {
        Ok(Self { input: InputFile::new(text)?, day, timeout: timeout.unwrap_or(Duration::MAX) })
    }

    /// Runs `command` with the input on its standard input, and then ends all that it has started.
    pub fn run(&self, mut command: Command) -> Result<Finished, Failure> {
        let prefix = command.get_current_dir().unwrap_or(Path::new("")).join("");
        let program = command.get_program().display().to_string();
        let program = program.strip_prefix(&*prefix.to_string_lossy()).unwrap_or(&program);
        let unstarted = |error: io::Error| {
            Failure::new(FailureKind::Error, format!("cannot start {program}: {error}"))
        };
        let internal =
            |error: anyhow::Error| Failure::new(FailureKind::Error, format!("{error:#}"));
        let dir = command.get_current_dir().map(Path::to_owned);
        let _isolation = match dir {
            None if !self.day.program.is_foreign => None,
            dir => Some(isolate(&mut command, dir.as_deref()).map_err(internal)?),
        };
        let input = File::open(&self.input.path).map_err(unstarted)?;
        command.stdin(input).stdout(Stdio::piped()).stderr(Stdio::piped());
        // The command joins an idle worker's process group, so that it cannot outlive the launcher.
        let anchor = Worker::start(&self.day.program, Prints::Discard).map_err(internal)?;
        anchor.adopt(&mut command);

        let cpu_before = system::processor_time_of_children();
        let started = Instant::now();
        let mut child = command.spawn().map_err(unstarted)?;
        let descendants = system::Descendants::of(&child);
        if self.day.is_confined {
            system::limit_memory(&child, CONFINED_MEMORY);
        }
        let last_words = read_last_words(child.stderr.take().expect("it is piped"));
        let finished = self.finish(&mut child, started, cpu_before);
        let _ = child.kill();
        let _ = child.wait();
        drop((anchor, descendants));
        finished.map_err(|failure| match last_words.recv_timeout(TICK) {
            Ok(words) if !words.is_empty() => {
                Failure::new(failure.kind, format!("{}: {words}", failure.message))
            }
            _ => failure,
        })
    }

    fn finish(
        &self,
        child: &mut Child,
        started: Instant,
        cpu_before: Option<Duration>,
    ) -> Result<Finished, Failure> {
        let output = self.await_output(child, started)?;
        let status = self.await_exit(child, started)?;
        let ns = started.elapsed().as_nanos() as u64;
        if !status.success() {
            let how = system::describe_exit(status);
            return Err(Failure::new(FailureKind::Crash, format!("it {how}")));
        }
        let cpu = system::processor_time_of_children().zip(cpu_before);
        let cpu_ns = cpu.map(|(after, before)| (after - before).as_nanos() as f64);
        Ok(Finished { ns, cpu_ns, output })
    }

    fn await_output(&self, child: &mut Child, started: Instant) -> Result<Tail, Failure> {
        let stopped =
            |reason: &str| Failure::new(FailureKind::Error, format!("it was stopped, as {reason}"));
        let stdout = child.stdout.take().expect("it is piped");
        let (sender, receiver) = channel();
        thread::spawn(move || sender.send(Tail::read(stdout.take(OUTPUT_LIMIT), OUTPUT_KEPT)));
        let mut exited_at = None;
        loop {
            if let Ok(output) = receiver.recv_timeout(TICK) {
                return match output {
                    Ok(output) if output.bytes < OUTPUT_LIMIT => Ok(output),
                    Ok(_) => Err(stopped(&format!("it printed {} MiB", OUTPUT_LIMIT / MIB))),
                    Err(error) => Err(stopped(&format!("its output is unavailable: {error}"))),
                };
            }
            if system::waits_for_the_terminal(child) {
                return Err(stopped("it tried to read the terminal"));
            }
            if let Ok(Some(_)) = child.try_wait()
                && exited_at.get_or_insert(Instant::now()).elapsed() > 10 * TICK
            {
                return Err(stopped("it left a process running"));
            }
            self.ensure_in_time(started)?;
        }
    }

    /// A process closes its output as it exits, so this loop rarely turns more than a few times.
    fn await_exit(&self, child: &mut Child, started: Instant) -> Result<ExitStatus, Failure> {
        loop {
            if let Ok(Some(status)) = child.try_wait() {
                return Ok(status);
            }
            self.ensure_in_time(started)?;
            thread::yield_now();
        }
    }

    fn ensure_in_time(&self, started: Instant) -> Result<(), Failure> {
        if started.elapsed() < self.timeout {
            return Ok(());
        }
        let seconds = self.timeout.as_secs_f64();
        Err(Failure::new(FailureKind::Timeout, format!("it was stopped after {seconds} s")))
    }
}

/// Gives the gist of a stream on one line, once it has closed.
fn read_last_words(stream: ChildStderr) -> Receiver<String> {
    let (sender, receiver) = channel();
    thread::spawn(move || -> io::Result<()> {
        let tail = Tail::read(stream, ERRORS_KEPT)?;
        let _ = sender.send(gist_of(&console::strip_ansi_codes(&tail.text)));
        Ok(())
    });
    receiver
}

/// Compilers and Node put the cause first and others put it last, but most call it an error.
fn gist_of(errors: &str) -> String {
    let names_an_error =
        |line: &&str| ["rror:", "rror[", "rror ["].iter().any(|word| line.contains(word));
    let gist = one_line(errors.lines().find(names_an_error).unwrap_or(errors));
    gist.chars().skip(gist.chars().count().saturating_sub(LAST_WORDS)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gist_of_a_failure_is_its_first_error_or_else_its_end() {
        let trace = "    at load (loader:1)\n".repeat(40);
        assert_eq!(gist_of(&format!("throw err;\nError: no lodash\n{trace}")), "Error: no lodash");
        assert_eq!(gist_of(&"é".repeat(999)), "é".repeat(LAST_WORDS));
    }
}
