//! Updates the generated blocks in a user's README: a timings table per year, and a scoreboard. The
//! timings block is parsed and edited, to keep the user's changes. The scoreboard is replaced.

mod prose;
mod rows;
mod scoreboard;
#[cfg(test)]
mod tests;
mod years;

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Result, bail, ensure};

use crate::base::text::{find_block, with_line_ends_of};
use crate::opponent::{Side, SideKind};
use crate::puzzle::PuzzleId;
use crate::race::results::Race;
use crate::race::scoreboard::{Cell, Scoreboard};
use prose::Prose;
use years::{Event, HEADER, YearTable};

const TIMINGS_MARKERS: [&str; 2] = ["<!-- tinsel:begin -->", "<!-- tinsel:end -->"];
const SCOREBOARD_MARKERS: [&str; 2] =
    ["<!-- tinsel:scoreboard:begin -->", "<!-- tinsel:scoreboard:end -->"];
const SINGLE_RUN_NOTE: &str = "† This figure is from a single run.";
const LAST_TIMED: &str = "Last timed on ";

#[derive(Default)]
pub struct ReadmeInfo {
    /// The path of each day's source file, relative to the README.
    pub code: BTreeMap<PuzzleId, String>,
    pub stars: BTreeMap<PuzzleId, u8>,
    pub date: String,
    pub machine: String,
    pub compiler: String,
    /// The user's name in git.
    pub author: Option<String>,
}

impl ReadmeInfo {
    fn name_of(&self, side: &Side) -> String {
        match &self.author {
            Some(author) if side.is_own() => author.clone(),
            _ => side.heading(),
        }
    }

    fn conditions(&self) -> String {
        escape_markdown(&format!("{}, on {}, with {}", self.date, self.machine, self.compiler))
    }
}

enum BlockItem {
    /// Kept verbatim, with its line ending.
    Line(String),
    Table(YearTable),
}

pub(super) fn escape_markdown(text: &str) -> String {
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

/// Returns `readme` updated with a race's results. Keeps the user's lines in the timings block.
pub fn update_readme(readme: &str, board: &Scoreboard, info: &ReadmeInfo) -> Result<String> {
    let mut rows = Vec::new();
    for day in &board.days {
        if let Some(own) = day.own
            && !day.results.races.iter().any(Race::is_disputed)
        {
            rows.push((day.results.id.clone(), rows::format_day(day.results, own)));
        }
    }
    let readme = update_timings(readme, &rows, info)?;
    let has_run = |index: usize| {
        board.days.iter().any(|day| matches!(day.cells[index], Cell::Time(_) | Cell::Fault(_)))
    };
    let mut sides = board.sides.iter().enumerate();
    if !sides.any(|(index, score)| score.side.kind == SideKind::Friend && has_run(index)) {
        return Ok(readme);
    }
    edit_block(&readme, SCOREBOARD_MARKERS, "Scoreboard", &|_, _, newline| {
        Ok(scoreboard::render(board, info).replace('\n', newline))
    })
}

/// Returns a block's new text, given its lines, those lines with code blanked out, and its newline.
type BlockEdit<'a> = dyn Fn(&[&str], &[&str], &str) -> Result<String> + 'a;

/// Replaces the text between two markers. If there are none, a section is added at the end.
fn edit_block(readme: &str, markers: [&str; 2], heading: &str, edit: &BlockEdit) -> Result<String> {
    let lines: Vec<_> = readme.split_inclusive('\n').collect();
    let prose = Prose::of(&lines);
    let Some(Range { start, end }) = find_block(&prose.lines, markers)? else {
        if let Some(line) = prose.unclosed_fence {
            bail!("the code fence on line {line} is never closed; close it and race again");
        }
        let [begin, end] = markers;
        let gap = if readme.is_empty() || readme.ends_with('\n') { "" } else { "\n" };
        let section = with_line_ends_of(readme, format!("{gap}\n## {heading}\n\n{begin}\n{end}\n"));
        return edit_block(&format!("{readme}{section}"), markers, heading, edit);
    };
    let newline = with_line_ends_of(lines[start - 1], "\n".to_owned());
    let block = edit(&lines[start..end], &prose.lines[start..end], &newline)?;
    Ok(lines[..start].concat() + &block + &lines[end..].concat())
}

fn update_timings(readme: &str, rows: &[(PuzzleId, String)], info: &ReadmeInfo) -> Result<String> {
    // Don't update the "Last timed on" line if nothing was timed.
    if rows.is_empty() {
        return Ok(readme.to_owned());
    }
    edit_block(readme, TIMINGS_MARKERS, "Timings", &|lines, prose, newline| {
        let mut items = parse_block(lines, prose);
        ensure_tables_are_safe_to_edit(&items)?;
        for (id, row) in rows {
            table_for(id, &mut items).set_row(id, row, info);
        }
        Ok(render_block(items, info, newline))
    })
}

/// Splits the block into tables and other lines. Drops the generated notes, which are rewritten.
fn parse_block(lines: &[&str], prose: &[&str]) -> Vec<BlockItem> {
    let mut items = Vec::new();
    let mut start = 0;
    for run in prose.chunk_by(|line, next| line.starts_with('|') && next.starts_with('|')) {
        let tables = YearTable::parse_all(run);
        if is_generated_note(run[0].trim_end()) {
            items.pop_if(|last| matches!(last, BlockItem::Line(line) if line.trim().is_empty()));
        } else if !tables.is_empty() {
            items.extend(tables.into_iter().map(BlockItem::Table));
        } else if !run.iter().map(|line| line.trim_end()).eq(HEADER) {
            items.extend(
                lines[start..][..run.len()].iter().map(|&line| BlockItem::Line(line.to_owned())),
            );
        }
        start += run.len();
    }
    items
}

/// Whether tinsel generated this note. A note that the user has extended does not count.
fn is_generated_note(line: &str) -> bool {
    let version = line.rsplit_once(", with rustc").map(|(_, version)| version.trim());
    line == SINGLE_RUN_NOTE
        || (line.starts_with(LAST_TIMED) && version.is_some_and(|version| !version.contains(' ')))
}

/// Rejects a merge conflict, changed columns, or a year with two tables (one may be the user's).
fn ensure_tables_are_safe_to_edit(items: &[BlockItem]) -> Result<()> {
    let mut events = Vec::new();
    for item in items {
        match item {
            BlockItem::Line(line) => {
                ensure!(!line.starts_with("<<<<<<<"), "it has a merge conflict")
            }
            BlockItem::Table(table @ YearTable { event, .. }) => {
                ensure!(
                    table.has_usual_columns(),
                    "the {} table has custom content in its first six columns; move your own \
                     columns after Total",
                    event.name()
                );
                ensure!(
                    !events.contains(event),
                    "there are two timings tables for {}; merge them, or move one outside the \
                     tinsel markers",
                    event.name()
                );
                events.push(*event);
            }
        }
    }
    Ok(())
}

/// Returns the table for the day's year, inserting it if necessary.
fn table_for<'a>(id: &PuzzleId, items: &'a mut Vec<BlockItem>) -> &'a mut YearTable {
    let event = Event::of(id);
    let find_last_table = |test: &dyn Fn(&YearTable) -> bool| {
        items.iter().rposition(|item| matches!(item, BlockItem::Table(table) if test(table)))
    };
    let index = match find_last_table(&|table| table.event == event) {
        Some(index) => index,
        None => {
            let index = match find_last_table(&|table| table.event < event) {
                Some(earlier) => earlier + 1,
                None => start_of_first_year(items),
            };
            items.insert(index, BlockItem::Table(YearTable::new(event)));
            index
        }
    };
    match &mut items[index] {
        BlockItem::Table(table) => table,
        BlockItem::Line(_) => unreachable!("a table was looked for"),
    }
}

/// Returns the index of the first table or its heading, or the end if there is no table.
fn start_of_first_year(items: &[BlockItem]) -> usize {
    for (index, item) in items.iter().enumerate() {
        if let BlockItem::Table(table) = item {
            return find_heading(table.event, &items[..index]).unwrap_or(index);
        }
    }
    items.len()
}

/// Finds any heading that contains the event's name, because the user may have reworded it.
fn find_heading(event: Event, items: &[BlockItem]) -> Option<usize> {
    items.iter().position(|item| match item {
        BlockItem::Line(line) => line.starts_with('#') && line.contains(&event.name()),
        BlockItem::Table(_) => false,
    })
}

fn render_block(items: Vec<BlockItem>, info: &ReadmeInfo, newline: &str) -> String {
    let mut missing_headings = Vec::new();
    for item in &items {
        if let BlockItem::Table(table) = item
            && find_heading(table.event, &items).is_none()
        {
            missing_headings.push(table.event);
        }
    }

    let mut text = String::new();
    // Without a blank line, Markdown would merge a table or a note with the text before it.
    let push_paragraph = |text: &mut String, paragraph: &str| {
        if text.lines().last().is_some_and(|line| !line.trim().is_empty()) {
            *text += newline;
        }
        *text += &(paragraph.replace('\n', newline) + newline);
    };
    let mut follows_table = false;
    let mut needs_footnote = false;
    for item in items {
        match item {
            BlockItem::Line(line) => {
                if follows_table && !line.trim().is_empty() {
                    text += newline;
                }
                text += &line;
                follows_table = false;
            }
            BlockItem::Table(table) => {
                if missing_headings.contains(&table.event) {
                    push_paragraph(&mut text, &format!("### {}", table.event.name()));
                }
                let markdown = table.lines(info).join("\n");
                needs_footnote |= markdown.contains(&format!("s {} |", rows::SINGLE_RUN_MARK));
                push_paragraph(&mut text, &markdown);
                follows_table = true;
            }
        }
    }
    if needs_footnote {
        push_paragraph(&mut text, SINGLE_RUN_NOTE);
    }
    push_paragraph(&mut text, &format!("{LAST_TIMED}{}.", info.conditions()));
    text
}
