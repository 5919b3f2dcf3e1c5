//! The times of several days' `main`, as one table, alone or beside other sides.

use owo_colors::OwoColorize;

use super::figures::{bar, reading_cell, spread_cell, sum};
use super::table::{Column, Table};
use super::{cells, comparison, group, standings, verdict};
use crate::base::text::one_line;
use crate::race::results::DayRace;
use crate::race::scores::scores;
use crate::race::stats::Gap;

const BAR_WIDTH: usize = 10;

pub fn render(days: &[DayRace], width: Option<usize>) -> String {
    let scores = scores(days);
    let mut lines = vec![match &scores[..] {
        [_] => table(days).render(width),
        [_, other] => comparison::render(days, &other.side, width),
        _ => group::render(days, &scores, width),
    }];
    for day in days {
        for race in &day.races {
            let race_name = cells::parts(race.parts).to_lowercase();
            for change in &race.comparisons {
                let is_clear = matches!(change.ratio.gap, Gap::Slower | Gap::Faster);
                // The table has `main`, and these lines are for its rivals.
                if is_clear
                    && !change.is_of_sides
                    && let Some(sentence) = verdict::change(change)
                {
                    lines.push(format!("{}, {race_name}: {sentence}", day.id));
                }
            }
        }
    }
    lines.join("\n")
}

fn table(days: &[DayRace]) -> Table {
    let mut table = Table::new([
        Column::left("day"),
        Column::left("title").optional(2),
        Column::right("parse"),
        Column::right("part 1"),
        Column::right("part 2"),
        Column::right("total"),
        Column::right("spread"),
        Column::right("share"),
        Column::left("").optional(1),
        Column::left("").cuttable(),
    ]);
    let totals = totals(days);
    let [.., all_days_ns] = totals;
    for day in days {
        let timings = day.timings();
        let mut row = vec![day.id.to_string(), day.title.clone().unwrap_or_default()];
        row.extend(timings.columns().map(reading_cell));
        row.push(spread_cell(timings.spread, timings.total));
        if let Some(ns) = timings.total {
            let share = ns / all_days_ns.unwrap_or(0.0).max(1.0);
            row.extend([format!("{:.1}%", 100.0 * share), bar(share, BAR_WIDTH)]);
        } else {
            row.extend([String::new(), String::new()]);
        }
        row.push(remarks(day));
        table.row(row);
    }
    let mut row = vec!["total".bold().to_string(), String::new()];
    row.extend(totals.map(reading_cell));
    table.row(row);
    table
}

/// The sum of each column, over the days that have a total.
pub(super) fn totals(days: &[DayRace]) -> [Option<f64>; 4] {
    let mut totals = [None; 4];
    for timings in days.iter().map(DayRace::timings).filter(|it| it.total.is_some()) {
        for (total, ns) in totals.iter_mut().zip(timings.columns()) {
            *total = sum([*total, ns]);
        }
    }
    totals
}

fn remarks(day: &DayRace) -> String {
    let mut remarks = Vec::new();
    remarks.extend(standings::failures(day));
    if day.is_on_sample() {
        remarks.push("sample".yellow().to_string());
    }
    if day.timings().ran_once.contains(&true) {
        remarks.push("ran once".to_owned());
    }
    if let Some(race) = day.races.last()
        && let Some(winner) = race.winner()
        && !race.standings[0].entry.is_first_of_side
    {
        remarks.push(format!("{} is faster", one_line(winner)));
    }
    remarks.join(", ")
}
