//! What earlier guesses say about a new answer.

use std::cmp::Ordering;

use super::answers::{Guess, PartKnowledge, Response};

impl PartKnowledge {
    /// Why the site's earlier verdicts rule `answer` out, if they do.
    pub fn rules_out(&self, answer: &str) -> Option<String> {
        for guess in &self.guesses {
            let order = compare(answer, &guess.answer);
            let (verdict, is_beyond) = match guess.response {
                Response::Wrong => ("wrong", order == Some(Ordering::Equal)),
                Response::TooHigh => ("too high", order.is_some_and(Ordering::is_ge)),
                Response::TooLow => ("too low", order.is_some_and(Ordering::is_le)),
                Response::Unknown => continue,
            };
            if is_beyond || answer == guess.answer {
                return Some(format!("the site said that {} is {verdict}", guess.answer));
            }
        }
        None
    }

    /// Whether `answer` was sent and no verdict was heard.
    pub fn is_in_doubt(&self, answer: &str) -> bool {
        self.guesses
            .iter()
            .any(|guess| guess.answer == answer && guess.response == Response::Unknown)
    }

    /// Notes the site's response to `answer`.
    pub fn note(&mut self, answer: &str, response: Response) {
        self.take_back(answer);
        if response != Response::Unknown {
            // A verdict replaces the earlier ones, and disproves an answer that was only recorded.
            self.guesses.retain(|old| old.answer != answer);
            if !self.accepted && self.answer.as_deref() == Some(answer) {
                self.answer = None;
            }
        }
        self.guesses.push(Guess { answer: answer.to_owned(), response });
    }

    /// Forgets that `answer` was sent with no verdict heard. An earlier verdict on it stays.
    pub fn take_back(&mut self, answer: &str) {
        self.guesses.retain(|old| old.answer != answer || old.response != Response::Unknown);
    }
}

/// Compares two integers of any size. `None` if either text is not an integer.
fn compare(left: &str, right: &str) -> Option<Ordering> {
    let (left, right) = (Integer::parse(left)?, Integer::parse(right)?);
    let by_size = left.digits.len().cmp(&right.digits.len()).then(left.digits.cmp(right.digits));
    Some(match (left.is_negative, right.is_negative) {
        (false, false) => by_size,
        (true, true) => by_size.reverse(),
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
        // A code such as 0123 is not the answer 123.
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
        let mut known = PartKnowledge::default();
        known.note("900", Response::TooHigh);
        known.note("100", Response::TooLow);
        known.note("abc", Response::Wrong);
        known.note("500", Response::Unknown);
        for answer in ["950", "900", "80", "-7", "abc", &"9".repeat(60)] {
            assert!(known.rules_out(answer).is_some(), "{answer}");
        }
        for answer in ["500", "899", "101", "abd", "1,2"] {
            assert_eq!(known.rules_out(answer), None);
        }
    }

    #[test]
    fn a_forced_repeat_that_is_not_judged_keeps_the_old_verdict() {
        let mut known = PartKnowledge::default();
        known.note("5", Response::Wrong);
        known.note("5", Response::Unknown);
        known.take_back("5");
        assert!(known.rules_out("5").is_some() && !known.is_in_doubt("5"));
    }

    #[test]
    fn text_compares_as_integers_do() {
        let mut rng = fastrand::Rng::with_seed(31);
        for _ in 0..5000 {
            let [left, right] = [(); 2].map(|()| rng.i128(..) >> rng.u8(..128));
            assert_eq!(compare(&left.to_string(), &right.to_string()), Some(left.cmp(&right)));
        }
    }
}
