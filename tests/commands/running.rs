//! Tests building and running days, including days that fail.

use std::fs::{self, File};
use std::process::Stdio;
use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::Value;

use crate::support::Sandbox;

#[test]
fn crashing_part_is_labelled_and_stops_nothing_else() {
    let sandbox = Sandbox::optimised_project();
    let failures = [
        "None::<u8>.expect(\"no elf\")",
        "std::process::abort(); 1",
        "std::process::exit(0); 1",
        "input.text().parse::<u8>()?",
    ];
    for (failure, day) in failures.iter().zip(1..) {
        sandbox.day(day, [failure, "2"]);
        sandbox.input(day, "x");
    }
    let output = sandbox.run("--json").fails_with("no elf\n  at days/y2021/day01.rs:7");
    assert_eq!(output.parts("status"), "panic solved crash solved crash solved error solved");
    output
        .has("2021 day 2, part 1: it ")
        .has("exited with code 0")
        .has("invalid digit found in string\n  at days/y2021/day04.rs:7");
    sandbox.run("--day 1,3").fails_with("2 of 2 days failed").has("2021 day 3, part 1: ✗ crash");

    // A time limit on the other days would be flaky on a busy machine.
    sandbox.day(5, ["loop { std::thread::park() } 1", "2"]);
    sandbox.input(5, "x");
    assert_eq!(
        sandbox.run("--day 5 --json --timeout 3").exits(1).parts("status"),
        "timeout solved"
    );
}

#[test]
fn an_endless_recursion_is_a_crash() {
    let sandbox = Sandbox::optimised_project();
    let endless = "fn deep(n: u64) -> u64 { std::hint::black_box(&[n; 512]); \
        deep(n + 1) ^ deep(n + 2) } deep(0)";
    sandbox.day(1, [endless, "2"]);
    sandbox.input(1, "x");
    let output = sandbox.run("--day 1 --json").fails_with("overflowed its stack");
    assert_eq!(output.parts("status"), "crash solved");
    if cfg!(unix) {
        output.has("stack overflow");
    }
}

/// Part 1 recurses deeply, and part 2 overflows inside the standard library.
fn with_deep_and_overflowing_day() -> Sandbox {
    let sandbox = Sandbox::optimised_project();
    let deep = "fn deep(n: u64) -> u64 { let frame = [n; 64]; if n == 0 { 0 } else { deep(n - 1) \
        + std::hint::black_box(&frame)[0] / n } } deep(200_000)";
    sandbox.day(1, [deep, "input.lines_as::<u32>()?.iter().sum::<u32>()"]);
    sandbox.input(1, "4294967295\n3");
    sandbox
}

#[test]
fn deep_recursion_works_and_overflow_panics() {
    let sandbox = with_deep_and_overflowing_day();
    let output = sandbox.run("--day 1 --json").fails_with("attempt to add with overflow");
    assert_eq!(output.parts("answer"), "200000 -");
    assert_eq!(sandbox.run("--day 1 --json --unchecked --part 2").ok().parts("answer"), "2");
}

#[test]
fn an_overflow_is_traced_to_the_days_own_line() {
    let sandbox = with_deep_and_overflowing_day();
    sandbox.run("--day 1").fails_with("overflow\n  at days/y2021/day01.rs:8");
}

#[test]
fn broken_day_blocks_only_its_dependents() {
    let sandbox = Sandbox::project();
    for day in 1..=9 {
        sandbox.input(day, "x");
    }
    // Days 3 and 4 compile, and use helpers and each other.
    sandbox
        .write("days/common/mod.rs", "pub(crate) fn three() -> u8 { 3 }\nfn for_another_day() {}");
    sandbox.write("days/y2021/machine.rs", "pub const FOUR: u8 = 4;");
    sandbox.day(3, ["crate::common::three() /* like day09 */", "super::day04::Day04::TITLE"]);
    sandbox.day(4, ["super::machine::FOUR", "4"]);
    // Day 6 uses day 7, which does not compile. Day 2 exits while registering its rivals.
    sandbox.day(6, ["super::day07::Day07::TITLE", "6"]);
    sandbox.day(7, ["7u8 + \"\"", "7"]);
    sandbox.day_with(2, ["2", "2"], "std::process::exit(0)");
    sandbox.write("days/y2021/tool.rs", "");
    sandbox.append("days/main.rs", "#[allow(unused)] use y2021::tool;");
    sandbox.write("days/y2021/day08.rs", "pub struct Misnamed;");
    sandbox.write("days/y2021/day09.rs", "fn ( {");

    assert_eq!(sandbox.run("--day 3 --json").ok().lacks("warning").parts("answer"), "3 Trial");
    let output = sandbox
        .run("--json --part 1")
        .fails_with("unclosed delimiter")
        .has("--> days/y2021/day09.rs")
        .has("needs `pub struct Day08`");
    assert_eq!(
        output.parts("status"),
        "crash solved solved build-failed build-failed build-failed build-failed"
    );
}

#[test]
fn unit_tests_run_while_another_day_is_broken() {
    let sandbox = Sandbox::project();
    sandbox.write("days/y2021/day09.rs", "fn ( {");
    sandbox.day(1, ["1", "2"]);
    sandbox.append("days/y2021/day01.rs", "#[test] fn mine() { assert_eq!(1, 1) }");
    sandbox.run("test").ok().has("using 2021 day 1").has("y2021::day01::mine ... ok");
    sandbox.replace("days/y2021/day01.rs", "assert_eq!(1, 1)", "assert_eq!(1, 2)");
    sandbox.run("test --day 1").fails_with("1 failed");
}

#[test]
fn day_files_are_registered_and_unregistered() {
    let mut sandbox = Sandbox::project();
    sandbox.solved_day(1);
    sandbox.solved_day(2);
    sandbox.write("days/y2020/day02/mod.rs", sandbox.read("days/y2021/day02.rs"));
    sandbox.write("days/y2021/day3.rs", "");
    sandbox
        .run("--day 3")
        .fails_with("2020: 2\n  2021: 1, 2")
        .has("day3.rs is left out: name it day03.rs");
    sandbox.run("--day 2").ok().has("2021 day 2");

    fs::remove_file(sandbox.root.join("days/y2021/day01.rs")).unwrap();
    sandbox.set("AOC_YEAR", "2020");
    sandbox.root.push("inputs/2021");
    sandbox.run("--day 2 --input day01.txt").ok().has("2020 day 2");
    assert!(!sandbox.read("../../days/main.rs").contains("day01"));
}

#[test]
fn old_mtime_does_not_cause_a_stale_answer() {
    let sandbox = Sandbox::project();
    sandbox.input(1, "x");
    for answer in ["1", "2"] {
        sandbox.day(1, [answer, "0"]);
        let file =
            File::options().write(true).open(sandbox.root.join("days/y2021/day01.rs")).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
        assert_eq!(sandbox.run("--day 1 --part 1 --json").ok().parts("answer"), answer);
    }
}

#[test]
fn prints_show_once_in_a_run_and_never_in_a_race() {
    let sandbox = Sandbox::optimised_project();
    sandbox
        .day(1, ["println!(\"jingle\"); eprintln!(\"jingle\"); print!(\"Done\\njingle\"); 1", "2"]);
    sandbox.input(1, "x");
    sandbox.examples(1, &["input = 'y'\npart1 = 1"]);
    let output = sandbox.run("--day 1 --json").ok();
    assert_eq!(output.stderr.matches("jingle").count(), 3);
    assert_eq!(output.parts("answer"), "1 2");
    sandbox.run("race --day 1 --budget 0.2").ok().lacks("jingle");
}

#[test]
fn all_answer_types_are_exact_and_aligned() {
    let sandbox = Sandbox::optimised_project();
    let picture = r####""#..#..###\n#..#...#.\n####...#.\n#..#...#.\n#..#...#.\n#..#..###\n""####;
    sandbox.day(1, ["5_000_000_000u64", "-3"]);
    sandbox.day(2, ["u128::MAX", "\"a,b,c\""]);
    sandbox.day(3, [picture, "\"?\\n?\""]);
    sandbox.day(25, ["'é'", "unreachable!(); 0"]);
    sandbox.examples(2, &[&format!("input = 'x'\npart1 = '{}'\npart2 = 'a,b,c'", u128::MAX)]);
    for day in [1, 2, 3, 25] {
        sandbox.input(day, "x");
    }

    let expected = format!("5000000000 -3 {} a,b,c HI ?\n? é", u128::MAX);
    assert_eq!(sandbox.run("--json").ok().parts("answer"), expected);
    let table = sandbox.run("").ok().has("####...#.").stdout;
    // The word "cache" comes after the answers, so it starts in the same column in every row.
    let mut columns = Vec::new();
    for line in table.lines() {
        if let Some((before, _)) = line.split_once("cache") {
            columns.push(before.chars().count());
        }
    }
    assert_eq!(columns, [columns[0]; 4], "\n{table}");
    sandbox.run("--day 25 --part 2").fails_with("no part 2");
}

#[test]
fn parse_and_parts_are_timed_separately() {
    const MS: u64 = 1_000_000;
    // The day writes each event's time, in Unix nanoseconds, to a file named after the event.
    let helpers = r#"
        fn note(moment: &str) {
            let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_nanos();
            std::fs::write(moment, now.to_string()).unwrap();
        }
        fn phase(name: &str, ms: u64) {
            note(&format!("{name} starts"));
            std::thread::sleep(std::time::Duration::from_millis(ms));
            note(&format!("{name} ends"));
        }"#;
    let sandbox = Sandbox::optimised_project();
    let parts = ["phase(\"part 1\", 20); 1", "phase(\"part 2\", 40); 2"];
    sandbox.day_with(1, parts, "note(\"day is loaded\")");
    let day_file = "days/y2021/day01.rs";
    sandbox.replace(day_file, "Ok(Self(input))", "phase(\"parse\", 60); Ok(Self(input))");
    sandbox.append(day_file, helpers);
    sandbox.input(1, "x");

    let document = sandbox.run("--day 1 --json").ok().json();
    sandbox.write("run is over", UNIX_EPOCH.elapsed().unwrap().as_nanos().to_string());

    // A phase takes at least as long as its sleep, and at most the time between the events around
    // it. On a busy machine, that upper bound grows as much as the phase does.
    let assert_fits = |ns: &Value, least_ns: u64, before: &str, after: &str| {
        let before_ns: u64 = sandbox.read(before).parse().unwrap();
        let after_ns: u64 = sandbox.read(after).parse().unwrap();
        let room = least_ns..=after_ns - before_ns;
        assert!(room.contains(&ns.as_u64().unwrap()), "after {before:?}, {ns} is not in {room:?}");
    };
    let day = &document["days"][0];
    assert_fits(&day["parse_ns"], 60 * MS, "day is loaded", "part 1 starts");
    assert_fits(&day["parts"][0]["ns"], 20 * MS, "parse ends", "part 2 starts");
    assert_fits(&day["parts"][1]["ns"], 40 * MS, "part 1 ends", "run is over");
}

#[test]
fn colour_is_off_in_pipes_unless_forced() {
    let mut sandbox = Sandbox::no_project();
    sandbox.run("--day 2").ok().has("✓ 2 passed").lacks("\x1b");
    sandbox.run("--day 2 --color always").ok().has("\x1b[32m");
    sandbox.set("CLICOLOR_FORCE", "1");
    sandbox.set("NO_COLOR", "1");
    sandbox.run("--day 2").ok().lacks("\x1b");
}

#[test]
fn closed_pipe_is_not_an_error() {
    let sandbox = Sandbox::no_project();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output =
        sandbox.command("--day rochambo").stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn usage_errors_exit_with_2_and_still_print_json() {
    let sandbox = Sandbox::no_project();
    for line in [
        "--day 26",
        "--day 5-1",
        "--part 3",
        "--timeout 0",
        "--param x",
        "--day 2 check",
        "-e -i x",
    ] {
        assert!(sandbox.run(&format!("{line} --json")).exits(2).json()["error"].is_string());
    }
    assert_eq!(sandbox.run("race --day 7 --json").exits(1).json()["races"], serde_json::json!([]));
}

#[test]
fn solution_is_selected_by_name() {
    let sandbox = Sandbox::no_project();
    sandbox
        .run("--day 2 --solution nope")
        .fails_with("this day has main, branches, table, modular, simd");
    assert_eq!(
        sandbox.run("--day 2 --solution simd --example --json").ok().parts("solution"),
        "simd simd"
    );
}

#[test]
#[cfg(unix)]
fn under_runs_the_day_in_another_program() {
    let sandbox = Sandbox::no_project();
    sandbox.write("guide.txt", "A Y\r\nB X\r\nC Z");
    let output = sandbox.run("--day 2 --input guide.txt --under 'env A=1'").ok();
    assert_eq!(output.stdout, "15\n12\n");
}

#[test]
#[cfg(unix)]
fn repeat_prints_the_answers_once() {
    let sandbox = Sandbox::project();
    sandbox.day(1, ["eprint!(\"again \"); 1", "2"]);
    sandbox.input(1, "x");
    let output = sandbox.run("--day 1 --under env --repeat 1").ok().has("again again ");
    assert_eq!(output.stdout, "1\n2\n");
}
