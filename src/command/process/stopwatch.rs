//! Runs and times a whole process: a standalone worker or an external program.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::mpsc::channel;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::connection::{MEMORY_LIMIT, Worker};
use super::day::LoadedDay;
use super::isolation::isolate;
use super::outcome::{Failure, FailureKind};
use super::scratch;
use super::streams::{Prints, read_prints};
use super::suspension::ActiveTime;
use crate::base::files::MIB;
use crate::base::system;
use crate::base::text::one_line;

const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// How many bytes are kept from the end of standard output.
const STDOUT_TAIL: usize = 16 * MIB as usize;
/// A process that prints this much is assumed to be in an infinite loop.
const OUTPUT_LIMIT: u64 = 256 * MIB;
/// A process that left the group may keep stderr open forever.
const STDERR_WAIT: Duration = Duration::from_millis(250);
const MAX_SUMMARY_CHARS: usize = 400;

pub struct InputFile {
    path: PathBuf,
    _dir: TempDir,
}

impl InputFile {
    pub fn new(text: &str) -> Result<Self> {
        let dir = scratch::temp_dir()?;
        let path = dir.path().join("input.txt");
        fs::write(&path, text).context("cannot write the input to a temporary file")?;
        Ok(Self { path, _dir: dir })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// The result of a process that exited successfully.
pub struct Finished {
    /// Wall-clock time from spawn to exit.
    pub ns: u64,
    pub cpu_ns: Option<f64>,
    pub output: Tail,
}

pub struct Tail {
    pub text: String,
    total_bytes: u64,
    pub is_truncated: bool,
}

impl Tail {
    fn read(mut stream: impl Read) -> io::Result<Self> {
        let (mut chunk, mut kept, mut total_bytes) = (vec![0; 1 << 16], VecDeque::new(), 0);
        while let length @ 1.. = stream.read(&mut chunk)? {
            total_bytes += length as u64;
            kept.extend(&chunk[..length]);
            kept.drain(..kept.len().saturating_sub(STDOUT_TAIL));
        }
        let text = String::from_utf8_lossy(kept.make_contiguous()).into_owned();
        Ok(Self { text, total_bytes, is_truncated: total_bytes > kept.len() as u64 })
    }
}

pub struct Stopwatch<'a> {
    pub input: InputFile,
    day: &'a LoadedDay,
    timeout: Duration,
}

impl<'a> Stopwatch<'a> {
    pub fn new(day: &'a LoadedDay, text: &str, timeout: Option<Duration>) -> Result<Self> {
        Ok(Self { input: InputFile::new(text)?, day, timeout: timeout.unwrap_or(Duration::MAX) })
    }

    /// Runs `command` with the input on stdin, then kills any processes that it left behind.
    pub fn run(&self, command: Command) -> Result<Finished, Failure> {
        self.run_capturing(command, &mut String::new())
    }

    /// Like [`Self::run`], but also appends its stdout and stderr to `printed`, even if it fails.
    pub fn run_capturing(
        &self,
        mut command: Command,
        printed: &mut String,
    ) -> Result<Finished, Failure> {
        let prefix = command.get_current_dir().unwrap_or(Path::new("")).join("");
        let program = command.get_program().display().to_string();
        let program = program.strip_prefix(&*prefix.to_string_lossy()).unwrap_or(&program);
        let start_failure = |error: io::Error| {
            Failure::new(FailureKind::Error, format!("cannot start {program}: {error}"))
        };
        let internal =
            |error: anyhow::Error| Failure::new(FailureKind::Error, format!("{error:#}"));
        let dir = command.get_current_dir().map(Path::to_owned);
        let _scratch = match dir {
            None if !self.day.program.is_foreign => None,
            dir => Some(isolate(&mut command, dir.as_deref()).map_err(internal)?),
        };
        let input = File::open(&self.input.path).map_err(start_failure)?;
        command.stdin(input).stdout(Stdio::piped()).stderr(Stdio::piped());
        // The command joins an idle worker's process group, so that it cannot outlive the launcher.
        let leader = Worker::start(&self.day.program, Prints::Discard).map_err(internal)?;
        leader.add_to_process_group(&mut command);

        let cpu_before = system::processor_time_of_children();
        let started = ActiveTime::start();
        let mut child = command.spawn().map_err(start_failure)?;
        let descendants = system::Descendants::of(&child);
        if self.day.has_resource_limits {
            system::limit_memory(&child, MEMORY_LIMIT);
        }
        let stderr = read_prints(child.stderr.take(), Prints::Hide, Arc::default());
        let finished = self.finish(&mut child, started, cpu_before, printed);
        let _ = child.kill();
        let _ = child.wait();
        drop((leader, descendants));
        let stderr = stderr.recv_timeout(STDERR_WAIT).unwrap_or_default().tail;
        let stderr = console::strip_ansi_codes(&stderr);
        *printed += &stderr;
        finished.map_err(|failure| match summarise(&stderr) {
            summary if summary.is_empty() => failure,
            summary => Failure::new(failure.kind, format!("{}: {summary}", failure.message)),
        })
    }

    fn finish(
        &self,
        child: &mut Child,
        started: ActiveTime,
        cpu_before: Option<Duration>,
        printed: &mut String,
    ) -> Result<Finished, Failure> {
        let output = self.await_output(child, started)?;
        let status = self.await_exit(child, started)?;
        let ns = started.elapsed().as_nanos() as u64;
        *printed += &output.text;
        if !status.success() {
            let exit = system::describe_exit(status);
            return Err(Failure::new(FailureKind::Crash, format!("it {exit}")));
        }
        let cpu = system::processor_time_of_children().zip(cpu_before);
        let cpu_ns = cpu.map(|(after, before)| (after - before).as_nanos() as f64);
        Ok(Finished { ns, cpu_ns, output })
    }

    fn await_output(&self, child: &mut Child, started: ActiveTime) -> Result<Tail, Failure> {
        let stopped =
            |why: &str| Failure::new(FailureKind::Error, format!("it was stopped because {why}"));
        let stdout = child.stdout.take().expect("stdout is piped");
        let (sender, receiver) = channel();
        thread::spawn(move || sender.send(Tail::read(stdout.take(OUTPUT_LIMIT))));
        let mut exited_at = None;
        loop {
            if let Ok(output) = receiver.recv_timeout(POLL_INTERVAL) {
                return match output {
                    Ok(output) if output.total_bytes < OUTPUT_LIMIT => Ok(output),
                    Ok(_) => Err(stopped(&format!("it printed {} MiB", OUTPUT_LIMIT / MIB))),
                    Err(error) => Err(stopped(&format!("its output is unavailable: {error}"))),
                };
            }
            if system::is_waiting_for_terminal(child) {
                return Err(stopped("it tried to read the terminal"));
            }
            if let Ok(Some(_)) = child.try_wait()
                && exited_at.get_or_insert(Instant::now()).elapsed() > 10 * POLL_INTERVAL
            {
                return Err(stopped("it left a process running"));
            }
            self.check_timeout(started)?;
        }
    }

    /// Busy-waits, which is brief because stdout has closed and so the process is usually exiting.
    fn await_exit(&self, child: &mut Child, started: ActiveTime) -> Result<ExitStatus, Failure> {
        loop {
            if let Ok(Some(status)) = child.try_wait() {
                return Ok(status);
            }
            self.check_timeout(started)?;
            thread::yield_now();
        }
    }

    fn check_timeout(&self, started: ActiveTime) -> Result<(), Failure> {
        if started.elapsed() < self.timeout {
            return Ok(());
        }
        let seconds = self.timeout.as_secs_f64();
        Err(Failure::new(FailureKind::Timeout, format!("it was stopped after {seconds} s")))
    }
}

/// Compilers, Node, Java, Go and Ruby print the cause before the details, and other tools print it
/// last, so position is no guide.
pub fn states_an_error(line: &str) -> bool {
    let markers = ["rror:", "rror[", "rror [", "Error)", "Exception in thread", "panic: "];
    markers.iter().any(|marker| line.contains(marker))
}

/// Returns the first line that states an error, or else the end of `stderr`.
fn summarise(stderr: &str) -> String {
    let summary = one_line(stderr.lines().find(|line| states_an_error(line)).unwrap_or(stderr));
    summary.chars().skip(summary.chars().count().saturating_sub(MAX_SUMMARY_CHARS)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn summary_is_first_error_or_end_of_stderr() {
        let trace = "    at load (loader:1)\n".repeat(40);
        assert_eq!(
            summarise(&format!("throw err;\nError: no lodash\n{trace}")),
            "Error: no lodash"
        );
        assert_eq!(summarise(&"é".repeat(999)), "é".repeat(MAX_SUMMARY_CHARS));
    }
}
