//! Takes one race's samples: first calls, each in a new process.

use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::Result;
use tinsel::internal::{Kind, Parts, Record, Request};

use super::field::{Contender, Entrant};
use super::meeting::Meeting;
use crate::base::terminal::Spinner;
use crate::runner::process::{Stopwatch, command_line, command_of};
use crate::runner::results::Outcome;
use crate::runner::{LoadedDay, Prints, Worker};

pub const ROUNDS: usize = 30;
/// With no verdict to give, a steady median is enough.
const ROUNDS_ALONE: usize = 9;
/// The part of a race's time that goes to first calls.
const FIRST_CALL_SHARE: f64 = 0.7;

/// One entrant's samples in one race, in nanoseconds a call.
pub struct Lane<'a> {
    pub entrant: &'a Entrant<'a>,
    /// A failure under the clock, after its checked run had passed.
    pub failure: Option<Outcome>,
    pub first: Vec<f64>,
    pub parse: Vec<f64>,
    pub hot: Vec<f64>,
    pub calls_per_batch: u64,
    pub heap: Option<(u64, u64)>,
    pub ran_once: bool,
}

pub struct Heat<'a> {
    pub meeting: &'a Meeting<'a>,
    /// Set where whole processes are compared.
    pub stopwatch: Option<&'a Stopwatch>,
    pub parts: Parts,
    pub includes_parse: bool,
    pub lanes: Vec<Lane<'a>>,
    /// Entrants that have a fault in these parts.
    pub barred: Vec<&'a Entrant<'a>>,
}

impl<'a> Heat<'a> {
    pub fn run(
        meeting: &'a Meeting,
        stopwatch: Option<&'a Stopwatch>,
        parts: Parts,
        entrants: &[&'a Entrant<'a>],
        share: Duration,
    ) -> Result<Self> {
        let (barred, fit): (Vec<&Entrant>, _) = entrants
            .iter()
            .partition(|entrant| parts.iter().any(|part| entrant.faults.contains_key(&part)));
        let uses_todays_parser = |entrant: &&Entrant| {
            matches!(entrant.contender, Contender::Solution { solution, revision: None, .. }
                if parts.iter().all(|part| solution.kind(part) == Some(Kind::Parsed)))
        };
        let has_command =
            fit.iter().any(|entrant| matches!(entrant.contender, Contender::Command(_)));
        let mut heat = Self {
            meeting,
            stopwatch: stopwatch.filter(|_| has_command),
            parts,
            includes_parse: !fit.iter().all(uses_todays_parser),
            lanes: fit.into_iter().map(Lane::new).collect(),
            barred,
        };
        let spinner = Spinner::start(format!("{}, racing", meeting.today.timed.id));
        heat.first_calls(share, &spinner)?;
        Ok(heat)
    }

    /// The number of rounds is fixed beforehand: stopping when it looks decided would
    /// bias the verdict.
    fn first_calls(&mut self, share: Duration, spinner: &Spinner) -> Result<()> {
        let deadline = Instant::now() + share;
        let has_hot_calls = self.stopwatch.is_none();
        let rounds =
            self.plan_rounds(share.mul_f64(if has_hot_calls { FIRST_CALL_SHARE } else { 1.0 }));
        for round in 1..=rounds {
            spinner.update(format!(
                "{}, racing, round {round} of {rounds}",
                self.meeting.today.timed.id
            ));
            for index in self.shuffled() {
                match self.first_call(self.lanes[index].entrant)? {
                    Ok((parse, solve)) => self.note_first_call(index, parse, solve),
                    Err(failure) => self.lanes[index].failure = Some(failure),
                }
            }
            if Instant::now() > deadline {
                break;
            }
        }
        Ok(())
    }

    /// Entrants that leave no room for even one round keep the time of their checked run.
    fn plan_rounds(&mut self, time: Duration) -> usize {
        loop {
            let costs: Vec<_> =
                self.shuffled().into_iter().map(|index| (self.pilot(index), index)).collect();
            let Some(&((_, parse, solve), slowest)) =
                costs.iter().max_by_key(|((wall, ..), _)| *wall)
            else {
                return 0;
            };
            let affordable =
                time.div_duration_f64(costs.iter().map(|((wall, ..), _)| wall).sum()) as usize;
            if affordable > 0 {
                return affordable.min(if self.lanes.len() == 1 { ROUNDS_ALONE } else { ROUNDS });
            }
            self.note_first_call(slowest, parse, solve);
            self.lanes[slowest].ran_once = true;
        }
    }

    /// From the checked run: what one sample costs in all, and its parse and solve times.
    pub(super) fn pilot(&self, index: usize) -> (Duration, Option<f64>, f64) {
        let Entrant { trial, wall, contender, .. } = self.lanes[index].entrant;
        let ns_of = |is_raced: bool| {
            let outcomes =
                trial.parts.iter().filter(|(part, _)| self.parts.contains(**part) == is_raced);
            outcomes.filter_map(|(_, outcome)| outcome.ns).sum::<u64>()
        };
        let parses = match contender {
            Contender::Solution { solution, .. } => solution.needs_parse(self.parts),
            Contender::Command(_) => false,
        };
        let parse = trial.parse_ns.filter(|_| parses).map(|ns| ns as f64);
        (wall.saturating_sub(Duration::from_nanos(ns_of(false))), parse, ns_of(true) as f64)
    }

    fn note_first_call(&mut self, index: usize, parse: Option<f64>, solve: f64) {
        let ranked = self.ranked(parse.unwrap_or(0.0), solve);
        self.lanes[index].first.push(ranked);
        self.lanes[index].parse.extend(parse);
    }

    pub(super) fn ranked(&self, parse: f64, solve: f64) -> f64 {
        if self.includes_parse { parse + solve } else { solve }
    }

    /// The lanes that are still being measured, in a new order.
    pub(super) fn shuffled(&self) -> Vec<usize> {
        let is_running =
            |&index: &usize| self.lanes[index].failure.is_none() && !self.lanes[index].ran_once;
        let mut order: Vec<_> = (0..self.lanes.len()).filter(is_running).collect();
        fastrand::shuffle(&mut order);
        order
    }

    fn first_call(&self, entrant: &Entrant) -> Result<Result<(Option<f64>, f64), Outcome>> {
        let whole = |stopwatch: &Stopwatch, command| {
            Ok(stopwatch.run(command, Stdio::null()).map(|(ns, _)| (None, ns as f64)))
        };
        match (entrant.contender, self.stopwatch) {
            (Contender::Command(line), stopwatch) => {
                whole(stopwatch.expect("a command brings one"), command_line(line))
            }
            (Contender::Solution { builds, solution, .. }, Some(stopwatch)) => {
                let words = stopwatch.input.solved_by(
                    builds.timed,
                    &solution.name,
                    self.parts,
                    self.meeting.params,
                );
                whole(stopwatch, command_of(&words))
            }
            (Contender::Solution { builds, solution, .. }, None) => {
                let batches = self.time(&mut self.start(builds.timed)?, &solution.name, 1, 1)?;
                Ok(batches.map(|batches| {
                    (solution.needs_parse(self.parts).then_some(batches[0].0), batches[0].1)
                }))
            }
        }
    }

    pub(super) fn start(&self, day: &LoadedDay) -> Result<Worker> {
        let mut worker = Worker::start(&day.program, Prints::Discard)?;
        worker.load(&day.id, self.meeting.params, &self.meeting.input.text);
        // If it has died, the next request shows that.
        drop(worker.answer(None)?);
        Ok(worker)
    }

    /// Each batch's parse and solve time, for one call.
    pub(super) fn time(
        &self,
        worker: &mut Worker,
        solution: &str,
        calls: u64,
        batches: usize,
    ) -> Result<Result<Vec<(f64, f64)>, Outcome>> {
        worker.send(&Request::Time {
            solution: solution.to_owned(),
            parts: self.parts,
            calls,
            batches: batches as u64,
        });
        let per_call = |record| match record {
            Record::Timed { parse_ns, solve_ns } => {
                Ok((parse_ns as f64 / calls as f64, solve_ns as f64 / calls as f64))
            }
            other => Err(Outcome::of_unexpected(other)),
        };
        // The timeout is for each of parsing and two parts.
        let records = worker.answer(Some(self.meeting.timeout.saturating_mul(3)))?;
        Ok(records
            .map_err(Outcome::from)
            .and_then(|records| records.into_iter().map(per_call).collect()))
    }
}

impl<'a> Lane<'a> {
    fn new(entrant: &'a Entrant<'a>) -> Self {
        let (first, parse, hot) = Default::default();
        Self {
            entrant,
            failure: None,
            first,
            parse,
            hot,
            calls_per_batch: 1,
            heap: None,
            ran_once: false,
        }
    }
}
