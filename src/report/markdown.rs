//! The table of timings in a user's README.

use std::collections::BTreeMap;

use super::figures::time_if;
use super::year::{columns, is_on_sample};
use crate::base::text::{is_marker, replace_block, with_line_ends_of};
use crate::puzzle::PuzzleId;
use crate::race::results::DayRace;

const MARKERS: [&str; 2] = ["<!-- tinsel:begin -->", "<!-- tinsel:end -->"];
const HEADER: &str =
    "| Day | Title | Parse | Part 1 | Part 2 | Total |\n|---|---|--:|--:|--:|--:|\n";

/// Keeps text from being taken for Markdown or HTML.
pub(super) fn escaped(text: &str) -> String {
    let escape = |c| match c {
        '<' => "&lt;".to_owned(),
        '&' => "&amp;".to_owned(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '>' | '$' => format!("\\{c}"),
        _ => c.to_string(),
    };
    text.chars().map(escape).collect()
}

/// `readme` with new rows for `days`. Other rows and all text outside the block stay as they are.
///
/// A README with no block gets one at its end. `None` if it has half of one.
pub fn with_timings(readme: &str, days: &[DayRace]) -> Option<String> {
    let [begin, end] = MARKERS;
    if !readme.lines().any(|line| is_marker(line, begin) || is_marker(line, end)) {
        let gap = if readme.is_empty() || readme.ends_with('\n') { "" } else { "\n" };
        let section = with_line_ends_of(readme, format!("{gap}\n## Timings\n\n{begin}\n{end}\n"));
        return with_timings(&format!("{readme}{section}"), days);
    }
    replace_block(readme, MARKERS, |block| {
        let mut rows: BTreeMap<_, _> =
            block.lines().filter_map(|row| Some((id_of(row)?, row.to_owned()))).collect();
        rows.extend(
            days.iter()
                .filter(|day| day.timings().total.is_some())
                .map(|day| (day.id.clone(), row(day))),
        );
        rows.values().fold(HEADER.to_owned(), |table, row| table + row + "\n")
    })
}

fn row(day: &DayRace) -> String {
    let title = escaped(day.title.as_deref().unwrap_or_default());
    let sample = if is_on_sample(day) { " (sample)" } else { "" };
    let once = if day.timings().ran_once { " (ran once)" } else { "" };
    let times = columns(&day.timings()).map(time_if).join(" | ");
    format!("| {} | {title}{sample}{once} | {times} |", day.id)
}

fn id_of(row: &str) -> Option<PuzzleId> {
    let name = row.strip_prefix('|')?.split('|').next()?.trim();
    let is_day = name.starts_with(|c: char| c.is_ascii_digit() || c.is_ascii_lowercase());
    PuzzleId::from_key(&name.replace(" day ", "/")).filter(|_| is_day)
}
