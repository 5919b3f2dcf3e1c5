//! Formats the table cells and labels that several reports share.

use owo_colors::OwoColorize;
use tinsel::internal::{MAIN, Parts};

use crate::base::text::{one_line, printable};
use crate::process::{FailureKind, Outcome};
use crate::puzzle::PuzzleId;
use crate::run::results::{ExampleResult, InputOrigin, PartResult, Verdict};
use crate::store::Source;

const PICTURE_INDENT: usize = 12;

pub fn day_heading(id: &PuzzleId, title: Option<&str>) -> String {
    match title {
        Some(title) => format!("{id}: {title}"),
        None => id.to_string(),
    }
}

/// Formats where an input came from, such as "cache (inputs/2022/day02.txt)".
pub fn input_origin(InputOrigin { source, place }: &InputOrigin) -> String {
    let place = one_line(place);
    match source {
        Source::Stdin | Source::Example => place,
        _ => format!("{} {}", source_word(*source), format!("({place})").dimmed()),
    }
}

pub fn source_word(source: Source) -> String {
    match source {
        Source::Sample => "sample".yellow().to_string(),
        other => format!("{other:?}").to_lowercase(),
    }
}

/// Returns text such as " by simd", or nothing for `main`.
pub fn solution_suffix(result: &PartResult) -> String {
    if result.solution == MAIN {
        String::new()
    } else {
        format!(" by {}", one_line(&result.solution))
    }
}

/// Returns text such as "✓ 2 passed, ✗ 1 failed", or nothing if there are no examples.
pub fn examples_summary(examples: &[ExampleResult]) -> String {
    let (mut passed, mut failed, mut proposed, mut unsolved) = (0, 0, 0, 0);
    let mut unchecked = 0;
    for example in examples {
        if example.result.verdict == Verdict::Right {
            passed += 1;
        } else if example.has_failed() {
            failed += 1;
        } else if example.result.has_failed() {
            proposed += 1;
        } else if example.result.outcome.answer().is_some() {
            unchecked += 1;
        } else {
            unsolved += 1;
        }
    }
    let mut phrases = Vec::new();
    for (count, phrase) in [
        (passed, format!("✓ {passed} passed").green().to_string()),
        (failed, format!("✗ {failed} failed").red().to_string()),
        (proposed, format!("? {proposed} proposed").yellow().to_string()),
        (unchecked, format!("{unchecked} with no value").dimmed().to_string()),
        (unsolved, format!("{unsolved} unsolved").dimmed().to_string()),
    ] {
        if count > 0 {
            phrases.push(phrase);
        }
    }
    phrases.join(", ")
}

/// Formats an answer with its ✓ or ✗, or the reason that there is none, on one line.
pub fn answer(result: &PartResult) -> String {
    let answer = match &result.outcome {
        Outcome::Solved { reading, .. } if reading.text.contains('\n') => "(picture)".to_owned(),
        Outcome::Solved { reading, .. } => printable(&reading.text).replace('\t', " "),
        Outcome::Unsolved => return "unsolved".dimmed().to_string(),
        Outcome::Failed(failure) => return failure_label(failure.kind),
    };
    match result.verdict {
        Verdict::Right => format!("{} {}", answer.bold().green(), "✓".green()),
        Verdict::Wrong(_) => format!("{} {}", answer.bold().red(), "✗".red()),
        Verdict::Unknown => answer.bold().to_string(),
    }
}

pub fn explained_answer(result: &PartResult) -> String {
    let Verdict::Wrong(reason) = &result.verdict else { return answer(result) };
    let reason =
        if reason.contains('\n') { "expected a different picture" } else { &one_line(reason) };
    format!("{} {}", answer(result), reason.red())
}

pub fn failure_label(kind: FailureKind) -> String {
    let label = match kind {
        FailureKind::Error => "error",
        FailureKind::Unreadable => "unreadable",
        FailureKind::Panic => "panic",
        FailureKind::Crash => "crash",
        FailureKind::Timeout => "timeout",
        FailureKind::TooManyPrints => "too many prints",
        FailureKind::BuildFailed => "build failed",
        FailureKind::NoInput => "no input",
    };
    format!("✗ {label}").red().to_string()
}

pub fn picture(result: &PartResult) -> Option<String> {
    let picture = printable(result.outcome.picture()?);
    Some(textwrap::indent(&picture, &" ".repeat(PICTURE_INDENT)))
}

pub fn parts(parts: Parts) -> String {
    match parts {
        Parts::Only(part) => format!("Part {part}"),
        Parts::Both => "Both parts".to_owned(),
    }
}
