//! Finds answers in a program's output using the `answers` patterns in `opponents.toml`.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use tinsel::Part;
use tinsel::internal::Parts;

use super::tokens::{TokenKind, tokenize};
use super::{Value, Values};
use crate::process::Placeholders;

/// Bounds the work for each match, which keeps the search linear.
const MAX_ANSWER_LEN: usize = 200;

/// A pattern such as `elves carry {}`.
#[derive(Clone, Debug)]
pub struct AnswerPattern {
    part: Part,
    prefix: String,
    suffix: String,
}

impl AnswerPattern {
    pub fn new(part: Part, pattern: &str) -> Result<Self> {
        let [prefix, suffix] = pattern.split("{}").collect::<Vec<_>>()[..] else {
            bail!("the pattern {pattern:?} in `answers` needs exactly one {{}}, for the answer");
        };
        Ok(Self {
            part,
            prefix: collapse_spaces(prefix.trim_end()),
            suffix: collapse_spaces(suffix),
        })
    }

    pub fn filled(&self, placeholders: &Placeholders) -> Self {
        let [prefix, suffix] = [&self.prefix, &self.suffix].map(|text| placeholders.fill(text));
        Self { part: self.part, prefix, suffix }
    }

    fn last_match<'a>(&self, output: &'a str) -> Option<&'a str> {
        if self.prefix.is_empty() {
            let after_spaces = output.rmatch_indices([' ', '\t', '\n']).map(|(at, _)| at + 1);
            return after_spaces.chain([0]).find_map(|start| self.answer_at(&output[start..]));
        }
        output
            .rmatch_indices(&self.prefix)
            .find_map(|(at, prefix)| self.answer_at(output[at + prefix.len()..].trim_start()))
    }

    /// Returns the word at the start of `text`, up to the suffix.
    fn answer_at<'a>(&self, text: &'a str) -> Option<&'a str> {
        let start = &text[..text.floor_char_boundary(MAX_ANSWER_LEN)];
        let word = start.split(char::is_whitespace).next()?;
        let answer = if self.suffix.is_empty() {
            // A timing often has the same label as the answer.
            if starts_with_time(start.lines().next()?) {
                return None;
            }
            // In `15,max=12`, the next field starts after the comma.
            let field = word.split_once('=').and_then(|(before, _)| before.rsplit_once(','));
            field.map_or(word, |(value, _)| value).trim_end_matches(['.', ',', '!', ';'])
        } else {
            let mut ends = (1..=word.len()).rev().filter(|&end| word.is_char_boundary(end));
            &word[..ends.find(|&end| text[end..].starts_with(&self.suffix))?]
        };
        (!answer.is_empty()).then_some(answer)
    }
}

/// Recognises `10.7ms`, `14 ms` and `0:00:01.5`, but not `14 seconds`, which may be an answer.
fn starts_with_time(text: &str) -> bool {
    match tokenize(text)[..] {
        [_, unit, ..] if unit.text == "seconds" && !text.contains('.') => false,
        [first, ..] if first.kind == TokenKind::Duration => true,
        _ => text.starts_with("0:0"),
    }
}

/// Makes a space in a pattern match any spaces and tabs, as in the output that an error quotes.
fn collapse_spaces(text: &str) -> String {
    let mut collapsed = String::new();
    for c in text.replace('\t', " ").chars() {
        if c != ' ' || !collapsed.ends_with(' ') {
            collapsed.push(c);
        }
    }
    collapsed
}

pub fn read(output: &str, patterns: &[AnswerPattern], possible: Parts) -> Values {
    let output = &collapse_spaces(output);
    let mut matches = BTreeMap::new();
    for pattern in patterns {
        matches.insert(pattern.part, pattern.last_match(output));
    }
    // If both patterns match the same text, part 1 needs an earlier match of its own.
    if let [first, _] = patterns
        && let [Some(one), Some(two)] = matches.values().copied().collect::<Vec<_>>()[..]
        && one.as_ptr() == two.as_ptr()
    {
        let earlier = first.last_match(&output[..one.as_ptr().addr() - output.as_ptr().addr()]);
        matches = BTreeMap::from([(Part::One, earlier), (Part::Two, earlier.and(Some(two)))]);
    }

    let mut values = Values::new();
    for (part, answer) in matches.into_iter().filter(|(part, _)| possible.contains(*part)) {
        values
            .insert(part, answer.map_or(Value::NotFound, |text| Value::Labelled(text.to_owned())));
    }
    values
}
