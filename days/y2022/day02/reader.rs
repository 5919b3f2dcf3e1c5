//! Reads the guide. It forgives lower case, tabs, extra spaces and empty lines, and nothing else.

use tinsel::prelude::*;

use crate::game::Shape;

#[derive(Clone, Copy)]
pub struct Round {
    pub opponent: Shape,
    pub hint: Hint,
}

#[derive(Clone, Copy)]
pub enum Hint {
    X,
    Y,
    Z,
}

pub fn rounds(input: Input) -> Result<Vec<Round>> {
    let lines = input.lines().map(skip_blanks).filter(|line| !line.is_empty());
    lines.map(|line| round(line).map_err(|(rest, what)| expected(input, rest, what))).collect()
}

/// An error holds the rest of the line from the fault on, and what belongs there.
fn round(line: &str) -> Result<Round, (&str, &str)> {
    let opponent = [Shape::Rock, Shape::Paper, Shape::Scissors];
    let opponent = letter(line, b'A', opponent).ok_or((line, "A, B or C"))?;

    let gap = &line[1..];
    let rest = skip_blanks(gap);
    if rest.len() == gap.len() {
        return Err((gap, "a space"));
    }
    let hint = letter(rest, b'X', [Hint::X, Hint::Y, Hint::Z]).ok_or((rest, "X, Y or Z"))?;

    match skip_blanks(&rest[1..]) {
        "" => Ok(Round { opponent, hint }),
        surplus => Err((surplus, "the end of the line")),
    }
}

/// The meaning of the text's first letter, if it is one of the three from `first` on.
fn letter<T: Copy>(text: &str, first: u8, meanings: [T; 3]) -> Option<T> {
    let position = text.bytes().next()?.to_ascii_uppercase().wrapping_sub(first);
    meanings.get(usize::from(position)).copied()
}

fn skip_blanks(text: &str) -> &str {
    text.trim_start_matches([' ', '\t'])
}

fn expected(input: Input, rest: &str, what: &str) -> tinsel::Error {
    let found = rest.chars().next().map_or("the end of the line".into(), |c| format!("{c:?}"));
    input.error_at(rest, format!("expected {what}, found {found}"))
}
