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
    let mut rounds = Vec::new();
    for line in input.lines() {
        let line = skip_blanks(line);
        if !line.is_empty() {
            rounds.push(round(input, line)?);
        }
    }
    Ok(rounds)
}

fn round(input: Input, line: &str) -> Result<Round> {
    let Some(opponent) = letter(line, b'A', [Shape::Rock, Shape::Paper, Shape::Scissors]) else {
        return Err(expected("A, B or C", input, line));
    };

    let gap = &line[1..];
    let rest = skip_blanks(gap);
    if rest.len() == gap.len() {
        return Err(expected("a space", input, gap));
    }

    let Some(hint) = letter(rest, b'X', [Hint::X, Hint::Y, Hint::Z]) else {
        return Err(expected("X, Y or Z", input, rest));
    };

    let surplus = skip_blanks(&rest[1..]);
    if !surplus.is_empty() {
        return Err(expected("the end of the line", input, surplus));
    }
    Ok(Round { opponent, hint })
}

/// What the text's first letter means. `meanings` are those of `first` and the two
/// letters after it.
fn letter<T: Copy>(text: &str, first: u8, meanings: [T; 3]) -> Option<T> {
    // A lookup has no branch on the letter, which the processor could not predict.
    let letter = text.bytes().next()?.to_ascii_uppercase();
    let position = letter.wrapping_sub(first);
    meanings.get(usize::from(position)).copied()
}

fn skip_blanks(text: &str) -> &str {
    text.trim_start_matches([' ', '\t'])
}

/// The error for a line that goes wrong at the start of `rest`.
#[cold]
fn expected(what: &str, input: Input, rest: &str) -> Error {
    let found = match rest.chars().next() {
        Some(character) => format!("{character:?}"),
        None => "the end of the line".to_owned(),
    };
    input.error_at(rest, format!("expected {what}, found {found}"))
}
