//! Rochambo, from TopCoder SRM 163. Each line holds an opponent's moves in one game. We open with
//! two rocks. After that we predict each move from the two before it, and play the shape that
//! beats the prediction. The answer is the number of rounds that we win.

use tinsel::prelude::*;

use crate::game::Outcome;
use crate::game::Shape::{self, Paper, Rock, Scissors};

pub struct Rochambo {
    games: Vec<Vec<Shape>>,
}

impl Day for Rochambo {
    const TITLE: &str = "Rochambo";
    const PARTS: u8 = 1;

    fn parse(input: Input) -> Result<Self> {
        let mut games = Vec::new();
        for line in input.lines() {
            let line = line.trim();
            if !line.is_empty() {
                games.push(parse_moves(input, strip_quotes(line))?);
            }
        }
        Ok(Self { games })
    }

    /// Returns the number of wins in each game, separated by commas.
    fn part1(&self) -> Result<Answer> {
        if let [game] = self.games.as_slice() {
            return Ok(wins(game).into());
        }
        let counts: Vec<String> = self.games.iter().map(|game| wins(game).to_string()).collect();
        Ok(counts.join(",").into())
    }
}

fn wins(theirs: &[Shape]) -> usize {
    let mut wins = 0;
    for round in 0..theirs.len() {
        let ours = match round {
            0 | 1 => Rock,
            _ => predict(theirs[round - 2], theirs[round - 1]).beaten_by(),
        };
        if ours.against(theirs[round]) == Outcome::Win {
            wins += 1;
        }
    }
    wins
}

/// After two equal moves we expect the same shape again, and otherwise the third shape.
fn predict(earlier: Shape, later: Shape) -> Shape {
    if earlier == later { later } else { third_shape(earlier, later) }
}

/// `one` and `other` must differ.
fn third_shape(one: Shape, other: Shape) -> Shape {
    match (one, other) {
        (Rock, Paper) | (Paper, Rock) => Scissors,
        (Rock, Scissors) | (Scissors, Rock) => Paper,
        _ => Rock,
    }
}

fn strip_quotes(line: &str) -> &str {
    for quote in ['"', '\''] {
        if let Some(rest) = line.strip_prefix(quote)
            && let Some(inside) = rest.strip_suffix(quote)
        {
            return inside;
        }
    }
    line
}

fn parse_moves(input: Input, line: &str) -> Result<Vec<Shape>> {
    let mut moves = Vec::new();
    for (at, letter) in line.char_indices() {
        match letter.to_ascii_uppercase() {
            'R' => moves.push(Rock),
            'P' => moves.push(Paper),
            'S' => moves.push(Scissors),
            _ => {
                let message = format!("expected R, P or S, found {letter:?}");
                return Err(input.error_at(&line[at..], message));
            }
        }
    }
    Ok(moves)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn solve(text: &str) -> Result<Answer> {
        Rochambo::parse(Input::from(text))?.part1()
    }

    #[test]
    fn accepts_any_length_case_and_quotes() -> Result<()> {
        assert_eq!(solve("s")?, 1.into());
        assert_eq!(solve(&"R".repeat(1000))?, 998.into());
        assert_eq!(solve(" \"ps\" \n\n'PSRRPS'")?, "1,3".into());
        Ok(())
    }

    #[test]
    fn invalid_character_has_line_and_column() {
        let error = solve("RP\n\"RPx\"").unwrap_err().to_string();
        assert!(error.contains("line 2, column 4: expected R, P or S, found 'x'"), "{error}");
    }
}
