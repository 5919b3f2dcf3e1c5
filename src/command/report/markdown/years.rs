//! One year's table of timings. The user's own rows, columns and headings stay in it.

use super::Publication;
use super::rows::{self, COLUMNS, STAR, cells_of, day_in, timed_day_in};
use crate::puzzle::PuzzleId;
use crate::report::figures::{reading, sum};

pub const HEADER: [&str; 2] =
    ["| Day | Title | Parse | Part 1 | Part 2 | Total |", "|---|---|--:|--:|--:|--:|"];
const TOTAL: &str = "**Total**";

/// The days that share a table.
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

    /// The tables in a run of rows. Earlier releases wrote all years into one.
    ///
    /// There is none if no row has a day's times. A row of the user's goes with the day above it.
    pub fn all_in(lines: &[&str]) -> Vec<Self> {
        let lines: Vec<_> = lines.iter().map(|line| line.trim_end().to_owned()).collect();
        let (header, rows) = match lines.as_slice() {
            [names, rule, rows @ ..] if is_rule(rule) => ([names.clone(), rule.clone()], rows),
            rows => (HEADER.map(str::to_owned), rows),
        };
        let Some(mut id) = rows.iter().find_map(|row| timed_day_in(row)) else { return Vec::new() };
        let mut tables: Vec<Self> = Vec::new();
        for row in rows {
            id = timed_day_in(row).unwrap_or(id);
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

    /// Whether the first six columns are still tinsel's, so that writing them loses nothing.
    pub fn has_usual_columns(&self) -> bool {
        let usual = cells_of(HEADER[0]);
        let is_in_place = |(index, name): (usize, &str)| {
            usual.iter().position(|usual| *usual == name).is_none_or(|place| place == index)
        };
        let has_only_times = |row: &String| {
            cells_of(row)[2..COLUMNS]
                .iter()
                .all(|cell| cell.is_empty() || rows::ns_in(cell).is_some())
        };
        cells_of(&self.header[0]).into_iter().enumerate().all(is_in_place)
            && self.rows.iter().filter(|row| timed_day_in(row).is_some()).all(has_only_times)
    }

    /// Replaces the day's row, or adds it in the order of the days.
    pub fn put(&mut self, id: &PuzzleId, new: &str, publication: &Publication) {
        let with_stars = |stars| rows::decorated(new, stars, publication).unwrap_or(new.to_owned());
        let mut place = 0;
        for (index, row) in self.rows.iter_mut().enumerate() {
            match day_in(row) {
                Some(other) if other == *id => {
                    return replace(row, &with_stars(rows::stars_in(row)));
                }
                Some(other) if other < *id => place = index + 1,
                _ => {}
            }
        }
        self.rows.insert(place, with_stars(0));
    }

    /// The table's lines, with today's stars and links, and with a total that has all its days.
    pub fn lines(mut self, publication: &Publication) -> Vec<String> {
        let mut totals = [None; 4];
        let mut stars = 0;
        let mut end_of_days = 0;
        for (index, row) in self.rows.iter_mut().enumerate() {
            if let Some(decorated) = rows::decorated(row, rows::stars_in(row), publication) {
                *row = decorated;
            }
            if timed_day_in(row).is_some() {
                for (total, cell) in totals.iter_mut().zip(&cells_of(row)[2..]) {
                    *total = sum([*total, rows::ns_in(cell)]);
                }
                stars += rows::stars_in(row);
                end_of_days = index + 1;
            }
        }
        let stars = if stars > 0 { format!("{stars} {STAR}") } else { String::new() };
        let mut cells = vec![TOTAL.to_owned(), stars];
        cells.extend(totals.map(|ns| ns.map(reading).unwrap_or_default()));
        match self.rows.iter_mut().find(|row| cells_of(row).first() == Some(&TOTAL)) {
            Some(row) => replace(row, &rows::of_cells(&cells)),
            None => self.rows.insert(end_of_days, rows::of_cells(&cells)),
        }
        self.header.into_iter().chain(self.rows).collect()
    }
}

/// The cells that the user has added at the end stay.
fn replace(row: &mut String, new: &str) {
    let mut cells = cells_of(new);
    cells.extend(cells_of(row).into_iter().skip(COLUMNS));
    *row = rows::of_cells(&cells);
}

fn is_rule(line: &str) -> bool {
    line.trim().chars().all(|c| matches!(c, '|' | '-' | ':' | ' '))
}
