//! Three other ways to score a round.

/// Spells out the score of each of the nine possible rounds.
pub mod branches {
    use super::super::reader::{Hint, Round};
    use crate::game::Shape::{Paper, Rock, Scissors};

    pub fn part1(round: Round) -> u32 {
        match (round.opponent, round.hint) {
            (Rock, Hint::X) => 4,
            (Rock, Hint::Y) => 8,
            (Rock, Hint::Z) => 3,
            (Paper, Hint::X) => 1,
            (Paper, Hint::Y) => 5,
            (Paper, Hint::Z) => 9,
            (Scissors, Hint::X) => 7,
            (Scissors, Hint::Y) => 2,
            (Scissors, Hint::Z) => 6,
        }
    }

    pub fn part2(round: Round) -> u32 {
        match (round.opponent, round.hint) {
            (Rock, Hint::X) => 3,
            (Rock, Hint::Y) => 4,
            (Rock, Hint::Z) => 8,
            (Paper, Hint::X) => 1,
            (Paper, Hint::Y) => 5,
            (Paper, Hint::Z) => 9,
            (Scissors, Hint::X) => 2,
            (Scissors, Hint::Y) => 6,
            (Scissors, Hint::Z) => 7,
        }
    }
}

/// Looks the score up in a table, by the opponent's shape and then by the hint.
pub mod table {
    use super::super::reader::Round;

    pub const PART1: [[u8; 3]; 3] = [[4, 8, 3], [1, 5, 9], [7, 2, 6]];
    pub const PART2: [[u8; 3]; 3] = [[3, 4, 8], [1, 5, 9], [2, 6, 7]];

    pub fn part1(round: Round) -> u32 {
        PART1[round.opponent as usize][round.hint as usize].into()
    }

    pub fn part2(round: Round) -> u32 {
        PART2[round.opponent as usize][round.hint as usize].into()
    }
}

/// Each shape beats the one before it, so the game is arithmetic modulo 3.
pub mod modular {
    use super::super::reader::Round;

    pub fn part1(round: Round) -> u32 {
        let opponent = round.opponent as u32;
        let ours = round.hint as u32;
        let outcome = (4 + ours - opponent) % 3;
        outcome * 3 + ours + 1
    }

    pub fn part2(round: Round) -> u32 {
        let opponent = round.opponent as u32;
        let outcome = round.hint as u32;
        let ours = (opponent + outcome + 2) % 3;
        outcome * 3 + ours + 1
    }
}
