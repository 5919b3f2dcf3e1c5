//! What `shrink` has found.

use owo_colors::OwoColorize;
use tinsel::internal::MAIN;

use crate::base::terminal::Line;
use crate::base::text::{counted, one_line, printable};
use crate::shrink::{Evidence, Finding, Solver};

/// A search that was stopped early may have much left.
const MOST_LINES: usize = 40;
const USUAL_WIDTH: usize = 200;

/// `others` are the solutions that `main` was compared with.
pub fn lines(finding: Option<&Finding>, others: &[Solver], width: Option<usize>) -> Vec<Line> {
    let Some(finding) = finding else {
        let names: Vec<_> = others.iter().map(|other| one_line(&other.name)).collect();
        return vec![Line::Result(format!(
            "{MAIN} agrees with {} on this input.",
            names.join(", ")
        ))];
    };
    let Finding { fault, shrunk, on_whole_lines, on_smallest, runs } = finding;
    let width = width.unwrap_or(USUAL_WIDTH);
    let numbers: Vec<_> = shrunk.lines.iter().map(|index| format!("{}:", index + 1)).collect();

    let mut text =
        format!("part {}: {}, on\n", fault.part, claims(finding, on_smallest)).bold().to_string();
    if shrunk.smallest == shrunk.in_whole_lines {
        text += &excerpt(&shrunk.smallest, &numbers, width);
    } else {
        text += &excerpt(&shrunk.smallest, &[], width);
        text +=
            &format!("\nIn whole lines of the input, {}, on\n", claims(finding, on_whole_lines));
        text += &excerpt(&shrunk.in_whole_lines, &numbers, width);
    }
    let mut lines = vec![Line::Result(text)];
    if let Evidence::Panic(message) = on_smallest {
        lines.push(Line::Result(printable(message).red().to_string()));
    }
    let tries = counted(*runs, "run");
    lines.push(if shrunk.is_complete {
        Line::Note(format!(
            "{tries}. A cut may break a promise that the puzzle makes about its input"
        ))
    } else {
        Line::Warning(format!(
            "it was stopped after {tries}, and this is the best so far. A cut may break a promise \
             that the puzzle makes about its input"
        ))
    });
    lines
}

fn claims(finding: &Finding, evidence: &Evidence) -> String {
    match (evidence, &finding.fault.other) {
        (Evidence::Answers { own, other }, Some(solver)) => {
            one_line(&format!("{MAIN} says {own}, and {} says {other}", solver.name))
        }
        _ => format!("{MAIN} panics"),
    }
}

/// The lines of a text, each after its label if it has one.
fn excerpt(text: &str, labels: &[String], width: usize) -> String {
    let label_width = labels.last().map_or(0, |label| label.len() + 1);
    let mut lines = Vec::new();
    for (index, line) in text.lines().enumerate().take(MOST_LINES) {
        let label = labels.get(index).map(|label| format!("{label} ")).unwrap_or_default();
        let room = width.saturating_sub(label_width + 2);
        let line = console::truncate_str(&printable(line), room, "…").into_owned();
        lines.push(format!("  {}{}", format!("{label:>label_width$}").dimmed(), line.cyan()));
    }
    let left_out = text.lines().skip(MOST_LINES).count();
    if left_out > 0 {
        lines.push(format!("  and {}", counted(left_out, "more line")));
    }
    lines.join("\n")
}
