//! Each round of the guide gives the opponent's shape and a hint. Part 1 reads the hint as the
//! shape that we play, and part 2 as the outcome that we must reach. Either way both shapes are
//! then known, and the round can be scored.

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
        self.total(score_hint_as_shape)
    }

    fn part2(&self) -> Result<Answer> {
        self.total(score_hint_as_outcome)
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
    fn total(&self, score_round: impl Fn(Round) -> u32) -> Result<Answer> {
        let total: u32 = self.rounds.iter().copied().map(score_round).sum();
        Ok(total.into())
    }
}

fn score_hint_as_shape(round: Round) -> u32 {
    let ours = match round.hint {
        Hint::X => Shape::Rock,
        Hint::Y => Shape::Paper,
        Hint::Z => Shape::Scissors,
    };
    score(ours, round.opponent)
}

fn score_hint_as_outcome(round: Round) -> u32 {
    let outcome = match round.hint {
        Hint::X => Outcome::Loss,
        Hint::Y => Outcome::Draw,
        Hint::Z => Outcome::Win,
    };
    let ours = Shape::for_outcome(outcome, round.opponent);
    score(ours, round.opponent)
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
