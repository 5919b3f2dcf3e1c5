//! Reasons to think that an answer was not meant for the site. `--force` overrules them.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tinsel::Part;
use tinsel::internal::{MAIN, Params};

use crate::cargo::Profile;
use crate::fetch::Fetcher;
use crate::process::{Codebase, Job, Prints};
use crate::puzzle::letters::Reading;
use crate::puzzle::{Date, PuzzleId};
use crate::run::results::DayResult;
use crate::store::{Knowledge, PuzzleInput};

/// A solution that never ends must not hold up an answer that the user typed.
const SAMPLE_TIMEOUT: Duration = Duration::from_secs(3);

/// An answer, and the strongest doubt about it.
pub struct AnswerToSend {
    pub answer: String,
    pub doubt: Option<String>,
}

/// The part of a day that an answer is for.
pub struct Question<'a> {
    pub codebase: &'a Codebase,
    pub id: PuzzleId,
    pub part: Part,
    pub input: &'a PuzzleInput,
}

impl Question<'_> {
    /// Takes the answer that the day gave in a run.
    pub fn computed(&self, result: &DayResult) -> Result<AnswerToSend> {
        let part = self.part;
        let answer = result.answer(part);
        let answer = answer.context(format!("part {part} gave no answer, so nothing was sent"))?;
        let mut candidate = self.candidate(answer.to_owned())?;
        if candidate.doubt.is_none() && result.is_suspect() {
            candidate.doubt = Some("its examples fail".to_owned());
        }
        Ok(candidate)
    }

    /// Takes an answer that the user typed, and may have copied from the wrong run.
    pub fn typed(&self, text: &str) -> Result<AnswerToSend> {
        let mut candidate = self.candidate(Reading::of(text).text)?;
        if candidate.doubt.is_none()
            && let Some(sample) = self.codebase.sample(&self.id)?
            && sample.text != self.input.text
            && self.answer_to(&sample).as_ref() == Some(&candidate.answer)
        {
            candidate.doubt = Some("it is the answer to the sample".to_owned());
        }
        Ok(candidate)
    }

    fn candidate(&self, answer: String) -> Result<AnswerToSend> {
        ensure!(!answer.is_empty(), "the answer is empty, so nothing was sent");
        ensure!(
            !answer.contains('\n'),
            "the picture has a letter that cannot be read, so nothing was sent; give the letters: \
             tinsel submit ANSWER"
        );
        let mut doubt = odd_form(&answer);
        for example in self.codebase.examples(&self.id).unwrap_or_default() {
            let is_another_input = example.input() != self.input.text;
            let has_this_answer = example.expected(self.part).as_ref() == Some(&answer);
            if is_another_input && has_this_answer && !example.is_proposed(self.part) {
                doubt = Some("it is the answer to an example".to_owned());
            }
        }
        Ok(AnswerToSend { answer, doubt })
    }

    /// `None` if the day gives no answer soon, for whatever reason.
    fn answer_to(&self, sample: &PuzzleInput) -> Option<String> {
        let day = self.codebase.load_one(&self.id, Profile::Checked).ok()?;
        let job = Job {
            parts: day.parts_within(Some(self.part))?,
            text: &sample.text,
            params: &Params::new(),
            timeout: Some(SAMPLE_TIMEOUT),
            prints: Prints::Hide,
        };
        Some(job.run(&day, day.solution(MAIN).ok()?).ok()?.parts[&self.part].answer()?.to_owned())
    }
}

/// The site asks for whole numbers and plain words, and takes `12.0` or `Some(12)` for wrong.
fn odd_form(answer: &str) -> Option<String> {
    let is_a_float = ["NaN", "inf", "-inf", "-0"].contains(&answer);
    if is_a_float || answer.contains(['.', ' ', '(', '[', '{', '"', '\'']) {
        Some("it is neither a whole number nor a plain word or list, such as 3,1,2".to_owned())
    } else {
        None
    }
}

/// The claim to the last day's second star, which is in doubt unless the page offers that star.
pub fn final_star(fetcher: Fetcher, date: Date, known: &Knowledge) -> Result<AnswerToSend> {
    let is_offered = known.final_star
        || fetcher.store.cached_page(date)?.is_some_and(|page| page.offers_final_star)
        || fetcher.fresh_page(date)?.offers_final_star;
    let doubt = format!("the site gives it only for all other stars of {}", date.year);
    let doubt = if is_offered { None } else { Some(doubt) };
    Ok(AnswerToSend { answer: super::FINAL_STAR.to_owned(), doubt })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_float_or_debug_output_is_in_doubt() {
        for answer in ["12.0", "NaN", "-0", "Some(12)", "[1,2]", "1, 2", "\"abc\""] {
            assert!(odd_form(answer).is_some(), "{answer}");
        }
        for answer in ["12", "-3", "0", "3,1,2", "ab,cd", "1=-0", "12e45", "info"] {
            assert_eq!(odd_form(answer), None, "{answer}");
        }
    }
}
