//! Shares a race's time out, so that a slow entrant does not cost the quick ones their rounds.

use std::time::Duration;

/// The time that one entrant has for samples of one kind.
#[derive(Clone, Copy, Default)]
pub struct Allowance {
    pub limit: Duration,
    pub spent: Duration,
}

impl Allowance {
    /// Whether one more sample fits, after so many have been `taken`.
    pub fn has_room(self, taken: usize) -> bool {
        self.spent + self.spent / taken.max(1) as u32 <= self.limit
    }
}

/// Gives each an equal share of the budget. What one does not need goes to those that need more.
pub fn share_out(budget: Duration, needs: &[Duration]) -> Vec<Duration> {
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
    fn the_quick_get_what_they_need_and_the_slow_share_the_rest() {
        let seconds = |all: [u64; 3]| all.map(Duration::from_secs);
        let shares = share_out(Duration::from_secs(12), &seconds([900, 2, 70]));
        assert_eq!(shares, seconds([5, 4, 5]));
    }
}
