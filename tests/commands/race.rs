//! What a race decides and writes. Its accuracy is the benchmark's subject, not a test's.

use serde_json::{Value, json};

use crate::support::Sandbox;

const SLOW: &str = "std::thread::sleep(std::time::Duration::from_millis(5));";

fn solution<'a>(race: &'a Value, name: &str) -> &'a Value {
    race["solutions"].as_array().unwrap().iter().find(|solution| solution["name"] == name).unwrap()
}

#[test]
fn day_2_has_three_races_and_the_one_pass_rival_enters_the_last() {
    let output = Sandbox::outside()
        .run("race --day 2 --budget 1 --json")
        .ok()
        .has("include overflow checks");
    let races = output.json()["races"].clone();
    let shape = |race: &Value| {
        (
            race["part"].to_string(),
            race["solutions"].as_array().unwrap().len(),
            race["includes_parse"] == true,
        )
    };
    let shapes: Vec<_> = races.as_array().unwrap().iter().map(shape).collect();
    assert_eq!(
        shapes,
        [("\"1\"".into(), 4, false), ("\"2\"".into(), 4, false), ("\"both\"".into(), 5, true)]
    );
    assert_eq!(solution(&races[2], "simd")["answers"], solution(&races[2], "main")["answers"]);
    assert_eq!(races[2]["solutions"][0]["ratio"], 1.0);
}

#[test]
fn a_wrong_or_failing_rival_is_named_and_gets_no_rank() {
    let sandbox = Sandbox::project();
    let rivals = r#"rivals.raw(Part::One, "two", |_| Ok(2.into())); rivals.raw(Part::One, "boom", |_| panic!("bang"));"#;
    sandbox.day_with(1, ["1", "Answer::Unsolved"], rivals);
    sandbox.input(1, "x");
    let ranked = || {
        let output = sandbox
            .run("race --day 1 --json --budget 0.3")
            .fails_with("main answers 1, two answers 2")
            .has("bang");
        ["main", "two", "boom"]
            .map(|name| solution(&output.json()["races"][0], name)["ratio"].is_number())
    };
    assert_eq!(ranked(), [false, false, false]);
    sandbox.examples(1, &["input = 'x'\npart1 = 2"]);
    assert_eq!(ranked(), [false, true, false]);
}

#[test]
fn a_part_slower_than_the_budget_runs_once_and_says_so() {
    let sandbox = Sandbox::project();
    let tally = r#"std::io::Write::write_all(&mut std::fs::File::options().append(true).open("runs")?, b"x")?;"#;
    sandbox.day(1, [&format!("{tally} for _ in 0..60 {{ {SLOW} }} 1"), "2"]);
    sandbox.input(1, "x");
    sandbox.write("runs", "");
    sandbox.run("race --day 1 --budget 0.2").ok().has("main ran once");
    assert_eq!(sandbox.read("runs"), "x");
}

#[test]
fn allocations_are_counted_and_no_call_profits_from_a_memo() {
    let sandbox = Sandbox::project();
    let memo = "assert!(!self.1.replace(true), \"called twice\"); 2";
    sandbox.day(1, ["std::hint::black_box(vec![0u8; 8 << 20]).len()", memo]);
    let code =
        sandbox.read("days/y2021/day01.rs").replace("(Input);", "(Input, std::cell::Cell<bool>);");
    sandbox.write("days/y2021/day01.rs", code.replace("Self(input)", "Self(input, false.into())"));
    sandbox.input(1, "x");
    let races = &sandbox.run("race --day 1 --json --budget 30").ok().json()["races"];
    let [first, second] = [0, 1].map(|race| solution(&races[race], "main"));
    assert_eq!((&first["allocations"], &first["peak_bytes"]), (&1.into(), &(8 << 20).into()));
    assert!(
        second["allocations"] == 0 && second["hot_ns"].is_number() && races[1]["winner"].is_null()
    );
}

#[test]
fn a_past_revision_is_raced_without_touching_tree_or_index() {
    let sandbox = Sandbox::project();
    sandbox.day(1, ["1", "Answer::Unsolved"]);
    sandbox.input(1, "x");
    sandbox.run("--day 1").ok();
    sandbox.run("race --day 1 --against HEAD").fails_with("needs a git repository");
    for line in ["init", "add -A", "commit -m quick"] {
        sandbox.git(line);
    }
    sandbox.day(1, [&format!("{SLOW} 1"), "Answer::Unsolved"]);
    let state =
        || (sandbox.git("diff"), sandbox.git("ls-files --stage --others --exclude-standard"));
    let before = state();

    let race = &sandbox.run("race --day 1 --against HEAD --json").ok().json()["races"][0];
    assert_eq!(race["solutions"][0]["name"], "main@HEAD");
    sandbox
        .run("race --day 1 --against HEAD --fail-if-slower 50")
        .fails_with("slower than at HEAD; the limit is 50%");
    sandbox.run("race --day 1 --against nope").fails_with("git knows no revision");
    assert_eq!(state(), before);
}

#[test]
#[cfg(unix)]
fn another_program_is_checked_and_raced_as_a_whole_process() {
    let sandbox = Sandbox::outside();
    sandbox.write("guide.txt", "A Y\r\nB X\r\nC Z");
    let race = |entries: &str| {
        sandbox.run(&format!("race --day 2 --input guide.txt --budget 1 --timeout 2 {entries}"))
    };
    let output = race("--json --with 'sh=read a b; test $b = Y && echo 15 && echo 12'").ok();
    let both = &output.json()["races"][2];
    assert!(both["basis"] == "process" && solution(both, "sh")["first_ns"].is_number());
    race(r#"--with 'off=printf "15\n13\n"' --with 'gone=./no-such-program' --with chatty=yes --with 'idle=sleep 100'"#)
        .fails_with("off gets no rank: it answers 13, and most answer 12")
        .has("gone gets no rank: cannot start ./no-such-program")
        .has("chatty gets no rank: cannot read its output")
        .has("idle gets no rank: it was stopped after 2 s");
}

#[test]
fn the_readme_changes_only_in_the_raced_row_and_titles_stay_text() {
    let sandbox = Sandbox::project();
    (1..=2).for_each(|day| sandbox.bells(day));
    sandbox.write(
        "days/y2021/day01.rs",
        sandbox.read("days/y2021/day01.rs").replace("Trial", "<b>|&"),
    );
    let (head, tail) =
        ("\u{feff}Mine\r\n<!-- tinsel:begin -->\r\n", "<!-- tinsel:end -->\r\nNo newline");
    sandbox.write("README.md", format!("{head}{tail}"));
    sandbox.run("race --budget 0.3 --readme --svg chart.svg").ok().has("share");
    let first = sandbox.read("README.md");
    sandbox.run("race --day 2 --budget 0.2 --readme").ok();
    let second = sandbox.read("README.md");

    assert!(first.contains("| 2021 day 1 | &lt;b\\>\\|&amp; |"), "{first}");
    assert!(
        second.starts_with(head)
            && second.ends_with(tail)
            && !second.replace("\r\n", "").contains('\n')
    );
    let others = |readme: &str| {
        readme.lines().filter(|line| !line.contains("day 2")).collect::<Vec<_>>().join("\n")
    };
    assert_eq!((others(&first), first.lines().count()), (others(&second), second.lines().count()));
    assert!(sandbox.read("chart.svg").contains("2021 day 1: &lt;b&gt;|&amp;</text>"));
}

#[test]
fn a_tiny_rival_hides_no_regression_and_a_misspelt_parameter_fails() {
    let sandbox = Sandbox::project();
    let rival = r#"rivals.raw(Part::One, "tiny", |_| Ok(1.into()));"#;
    sandbox.day_with(1, ["1", "Answer::Unsolved"], rival);
    sandbox.input(1, "x");
    sandbox.run("race --day 1 --budget 0.1 --param n=1").fails_with("never reads the parameter n");
    for line in ["init", "add -A", "commit -m quick"] {
        sandbox.git(line);
    }
    sandbox.day_with(1, [&format!("for _ in 0..60 {{ {SLOW} }} 1"), "Answer::Unsolved"], rival);
    sandbox
        .run("race --day 1 --budget 1 --against HEAD --fail-if-slower 500")
        .fails_with("main is");
}

#[test]
fn a_project_with_its_own_allocator_races_without_counts() {
    let sandbox = Sandbox::project();
    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml") + "[lib]\nname = 'mine'\n");
    sandbox.write(
        "src/lib.rs",
        "#[global_allocator] static A: std::alloc::System = std::alloc::System;",
    );
    sandbox.day(1, ["use mine as _; 1", "2"]);
    sandbox.input(1, "x");
    let race = &sandbox.run("race --day 1 --budget 0.2 --json").ok().json()["races"][0];
    assert!(solution(race, "main")["allocations"].is_null());
}

#[test]
fn only_the_timed_build_is_native_and_only_when_asked() {
    let sandbox = Sandbox::project();
    sandbox.day(1, ["1", "Answer::Unsolved"]);
    sandbox.input(1, "x");
    let usual = sandbox.run("race --day 1 --budget 0.1 --verbose").ok();
    usual.has("--profile=tinsel-timed").lacks("target-cpu");

    let native = sandbox.run("race --day 1 --budget 0.1 --verbose --native").ok();
    let log = native.has("--profile=tinsel-checked").has("--profile=tinsel-timed").stderr;
    for build in log.lines().filter(|line| line.contains("cargo rustc")) {
        let is_timed = build.contains("--profile=tinsel-timed");
        assert_eq!(build.contains("-Ctarget-cpu=native"), is_timed, "{build}");
    }
}

#[test]
fn a_race_of_one_part_never_runs_the_other_part() {
    let sandbox = Sandbox::project();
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
fn a_race_of_one_part_needs_that_part_and_cannot_update_the_readme() {
    let sandbox = Sandbox::outside();
    sandbox.run("race --day rochambo --part 2").fails_with("has no part 2");
    sandbox.run("race --day 2 --part 1 --readme").exits(2).has("cannot be used with");
}
