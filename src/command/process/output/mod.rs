//! Finds the answers in another program's output: by the user's patterns if there are any, else by
//! labels such as `Part 1:`, else by position.
//!
//! Parsing takes linear time and never sees the expected answers. Afterwards,
//! [`ParsedOutput::answers`] uses them to decide whether to accept a guess.

mod labelled;
mod pattern;
mod reference;
#[cfg(test)]
mod tests;
mod tokens;
mod unlabelled;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use tinsel::Part;
use tinsel::internal::Parts;

use super::outcome::{Failure, FailureKind};
use crate::base::text::one_line;
use crate::puzzle::letters::NormalisedAnswer;
pub use pattern::AnswerPattern;
pub use reference::Reference;
use tokens::{Token, tokenize};

/// How much of the end of the output an error message quotes.
const EXCERPT_LINES: usize = 3;
const EXCERPT_CHARS: usize = 300;
/// How much of the end of the output is searched for an answer that the parser may have missed.
const CANDIDATE_LINES: usize = 100;
/// The site's fonts are 6 and 10 rows high, and ASCII art may have blank rows around the letters.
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

#[derive(Clone, Copy)]
pub struct OutputParts {
    pub possible: Parts,
    /// The parts that the user asked for. A single unlabelled value answers the first of them.
    pub requested: Parts,
}

pub struct ParsedOutput {
    values: Values,
    /// Everything near the end of the output that could be an answer.
    candidates: Vec<String>,
    excerpt: String,
}

impl ParsedOutput {
    /// `patterns` come from `answers` in `opponents.toml`, and replace all other rules.
    pub fn parse(output: &str, parts: OutputParts, patterns: &[AnswerPattern]) -> Self {
        let output = console::strip_ansi_codes(output);
        let lines = decode_pictures(&output);
        let mut candidates = Vec::new();
        let values = if patterns.is_empty() {
            let tokens: Vec<Vec<Token>> = lines.iter().map(|line| tokenize(line)).collect();
            for token in tokens.iter().rev().take(CANDIDATE_LINES).flatten() {
                if token.could_be_answer() {
                    candidates.push(token.text.to_owned());
                }
            }
            labelled::read(&tokens, parts.possible)
                .unwrap_or_else(|| unlabelled::read(&tokens, parts))
        } else {
            pattern::read(&lines.join("\n"), patterns, parts.possible)
        };

        let excerpt = one_line(&lines[lines.len().saturating_sub(EXCERPT_LINES)..].join(" / "));
        let excess = excerpt.chars().count().saturating_sub(EXCERPT_CHARS);
        Self { values, candidates, excerpt: excerpt.chars().skip(excess).collect() }
    }

    /// Returns every value that might be an answer, however uncertain.
    pub fn texts(&self) -> Vec<String> {
        Parts::Both.iter().filter_map(|part| self.text(part)).map(str::to_owned).collect()
    }

    /// Makes the values less certain, because the dropped start of the output may have had others.
    pub fn mark_truncated(&mut self, possible: Parts) {
        for part in possible.iter() {
            let value = self.values.entry(part).or_insert(Value::NotFound);
            if let Value::Positional(text) = value {
                *value = Value::Guess(text.clone());
            }
        }
    }

    /// Returns an answer or a failure for each part that the program solves.
    ///
    /// The less certain the parser is of a value, the more evidence it needs:
    ///
    /// - A labelled value is accepted even if it is wrong, unless the expected one was printed too.
    /// - So is a positional value, unless the parts look swapped.
    /// - A guessed value is accepted only if it is the known answer, or if both parts match.
    ///
    /// Any other value makes the output unreadable, which is neither agreement nor disagreement.
    pub fn answers(&self, reference: &Reference) -> BTreeMap<Part, Result<String, Failure>> {
        // A lone value may be part 2's answer, since many programs print only the last part solved.
        if let (1, Some(Value::Positional(text))) = (self.values.len(), self.values.get(&Part::One))
            && reference.matches_known(Part::Two, text)
            && !reference.matches(Part::One, text)
        {
            return BTreeMap::from([(Part::Two, Ok(reference.normalise(Part::Two, text)))]);
        }

        let matches = |part| self.text(part).is_some_and(|text| reference.matches(part, text));
        let both_match = Parts::Both.iter().all(matches);
        let parts_look_swapped = self.parts_look_swapped(reference);
        let mut answers = BTreeMap::new();
        for (&part, value) in &self.values {
            let answer = match value {
                _ if self.may_have_missed_answer(part, reference) => Err(self.unreadable_failure()),
                Value::Labelled(text) => Ok(text),
                Value::Positional(text) if !parts_look_swapped => Ok(text),
                Value::Guess(text) if both_match || reference.matches_known(part, text) => Ok(text),
                Value::Placeholder(text) => Err(Failure::new(
                    FailureKind::Error,
                    format!("it printed {text} instead of an answer to part {part}"),
                )),
                _ => Err(self.unreadable_failure()),
            };
            answers.insert(part, answer.map(|text| reference.normalise(part, text)));
        }
        answers
    }

    fn text(&self, part: Part) -> Option<&str> {
        match self.values.get(&part)? {
            Value::Labelled(text) | Value::Positional(text) | Value::Guess(text) => Some(text),
            Value::Placeholder(_) | Value::NotFound => None,
        }
    }

    /// Whether the expected answer was printed, but not read as either part's. That is never
    /// agreement, but the program must not be blamed for what may be a misreading.
    fn may_have_missed_answer(&self, part: Part, reference: &Reference) -> bool {
        let is_expected = |text: &String| reference.matches(part, text);
        self.text(part).is_some()
            && !self.texts().iter().any(is_expected)
            && self.candidates.iter().any(is_expected)
    }

    /// Whether a value matches the other part's answer, which suggests that the output was misread.
    fn parts_look_swapped(&self, reference: &Reference) -> bool {
        [(Part::One, Part::Two), (Part::Two, Part::One)].into_iter().any(|(part, other)| {
            self.text(part).is_some_and(|text| {
                reference.matches(other, text) && !reference.matches(part, text)
            })
        })
    }

    fn unreadable_failure(&self) -> Failure {
        if self.excerpt.is_empty() {
            return Failure::new(FailureKind::Error, "it printed nothing on standard output");
        }
        let message = format!(
            "its output cannot be read. It ends with: {}\n\
             Give it an entry in opponents.toml with patterns, such as \
             answers = [\"first is {{}}\", \"second is {{}}\"]",
            self.excerpt
        );
        Failure::new(FailureKind::Unreadable, message)
    }
}

/// Returns the non-empty lines, with ASCII art replaced by the letters that it spells.
fn decode_pictures(output: &str) -> Vec<String> {
    let all: Vec<_> = output.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
    let mut lines = Vec::new();
    for block in all.chunk_by(|line, next| could_be_pixels(line) && could_be_pixels(next)) {
        // The second try skips a row, which may really be a short answer to part 1.
        if let Some(letters) = decode_picture(block) {
            lines.push(letters);
        } else if let Some(letters) = decode_picture(&block[1..]) {
            lines.extend([block[0].to_owned(), letters]);
        } else {
            lines.extend(block.iter().map(|line| line.to_string()));
        }
    }
    lines
}

fn decode_picture(rows: &[&str]) -> Option<String> {
    if !PICTURE_HEIGHTS.contains(&rows.len()) {
        return None;
    }
    Some(NormalisedAnswer::of(&rows.join("\n")).text).filter(|text| !text.contains('\n'))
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
