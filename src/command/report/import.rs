//! Formats the result of `import`: a line for each file, and then a summary.

use std::path::Path;

use crate::base::files::shown;
use crate::base::terminal::Line;
use crate::base::text::{counted, one_line};
use crate::import::{CopiedDay, Import, ImportedDays, InputOutcome, Report, Verification};

#[derive(Default)]
struct Tally {
    inputs: usize,
    answers: usize,
    /// Files whose input is now in the store, whether or not this import copied it.
    files_in_store: usize,
}

pub fn lines(import: &Import, report: &Report) -> Vec<Line> {
    let mut lines = Vec::new();
    let tally = add_inputs(import, report, &mut lines);
    let mut summary = format!(
        "{} {} and {}; skipped {}.",
        if import.is_dry_run { "Would import" } else { "Imported" },
        counted(tally.inputs, "input"),
        counted(tally.answers, "answer"),
        report.candidates - tally.files_in_store
    );
    if let Some(days) = &report.days {
        add_days(import, days, &mut lines);
        summary += &format!("\n{}", days_summary(days, import));
    }
    lines.extend(report.errors.iter().cloned().map(Line::Error));
    lines.push(Line::Result(summary));
    lines
}

fn file_line(import: &Import, path: &Path, status: &str) -> Line {
    Line::Result(one_line(&format!("{}: {status}", import.repository.shown(path))))
}

fn add_inputs(import: &Import, report: &Report, lines: &mut Vec<Line>) -> Tally {
    let mut tally = Tally::default();
    for (choice, imported) in &report.inputs {
        let date = choice.date;
        let status = match imported {
            InputOutcome::Occupied(taken) => format!(
                "skipped: {} has a different input; use --account NAME to keep both",
                shown(taken)
            ),
            InputOutcome::Done { input_is_new, new_answers, contradictions } => {
                tally.inputs += usize::from(*input_is_new);
                tally.answers += new_answers;
                tally.files_in_store += choice.paths.len();
                for contradiction in contradictions {
                    lines.push(Line::Warning(format!("{date}, {contradiction}")));
                }
                let input = match (input_is_new, import.is_dry_run) {
                    (true, false) => "copied",
                    (true, true) => "to be copied",
                    (false, _) => "already present",
                };
                format!("{date}, {input}, {}", counted(*new_answers, "new answer"))
            }
        };
        lines.push(file_line(import, &choice.paths[0], &status));
        for path in &choice.paths[1..] {
            lines.push(file_line(import, path, &format!("{date}, duplicate input")));
        }
    }
    for skip in &report.skips {
        let reason = skip.reason.replace(&shown(&skip.path), "it");
        lines.push(file_line(import, &skip.path, &format!("skipped: {reason}")));
    }
    tally
}

fn add_days(import: &Import, days: &ImportedDays, lines: &mut Vec<Line>) {
    let mut other_files: Vec<_> = days.files.iter().collect();
    for copied in &days.copied {
        let (id, path) = (&copied.day.id, &copied.day.path);
        let stem = Path::new("days").join(id.group()).join(id.stem());
        let has_examples = other_files.iter().any(|file| **file == stem.with_extension("toml"));
        other_files.retain(|file| !file.with_extension("").starts_with(&stem));
        let examples = if has_examples { ", with its examples" } else { "" };
        let destination = stem.with_extension("rs");
        let status = format!(
            "{id}, as {}{examples}; {}",
            destination.display(),
            describe_copied_day(copied)
        );
        if copied.verification.has_failed() {
            lines.push(Line::Error(format!("{}: {status}", import.repository.shown(path))));
        } else {
            lines.push(file_line(import, path, &status));
        }
    }
    for (id, path) in &days.already_present {
        lines.push(file_line(import, path, &format!("skipped: the project already has {id}")));
    }
    for file in other_files {
        lines.push(Line::Result(one_line(&format!("helper: {}", file.display()))));
    }
    for (name, id) in &days.dependencies {
        let status =
            format!("dependency: {name}, added for {id}; every day's build now includes it");
        lines.push(Line::Result(one_line(&status)));
    }
    lines.extend(days.notes.iter().cloned().map(Line::Note));
    for skipped in &days.skipped {
        let path = import.repository.shown(&skipped.path);
        let day = skipped.id.as_ref().map_or("it".to_owned(), ToString::to_string);
        lines.push(Line::Error(format!("{path}: {day} was skipped, because {}", skipped.reason)));
    }
}

/// Describes how far a copied day is verified. If it answers wrongly, this includes how tinsel
/// calls it, which may be the cause.
pub fn describe_copied_day(CopiedDay { day, verification }: &CopiedDay) -> String {
    let state = match verification {
        Verification::NotBuilt => "not built yet".to_owned(),
        Verification::Broken(error) => format!("it does not build: {error}"),
        Verification::Unproven if !day.is_traced() => format!(
            "it builds, and has no example or known answer; tinsel did not see how your code \
             prepares the input, and calls {}",
            day.calls()
        ),
        Verification::Unproven => "it builds, and has no example or known answer".to_owned(),
        Verification::PassesAnExample => "confirmed by an example".to_owned(),
        Verification::GivesAKnownAnswer => "confirmed by a known answer".to_owned(),
        Verification::InDoubt(why) | Verification::Wrong(why) => match day.calls().as_str() {
            "" => why.clone(),
            calls => format!("{why}; tinsel calls {calls}"),
        },
    };
    match day.missing_part() {
        Some(part) => format!("no function for part {part} was found; {state}"),
        None => state,
    }
}

fn days_summary(days: &ImportedDays, import: &Import) -> String {
    let verb = if import.is_dry_run { "Would copy" } else { "Copied" };
    let broken = days
        .copied
        .iter()
        .filter(|day| matches!(day.verification, Verification::Broken(_)))
        .count();
    let copied = counted(days.copied.len() - broken, "day");
    let mut summary = format!("{verb} {copied}; skipped {}.", days.skipped.len());
    if broken > 0 {
        summary += &format!(" Also copied, but failing to build: {broken}.");
    }
    if !days.skipped.is_empty() {
        summary += " To add a skipped day by hand, run `tinsel new --day N`.";
    }
    if import.is_dry_run {
        summary += "\nNext: the same command without --dry-run";
    } else if !days.copied.is_empty() {
        summary += "\nNext: tinsel check";
    }
    summary
}
