//! The standings of one day's races, and the doubts about them.

use owo_colors::OwoColorize;
use tinsel::internal::Parts;

use super::cells;
use super::figures::{
    bar, bytes, factor, interval, reading, reading_cell, relation, spread_cell, time_cell,
};
use super::table::{Column, Table};
use super::verdict::{caveats, change, sentence, shared_parser_ns};
use crate::base::terminal::Line;
use crate::base::text::{counted, one_line};
use crate::race::results::{Basis, DayRace, FaultKind, Figures, Placing, Race, Span, Uncompared};
use crate::race::stats::Gap;

const BAR_WIDTH: usize = 10;

pub fn render_day(day: &DayRace, width: Option<usize>) -> String {
    let mut text = cells::titled(&day.id, day.title.as_deref()).bold().to_string();
    if let Some(origin) = &day.origin {
        text += &format!(", on {}", cells::provenance(origin));
    }
    if day.races.is_empty() && day.problems.is_empty() {
        text += "\n  No part is solved yet.";
    }
    for race in &day.races {
        text += &format!("\n\n{}", render(race, width));
    }
    text
}

pub fn render(race: &Race, width: Option<usize>) -> String {
    let mut lines = vec![format!("{}  {}", name(race).bold(), terms(race).dimmed())];
    lines.push(table(race).render(width));
    if race.standings.len() > 1 {
        lines.push(format!("  {}", sentence(race).bold()));
    }
    for remark in remarks(race) {
        lines.push(format!("  {}", one_line(&remark).yellow()));
    }
    for change in race.comparisons.iter().filter_map(change) {
        lines.push(format!("  {change}"));
    }
    lines.join("\n")
}

/// What was not alike or not compared, and why entrants got no rank.
pub fn doubts(days: &[DayRace]) -> Vec<Line> {
    let mut lines = Vec::new();
    for line in days.iter().flat_map(doubts_of_day) {
        // The three races of a day often share a doubt, and all days share some.
        if !lines.contains(&line) {
            lines.push(line);
        }
    }
    lines
}

fn doubts_of_day(day: &DayRace) -> Vec<Line> {
    let id = &day.id;
    let mut lines = Vec::new();
    for race in &day.races {
        lines.extend(race.notes.iter().cloned().map(Line::Note));
        // The sentence says these too, but a table of several days has none.
        lines.extend(caveats(race).iter().map(|it| Line::Warning(format!("{id}: {it}"))));
        for Uncompared { name, against, reason } in &race.uncompared {
            lines.push(Line::Warning(format!(
                "{id}: {name} was not compared with {against}: {reason}"
            )));
        }
    }
    for problem in &day.problems {
        lines.push(Line::Error(format!("{id}: {problem}")));
    }
    for race in &day.races {
        for standing in &race.standings {
            if let Some(fault) = standing.fault() {
                let name = &standing.entry.name;
                lines.push(Line::Error(format!("{id}: {name} gets no rank: {}", fault.reason)));
            }
        }
    }
    lines
}

pub fn name(race: &Race) -> String {
    match race.parts {
        Parts::Only(part) => format!("Part {part}"),
        Parts::Both => "Both parts".to_owned(),
    }
}

/// What was timed, and how often.
fn terms(race: &Race) -> String {
    if race.ranked().is_empty() {
        return "nothing was ranked".to_owned();
    }
    let span = match shared_parser_ns(race) {
        Some(ns) => format!("without the shared parser's {}", reading(ns)),
        None if race.span == Span::Process => "whole process against whole process".to_owned(),
        None => "parsing included".to_owned(),
    };
    let basis = if race.basis == Basis::Hot { ", ranked hot" } else { "" };
    format!("{}, {span}{basis}", counted(race.rounds, "round"))
}

fn table(race: &Race) -> Table {
    let mut table = Table::new([
        Column::left("").cuttable(),
        Column::right(if race.span == Span::Process { "process" } else { "first call" }),
        Column::right("spread"),
        Column::right("parse").optional(3),
        Column::right("hot"),
        Column::right("ratio"),
        Column::left(""),
        Column::left("").optional(1),
        Column::right("allocs").optional(2),
        Column::right("peak").optional(2),
    ]);
    for (place, standing) in race.standings.iter().enumerate() {
        let name = one_line(&standing.entry.name);
        match &standing.placing {
            Placing::Ranked(figures) => table.row(ranked_row(race, place, name, figures)),
            Placing::Unranked(fault) if fault.kind == FaultKind::Disputed => {
                table.row([name, fault_label(fault.kind)]);
            }
            Placing::Unranked(fault) => {
                table.row([name.red().to_string(), fault_label(fault.kind)])
            }
        }
    }
    table.indented(2)
}

fn ranked_row(race: &Race, place: usize, name: String, figures: &Figures) -> Vec<String> {
    let is_winner = place == 0 && race.winner().is_some();
    let highlight = |text: String| if is_winner { text.green().bold().to_string() } else { text };
    let parse_ns = if race.includes_parse() { figures.parse_ns } else { None };

    let ranked = race.ranked();
    // Where there are others, the ratio's interval says more.
    let spread = if ranked.len() == 1 { figures.spread() } else { None };
    let first_ns = Some(figures.first_ns);
    let mut row = vec![highlight(name), reading_cell(first_ns), spread_cell(spread, first_ns)];
    row.extend([reading_cell(parse_ns), time_cell(figures.hot_ns)]);
    if ranked.len() > 1 {
        let slowest = ranked.iter().map(|(_, other)| other.ratio.middle).fold(1.0, f64::max);
        row.push(match figures.ratio.gap {
            _ if place == 0 => String::new(),
            Gap::Slower => relation(figures.ratio.middle),
            _ => factor(figures.ratio.middle),
        });
        row.push(if place == 0 {
            String::new()
        } else {
            interval(figures.ratio).dimmed().to_string()
        });
        row.push(highlight(bar(figures.ratio.middle / slowest, BAR_WIDTH)));
    } else {
        row.extend([String::new(), String::new(), String::new()]);
    }
    if let Some(heap) = figures.heap {
        row.extend([heap.allocations.to_string(), bytes(heap.peak_bytes)]);
    }
    row
}

fn fault_label(kind: FaultKind) -> String {
    let words = match kind {
        FaultKind::Failed(kind) => return cells::failure_label(kind),
        FaultKind::Disputed => return "? disputed".yellow().to_string(),
        FaultKind::Wrong => "wrong",
        FaultKind::FailsExample => "fails example",
        FaultKind::Outvoted => "outvoted",
        FaultKind::DiffersWhenTimed => "differs when timed",
    };
    format!("✗ {words}").red().to_string()
}

/// Sentences on the entrants whose figures are not like the others'.
fn remarks(race: &Race) -> Vec<String> {
    let mut remarks = Vec::new();
    if race.basis == Basis::Hot && race.ranked().len() > 1 {
        remarks.push("The quickest first calls are too short for the clock.".to_owned());
    }
    for (name, figures) in race.ranked() {
        if figures.ran_once {
            let how = if figures.has_checks { ", with overflow checks" } else { "" };
            remarks.push(format!("{name} ran once{how}: the budget allows no more."));
        } else if figures.basis != race.basis {
            remarks.push(format!("{name} is ranked on its first call, which is longer."));
        }
    }
    if let Some(name) = &race.hot_winner {
        remarks.push(format!("In a hot loop {name} wins, but a puzzle is solved only once."));
    }
    remarks
}
