//! Makes the timed calls. Each entrant's answers were checked in an earlier run, and a time is
//! returned only if the timed call gives the same answers.

use std::time::{Duration, Instant};

use tinsel::Part;
use tinsel::internal::{Parts, Record, Request, STANDALONE_FLAG};

use crate::process::stopwatch::Stopwatch;
use crate::process::{
    Failure, FailureKind, Job, LoadedDay, Outcome, Prints, Reference, Script, Worker,
};
use crate::puzzle::letters::NormalisedAnswer;
use crate::race::clock::Resolution;
use crate::race::entrant::Entrant;
use crate::race::results::{Fault, FaultKind, Span};
use crate::race::samples::CallTime;
use crate::race::setup::Setup;
use crate::race::stats::median;

/// Runtimes vary, so a program's start-up is assumed to cost up to this many times a worker's.
const START_UP_MARGIN: f64 = 2.0;
const START_UP_SAMPLES: usize = 7;

pub struct ProcessTime {
    pub time: CallTime,
    pub cpu_ns: Option<f64>,
}

pub struct Timer<'a> {
    pub setup: &'a Setup<'a>,
    pub parts: Parts,
    pub span: Span,
    pub clock: Resolution,
    pub deadline: Instant,
}

impl Timer<'_> {
    pub fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    /// Starts a worker that has the input, and has called no solution yet.
    pub fn start(&self, day: &LoadedDay, entrant: &Entrant) -> anyhow::Result<Worker> {
        let mut worker = Worker::start(&day.program, Prints::Discard)?;
        let input = entrant.solver.prepare_input(&self.setup.input.text);
        worker.load(&day.id, self.setup.params, input);
        // If the worker has died, the next request reports that.
        let _ = worker.reply(None);
        Ok(worker)
    }

    pub fn send_empty_request(&self, mut worker: Worker) {
        let solution = String::new();
        worker.send(&Request::Time { solution, parts: self.parts, calls: 1, batches: 1 });
        let _ = worker.reply(self.setup.timeout);
    }

    /// Times `batches` runs of `calls` calls each, and returns each batch's time for one call.
    pub fn batches(
        &self,
        worker: &mut Worker,
        entrant: &Entrant,
        calls: u64,
        batches: usize,
    ) -> Result<Vec<CallTime>, Fault> {
        let Some(solution) = entrant.solver.solution() else { return Ok(Vec::new()) };
        let (name, parts) = (solution.name.clone(), self.parts);
        worker.send(&Request::Time { solution: name, parts, calls, batches: batches as u64 });
        // Parsing, part 1 and part 2 each get the full timeout.
        let records = worker.reply(entrant.timeout.map(|timeout| timeout.saturating_mul(3)));

        let per_call = |ns: u64| ns as f64 / calls as f64;
        let mut times = Vec::new();
        let mut answers = Vec::new();
        for record in records.map_err(failed_when_timed)? {
            match record {
                Record::Timed { parse_ns, part1_ns, part2_ns } => times.push(CallTime {
                    parse: solution.needs_parse(parts).then_some(per_call(parse_ns)),
                    parts: [part1_ns, part2_ns].map(per_call),
                }),
                Record::Answered { part, answer } => answers.push((part, answer)),
                other => return Err(failed_when_timed(Failure::from_unexpected_record(other))),
            }
        }
        self.verify(entrant, &answers)?;
        Ok(times)
    }

    pub fn whole_process(&self, entrant: &Entrant) -> Result<ProcessTime, Fault> {
        let job = Job { parts: self.parts, ..self.setup.job() };
        let solved = match entrant.solver.solve(job, &Reference::known(entrant.checked.answers())) {
            Ok(solved) => solved,
            Err(error) => {
                let failure = Failure::new(FailureKind::Error, format!("{error:#}"));
                return Err(failed_when_timed(failure));
            }
        };
        if let Some(failure) = solved.parts.values().find_map(Outcome::failure) {
            return Err(failed_when_timed(failure.clone()));
        }
        let answers = solved.answers().into_iter().map(|(part, answer)| (part, Some(answer)));
        self.verify(entrant, &answers.collect::<Vec<_>>())?;
        Ok(ProcessTime { time: CallTime::from_run(&solved), cpu_ns: solved.cpu_ns })
    }

    /// Estimates an upper bound for process start-up, by timing a worker that solves nothing.
    pub fn start_up_ns(&self) -> anyhow::Result<f64> {
        let day = self.setup.own.timed;
        let stopwatch = Stopwatch::new(day, &Script::new().text, self.setup.timeout)?;
        let mut times = Vec::new();
        for _ in 0..START_UP_SAMPLES {
            let mut idle = day.program.command();
            idle.arg(STANDALONE_FLAG).arg(stopwatch.input.path());
            match stopwatch.run(idle) {
                Ok(finished) => times.push(finished.ns as f64),
                Err(failure) => anyhow::bail!("cannot time a process start: {}", failure.message),
            }
        }
        Ok(START_UP_MARGIN * median(&times).unwrap_or(0.0))
    }

    fn verify(&self, entrant: &Entrant, answers: &[(Part, Option<String>)]) -> Result<(), Fault> {
        for part in self.parts.iter() {
            let checked = entrant.answer(part).unwrap_or_default();
            let differs = |timed: &str| Fault {
                kind: FaultKind::DiffersWhenTimed,
                reason: format!(
                    "its answer to part {part} was {checked} when checked, and {timed} when timed"
                ),
            };
            if answers.iter().all(|(answered, _)| *answered != part) {
                return Err(differs("missing"));
            }
            for (_, answer) in answers.iter().filter(|(answered, _)| *answered == part) {
                let Some(answer) = answer else { return Err(differs("missing")) };
                let timed = NormalisedAnswer::of(answer).text;
                if timed != checked {
                    return Err(differs(&timed));
                }
            }
        }
        Ok(())
    }
}

fn failed_when_timed(Failure { kind, message }: Failure) -> Fault {
    Failure::new(kind, format!("in a timed run: {message}")).into()
}
