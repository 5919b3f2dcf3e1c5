//! Splits a race's time among its entrants, so that a slow one cannot starve the fast ones.

use std::time::Duration;

#[derive(Clone, Copy, Default)]
pub struct TimeBudget {
    pub limit: Duration,
    pub spent: Duration,
}

impl TimeBudget {
    /// Whether another sample fits, given the average cost of the `taken` samples so far.
    pub fn has_room(self, taken: usize) -> bool {
        self.spent + self.spent / taken.max(1) as u32 <= self.limit
    }
}

/// Splits `budget` equally, and redistributes what an entrant does not need to the slower ones.
pub fn split_budget(budget: Duration, needs: &[Duration]) -> Vec<Duration> {
    let mut order: Vec<_> = (0..needs.len()).collect();
    order.sort_by_key(|&index| needs[index]);
    let mut shares = vec![Duration::ZERO; needs.len()];
    let mut left = budget;
    for (served, index) in order.into_iter().enumerate() {
        shares[index] = left / (needs.len() - served) as u32;
        left -= shares[index].min(needs[index]);
    }
    shares
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unneeded_time_goes_to_slower_entrants() {
        let seconds = |all: [u64; 3]| all.map(Duration::from_secs);
        let shares = split_budget(Duration::from_secs(12), &seconds([900, 2, 70]));
        assert_eq!(shares, seconds([5, 4, 5]));
    }
}
