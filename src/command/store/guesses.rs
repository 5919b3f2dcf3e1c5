//! What earlier guesses say about a new answer.

use std::cmp::Ordering;

use super::answers::{Guess, PartKnowledge, Response};

impl PartKnowledge {
    /// Why the site's earlier verdicts rule `answer` out, if they do.
    pub fn rules_out(&self, answer: &str) -> Option<String> {
        self.guesses.iter().find_map(|Guess { answer: guess, response }| {
            let (words, beyond) = match response {
                Response::Wrong => ("wrong", Ordering::Equal),
                Response::TooHigh => ("too high", Ordering::Greater),
                Response::TooLow => ("too low", Ordering::Less),
                Response::Unknown => return None,
            };
            let order = if answer == guess { Ordering::Equal } else { compare(answer, guess)? };
            (order.is_eq() || order == beyond)
                .then(|| format!("the site said that {guess} is {words}"))
        })
    }

    /// Whether `answer` was sent and no verdict was heard.
    pub fn is_in_doubt(&self, answer: &str) -> bool {
        self.guesses
            .iter()
            .any(|guess| guess.answer == answer && guess.response == Response::Unknown)
    }

    /// Notes the site's response to `answer`. `None` takes back a guess that was not judged.
    pub fn note(&mut self, answer: &str, response: Option<Response>) {
        let is_verdict = response.is_some_and(|response| response != Response::Unknown);
        self.guesses.retain(|old| {
            old.answer != answer || !(is_verdict || old.response == Response::Unknown)
        });
        self.guesses.extend(response.map(|response| Guess { answer: answer.to_owned(), response }));
        if is_verdict && !self.accepted {
            self.answer.take_if(|recorded| recorded == answer);
        }
    }
}

/// Compares two integers of any size. `None` if either is not one.
fn compare(left: &str, right: &str) -> Option<Ordering> {
    fn split(number: &str) -> Option<(bool, (usize, &str))> {
        let digits = number.strip_prefix('-').unwrap_or(number);
        let significant = digits.trim_start_matches('0');
        let is_negative = digits.len() < number.len() && !significant.is_empty();
        let is_plain = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        // A code such as 0123 is not the answer 123.
        (is_plain && (significant == digits || digits == "0"))
            .then_some((is_negative, (significant.len(), significant)))
    }
    Some(match (split(left)?, split(right)?) {
        ((false, left), (false, right)) => left.cmp(&right),
        ((true, left), (true, right)) => right.cmp(&left),
        ((left, _), (right, _)) => right.cmp(&left),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bounds_and_repeats_are_ruled_out() {
        let mut known = PartKnowledge::default();
        known.note("900", Some(Response::TooHigh));
        known.note("100", Some(Response::TooLow));
        known.note("abc", Some(Response::Wrong));
        known.note("500", Some(Response::Unknown));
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
        known.note("5", Some(Response::Wrong));
        known.note("5", Some(Response::Unknown));
        known.note("5", None);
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
