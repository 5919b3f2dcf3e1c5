//! Repeats a day in a worker while the worker's signal handler samples its call stacks.

use std::fs;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use tinsel::internal::{Record, Request};

use crate::process::{Answers, Failure, Job, LoadedDay, Worker, temp_dir};
use crate::puzzle::letters::NormalisedAnswer;

/// Short calls are batched to about this long, so that reading the clock does not show.
const BATCH_TIME: Duration = Duration::from_micros(100);
const REQUEST_TIME: Duration = Duration::from_millis(100);

pub struct Workload<'a> {
    pub day: &'a LoadedDay,
    pub solution: &'a str,
    pub job: Job<'a>,
    /// The answers and the duration of an earlier run.
    pub answers: Answers,
    pub run_time: Duration,
    pub budget: Duration,
}

pub struct Recording {
    pub timings: Timings,
    /// Where the worker's `main` function was loaded.
    pub main_address: u64,
    /// Code addresses, innermost first.
    pub stacks: Vec<Vec<u64>>,
}

#[derive(Default)]
pub struct Timings {
    pub runs: u64,
    /// The total nanoseconds of parsing, part 1 and part 2.
    pub phase_ns: [u64; 3],
}

pub fn record(workload: &Workload) -> Result<Recording> {
    let Workload { day, job, .. } = workload;
    let dir = temp_dir()?;
    let path = dir.path().join("samples");
    fs::write(&path, "")?;
    let mut worker = Worker::start(&day.program, job.prints)?;
    worker.load(&day.id, job.params, job.text);
    worker.send(&Request::Sample { path: path.display().to_string() });
    for _ in 0..2 {
        if let Some(record) = reply(&mut worker, None)?.pop() {
            bail!("cannot start sampling: {}", Failure::from_unexpected_record(record).message);
        }
    }

    #[cfg(target_os = "linux")]
    let ticker = super::ticker::Ticker::start(&worker, workload.budget.max(workload.run_time));
    let timings = repeat(&mut worker, workload);
    #[cfg(target_os = "linux")]
    ticker.stop();
    worker.end();

    let bytes = fs::read(&path)?;
    let words: Vec<_> = bytes.as_chunks().0.iter().map(|word| u64::from_ne_bytes(*word)).collect();
    let (&main_address, addresses) = words.split_first().context("the worker wrote no samples")?;
    let mut stacks = Vec::new();
    for stack in addresses.split(|&word| word == 0) {
        if let [interrupted, return_addresses @ ..] = stack {
            // A return address is after its call, and may belong to the next line.
            let calls = return_addresses.iter().map(|address| address - 1);
            stacks.push([*interrupted].into_iter().chain(calls).collect());
        }
    }
    Ok(Recording { timings: timings?, main_address, stacks })
}

/// Runs the day at least once, and then for as long as another run fits in the budget.
fn repeat(worker: &mut Worker, workload: &Workload) -> Result<Timings> {
    let Workload { solution, job, answers, budget, .. } = workload;
    let started = Instant::now();
    let mut timings = Timings::default();
    let mut run_time = workload.run_time.max(Duration::from_nanos(100));
    while timings.runs == 0 || started.elapsed() + run_time < *budget {
        let calls = (BATCH_TIME.div_duration_f64(run_time) as u32).max(1);
        let batches = (REQUEST_TIME.min(*budget).div_duration_f64(run_time * calls) as u64).max(1);
        let solution = (*solution).to_owned();
        worker.send(&Request::Time { solution, parts: job.parts, calls: calls.into(), batches });
        for record in reply(worker, job.timeout.map(|timeout| timeout.saturating_mul(3)))? {
            match record {
                Record::Timed { parse_ns, part1_ns, part2_ns } => {
                    timings.runs += u64::from(calls);
                    for (total, ns) in
                        timings.phase_ns.iter_mut().zip([parse_ns, part1_ns, part2_ns])
                    {
                        *total += ns;
                    }
                }
                Record::Answered { part, answer } => {
                    let answer = answer.map(|answer| NormalisedAnswer::of(&answer).text);
                    ensure!(
                        !job.parts.contains(part) || answer.as_ref() == answers.get(&part),
                        "the answer to part {part} changed when the day was repeated"
                    );
                }
                other => return Err(failed(Failure::from_unexpected_record(other))),
            }
        }
        run_time = started.elapsed().div_f64(timings.runs as f64).max(Duration::from_nanos(10));
    }
    Ok(timings)
}

fn reply(worker: &mut Worker, timeout: Option<Duration>) -> Result<Vec<Record>> {
    worker.reply(timeout).map_err(|error| failed(error.into()))
}

fn failed(failure: Failure) -> anyhow::Error {
    anyhow!("the day failed while it was being profiled: {}", failure.message)
}
