//! Edits one year's timings table, preserving the user's own rows, columns and headings.

use super::ReadmeInfo;
use super::rows::{self, COLUMNS, STAR, parse_cells, parse_day, parse_timed_day};
use crate::puzzle::PuzzleId;
use crate::race::SHORTEST_READING_NS;
use crate::report::figures::reading;

pub const HEADER: [&str; 2] =
    ["| Day | Title | Parse | Part 1 | Part 2 | Total |", "|---|---|--:|--:|--:|--:|"];
const TOTAL: &str = "**Total**";

/// Identifies a table: one for each year, and one for bonus days.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Event {
    Year(u16),
    Bonus,
}

pub struct YearTable {
    pub event: Event,
    header: [String; 2],
    rows: Vec<String>,
}

impl Event {
    pub fn of(id: &PuzzleId) -> Self {
        id.year().map_or(Self::Bonus, Self::Year)
    }

    pub fn name(self) -> String {
        match self {
            Self::Year(year) => year.to_string(),
            Self::Bonus => "Bonus".to_owned(),
        }
    }
}

impl YearTable {
    pub fn new(event: Event) -> Self {
        Self { event, header: HEADER.map(str::to_owned), rows: Vec::new() }
    }

    /// Parses a Markdown table into one table per year, because older releases combined all years.
    ///
    /// Returns none if no row has a day's times. A user's row stays with the day above it.
    pub fn parse_all(lines: &[&str]) -> Vec<Self> {
        let lines: Vec<_> = lines.iter().map(|line| line.trim_end().to_owned()).collect();
        let (header, rows) = match lines.as_slice() {
            [names, delimiter, rows @ ..] if is_delimiter_row(delimiter) => {
                ([names.clone(), delimiter.clone()], rows)
            }
            rows => (HEADER.map(str::to_owned), rows),
        };
        let Some(mut id) = rows.iter().find_map(|row| parse_timed_day(row)) else {
            return Vec::new();
        };
        let mut tables: Vec<Self> = Vec::new();
        for row in rows {
            id = parse_timed_day(row).unwrap_or(id);
            let event = Event::of(&id);
            match tables.iter_mut().find(|table| table.event == event) {
                Some(table) => table.rows.push(row.clone()),
                None => {
                    tables.push(Self { event, header: header.clone(), rows: vec![row.clone()] })
                }
            }
        }
        tables
    }

    /// Whether the first six columns are still tinsel's, and so are safe to overwrite.
    pub fn has_usual_columns(&self) -> bool {
        let usual = parse_cells(HEADER[0]);
        let is_in_place = |(index, name): (usize, &str)| {
            usual.iter().position(|usual| *usual == name).is_none_or(|place| place == index)
        };
        let has_only_times = |row: &String| {
            parse_cells(row)[2..COLUMNS]
                .iter()
                .all(|cell| cell.is_empty() || rows::parse_ns(cell).is_some())
        };
        parse_cells(&self.header[0]).into_iter().enumerate().all(is_in_place)
            && self.rows.iter().filter(|row| parse_timed_day(row).is_some()).all(has_only_times)
    }

    /// Replaces the day's row, or adds it in the order of the days.
    pub fn set_row(&mut self, id: &PuzzleId, new: &str, info: &ReadmeInfo) {
        let with_stars = |stars| rows::decorate(new, stars, info).unwrap_or(new.to_owned());
        let mut insert_at = 0;
        for (index, row) in self.rows.iter_mut().enumerate() {
            match parse_day(row) {
                Some(other) if other == *id => {
                    return replace_row(row, &with_stars(rows::count_stars(row)));
                }
                Some(other) if other < *id => insert_at = index + 1,
                _ => {}
            }
        }
        self.rows.insert(insert_at, with_stars(0));
    }

    /// Renders the table, after updating its stars, links and total.
    pub fn lines(mut self, info: &ReadmeInfo) -> Vec<String> {
        let mut columns = [const { Vec::new() }; 4];
        let mut stars = 0;
        let mut end_of_days = 0;
        for (index, row) in self.rows.iter_mut().enumerate() {
            if let Some(decorated) = rows::decorate(row, rows::count_stars(row), info) {
                *row = decorated;
            }
            if parse_timed_day(row).is_some() {
                for (column, cell) in columns.iter_mut().zip(&parse_cells(row)[2..]) {
                    column.extend(rows::parse_ns(cell));
                }
                stars += rows::count_stars(row);
                end_of_days = index + 1;
            }
        }
        let stars = if stars > 0 { format!("{stars} {STAR}") } else { String::new() };
        let mut cells = vec![TOTAL.to_owned(), stars];
        cells.extend(columns.map(|times| format_total(&times)));
        match self.rows.iter_mut().find(|row| parse_cells(row).first() == Some(&TOTAL)) {
            Some(row) => replace_row(row, &rows::format_row(&cells)),
            None => self.rows.insert(end_of_days, rows::format_row(&cells)),
        }
        self.header.into_iter().chain(self.rows).collect()
    }
}

/// A time of zero stands for "< 1 µs". If those could change the sum, an upper bound is shown.
pub(super) fn format_total(times: &[f64]) -> String {
    if times.is_empty() {
        return String::new();
    }
    let at_least: f64 = times.iter().sum();
    let too_short = times.iter().filter(|&&ns| ns == 0.0).count();
    let at_most = at_least + too_short as f64 * SHORTEST_READING_NS;
    if times.len() == 1 || reading(at_least) == reading(at_most) {
        reading(at_least)
    } else {
        format!("< {}", reading(at_most))
    }
}

/// Overwrites the generated cells, and keeps any that the user has appended.
fn replace_row(row: &mut String, new: &str) {
    let mut cells = parse_cells(new);
    cells.extend(parse_cells(row).into_iter().skip(COLUMNS));
    *row = rows::format_row(&cells);
}

fn is_delimiter_row(line: &str) -> bool {
    line.trim().chars().all(|c| matches!(c, '|' | '-' | ':' | ' '))
}
