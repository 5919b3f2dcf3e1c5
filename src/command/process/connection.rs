//! Starts a worker and talks to it over pipes.
//!
//! The worker and its children are killed when the handle is dropped or the launcher exits.

use std::fmt;
use std::io::{self, PipeWriter, Write};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;
use tinsel::internal::{Message, PROTOCOL_VERSION, Params, Record, Request, SERVE_FLAG};

use super::day::LoadedDay;
use super::isolation::isolate;
use super::outcome::{Failure, FailureKind};
use super::streams::{Printed, Prints, read_prints, read_records};
use super::suspension::{ActiveTime, SuspendGuard};
use crate::base::files::{MIB, shown};
use crate::base::{screen, system};
use crate::build::Program;
use crate::puzzle::PuzzleId;

/// How often a wait checks its limits and calls `on_idle`.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(60);
/// A phase with no timeout is assumed to be in an infinite loop once it prints this much.
const PRINT_LIMIT: u64 = 32 * MIB;

/// Includes 512 MiB of stack, which solutions rarely use.
pub const MEMORY_LIMIT: u64 = 2048 * MIB;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// While set, every wait for a worker fails. [`ensure_not_interrupted`] tells that from a crash.
pub fn set_interrupted(interrupted: bool) {
    INTERRUPTED.store(interrupted, Relaxed);
}

/// Fails with [`Interrupted`] if the results so far are outdated, and should not be shown.
pub fn ensure_not_interrupted() -> Result<()> {
    ensure!(!INTERRUPTED.load(Relaxed), Interrupted);
    Ok(())
}

#[derive(Debug)]
pub struct Interrupted;

impl fmt::Display for Interrupted {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("interrupted by a change")
    }
}

pub struct Worker {
    child: Child,
    /// The worker exits when this pipe closes, which happens even if the launcher is killed.
    requests: PipeWriter,
    records: Receiver<Result<Record, &'static str>>,
    printed_bytes: Arc<AtomicU64>,
    prints: Receiver<Printed>,
    printed: Option<Printed>,
    _suspend_guard: SuspendGuard,
    _scratch: Option<TempDir>,
}

impl Worker {
    pub fn start(program: &Program, prints: Prints) -> Result<Self> {
        Self::spawn(program.command(), program, prints)
    }

    /// Like [`Self::start`], but applies the day's resource limits, if it has any.
    pub fn start_for_day(day: &LoadedDay, prints: Prints) -> Result<Self> {
        if !day.has_resource_limits {
            return Self::start(&day.program, prints);
        }
        let mut command = day.program.command();
        command.env("RUST_BACKTRACE", "0");
        let worker = Self::spawn(command, &day.program, prints)?;
        system::limit_memory(&worker.child, MEMORY_LIMIT);
        Ok(worker)
    }

    fn spawn(mut command: Command, program: &Program, prints: Prints) -> Result<Self> {
        let (child_requests, requests) = io::pipe()?;
        let (records, child_records) = io::pipe()?;
        let scratch = if program.is_foreign { Some(isolate(&mut command, None)?) } else { None };
        command.arg(SERVE_FLAG);
        if prints == Prints::Attach {
            // Stay in the launcher's process group, because that group owns the terminal.
            command.args([system::pass_on(&child_requests)?, system::pass_on(&child_records)?]);
        } else {
            command.stdin(child_requests.try_clone()?).stdout(child_records.try_clone()?);
            command.stderr(if prints == Prints::Discard { Stdio::null() } else { Stdio::piped() });
            system::use_new_process_group(&mut command);
        }
        let mut child =
            command.spawn().with_context(|| format!("cannot start {}", shown(&program.path)))?;
        // Close our copies of the worker's pipe ends, or we would never see EOF when it dies.
        drop((command, child_requests, child_records));

        let printed_bytes = Arc::default();
        let mut worker = Self {
            requests,
            records: read_records(records),
            prints: read_prints(child.stderr.take(), prints, Arc::clone(&printed_bytes)),
            printed_bytes,
            _suspend_guard: SuspendGuard::new(&child),
            _scratch: scratch,
            child,
            printed: None,
        };
        worker.handshake(program)?;
        Ok(worker)
    }

    fn handshake(&mut self, program: &Program) -> Result<()> {
        let (version, stamp) = match self.next(Some(HANDSHAKE_TIMEOUT), &mut || ()) {
            Ok(Record::Hello { version, stamp }) => (version, stamp),
            Ok(_) => bail!("the worker did not send its version on startup"),
            Err(Failure { message, .. }) => {
                ensure_not_interrupted()?;
                // The dynamic loader reports missing libraries on stderr.
                let message = format!("the worker did not start: {message}\n{}", self.end().tail);
                bail!("{}", message.trim_end())
            }
        };
        ensure!(
            version <= PROTOCOL_VERSION,
            "the project's tinsel library is newer than this command; update the command with \
             `cargo install --force --git URL tinsel`"
        );
        ensure!(
            version == PROTOCOL_VERSION,
            "the project's tinsel library is older than this command; update it with \
             `cargo update tinsel`, or with `git pull` if it is a checkout"
        );
        let stamp_matches = program.stamp.as_ref().is_none_or(|expected| *expected == stamp);
        ensure!(stamp_matches, "a concurrent build replaced the worker; run the command again");
        Ok(())
    }

    pub fn process_id(&self) -> u32 {
        self.child.id()
    }

    /// Ignores write errors, because a dead worker is detected when waiting for the reply.
    pub fn send(&mut self, request: &Request) {
        let _ = self.requests.write_all((request.encode() + "\n").as_bytes());
    }

    /// Sends a day and its input. The worker replies with [`Record::Done`].
    pub fn load(&mut self, id: &PuzzleId, params: &Params, text: &str) {
        self.send(&Request::Load {
            day: id.key(),
            params: params.clone(),
            length: text.len() as u64,
        });
        let _ = self.requests.write_all(text.as_bytes());
    }

    /// Waits for the next record, calling `on_idle` periodically.
    pub fn next(
        &mut self,
        timeout: Option<Duration>,
        on_idle: &mut dyn FnMut(),
    ) -> Result<Record, Failure> {
        let started = ActiveTime::start();
        self.printed_bytes.store(0, Relaxed);
        let mut has_exited = false;
        loop {
            if INTERRUPTED.load(Relaxed) {
                return Err(Failure::new(FailureKind::Crash, Interrupted.to_string()));
            }
            let wait = match timeout {
                Some(timeout) => POLL_INTERVAL.min(timeout.saturating_sub(started.elapsed())),
                None => POLL_INTERVAL,
            };
            match self.records.recv_timeout(wait) {
                Ok(record) => {
                    return record.map_err(|fault| Failure::new(FailureKind::Crash, fault));
                }
                Err(RecvTimeoutError::Timeout) if !has_exited => {}
                Err(_) => return Err(Failure::new(FailureKind::Crash, self.exit_reason())),
            }
            self.check_limits(timeout, started.elapsed())?;
            // A forked child may keep the pipe open. One more iteration reads any buffered record.
            has_exited = matches!(self.child.try_wait(), Ok(Some(_)));
            on_idle();
        }
    }

    fn check_limits(&self, timeout: Option<Duration>, elapsed: Duration) -> Result<(), Failure> {
        if system::is_waiting_for_terminal(&self.child) {
            let message = "it tried to use the terminal; use `run --attach` to allow that";
            return Err(Failure::new(FailureKind::Crash, message));
        }
        match timeout {
            Some(timeout) if elapsed >= timeout => {
                let seconds = timeout.as_secs_f64();
                let message =
                    format!("it was stopped after {seconds} s; change the limit with --timeout");
                Err(Failure::new(FailureKind::Timeout, message))
            }
            None if self.printed_bytes.load(Relaxed) > PRINT_LIMIT => {
                let message = format!(
                    "it was stopped after printing {} MiB; use `run --attach` for no limit",
                    PRINT_LIMIT / MIB
                );
                Err(Failure::new(FailureKind::TooManyPrints, message))
            }
            _ => Ok(()),
        }
    }

    pub fn reply(&mut self, timeout: Option<Duration>) -> Result<Vec<Record>, Failure> {
        let mut records = Vec::new();
        loop {
            match self.next(timeout, &mut || ())? {
                Record::Done => return Ok(records),
                record => records.push(record),
            }
        }
    }

    /// Puts `command` in this worker's process group, so that it cannot outlive the launcher.
    pub fn add_to_process_group(&self, command: &mut Command) {
        system::join_process_group(command, &self.child);
    }

    fn exit_reason(&mut self) -> String {
        let stderr = &self.end().tail;
        if let Some(line) = stderr.lines().find(|line| line.contains("has overflowed its stack")) {
            let hint = if line.contains("'solution'") {
                "; check for infinite recursion"
            } else {
                " in a spawned thread, which has only 2 MiB; set RUST_MIN_STACK=536870912 for more"
            };
            return format!("stack overflow{hint}");
        }
        if stderr.contains("memory allocation of") {
            return "it ran out of memory".to_owned();
        }
        match self.child.wait() {
            Ok(status) => format!("it {} before giving an answer", system::describe_exit(status)),
            Err(error) => format!("it ended before giving an answer: {error}"),
        }
    }

    /// Kills the worker, drains its stderr, and returns the end of what it printed.
    pub fn end(&mut self) -> &Printed {
        self.printed.get_or_insert_with(|| {
            system::kill_group(&mut self.child);
            let _ = self.child.wait();
            // A process that left the group may keep the pipe open forever.
            let printed = self.prints.recv_timeout(Duration::from_secs(1)).unwrap_or_default();
            screen::reset();
            printed
        })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.end();
    }
}
