//! Formats and parses a timings table's rows: `| day | title | parse | part 1 | part 2 | total |`.

use super::{ReadmeInfo, escape_markdown};
use crate::puzzle::PuzzleId;
use crate::race::results::{DayRace, Ranked};
use crate::report::figures::{BELOW_RESOLUTION, reading};

pub const COLUMNS: usize = 6;
pub const STAR: char = '⭐';
/// Marks a time that comes from a single run.
pub const SINGLE_RUN_MARK: char = '†';
const SAMPLE: &str = " (sample)";
/// Older releases wrote this after the title, instead of `SINGLE_RUN_MARK`.
const LEGACY_RAN_ONCE: &str = " (ran once)";

/// Formats a day's row, without stars or links.
pub fn format_day(day: &DayRace, own: &Ranked) -> String {
    let title = escape_markdown(day.title.as_deref().unwrap_or_default());
    let sample = if day.is_on_sample() { SAMPLE } else { "" };
    let mut cells = vec![day.id.to_string(), title + sample];
    for ns in own.breakdown.columns() {
        cells.push(match ns {
            Some(ns) if own.rounds == 1 => format!("{} {SINGLE_RUN_MARK}", reading(ns)),
            Some(ns) => reading(ns),
            None => String::new(),
        });
    }
    format_row(&cells)
}

pub fn format_row(cells: &[impl AsRef<str>]) -> String {
    let cells: Vec<_> = cells.iter().map(AsRef::as_ref).collect();
    format!("| {} |", cells.join(" | "))
}

/// Adds stars and missing links to a row. Returns `None` unless its day has times and a source
/// file.
///
/// `min_stars` is how many the row already had, because a fresh clone may not know about them.
pub fn decorate(row: &str, min_stars: usize, info: &ReadmeInfo) -> Option<String> {
    let id = parse_timed_day(row)?;
    let code = info.code.get(&id)?;
    let mut cells: Vec<_> = parse_cells(row).into_iter().map(str::to_owned).collect();
    if !cells[0].starts_with('[') || cells[0].contains("](days/") {
        cells[0] = format!("[{id}]({code})");
    }

    let mut title = cells[1].trim_start_matches([STAR, ' ']).to_owned();
    if let Some(rest) = title.strip_suffix(LEGACY_RAN_ONCE) {
        title = rest.to_owned();
        cells[COLUMNS - 1] += &format!(" {SINGLE_RUN_MARK}");
    }
    let has_link = title.replace("\\]", "").contains("](");
    if let Some(date) = id.date()
        && !has_link
    {
        let name = title.strip_suffix(SAMPLE).unwrap_or(&title);
        let (text, rest) = (if name.is_empty() { "puzzle" } else { name }, &title[name.len()..]);
        title = format!("[{text}]({}){rest}", date.url());
    }
    let known_stars = info.stars.get(&id).copied().unwrap_or(0);
    let stars = STAR.to_string().repeat(min_stars.max(known_stars.into()));
    cells[1] = format!("{stars} {title}").trim().to_owned();
    Some(format_row(&cells))
}

pub fn count_stars(row: &str) -> usize {
    parse_cells(row).get(1).map_or(0, |title| title.chars().take_while(|&c| c == STAR).count())
}

/// Returns the day that a row names, whether or not the row has times.
pub fn parse_day(row: &str) -> Option<PuzzleId> {
    let cell = *parse_cells(row).first()?;
    let name = match cell.strip_prefix('[') {
        Some(link) => link.split_once("](")?.0,
        None => cell,
    };
    let is_day = name.starts_with(|c: char| c.is_ascii_digit() || c.is_ascii_lowercase());
    if is_day { PuzzleId::from_key(&name.replace(" day ", "/")) } else { None }
}

pub fn parse_timed_day(row: &str) -> Option<PuzzleId> {
    parse_ns(parse_cells(row).get(COLUMNS - 1)?)?;
    parse_day(row)
}

pub fn parse_ns(cell: &str) -> Option<f64> {
    let cell = cell.trim_end_matches([SINGLE_RUN_MARK, ' ']);
    if cell == BELOW_RESOLUTION {
        return Some(0.0);
    }
    let (number, unit) = cell.split_once(' ')?;
    let power = ["ns", "µs", "ms", "s"].iter().position(|known| *known == unit)?;
    Some(number.parse::<f64>().ok()? * 1000f64.powi(power as i32))
}

pub fn parse_cells(row: &str) -> Vec<&str> {
    let mut rest = row.trim().strip_prefix('|').unwrap_or_default();
    let mut cells = Vec::new();
    while !rest.is_empty() {
        let mut bars = rest.match_indices('|').map(|(at, _)| at);
        let end = bars.find(|&at| !rest[..at].ends_with('\\')).unwrap_or(rest.len());
        cells.push(rest[..end].trim());
        rest = rest.get(end + 1..).unwrap_or_default();
    }
    cells
}
