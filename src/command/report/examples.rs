//! A page's candidates for an example, and what was proposed from them.

use owo_colors::OwoColorize;
use serde_json::{Value, json};
use tinsel::Part;

use super::json::number;
use crate::base::terminal;
use crate::base::text::{counted, one_line, printable};
use crate::examples::Example;
use crate::examples::extract::Candidate;

const PREVIEW_LINES: usize = 4;

fn preview(text: &str) -> String {
    let shown = text
        .lines()
        .take(PREVIEW_LINES)
        .map(|line| console::truncate_str(&printable(line), 72, "…").cyan().to_string());
    let left_out = text
        .lines()
        .count()
        .checked_sub(PREVIEW_LINES + 1)
        .map(|more| format!("and {}", counted(more + 1, "more line")));
    let lines: Vec<_> = shown.chain(left_out.map(|words| words.dimmed().to_string())).collect();
    textwrap::indent(&lines.join("\n"), "    ")
}

pub fn print_candidates(candidates: &[Candidate]) {
    for (candidate, number) in candidates.iter().zip(1..) {
        let name = format!("{number}. (part {})", candidate.part);
        terminal::out(format!(
            "{} {}\n{}",
            name.bold(),
            one_line(&candidate.lead),
            preview(&candidate.text)
        ));
    }
}

pub fn print_examples(examples: &[Example]) {
    for (example, number) in examples.iter().zip(1..) {
        let value = |part| {
            let note = if example.is_proposed(part) {
                " (proposed)".yellow().to_string()
            } else {
                String::new()
            };
            Some(format!("part {part} is {}{note}", one_line(&example.expected(part)?).bold()))
        };
        let values: Vec<_> = [Part::One, Part::Two].into_iter().filter_map(value).collect();
        let values = if values.is_empty() { "no value yet".to_owned() } else { values.join(", ") };
        terminal::out(format!(
            "  {} {values}\n{}",
            format!("example {number}").dimmed(),
            preview(&example.input())
        ));
    }
}

pub fn as_json(candidates: &[Candidate], examples: &[Example]) -> Value {
    let candidates = candidates.iter().zip(1..).map(|(candidate, index): (_, usize)| {
        let Candidate { part, lead, text, .. } = candidate;
        json!({"number": index, "part": number(*part), "lead": lead, "input": text})
    });
    let examples = examples.iter().map(|example| {
        json!({
            "input": example.input(),
            "part1": example.expected(Part::One),
            "part2": example.expected(Part::Two),
            "proposed": example.is_proposed(Part::One),
            "part2_proposed": example.is_proposed(Part::Two),
        })
    });
    json!({"candidates": candidates.collect::<Value>(), "examples": examples.collect::<Value>()})
}
