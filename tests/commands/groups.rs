//! Tests races and checks with several opponents, and slow rivals.

use serde_json::json;

use crate::import::write_repository;
use crate::support::Sandbox;

const COUNT: &str = "pub fn part1(text: &str) -> usize { text.lines().count() }";
const PAUSE: &str = "std::thread::sleep(std::time::Duration::from_millis(150));";

/// The user is slow on days 1 to 3. Bob lacks day 2, and Carol is broken on it and wrong on day 3.
fn three_players() -> Sandbox {
    let sandbox = Sandbox::project();
    for day in 1..=3 {
        sandbox.day(day, [&format!("{PAUSE} input.lines().count()"), "Answer::Unsolved"]);
        sandbox.input(day, "a\nb\n");
    }
    let with_warning = COUNT.replace("{ text", "{ let idle = 0; text");
    write_repository(&sandbox, "bob", &[("src/day01.rs", &with_warning), ("src/day03.rs", COUNT)]);
    let slow = COUNT.replace("{ text", &format!("{{ {PAUSE} text"));
    let broken = "pub fn part1(_: &str) -> u32 { \"two\" }";
    let constant = "pub fn part1(_: &str) -> u32 { 3 }";
    let days = [("src/day01.rs", &*slow), ("src/day02.rs", broken), ("src/day03.rs", constant)];
    write_repository(&sandbox, "carol", &days);
    sandbox
}

#[test]
fn group_is_scored_and_failures_are_isolated() {
    let sandbox = three_players();
    let group = "--against ./bob --against ./carol";
    let output = sandbox.run(&format!("race {group} --budget 0.1 --json")).exits(1);
    let output = output.has("day 2: carol cannot run").lacks("idle").lacks("E0308");
    let document = output.json();
    let score =
        |index: usize| ["name", "days", "won"].map(|key| &document["standings"][index][key]);
    let expected = json!([["main", 3, 1], ["bob", 2, 2], ["carol", 1, 0]]);
    assert_eq!(json!([0, 1, 2].map(score)), expected);
    let changes = &document["races"][0]["changes"];
    assert_eq!([&changes[0]["against"], &changes[1]["against"]], ["bob", "carol"]);
    assert_eq!(changes[0]["change"], "slower");

    let alone = sandbox.run("race --day 3 --against ./carol --budget 0.1 --json").exits(1);
    assert!(alone.entrant(0, "main")["first_ns"].is_number());
    sandbox.run("race --against ./bob --against bob").fails_with("names bob twice");

    // Carol's constant is right for this account alone.
    sandbox.write("inputs/2021/day03.work.txt", "a\nb\nc\n");
    sandbox.run("check --day 3 --record").ok();
    let with = "--with 'git=git -c a.b=2 config a.b'";
    let check = sandbox.run(&format!("check --day 3 {group} {with}"));
    let check = check.fails_with("2021 day 3, part 1 by main@carol: 3 ✗ expected 2");
    check
        .has("2021 day 3 (work), part 1 by git: 2 ✗")
        .lacks("by main@bob")
        .lacks("(work), part 1 by main")
        .has("main@bob answered on 2 of 2 inputs");
}

#[test]
fn two_revisions_each_use_their_own_code() {
    let sandbox = Sandbox::project();
    sandbox.input(1, "x");
    for answer in ["1", "2"] {
        sandbox.day(1, [answer, "Answer::Unsolved"]);
        sandbox.commit();
    }
    let output = sandbox.run("race --day 1 --against HEAD --against HEAD~1 --budget 0.1 --json");
    assert_eq!(output.entrant(0, "main@HEAD")["answers"][0], "2");
    assert_eq!(output.entrant(0, "main@HEAD~1")["answers"][0], "1");
}

#[test]
fn slow_rival_runs_only_on_examples_unless_named() {
    let sandbox = Sandbox::project();
    let rivals = r#"rivals.raw(Part::One, "brute", |input| Ok(input.text().parse::<u8>()?.into()));
        rivals.raw(Part::One, "other", |_| Ok(1.into()));"#;
    sandbox.day_with(1, ["1", "Answer::Unsolved"], rivals);
    sandbox.input(1, "too much");
    let settings = "days/y2021/day01.toml";
    sandbox.write(settings, "slow = ['brute']\n[[example]]\ninput = '1'\npart1 = 1\n");
    sandbox.run("check").ok().has("3 passed").has("skipped slow rivals: brute");
    let race = |flags| sandbox.run(&format!("race --day 1 --budget 0.1 --json {flags}"));
    let entered = |flags| race(flags).json()["races"][0]["solutions"].as_array().unwrap().len();
    race("").ok().has("skipped slow rivals: brute");
    assert_eq!([entered(""), entered("--solution other")], [2, 1]);

    race("--solution main,brute --readme")
        .fails_with("brute is not ranked")
        .lacks("skipped slow rivals");
    assert!(sandbox.read("README.md").contains("| [2021 day 1]("));
    race("--solution nobody").fails_with("this day has main, brute, other");
    sandbox.replace(settings, "'brute'", "'bruet'");
    sandbox.run("check").fails_with("has \"bruet\", which is not a rival");
}

#[test]
#[cfg(unix)]
fn cpu_time_counts_all_threads_but_not_sleep() {
    let sandbox = Sandbox::project();
    let work = "|| for n in 0..3_000_000u64 { std::hint::black_box(n); }";
    // The calling thread only waits, so all of the processor time is the other threads'.
    let threads = format!("std::thread::scope(|s| for _ in 0..4 {{ s.spawn({work}); }}); 1");
    sandbox.day(1, [&threads, &format!("{PAUSE} 2")]);
    sandbox.input(1, "x");
    let cpu_ns = |part: u8| {
        let output = sandbox.run(&format!("race --day 1 --part {part} --budget 1 --json")).ok();
        output.entrant(0, "main")["cpu_ns"].as_u64().unwrap()
    };
    assert!(cpu_ns(1) > 4 * cpu_ns(2));
}

/// Bob's program takes over a second, prints `output`, and logs each run in the home directory.
#[cfg(unix)]
fn slow_friend(output: &str) -> Sandbox {
    let sandbox = Sandbox::project();
    sandbox.solved_day(1);
    let log = sandbox.home.join("runs");
    sandbox.write("../bob/day01.sh", format!("echo >> {log:?}; sleep 1.05; {output}\n"));
    sandbox.write("opponents.toml", "[bob]\nfolder = '../bob'\nrun = 'sh day{dd}.sh'\n");
    sandbox
}

/// Races Bob, and returns whether his program ran.
#[cfg(unix)]
fn race_bob(sandbox: &Sandbox, flags: &str) -> (bool, crate::support::Output) {
    let output = sandbox.run(&format!("race --day 1 --against bob {flags}"));
    (std::fs::remove_file(sandbox.home.join("runs")).is_ok(), output)
}

#[test]
#[cfg(unix)]
fn slow_friend_runs_again_only_after_a_change() {
    let sandbox = slow_friend("echo 50 600");
    let runs = |flags| {
        let (has_run, output) = race_bob(&sandbox, &format!("--json {flags}"));
        let document = output.ok().json();
        let race = document["races"].as_array().unwrap().last().unwrap();
        assert_eq!(race["solutions"][1]["saved"], !has_run);
        assert!(race["solutions"][1]["first_ns"].as_u64().unwrap() > 1_000_000_000);
        has_run
    };
    let quick = "--budget 0.1";
    assert!(runs(quick));
    assert!(!runs(quick));

    let (has_run, output) = race_bob(&sandbox, "--budget 0.1 --readme --svg chart.svg");
    assert!(!has_run);
    let footnote = "‡ saved from an earlier race";
    output.ok().has("s*‡").has(footnote).has("main is the fastest");
    for file in ["README.md", "chart.svg"] {
        let text = sandbox.read(file);
        assert!(text.contains("*‡") && text.contains(footnote), "{text}");
    }

    sandbox.replace("../bob/day01.sh", "50 600", "50  600");
    assert!(runs(quick));
    sandbox.input(1, "30\n20\n");
    assert!(runs(quick));
    assert!(runs("--budget 4"));
    assert!(!runs(quick));
}

#[test]
#[cfg(unix)]
fn saved_guess_is_not_trusted_once_the_answers_change() {
    let sandbox = slow_friend("echo 7 8 50 600");
    assert!(race_bob(&sandbox, "--budget 0.1").0);
    assert!(!race_bob(&sandbox, "--budget 0.1").0);
    sandbox.day(1, ["50", "Answer::Unsolved"]);
    for _ in 0..2 {
        let (has_run, output) = race_bob(&sandbox, "--budget 0.1");
        assert!(has_run);
        output.fails_with("its output cannot be read");
    }
}

#[test]
#[cfg(unix)]
fn spinner_names_the_friend_and_each_part_is_saved() {
    let sandbox = slow_friend("echo $1");
    let commands = "['sh day{dd}.sh 50', 'sh day{dd}.sh 600']";
    sandbox.replace("opponents.toml", "'sh day{dd}.sh'", commands);
    let mut terminal = sandbox.start_in_terminal("race --day 1 --against bob --budget 0.1", 100);
    terminal.wait_for("checking bob");
    terminal.wait_for("timing bob");
    terminal.wait_for("main is the fastest");
    assert!(terminal.exit_status().success());
    std::fs::remove_file(sandbox.home.join("runs")).unwrap();

    let (has_run, output) = race_bob(&sandbox, "--budget 0.1 --verbose");
    assert!(!has_run);
    output.ok().has("Part 2").has("s*‡");
}
