//! The blocks in a user's README: a table of timings for each year, and a scoreboard.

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
use crate::race::scoreboard::Scoreboard;
use prose::Prose;
use years::{Event, HEADER, YearTable};

const MARKERS: [&str; 2] = ["<!-- tinsel:begin -->", "<!-- tinsel:end -->"];
const SCOREBOARD_MARKERS: [&str; 2] =
    ["<!-- tinsel:scoreboard:begin -->", "<!-- tinsel:scoreboard:end -->"];
const FOOTNOTE: &str = "† This figure is from a single run.";
const LAST_TIMED: &str = "Last timed on ";

/// What the block says beside the times.
#[derive(Default)]
pub struct Publication {
    /// The path of each day's code, from the README's folder.
    pub code: BTreeMap<PuzzleId, String>,
    pub stars: BTreeMap<PuzzleId, u8>,
    pub date: String,
    pub machine: String,
    pub compiler: String,
    /// The user's name in git.
    pub author: Option<String>,
}

impl Publication {
    fn name_of(&self, side: &Side) -> String {
        match &self.author {
            Some(author) if side.is_own() => author.clone(),
            _ => side.heading(),
        }
    }

    fn conditions(&self) -> String {
        escaped(&format!("{}, on {}, with {}", self.date, self.machine, self.compiler))
    }
}

enum Piece {
    /// A line that is written back as it is, with its own line end.
    Line(String),
    Table(YearTable),
}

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

/// `readme` with the results of a race. The user's own lines stay, even in the block of timings.
pub fn with_results(readme: &str, board: &Scoreboard, publication: &Publication) -> Result<String> {
    let mut rows = Vec::new();
    for day in &board.days {
        if let Some(own) = day.own
            && !day.results.races.iter().any(Race::is_disputed)
        {
            rows.push((day.results.id.clone(), rows::of_day(day.results, own)));
        }
    }
    let readme = with_rows(readme, &rows, publication)?;
    if !board.sides.iter().any(|score| score.side.kind == SideKind::Friend && score.days > 0) {
        return Ok(readme);
    }
    edit_block(&readme, SCOREBOARD_MARKERS, "Scoreboard", &|_, _, newline| {
        Ok(scoreboard::render(board, publication).replace('\n', newline))
    })
}

/// Receives a block's lines, the same with code blanked out, and the block's line ending.
type BlockEdit<'a> = dyn Fn(&[&str], &[&str], &str) -> Result<String> + 'a;

/// Replaces the text between two markers. If there are none, a section is added at the end.
fn edit_block(readme: &str, markers: [&str; 2], heading: &str, edit: &BlockEdit) -> Result<String> {
    let lines: Vec<_> = readme.split_inclusive('\n').collect();
    let prose = Prose::of(&lines);
    let Some(Range { start, end }) = find_block(&prose.lines, markers)? else {
        if let Some(line) = prose.unclosed_fence {
            bail!("the code fence on line {line} is never closed, and would swallow the table");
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

fn with_rows(
    readme: &str,
    rows: &[(PuzzleId, String)],
    publication: &Publication,
) -> Result<String> {
    // The line that says when the days were timed must stay true.
    if rows.is_empty() {
        return Ok(readme.to_owned());
    }
    edit_block(readme, MARKERS, "Timings", &|lines, prose, newline| {
        let mut pieces = pieces_of(lines, prose);
        ensure_tables_are_safe_to_edit(&pieces)?;
        for (id, row) in rows {
            table_for(id, &mut pieces).put(id, row, publication);
        }
        Ok(written(pieces, publication, newline))
    })
}

/// Leaves out the notes under the tables, which are written anew.
fn pieces_of(lines: &[&str], prose: &[&str]) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for run in prose.chunk_by(|line, next| line.starts_with('|') && next.starts_with('|')) {
        let tables = YearTable::all_in(run);
        if is_note(run[0].trim_end()) {
            pieces.pop_if(|last| matches!(last, Piece::Line(line) if line.trim().is_empty()));
        } else if !tables.is_empty() {
            pieces.extend(tables.into_iter().map(Piece::Table));
        } else if !run.iter().map(|line| line.trim_end()).eq(HEADER) {
            pieces.extend(lines[start..][..run.len()].iter().map(|&it| Piece::Line(it.to_owned())));
        }
        start += run.len();
    }
    pieces
}

/// A note to which the user has added words is the user's line.
fn is_note(line: &str) -> bool {
    let version = line.rsplit_once(", with rustc").map(|(_, version)| version.trim());
    line == FOOTNOTE
        || (line.starts_with(LAST_TIMED) && version.is_some_and(|it| !it.contains(' ')))
}

/// A second table may be the user's copy, or the other side of a merge conflict.
fn ensure_tables_are_safe_to_edit(pieces: &[Piece]) -> Result<()> {
    let mut events = Vec::new();
    for piece in pieces {
        match piece {
            Piece::Line(line) => ensure!(!line.starts_with("<<<<<<<"), "it has a merge conflict"),
            Piece::Table(table @ YearTable { event, .. }) => {
                ensure!(
                    table.has_usual_columns(),
                    "its table of {} has other text where tinsel writes its six columns; move \
                     your own columns after Total",
                    event.name()
                );
                ensure!(
                    !events.contains(event),
                    "its block has two tables with times of {}; join them, or move one out of it",
                    event.name()
                );
                events.push(*event);
            }
        }
    }
    Ok(())
}

/// The table of the day's year, which is made if there is none.
fn table_for<'a>(id: &PuzzleId, pieces: &'a mut Vec<Piece>) -> &'a mut YearTable {
    let event = Event::of(id);
    let last_where = |test: &dyn Fn(&YearTable) -> bool| {
        pieces.iter().rposition(|piece| matches!(piece, Piece::Table(table) if test(table)))
    };
    let index = match last_where(&|it| it.event == event) {
        Some(index) => index,
        None => {
            let index = match last_where(&|it| it.event < event) {
                Some(earlier) => earlier + 1,
                None => start_of_first_year(pieces),
            };
            pieces.insert(index, Piece::Table(YearTable::new(event)));
            index
        }
    };
    match &mut pieces[index] {
        Piece::Table(table) => table,
        Piece::Line(_) => unreachable!("a table was looked for"),
    }
}

/// The place of the first table or of its heading, or else the end.
fn start_of_first_year(pieces: &[Piece]) -> usize {
    for (index, piece) in pieces.iter().enumerate() {
        if let Piece::Table(table) = piece {
            return heading_of(table.event, &pieces[..index]).unwrap_or(index);
        }
    }
    pieces.len()
}

/// The user may have worded it otherwise.
fn heading_of(event: Event, pieces: &[Piece]) -> Option<usize> {
    pieces.iter().position(|piece| match piece {
        Piece::Line(line) => line.starts_with('#') && line.contains(&event.name()),
        Piece::Table(_) => false,
    })
}

fn written(pieces: Vec<Piece>, publication: &Publication, newline: &str) -> String {
    let mut headless = Vec::new();
    for piece in &pieces {
        if let Piece::Table(table) = piece
            && heading_of(table.event, &pieces).is_none()
        {
            headless.push(table.event);
        }
    }

    let mut text = String::new();
    // A table or a note that touched other text would become one with it.
    let add_apart = |text: &mut String, paragraph: &str| {
        if text.lines().last().is_some_and(|line| !line.trim().is_empty()) {
            *text += newline;
        }
        *text += &(paragraph.replace('\n', newline) + newline);
    };
    let mut follows_table = false;
    let mut needs_footnote = false;
    for piece in pieces {
        match piece {
            Piece::Line(line) => {
                if follows_table && !line.trim().is_empty() {
                    text += newline;
                }
                text += &line;
                follows_table = false;
            }
            Piece::Table(table) => {
                if headless.contains(&table.event) {
                    add_apart(&mut text, &format!("### {}", table.event.name()));
                }
                let table = table.lines(publication).join("\n");
                needs_footnote |= table.contains(&format!("s {} |", rows::ONCE));
                add_apart(&mut text, &table);
                follows_table = true;
            }
        }
    }
    if needs_footnote {
        add_apart(&mut text, FOOTNOTE);
    }
    add_apart(&mut text, &format!("{LAST_TIMED}{}.", publication.conditions()));
    text
}
