//! Tests a race's results and output files. The benchmark covers timing accuracy.

use serde_json::json;

use crate::support::{Output, Sandbox};

const SLOW: &str = "std::thread::sleep(std::time::Duration::from_millis(5));";

#[test]
fn one_pass_rival_enters_only_the_combined_race() {
    let sandbox = Sandbox::no_project();
    let output = sandbox.run("race --day 2 --budget 1 --json").ok().has("include overflow checks");
    let document = output.json();
    let races = document["races"].as_array().unwrap();

    assert_eq!(races.len(), 3);
    for (race, part) in races.iter().zip(["1", "2", "both"]) {
        let is_for_both = part == "both";
        assert_eq!(race["part"], part);
        assert_eq!(race["includes_parse"], is_for_both);
        assert_eq!(race["solutions"].as_array().unwrap().len(), if is_for_both { 5 } else { 4 });
    }
    assert_eq!(output.entrant(2, "simd")["answers"], output.entrant(2, "main")["answers"]);
    assert_eq!(races[2]["solutions"][0]["ratio"], 1.0);
}

/// Returns the `names` that are ranked in the first race.
fn ranked<'a>(output: &Output, names: &[&'a str]) -> Vec<&'a str> {
    let mut ranked = names.to_vec();
    ranked.retain(|name| output.entrant(0, name)["ratio"].is_number());
    ranked
}

#[test]
fn wrong_or_failing_rival_is_not_ranked() {
    let sandbox = Sandbox::optimised_project();
    let rivals = r#"rivals.raw(Part::One, "two", |_| Ok(2.into()));
        rivals.raw(Part::One, "boom", |_| panic!("bang"));"#;
    sandbox.day_with(1, ["1", "Answer::Unsolved"], rivals);
    sandbox.input(1, "x");
    let names = ["main", "two", "boom"];
    let race = || {
        let output = sandbox.run("race --day 1 --json --budget 0.3");
        output.fails_with("main answers 1, two answers 2").has("bang")
    };
    assert!(ranked(&race(), &names).is_empty());

    // An example decides which of the two answers is right.
    sandbox.examples(1, &["input = 'x'\npart1 = 2"]);
    assert_eq!(ranked(&race(), &names), ["two"]);
}

#[test]
fn day_over_budget_is_checked_once_and_timed_once() {
    let sandbox = Sandbox::optimised_project();
    let tally = r#"let mut runs = std::fs::File::options().append(true).open("runs")?;
        std::io::Write::write_all(&mut runs, b"x")?;"#;
    sandbox.day(1, [&format!("{tally} for _ in 0..60 {{ {SLOW} }} 1"), "2"]);
    sandbox.input(1, "x");
    sandbox.write("runs", "");
    sandbox.run("race --day 1 --budget 0.2").ok().has("main ran once");
    assert_eq!(sandbox.read("runs"), "xx");
}

#[test]
fn slow_day_uses_timed_build_and_reports_caveats() {
    let sandbox = Sandbox::optimised_project();
    // Each kind of build leaves a file of its own.
    let tally = r#"let most = std::hint::black_box(255u8);
        let log = if std::panic::catch_unwind(|| most + 1).is_ok() { "timed" } else { "checked" };
        std::fs::write(log, "")?;"#;
    let rival =
        format!(r#"for _ in 0..20 {{ {SLOW} }} rivals.raw(Part::One, "table", |_| Ok(1.into()));"#);
    let slow = format!(r#"println!("hello"); {tally} for _ in 0..200 {{ {SLOW} }} 1"#);
    sandbox.day_with(1, [&slow, "Answer::Unsolved"], &rival);
    sandbox.input(1, "x");
    let output = sandbox.run("race --day 1 --budget 1").ok().has("main ran once");
    output.has("`rivals()` took").has("main prints, and that is timed too");
    assert!(sandbox.exists("timed") && sandbox.exists("checked"));
}

#[test]
fn allocations_are_counted_and_values_are_not_reused() {
    let sandbox = Sandbox::optimised_project();
    let allocate = "std::hint::black_box(vec![0u8; 8 << 20]).len()";
    // The parsed value gets a flag, so part 2 fails if it is called twice on the same value.
    let only_once = "assert!(!self.1.replace(true), \"called twice\"); 2";
    sandbox.day(1, [allocate, only_once]);
    sandbox.replace("days/y2021/day01.rs", "(Input);", "(Input, std::cell::Cell<bool>);");
    sandbox.replace("days/y2021/day01.rs", "Self(input)", "Self(input, false.into())");
    sandbox.input(1, "x");
    let output = sandbox.run("race --day 1 --json --budget 30").ok();

    let part_1 = output.entrant(0, "main");
    assert_eq!(part_1["allocations"], 1);
    assert_eq!(part_1["peak_bytes"], 8 << 20);
    let part_2 = output.entrant(1, "main");
    assert_eq!(part_2["allocations"], 0);
    assert!(part_2["hot_ns"].is_number());
    assert_eq!(output.json()["races"][1].get("winner"), Some(&json!(null)));
}

#[test]
fn racing_a_revision_keeps_tree_and_index() {
    let sandbox = Sandbox::optimised_project();
    sandbox.day(1, ["1", "Answer::Unsolved"]);
    sandbox.input(1, "x");
    sandbox.run("--day 1").ok();
    sandbox.run("race --day 1 --against HEAD").fails_with("needs a git repository");
    sandbox.commit();
    sandbox.day(1, [&format!("{SLOW} 1"), "Answer::Unsolved"]);
    let changes = sandbox.git("diff");
    let list_files = "ls-files --stage --others --exclude-standard";
    let files = sandbox.git(list_files);

    let output = sandbox.run("race --day 1 --against HEAD --json").ok().lacks("`rivals");
    let race = &output.json()["races"][0];
    assert_eq!(race["winner"], "main@HEAD");
    assert_eq!(race["changes"][0]["change"], "slower");
    sandbox
        .run("race --day 1 --against HEAD --fail-if-slower 50")
        .fails_with("slower than at HEAD; the limit is 50%")
        .has("in part 1, main is");
    sandbox.run("race --day 1 --against nope").fails_with("git knows no revision");
    assert_eq!(sandbox.git("diff"), changes);
    assert_eq!(sandbox.git(list_files), files);
}

#[test]
#[cfg(unix)]
fn external_program_is_raced_as_a_whole_process() {
    let sandbox = Sandbox::no_project();
    sandbox.write("guide.txt", "A Y\r\nB X\r\nC Z");
    let race = "race --day 2 --input guide.txt --budget 1";

    let right = "--with 'sh=read a b; test $b = Y && echo 15 && echo 12'";
    let output = sandbox.run(&format!("{race} --json {right}")).ok();
    assert_eq!(output.json()["races"][2]["basis"], "process");
    assert!(output.entrant(2, "sh")["first_ns"].is_number());

    let faulty =
        r#"--with 'off=printf "15\n13\n"' --with 'gone=./no-such-program' --with chatty=yes"#;
    sandbox
        .run(&format!("{race} {faulty}"))
        .fails_with("off is not ranked: it answers 13, and nothing shows who is right")
        .has("gone is not ranked: cannot start ./no-such-program")
        .has("chatty is not ranked: it was stopped because it printed 256 MiB");
    // On a slow machine the others may be stopped too, which does not matter here.
    let idle = sandbox.run(&format!("{race} --timeout 0.2 --with 'idle=sleep 100'"));
    idle.fails_with("idle is not ranked: it was stopped after 0.2 s");
}

#[test]
#[cfg(unix)]
fn worker_spawn_failure_is_not_blamed_on_the_program() {
    let sandbox = Sandbox::project();
    sandbox.day(1, ["std::fs::remove_file(std::env::current_exe()?)?; 1", "Answer::Unsolved"]);
    sandbox.input(1, "x");
    sandbox
        .run("check --day 1 --with 'one=echo 1'")
        .fails_with("tinsel-days: No such file or directory")
        .lacks("cannot start echo");
}

#[test]
fn readme_updates_only_raced_rows_and_escapes_titles() {
    let sandbox = Sandbox::optimised_project();
    sandbox.solved_day(1);
    sandbox.solved_day(2);
    sandbox.replace("days/y2021/day01.rs", "Trial", "<b>|&");
    let head = "\u{feff}Mine\r\n<!-- tinsel:begin -->\r\n";
    let tail = "<!-- tinsel:end -->\r\nNo newline";
    sandbox.write("README.md", format!("{head}{tail}"));
    let output = sandbox.run("race --budget 4 --readme --svg chart.svg").ok();
    output.has("share").has("wrote chart.svg and README.md");
    let first = sandbox.read("README.md");
    sandbox.run("race --day 2 --budget 2 --readme").ok();
    let second = sandbox.read("README.md");
    sandbox.write("tiny", "1");
    sandbox
        .run("race --day 2 --budget 0.1 --readme --input tiny")
        .ok()
        .has("README.md was not updated");
    assert_eq!(sandbox.read("README.md"), second);

    assert!(
        first.contains("| [2021 day 1](days/y2021/day01.rs) | [&lt;b\\>\\|&amp;](https:"),
        "{first}"
    );
    assert!(second.starts_with(head) && second.ends_with(tail), "{second}");
    assert!(!second.replace("\r\n", "").contains('\n'), "a line does not end in CRLF");
    assert_eq!(first.lines().count(), second.lines().count());
    for (before, after) in first.lines().zip(second.lines()) {
        if before.contains("day 2") {
            assert!(after.contains("day 2"), "{second}");
        } else if !before.contains("Total**") && !before.starts_with("Last timed on") {
            assert_eq!(before, after);
        }
    }
    assert!(sandbox.read("chart.svg").contains("2021 day 1: &lt;b&gt;|&amp;</text>"));
}

#[test]
fn misspelt_parameter_fails_a_race() {
    let sandbox = Sandbox::no_project();
    sandbox.run("race --day 2 --budget 0.1 --param n=1").fails_with("never reads the parameter n");
}

#[test]
fn fast_rival_does_not_hide_a_regression() {
    let sandbox = Sandbox::project();
    let rival = r#"rivals.raw(Part::One, "tiny", |_| Ok(1.into()));"#;
    sandbox.day_with(1, ["1", "Answer::Unsolved"], rival);
    sandbox.input(1, "x");
    sandbox.commit();
    sandbox.day_with(1, [&format!("for _ in 0..60 {{ {SLOW} }} 1"), "Answer::Unsolved"], rival);
    sandbox
        .run("race --day 1 --budget 1 --against HEAD --fail-if-slower 500")
        .fails_with("% slower than at HEAD; the limit is 500%");
}

#[test]
fn custom_allocator_disables_allocation_counts() {
    let sandbox = Sandbox::optimised_project();
    sandbox.append("Cargo.toml", "[lib]\nname = 'mine'\n");
    sandbox.write(
        "src/lib.rs",
        "#[global_allocator] static A: std::alloc::System = std::alloc::System;",
    );
    sandbox.day(1, ["use mine as _; 1", "2"]);
    sandbox.input(1, "x");
    let output = sandbox.run("race --day 1 --budget 0.2 --json").ok();
    assert!(output.entrant(0, "main")["allocations"].is_null());
}

#[test]
fn native_flag_affects_only_the_timed_build() {
    let sandbox = Sandbox::optimised_project();
    sandbox.day(1, ["1", "Answer::Unsolved"]);
    sandbox.input(1, "x");
    let usual = sandbox.run("race --day 1 --budget 0.1 --verbose").ok();
    usual.has("--profile=tinsel-timed").lacks("target-cpu");

    let native = sandbox.run("race --day 1 --budget 0.1 --verbose --native").ok();
    let log = native.has("--profile=tinsel-timed").stderr;
    for build in log.lines().filter(|line| line.contains("cargo rustc")) {
        let is_timed = build.contains("--profile=tinsel-timed");
        assert_eq!(build.contains("-Ctarget-cpu=native"), is_timed, "{build}");
    }
}

#[test]
fn single_part_race_skips_the_other_part() {
    let sandbox = Sandbox::optimised_project();
    sandbox.day(1, ["std::fs::write(\"part 1 ran\", \"\")?; 1", "2"]);
    sandbox.input(1, "x");

    let output = sandbox.run("race --day 1 --part 2 --budget 0.1 --json").ok();
    assert_eq!(output.json()["races"].as_array().unwrap().len(), 1);
    assert_eq!(output.json()["races"][0]["part"], "2");
    assert_eq!(output.entrant(0, "main")["answers"], json!(["2"]));
    assert!(!sandbox.exists("part 1 ran"));

    let output = sandbox.run("race --day 1 --part 1 --budget 0.1 --json").ok();
    assert_eq!(output.json()["races"].as_array().unwrap().len(), 1);
    assert_eq!(output.json()["races"][0]["part"], "1");
    assert!(sandbox.exists("part 1 ran"));
}

#[test]
fn single_part_race_rejects_missing_part_and_readme() {
    let sandbox = Sandbox::no_project();
    sandbox.run("race --day rochambo --part 2").fails_with("has no part 2");
    sandbox.run("race --day 2 --part 1 --readme").exits(2).has("cannot be used with");
}
