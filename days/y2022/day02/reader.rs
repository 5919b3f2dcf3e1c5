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
    let mut rest = input.bytes();
    let mut rounds = Vec::with_capacity(rest.len() / "A X\n".len());
    loop {
        match skip_blanks(rest) {
            [] => return Ok(rounds),
            [b'\n', next_line @ ..] => rest = next_line,
            line => {
                let (round, next_line) = round(input, line)?;
                rounds.push(round);
                rest = next_line;
            }
        }
    }
}

/// Reads the round that `text` starts with, and also gives the lines after it.
fn round(input: Input, text: &[u8]) -> Result<(Round, &[u8])> {
    let Some(opponent) = letter(text, b'A', [Shape::Rock, Shape::Paper, Shape::Scissors]) else {
        return Err(expected("A, B or C", input, text));
    };

    let rest = match &text[1..] {
        [b' ' | b'\t', rest @ ..] => skip_blanks(rest),
        other => return Err(expected("a space", input, other)),
    };

    let Some(hint) = letter(rest, b'X', [Hint::X, Hint::Y, Hint::Z]) else {
        return Err(expected("X, Y or Z", input, rest));
    };

    match skip_blanks(&rest[1..]) {
        [b'\n', next_line @ ..] => Ok((Round { opponent, hint }, next_line)),
        surplus => Err(expected("the end of the line", input, surplus)),
    }
}

/// What the text's first letter means. `meanings` are those of `first` and the two
/// letters after it.
fn letter<T: Copy>(text: &[u8], first: u8, meanings: [T; 3]) -> Option<T> {
    // A lookup has no branch on the letter, which the processor could not predict.
    let letter = text.first()?.to_ascii_uppercase();
    let position = letter.wrapping_sub(first);
    meanings.get(usize::from(position)).copied()
}

fn skip_blanks(mut text: &[u8]) -> &[u8] {
    while let [b' ' | b'\t', rest @ ..] = text {
        text = rest;
    }
    text
}

/// The error for an input that goes wrong where only `rest` is left of it.
#[cold]
fn expected(what: &str, input: Input, rest: &[u8]) -> Error {
    let text = input.text_with_newline();
    let rest = &text[text.len() - rest.len()..];
    let found = match rest.chars().next() {
        Some('\n') | None => "the end of the line".to_owned(),
        Some(character) => format!("{character:?}"),
    };
    input.error_at(rest, format!("expected {what}, found {found}"))
}
