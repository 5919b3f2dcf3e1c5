//! Formats several days' races as one table: the user's times by phase, or a column per opponent.

use owo_colors::OwoColorize;

use super::{Marks, cell_text, fault_label, shared_days_text, total_text, verdict};
use crate::base::text::one_line;
use crate::race::results::Breakdown;
use crate::race::scoreboard::{Cell, DayScore, Scoreboard};
use crate::race::stats::Gap;
use crate::report::figures::{bar, reading_cell, spread_cell};
use crate::report::table::{Column, Table};

const BAR_WIDTH: usize = 10;
const MAX_NAME_WIDTH: usize = 14;

pub fn render(board: &Scoreboard, width: Option<usize>) -> String {
    let table = if board.has_opponents() { sides_table(board) } else { own_table(board) };
    let mut lines = vec![table.render(width)];
    if let Some(footnote) = Marks::of_sides(&board.sides).footnote() {
        lines.push(footnote.dimmed().to_string());
    }
    for day in &board.days {
        // The table shows only `main`, so list the rivals that are clearly faster or slower.
        for comparison in day.deciding.iter().flat_map(|race| &race.comparisons) {
            if comparison.ratio.gap < Gap::Tie && !comparison.is_between_sides {
                lines.push(format!("{}: {}.", day.results.id, verdict::comparison(comparison)));
            }
        }
    }
    lines.join("\n")
}

fn name_and_title(day: &DayScore) -> Vec<String> {
    let sample = if day.results.is_on_sample() { " (sample)" } else { "" };
    let name = format!("{}{}", day.results.id, sample.yellow());
    vec![name, day.results.title.clone().unwrap_or_default()]
}

fn own_table(board: &Scoreboard) -> Table {
    let mut table = Table::new([
        Column::left("day"),
        Column::left("title").optional(2),
        Column::right("parse"),
        Column::right("part 1"),
        Column::right("part 2"),
        Column::right("total"),
        Column::right("spread").optional(3),
        Column::right("share"),
        Column::left("").optional(1),
        Column::left("").cuttable(),
    ]);
    for day in &board.days {
        let mut row = name_and_title(day);
        if let Some(own) = day.own {
            row.extend(own.breakdown.columns().map(reading_cell));
            row.push(spread_cell(own));
            row.extend([format!("{:.1}%", 100.0 * day.own_share), bar(day.own_share, BAR_WIDTH)]);
        }
        row.resize(9, String::new());
        row.push(remarks(day));
        table.row(row);
    }
    let mut row = vec!["total".bold().to_string(), String::new()];
    row.extend(board.own_total.iter().flat_map(Breakdown::columns).map(reading_cell));
    table.row(row);
    table
}

fn remarks(day: &DayScore) -> String {
    let mut remarks = Vec::new();
    for row in &day.rows {
        if let Some(kind) = row.fault {
            remarks.push(format!("{} {}", one_line(&row.entrant.label), fault_label(kind)));
        }
    }
    if remarks.is_empty() && day.results.has_failed() {
        remarks.push("✗ failed".red().to_string());
    }
    if day.own.is_some_and(|own| own.ran_once()) {
        remarks.push("ran once".to_owned());
    }
    if let Some(winner) = day.deciding.and_then(|race| race.winner())
        && !winner.is_representative
    {
        remarks.push(format!("{} is faster", one_line(&winner.label)));
    }
    remarks.join(", ")
}

fn sides_table(board: &Scoreboard) -> Table {
    let mut columns = vec![Column::left("day"), Column::left("title").optional(1)];
    for score in &board.sides {
        let name = one_line(&score.side.heading());
        columns.push(Column::right(&console::truncate_str(&name, MAX_NAME_WIDTH, "…")).at_least(1));
    }
    columns.push(Column::left("fastest").cuttable());
    let mut table = Table::new(columns);
    for day in &board.days {
        let mut row = name_and_title(day);
        for (&cell, score) in day.cells.iter().zip(&board.sides) {
            let text = cell_text(cell);
            row.push(match cell {
                Cell::Time(_) if day.winner == Some(&score.side) => text.green().bold().to_string(),
                Cell::Time(_) => text.cyan().to_string(),
                Cell::Fault(kind) => fault_label(kind),
                Cell::CannotRun => text.red().to_string(),
                Cell::OnePart | Cell::Absent => text.dimmed().to_string(),
            });
        }
        row.extend(day.finding.as_ref().map(verdict::between_sides));
        table.row(row);
    }

    let mut row = vec!["days won".bold().to_string(), String::new()];
    row.extend(board.sides.iter().map(|score| score.won.to_string()));
    table.row(row);
    if board.shared_days > 0 {
        let mut row = vec!["total".bold().to_string(), String::new()];
        row.extend(board.sides.iter().map(|score| total_text(score).cyan().to_string()));
        row.push(shared_days_text(board));
        table.row(row);
    }
    table
}
