//! Makes calls under the clock. No time leaves this file unless its answers were the checked ones.

use std::time::{Duration, Instant};

use tinsel::Part;
use tinsel::internal::{Parts, Record, Request};

use crate::base::text::one_line;
use crate::process::stopwatch::Stopwatch;
use crate::process::{
    Failure, FailureKind, Job, LoadedDay, Outcome, Prints, Reference, Solved, Worker,
};
use crate::puzzle::letters::Reading;
use crate::race::clock::Resolution;
use crate::race::entrant::Entrant;
use crate::race::results::{Fault, FaultKind, Span};
use crate::race::setup::Setup;

/// The time of one call, in nanoseconds.
#[derive(Clone, Copy, Default)]
pub struct Time {
    /// `None` for a solution that reads the input in its own way.
    pub parse: Option<f64>,
    pub solve: f64,
}

impl Time {
    pub fn total(self) -> f64 {
        self.parse.unwrap_or(0.0) + self.solve
    }
}

pub struct ProcessTime {
    pub ns: f64,
    pub cpu_ns: Option<f64>,
}

/// Times the entrants of the race for `parts`.
pub struct Timer<'a> {
    pub setup: &'a Setup<'a>,
    pub parts: Parts,
    pub span: Span,
    /// If so, every entrant is timed as a whole process too.
    pub has_commands: bool,
    pub clock: Resolution,
    pub deadline: Instant,
}

/// What a worker said to one request.
#[derive(Default)]
struct Readings {
    times: Vec<Time>,
    answers: Vec<(Part, Option<String>)>,
}

impl<'a> Timer<'a> {
    pub fn new(
        setup: &'a Setup,
        parts: Parts,
        entrants: &[&mut Entrant],
        deadline: Instant,
    ) -> Self {
        let has_commands = entrants.iter().any(|entrant| entrant.side.is_command());
        // Against others, all days are timed alike, whoever has entered.
        let is_among_own = !has_commands && setup.opponents.is_empty();
        let span = if is_among_own && entrants.iter().all(|it| it.uses_todays_parser(parts)) {
            Span::WithoutParsing
        } else {
            Span::WithParsing
        };
        Self { setup, parts, span, has_commands, clock: Resolution::measured(), deadline }
    }

    pub fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    /// As much of a call's time as this race is about.
    pub fn ns_of(&self, time: Time) -> f64 {
        if self.span == Span::WithoutParsing { time.solve } else { time.total() }
    }

    /// A worker that has the input, and has called no solution yet.
    pub fn start(&self, day: &LoadedDay, entrant: &Entrant) -> anyhow::Result<Worker> {
        let mut worker = Worker::start(&day.program, Prints::Discard)?;
        worker.load(
            &day.id,
            self.setup.params,
            entrant.solver.prepare_input(&self.setup.input.text),
        );
        // If it has died, the next request shows that.
        let _ = worker.reply(None);
        Ok(worker)
    }

    pub fn first_call(&self, worker: &mut Worker, entrant: &Entrant) -> Result<Time, Fault> {
        let (calls, batches) = (1, 1);
        Ok(self.batches(worker, entrant, calls, batches)?[0])
    }

    pub fn call_nothing(&self, mut worker: Worker) {
        worker.send(&Request::Time {
            solution: String::new(),
            parts: self.parts,
            calls: 1,
            batches: 1,
        });
        let _ = worker.reply(self.setup.timeout);
    }

    /// Times `batches` runs of `calls` calls each, and gives each batch's time for one call.
    pub fn batches(
        &self,
        worker: &mut Worker,
        entrant: &Entrant,
        calls: u64,
        batches: usize,
    ) -> Result<Vec<Time>, Fault> {
        let Some(solution) = entrant.solver.solution() else { return Ok(Vec::new()) };
        let (name, parts) = (solution.name.clone(), self.parts);
        let request = Request::Time { solution: name, parts, calls, batches: batches as u64 };
        let mut reply = self.ask(worker, &request)?;
        self.check(entrant, &reply.answers)?;
        for time in &mut reply.times {
            time.solve /= calls as f64;
            time.parse = match time.parse {
                Some(ns) if solution.needs_parse(parts) => Some(ns / calls as f64),
                _ => None,
            };
        }
        Ok(reply.times)
    }

    /// Times a process from its start to its exit.
    pub fn whole_process(&self, entrant: &Entrant) -> Result<ProcessTime, Fault> {
        let not_started = |error: anyhow::Error| {
            failed_when_timed(Failure::new(FailureKind::Error, format!("{error:#}")))
        };
        let Setup { input, params, timeout, .. } = self.setup;
        let Some(solution) = entrant.solver.solution() else {
            let job = Job { parts: self.parts, ..self.setup.job() };
            let solved = entrant.solver.solve(job, &Reference::known(entrant.checked.answers()));
            return self.check_program(entrant, &solved.map_err(not_started)?);
        };
        let stopwatch =
            Stopwatch::new(&entrant.timed, entrant.solver.prepare_input(&input.text), *timeout)
                .map_err(not_started)?;
        let mut worker = entrant.timed.program.command();
        worker.args(stopwatch.input.arguments(&entrant.timed, &solution.name, self.parts, params));
        let finished = stopwatch.run(worker).map_err(failed_when_timed)?;
        self.check_printed(entrant, &finished.output.text)?;
        Ok(ProcessTime { ns: finished.ns as f64, cpu_ns: finished.cpu_ns })
    }

    fn check_program(&self, entrant: &Entrant, solved: &Solved) -> Result<ProcessTime, Fault> {
        if let Some(failure) = solved.parts.values().find_map(Outcome::failure) {
            return Err(failed_when_timed(failure.clone()));
        }
        let answers = solved.answers().into_iter().map(|(part, answer)| (part, Some(answer)));
        self.check(entrant, &Vec::from_iter(answers))?;
        Ok(ProcessTime { ns: solved.ns() as f64, cpu_ns: solved.cpu_ns })
    }

    fn ask(&self, worker: &mut Worker, request: &Request) -> Result<Readings, Fault> {
        worker.send(request);
        // The timeout is for each of parsing and two parts.
        let records = worker.reply(self.setup.timeout.map(|timeout| timeout.saturating_mul(3)));
        let mut reply = Readings::default();
        for record in records.map_err(|stop| failed_when_timed(stop.into()))? {
            match record {
                Record::Timed { parse_ns, solve_ns } => {
                    reply.times.push(Time { parse: Some(parse_ns as f64), solve: solve_ns as f64 });
                }
                Record::Answered { part, answer } => reply.answers.push((part, answer)),
                other => return Err(failed_when_timed(Failure::of_unexpected(other))),
            }
        }
        Ok(reply)
    }

    /// Each part of the race must have been answered, and only ever as in the checked run.
    fn check(&self, entrant: &Entrant, answers: &[(Part, Option<String>)]) -> Result<(), Fault> {
        for part in self.parts.iter() {
            let checked = entrant.answer(part).unwrap_or_default();
            let differs = |timed: &str| Fault {
                kind: FaultKind::DiffersWhenTimed,
                reason: format!(
                    "to part {part} it answers {timed} under the clock, and {checked} when checked"
                ),
            };
            if answers.iter().all(|(answered, _)| *answered != part) {
                return Err(differs("nothing"));
            }
            for (_, answer) in answers.iter().filter(|(answered, _)| *answered == part) {
                let Some(answer) = answer else { return Err(differs("nothing")) };
                let timed = Reading::of(answer).text;
                if timed != checked {
                    return Err(differs(&timed));
                }
            }
        }
        Ok(())
    }

    /// A worker that runs alone prints its answers one after another, and a picture takes lines.
    fn check_printed(&self, entrant: &Entrant, output: &str) -> Result<(), Fault> {
        let mut checked = Vec::new();
        for part in self.parts.iter() {
            if let Outcome::Solved { reading, .. } = &entrant.checked.parts[&part] {
                checked.extend(filled_lines(reading.picture.as_ref().unwrap_or(&reading.text)));
            }
        }
        if checked == filled_lines(output) {
            return Ok(());
        }
        let (printed, checked) = (one_line(output), checked.join(" "));
        let reason =
            format!("it prints {printed:.200} under the clock, and {checked} when checked");
        Err(Fault { kind: FaultKind::DiffersWhenTimed, reason })
    }
}

fn filled_lines(text: &str) -> Vec<&str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).collect()
}

fn failed_when_timed(Failure { kind, message }: Failure) -> Fault {
    Failure::new(kind, format!("under the clock: {message}")).into()
}
