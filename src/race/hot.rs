//! The figures beside a first call's: allocations, and the time in a warm loop.

use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::Result;
use tinsel::internal::{Record, Request};

use super::field::Contender;
use super::measure::{Heat, ROUNDS};
use super::stats::{FEWEST_ROUNDS, median};
use crate::runner::{LoadedDay, Worker};

/// A hot batch is short, so that its parsed values stay in the cache and few batches are preempted.
const BATCH_NS: f64 = 30_000.0;
/// But its timed span is long enough for the clock, if the parsing that it needs takes less
/// than the limit.
const SHORTEST_SPAN_NS: f64 = 2_000.0;
const LONGEST_BATCH_NS: f64 = 2_000_000.0;
const MOST_CALLS: f64 = 512.0;
/// Of the batches of one sample, the first ones win back the caches and the branch predictor.
const WARMING_BATCHES: usize = 2;
const BATCHES: usize = 7;

impl Heat<'_> {
    /// Takes as many rounds of hot samples as fit, if a few do.
    pub fn hot_calls(&mut self, deadline: Instant) -> Result<()> {
        let mut workers: Vec<(&LoadedDay, Worker)> = Vec::new();
        let mut seats = Vec::new();
        let mut round_ns = 0.0;
        for index in self.shuffled() {
            let Contender::Solution { builds, solution, .. } = self.lanes[index].entrant.contender
            else {
                continue;
            };
            let shares_build =
                |(day, _): &(&LoadedDay, Worker)| Rc::ptr_eq(&day.program, &builds.timed.program);
            let seat = workers.iter().position(shares_build).unwrap_or(workers.len());
            if seat == workers.len() {
                workers.push((builds.timed, self.start(builds.timed)?));
            }
            if let Some(batch_ns) =
                self.prepare(index, &mut workers[seat].1, &solution.name, deadline)?
            {
                round_ns += batch_ns * BATCHES as f64;
                seats.push((index, seat, &solution.name));
            }
        }
        let affordable = (deadline.saturating_duration_since(Instant::now()).as_nanos() as f64
            / round_ns) as usize;
        let rounds = affordable.min(if self.lanes.len() == 1 { FEWEST_ROUNDS } else { ROUNDS });
        for _ in (0..rounds).take_while(|_| Instant::now() < deadline) {
            fastrand::shuffle(&mut seats);
            for &(index, seat, solution) in &seats {
                // A solution that only works once in a process keeps its first-call figures.
                let Ok(batches) = self.time(
                    &mut workers[seat].1,
                    solution,
                    self.lanes[index].calls_per_batch,
                    BATCHES,
                )?
                else {
                    self.lanes.iter_mut().for_each(|lane| lane.hot.clear());
                    return Ok(());
                };
                let warm: Vec<_> = batches[WARMING_BATCHES..]
                    .iter()
                    .map(|&(parse, solve)| self.ranked(parse, solve))
                    .collect();
                self.lanes[index].hot.extend(median(&warm));
            }
        }
        Ok(())
    }

    fn has_time_for(&self, calls: usize, index: usize, deadline: Instant) -> bool {
        let (_, parse, solve) = self.pilot(index);
        let call = Duration::from_nanos((parse.unwrap_or(0.0) + solve) as u64);
        Instant::now() + call * calls as u32 <= deadline
    }

    /// In the checked build, so that the timed one has the system's allocator as it is.
    pub fn count_allocations(&mut self, deadline: Instant) -> Result<()> {
        for index in self.shuffled() {
            if let Contender::Solution { builds, solution, .. } =
                self.lanes[index].entrant.contender
                && self.has_time_for(1, index, deadline)
            {
                let mut worker = self.start(builds.checked)?;
                let (solution, with_parse) = (solution.name.clone(), self.includes_parse);
                worker.send(&Request::Count { solution, parts: self.parts, with_parse });
                let records = worker.answer(Some(self.meeting.timeout))?;
                if let Ok([Record::Counted { allocations, peak_bytes }]) = records.as_deref() {
                    self.lanes[index].heap = Some((*allocations, *peak_bytes));
                }
            }
        }
        Ok(())
    }

    /// Sizes a lane's batches, if there is time for a few rounds of them. Gives a batch's time.
    fn prepare(
        &mut self,
        index: usize,
        worker: &mut Worker,
        solution: &str,
        deadline: Instant,
    ) -> Result<Option<f64>> {
        if !self.has_time_for(3 * BATCHES * self.lanes.len(), index, deadline) {
            return Ok(None);
        }
        let (mut calls, mut call_ns) = (1.0, 0.0);
        // A single call may be too short for the clock, so the first size is only a guess.
        for _ in 0..2 {
            let Ok(batches) = self.time(worker, solution, calls as u64, 3)? else {
                return Ok(None);
            };
            let (parse, solve) = batches[2];
            call_ns = (parse + solve).max(1.0);
            let for_the_clock = (SHORTEST_SPAN_NS / self.ranked(parse, solve).max(1.0))
                .min(LONGEST_BATCH_NS / call_ns);
            calls = (BATCH_NS / call_ns).max(for_the_clock).ceil().min(MOST_CALLS);
        }
        self.lanes[index].calls_per_batch = calls as u64;
        Ok(Some(calls * call_ns))
    }
}
