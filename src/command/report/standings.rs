//! The standings of one day's races, and the doubts about them.

use owo_colors::OwoColorize;

use super::figures::{bar, bytes, factor, interval, reading, reading_cell, relation, time_cell};
use super::table::{Column, Table};
use super::verdict::{caveats, change, remarks, sentence, shared_parser_ns};
use super::{alone, cells};
use crate::base::terminal::Line;
use crate::base::text::{counted, one_line};
use crate::race::results::{Basis, DayRace, Entry, FaultKind, Figures, Placing, Race, Uncompared};
use crate::race::side::OtherSide;
use crate::race::stats::{Gap, Ratio};

const BAR_WIDTH: usize = 10;

pub fn render_day(day: &DayRace, width: Option<usize>) -> String {
    let mut text = cells::titled(&day.id, day.title.as_deref()).bold().to_string();
    if let Some(origin) = &day.origin {
        text += &format!(", on {}", cells::provenance(origin));
    }
    if day.races.is_empty() && day.problems.is_empty() {
        text += "\n  No part is solved yet.";
    }
    if let Some(table) = alone::render(day, width) {
        return format!("{text}\n\n{table}");
    }
    for race in &day.races {
        text += &format!("\n\n{}", render(race, width));
    }
    text
}

pub fn render(race: &Race, width: Option<usize>) -> String {
    let mut lines = vec![format!("{}  {}", cells::parts(race.parts).bold(), terms(race).dimmed())];
    lines.push(table(race).render(width));
    if race.standings.len() > 1 {
        lines.push(format!("  {}", sentence(race).bold()));
    }
    for remark in remarks(race) {
        lines.push(format!("  {}", one_line(&remark).yellow()));
    }
    for comparison in &race.comparisons {
        // The verdict has said this already.
        let is_said = race.standings.len() == 2 && comparison.against.is_foreign();
        if !is_said && let Some(change) = change(comparison) {
            lines.push(format!("  {change}"));
        }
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
            // Somebody else need not have every day, nor the user's rivals.
            if !against.is_foreign() {
                let label = &against.name;
                lines.push(Line::Warning(format!(
                    "{id}: {name} was not compared with {label}: {reason}"
                )));
            }
        }
    }
    for OtherSide { side, obstacle } in day.others.iter().filter(|it| it.side.is_foreign()) {
        if let Some(obstacle) = obstacle {
            lines.push(Line::Warning(one_line(&format!(
                "{id}: {} cannot enter: {obstacle}",
                side.name
            ))));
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

/// What was timed, and how often.
fn terms(race: &Race) -> String {
    if race.ranked().is_empty() {
        return "nothing was ranked".to_owned();
    }
    let span = match shared_parser_ns(race) {
        Some(ns) => format!("without the shared parser's {}", reading(ns)),
        None => "parsing included".to_owned(),
    };
    let basis = if race.basis == Basis::Hot { ", ranked hot" } else { "" };
    format!("{}, {span}{basis}", counted(race.rounds, "round"))
}

fn table(race: &Race) -> Table {
    let mut table = Table::new([
        Column::left("").cuttable(),
        Column::right("first call"),
        Column::right("parse").optional(3),
        Column::right("hot"),
        Column::right("ratio"),
        Column::left("").optional(4),
        Column::right("process"),
        Column::right("ratio"),
        Column::left("").optional(4),
        Column::right("cpu"),
        Column::left("").optional(1),
        Column::right("allocs").optional(2),
        Column::right("peak").optional(2),
    ]);
    for (place, standing) in race.standings.iter().enumerate() {
        let name = one_line(&standing.entry.name);
        match &standing.placing {
            Placing::Ranked(figures) => {
                table.row(ranked_row(race, place, &standing.entry, figures))
            }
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

fn ranked_row(race: &Race, place: usize, entry: &Entry, figures: &Figures) -> Vec<String> {
    let is_winner = place == 0 && race.winner().is_some();
    let highlight = |text: String| if is_winner { text.green().bold().to_string() } else { text };
    let parse_ns = if race.includes_parse() { figures.parse_ns } else { None };

    let ranked = race.ranked();
    let first_ns = if entry.side.is_command() { None } else { Some(figures.first_ns) };
    let name = highlight(one_line(&entry.name));
    let mut row = vec![name, reading_cell(first_ns)];
    row.extend([reading_cell(parse_ns), time_cell(figures.hot_ns)]);

    // A ratio stands beside the times that it is taken of, so that no column mixes two clocks.
    let is_by_process = figures.basis == Basis::Process;
    row.extend(ratio_cells(figures.ratio, place > 0 && !is_by_process));
    row.push(time_cell(figures.process_ns));
    row.extend(ratio_cells(figures.ratio, place > 0 && is_by_process));
    row.push(time_cell(figures.cpu_ns_of_threads()));
    let slowest = ranked.iter().map(|(_, other)| other.ratio.middle).fold(1.0, f64::max);
    let has_bars = ranked.len() > 1 && !race.has_commands();
    row.push(if has_bars {
        highlight(bar(figures.ratio.middle / slowest, BAR_WIDTH))
    } else {
        String::new()
    });
    if let Some(heap) = figures.heap {
        row.extend([heap.allocations.to_string(), bytes(heap.peak_bytes)]);
    }
    row
}

fn ratio_cells(ratio: Ratio, is_shown: bool) -> [String; 2] {
    if !is_shown {
        return Default::default();
    }
    let words =
        if ratio.gap == Gap::Slower { relation(ratio.middle) } else { factor(ratio.middle) };
    [words, interval(ratio).dimmed().to_string()]
}

pub fn fault_label(kind: FaultKind) -> String {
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

/// A remark on what has failed in a day, which names the entrants unless the user's `main` is one.
pub fn failures(day: &DayRace) -> Option<String> {
    if !day.has_failed() {
        return None;
    }
    let mut names = Vec::new();
    for standing in day.races.iter().flat_map(|race| &race.standings) {
        let name = one_line(&standing.entry.name);
        if standing.fault().is_some() && !names.contains(&name) {
            names.push(name);
        }
    }
    if names.is_empty() || day.timings().total.is_none() {
        names = vec!["failed".to_owned()];
    }
    Some(format!("✗ {}", names.join(", ")).red().to_string())
}
