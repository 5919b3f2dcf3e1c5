//! Tests that projects created by earlier releases keep working without manual steps.
//!
//! Each release's directory in `released/` holds the JSON output of each command.

use std::fs;
use std::mem::discriminant;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::import::write_repository;
use crate::support::{REPOSITORY, Sandbox, with_slashes};

const BOARD: &str = r#"{"members": {"1": {"id": 1, "name": "Ann", "stars": 1, "local_score": 9,
    "completion_day_level": {"1": {"1": {"get_star_ts": 1638334865}}}}}}"#;

/// Each frozen document's name and command, in the order in which they were run.
const COMMANDS: [(&str, &str); 11] = [
    ("run", "--day 1"),
    ("check", "check"),
    ("race", "race --day 1 --budget 3 --against HEAD"),
    ("submit", "submit --day 1 --yes"),
    ("examples", "examples --day 1"),
    ("status", "status"),
    ("leaderboard", "leaderboard 1 --year 2021"),
    ("new", "new --year 2021 --day 2"),
    ("run-failure", "--day 9"),
    ("race-failure", "race --day 9"),
    ("usage-failure", "status --day 1"),
];

/// The commands added in release 0.2.
const COMMANDS_SINCE_0_2: [(&str, &str); 3] = [
    ("race-folder", "race --day 1 --budget 3 --against ./aoc-2021"),
    ("shrink", "shrink --day 1 --input numbers.txt --against ./aoc-2021"),
    ("import", "import aoc-2021 --days"),
];

/// Enough seconds for a race to take every measurement. Wine is slow to start processes.
const AMPLE_BUDGET: u32 = if cfg!(windows) { 40 } else { 5 };

/// Fields whose values depend on the clock or the machine, or are prose. Only their types are fixed.
const VOLATILE_FIELDS: &str = "won notes runs ns parse_ns first_ns ratio rounds basis change \
    summary error message path age_seconds total_ns";

/// Fields that are null if too few rounds fit in the budget, or if the result is too close to call.
const OPTIONAL_FIELDS: &str = "cpu_ns hot_ns spread ratio_low ratio_high winner";

/// Fields that hold a relative path.
const PATH_FIELDS: [&str; 2] = ["files", "from"];

fn released_path(path: &str) -> PathBuf {
    Path::new(REPOSITORY).join("tests/commands/released").join(path)
}

fn copy(sandbox: &Sandbox, from: &Path, to: &Path) {
    sandbox.write(to, fs::read(from).unwrap());
}

/// A project whose copy of the library is from `release`, and would not compile if it were used.
fn old_project(release: &str) -> Sandbox {
    let mut sandbox = Sandbox::no_project().logged_in();
    sandbox.unset("CARGO_TARGET_DIR");
    for (from, to) in [("handover.txt", ".tinsel/main.rs"), ("manifest.toml", "Cargo.toml")] {
        copy(&sandbox, &released_path(release).join(from), Path::new(to));
    }
    let manifest = format!("[package]\nname = 'tinsel'\nversion = '{release}.0'\n");
    sandbox.write(".tinsel/core/Cargo.toml", manifest);
    sandbox.write(".tinsel/core/src/lib.rs", "mod obsolete;");
    sandbox.write(".tinsel/core/src/obsolete.rs", "my edit");
    copy(&sandbox, &released_path("registry.txt"), Path::new("days/main.rs"));
    sandbox.write(".gitignore", "/target\n");
    sandbox
}

/// Asserts that `new` has every field of `old`, with the same value unless the field is volatile.
#[track_caller]
fn assert_compatible(old: &Value, new: &Value, path: &str) {
    let field = path.rsplit('.').next().unwrap();
    let is_in = |list: &str| list.split(' ').any(|name| name == field);
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            for (name, value) in old {
                let path = format!("{path}.{name}");
                assert!(new.contains_key(name), "no {path}");
                assert_compatible(value, &new[name], &path);
            }
        }
        (Value::Array(old), Value::Array(new)) => {
            assert_eq!(old.len(), new.len(), "{path}");
            for (index, old) in old.iter().enumerate() {
                // Entrants come in the order of their speed, so they are matched by name.
                let has_same_name = |new: &&Value| {
                    new["name"].is_string()
                        && new["name"] == old["name"]
                        && new["against"] == old["against"]
                };
                let counterpart = new.iter().find(has_same_name);
                assert_compatible(old, counterpart.unwrap_or(&new[index]), path);
            }
        }
        // This comes from a time in the released history, which counts only on the same machine.
        (_, Value::Null) if path == "race-group.races.since_last" => {}
        _ if is_in(OPTIONAL_FIELDS) && (old.is_null() || new.is_null()) => {}
        _ if is_in(VOLATILE_FIELDS) || is_in(OPTIONAL_FIELDS) => {
            assert_eq!(discriminant(old), discriminant(new), "{path}: {old} became {new}");
        }
        (Value::String(old), Value::String(new)) if PATH_FIELDS.contains(&field) => {
            assert_eq!(*old, with_slashes(new), "{path}");
        }
        _ => assert_eq!(old, new, "{path}"),
    }
}

/// Runs each command, and compares its JSON with what `release` printed.
#[track_caller]
fn assert_json_matches_release(release: &str, sandbox: &Sandbox, commands: &[(&str, &str)]) {
    for (name, line) in commands {
        let path = released_path(&format!("{release}/json/{name}.json"));
        let output = sandbox.run(&format!("{line} --json"));
        let old: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
        let should_succeed = !name.ends_with("failure");
        assert_eq!(output.code == Some(0), should_succeed, "{}", output.text());
        assert_compatible(&old, &output.json(), name);
    }
}

/// Creates a project of `release`, and runs every command from the first release in it.
fn exercised_project(release: &str) -> Sandbox {
    let sandbox = old_project(release);
    let pause = "std::thread::sleep(std::time::Duration::from_millis(1));";
    sandbox.day(
        1,
        [&format!("{pause} input.lines_as::<u8>()?.iter().sum::<u8>()"), "Answer::Unsolved"],
    );
    sandbox.examples(1, &["input = '3'\npart1 = 3"]);
    sandbox.input(1, "20\n30\n");
    sandbox.site.state().board = BOARD.to_owned();
    sandbox.commit();

    assert_json_matches_release(release, &sandbox, &COMMANDS);
    sandbox.cargo("test").ok().has("test examples::y2021::day01 ... ok");
    assert_eq!(sandbox.cargo("run -- --day 1 --json").ok().parts("verdict"), "right unknown");
    assert!(!sandbox.exists(".tinsel/core/src/obsolete.rs"));
    assert_eq!(sandbox.read("target/tinsel/previous-library/1/src/obsolete.rs"), "my edit");
    sandbox
}

#[test]
fn release_0_1_project_upgrades_with_stable_json() {
    exercised_project("0.1");
}

#[test]
fn release_0_2_project_upgrades_with_stable_json() {
    let sandbox = exercised_project("0.2");
    let code = "fn part1(text: &str) -> u8 { \
        std::thread::sleep(std::time::Duration::from_millis(9)); \
        text.lines().map(|line| line.parse::<u8>().unwrap().min(99)).sum() }";
    let files = [("src/day01.rs", code), ("src/day03.rs", code), ("input/day03.txt", "4\n")];
    write_repository(&sandbox, "aoc-2021", &files);
    sandbox.write("numbers.txt", "1\n123\n2\n");
    assert_json_matches_release("0.2", &sandbox, &COMMANDS_SINCE_0_2);
}

#[test]
fn third_release_files_load_with_stable_json() {
    let sandbox = Sandbox::project();
    let record = "inputs/times/y2021/day03.toml";
    for (from, to) in [
        ("day03.rs", "days/y2021/day03.rs"),
        ("examples.toml", "days/y2021/day03.toml"),
        ("opponents.toml", "opponents.toml"),
        ("times.toml", record),
        ("timings.md", "README.md"),
    ] {
        copy(&sandbox, &released_path("0.3").join(from), Path::new(to));
    }
    sandbox.input(3, "a\nbcd\n");
    let program = r#"fn main() {
        println!("Part 1: {}", std::fs::read_to_string("in.txt").unwrap().lines().count()) }"#;
    sandbox.write("../carol/2021/3.rs", program);
    sandbox.write("../dave/Cargo.toml", "package.name = 'dave'");
    sandbox.write("../dave/src/lib.rs", "pub fn day03(text: &str) -> usize { text.len() - 3 }");
    sandbox.write("../aoc-2021/src/day04.rs", "pub fn part1(text: &str) -> usize { text.len() }");
    let race = format!("race --day 3 --budget {AMPLE_BUDGET}");
    let commands = [
        ("history", "race --day 3 --history"),
        ("check-group", "check --against carol --against dave --against erin"),
        ("race-group", &format!("{race} --against carol --against dave --solution main")),
        ("import", "import ../aoc-2021 --days"),
    ];
    assert_json_matches_release("0.3", &sandbox, &commands);

    sandbox.append("days/y2021/day03.rs", "// Changed\n");
    assert_json_matches_release("0.3", &sandbox, &[("race-changed", &format!("{race} --readme"))]);
    for (from, to) in [("times.toml", record), ("timings.md", "README.md")] {
        let (old, new) = (sandbox.read(released_path("0.3").join(from)), sandbox.read(to));
        for line in old.lines().filter(|line| !line.starts_with("Last timed on")) {
            assert!(new.contains(line), "no {line:?} in:\n{new}");
        }
    }
}

#[test]
fn release_0_4_files_load_with_stable_json() {
    let sandbox = Sandbox::project();
    for (from, to) in [
        ("0.3/day03.rs", "days/y2021/day03.rs"),
        ("0.4/opponents.toml", "opponents.toml"),
        ("0.4/scoreboard.md", "README.md"),
    ] {
        copy(&sandbox, &released_path(from), Path::new(to));
    }
    sandbox.input(3, "a\nbcd\n");
    let program =
        r#"fn main() { println!("counted {} lines of 7", std::io::stdin().lines().count()) }"#;
    sandbox.write("../carol/2021/3.rs", program);
    let race = format!("race --budget {AMPLE_BUDGET} --against carol --solution main --readme");
    assert_json_matches_release("0.4", &sandbox, &[("race-group", &race)]);
    let readme = sandbox.read("README.md");
    assert_eq!(readme.matches("tinsel:scoreboard:begin").count(), 1, "{readme}");
    assert!(readme.starts_with("# Our group"), "{readme}");

    if cfg!(target_os = "linux") {
        sandbox.day(1, ["(0..100_000u64).map(std::hint::black_box).sum::<u64>()", "0"]);
        sandbox.input(1, "a\n");
        let new = sandbox.run("profile --day 1 --budget 0.2 --json").ok().json();
        let old: Value =
            serde_json::from_str(&sandbox.read(released_path("0.4/json/profile.json"))).unwrap();
        for field in ["/version", "/year", "/day", "/lines/0/file", "/lines/0/line"] {
            assert_eq!(new.pointer(field), old.pointer(field), "{field}");
        }
        assert!(new["samples"].is_u64() && new["lines"][0]["share"].is_f64(), "{new}");
    }
}

#[test]
fn older_library_is_upgraded_and_newer_is_rejected() {
    let sandbox = old_project("0.2");
    sandbox.run("status").ok().has("updated the library in .tinsel/");
    sandbox.run("status").ok().lacks("updated");
    sandbox.replace(".tinsel/core/Cargo.toml", env!("CARGO_PKG_VERSION"), "99.0.0");
    sandbox.run("status").fails_with("update the command");
    assert!(sandbox.read(".tinsel/core/Cargo.toml").contains("99.0.0"));
}
