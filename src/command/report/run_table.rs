//! Formats several days' results as a table with a total, followed by a summary of failures.

use owo_colors::OwoColorize;
use tinsel::internal::Parts;

use super::cells;
use super::figures::{reading_cell, sum};
use super::table::{Column, Table};
use crate::base::terminal::Line;
use crate::base::text::{counted, one_line};
use crate::process::Failure;
use crate::run::results::{DayResult, PartResult};

struct FailedPart<'a> {
    /// Where it failed, such as "example 1, part 2 by simd". `None` if the whole day failed.
    place: Option<String>,
    result: &'a PartResult,
}

pub fn lines(results: &[DayResult], width: Option<usize>) -> Vec<Line> {
    let mut lines = vec![Line::Result(table(results).render(width))];
    for result in results {
        for part in Parts::Both.iter() {
            if let Some(picture) = result.first_result(part).and_then(cells::picture) {
                lines
                    .push(Line::Result(format!("\n{}, part {part}:\n{picture}", label_of(result))));
            }
        }
    }
    lines.extend(summary(results));
    lines.extend(errors(results));
    lines
}

fn table(results: &[DayResult]) -> Table {
    // The summary also lists failed examples, so that column is dropped first.
    let mut table = Table::new([
        Column::left("day"),
        Column::left("title").optional(2),
        Column::left("part 1").cuttable(),
        Column::left("part 2").cuttable(),
        Column::right("parse"),
        Column::right("time 1"),
        Column::right("time 2"),
        Column::left("input"),
        Column::left("examples").optional(1),
    ]);
    let mut totals = [None; 3];
    for result in results {
        let mut row = vec![label_of(result), result.title.clone().unwrap_or_default()];
        for part in Parts::Both.iter() {
            row.push(result.first_result(part).map(cells::answer).unwrap_or_default());
        }
        for (total, ns) in totals.iter_mut().zip(result.times()) {
            row.push(ns_cell(ns));
            *total = sum([*total, ns]);
        }
        row.push(match &result.origin {
            Some(origin) => cells::source_word(origin.source),
            None => String::new(),
        });
        row.push(cells::examples_summary(&result.examples));
        table.row(row);
    }

    let label = format!("{} {}", "total".bold(), ns_cell(sum(totals)));
    let mut row = vec![label, String::new(), String::new(), String::new()];
    row.extend(totals.map(ns_cell));
    table.row(row);
    table
}

fn ns_cell(ns: Option<u64>) -> String {
    reading_cell(ns.map(|ns| ns as f64))
}

fn label_of(result: &DayResult) -> String {
    match result.account.name() {
        Some(account) => format!("{} ({account})", result.id),
        None => result.id.to_string(),
    }
}

fn summary(results: &[DayResult]) -> Vec<Line> {
    let failed = results.iter().filter(|result| result.has_failed()).count();
    if failed == 0 {
        return Vec::new();
    }
    let heading = format!("\n{failed} of {} failed:", counted(results.len(), "day"));
    let mut lines = vec![Line::Result(heading.red().bold().to_string())];
    for day in results {
        let name = label_of(day);
        let mut headlines = Vec::new();
        for FailedPart { place, result } in failed_parts(day) {
            let failure = cells::explained_answer(result);
            headlines.push(match place {
                Some(place) => format!("  {name}, {place}: {failure}"),
                None => format!("  {name}: {failure}"),
            });
        }
        for problem in &day.problems {
            headlines.push(format!("  {name}: {}", one_line(problem)));
        }
        headlines.dedup();
        lines.extend(headlines.into_iter().map(Line::Result));
    }
    lines
}

/// Returns the full error messages. An error shared by several parts of a day appears once.
pub fn errors(results: &[DayResult]) -> Vec<Line> {
    let mut lines = Vec::new();
    for day in results {
        let mut seen = Vec::new();
        for FailedPart { place, result } in failed_parts(day) {
            let Some(Failure { message, .. }) = result.outcome.failure() else { continue };
            if !seen.contains(&message) {
                seen.push(message);
                lines.push(Line::Error(match place {
                    Some(place) => format!("{}, {place}: {message}", label_of(day)),
                    None => format!("{}: {message}", label_of(day)),
                }));
            }
        }
        for problem in &day.problems {
            if !seen.contains(&problem) {
                seen.push(problem);
                lines.push(Line::Error(format!("{}: {problem}", label_of(day))));
            }
        }
    }
    lines
}

fn failed_parts(day: &DayResult) -> Vec<FailedPart<'_>> {
    let place_of =
        |result: &PartResult| format!("part {}{}", result.part, cells::solution_suffix(result));
    let mut failed = Vec::new();
    for example in day.examples.iter().filter(|example| example.has_failed()) {
        let place = format!("example {}, {}", example.number, place_of(&example.result));
        failed.push(FailedPart { place: Some(place), result: &example.result });
    }
    for result in day.parts.iter().filter(|result| result.has_failed()) {
        let affects_whole_day = result.outcome.failure().is_some_and(Failure::affects_whole_day);
        let place = if affects_whole_day { None } else { Some(place_of(result)) };
        failed.push(FailedPart { place, result });
    }
    failed
}
