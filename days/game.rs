//! The rules of rock paper scissors, shared by 2022 day 2 and Rochambo.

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
    /// Returns the outcome for the player of `self`.
    pub fn against(self, opponent: Self) -> Outcome {
        if self == opponent {
            Outcome::Draw
        } else if self == opponent.beaten_by() {
            Outcome::Win
        } else {
            Outcome::Loss
        }
    }

    /// Returns the shape to play against `opponent` to get `outcome`.
    pub fn for_outcome(outcome: Outcome, opponent: Self) -> Self {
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
