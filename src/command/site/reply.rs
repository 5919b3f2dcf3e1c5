//! Parses the site's reply to a submitted answer.

use super::html::{self, Element};
use crate::base::text::one_line;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Judgement {
    Right,
    Wrong,
    TooHigh,
    TooLow,
    /// The answer was not judged, because a cooldown is running.
    TooSoon,
    /// The answer was not judged, because the part is solved already or not open yet.
    WrongLevel,
    YearFinished,
    Unknown,
}

#[derive(Debug)]
pub struct Reply {
    pub judgement: Judgement,
    /// The answer is correct for another account's input.
    pub is_someone_elses: bool,
    pub wait_seconds: Option<u32>,
    pub message: String,
}

/// Checked in order. The first phrase found in a reply determines the judgement.
const PHRASES: [(&str, Judgement); 8] = [
    ("you gave an answer too recently", Judgement::TooSoon),
    ("solving the right level", Judgement::WrongLevel),
    ("your answer is too high", Judgement::TooHigh),
    ("your answer is too low", Judgement::TooLow),
    ("that's not the right answer", Judgement::Wrong),
    ("right answer for someone else", Judgement::Wrong),
    ("that's the right answer", Judgement::Right),
    ("you've finished every puzzle", Judgement::YearFinished),
];

impl Reply {
    pub fn parse(html: &str) -> Self {
        let message = extract_message(&html::parse(html));
        let lowered = message.to_lowercase().replace('’', "'");
        // The reply echoes the guess, which could contain any of the phrases, so cut it off.
        let text = lowered.split("(you guessed").next().unwrap_or_default();
        Self {
            judgement: parse_judgement(text),
            is_someone_elses: text.contains("for someone else"),
            wait_seconds: parse_time_left(text).or(parse_penalty(text)),
            message,
        }
    }
}

fn extract_message(document: &Element) -> String {
    for name in ["article", "main"] {
        if let Some(element) = document.find_by_tag(name).first() {
            return one_line(&element.text());
        }
    }
    one_line(&document.text())
}

fn parse_judgement(text: &str) -> Judgement {
    for (phrase, judgement) in PHRASES {
        if text.contains(phrase) {
            return judgement;
        }
    }
    Judgement::Unknown
}

/// Parses "you have 4m 59s left to wait" into seconds.
fn parse_time_left(text: &str) -> Option<u32> {
    let (before, _) = text.split_once(" left to wait")?;
    let (_, amounts) = before.rsplit_once("you have ")?;
    let mut total: u32 = 0;
    for amount in amounts.split(' ') {
        total = total.checked_add(parse_seconds(amount)?)?;
    }
    Some(total)
}

fn parse_seconds(amount: &str) -> Option<u32> {
    for (unit, seconds) in [('s', 1), ('m', 60), ('h', 3600)] {
        if let Some(number) = amount.strip_suffix(unit) {
            return number.parse::<u32>().ok()?.checked_mul(seconds);
        }
    }
    None
}

/// Parses "please wait one minute" or "please wait 5 minutes" into seconds.
fn parse_penalty(text: &str) -> Option<u32> {
    let (_, rest) = text.split_once("please wait ")?;
    let (minutes, _) = rest.split_once(" minute")?;
    if minutes == "one" { Some(60) } else { minutes.parse::<u32>().ok()?.checked_mul(60) }
}

#[cfg(test)]
mod tests {
    use super::Judgement::*;
    use super::*;
    use crate::base::text::random_strings;

    #[test]
    fn parses_every_kind_of_reply() {
        for (message, judgement, wait) in [
            ("That&#39;s the right\nanswer! Well done.", Right, None),
            (
                "That's not the right answer. Please wait one minute before trying again.",
                Wrong,
                Some(60),
            ),
            (
                "That's not the right answer; your answer is too low. So please wait 5 minutes.",
                TooLow,
                Some(300),
            ),
            (
                "That's not the right answer. (You guessed <code>your answer is too low</code>.)",
                Wrong,
                None,
            ),
            (
                "Curiously, it's the right answer for someone else; your answer is too high.",
                TooHigh,
                None,
            ),
            (
                "You gave an answer too recently; you have to wait. You have 4m 59s left to wait.",
                TooSoon,
                Some(299),
            ),
            ("You don't seem to be solving the right level.", WrongLevel, None),
            ("You've finished every puzzle in Advent of Code 2020!", YearFinished, None),
            ("Ho ho ho.", Unknown, None),
        ] {
            let reply =
                Reply::parse(&format!("<p>That's the right answer</p><article><p>{message}"));
            assert_eq!((reply.judgement, reply.wait_seconds), (judgement, wait), "{message}");
        }
    }

    #[test]
    fn random_text_is_never_judged_right() {
        let pieces = [
            "That's not the right answer",
            "you have ",
            "4294967295m",
            " left to wait",
            "İ",
            "<",
            "please wait ",
            " minute",
            "9",
        ];
        for text in random_strings(&pieces, 8) {
            assert!(matches!(Reply::parse(&text).judgement, Wrong | Unknown), "{text}");
        }
    }
}
