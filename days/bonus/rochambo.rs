//! Rochambo, from TopCoder SRM 163. Each line is an opponent's moves. We predict every move from
//! the two before it, play what beats the prediction, and count the rounds that we win.

use tinsel::prelude::*;

use crate::game::{Outcome, Shape};

pub struct Rochambo {
    games: Vec<Vec<Shape>>,
}

impl Day for Rochambo {
    const TITLE: &str = "Rochambo";
    const PARTS: u8 = 1;

    fn parse(input: Input) -> Result<Self> {
        let lines = input.lines().map(str::trim).filter(|line| !line.is_empty());
        Ok(Self { games: lines.map(|line| moves(input, unquoted(line))).collect::<Result<_>>()? })
    }

    fn part1(&self) -> Result<Answer> {
        Ok(match self.games.as_slice() {
            [game] => wins(game).into(),
            games => {
                games.iter().map(|game| wins(game).to_string()).collect::<Vec<_>>().join(",").into()
            }
        })
    }
}

fn wins(moves: &[Shape]) -> usize {
    let predictions = moves.windows(2).map(|pair| predict(pair[0], pair[1]));
    let ours = [Shape::Rock; 2].into_iter().chain(predictions.map(Shape::beaten_by));
    ours.zip(moves).filter(|&(ours, &theirs)| ours.against(theirs) == Outcome::Win).count()
}

/// After two equal moves the same again, and after two different ones the third.
fn predict(earlier: Shape, later: Shape) -> Shape {
    match later.against(earlier) {
        Outcome::Draw => later,
        Outcome::Win => later.beaten_by(),
        Outcome::Loss => earlier.beaten_by(),
    }
}

fn unquoted(line: &str) -> &str {
    let inside = |quote| line.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(line)
}

fn moves(input: Input, line: &str) -> Result<Vec<Shape>> {
    let shape = |(at, letter): (usize, char)| match letter.to_ascii_uppercase() {
        'R' => Ok(Shape::Rock),
        'P' => Ok(Shape::Paper),
        'S' => Ok(Shape::Scissors),
        _ => Err(input.error_at(&line[at..], format!("expected R, P or S, found {letter:?}"))),
    };
    line.char_indices().map(shape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn solve(text: &str) -> Result<Answer> {
        Rochambo::parse(Input::from(text))?.part1()
    }

    #[test]
    fn takes_any_length_case_and_quotes() -> Result<()> {
        assert_eq!(solve("s")?, 1.into());
        assert_eq!(solve(&"R".repeat(1000))?, 998.into());
        assert_eq!(solve(" \"ps\" \n\n'PSRRPS'")?, "1,3".into());
        Ok(())
    }

    #[test]
    fn locates_another_character() {
        let error = solve("RP\n\"RPx\"").unwrap_err().to_string();
        assert!(error.contains("line 2, column 4: expected R, P or S, found 'x'"), "{error}");
    }
}
