//! The reference for hot times. Its answer is `Spin`'s time per call in a long loop.

use std::hint::black_box;
use std::time::Instant;

use tinsel::prelude::*;

use super::spin::Spin;

pub struct Stopwatch(Spin);

impl Day for Stopwatch {
    const TITLE: &str = "Stopwatch";
    const PARTS: u8 = 1;

    fn parse(input: Input) -> Result<Self> {
        Spin::parse(input).map(Self)
    }

    fn part1(&self) -> Result<Answer> {
        let calls = 50_000_000 / (self.0.steps + 1);
        let started = Instant::now();
        for _ in 0..calls {
            black_box(&black_box(&self.0).part1());
        }
        Ok((started.elapsed().as_nanos() as f64 / calls as f64).to_string().into())
    }
}
