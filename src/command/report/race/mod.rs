//! Formats race results for the terminal. This file has the warnings, errors and shared cell text.

pub mod day;
pub mod days;
mod detail;
pub mod verdict;

use owo_colors::OwoColorize;

use super::cells;
use super::figures::reading;
use crate::base::terminal::Line;
use crate::base::text::{counted, one_line};
use crate::opponent::SideKind;
use crate::race::results::{FaultKind, Ranked, Uncompared, Unranked};
use crate::race::scoreboard::{Cell, DayScore, Scoreboard, SideScore};

/// The marks that follow a time, or any of the times in a table.
#[derive(Clone, Copy, Default)]
pub struct Marks {
    start_up: bool,
    saved: bool,
}

impl Marks {
    pub fn of<'a>(times: impl IntoIterator<Item = &'a Ranked>) -> Self {
        let mut marks = Self::default();
        for Ranked { entrant, .. } in times {
            marks.start_up |= entrant.is_program();
            marks.saved |= entrant.is_saved;
        }
        marks
    }

    pub fn of_sides<'a>(scores: impl IntoIterator<Item = &'a SideScore>) -> Self {
        let mut marks = Self::default();
        for score in scores {
            marks.start_up |= score.includes_start_up;
            marks.saved |= score.includes_saved_time;
        }
        marks
    }

    /// Only programs have saved times, so `‡` never appears alone.
    pub fn symbols(self) -> &'static str {
        match (self.start_up, self.saved) {
            (_, true) => "*‡",
            (true, false) => "*",
            (false, false) => "",
        }
    }

    pub fn footnote(self) -> Option<&'static str> {
        match (self.start_up, self.saved) {
            (_, true) => Some("* includes start-up; ‡ saved from an earlier race"),
            (true, false) => Some("* includes start-up"),
            (false, false) => None,
        }
    }
}

pub fn messages(board: &Scoreboard) -> Vec<Line> {
    let mut lines = Vec::new();
    for line in board.days.iter().flat_map(messages_of_day) {
        // The same message often comes from several races or days.
        if !lines.contains(&line) {
            lines.push(line);
        }
    }
    lines
}

fn messages_of_day(day: &DayScore) -> Vec<Line> {
    let (results, id) = (day.results, &day.results.id);
    let warning = |text: String| Line::Warning(one_line(&format!("{id}: {text}")));
    let mut lines: Vec<_> = results.notes.iter().cloned().map(Line::Note).collect();
    for race in day.deciding.iter().chain(&day.notable) {
        lines.extend(race.caveats.iter().map(verdict::caveat).map(warning));
    }
    for race in &results.races {
        // A friend is not expected to have every day, or the user's rivals.
        for Uncompared { name, against, reason } in &race.uncompared {
            if against.kind == SideKind::Revision {
                lines.push(warning(format!(
                    "{name} was not compared with {}: {reason}",
                    against.name
                )));
            }
        }
    }
    for other in results.others.iter().filter(|other| other.side.is_foreign()) {
        if let Some(skip_reason) = &other.skip_reason {
            lines.push(warning(format!("{} cannot run: {skip_reason}", other.side.name)));
        }
    }
    for problem in &results.problems {
        lines.push(Line::Error(format!("{id}: {problem}")));
    }
    for Unranked { entrant, fault } in results.races.iter().flat_map(|race| &race.unranked) {
        lines.push(Line::Error(format!("{id}: {} is not ranked: {}", entrant.label, fault.reason)));
    }
    lines
}

/// Formats an entrant's total time, followed by its marks.
pub fn marked_time(ranked: &Ranked) -> String {
    reading(ranked.breakdown.total) + Marks::of([ranked]).symbols()
}

/// Returns text without colours.
pub fn cell_text(cell: Cell) -> String {
    match cell {
        Cell::Time(ranked) => marked_time(ranked),
        Cell::Fault(kind) => console::strip_ansi_codes(&fault_label(kind)).into_owned(),
        Cell::CannotRun => "✗ cannot run".to_owned(),
        Cell::OnePart => "one part".to_owned(),
        Cell::Absent => String::new(),
    }
}

pub fn total_text(score: &SideScore) -> String {
    let mark = Marks::of_sides([score]).symbols();
    score.total_ns.map(|ns| reading(ns) + mark).unwrap_or_default()
}

pub fn shared_days_text(board: &Scoreboard) -> String {
    // A side with no time at all is left out of the totals.
    let days = counted(board.shared_days, "day");
    if board.sides.iter().all(|score| score.days > 0) {
        format!("of {days} that all finished")
    } else {
        format!("of {days}")
    }
}

fn fault_label(kind: FaultKind) -> String {
    let words = match kind {
        FaultKind::Failed(kind) => return cells::failure_label(kind),
        FaultKind::Disputed => return "? disputed".yellow().to_string(),
        FaultKind::Wrong | FaultKind::FailsExample => "wrong",
        FaultKind::Outvoted => "outvoted",
        FaultKind::DiffersWhenTimed => "unstable",
    };
    format!("✗ {words}").red().to_string()
}
