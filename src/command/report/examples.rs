//! Formats the example candidates on a puzzle page, and the examples in a day's file.

use owo_colors::OwoColorize;
use tinsel::internal::Parts;

use crate::base::terminal::Line;
use crate::base::text::{counted, one_line, printable};
use crate::examples::Example;
use crate::examples::extract::PageCandidates;

const PREVIEW_LINES: usize = 4;
const PREVIEW_WIDTH: usize = 72;

pub fn page_candidates(PageCandidates { candidates, values }: &PageCandidates) -> Vec<Line> {
    let mut lines = Vec::new();
    for (candidate, number) in candidates.iter().zip(1..) {
        let name = format!("{number}. (part {})", candidate.part);
        lines.push(Line::Result(format!("{} {}", name.bold(), one_line(&candidate.lead))));
        lines.push(Line::Result(preview(&candidate.text)));
    }
    for (part, values) in values.iter().filter(|(_, values)| !values.is_empty()) {
        let name = format!("Highlighted values in part {part}:");
        lines.push(Line::Result(format!("{} {}", name.bold(), one_line(&values.join(", ")))));
    }
    lines
}

pub fn examples(examples: &[Example]) -> Vec<Line> {
    let mut lines = Vec::new();
    for (example, number) in examples.iter().zip(1..) {
        let name = format!("example {number}");
        lines.push(Line::Result(format!("  {} {}", name.dimmed(), values(example))));
        lines.push(Line::Result(preview(&example.input())));
    }
    lines
}

fn values(example: &Example) -> String {
    let mut phrases = Vec::new();
    for part in Parts::Both.iter() {
        let Some(value) = example.expected(part) else { continue };
        let mut phrase = format!("part {part} is {}", one_line(&value).bold());
        if example.is_proposed(part) {
            phrase += &" (proposed)".yellow().to_string();
        }
        phrases.push(phrase);
    }
    if phrases.is_empty() {
        phrases.push("no value yet".to_owned());
    }
    for (name, value) in example.params() {
        phrases.push(one_line(&format!("{name}={value}")));
    }
    phrases.join(", ")
}

fn preview(text: &str) -> String {
    let mut lines = Vec::new();
    for line in text.lines().take(PREVIEW_LINES) {
        lines.push(console::truncate_str(&printable(line), PREVIEW_WIDTH, "…").cyan().to_string());
    }
    let omitted = text.lines().skip(PREVIEW_LINES).count();
    if omitted > 0 {
        lines.push(format!("and {}", counted(omitted, "more line")).dimmed().to_string());
    }
    textwrap::indent(&lines.join("\n"), "    ")
}
