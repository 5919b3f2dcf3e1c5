//! Decides which parsed values to accept as a program's answers, given the expected ones.
//!
//! The less certain the parser is of a value, the more evidence it needs:
//!
//! - A labelled value is always accepted, even if it is wrong.
//! - A positional value is accepted unless the parts look swapped.
//! - A guessed value is accepted only if it is the known answer, or if both parts match.
//!
//! Any other value makes the output unreadable, which is neither agreement nor disagreement.

use std::collections::BTreeMap;

use tinsel::Part;
use tinsel::internal::Parts;

use super::tokens::normalise_integer;
use super::{Answers, ParsedOutput, Value};
use crate::process::{Failure, FailureKind};

/// The answers that a program is expected to give.
#[derive(Clone, Default)]
pub struct Reference {
    /// Accepted by the site, or recorded by the user.
    pub known: Answers,
    /// From the user's own solution, which may be wrong.
    pub main: Answers,
}

impl Reference {
    pub fn known(known: Answers) -> Self {
        Self { known, main: Answers::new() }
    }

    pub fn answer(&self, part: Part) -> Option<&str> {
        self.known.get(&part).or(self.main.get(&part)).map(String::as_str)
    }

    /// Whether any of `answers` differs from the expected one.
    pub fn disputes(&self, answers: &Answers) -> bool {
        answers
            .iter()
            .any(|(&part, answer)| self.answer(part).is_some_and(|expected| expected != answer))
    }

    /// Strips the formatting from an integer such as `235,146`, unless a list is expected.
    fn normalise(&self, part: Part, text: &str) -> String {
        let expects_a_list = self.answer(part).is_some_and(|answer| answer.contains(','));
        match normalise_integer(text) {
            Some(integer) if !expects_a_list && self.answer(part) != Some(text) => integer,
            _ => text.to_owned(),
        }
    }

    fn matches(&self, part: Part, text: &str) -> bool {
        self.answer(part) == Some(&self.normalise(part, text))
    }

    fn matches_known(&self, part: Part, text: &str) -> bool {
        self.known.contains_key(&part) && self.matches(part, text)
    }
}

impl ParsedOutput {
    /// Returns an answer or a failure for each part that the program solves.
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
             Add patterns to its entry in opponents.toml, such as \
             answers = [\"first is {{}}\", \"second is {{}}\"]",
            self.excerpt
        );
        Failure::new(FailureKind::Unreadable, message)
    }
}
