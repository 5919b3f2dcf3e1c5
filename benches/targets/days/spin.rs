//! A day with a configurable running time, and a rival that is a copy of it.

use std::hint::black_box;

use tinsel::prelude::*;

pub struct Spin {
    pub steps: u64,
    pub rival_steps: u64,
}

impl Day for Spin {
    const TITLE: &str = "Spin";
    const PARTS: u8 = 1;

    fn parse(input: Input) -> Result<Self> {
        let steps = input.param("steps", 0)?;
        Ok(Self { steps, rival_steps: input.param("rival_steps", steps)? })
    }

    #[inline(never)]
    fn part1(&self) -> Result<Answer> {
        spin(self.steps)
    }

    fn rivals(rivals: &mut Rivals<Self>) {
        rivals.parsed(Part::One, "copy", |day| spin(day.rival_steps));
    }
}

/// Each step depends on the previous one, so the time is proportional to `steps`.
#[inline(always)]
fn spin(steps: u64) -> Result<Answer> {
    let mut state = steps;
    for _ in 0..steps {
        state = (state ^ state >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }
    black_box(state);
    Ok(0.into())
}
