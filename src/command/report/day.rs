//! One day's results, printed as they arrive.

use console::{Alignment, measure_text_width, pad_str};
use owo_colors::OwoColorize;
use tinsel::Part;
use tinsel::internal::MAIN;

use super::figures::whole_time_if;
use crate::base::terminal;
use crate::base::text::{one_line, printable};
use crate::puzzle::PuzzleId;
use crate::runner::results::{DayResult, ExampleResult, Origin, PartResult, Status, Verdict};
use crate::store::Source;

/// Fixed, because a row is printed before the next is known. A longer answer pushes its time along.
const ANSWER_WIDTH: usize = 20;

#[derive(PartialEq)]
enum Line {
    Result(String),
    Error(String),
}

/// Remembers what it has printed, so that it can be shown the same result again as that grows.
#[derive(Default)]
pub struct DayPrinter {
    printed: Vec<Line>,
}

impl DayPrinter {
    pub fn show_so_far(&mut self, result: &DayResult) {
        self.print(opening(result));
    }

    pub fn finish(mut self, result: &DayResult) {
        let mut lines = opening(result);
        let times = result.parts.iter().filter(|part| part.outcome.ns.is_some()).count();
        if result.origin.as_ref().is_some_and(|origin| origin.source != Source::Example)
            && times > 0
        {
            lines.push(row("total", "", result.total_ns()));
        }
        lines.extend(result.problems.iter().cloned().map(Line::Error));
        self.print(lines);
    }

    fn print(&mut self, lines: Vec<Line>) {
        for line in lines {
            if !self.printed.contains(&line) {
                match &line {
                    Line::Result(text) => terminal::out(text),
                    Line::Error(text) => terminal::error(text),
                }
                self.printed.push(line);
            }
        }
    }
}

fn opening(result: &DayResult) -> Vec<Line> {
    let mut lines = vec![Line::Result(heading(&result.id, result.title.as_deref()))];
    let is_only_examples =
        result.origin.as_ref().is_some_and(|origin| origin.source == Source::Example);
    if !is_only_examples {
        lines.extend(
            examples_summary(&result.examples)
                .or(result.title.as_ref().map(|_| "none".dimmed().to_string()))
                .map(|summary| row("examples", &summary, None)),
        );
    }
    for example in
        result.examples.iter().filter(|example| is_only_examples || example.result.has_failed())
    {
        let note = if example.is_proposed {
            " (proposed, so it fails nothing)".yellow().to_string()
        } else {
            String::new()
        };
        let label = format!("part {}{}: ", example.result.part, solution_suffix(&example.result));
        let ns = example.result.outcome.ns.filter(|_| is_only_examples);
        lines.push(row(
            &format!("example {}", example.number),
            &(label + &cell(&example.result) + &note),
            ns,
        ));
        lines.extend(details(&example.result, !example.is_proposed));
    }
    if is_only_examples {
        return lines;
    }
    lines.extend(result.origin.as_ref().map(|origin| row("input", &provenance(origin), None)));
    lines.extend(result.parse_ns.map(|ns| row("parse", "", Some(ns))));
    for part in [Part::One, Part::Two] {
        let Some(leading) = result.leading(part) else { continue };
        let (agreeing, others): (Vec<_>, Vec<_>) =
            (result.parts.iter().filter(|other| other.part == part)).partition(|other| {
                (other.outcome.answer(), other.outcome.status)
                    == (leading.outcome.answer(), leading.outcome.status)
            });
        for shown in [leading].into_iter().chain(others) {
            let mut text = cell(shown) + &solution_suffix(shown).dimmed().to_string();
            if shown.solution == leading.solution
                && agreeing.len() > 1
                && shown.outcome.status == Status::Solved
            {
                text += &format!(" ({} agree)", agreeing.len()).dimmed().to_string();
            }
            lines.push(row(&format!("part {part}"), &text, shown.outcome.ns.filter(|&ns| ns > 0)));
            lines.extend(details(shown, true));
        }
    }
    lines
}

/// What goes below a part's row: its picture, and its error.
fn details(result: &PartResult, is_failure: bool) -> impl Iterator<Item = Line> {
    let picture = picture_of(result).map(Line::Result);
    // The compiler has said it in full.
    let error = result
        .outcome
        .error
        .clone()
        .filter(|_| is_failure && result.outcome.status != Status::BuildFailed);
    picture.into_iter().chain(error.map(Line::Error))
}

fn row(label: &str, text: &str, ns: Option<u64>) -> Line {
    let text = if measure_text_width(text) == 0 { "" } else { text };
    let label = format!("{label:<9}");
    Line::Result(match whole_time_if(ns) {
        time if time.is_empty() => format!("  {} {text}", label.dimmed()),
        time => format!(
            "  {} {} {:>8}",
            label.dimmed(),
            pad_str(text, ANSWER_WIDTH, Alignment::Left, None),
            time.cyan()
        ),
    })
}

pub(super) fn heading(id: &PuzzleId, title: Option<&str>) -> String {
    title.map_or_else(|| id.to_string(), |title| format!("{id}: {title}")).bold().to_string()
}

pub(super) fn provenance(Origin { source, place }: &Origin) -> String {
    let place = one_line(place);
    match source {
        Source::Stdin | Source::Example => place,
        _ => format!("{} {}", source_word(*source), format!("({place})").dimmed()),
    }
}

pub(super) fn source_word(source: Source) -> String {
    match source {
        Source::Sample => "sample".yellow().to_string(),
        other => format!("{other:?}").to_lowercase(),
    }
}

pub(super) fn solution_suffix(result: &PartResult) -> String {
    if result.solution == MAIN {
        String::new()
    } else {
        format!(" by {}", one_line(&result.solution))
    }
}

pub(super) fn examples_summary(examples: &[ExampleResult]) -> Option<String> {
    let count =
        |test: fn(&ExampleResult) -> bool| examples.iter().filter(|example| test(example)).count();
    let passed = count(|example| example.result.verdict == Verdict::Right);
    let failed = count(ExampleResult::has_failed);
    let doubted = count(|example| example.is_proposed && example.result.has_failed());
    let unsolved = examples.len() - passed - failed - doubted;
    let tallies = [
        (passed, format!("✓ {passed} passed").green().to_string()),
        (failed, format!("✗ {failed} failed").red().to_string()),
        (doubted, format!("? {doubted} proposed").yellow().to_string()),
        (unsolved, format!("{unsolved} unsolved").dimmed().to_string()),
    ];
    let tallies: Vec<_> =
        tallies.into_iter().filter(|(count, _)| *count > 0).map(|(_, words)| words).collect();
    (!tallies.is_empty()).then(|| tallies.join(", "))
}

/// An answer with its verdict, or what happened instead, on one line.
pub(super) fn cell(result: &PartResult) -> String {
    match &result.verdict {
        Verdict::Wrong(reason) if reason.contains('\n') => {
            format!("{} {}", short_cell(result), "expected another picture".red())
        }
        Verdict::Wrong(reason) => format!("{} {}", short_cell(result), one_line(reason).red()),
        _ => short_cell(result),
    }
}

pub(super) fn short_cell(result: &PartResult) -> String {
    let Some(answer) = result.outcome.answer() else { return status_label(result.outcome.status) };
    let answer = if answer.contains('\n') {
        "(picture)".to_owned()
    } else {
        printable(answer).replace('\t', " ")
    };
    match result.verdict {
        Verdict::Right => format!("{} {}", answer.bold().green(), "✓".green()),
        Verdict::Wrong(_) => format!("{} {}", answer.bold().red(), "✗".red()),
        Verdict::Unknown => answer.bold().to_string(),
    }
}

pub(super) fn status_label(status: Status) -> String {
    let words = match status {
        Status::Solved => "wrong",
        Status::Unsolved => return "unsolved".dimmed().to_string(),
        Status::Error => "error",
        Status::Panic => "panic",
        Status::Crash => "crash",
        Status::Timeout => "timeout",
        Status::BuildFailed => "build failed",
        Status::NoInput => "no input",
    };
    format!("✗ {words}").red().to_string()
}

pub(super) fn picture_of(result: &PartResult) -> Option<String> {
    let picture = printable(result.outcome.reading.as_ref()?.picture.as_ref()?);
    Some(textwrap::indent(&picture, &" ".repeat(12)))
}
