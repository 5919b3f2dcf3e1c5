//! Tests whether trimming matters to a day whose original caller tinsel could not trace.

use anyhow::Result;
use tinsel::Part;
use tinsel::internal::{MAIN, Params};

use super::TIMEOUT;
use crate::process::{Answers, Job, LoadedDay, Prints};
use crate::run::results::{DayResult, Verdict};
use crate::store::Store;

/// A day's answers for its input, with and without trimming. A part that fails has no answer.
pub struct TrimComparison {
    untrimmed: Answers,
    /// Ordered from least to most trimmed, starting with only the final newline removed.
    trimmed: Vec<Answers>,
    known: Answers,
    /// The parts that a known answer or an example confirms.
    confirmed: Vec<Part>,
}

impl TrimComparison {
    /// Returns `None` if there is no input, or if `result` already confirms every part.
    pub fn run(store: &Store, day: &LoadedDay, result: &DayResult) -> Result<Option<Self>> {
        let examples = result.examples.iter().map(|example| &example.result);
        let mut confirmed = Vec::new();
        for solved in result.parts.iter().chain(examples) {
            if solved.verdict == Verdict::Right {
                confirmed.push(solved.part);
            }
        }
        let Ok(Some(input)) = store.cached(&day.id) else { return Ok(None) };
        if day.parts.iter().all(|part| confirmed.contains(&part)) {
            return Ok(None);
        }
        let stored = store.known(&day.id, &input).unwrap_or_default();
        let mut known = Answers::new();
        for part in day.parts.iter() {
            known.extend(stored.part(part).answer.clone().map(|answer| (part, answer)));
        }

        let solve = |text| -> Result<Answers> {
            let (params, timeout) = (&Params::new(), Some(TIMEOUT));
            let job = Job { parts: day.parts, text, params, timeout, prints: Prints::Hide };
            Ok(job.run(day, day.solution(MAIN)?)?.answers())
        };
        let text = &*input.text;
        let mut texts = vec![text.trim_end_matches('\n'), text.trim_end(), text.trim()];
        texts.dedup();
        let trimmed = texts.into_iter().map(solve).collect::<Result<_>>()?;
        Ok(Some(Self { untrimmed: solve(text)?, trimmed, known, confirmed }))
    }

    pub fn disproves_final_newline(&self) -> bool {
        !self.matches_known(&self.untrimmed) && self.matches_known(&self.trimmed[0])
    }

    /// Describes an unconfirmed answer that changes if the input is trimmed.
    pub fn doubt(&self) -> Option<String> {
        for answers in self.trimmed.iter().filter(|answers| self.matches_known(answers)) {
            for (part, trimmed) in answers {
                let untrimmed = self.untrimmed.get(part);
                if untrimmed != Some(trimmed) && !self.confirmed.contains(part) {
                    return Some(format!(
                        "part {part} gives {}, but {trimmed} if the input is trimmed; check \
                         whether your old code trims it",
                        untrimmed.map_or("no answer", String::as_str)
                    ));
                }
            }
        }
        None
    }

    fn matches_known(&self, answers: &Answers) -> bool {
        self.known.iter().all(|(part, known)| answers.get(part) == Some(known))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `-` is a part with no answer.
    fn answers(both: &str) -> Answers {
        let pairs = [Part::One, Part::Two].into_iter().zip(both.split(' ').map(str::to_owned));
        pairs.filter(|(_, answer)| answer != "-").collect()
    }

    #[test]
    fn trimming_is_irrelevant_settled_or_in_doubt() {
        for (untrimmed, trimmed, known, confirmed, expected) in [
            ("1 2", "1 2", "- -", None, "keep"),
            ("1 2", "- -", "- -", None, "keep"),
            ("1 2", "3 2", "- -", Some(Part::One), "keep"),
            ("1 2", "3 4", "1 -", Some(Part::One), "keep"),
            ("1 2", "3 4", "3 -", None, "drop"),
            ("- -", "3 4", "3 4", None, "drop"),
            ("1 2", "3 4", "- -", None, "part 1 gives 1, but 3 if"),
            ("1 2", "1 4", "1 -", Some(Part::One), "part 2 gives 2, but 4 if"),
            ("- 2", "3 2", "- -", None, "part 1 gives no answer, but 3 if"),
        ] {
            let comparison = TrimComparison {
                untrimmed: answers(untrimmed),
                trimmed: vec![answers(trimmed)],
                known: answers(known),
                confirmed: confirmed.into_iter().collect(),
            };
            let outcome = if comparison.disproves_final_newline() {
                "drop".to_owned()
            } else {
                comparison.doubt().unwrap_or("keep".to_owned())
            };
            assert!(outcome.starts_with(expected), "{untrimmed}, {trimmed}, {known}: {outcome}");
        }
    }
}
