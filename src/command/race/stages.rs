//! More rounds for the entrants that are still too close to call.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::hot_calls::Workers;
use super::measure::{Measuring, set_aside_faults};
use super::rank::close_pairs;
use super::results::Basis;
use super::stats::STAGES;

impl Measuring<'_, '_> {
    pub fn take_later_stages(&mut self, deadline: Instant) -> Result<()> {
        for pair in STAGES.windows(2) {
            let (done, wanted) = (pair[0].rounds, pair[1].rounds - pair[0].rounds);
            let entrants = self.too_close(Basis::FirstCall, done);
            let spent = entrants.iter().map(|&index| self.costs[index].first_calls).sum();
            if let Some(rounds) = affordable(wanted, spent, done, deadline) {
                self.first_call_rounds(&entrants, rounds, self.stopwatch()?.as_ref(), deadline)?;
            }

            let entrants = self.too_close(Basis::Hot, done);
            let spent = entrants.iter().map(|&index| self.costs[index].hot_calls).sum();
            if let Some(rounds) = affordable(wanted, spent, done, deadline) {
                self.hot_rounds(entrants, rounds, Workers::default(), deadline)?;
            }
        }
        Ok(())
    }

    /// The entrants of the close pairs in which both have all the `rounds` so far.
    ///
    /// One that has sat out a stage cannot come back, because its rounds would not line up.
    fn too_close(&self, basis: Basis, rounds: usize) -> Vec<usize> {
        let mut race = self.so_far();
        set_aside_faults(&mut race, self.entrants.iter().map(|entrant| &**entrant));
        let index_of = |name: &String| {
            let index = self.samples.iter().position(|samples| samples.entry.name == *name)?;
            (self.samples[index].times(basis).len() == rounds).then_some(index)
        };
        let mut entrants = Vec::new();
        for pair in close_pairs(&race) {
            if (pair.basis == Basis::Hot) == (basis == Basis::Hot)
                && let [Some(one), Some(other)] = pair.names.each_ref().map(index_of)
            {
                entrants.extend([one, other]);
            }
        }
        entrants.sort_unstable();
        entrants.dedup();
        entrants
    }
}

/// How many of the `wanted` rounds fit in the time, given that `done` rounds have `spent` theirs.
///
/// A later stage has a smaller share of the error rate, so a few more rounds would not pay.
fn affordable(wanted: usize, spent: Duration, done: usize, deadline: Instant) -> Option<usize> {
    let time_left = deadline.saturating_duration_since(Instant::now());
    let rounds = (time_left.div_duration_f64(spent) * done as f64) as usize;
    (!spent.is_zero() && rounds >= done / 3).then_some(rounds.min(wanted))
}
