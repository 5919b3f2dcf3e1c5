//! Formats one day's race table and verdict.

use owo_colors::OwoColorize;

use super::{Marks, detail, fault_label, marked_time, verdict};
use crate::base::text::one_line;
use crate::race::results::{Basis, Race, Span};
use crate::race::scoreboard::{DayScore, Row};
use crate::race::stats::Gap;
use crate::report::cells;
use crate::report::figures::{bar, reading_cell, time};
use crate::report::table::{Column, Table};

const BAR_WIDTH: usize = 8;
const TIME_WIDTH: usize = 7;

pub enum Layout {
    /// One table for the day.
    Summary,
    /// A table for each race, with every figure.
    Detail,
}

pub fn render(day: &DayScore, layout: Layout, width: Option<usize>) -> String {
    let results = day.results;
    let mut text = cells::day_heading(&results.id, results.title.as_deref()).bold().to_string();
    if let Some(origin) = &results.origin {
        text += &format!(", on {}", cells::input_origin(origin));
    }
    match (day.deciding, layout) {
        (None, _) if results.problems.is_empty() => text += "\nNo part is solved yet.",
        (None, _) => {}
        (Some(race), Layout::Summary) => {
            text += &format!("\n{}", table(day, race).render(width));
            for line in sentences(day, race) {
                text += &format!("\n{line}");
            }
        }
        (Some(_), Layout::Detail) => {
            for race in &results.races {
                text += &format!("\n\n{}", detail::render(race, width));
            }
        }
    }
    text
}

fn table(day: &DayScore, race: &Race) -> Table {
    let time_column = |heading| Column::right(heading).at_least(TIME_WIDTH);
    let mut table = Table::new([
        Column::left("").cuttable(),
        time_column("parse"),
        time_column("part 1"),
        time_column("part 2"),
        time_column("total"),
        Column::right("allocs").at_least(1).optional(2),
        Column::left("").optional(1),
        Column::left(""),
    ]);
    // A total that includes the shared parser would not match the ratios, which leave it out.
    let has_totals = race.span == Span::WithParsing || race.ranked.len() == 1;
    for (place, row) in day.rows.iter().enumerate() {
        let is_winner = place == 0 && race.winner().is_some();
        let highlight =
            |text: String| if is_winner { text.green().bold().to_string() } else { text };
        let mut cells = vec![highlight(one_line(&row.entrant.label))];
        cells.extend(row.phases.map(reading_cell));
        let total = row.ranked.map(|ranked| marked_time(ranked).cyan().to_string());
        let total = if has_totals { total } else { None };
        let allocations = row.ranked.and_then(|ranked| Some(ranked.heap?.allocations.to_string()));
        let share = if race.ranked.len() > 1 { row.bar } else { None };
        let bar = share.map(|share| highlight(bar(share, BAR_WIDTH)));
        cells.extend([total, allocations, bar].map(Option::unwrap_or_default));
        cells.push(remark(row, place));
        table.row(cells);
    }
    table.indented(2)
}

fn remark(row: &Row, place: usize) -> String {
    match (row.fault, row.ranked) {
        (Some(kind), _) => fault_label(kind),
        (None, None) => "one part".dimmed().to_string(),
        (None, Some(ranked)) => match (ranked.basis, ranked.hot_ns) {
            (Basis::Hot, Some(ns)) => format!("{} hot", time(ns)),
            _ if place > 0 && ranked.ratio.gap == Gap::Slower => verdict::gap(ranked.ratio),
            _ => String::new(),
        },
    }
}

fn sentences(day: &DayScore, race: &Race) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(footnote) = Marks::of(&race.ranked).footnote() {
        lines.push(format!("  {}", footnote.dimmed()));
    }
    let once: Vec<_> = race.ranked.iter().filter(|ranked| ranked.ran_once()).collect();
    if !once.is_empty() {
        let names: Vec<_> = once.iter().map(|ranked| ranked.entrant.label.as_str()).collect();
        lines.push(format!("  {}", one_line(&format!("{} ran once", names.join(", "))).dimmed()));
    }
    if day.rows.len() > 1 {
        lines.push(verdict::sentence(race).bold().to_string());
    }
    for other in &day.notable {
        lines.push(format!("{}: {}", cells::parts(other.parts), verdict::sentence(other)));
    }
    // With two entrants, a comparison would only repeat the verdict.
    if race.ranked.len() > 2 {
        for comparison in &race.comparisons {
            if comparison.is_between_sides || comparison.ratio.gap < Gap::Tie {
                lines.push(verdict::comparison(comparison) + ".");
            }
        }
    }
    lines
}
