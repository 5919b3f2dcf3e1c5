//! Parses the guide. Accepts lower case, tabs, extra spaces and empty lines, but nothing else.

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
                let (round, next_line) = parse_round(input, line)?;
                rounds.push(round);
                rest = next_line;
            }
        }
    }
}

/// Parses the round at the start of `text`, and returns it with the remaining lines.
fn parse_round(input: Input, text: &[u8]) -> Result<(Round, &[u8])> {
    let Some(opponent) = parse_letter(text, b'A', [Shape::Rock, Shape::Paper, Shape::Scissors])
    else {
        return Err(expected("A, B or C", input, text));
    };

    let rest = match &text[1..] {
        [b' ' | b'\t', rest @ ..] => skip_blanks(rest),
        other => return Err(expected("a space", input, other)),
    };

    let Some(hint) = parse_letter(rest, b'X', [Hint::X, Hint::Y, Hint::Z]) else {
        return Err(expected("X, Y or Z", input, rest));
    };

    match skip_blanks(&rest[1..]) {
        [b'\n', next_line @ ..] => Ok((Round { opponent, hint }, next_line)),
        surplus => Err(expected("the end of the line", input, surplus)),
    }
}

/// Maps the first letter of `text` to `meanings`, which cover `first` and the next two letters.
fn parse_letter<T: Copy>(text: &[u8], first: u8, meanings: [T; 3]) -> Option<T> {
    // A lookup avoids an unpredictable branch on the letter.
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

/// Creates an error at the start of `rest`, which is a suffix of the input.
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
