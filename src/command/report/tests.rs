//! The terminal's tables, at 80 and at 120 columns. `cargo insta review` updates the snapshots.

use tinsel::Part;
use tinsel::internal::Parts;

use super::{board, race_table, run_table, standings};
use crate::base::terminal::Line;
use crate::process::{Failure, FailureKind, Outcome};
use crate::puzzle::Date;
use crate::race::rank::tests::{measured, others, py, rank, steady};
use crate::race::results::{DayRace, Span};
use crate::run::results::{DayResult, ExampleResult, Origin, PartResult, Verdict};
use crate::site::board::Board;
use crate::store::Source;

/// What `render` gives at both widths, without its colours. No line of a table may be too long.
fn at_both_widths(render: impl Fn(Option<usize>) -> String) -> String {
    let mut text = String::new();
    for width in [80, 120] {
        let plain = console::strip_ansi_codes(&render(Some(width))).into_owned();
        for line in plain.lines().filter(|line| !line.ends_with('.')) {
            assert!(console::measure_text_width(line) <= width, "{line}");
        }
        text += &format!("{width:─^width$}\n{plain}\n");
    }
    text
}

fn cached() -> Option<Origin> {
    Some(Origin { source: Source::Cache, place: "inputs/2021/day01.txt".to_owned() })
}

fn day_result(day: u8, title: &str, outcomes: [Outcome; 2]) -> DayResult {
    let mut result = DayResult::new(Date { year: 2021, day }.into(), Some(title.to_owned()));
    result.origin = cached();
    result.parse_ns = Some(41_000);
    for (part, outcome) in Parts::Both.iter().zip(outcomes) {
        result.parts.push(PartResult::unjudged(part, "main", outcome));
    }
    let passed = PartResult::unjudged(Part::One, "main", Outcome::solved("7", 1));
    let passed = PartResult { verdict: Verdict::Right, ..passed };
    result.examples.push(ExampleResult::new(1, false, passed));
    result
}

fn day_race(day: u8, title: &str, main_ns: f64) -> DayRace {
    let mut race = measured([
        steady("main", main_ns).parser(9e3).hot(main_ns / 3.0).allocating(11),
        steady("main@HEAD", 1.5 * main_ns).parser(9e3).hot(main_ns / 2.0).allocating(12),
        steady("vectorised-by-hand", 20e3).hot(800.0).allocating(0),
    ]);
    race.others = others(&["HEAD"]);
    let (id, title) = (Date { year: 2021, day }.into(), Some(title.to_owned()));
    DayRace {
        id,
        title,
        origin: cached(),
        others: race.others.clone(),
        races: vec![rank(race)],
        problems: Vec::new(),
    }
}

#[test]
fn several_days_of_a_run() {
    let panic = Outcome::Failed(Failure::new(FailureKind::Panic, "no elf"));
    let long = Outcome::solved(&"ab,cd,ef,".repeat(9), 2_500_000);
    let mut days = [
        day_result(1, "Sleigh Bells", [Outcome::solved("1234", 900), Outcome::Unsolved]),
        day_result(2, "A Party With A Very Long Name", [panic, long]),
    ];
    days[0].parts[0].verdict = Verdict::Wrong("expected 1243".to_owned());
    insta::assert_snapshot!(at_both_widths(|width| {
        let mut text = String::new();
        for line in run_table::lines(&days, width) {
            if let Line::Result(line) = line {
                text += &(line + "\n");
            }
        }
        text
    }));
}

#[test]
fn one_race() {
    let day = day_race(1, "Sleigh Bells", 60e3);
    insta::assert_snapshot!(at_both_widths(|width| standings::render_day(&day, width)));
}

#[test]
fn several_days_against_another_side() {
    let mut days = [1, 2, 3].map(|day| day_race(day, "Sleigh Bells", 4e5 * f64::from(day)));
    days[1].races[0].comparisons.clear();
    insta::assert_snapshot!(at_both_widths(|width| race_table::render(&days, width)));
}

#[test]
fn several_days_of_races() {
    let mut days =
        [day_race(1, "Sleigh Bells", 12e3), day_race(2, "A Party With A Long Name", 3e6)];
    for day in &mut days {
        day.others.clear();
        day.races[0].standings.retain(|standing| standing.entry.name != "main@HEAD");
    }
    insta::assert_snapshot!(at_both_widths(|width| race_table::render(&days, width)));
}

#[test]
fn a_lone_solution() {
    let mut threaded = steady("main", 8e6).stalls(2, 1.5).parser(9e3);
    threaded.cpu = vec![3.1e7];
    let mut races = Vec::new();
    for (parts, samples) in [
        (Parts::Only(Part::One), steady("main", 260.0).parser(9e3).hot(31.0).allocating(2)),
        (Parts::Only(Part::Two), threaded.clone()),
        (Parts::Both, threaded),
    ] {
        let mut race = measured([samples]);
        (race.parts, race.span) = (parts, Span::WithoutParsing);
        races.push(rank(race));
    }
    let day = DayRace { races, ..day_race(1, "Sleigh Bells", 1.0) };
    insta::assert_snapshot!(at_both_widths(|width| standings::render_day(&day, width)));
}

#[test]
fn a_group() {
    let of = |name, ns: f64| steady(name, ns).process(ns + 2e6);
    let all = [
        vec![of("main", 2.1e6), of("main@bob", 5.7e6), py(1.4e9)],
        vec![of("main", 9.8e4), of("main@bob", 2.5e3), py(3.1e8)],
        vec![steady("main", 1.2e6), steady("main@bob", 1.22e6)],
        vec![of("main", 1e6), py(2e7)],
    ];
    let mut days = Vec::new();
    for (timed, day) in all.into_iter().zip(1..) {
        let races = vec![rank(measured(timed))];
        days.push(DayRace {
            races,
            others: others(&["bob", "py"]),
            ..day_race(day, "Sleigh Bells", 1.0)
        });
    }
    days[3].others[0].obstacle = Some("it cannot run".to_owned());
    insta::assert_snapshot!(at_both_widths(|width| {
        race_table::render(&days, width) + "\n\n" + &standings::render_day(&days[1], width)
    }));
}

#[test]
fn a_leaderboard() {
    let json = r#"{"members": {"1": {"id": 1, "stars": 3, "local_score": 9,
        "name": "A member whose name goes on and on, for longer than any terminal would like",
        "completion_day_level": {"3": {"1": {"get_star_ts": 1638600000}},
            "1": {"1": {"get_star_ts": 1638334865}, "2": {"get_star_ts": 1638338400}}}}}}"#;
    let (members, first_day) = (Board::parse(json).unwrap(), Date { year: 2021, day: 1 });
    insta::assert_snapshot!(at_both_widths(|width| {
        board::of_year(&members, 25, width) + "\n" + &board::of_day(&members, first_day, width)
    }));
}
