//! Each round of the guide gives the opponent's shape and a hint. Part 1 takes the hint for our
//! shape, and part 2 for the outcome to reach. Either way both shapes are then known, and score.

mod reader;
mod scorers;
mod simd;

use tinsel::prelude::*;

use crate::game::{Outcome, Shape};
use reader::{Hint, Round};
use scorers::{branches, modular, table};

pub struct Day02 {
    rounds: Vec<Round>,
}

impl Day for Day02 {
    const TITLE: &str = "Rock Paper Scissors";

    fn parse(input: Input) -> Result<Self> {
        Ok(Self { rounds: reader::rounds(input)? })
    }

    fn part1(&self) -> Result<Answer> {
        self.total(|Round { opponent, hint }| {
            let ours = match hint {
                Hint::X => Shape::Rock,
                Hint::Y => Shape::Paper,
                Hint::Z => Shape::Scissors,
            };
            score(ours, opponent)
        })
    }

    fn part2(&self) -> Result<Answer> {
        self.total(|Round { opponent, hint }| {
            let outcome = match hint {
                Hint::X => Outcome::Loss,
                Hint::Y => Outcome::Draw,
                Hint::Z => Outcome::Win,
            };
            score(Shape::reaching(outcome, opponent), opponent)
        })
    }

    fn rivals(rivals: &mut Rivals<Self>) {
        rivals.parsed(Part::One, "branches", |day| day.total(branches::part1));
        rivals.parsed(Part::Two, "branches", |day| day.total(branches::part2));
        rivals.parsed(Part::One, "table", |day| day.total(table::part1));
        rivals.parsed(Part::Two, "table", |day| day.total(table::part2));
        rivals.parsed(Part::One, "modular", |day| day.total(modular::part1));
        rivals.parsed(Part::Two, "modular", |day| day.total(modular::part2));
        rivals.both("simd", simd::fastest());
    }
}

impl Day02 {
    fn total(&self, score: impl Fn(Round) -> u32) -> Result<Answer> {
        Ok(self.rounds.iter().copied().map(score).sum::<u32>().into())
    }
}

fn score(ours: Shape, opponent: Shape) -> u32 {
    let for_shape = match ours {
        Shape::Rock => 1,
        Shape::Paper => 2,
        Shape::Scissors => 3,
    };
    let for_outcome = match ours.against(opponent) {
        Outcome::Loss => 0,
        Outcome::Draw => 3,
        Outcome::Win => 6,
    };
    for_shape + for_outcome
}

#[cfg(test)]
mod tests;
