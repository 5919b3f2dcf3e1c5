//! Tests that every output format's ratios, totals and bars agree with the times that it shows.

use fastrand::Rng;
use serde_json::Value;

use super::chart::Chart;
use super::json::races::Races;
use super::markdown::{ReadmeInfo, update_readme};
use super::race::{day as one_day, day::Layout, days};
use crate::race::fixtures::*;
use crate::race::results::{DayRace, FaultKind};
use crate::race::scoreboard::Scoreboard;

/// A day on which each side is a worker, a program, wrong or absent, with times from 2 µs to 30 s.
fn random_day(number: u8, rng: &mut Rng) -> DayRace {
    let mut race = measured([]);
    for side in ["", "bob", "cy"] {
        let name = if side.is_empty() { "main".to_owned() } else { format!("main@{side}") };
        let ns = 10f64.powf(3.3 + 7.0 * rng.f64());
        let mut samples = match rng.u8(..10) {
            0 => {
                race.unranked.push(failed(&name, FaultKind::Wrong));
                continue;
            }
            1 if !side.is_empty() => continue,
            2..5 if !side.is_empty() => program(side, ns),
            _ => steady(&name, ns).with_phases(ns * (1.0 + rng.f64()), ns),
        };
        for call in &mut samples.first {
            call.parts = call.parts.map(|ns| ns * (1.0 + rng.f64().powi(4) * 3.0));
        }
        race.timed.push(samples.rounds(rng.usize(1..=30)));
    }
    day(number, &["bob", "cy"], [race])
}

fn times_ns_in(line: &str) -> Vec<f64> {
    let words: Vec<_> =
        line.split([' ', '*', '\\', '>', '<']).filter(|word| !word.is_empty()).collect();
    let mut times = Vec::new();
    for pair in words.windows(2) {
        if let Some(power) = ["ns", "µs", "ms", "s"].iter().position(|unit| *unit == pair[1]) {
            times.extend(pair[0].parse().map(|number: f64| number * 1000f64.powi(power as i32)));
        }
    }
    times
}

fn factor_in(line: &str) -> Option<f64> {
    line.split_once('×')?.0.rsplit(' ').next()?.parse().ok()
}

/// Times are rounded to three figures, and a factor to as few as two.
#[track_caller]
fn assert_close(shown: f64, computed: f64, tolerance: f64, context: &str) {
    assert!(
        (shown / computed - 1.0).abs() <= tolerance,
        "{shown} is not {computed} in:\n{context}"
    );
}

/// The total row must be the sum of the rows that have a time in each of its columns.
#[track_caller]
fn check_totals(table: &str) {
    let is_total = |line: &&str| line.contains("that all finished");
    let Some(totals) = table.lines().find(is_total).map(times_ns_in) else { return };
    let mut rows: Vec<_> =
        table.lines().filter(|line| line.contains("2021 day")).map(times_ns_in).collect();
    rows.retain(|row| row.len() == totals.len());
    for (column, &total) in totals.iter().enumerate() {
        assert_close(total, rows.iter().map(|row| row[column]).sum(), 0.011, table);
    }
}

fn check_day(table: &str) {
    let rows: Vec<_> = table
        .lines()
        .filter(|line| line.contains(['█', '▏', '▎', '▍', '▌', '▋', '▊', '▉']))
        .collect();
    let total_of = |row: &str| *times_ns_in(row).last().unwrap();
    for row in &rows {
        if let [parse, part1, part2, total] = times_ns_in(row)[..] {
            assert_close(total, parse + part1 + part2, 0.011, table);
        }
        if let Some(factor) = factor_in(row) {
            assert_close(factor, total_of(row) / total_of(rows[0]), 0.06, table);
        }
        let cells = 8.0 * total_of(row) / total_of(rows[rows.len() - 1]);
        assert!((row.matches('█').count() as f64 - cells).abs() < 1.1, "{table}");
    }
}

fn check_json(document: &Value) {
    for race in document["races"].as_array().unwrap() {
        let ns_of = |solution: &Value| solution["first_ns"].as_f64();
        let solutions = race["solutions"].as_array().unwrap();
        for solution in solutions.iter().filter(|solution| ns_of(solution).is_some()) {
            let computed = ns_of(solution).unwrap() / ns_of(&solutions[0]).unwrap();
            assert_close(solution["ratio"].as_f64().unwrap(), computed, 0.001, &race.to_string());
        }
    }
}

/// Asserts that each marker is at its time on the axis, and returns the chart's text, row by row.
fn check_chart(svg: &str) -> String {
    let attribute = |line: &str, start: &str| -> f64 {
        line.split_once(start).unwrap().1.split(['\'', ',']).next().unwrap().parse().unwrap()
    };
    let ticks: Vec<_> = svg.lines().filter(|line| line.contains("'middle'")).collect();
    let (left, first_ns) = (attribute(ticks[0], "x='"), times_ns_in(ticks[0])[0]);
    let decade = (attribute(ticks[ticks.len() - 1], "x='") - left) / (ticks.len() - 1) as f64;
    let mut text = String::new();
    for row in svg.split("<text x='8.0'").skip(1) {
        let cells: Vec<_> = row.lines().filter(|line| !line.contains("'middle'")).collect();
        text += &(cells.join(" ") + "\n");
        let markers = row.lines().filter(|line| line.contains("fill-opacity"));
        for (marker, ns) in markers.zip(times_ns_in(&cells.join(" "))) {
            let position = first_ns * 10f64.powf((attribute(marker, "d='M") - left) / decade);
            assert_close(ns, position, 0.02, svg);
        }
    }
    text
}

#[test]
fn every_ratio_total_and_bar_follows_from_the_times_shown() {
    let mut rng = Rng::with_seed(27);
    let plain = |text: String| console::strip_ansi_codes(&text).into_owned();
    for _ in 0..200 {
        let results: Vec<_> = (1..=5).map(|number| random_day(number, &mut rng)).collect();
        let board = &Scoreboard::new(&results);
        for day in &board.days {
            check_day(&plain(one_day::render(day, Layout::Summary, None)));
        }
        let table = plain(days::render(board, None));
        check_totals(&table);
        for line in table.lines().filter(|line| line.contains("faster than")) {
            let mut times = times_ns_in(line);
            times.sort_by(f64::total_cmp);
            assert_close(factor_in(line).unwrap(), times[1] / times[0], 0.06, &table);
        }
        let readme = update_readme("", board, &ReadmeInfo::default()).unwrap();
        check_totals(readme.split_once("## Scoreboard").unwrap().1);
        check_totals(&check_chart(&Chart::of_days(board, None).svg()));
        let json = Races { board, other_errors: &[], has_overflow_checks: false }.document();
        check_json(&serde_json::from_str(&json).unwrap());
    }
}
