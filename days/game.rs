//! Rock paper scissors, as 2022 day 2 and Rochambo both play it.

use Shape::{Paper, Rock, Scissors};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Rock,
    Paper,
    Scissors,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Loss,
    Draw,
    Win,
}

impl Shape {
    /// How a round ends for whoever plays `self`.
    pub fn against(self, opponent: Self) -> Outcome {
        if self == opponent {
            Outcome::Draw
        } else if self == opponent.beaten_by() {
            Outcome::Win
        } else {
            Outcome::Loss
        }
    }

    /// The shape that makes a round against `opponent` end in `outcome`.
    pub fn reaching(outcome: Outcome, opponent: Self) -> Self {
        match outcome {
            Outcome::Draw => opponent,
            Outcome::Win => opponent.beaten_by(),
            Outcome::Loss => opponent.beaten_by().beaten_by(),
        }
    }

    pub fn beaten_by(self) -> Self {
        match self {
            Rock => Paper,
            Paper => Scissors,
            Scissors => Rock,
        }
    }
}
