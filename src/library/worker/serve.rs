//! The worker's side of the protocol.

use std::ffi::OsString;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::sync::mpsc::{Receiver, sync_channel};

use super::heap::AllocationStats;
use super::panics::{catch_failure, install_panic_hook, spawn_with_large_stack};
use super::registry::Registry;
use super::solutions::Solutions;
use super::timing::{self, CountScope};
use super::{phases, sampling};
use crate::day::{Input, Result};
use crate::platform::{exit_with_children, inherited_pipes, take_streams};
use crate::protocol::{Message, PROTOCOL_VERSION, Params, Record, Request};

/// The input is aligned to a cache line, so that timings do not depend on its address.
const INPUT_ALIGNMENT: usize = 64;

/// Runs solutions on a second thread. This thread keeps reading requests, so it notices immediately
/// when the launcher exits.
pub fn serve(registry: Registry, pipes: &[OsString]) -> Result<()> {
    let parse_pipe = |pipe: &OsString| pipe.to_string_lossy().parse();
    let streams = match pipes {
        // SAFETY: the launcher has opened these two for the protocol, and nothing else uses them.
        [input, output] => unsafe { inherited_pipes(parse_pipe(input)?, parse_pipe(output)?)? },
        _ => take_streams()?,
    };
    let (sender, receiver) = sync_channel(1);
    install_panic_hook();
    spawn_with_large_stack(move || {
        let server = Server { registry, records: streams.output, loaded: None };
        server.run(receiver);
    })?;

    let mut requests = BufReader::new(streams.input);
    while let Some(job) = read_job(&mut requests) {
        if sender.send(job).is_err() {
            break;
        }
    }
    exit_with_children()
}

pub struct Job {
    pub request: Request,
    /// The input that follows a [`Request::Load`].
    pub input: Option<Input>,
}

/// Returns `None` if the launcher has exited or sent an invalid request.
pub fn read_job(requests: &mut dyn BufRead) -> Option<Job> {
    let mut line = String::new();
    requests.read_line(&mut line).ok()?;
    let request = Request::decode(line.strip_suffix('\n')?)?;
    let input = match &request {
        Request::Load { params, length, .. } => Some(read_input(requests, *length, params).ok()?),
        _ => None,
    };
    Some(Job { request, input })
}

fn read_input(source: &mut dyn Read, length: u64, params: &Params) -> Result<Input> {
    let length = usize::try_from(length)?;
    let buffer = vec![0; length + INPUT_ALIGNMENT].leak();
    // The offset of the first aligned address in the buffer.
    let padding = buffer.as_ptr().addr().wrapping_neg() % INPUT_ALIGNMENT;
    let text = &mut buffer[padding..padding + length];
    source.read_exact(text)?;
    let mut input = Input::from_normalised(str::from_utf8(text)?);
    for (name, value) in params {
        input = input.with_param(name, value);
    }
    Ok(input)
}

fn send(mut records: &File, record: &Record) {
    if records.write_all((record.encode() + "\n").as_bytes()).is_err() {
        exit_with_children();
    }
}

struct Server {
    registry: Registry,
    records: File,
    loaded: Option<LoadedDay>,
}

struct LoadedDay {
    solutions: Solutions,
    input: Input,
}

impl Server {
    fn run(mut self, jobs: Receiver<Job>) {
        let stamp = self.registry.stamp.unwrap_or_default().to_owned();
        send(&self.records, &Record::Hello { version: PROTOCOL_VERSION, stamp });
        for job in jobs {
            if let Err(failure) = catch_failure(&mut || self.handle(&job)) {
                send(&self.records, &failure);
            }
            send(&self.records, &Record::Done);
        }
    }

    fn handle(&mut self, job: &Job) -> Result<()> {
        let report = &mut |record| send(&self.records, &record);
        match (&job.request, &mut self.loaded) {
            (Request::Describe { skip }, _) => describe(self.registry, *skip as usize, report),
            (Request::Load { day, .. }, loaded) => {
                let solutions = self.registry.solutions_of(day)?;
                *loaded = job.input.map(|input| LoadedDay { solutions, input });
            }
            (Request::Sample { path }, _) => sampling::start(path)?,
            (_, None) => return Err("no input was loaded".into()),
            (Request::Solve { solution, parts, wanted }, Some(loaded)) => {
                let runnable = loaded.solutions.runnable(solution, *parts);
                phases::solve(runnable, loaded.input.with_wanted_parts(*wanted), *parts, report);
            }
            (Request::Time { solution, parts, calls, batches }, Some(loaded)) => {
                let mut runnable = loaded.solutions.runnable(solution, *parts);
                let input = loaded.input.with_wanted_parts(*parts);
                for record in
                    timing::time(&mut runnable, input, *calls as usize, *batches as usize)?
                {
                    report(record);
                }
            }
            (Request::Count { solution, parts, with_parse }, Some(loaded)) => {
                let mut runnable = loaded.solutions.runnable(solution, *parts);
                let input = loaded.input.with_wanted_parts(*parts);
                let scope =
                    if *with_parse { CountScope::ParseAndSolve } else { CountScope::SolveOnly };
                let stats = timing::count(&mut runnable, input, scope)?;
                if let Some(AllocationStats { allocations, peak_bytes }) = stats {
                    report(Record::Counted { allocations, peak_bytes });
                }
            }
        }
        Ok(())
    }
}

fn describe(registry: Registry, skip: usize, report: &mut dyn FnMut(Record)) {
    for entry in registry.days.iter().skip(skip) {
        report(Record::Day {
            key: entry.key.to_owned(),
            title: entry.title.to_owned(),
            parts: entry.parts.into(),
        });
        match catch_failure(&mut || (entry.solutions)()) {
            Ok(solutions) => {
                for record in solutions.describe() {
                    report(record);
                }
            }
            Err(failure) => report(failure),
        }
    }
    for &(path, text) in registry.bundle {
        report(Record::Bundled { path: path.to_owned(), text: text.to_owned() });
    }
}
