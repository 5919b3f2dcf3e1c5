//! The answers that a program's output is compared with, after it has been parsed.

use tinsel::Part;

use super::Answers;
use super::tokens::normalise_integer;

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
    pub(super) fn normalise(&self, part: Part, text: &str) -> String {
        let expects_a_list = self.answer(part).is_some_and(|answer| answer.contains(','));
        match normalise_integer(text) {
            Some(integer) if !expects_a_list && self.answer(part) != Some(text) => integer,
            _ => text.to_owned(),
        }
    }

    pub(super) fn matches(&self, part: Part, text: &str) -> bool {
        self.answer(part) == Some(&self.normalise(part, text))
    }

    pub(super) fn matches_known(&self, part: Part, text: &str) -> bool {
        self.known.contains_key(&part) && self.matches(part, text)
    }
}
