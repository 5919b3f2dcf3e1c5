//! One worker process. It ends, with all that it started, when this handle or the launcher does.

use std::fmt;
use std::io::{self, PipeWriter, Write};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use tinsel::internal::{Message, PROTOCOL_VERSION, Params, Record, Request, SERVE_FLAG};

use super::day::LoadedDay;
use super::foreign::{Isolation, isolate};
use super::outcome::{Failure, FailureKind};
use super::streams::{Printed, Prints, read_prints, read_records};
use super::suspension::{self, Follower};
use crate::base::files::{MIB, shown};
use crate::base::system;
use crate::build::Program;
use crate::puzzle::PuzzleId;

/// How often a wait looks at the clock, and lets its caller show what it has so far.
const TICK: Duration = Duration::from_millis(50);
const GREETING_TIMEOUT: Duration = Duration::from_secs(60);
/// A phase with no timeout that prints this much is taken to be printing for ever.
const PRINT_LIMIT: u64 = 32 * MIB;

/// Half a gibibyte of this is the stack, of which a solution seldom uses any.
pub const CONFINED_MEMORY: u64 = 2048 * MIB;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// While this is set, every wait for a worker ends with [`Stop::Interrupted`].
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

/// Why no record came.
pub enum Stop {
    Failed(Failure),
    Interrupted,
}

impl Stop {
    fn failed(kind: FailureKind, how: impl Into<String>) -> Self {
        Self::Failed(Failure::new(kind, how))
    }
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Failed(failure) => failure,
            Stop::Interrupted => Self::new(FailureKind::Crash, Interrupted.to_string()),
        }
    }
}

pub struct Worker {
    /// The name of the day that it has loaded.
    pub(super) day: String,
    child: Child,
    /// The worker ends when this closes, however the launcher ends.
    requests: PipeWriter,
    records: Receiver<Result<Record, &'static str>>,
    printed_bytes: Arc<AtomicU64>,
    prints: Receiver<Printed>,
    /// What it printed, once it has ended.
    last_words: Option<Printed>,
    _follower: Follower,
    _isolation: Option<Isolation>,
}

impl Worker {
    pub fn start(program: &Program, prints: Prints) -> Result<Self> {
        Self::spawn(program.command(), program, prints)
    }

    /// As [`Self::start`], within the limits of a day that is confined.
    pub fn start_for(day: &LoadedDay, prints: Prints) -> Result<Self> {
        if !day.is_confined {
            return Self::start(&day.program, prints);
        }
        let mut command = day.program.command();
        command.env("RUST_BACKTRACE", "0");
        let worker = Self::spawn(command, &day.program, prints)?;
        system::limit_memory(&worker.child, CONFINED_MEMORY);
        Ok(worker)
    }

    fn spawn(mut command: Command, program: &Program, prints: Prints) -> Result<Self> {
        let (its_requests, requests) = io::pipe()?;
        let (records, its_records) = io::pipe()?;
        let isolation = if program.is_foreign { Some(isolate(&mut command, None)?) } else { None };
        command.arg(SERVE_FLAG);
        if prints == Prints::Attach {
            // It stays in the launcher's process group, which is the one that has the terminal.
            command.args([system::pass_on(&its_requests)?, system::pass_on(&its_records)?]);
        } else {
            command.stdin(its_requests.try_clone()?).stdout(its_records.try_clone()?);
            command.stderr(if prints == Prints::Discard { Stdio::null() } else { Stdio::piped() });
            system::lead_group(&mut command);
        }
        let mut child =
            command.spawn().with_context(|| format!("cannot start {}", shown(&program.path)))?;
        // The worker's death only shows if it is the last to hold its ends of the pipes.
        drop((command, its_requests, its_records));

        let printed_bytes = Arc::default();
        let mut worker = Self {
            day: String::new(),
            requests,
            records: read_records(records),
            prints: read_prints(child.stderr.take(), prints, Arc::clone(&printed_bytes)),
            printed_bytes,
            _follower: Follower::new(&child),
            _isolation: isolation,
            child,
            last_words: None,
        };
        worker.expect_greeting(program)?;
        Ok(worker)
    }

    fn expect_greeting(&mut self, program: &Program) -> Result<()> {
        let (version, stamp) = match self.next(Some(GREETING_TIMEOUT), &mut || ()) {
            Ok(Record::Hello { version, stamp }) => (version, stamp),
            Ok(_) => bail!("the worker did not greet"),
            Err(Stop::Interrupted) => bail!(Interrupted),
            Err(Stop::Failed(Failure { message: how, .. })) => {
                // The system's loader explains there what it could not find.
                let complaint = format!("the worker did not start: {how}\n{}", self.end().tail);
                bail!("{}", complaint.trim_end())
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
        let is_ours = program.stamp.as_ref().is_none_or(|ours| *ours == stamp);
        ensure!(is_ours, "another build replaced the worker just as it was made; run this again");
        Ok(())
    }

    /// A worker that has died shows when its answer is awaited, so a failed write is no news.
    pub fn send(&mut self, request: &Request) {
        let _ = self.requests.write_all((request.encode() + "\n").as_bytes());
    }

    /// Answered by [`Record::Done`], like any request.
    pub fn load(&mut self, id: &PuzzleId, params: &Params, text: &str) {
        self.day = id.to_string();
        self.send(&Request::Load {
            day: id.key(),
            params: params.clone(),
            length: text.len() as u64,
        });
        let _ = self.requests.write_all(text.as_bytes());
    }

    /// Waits for a record, and calls `on_idle` now and then while none comes.
    pub fn next(
        &mut self,
        timeout: Option<Duration>,
        on_idle: &mut dyn FnMut(),
    ) -> Result<Record, Stop> {
        let started = Instant::now();
        let suspended_before = suspension::total();
        let elapsed = || started.elapsed().saturating_sub(suspension::total() - suspended_before);
        self.printed_bytes.store(0, Relaxed);
        let mut has_exited = false;
        loop {
            if INTERRUPTED.load(Relaxed) {
                return Err(Stop::Interrupted);
            }
            let wait = match timeout {
                Some(timeout) => TICK.min(timeout.saturating_sub(elapsed())),
                None => TICK,
            };
            match self.records.recv_timeout(wait) {
                Ok(record) => {
                    return record.map_err(|fault| Stop::failed(FailureKind::Crash, fault));
                }
                Err(RecvTimeoutError::Timeout) if !has_exited => {}
                Err(_) => return Err(Stop::failed(FailureKind::Crash, self.cause_of_death())),
            }
            self.check_limits(timeout, elapsed())?;
            // A child that it forked may hold the pipe open. One more turn reads what is in there.
            has_exited = matches!(self.child.try_wait(), Ok(Some(_)));
            on_idle();
        }
    }

    fn check_limits(&self, timeout: Option<Duration>, elapsed: Duration) -> Result<(), Stop> {
        if system::waits_for_the_terminal(&self.child) {
            let how = "it was stopped, as it tried to use the terminal; `run --attach` lets it";
            return Err(Stop::failed(FailureKind::Crash, how));
        }
        match timeout {
            Some(timeout) if elapsed >= timeout => {
                let seconds = timeout.as_secs_f64();
                let how = format!("it was stopped after {seconds} s; --timeout sets this");
                Err(Stop::failed(FailureKind::Timeout, how))
            }
            None if self.printed_bytes.load(Relaxed) > PRINT_LIMIT => {
                let how = format!(
                    "it was stopped at the limit of {} MiB of prints; `run --attach` has no limit",
                    PRINT_LIMIT / MIB
                );
                Err(Stop::failed(FailureKind::TooManyPrints, how))
            }
            _ => Ok(()),
        }
    }

    /// The records up to the next [`Record::Done`].
    pub fn reply(&mut self, timeout: Option<Duration>) -> Result<Vec<Record>, Stop> {
        let mut records = Vec::new();
        loop {
            match self.next(timeout, &mut || ())? {
                Record::Done => return Ok(records),
                record => records.push(record),
            }
        }
    }

    /// Has `command` end with this worker, and so with the launcher.
    pub fn adopt(&self, command: &mut Command) {
        system::join_group(command, &self.child);
    }

    fn cause_of_death(&mut self) -> String {
        let last_words = &self.end().tail;
        if last_words.contains("has overflowed its stack") {
            return "stack overflow; is a recursion endless?".to_owned();
        }
        if last_words.contains("memory allocation of") {
            return "it ran out of memory".to_owned();
        }
        match self.child.wait() {
            Ok(status) => format!("it {} before giving an answer", system::describe_exit(status)),
            Err(error) => format!("it ended before giving an answer: {error}"),
        }
    }

    /// Stops the worker, lets its prints drain, and gives the last of them.
    pub fn end(&mut self) -> &Printed {
        self.last_words.get_or_insert_with(|| {
            system::kill_group(&mut self.child);
            let _ = self.child.wait();
            // A process that left the group may hold the pipe open for ever.
            self.prints.recv_timeout(Duration::from_secs(1)).unwrap_or_default()
        })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.end();
    }
}
