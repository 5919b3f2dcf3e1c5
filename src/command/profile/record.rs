//! Repeats a day in a worker while the worker's signal handler samples its call stacks.

use std::fs;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use tinsel::internal::{Parts, Record, Request};

use super::ticker::Ticker;
use crate::process::{Answers, Failure, Job, LoadedDay, Worker, temp_dir};
use crate::puzzle::letters::NormalisedAnswer;

/// Short calls are batched to about this long, so that reading the clock does not show.
const BATCH_TIME: Duration = Duration::from_micros(100);
const REQUEST_TIME: Duration = Duration::from_millis(100);
/// A shorter day would get few samples between process starts.
const MIN_TIME_FOR_OWN_PROCESS: Duration = Duration::from_millis(2);
/// What warm processor caches and mapped pages can explain, as a factor and a fixed cost.
const MAX_WARM_SPEED_UP: u64 = 5;
const COLD_START_NS: u64 = 100_000;

pub struct Workload<'a> {
    pub day: &'a LoadedDay,
    pub solution: &'a str,
    pub job: Job<'a>,
    /// The answers of an earlier run, and its nanoseconds for parsing, part 1 and part 2.
    pub answers: Answers,
    pub phase_ns: [u64; 3],
    pub budget: Duration,
}

impl Workload<'_> {
    fn run_time(&self) -> Duration {
        Duration::from_nanos(self.phase_ns.iter().sum())
    }
}

#[derive(Default)]
pub struct Recording {
    pub timings: Timings,
    /// Code addresses relative to the worker's `main` function, innermost first.
    pub stacks: Vec<Vec<u64>>,
}

#[derive(Default)]
pub struct Timings {
    pub runs: u64,
    /// The total nanoseconds of parsing, part 1 and part 2.
    pub phase_ns: [u64; 3],
}

impl Timings {
    pub fn mean_ns(&self) -> f64 {
        self.phase_ns.iter().sum::<u64>() as f64 / self.runs as f64
    }
}

/// Each run gets a new process, as in a race, because a cache in a `static` would make later runs
/// faster. Only a short day without such a cache is repeated in one process.
pub fn record(workload: &Workload) -> Result<Recording> {
    let (run_time, budget) = (workload.run_time(), workload.budget);
    let ticker = Ticker::start(budget.max(run_time));
    if run_time < MIN_TIME_FOR_OWN_PROCESS {
        let mut recording = Recording::default();
        record_process(workload, budget, &ticker, &mut recording)?;
        let Timings { runs, phase_ns } = recording.timings;
        let (mut first_ns, mut total_ns) = (workload.phase_ns, phase_ns);
        // A one-pass solution's time is filed under either part, depending on the request.
        if workload.job.parts != Parts::Both {
            [first_ns, total_ns] = [first_ns, total_ns].map(|[parse, a, b]| [parse, a + b, 0]);
        }
        let mut phases = first_ns.into_iter().zip(total_ns);
        if phases.all(|(first, total)| first < total / runs * MAX_WARM_SPEED_UP + COLD_START_NS) {
            return Ok(recording);
        }
    }
    let mut recording = Recording::default();
    let started = Instant::now();
    while recording.timings.runs == 0 || started.elapsed() + run_time < budget {
        record_process(workload, Duration::ZERO, &ticker, &mut recording)?;
    }
    Ok(recording)
}

/// Adds the samples of one worker, which repeats the day for `budget`.
fn record_process(
    workload: &Workload,
    budget: Duration,
    ticker: &Ticker,
    recording: &mut Recording,
) -> Result<()> {
    let Workload { day, job, .. } = workload;
    let dir = temp_dir()?;
    let path = dir.path().join("samples");
    fs::write(&path, "")?;
    let mut worker = Worker::start(&day.program, job.prints)?;
    worker.load(&day.id, job.params, job.text);
    // Timing no solution lets the worker warm up before it is sampled.
    worker.send(&Request::Time { solution: String::new(), parts: job.parts, calls: 1, batches: 0 });
    worker.send(&Request::Sample { path: path.display().to_string() });
    // Each of those three requests has an empty reply, unless it failed.
    for _ in 0..3 {
        if let Some(record) = reply(&mut worker, None)?.pop() {
            bail!("cannot start sampling: {}", Failure::from_unexpected_record(record).message);
        }
    }
    ticker.set_process(Some(worker.process_id()));
    let repeated = repeat(&mut worker, workload, budget, &mut recording.timings);
    ticker.set_process(None);
    worker.end();
    repeated?;

    let bytes = fs::read(&path)?;
    let words: Vec<_> = bytes.as_chunks().0.iter().map(|word| u64::from_ne_bytes(*word)).collect();
    let (&main, addresses) = words.split_first().context("the worker wrote no samples")?;
    for stack in addresses.split(|&word| word == 0) {
        if let [interrupted, return_addresses @ ..] = stack {
            // A return address is after its call, and may belong to the next line.
            let calls = return_addresses.iter().map(|address| address - 1);
            let stack = [*interrupted].into_iter().chain(calls);
            recording.stacks.push(stack.map(|address| address.wrapping_sub(main)).collect());
        }
    }
    Ok(())
}

/// Runs the day at least once, and then for as long as another run fits in the budget.
fn repeat(
    worker: &mut Worker,
    workload: &Workload,
    budget: Duration,
    timings: &mut Timings,
) -> Result<()> {
    let Workload { solution, job, answers, .. } = workload;
    let started = Instant::now();
    let earlier_runs = timings.runs;
    let mut run_time = workload.run_time().max(Duration::from_nanos(100));
    while timings.runs == earlier_runs || started.elapsed() + run_time < budget {
        let calls = (BATCH_TIME.min(budget).div_duration_f64(run_time) as u32).max(1);
        let batches = (REQUEST_TIME.min(budget).div_duration_f64(run_time * calls) as u64).max(1);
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
        run_time = started
            .elapsed()
            .div_f64((timings.runs - earlier_runs) as f64)
            .max(Duration::from_nanos(10));
    }
    Ok(())
}

fn reply(worker: &mut Worker, timeout: Option<Duration>) -> Result<Vec<Record>> {
    worker.reply(timeout).map_err(failed)
}

fn failed(failure: Failure) -> anyhow::Error {
    anyhow!("the day failed while it was being profiled: {}", failure.message)
}
