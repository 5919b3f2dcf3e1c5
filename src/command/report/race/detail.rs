//! Formats every measurement of one race, for `--part` and `--verbose`.

use owo_colors::OwoColorize;

use super::{Marks, fault_label, verdict};
use crate::base::text::{counted, one_line};
use crate::race::results::{Race, Ranked, Span, Unranked};
use crate::race::stats::Gap;
use crate::report::cells;
use crate::report::figures::{bytes, factor, interval, reading, spread_cell, time_cell};
use crate::report::table::{Column, Table};

pub fn render(race: &Race, width: Option<usize>) -> String {
    let rounds = race.ranked.iter().map(|ranked| ranked.rounds).max().unwrap_or(0);
    let parsing = if race.span == Span::WithParsing { "with" } else { "without" };
    let subtitle = format!("{}, {parsing} parsing", counted(rounds, "round"));
    let mut lines = vec![format!("{}  {}", cells::parts(race.parts).bold(), subtitle.dimmed())];
    lines.push(table(race).render(width));
    if let Some(footnote) = Marks::of(&race.ranked).footnote() {
        lines.push(format!("  {}", footnote.dimmed()));
    }
    if race.entrants().count() > 1 {
        lines.push(format!("  {}", verdict::sentence(race).bold()));
    }
    if let Some(name) = &race.hot_winner {
        let name = one_line(name);
        lines.push(format!("  In a hot loop {name} wins, but a puzzle is solved only once."));
    }
    for comparison in &race.comparisons {
        lines.push(format!("  {}.", verdict::comparison(comparison)));
    }
    lines.join("\n")
}

fn table(race: &Race) -> Table {
    let mut table = Table::new([
        Column::left("").cuttable(),
        Column::right("first call"),
        Column::right("spread").optional(3),
        Column::right("hot"),
        Column::right("cpu").optional(2),
        Column::right("allocs").optional(4),
        Column::right("peak").optional(1),
        Column::right("ratio"),
        Column::left("").optional(5),
    ]);
    for (place, ranked) in race.ranked.iter().enumerate() {
        let Ranked { entrant, first_ns, heap, ratio, .. } = ranked;
        let mark = Marks::of([ranked]).symbols();
        // CPU time is shown only if threads make it longer than the wall time.
        let cpu_ns = ranked.cpu_ns.filter(|&ns| ns > 1.25 * first_ns + 5e5);
        let mut row = vec![
            one_line(&entrant.label),
            (reading(*first_ns) + mark).cyan().to_string(),
            spread_cell(ranked),
            time_cell(ranked.hot_ns),
            time_cell(cpu_ns),
            heap.map(|heap| heap.allocations.to_string()).unwrap_or_default(),
            heap.map(|heap| bytes(heap.peak_bytes)).unwrap_or_default(),
        ];
        if place > 0 {
            row.push(if ratio.gap == Gap::Slower {
                verdict::gap(*ratio)
            } else {
                factor(ratio.estimate)
            });
            row.extend(interval(*ratio).map(|range| range.dimmed().to_string()));
        }
        table.row(row);
    }
    for Unranked { entrant, fault } in &race.unranked {
        table.row([one_line(&entrant.label), fault_label(fault.kind)]);
    }
    table.indented(2)
}
