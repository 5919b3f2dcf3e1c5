//! The times of many days, for the terminal.

use owo_colors::OwoColorize;
use tinsel::internal::MAIN;

use super::figures::{bar, time_if};
use super::race;
use super::table::{Column, Table};
use crate::base::terminal;
use crate::base::text::one_line;
use crate::race::results::{DayRace, Timings};
use crate::race::stats::Gap;
use crate::store::Source;

pub fn print(days: &[DayRace]) {
    let mut table = Table::new([
        Column::left("day"),
        Column::left("title").optional(2),
        Column::right("parse"),
        Column::right("part 1"),
        Column::right("part 2"),
        Column::right("total"),
        Column::right("share"),
        Column::left("").optional(1),
        Column::left("").cuttable(),
    ]);
    let times: Vec<_> = days.iter().map(|day| columns(&day.timings())).collect();
    let sums = [0, 1, 2, 3]
        .map(|column| times.iter().filter_map(|row| row[column]).reduce(|sum, ns| sum + ns));
    let coloured = |ns| time_if(ns).cyan().to_string();
    for (day, row) in days.iter().zip(&times) {
        let share = row[3].zip(sums[3]).map(|(total, all)| total / all.max(1.0));
        let share = share
            .map(|share| [format!("{:.1}%", 100.0 * share), bar(share, 10)])
            .unwrap_or_default();
        let names = [day.id.to_string(), day.title.clone().unwrap_or_default()];
        table.row(
            names
                .into_iter()
                .chain(row.map(coloured))
                .chain(share)
                .chain([remarks(day)])
                .collect::<Vec<_>>(),
        );
    }
    table.row(
        ["total".bold().to_string(), String::new()]
            .into_iter()
            .chain(sums.map(coloured))
            .collect::<Vec<_>>(),
    );
    terminal::out(table.render(terminal::width()));

    for (day, race) in days.iter().flat_map(|day| day.races.iter().map(move |race| (day, race))) {
        for change in race
            .changes
            .iter()
            .filter(|change| matches!(change.ratio.gap(), Gap::Slower | Gap::Faster))
        {
            terminal::out(format!(
                "{}, {}: {}",
                day.id,
                race::name(race).to_lowercase(),
                super::verdict::change(change)
            ));
        }
    }
}

/// Parse, part 1, part 2 and total.
pub(super) fn columns(
    &Timings { parse, parts: [first, second], total, .. }: &Timings,
) -> [Option<f64>; 4] {
    [parse, first, second, total]
}

pub(super) fn is_on_sample(day: &DayRace) -> bool {
    day.origin.as_ref().is_some_and(|origin| origin.source == Source::Sample)
}

fn remarks(day: &DayRace) -> String {
    let rival = day.races.last().and_then(|race| race.winner()).filter(|&winner| winner != MAIN);
    let remarks = [
        day.has_failed().then(|| "✗ failed".red().to_string()),
        is_on_sample(day).then(|| "sample".yellow().to_string()),
        day.timings().ran_once.then(|| "ran once".to_owned()),
        rival.map(|winner| format!("{} is faster", one_line(winner))),
    ];
    remarks.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
