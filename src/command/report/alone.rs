//! The times of a solution that had nobody to race, in one table.

use owo_colors::OwoColorize;

use super::cells;
use super::figures::{bytes, reading_cell, spread_cell, time_cell};
use super::table::{Column, Table};
use super::verdict::remarks;
use crate::base::text::one_line;
use crate::race::results::DayRace;

/// `None` unless one solution was alone in all of the day's races, and has a rank in each.
pub fn render(day: &DayRace, width: Option<usize>) -> Option<String> {
    let first_race = day.races.first()?;
    let name = &first_race.standings.first()?.entry.name;
    let mut table = Table::new([
        Column::left(&one_line(name)),
        Column::right("first call"),
        Column::right("spread"),
        Column::right("cpu"),
        Column::right("hot"),
        Column::right("allocs").optional(1),
        Column::right("peak").optional(1),
    ]);
    let parser = first_race.standings[0].figures()?;
    if let Some(ns) = parser.parse_ns {
        let spread = parser.parse_spread_ns.map(|spread| spread / ns);
        table.row(["parse".to_owned(), reading_cell(Some(ns)), spread_cell(spread, Some(ns))]);
    }

    let mut notes = String::new();
    for race in &day.races {
        let [standing] = &race.standings[..] else { return None };
        if standing.entry.name != *name {
            return None;
        }
        let figures = standing.figures()?;
        let (mut label, ns) = (cells::parts(race.parts).to_lowercase(), Some(figures.first_ns));
        for remark in remarks(race) {
            notes += &format!("\n  {}", one_line(&format!("{label}: {remark}")).yellow());
        }
        if race.includes_parse() && figures.parse_ns.is_some() {
            label += ", with parsing";
        }
        let mut row = vec![label, reading_cell(ns), spread_cell(figures.spread(), ns)];
        row.extend([figures.cpu_ns_of_threads(), figures.hot_ns].map(time_cell));
        if let Some(heap) = figures.heap {
            row.extend([heap.allocations.to_string(), bytes(heap.peak_bytes)]);
        }
        table.row(row);
    }
    Some(table.indented(2).render(width) + &notes)
}
