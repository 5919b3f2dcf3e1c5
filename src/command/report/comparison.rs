//! Several days of the user's side beside those of one other.

use owo_colors::OwoColorize;
use tinsel::internal::{MAIN, Parts};

use super::figures::{interval, reading_cell, relation, sum};
use super::standings::failures;
use super::table::{Column, Table};
use super::verdict::gap;
use crate::base::text::{counted, one_line};
use crate::race::results::{Basis, DayRace, Race};
use crate::race::side::Side;
use crate::race::stats::{FLOOR_BETWEEN_PROGRAMS, Gap};

pub fn render(days: &[DayRace], opponent: &Side, width: Option<usize>) -> String {
    let name = one_line(&opponent.heading());
    let mut table = Table::new([
        Column::left("day"),
        Column::left("title").optional(1),
        Column::right(MAIN),
        Column::right(&console::truncate_str(&name, 24, "…")),
        Column::right("main is"),
        Column::left("interval"),
        Column::left("").cuttable(),
    ]);
    let mut comparisons = Vec::new();
    for day in days {
        let mut row = vec![day.id.to_string(), day.title.clone().unwrap_or_default()];
        let mut remarks = Vec::new();
        if let Some((race, comparison)) = day.comparison_with(opponent) {
            row.extend([comparison.own_ns, comparison.other_ns].map(|ns| reading_cell(Some(ns))));
            row.extend([gap(comparison.ratio), interval(comparison.ratio).dimmed().to_string()]);
            remarks.extend(partial(race, day));
            if comparison.basis == Basis::Hot {
                remarks.push("by hot calls".to_owned());
            }
            comparisons.push(comparison);
        } else {
            // Beside a command the column holds whole processes, of which there is none here.
            let own_ns = if opponent.is_command() { None } else { day.timings().total };
            row.extend([reading_cell(own_ns), String::new(), String::new(), String::new()]);
            remarks.push("not compared".yellow().to_string());
        }
        remarks.extend(failures(day));
        if day.is_on_sample() {
            remarks.push("sample".yellow().to_string());
        }
        row.push(remarks.join(", "));
        table.row(row);
    }

    let own = sum(comparisons.iter().map(|comparison| Some(comparison.own_ns)));
    let other = sum(comparisons.iter().map(|comparison| Some(comparison.other_ns)));
    let mut row =
        vec!["total".bold().to_string(), String::new(), reading_cell(own), reading_cell(other)];
    if let (Some(own), Some(other)) = (own, other) {
        // A sum has no interval, so it is put in words only if the days that have one bear it out.
        let has = |gap| comparisons.iter().any(|comparison| comparison.ratio.gap == gap);
        let is_clear = own.max(other) > FLOOR_BETWEEN_PROGRAMS * own.min(other)
            && has(if own < other { Gap::Faster } else { Gap::Slower })
            && !has(Gap::TooFewRounds);
        row.extend([if is_clear { relation(own / other) } else { String::new() }, String::new()]);
        row.push(format!("of {}", counted(comparisons.len(), "day")));
    }
    table.row(row);
    let span = if opponent.is_command() {
        "whole process against whole process"
    } else {
        "parsing included"
    };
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
