//! Reads and updates a day's `answers.toml`: the answers and guesses for each input.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fs::File;
use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tinsel::Part;

use super::{exists_or_is_broken_link, lock_sibling};
use crate::base::versioned::FORMAT_VERSION;
use crate::base::{files, versioned};
use crate::puzzle::letters::NormalisedAnswer;
use crate::site::page::Page;

pub struct AnswersFile {
    path: PathBuf,
}

/// One input's entry in an answers file. The file stays locked until this is dropped.
pub struct LockedAnswers<'a> {
    file: &'a AnswersFile,
    input_hash: &'a str,
    _lock: File,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct AnswersToml {
    version: i64,
    #[serde(default)]
    inputs: BTreeMap<String, StoredAnswers>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct StoredAnswers {
    /// When the site allows the next submission, in Unix seconds.
    pub cooldown_until: Option<i64>,
    /// Whether the last day's second star, which has no answer, was earned.
    #[serde(skip_serializing_if = "is_default")]
    pub final_star: bool,
    #[serde(skip_serializing_if = "is_default")]
    part1: StoredPartAnswers,
    #[serde(skip_serializing_if = "is_default")]
    part2: StoredPartAnswers,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct StoredPartAnswers {
    pub answer: Option<String>,
    /// Whether the site accepted the answer, as opposed to `check --record` storing it.
    #[serde(skip_serializing_if = "is_default")]
    pub accepted: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub guesses: Vec<Guess>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Guess {
    pub answer: String,
    pub response: GuessVerdict,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum GuessVerdict {
    Wrong,
    TooHigh,
    TooLow,
    /// The guess was sent, but no verdict was received.
    Unknown,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl StoredAnswers {
    pub fn answers(&self) -> BTreeMap<Part, String> {
        let answer_to = |part| Some((part, self.part(part).answer.clone()?));
        [Part::One, Part::Two].into_iter().filter_map(answer_to).collect()
    }

    pub fn part(&self, part: Part) -> &StoredPartAnswers {
        if part == Part::One { &self.part1 } else { &self.part2 }
    }

    pub fn part_mut(&mut self, part: Part) -> &mut StoredPartAnswers {
        if part == Part::One { &mut self.part1 } else { &mut self.part2 }
    }

    pub fn accept(&mut self, part: Part, answer: &str) {
        let stored_part = self.part_mut(part);
        stored_part.guesses.retain(|guess| guess.answer != answer);
        stored_part.answer = Some(answer.to_owned());
        stored_part.accepted = true;
    }

    /// Records an answer, unless the site has already accepted one.
    pub fn record(&mut self, part: Part, answer: &str) {
        if !self.part(part).accepted {
            self.part_mut(part).answer = Some(answer.to_owned());
        }
    }

    pub fn accepted_only(mut self) -> Self {
        for stored_part in [&mut self.part1, &mut self.part2] {
            if !stored_part.accepted {
                stored_part.answer = None;
            }
        }
        self
    }

    /// Describes the first conflict between the answers on `page` and the stored data, if any.
    pub fn conflict_with(&self, page: &Page) -> Option<String> {
        for (part, answer) in answers_on(page) {
            if let Some(reason) = self.part(part).contradicts(answer) {
                return Some(format!("the page gives {answer} for part {part}, but {reason}"));
            }
        }
        None
    }

    pub fn accept_from_page(&mut self, page: &Page) {
        for (part, answer) in answers_on(page) {
            self.accept(part, answer);
        }
        self.final_star |= page.has_both_stars && page.answers.len() == 1;
    }

    /// Returns part 1 until it is accepted, then part 2.
    pub fn current_part(&self) -> Part {
        if self.part1.accepted { Part::Two } else { Part::One }
    }

    pub fn accepted_count(&self) -> usize {
        usize::from(self.part1.accepted) + usize::from(self.part2.accepted)
    }

    pub fn stars(&self) -> u8 {
        u8::from(self.part1.accepted) + u8::from(self.part2.accepted || self.final_star)
    }
}

fn answers_on(page: &Page) -> impl Iterator<Item = (Part, &String)> {
    [Part::One, Part::Two].into_iter().zip(&page.answers).filter(|(_, answer)| !answer.is_empty())
}

impl StoredPartAnswers {
    /// Returns why `answer` conflicts with the stored answer or verdicts, if it does.
    pub fn contradicts(&self, answer: &str) -> Option<String> {
        match &self.answer {
            Some(stored) if stored == answer => None,
            Some(stored) => Some(format!("the stored answer is {stored}")),
            None => self.rules_out(answer),
        }
    }

    pub fn accepted_answer(&self) -> Option<&str> {
        if self.accepted { self.answer.as_deref() } else { None }
    }

    fn normalise(&mut self) {
        let Some(stored) = &self.answer else { return };
        let normalised = NormalisedAnswer::of(stored).text;
        if normalised.trim().is_empty() {
            self.answer = None;
            self.accepted = false;
        } else if !normalised.contains('\n') {
            // This also replaces a stored picture with its letters, if they are now recognised.
            self.answer = Some(normalised);
        }
    }

    /// Returns why earlier verdicts rule out `answer`, if they do.
    pub fn rules_out(&self, answer: &str) -> Option<String> {
        for guess in &self.guesses {
            let order = compare_integers(answer, &guess.answer);
            let (verdict, is_excluded) = match guess.response {
                GuessVerdict::Wrong => ("wrong", order == Some(Ordering::Equal)),
                GuessVerdict::TooHigh => ("too high", order.is_some_and(Ordering::is_ge)),
                GuessVerdict::TooLow => ("too low", order.is_some_and(Ordering::is_le)),
                GuessVerdict::Unknown => continue,
            };
            if is_excluded || answer == guess.answer {
                return Some(format!("the site said that {} is {verdict}", guess.answer));
            }
        }
        None
    }

    pub fn is_awaiting_verdict(&self, answer: &str) -> bool {
        self.guesses
            .iter()
            .any(|guess| guess.answer == answer && guess.response == GuessVerdict::Unknown)
    }

    pub fn record_guess(&mut self, answer: &str, response: GuessVerdict) {
        self.cancel_guess(answer);
        if response != GuessVerdict::Unknown {
            // A rejection replaces earlier ones, and disproves an answer from `check --record`.
            self.guesses.retain(|old| old.answer != answer);
            if !self.accepted && self.answer.as_deref() == Some(answer) {
                self.answer = None;
            }
        }
        self.guesses.push(Guess { answer: answer.to_owned(), response });
    }

    /// Removes `answer` from the guesses that await a verdict. An earlier verdict on it is kept.
    pub fn cancel_guess(&mut self, answer: &str) {
        self.guesses.retain(|old| old.answer != answer || old.response != GuessVerdict::Unknown);
    }
}

impl AnswersFile {
    pub fn new(path: PathBuf) -> Self {
        Self { path }
    }

    pub fn exists(&self) -> bool {
        exists_or_is_broken_link(&self.path)
    }

    pub fn all(&self) -> Result<BTreeMap<String, StoredAnswers>> {
        files::ensure_no_broken_link(&self.path)?;
        let Some(text) = files::read_text(&self.path)? else { return Ok(BTreeMap::new()) };
        let mut inputs = versioned::parse::<AnswersToml>(&self.path, &text)?.inputs;
        for stored_part in inputs.values_mut() {
            stored_part.part1.normalise();
            stored_part.part2.normalise();
        }
        Ok(inputs)
    }

    pub fn for_input(&self, input_hash: &str) -> Result<StoredAnswers> {
        Ok(self.all()?.remove(input_hash).unwrap_or_default())
    }

    pub fn open<'a>(&'a self, input_hash: &'a str) -> Result<LockedAnswers<'a>> {
        Ok(LockedAnswers { file: self, input_hash, _lock: lock_sibling(&self.path)? })
    }
}

impl LockedAnswers<'_> {
    pub fn read(&self) -> Result<StoredAnswers> {
        self.file.for_input(self.input_hash)
    }

    /// Applies `change`, saves the file if anything changed, and returns the new value.
    pub fn update(&self, change: impl FnOnce(&mut StoredAnswers)) -> Result<StoredAnswers> {
        let mut inputs = self.file.all()?;
        let answers = inputs.entry(self.input_hash.to_owned()).or_default();
        let before = answers.clone();
        change(answers);
        let after = answers.clone();
        if after != before {
            inputs.retain(|_, answers| !is_default(answers));
            let contents = AnswersToml { version: FORMAT_VERSION, inputs };
            files::write(&self.file.path, toml_edit::ser::to_string_pretty(&contents)?)?;
        }
        Ok(after)
    }
}

/// Compares two integers of any size. Returns `None` if either string is not an integer.
fn compare_integers(left: &str, right: &str) -> Option<Ordering> {
    let (left, right) = (Integer::parse(left)?, Integer::parse(right)?);
    let by_magnitude =
        left.digits.len().cmp(&right.digits.len()).then(left.digits.cmp(right.digits));
    Some(match (left.is_negative, right.is_negative) {
        (false, false) => by_magnitude,
        (true, true) => by_magnitude.reverse(),
        (true, false) => Ordering::Less,
        (false, true) => Ordering::Greater,
    })
}

struct Integer<'a> {
    is_negative: bool,
    digits: &'a str,
}

impl<'a> Integer<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let digits = text.strip_prefix('-').unwrap_or(text);
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        // Leading zeros are significant: `0123` is not the same answer as `123`.
        if digits.starts_with('0') && digits != "0" {
            return None;
        }
        Some(Self { is_negative: text.starts_with('-') && digits != "0", digits })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bounds_and_repeats_are_ruled_out() {
        let mut stored_part = StoredPartAnswers::default();
        stored_part.record_guess("900", GuessVerdict::TooHigh);
        stored_part.record_guess("100", GuessVerdict::TooLow);
        stored_part.record_guess("abc", GuessVerdict::Wrong);
        stored_part.record_guess("500", GuessVerdict::Unknown);
        for answer in ["950", "900", "80", "-7", "abc", &"9".repeat(60)] {
            assert!(stored_part.rules_out(answer).is_some(), "{answer}");
        }
        for answer in ["500", "899", "101", "abd", "1,2"] {
            assert_eq!(stored_part.rules_out(answer), None);
        }
    }

    #[test]
    fn an_unjudged_resubmission_keeps_the_old_verdict() {
        let mut stored_part = StoredPartAnswers::default();
        stored_part.record_guess("5", GuessVerdict::Wrong);
        stored_part.record_guess("5", GuessVerdict::Unknown);
        stored_part.cancel_guess("5");
        assert!(stored_part.rules_out("5").is_some() && !stored_part.is_awaiting_verdict("5"));
    }

    #[test]
    fn string_comparison_matches_integer_comparison() {
        let mut rng = fastrand::Rng::with_seed(31);
        for _ in 0..5000 {
            let [left, right] = [(); 2].map(|()| rng.i128(..) >> rng.u8(..128));
            assert_eq!(
                compare_integers(&left.to_string(), &right.to_string()),
                Some(left.cmp(&right))
            );
        }
    }
}
