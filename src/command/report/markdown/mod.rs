//! The table of timings in a user's README.

mod prose;

use std::ops::Range;

use anyhow::{Result, bail};

use super::figures::{UNRESOLVED, reading, sum};
use crate::base::text::{find_block, with_line_ends_of};
use crate::puzzle::PuzzleId;
use crate::race::results::{DayRace, Race};
use prose::Prose;

const MARKERS: [&str; 2] = ["<!-- tinsel:begin -->", "<!-- tinsel:end -->"];
const HEADER: [&str; 2] =
    ["| Day | Title | Parse | Part 1 | Part 2 | Total |\n", "|---|---|--:|--:|--:|--:|\n"];
const COLUMNS: usize = 6;
const TOTAL: &str = "**Total**";

/// Keeps text from being taken for Markdown or HTML.
pub(super) fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '<' => escaped += "&lt;",
            '&' => escaped += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '>' | '$' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// `readme` with new rows for `days`. Every other line stays as it is, inside the block too.
///
/// A README with no block gets one at its end.
pub fn with_timings(readme: &str, days: &[DayRace]) -> Result<String> {
    let is_sound = |day: &&DayRace| !day.races.iter().any(Race::is_disputed);
    let timed = days.iter().filter(is_sound).filter(|day| day.timings().total.is_some());
    let rows: Vec<_> = timed.map(|day| (day.id.clone(), row(day))).collect();
    with_rows(readme, &rows)
}

fn with_rows(readme: &str, rows: &[(PuzzleId, String)]) -> Result<String> {
    let lines: Vec<_> = readme.split_inclusive('\n').collect();
    let prose = Prose::of(&lines);
    let Some(block) = find_block(&prose.lines, MARKERS)? else {
        if let Some(line) = prose.unclosed_fence {
            bail!("the code fence on line {line} is never closed, and would swallow the table");
        }
        let [begin, end] = MARKERS;
        let gap = if readme.is_empty() || readme.ends_with('\n') { "" } else { "\n" };
        let section = with_line_ends_of(readme, format!("{gap}\n## Timings\n\n{begin}\n{end}\n"));
        return with_rows(&format!("{readme}{section}"), rows);
    };

    let place = find_table(&prose.lines, block.clone()).unwrap_or(block.end..block.end);
    let mut table: Vec<_> = lines[place.clone()].iter().map(|l| l.replace("\r\n", "\n")).collect();
    if !table.get(1).is_some_and(|line| is_rule(line)) {
        table.splice(..0, HEADER.map(str::to_owned));
    }
    for (id, row) in rows {
        put_row(&mut table, id, row);
    }
    put_total(&mut table);
    // A new table that touched the user's text would become part of it.
    if place.is_empty() && !block.is_empty() && !lines[block.end - 1].trim().is_empty() {
        table.insert(0, "\n".to_owned());
    }
    let table = with_line_ends_of(lines[block.start - 1], table.concat());
    Ok(lines[..place.start].concat() + &table + &lines[place.end..].concat())
}

/// The lines of the table of timings. The user may keep other tables in the block.
fn find_table(lines: &[&str], block: Range<usize>) -> Option<Range<usize>> {
    let is_ours = |line: &&str| {
        let cells = cells_of(line);
        let is_header = cells.starts_with(&cells_of(HEADER[0]));
        let is_timed = cells.get(COLUMNS - 1).is_some_and(|total| is_time(total));
        is_header || (is_timed && id_of(line).is_some())
    };
    let mut start = block.start;
    for run in lines[block].split(|line| !line.starts_with('|')) {
        if run.iter().any(is_ours) {
            return Some(start..start + run.len());
        }
        start += run.len() + 1;
    }
    None
}

/// Replaces the day's row, or adds it in the order of the days.
fn put_row(table: &mut Vec<String>, id: &PuzzleId, row: &str) {
    let mut place = HEADER.len();
    for (index, line) in table.iter_mut().enumerate().skip(HEADER.len()) {
        match id_of(line) {
            Some(other) if other == *id => return replace_row(line, row),
            Some(other) if other < *id => place = index + 1,
            _ => {}
        }
    }
    table.insert(place, format!("{row}\n"));
}

/// Sums the days' rows, which may be from earlier races. One day needs no total.
fn put_total(table: &mut Vec<String>) {
    let mut totals = [None; 4];
    let mut last_day = None;
    let mut days = 0;
    for (index, line) in table.iter().enumerate().skip(HEADER.len()) {
        let cells = cells_of(line);
        if id_of(line).is_some() && cells.len() >= COLUMNS && is_time(cells[COLUMNS - 1]) {
            for (total, cell) in totals.iter_mut().zip(&cells[2..]) {
                *total = sum([*total, ns_in(cell)]);
            }
            last_day = Some(index);
            days += 1;
        }
    }
    let times = totals.map(|ns| ns.map(reading).unwrap_or_default()).join(" | ");
    let row = format!("| {TOTAL} | | {times} |");
    if let Some(line) = table.iter_mut().find(|line| cells_of(line).first() == Some(&TOTAL)) {
        replace_row(line, &row);
    } else if days > 1
        && let Some(index) = last_day
    {
        table.insert(index + 1, row + "\n");
    }
}

/// The cells that the user has added at the end stay.
fn replace_row(line: &mut String, row: &str) {
    let added_by_user = cells_of(line).into_iter().skip(COLUMNS);
    let added: String = added_by_user.map(|cell| format!(" {cell} |")).collect();
    *line = format!("{row}{added}\n");
}

fn ns_in(cell: &str) -> Option<f64> {
    if cell == UNRESOLVED {
        return Some(0.0);
    }
    let (number, unit) = cell.split_once(' ')?;
    let power = ["ns", "µs", "ms", "s"].iter().position(|known| *known == unit)?;
    Some(number.parse::<f64>().ok()? * 1000f64.powi(power as i32))
}

fn cells_of(row: &str) -> Vec<&str> {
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

fn is_rule(line: &str) -> bool {
    line.trim().chars().all(|c| matches!(c, '|' | '-' | ':' | ' '))
}

fn is_time(cell: &str) -> bool {
    cell == UNRESOLVED || (cell.starts_with(|c: char| c.is_ascii_digit()) && cell.ends_with('s'))
}

fn row(day: &DayRace) -> String {
    let title = escaped(day.title.as_deref().unwrap_or_default());
    let sample = if day.is_on_sample() { " (sample)" } else { "" };
    let once = if day.timings().ran_once { " (ran once)" } else { "" };
    let times = day.timings().columns().map(|ns| ns.map(reading).unwrap_or_default()).join(" | ");
    format!("| {} | {title}{sample}{once} | {times} |", day.id)
}

fn id_of(row: &str) -> Option<PuzzleId> {
    let name = row.strip_prefix('|')?.split('|').next()?.trim();
    let is_day = name.starts_with(|c: char| c.is_ascii_digit() || c.is_ascii_lowercase());
    if is_day { PuzzleId::from_key(&name.replace(" day ", "/")) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BEGIN: &str = "<!-- tinsel:begin -->\n";
    const END: &str = "<!-- tinsel:end -->\n";
    const ROW: &str = "| 2021 day 2 | New | 1 ns | 1 ns | 1 ns | 3 ns |";

    fn updated(readme: &str) -> Result<String> {
        with_rows(readme, &[(PuzzleId::from_key("2021/2").unwrap(), ROW.to_owned())])
    }

    #[test]
    fn markers_in_code_do_not_count() {
        let block = format!("{BEGIN}{}{ROW}\n{END}", HEADER.concat());
        for code in [
            format!("```\n{BEGIN}```\n"),
            format!("~~~ html\n{BEGIN}```\n{END}~~~\n"),
            format!("````md\n```\n{BEGIN}```\n````\n"),
            format!("1. ```\n   {BEGIN}   ```\n"),
            format!("    {BEGIN}\t{END}"),
            "```inline```\n".to_owned(),
        ] {
            let mine = format!("{code}\nMy text\n");
            assert_eq!(updated(&format!("{mine}{BEGIN}{END}")).unwrap(), format!("{mine}{block}"));
            assert_eq!(updated(&mine).unwrap(), format!("{mine}\n## Timings\n\n{block}"));
        }
    }

    #[test]
    fn a_doubtful_block_or_an_unclosed_fence_is_refused() {
        let error = |readme: String| updated(&readme).unwrap_err().to_string();
        assert!(error(format!("{BEGIN}Mine\n{BEGIN}{END}")).contains("on lines 1 and 3"));
        assert!(error(format!("{END}{BEGIN}")).contains("comes before"));
        assert!(error("Mine\n```sh\nls\n".to_owned()).contains("fence on line 2 is never closed"));
    }

    #[test]
    fn the_total_takes_in_the_days_of_earlier_races() {
        let row = |day: u8, ms: &str| {
            let id = PuzzleId::from_key(&format!("2021/{day}")).unwrap();
            [(id, format!("| 2021 day {day} | T | 500 µs | {ms} ms | | {ms}.5 ms |"))]
        };
        let one = with_rows("", &row(1, "1")).unwrap();
        assert!(!one.contains(TOTAL));
        let two = with_rows(&with_rows(&one, &row(3, "9")).unwrap(), &row(3, "2")).unwrap();
        assert!(two.ends_with(&format!("| {TOTAL} | | 1.00 ms | 3.00 ms |  | 4.00 ms |\n{END}")));
    }

    #[test]
    fn the_users_lines_in_the_block_are_kept() {
        let notes = "On my laptop:\n\n| Day | Note |\n|---|---|\n| 2021 day 2 | Hard |\n";
        let with_table = |row: &str| {
            format!(
                "{BEGIN}{notes}\n| Tag | Titel | P | 1 | 2 | Summe |\n|-|-|-|-|-|-|\n\
                 | 2021 day 1 | A\\|B | | | | 1 ms |\n{row}| **All** | | | | | 1 ms |\n\nBye\n{END}"
            )
        };
        let rows = updated(&with_table("")).unwrap();
        let total = rows.lines().find(|line| line.contains(TOTAL)).unwrap();
        assert_eq!(rows, with_table(&format!("{ROW}\n{total}\n")));
        assert_eq!(
            updated(&with_table("| 2021 day 2 | Old | | | | 9 ms | Mine |\n")).unwrap(),
            with_table(&format!("{ROW} Mine |\n{total}\n"))
        );
        assert_eq!(
            updated(&format!("{BEGIN}{notes}{END}")).unwrap(),
            format!("{BEGIN}{notes}\n{}{ROW}\n{END}", HEADER.concat())
        );
    }
}
