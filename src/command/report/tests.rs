//! The terminal's tables, at 80 and at 120 columns. `cargo insta review` updates the snapshots.

use tinsel::Part;
use tinsel::internal::Parts;

use super::race::day::Layout;
use super::{board, race, run_table};
use crate::base::terminal::Line;
use crate::process::{Failure, FailureKind, Outcome};
use crate::puzzle::Date;
use crate::race::fixtures::*;
use crate::race::results::{DayRace, FaultKind};
use crate::race::samples::Measured;
use crate::race::scoreboard::Scoreboard;
use crate::run::results::{DayResult, ExampleResult, InputOrigin, PartResult, Verdict};
use crate::site::board::Board;
use crate::store::Source;

/// Renders at both widths without colours, and asserts that every table line fits.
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

fn cached() -> Option<InputOrigin> {
    Some(InputOrigin { source: Source::Cache, place: "inputs/2021/day01.txt".to_owned() })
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

fn one_day(results: DayRace, layout: fn() -> Layout) -> String {
    let results = [results];
    at_both_widths(|width| race::day::render(&Scoreboard::new(&results).days[0], layout(), width))
}

fn several_days(results: &[DayRace]) -> String {
    at_both_widths(|width| race::days::render(&Scoreboard::new(results), width))
}

fn with_rivals(number: u8, ns: f64) -> DayRace {
    let main = || steady("main", ns).with_phases(9e3, 2e3).hot(ns / 3.0).allocating(11);
    let both = measured([
        main(),
        steady("main@HEAD", 1.5 * ns).with_phases(9e3, 2e3).hot(ns / 2.0).allocating(12),
        steady("vectorised-by-hand", 20e3).one_pass().hot(800.0).allocating(0),
    ]);
    day(number, &["HEAD"], [part_one([steady("main", ns), steady("half", ns / 2.0)]), both])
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
    let [summary, detail] = [|| Layout::Summary, || Layout::Detail];
    insta::assert_snapshot!(
        one_day(with_rivals(1, 60e3), summary) + &one_day(with_rivals(1, 60e3), detail)
    );
}

#[test]
fn several_days_of_races() {
    let crash = vec![failed("main", FaultKind::Failed(FailureKind::Panic))];
    insta::assert_snapshot!(several_days(&[
        day(
            1,
            &[],
            [measured([steady("main", 12e3).with_phases(9e3, 400.0), steady("quick", 2e3)])]
        ),
        day(2, &[], [measured([steady("main", 3e9).with_phases(9e3, 1e6).rounds(1)])]),
        day(3, &[], [Measured { unranked: crash, ..measured([]) }]),
    ]));
}

#[test]
fn a_group() {
    let [main, bob] = ["main", "main@bob"].map(|name| move |ns| steady(name, ns));
    let unranked = vec![failed("main@bob", FaultKind::Failed(FailureKind::Timeout))];
    let group = ["bob", "py"];
    let mut days = vec![
        day(1, &group, [measured([main(2.1e6), bob(5.7e6), program("py", 27e9)])]),
        day(2, &group, [measured([main(9.8e4), bob(2.5e3), program("py", 3.1e8)])]),
        day(3, &group, [measured([main(1.2e6), bob(1.22e6)])]),
        day(4, &group, [measured([main(1e6), program("py", 1.5e6)])]),
        day(
            5,
            &group,
            [part_one([main(1e3)]), Measured { unranked, ..measured([program("py", 2e7)]) }],
        ),
    ];
    days[3].others[0].skip_reason = Some("it does not build".to_owned());
    insta::assert_snapshot!(several_days(&days) + &one_day(days.remove(4), || Layout::Summary));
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
