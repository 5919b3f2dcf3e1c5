//! Checks an answer for likely mistakes before it is sent. `--force` overrides these checks.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tinsel::Part;
use tinsel::internal::{MAIN, Params};

use crate::cargo::Profile;
use crate::fetch::Fetcher;
use crate::process::{Codebase, Job, Prints};
use crate::puzzle::letters::NormalisedAnswer;
use crate::puzzle::{Date, PuzzleId};
use crate::run::results::DayResult;
use crate::store::{PuzzleInput, StoredAnswers};

/// Keeps a hanging solution from blocking an answer that the user typed.
const SAMPLE_TIMEOUT: Duration = Duration::from_secs(3);

pub struct AnswerToSend {
    pub answer: String,
    /// The strongest reason to think that the answer is a mistake.
    pub doubt: Option<String>,
}

/// The day, part and input that an answer is for.
pub struct Target<'a> {
    pub codebase: &'a Codebase,
    pub id: PuzzleId,
    pub part: Part,
    pub input: &'a PuzzleInput,
}

impl Target<'_> {
    pub fn check_computed(&self, result: &DayResult) -> Result<AnswerToSend> {
        let part = self.part;
        let answer = result.answer(part);
        let answer = answer.context(format!("part {part} gave no answer, so nothing was sent"))?;
        let mut candidate = self.check(answer.to_owned())?;
        if candidate.doubt.is_none() && result.has_problem_or_failed_example() {
            candidate.doubt = Some("the day's examples fail".to_owned());
        }
        Ok(candidate)
    }

    /// A typed answer may have been copied from a run on the sample.
    pub fn check_typed(&self, text: &str) -> Result<AnswerToSend> {
        let mut candidate = self.check(NormalisedAnswer::of(text).text)?;
        if candidate.doubt.is_none()
            && let Some(sample) = self.codebase.sample(&self.id)?
            && sample.text != self.input.text
            && self.solve_sample(&sample).as_ref() == Some(&candidate.answer)
        {
            candidate.doubt = Some("it is the answer to the sample".to_owned());
        }
        Ok(candidate)
    }

    fn check(&self, answer: String) -> Result<AnswerToSend> {
        ensure!(!answer.is_empty(), "the answer is empty, so nothing was sent");
        ensure!(
            !answer.contains('\n'),
            "the picture has a letter that cannot be read, so nothing was sent; type the letters \
             with `tinsel submit ANSWER`"
        );
        let mut doubt = check_format(&answer);
        for example in self.codebase.examples(&self.id).unwrap_or_default() {
            let is_another_input = example.input() != self.input.text;
            let has_this_answer = example.expected(self.part).as_ref() == Some(&answer);
            if is_another_input && has_this_answer && !example.is_proposed(self.part) {
                doubt = Some("it is the answer to an example".to_owned());
            }
        }
        Ok(AnswerToSend { answer, doubt })
    }

    /// Returns `None` if the day fails or times out.
    fn solve_sample(&self, sample: &PuzzleInput) -> Option<String> {
        let day = self.codebase.load_one(&self.id, Profile::Checked).ok()?;
        let job = Job {
            parts: day.parts_to_run(Some(self.part))?,
            text: &sample.text,
            params: &Params::new(),
            timeout: Some(SAMPLE_TIMEOUT),
            prints: Prints::Hide,
        };
        Some(job.run(&day, day.solution(MAIN).ok()?).ok()?.parts[&self.part].answer()?.to_owned())
    }
}

/// The site expects integers or plain words, and rejects `12.0` or `Some(12)` as wrong.
fn check_format(answer: &str) -> Option<String> {
    let is_a_float = ["NaN", "inf", "-inf", "-0"].contains(&answer);
    if is_a_float || answer.contains(['.', ' ', '(', '[', '{', '"', '\'']) {
        Some("it is neither a whole number nor a plain word or list, such as 3,1,2".to_owned())
    } else {
        None
    }
}

/// Returns the answer that claims the final star, with a doubt unless the page offers that star.
pub fn final_star(fetcher: Fetcher, date: Date, known: &StoredAnswers) -> Result<AnswerToSend> {
    let is_offered = known.final_star
        || fetcher.store.cached_page(date)?.is_some_and(|page| page.offers_final_star)
        || fetcher.refresh_page(date)?.offers_final_star;
    let doubt = format!("it requires all other stars of {}", date.year);
    let doubt = if is_offered { None } else { Some(doubt) };
    Ok(AnswerToSend { answer: super::FINAL_STAR_ANSWER.to_owned(), doubt })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_and_debug_output_are_flagged() {
        for answer in ["12.0", "NaN", "-0", "Some(12)", "[1,2]", "1, 2", "\"abc\""] {
            assert!(check_format(answer).is_some(), "{answer}");
        }
        for answer in ["12", "-3", "0", "3,1,2", "ab,cd", "1=-0", "12e45", "info"] {
            assert_eq!(check_format(answer), None, "{answer}");
        }
    }
}
