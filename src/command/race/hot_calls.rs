//! The figures beside a first call's: allocations, and the time in a warm loop.

use std::time::{Duration, Instant};

use anyhow::Result;
use tinsel::internal::{Record, Request};

use super::entrant::Code;
use super::measure::Measuring;
use super::results::{FaultKind, Heap, Side, Span};
use super::samples::Samples;
use super::stats::{FEWEST_ROUNDS, STAGES, median};
use super::timer::Time;
use crate::base::terminal::Spinner;
use crate::process::Worker;

/// A batch is short, so that its parsed values stay in the cache and few batches are preempted.
const BATCH_NS: f64 = 30_000.0;
/// A batch grows to be long enough for the clock, but its parsing may not make it longer than this.
const LONGEST_BATCH_NS: f64 = 2_000_000.0;
/// The time of an empty function. A batch needs no more calls than would make that long enough.
const SHORTEST_CALL_NS: f64 = 2.0;
/// The first batches of a sample win back the caches and the branch predictor.
const WARMING_BATCHES: usize = 2;
const BATCHES: usize = 7;

/// The solutions of one build share a process, so that its quirks touch them all alike.
#[derive(Default)]
pub struct Workers {
    today: Option<Worker>,
    against: Option<Worker>,
}

impl Measuring<'_, '_> {
    /// Takes as many rounds of hot samples as fit, if a few do.
    pub fn take_hot_calls(&mut self, deadline: Instant) -> Result<()> {
        let _spinner = Spinner::start(format!("{}, racing hot", self.timer.setup.today.timed.id));
        let mut workers = Workers::default();
        let mut order = Vec::new();
        let mut round_ns = 0.0;
        for index in self.shuffled() {
            let calls_for_a_few_rounds = 3 * BATCHES * self.entrants.len();
            if self.has_time_for(calls_for_a_few_rounds, index, deadline)
                && let Some(batch_ns) = self.size_batches(index, &mut workers)?
            {
                round_ns += batch_ns * BATCHES as f64;
                order.push(index);
            }
        }

        let ns_left = deadline.saturating_duration_since(Instant::now()).as_nanos() as f64;
        let most = if self.entrants.len() == 1 { FEWEST_ROUNDS } else { STAGES[0].rounds };
        self.hot_rounds(order, most.min((ns_left / round_ns) as usize), workers, deadline)
    }

    pub fn hot_rounds(
        &mut self,
        mut order: Vec<usize>,
        rounds: usize,
        mut workers: Workers,
        deadline: Instant,
    ) -> Result<()> {
        let is_short = |samples: &Samples| samples.first_ns() < self.clock.shortest_reading_ns();
        let may_decide = self.timer.setup.against.is_some() && self.samples.iter().any(is_short);
        for _ in 0..rounds {
            if Instant::now() >= deadline {
                break;
            }
            if may_decide {
                // Each side has a process, and the quirks of one must not pass for a difference.
                workers = Workers::default();
            }
            fastrand::shuffle(&mut order);
            let mut still_running = Vec::new();
            for index in order {
                let started = Instant::now();
                let calls = self.samples[index].calls_per_batch;
                if let Some(batches) = self.run_batches(index, &mut workers, calls, BATCHES)? {
                    let warm: Vec<_> =
                        batches[WARMING_BATCHES..].iter().map(|&time| self.ns_of(time)).collect();
                    self.samples[index].hot.extend(median(&warm));
                    still_running.push(index);
                }
                self.costs[index].hot_calls += started.elapsed();
            }
            order = still_running;
        }
        Ok(())
    }

    /// Finds how many calls go in an entrant's batch, and gives the time of such a batch.
    fn size_batches(&mut self, index: usize, workers: &mut Workers) -> Result<Option<f64>> {
        let shortest_reading = self.clock.shortest_reading_ns();
        let mut calls = 1.0;
        let mut call_ns = 0.0;
        // A single call may be too short for the clock, so the first size is only a guess.
        for _ in 0..2 {
            let Some(batches) = self.run_batches(index, workers, calls as u64, 3)? else {
                return Ok(None);
            };
            call_ns = batches[2].total().max(1.0);
            let for_the_clock = 2.0 * shortest_reading / self.ns_of(batches[2]).max(1.0);
            let wanted = (BATCH_NS / call_ns).max(for_the_clock.min(LONGEST_BATCH_NS / call_ns));
            calls = wanted.min(shortest_reading / SHORTEST_CALL_NS).ceil();
        }
        self.samples[index].calls_per_batch = calls as u64;
        Ok(Some(calls * call_ns))
    }

    /// `None` if the entrant is to have no more hot calls.
    fn run_batches(
        &mut self,
        index: usize,
        workers: &mut Workers,
        calls: u64,
        batches: usize,
    ) -> Result<Option<Vec<Time>>> {
        let entrant = &*self.entrants[index];
        let Code::Solution { builds, .. } = entrant.code else { return Ok(None) };
        let slot =
            if entrant.side == Side::Today { &mut workers.today } else { &mut workers.against };
        let mut worker = match slot.take() {
            Some(worker) => worker,
            None => self.timer.start(builds.timed)?,
        };
        let mut fault = match self.timer.batches(&mut worker, entrant, calls, batches) {
            Ok(times) => {
                *slot = Some(worker);
                return Ok(Some(times));
            }
            Err(fault) => fault,
        };

        self.samples[index].hot.clear();
        if fault.kind == FaultKind::DiffersWhenTimed {
            fault.reason += "; that was in a process where other calls had run before";
            self.disqualify(index, &fault);
        } else {
            // A solution that refuses to run twice in a process has given no wrong answer.
            let name = &entrant.name;
            self.notes.push(format!("{name} fails when it is called again, and has no hot time."));
        }
        Ok(None)
    }

    /// Counts in the checked build, so that the timed one has the system's allocator as it is.
    pub fn count_allocations(&mut self, deadline: Instant) -> Result<()> {
        for index in self.shuffled() {
            let Code::Solution { builds, solution } = self.entrants[index].code else { continue };
            if !self.has_time_for(1, index, deadline) {
                continue;
            }
            let mut worker = self.timer.start(builds.checked)?;
            worker.send(&Request::Count {
                solution: solution.name.clone(),
                parts: self.timer.parts,
                with_parse: self.span != Span::WithoutParsing,
            });
            let records = worker.answer(Some(self.timer.setup.timeout));
            if let Ok(&[Record::Counted { allocations, peak_bytes }]) = records.as_deref() {
                self.samples[index].heap = Some(Heap { allocations, peak_bytes });
            }
        }
        Ok(())
    }

    fn has_time_for(&self, calls: usize, index: usize, deadline: Instant) -> bool {
        let call = Duration::from_nanos(self.estimate(index).time.total() as u64);
        Instant::now() + call * calls as u32 <= deadline
    }
}
