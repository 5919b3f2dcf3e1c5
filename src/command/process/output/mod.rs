//! Finds the answers in another program's output.
//!
//! Reading is a pure, linear-time function of the output, and is never given the expected answers.
//! Only afterwards does `compare.rs` decide whether an uncertain reading counts.

mod compare;
mod labelled;
mod pattern;
#[cfg(test)]
mod tests;
mod tokens;
mod unlabelled;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use tinsel::Part;
use tinsel::internal::Parts;

use crate::base::text::one_line;
use crate::puzzle::letters::Reading;
pub use compare::Reference;
pub use pattern::AnswerPattern;
use tokens::{Token, tokenize};

/// How many of its last lines an error message shows of an output.
const LINES_SHOWN: usize = 3;
const CHARACTERS_SHOWN: usize = 300;
/// The site's fonts are 6 and 10 rows high, and a picture may have blank rows around its letters.
const PICTURE_HEIGHTS: RangeInclusive<usize> = 6..=30;

pub type Answers = BTreeMap<Part, String>;

/// What a program printed for one part.
#[derive(Clone, Debug, PartialEq)]
enum Value {
    /// The only value that has the part's label, or the one that the entry's pattern matched.
    Labelled(String),
    /// The output has no labels, and exactly one value for each part.
    Positional(String),
    /// The most likely of several values.
    Guess(String),
    /// A placeholder such as `None` or `NaN`.
    Placeholder(String),
    /// The program seems to solve this part, but no value was found.
    NotFound,
}

/// A part that the program does not solve has no value.
type Values = BTreeMap<Part, Value>;

/// Which parts a run is about.
#[derive(Clone, Copy)]
pub struct OutputParts {
    /// The parts that the command may answer.
    pub possible: Parts,
    /// The parts that the user asked for. A single unlabelled value answers the first of them.
    pub requested: Parts,
}

pub struct ParsedOutput {
    values: Values,
    /// The end of the output, on one line.
    last_lines: String,
}

impl ParsedOutput {
    /// `patterns` come from the entry's `answers` key, and replace all other rules.
    pub fn parse(output: &str, parts: OutputParts, patterns: &[AnswerPattern]) -> Self {
        let output = console::strip_ansi_codes(output);
        let lines = lines_with_pictures_read(&output);
        let values = if patterns.is_empty() {
            let tokens: Vec<Vec<Token>> = lines.iter().map(|line| tokenize(line)).collect();
            labelled::read(&tokens, parts.possible)
                .unwrap_or_else(|| unlabelled::read(&tokens, parts))
        } else {
            pattern::read(&lines.join("\n"), patterns, parts.possible)
        };

        let last_lines = one_line(&lines[lines.len().saturating_sub(LINES_SHOWN)..].join(" / "));
        let excess = last_lines.chars().count().saturating_sub(CHARACTERS_SHOWN);
        Self { values, last_lines: last_lines.chars().skip(excess).collect() }
    }

    /// Accounts for a start that was dropped, and may have held other values.
    pub fn mark_truncated(&mut self, possible: Parts) {
        for part in possible.iter() {
            let value = self.values.entry(part).or_insert(Value::NotFound);
            if let Value::Positional(text) = value {
                *value = Value::Guess(text.clone());
            }
        }
    }
}

/// The non-empty lines, with each picture replaced by the letters that it spells.
fn lines_with_pictures_read(output: &str) -> Vec<String> {
    let all: Vec<_> = output.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
    let mut lines = Vec::new();
    for block in all.chunk_by(|line, next| could_be_pixels(line) && could_be_pixels(next)) {
        // A short answer to part 1 just above the picture looks like one of its rows.
        if let Some(letters) = letters_in(block) {
            lines.push(letters);
        } else if let Some(letters) = letters_in(&block[1..]) {
            lines.extend([block[0].to_owned(), letters]);
        } else {
            lines.extend(block.iter().map(|line| line.to_string()));
        }
    }
    lines
}

fn letters_in(rows: &[&str]) -> Option<String> {
    if !PICTURE_HEIGHTS.contains(&rows.len()) {
        return None;
    }
    Some(Reading::of(&rows.join("\n")).text).filter(|text| !text.contains('\n'))
}

/// A row of a picture has at most three different characters.
fn could_be_pixels(line: &str) -> bool {
    let mut seen = Vec::new();
    for c in line.chars() {
        if !seen.contains(&c) {
            seen.push(c);
        }
        if seen.len() > 3 || c == ':' {
            return false;
        }
    }
    true
}
