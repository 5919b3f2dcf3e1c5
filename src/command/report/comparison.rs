//! Several days of `main` beside the same days from elsewhere.

use owo_colors::OwoColorize;
use tinsel::internal::{MAIN, Parts};

use super::figures::{factor, interval, sum, time_cell};
use super::table::{Column, Table};
use super::verdict::gap;
use crate::base::text::{counted, one_line};
use crate::race::results::{Basis, DayRace, Race, Side, Span};

/// The names of the entrants that `main` is compared with: another side's `main`, and commands.
pub fn opponents(days: &[DayRace]) -> Vec<&str> {
    let mut names = Vec::new();
    for standing in days.iter().flat_map(|day| &day.races).flat_map(|race| &race.standings) {
        let is_opponent = match &standing.entry.side {
            Side::Today => false,
            Side::Against { solution, .. } => solution == MAIN,
            Side::Command => true,
        };
        if is_opponent && !names.contains(&standing.entry.name.as_str()) {
            names.push(&standing.entry.name);
        }
    }
    names
}

pub fn render(days: &[DayRace], opponent: &str, width: Option<usize>) -> String {
    let name = one_line(opponent);
    let mut table = Table::new([
        Column::left("day"),
        Column::left("title").optional(1),
        Column::right(MAIN),
        Column::right(&console::truncate_str(&name, 24, "…")),
        Column::right("ratio"),
        Column::left(""),
        Column::left("").cuttable(),
    ]);
    let mut comparisons = Vec::new();
    let mut is_by_process = false;
    for day in days {
        let mut row = vec![day.id.to_string(), day.title.clone().unwrap_or_default()];
        let mut remarks = Vec::new();
        if let Some((race, comparison)) = day.comparison_with(opponent) {
            row.extend([comparison.own_ns, comparison.other_ns].map(|ns| time_cell(Some(ns))));
            row.extend([gap(comparison.ratio), interval(comparison.ratio).dimmed().to_string()]);
            remarks.extend(partial(race, day));
            if comparison.basis == Basis::Hot {
                remarks.push("hot".to_owned());
            }
            is_by_process |= race.span == Span::Process;
            comparisons.push(comparison);
        } else {
            row.extend(vec![String::new(); 4]);
            remarks.push("not compared".yellow().to_string());
        }
        if day.has_failed() {
            remarks.push("✗ failed".red().to_string());
        }
        if day.is_on_sample() {
            remarks.push("sample".yellow().to_string());
        }
        row.push(remarks.join(", "));
        table.row(row);
    }

    let own = sum(comparisons.iter().map(|comparison| Some(comparison.own_ns)));
    let other = sum(comparisons.iter().map(|comparison| Some(comparison.other_ns)));
    let mut row = vec!["total".bold().to_string(), String::new(), time_cell(own), time_cell(other)];
    if let (Some(own), Some(other)) = (own, other) {
        row.extend([factor(own / other.max(1.0)), String::new()]);
        row.push(format!("of {}", counted(comparisons.len(), "day")));
    }
    table.row(row);
    let span =
        if is_by_process { "whole process against whole process" } else { "parsing included" };
    let heading = format!("{MAIN} against {name}");
    format!("{}  {}\n{}", heading.bold(), span.dimmed(), table.render(width))
}

/// A remark for a comparison that leaves out a part which one of the two has.
fn partial(race: &Race, day: &DayRace) -> Option<String> {
    match race.parts {
        Parts::Only(part) if day.races.len() > 1 => Some(format!("part {part} only")),
        _ => None,
    }
}
