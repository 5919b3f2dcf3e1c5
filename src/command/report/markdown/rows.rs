//! The rows of a table of timings, which are written as text and read back from it.

use super::{Publication, escaped};
use crate::puzzle::PuzzleId;
use crate::race::results::{DayRace, Ranked};
use crate::report::figures::{UNRESOLVED, reading};

pub const COLUMNS: usize = 6;
pub const STAR: char = '⭐';
/// The mark of a figure that comes from a single run.
pub const ONCE: char = '†';
const SAMPLE: &str = " (sample)";
/// The earlier releases wrote this after the title.
const RAN_ONCE: &str = " (ran once)";

/// A day's row, without its stars and links.
pub fn of_day(day: &DayRace, own: &Ranked) -> String {
    let title = escaped(day.title.as_deref().unwrap_or_default());
    let sample = if day.is_on_sample() { SAMPLE } else { "" };
    let mut cells = vec![day.id.to_string(), title + sample];
    for ns in own.breakdown.columns() {
        cells.push(match ns {
            Some(ns) if own.rounds == 1 => format!("{} {ONCE}", reading(ns)),
            Some(ns) => reading(ns),
            None => String::new(),
        });
    }
    of_cells(&cells)
}

pub fn of_cells(cells: &[impl AsRef<str>]) -> String {
    let cells: Vec<_> = cells.iter().map(AsRef::as_ref).collect();
    format!("| {} |", cells.join(" | "))
}

/// Gives a day's row its stars, and those links that it lacks. A day with no code is left alone.
///
/// No star is taken away, because a fresh clone may not know of them all.
pub fn decorated(row: &str, least_stars: usize, publication: &Publication) -> Option<String> {
    let id = timed_day_in(row)?;
    let code = publication.code.get(&id)?;
    let mut cells: Vec<_> = cells_of(row).into_iter().map(str::to_owned).collect();
    if !cells[0].starts_with('[') || cells[0].contains("](days/") {
        cells[0] = format!("[{id}]({code})");
    }

    let mut title = cells[1].trim_start_matches([STAR, ' ']).to_owned();
    if let Some(rest) = title.strip_suffix(RAN_ONCE) {
        title = rest.to_owned();
        cells[COLUMNS - 1] += &format!(" {ONCE}");
    }
    let has_link = title.replace("\\]", "").contains("](");
    if let Some(date) = id.date()
        && !has_link
    {
        let name = title.strip_suffix(SAMPLE).unwrap_or(&title);
        let (text, rest) = (if name.is_empty() { "puzzle" } else { name }, &title[name.len()..]);
        title = format!("[{text}]({}){rest}", date.url());
    }
    let known = publication.stars.get(&id).copied().unwrap_or(0);
    let stars = STAR.to_string().repeat(least_stars.max(known.into()));
    cells[1] = format!("{stars} {title}").trim().to_owned();
    Some(of_cells(&cells))
}

pub fn stars_in(row: &str) -> usize {
    cells_of(row).get(1).map_or(0, |title| title.chars().take_while(|&c| c == STAR).count())
}

/// The day that a row names, whether or not it has times.
pub fn day_in(row: &str) -> Option<PuzzleId> {
    let cell = *cells_of(row).first()?;
    let name = match cell.strip_prefix('[') {
        Some(link) => link.split_once("](")?.0,
        None => cell,
    };
    let is_day = name.starts_with(|c: char| c.is_ascii_digit() || c.is_ascii_lowercase());
    if is_day { PuzzleId::from_key(&name.replace(" day ", "/")) } else { None }
}

pub fn timed_day_in(row: &str) -> Option<PuzzleId> {
    ns_in(cells_of(row).get(COLUMNS - 1)?)?;
    day_in(row)
}

pub fn ns_in(cell: &str) -> Option<f64> {
    let cell = cell.trim_end_matches([ONCE, ' ']);
    if cell == UNRESOLVED {
        return Some(0.0);
    }
    let (number, unit) = cell.split_once(' ')?;
    let power = ["ns", "µs", "ms", "s"].iter().position(|known| *known == unit)?;
    Some(number.parse::<f64>().ok()? * 1000f64.powi(power as i32))
}

pub fn cells_of(row: &str) -> Vec<&str> {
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
