//! Formats the result of `shrink`.

use owo_colors::OwoColorize;
use tinsel::internal::MAIN;

use crate::base::terminal::Line;
use crate::base::text::{counted, one_line, printable};
use crate::process::FailureKind;
use crate::shrink::{Agreement, Evidence, ShrinkResult};

/// An interrupted search can leave a long input.
const MAX_LINES: usize = 40;
const DEFAULT_WIDTH: usize = 200;

pub fn agreements(agreements: &[Agreement]) -> Vec<Line> {
    let mut lines = Vec::new();
    for Agreement { part, names } in
        agreements.iter().filter(|agreement| !agreement.names.is_empty())
    {
        let names = one_line(&names.join(", "));
        lines.push(Line::Result(format!("part {part}: {MAIN} agrees with {names} on this input.")));
    }
    lines
}

pub fn parts_not_compared(agreements: &[Agreement]) -> Vec<Line> {
    let mut lines = Vec::new();
    for Agreement { part, .. } in agreements.iter().filter(|agreement| agreement.names.is_empty()) {
        lines.push(Line::Warning(format!(
            "part {part} was not compared: only {MAIN} has an answer"
        )));
    }
    lines
}

pub fn finding(finding: &ShrinkResult, width: Option<usize>) -> Vec<Line> {
    let ShrinkResult { symptom, shrunk, on_whole_lines, on_smallest, runs } = finding;
    let width = width.unwrap_or(DEFAULT_WIDTH);
    let numbers: Vec<_> = shrunk.lines.iter().map(|index| format!("{}:", index + 1)).collect();

    let mut text = format!("part {}: {}, on\n", symptom.part, describe(finding, on_smallest))
        .bold()
        .to_string();
    if shrunk.smallest == shrunk.in_whole_lines {
        text += &excerpt(&shrunk.smallest, &numbers, width);
    } else {
        text += &excerpt(&shrunk.smallest, &[], width);
        text +=
            &format!("\nIn whole lines of the input, {}, on\n", describe(finding, on_whole_lines));
        text += &excerpt(&shrunk.in_whole_lines, &numbers, width);
    }
    let mut lines = vec![Line::Result(text)];
    if let Evidence::Failure(failure) = on_smallest {
        lines.push(Line::Result(printable(&failure.message).red().to_string()));
    }
    let runs = counted(*runs, "run");
    let caveat = "the result may not be a valid puzzle input";
    lines.push(if shrunk.is_complete {
        Line::Note(format!("shrunk in {runs}; {caveat}"))
    } else {
        Line::Warning(format!("stopped after {runs}, so this is the best so far; {caveat}"))
    });
    lines
}

fn describe(finding: &ShrinkResult, evidence: &Evidence) -> String {
    match (evidence, &finding.symptom.other) {
        (Evidence::Answers { own, other }, Some(solver)) => {
            one_line(&format!("{MAIN} says {own}, and {} says {other}", solver.name))
        }
        (Evidence::Failure(failure), _) if failure.kind == FailureKind::Panic => {
            format!("{MAIN} panics")
        }
        _ => format!("{MAIN} returns an error"),
    }
}

/// Formats the first lines of `text`, each prefixed with its label if it has one.
fn excerpt(text: &str, labels: &[String], width: usize) -> String {
    let label_width = labels.last().map_or(0, |label| label.len() + 1);
    let mut lines = Vec::new();
    for (index, line) in text.lines().enumerate().take(MAX_LINES) {
        let label = labels.get(index).map(|label| format!("{label} ")).unwrap_or_default();
        let max_width = width.saturating_sub(label_width + 2);
        let line = console::truncate_str(&printable(line), max_width, "…").into_owned();
        lines.push(format!("  {}{}", format!("{label:>label_width$}").dimmed(), line.cyan()));
    }
    let omitted = text.lines().skip(MAX_LINES).count();
    if omitted > 0 {
        lines.push(format!("  and {}", counted(omitted, "more line")));
    }
    lines.join("\n")
}
