//! Formats one day's results as they arrive. Each update formats the whole result again, and
//! returns only the lines that have not been shown.

use console::{Alignment, pad_str};
use owo_colors::OwoColorize;
use tinsel::Part;
use tinsel::internal::Parts;

use super::figures::{reading, sum};
use super::{cells, mismatch};
use crate::base::terminal::Line;
use crate::process::{FailureKind, Outcome};
use crate::run::results::{DayResult, ExampleResult, PartResult};

/// Fixed, because rows are printed one at a time. A longer answer pushes its time to the right.
const ANSWER_WIDTH: usize = 20;

#[derive(Default)]
pub struct DayView {
    shown: Vec<Line>,
}

impl DayView {
    /// Suppresses the "examples none" row, for a run that skipped the examples.
    pub fn without_examples() -> Self {
        Self { shown: vec![row_for_no_examples()] }
    }

    pub fn so_far(&mut self, result: &DayResult) -> Vec<Line> {
        self.only_new(lines_of(result))
    }

    pub fn finish(&mut self, result: &DayResult) -> Vec<Line> {
        let mut lines = lines_of(result);
        let has_times = result.parts.iter().any(|part| part.outcome.ns().is_some());
        if has_times && !result.is_examples_only() {
            lines.push(row("total", "", sum(result.times())));
        }
        for problem in &result.problems {
            lines.push(Line::Error(problem.clone()));
        }
        let mut lines = self.only_new(lines);
        if !result.is_examples_only() {
            lines.extend(mismatch::lines(result));
        }
        lines
    }

    fn only_new(&mut self, lines: Vec<Line>) -> Vec<Line> {
        let first_new = self.shown.len();
        for line in lines {
            if !self.shown.contains(&line) {
                self.shown.push(line);
            }
        }
        self.shown[first_new..].to_vec()
    }
}

fn row_for_no_examples() -> Line {
    row("examples", &"none".dimmed().to_string(), None)
}

fn lines_of(result: &DayResult) -> Vec<Line> {
    let heading = cells::day_heading(&result.id, result.title.as_deref());
    let mut lines = vec![Line::Result(heading.bold().to_string())];
    if result.is_examples_only() {
        for example in &result.examples {
            lines.extend(example_lines(example, example.result.outcome.ns()));
            lines.extend(example_diagnostics(example));
        }
        return lines;
    }

    if !result.examples.is_empty() {
        lines.push(row("examples", &cells::examples_summary(&result.examples), None));
    } else if result.title.is_some() {
        lines.push(row_for_no_examples());
    }
    for example in result.examples.iter().filter(|example| example.disagrees()) {
        lines.extend(example_lines(example, None));
        // The first mismatch is reported in full at the end.
        if result.first_mismatch().is_some_and(|first| !std::ptr::eq(first, example)) {
            lines.extend(example_diagnostics(example));
        }
    }
    if let Some(origin) = &result.origin {
        lines.push(row("input", &cells::input_origin(origin), None));
    }
    if result.parse_ns.is_some() {
        lines.push(row("parse", "", result.parse_ns));
    }
    for part in Parts::Both.iter() {
        lines.extend(part_lines(result, part));
    }
    lines
}

fn example_lines(example: &ExampleResult, ns: Option<u64>) -> Vec<Line> {
    let result = &example.result;
    let (solution_suffix, answer) =
        (cells::solution_suffix(result), cells::explained_answer(result));
    let mut text = format!("part {}{solution_suffix}: {answer}", result.part);
    if example.is_proposed && (example.has_value() || example.disagrees()) {
        text += &" (proposed, not counted as a failure)".yellow().to_string();
    } else if !example.has_value() {
        text += &" (no value to compare)".dimmed().to_string();
    }
    let mut lines = vec![row(&format!("example {}", example.number), &text, ns)];
    lines.extend(cells::picture(result).map(Line::Result));
    lines
}

fn example_diagnostics(example: &ExampleResult) -> Vec<Line> {
    let mut lines = Vec::new();
    if let Some(failure) = example.result.outcome.failure() {
        let message = failure.message.clone();
        lines.push(if example.has_failed() {
            Line::Error(message)
        } else {
            Line::Warning(message)
        });
    }
    if example.disagrees() && !example.unset_params.is_empty() {
        lines.push(Line::Note(mismatch::advice(example).trim_start().to_owned()));
    }
    lines
}

/// One row for the first solution and all that agree with it, and one for each other solution.
fn part_lines(day: &DayResult, part: Part) -> Vec<Line> {
    let Some(first) = day.first_result(part) else { return Vec::new() };
    let mut agreeing = 0;
    let mut dissenting = Vec::new();
    for result in day.parts.iter().filter(|result| result.part == part) {
        if agree(&result.outcome, &first.outcome) {
            agreeing += 1;
        } else {
            dissenting.push(result);
        }
    }

    let is_shared = agreeing > 1 && first.outcome.answer().is_some();
    let remark = if is_shared { format!(" ({agreeing} agree)") } else { String::new() };
    let mut lines = solution_lines(first, &remark);
    for result in dissenting {
        lines.extend(solution_lines(result, ""));
    }
    lines
}

fn agree(one: &Outcome, other: &Outcome) -> bool {
    match (one, other) {
        (Outcome::Failed(one), Outcome::Failed(other)) => one.kind == other.kind,
        (Outcome::Failed(_), _) | (_, Outcome::Failed(_)) => false,
        _ => one.answer() == other.answer(),
    }
}

fn solution_lines(result: &PartResult, remark: &str) -> Vec<Line> {
    let remarks = cells::solution_suffix(result) + remark;
    let text = format!("{}{}", cells::explained_answer(result), remarks.dimmed());
    // The second part of a one-pass solution has no time of its own.
    let ns = result.outcome.ns().filter(|&ns| ns > 0);
    let mut lines = vec![row(&format!("part {}", result.part), &text, ns)];
    lines.extend(cells::picture(result).map(Line::Result));
    lines.extend(error_line(result));
    lines
}

fn error_line(result: &PartResult) -> Option<Line> {
    let failure = result.outcome.failure()?;
    // The compiler has already printed its errors.
    (failure.kind != FailureKind::BuildFailed).then(|| Line::Error(failure.message.clone()))
}

fn row(label: &str, text: &str, ns: Option<u64>) -> Line {
    let label = format!("{label:<9}");
    let Some(ns) = ns else { return Line::Result(format!("  {} {text}", label.dimmed())) };
    let text = pad_str(text, ANSWER_WIDTH, Alignment::Left, None);
    Line::Result(format!("  {} {text} {:>8}", label.dimmed(), reading(ns as f64).cyan()))
}
