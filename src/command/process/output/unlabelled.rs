//! Finds answers by position in output that has no labels.

use tinsel::Part;
use tinsel::internal::Parts;

use super::tokens::{Token, TokenKind, is_placeholder, normalise_integer};
use super::{OutputParts, Value, Values};

pub fn read(lines: &[Vec<Token>], parts: OutputParts) -> Values {
    let mut tokens: Vec<Token> = lines.iter().flat_map(|line| candidates_in(line)).collect();
    let part_count = parts.possible.iter().count();
    // A word on a line of its own is more often a title than an answer.
    if tokens.iter().filter(|token| token.kind == TokenKind::Number).count() >= part_count {
        tokens.retain(Token::could_be_answer);
    }
    let mut is_certain = tokens.len() <= part_count
        && tokens.iter().all(Token::could_be_answer)
        && !lines.iter().flatten().any(|token| token.is_example_word())
        && !lines.iter().flatten().any(|token| token.is_unresolved_expectation());
    // In `Read 2000 lines` above `12`, the first number may not be an answer.
    let counts_something = |pair: &[Token]| pair[0].kind == TokenKind::Number && pair[1].is_prose();
    if tokens.len() > 1 && lines.iter().any(|line| line.windows(2).any(counts_something)) {
        is_certain = false;
    }
    let mut texts: Vec<&str> = tokens.iter().map(|token| token.text).collect();

    // Split `[15,12]` into two answers, but only as a guess, because it could be one list.
    if let [token] = tokens[..]
        && part_count == 2
        && (token.in_brackets || normalise_integer(token.text).is_none())
        && let [first, second] = token.text.split(',').collect::<Vec<_>>()[..]
    {
        texts = vec![first, second];
        is_certain = false;
    }

    let answered = if texts.len() == 1 { parts.requested } else { parts.possible };
    if texts.is_empty() {
        return answered.iter().map(|part| (part, Value::NotFound)).collect();
    }
    let mut values = Values::new();
    for (part, &text) in answered.iter().zip(&texts[texts.len().saturating_sub(part_count)..]) {
        let value = if is_placeholder(text) {
            Value::Placeholder(text.to_owned())
        } else if is_certain {
            Value::Positional(text.to_owned())
        } else {
            Value::Guess(text.to_owned())
        };
        values.insert(part, value);
    }
    if answered == Parts::Both
        && values.len() == 1
        && lines.iter().any(|line| is_count_of_seconds(line))
    {
        values.insert(Part::Two, Value::NotFound);
    }
    values
}

pub fn candidates_in<'a>(line: &[Token<'a>]) -> Vec<Token<'a>> {
    if let Some(token) = sole_value(line)
        && token.kind == TokenKind::Word
    {
        return vec![token];
    }
    line.iter().copied().filter(Token::could_be_answer).collect()
}

/// Returns the value from a line of the form `value` or `some words: value`.
pub fn sole_value<'a>(line: &[Token<'a>]) -> Option<Token<'a>> {
    let (last, rest) = line.split_last()?;
    let stands_alone = rest.last().is_none_or(|token| token.kind == TokenKind::Colon)
        && rest.iter().all(|token| token.kind != TokenKind::Number);
    let is_value = matches!(last.kind, TokenKind::Number | TokenKind::Word);
    (stands_alone && is_value && !last.is_status_word()).then_some(*last)
}

/// A line such as `1234 seconds` may be an answer or a timing.
fn is_count_of_seconds(line: &[Token]) -> bool {
    matches!(line, [number, unit] if unit.text == "seconds" && !number.text.contains('.'))
}
