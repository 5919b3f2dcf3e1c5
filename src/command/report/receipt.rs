//! Formats the confirmation prompt and the result of `submit`.

use owo_colors::OwoColorize;

use crate::base::terminal::Line;
use crate::base::text::{format_wait, one_line};
use crate::run::results::DayResult;
use crate::submit::{Submission, SubmitOutcome, SubmitResult};

pub fn line(submission: &Submission, receipt: &SubmitResult) -> Line {
    let Submission { date, part, answer, .. } = submission;
    let is_final_star = submission.is_final_star();
    let subject = if is_final_star { "the final star".to_owned() } else { one_line(answer) };
    let verdict = match receipt.outcome {
        SubmitOutcome::Right if is_final_star => format!("★ {subject} is yours"),
        SubmitOutcome::Right => format!("★ {subject} is right"),
        SubmitOutcome::AlreadyAccepted => format!("✓ {subject}"),
        SubmitOutcome::Wrong => format!("✗ {subject} is wrong"),
        SubmitOutcome::TooHigh => format!("✗ {subject} is too high"),
        SubmitOutcome::TooLow => format!("✗ {subject} is too low"),
        _ if !receipt.was_sent => {
            let reason = &receipt.message;
            return Line::Error(format!("{date}, part {part}: {subject} was not sent: {reason}"));
        }
        SubmitOutcome::TooSoon => format!("✗ {subject} was sent too soon, and was not judged"),
        SubmitOutcome::WrongLevel | SubmitOutcome::Refused => format!("✗ {subject} was not judged"),
        SubmitOutcome::Unknown => format!("? {subject} has no verdict"),
    };

    let mut text = format!("{date}, part {part}: ");
    if receipt.outcome.is_success() {
        text += &verdict.green().bold().to_string();
    } else {
        text += &verdict.red().bold().to_string();
    }
    if !receipt.message.is_empty() {
        text += &format!(": {}", one_line(&receipt.message));
    }
    text += ".";
    if let Some(seconds) = receipt.wait_seconds {
        text += &format!(" Wait {} before the next answer.", format_wait(seconds));
    }
    Line::Result(text)
}

pub fn question(submission: &Submission, run: Option<&DayResult>) -> String {
    let Submission { date, part, answer, .. } = submission;
    let mut examples = run.into_iter().flat_map(|run| &run.examples);
    let mismatch = examples.find(|example| example.result.part == *part && example.disagrees());
    if submission.is_final_star() {
        format!("Claim the final star of {}?", date.year)
    } else if let Some(example) = mismatch {
        let mismatch = example.mismatch();
        let mismatch = mismatch.lines().next().unwrap_or_default();
        format!("Warning: {mismatch}.\nSend {answer} for {date}, part {part}?")
    } else {
        format!("Send {answer} for {date}, part {part}?")
    }
}
