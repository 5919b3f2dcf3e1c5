//! What became of a submitted answer.

use owo_colors::OwoColorize;
use serde_json::{Value, json};
use tinsel::Part;

use super::json::{about, number};
use crate::base::terminal;
use crate::base::text::{one_line, wait_in_words};
use crate::puzzle::Date;
use crate::store::submission::{Ending, Receipt};

/// `answer` is `None` for the last day's second star.
pub fn print(date: Date, part: Part, answer: Option<&str>, receipt: &Receipt) {
    let subject = answer.map_or_else(|| "the final star".to_owned(), one_line);
    let verdict = match receipt.ending {
        Ending::Right if answer.is_none() => format!("★ {subject} is yours"),
        Ending::Right => format!("★ {subject} is right"),
        Ending::AlreadyAccepted => format!("✓ {subject}"),
        Ending::Wrong => format!("✗ {subject} is wrong"),
        Ending::TooHigh => format!("✗ {subject} is too high"),
        Ending::TooLow => format!("✗ {subject} is too low"),
        _ if !receipt.was_sent => {
            return terminal::error(format!(
                "{date}, part {part}: {subject} was not sent: {}",
                receipt.message
            ));
        }
        Ending::TooSoon => format!("✗ {subject} came too soon, and was not judged"),
        Ending::WrongLevel | Ending::Refused => format!("✗ {subject} was not judged"),
        Ending::Unknown => format!("? {subject} has no verdict"),
    };
    let verdict = if receipt.ending.is_success() {
        verdict.green().to_string()
    } else {
        verdict.red().to_string()
    };
    let reason = Some(&receipt.message)
        .filter(|message| !message.is_empty())
        .map(|message| format!(": {}", one_line(message)));
    let wait = receipt
        .wait_seconds
        .map(|seconds| format!(" Wait {} before the next answer.", wait_in_words(seconds)));
    terminal::out(format!(
        "{date}, part {part}: {}{}.{}",
        verdict.bold(),
        reason.unwrap_or_default(),
        wait.unwrap_or_default()
    ));
}

pub fn as_json(date: Date, part: Part, answer: Option<&str>, receipt: &Receipt) -> Value {
    let fields = json!({
        "part": number(part),
        "answer": answer,
        "sent": receipt.was_sent,
        "outcome": receipt.ending,
        "wait_seconds": receipt.wait_seconds,
        "message": receipt.message,
    });
    about(&date.into(), fields)
}
