//! Tests that a time counts only if the timed call returned the checked answer.

use crate::support::Sandbox;

const PAUSE: &str = "std::thread::sleep(std::time::Duration::from_millis(2));";

/// A project whose slow `main` answers 7, and whose rival `quick` has the code `body`.
fn with_rival(body: &str) -> Sandbox {
    let sandbox = Sandbox::optimised_project();
    let rival = format!("rivals.raw(Part::One, \"quick\", |_| Ok(Answer::from({{ {body} }})));");
    sandbox.day_with(1, [&format!("{PAUSE} 7"), "Answer::Unsolved"], &rival);
    sandbox.input(1, "x");
    sandbox
}

#[test]
fn mismatch_in_the_timed_build_is_not_ranked() {
    let sandbox = Sandbox::optimised_project();
    sandbox.input(1, "x");
    sandbox.day_with(1, ["7", "Answer::Unsolved"], "");
    sandbox.run("check --record").ok();
    // Only the checked build counts allocations, so the rival can tell the builds apart.
    let rival = "rivals.raw(Part::One, \"quick\", |_| \
        Ok(if cfg!(count_allocations) { 7 } else { 17 }.into()));";
    sandbox.day_with(1, ["7", "Answer::Unsolved"], rival);

    for flags in ["", "--native", "--with 'git=git -c a.b=7 config a.b'"] {
        let output = sandbox.run(&format!("race --day 1 --budget 3 --json {flags}"));
        let output = output.fails_with("was 7 when checked, and 17 when timed");
        let quick = output.entrant(0, "quick");
        assert!(quick["verdict"] == "wrong" && quick["ratio"].is_null(), "{quick}");
        assert_eq!(output.entrant(0, "main")["verdict"], "right");
    }
}

#[test]
fn one_bad_hot_call_is_not_ranked() {
    let sandbox = with_rival(
        "static CALLS: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
        if CALLS.fetch_add(1, std::sync::atomic::Ordering::Relaxed) == 10 { 8 } else { 7 }",
    );
    let output = sandbox.run("race --day 1 --budget 30 --json").fails_with("8 when timed");
    assert!(output.json()["races"][0]["winner"].is_null());
}

#[test]
fn rival_missing_from_the_timed_build_fails() {
    let sandbox = Sandbox::optimised_project();
    let rival = "if cfg!(count_allocations) { rivals.raw(Part::One, \"gone\", |_| Ok(7.into())) }";
    sandbox.day_with(1, ["7", "Answer::Unsolved"], rival);
    sandbox.input(1, "x");
    sandbox.run("race --day 1 --budget 5").fails_with("missing when timed");
}

#[test]
fn failure_in_one_part_also_unranks_both_parts() {
    let sandbox = Sandbox::optimised_project();
    // It is right whenever part 2 is wanted too, and so in the race for both parts.
    sandbox.day(1, ["u8::from(input.wants(Part::Two))", "2"]);
    sandbox.input(1, "x");
    let output = sandbox.run("race --day 1 --budget 5 --json --readme").exits(1);
    let is_ranked = |race| output.entrant(race, "main")["first_ns"].is_number();
    assert!(!is_ranked(0), "part 1");
    assert!(is_ranked(1), "part 2");
    assert!(!is_ranked(2), "both parts");
    assert!(!sandbox.read("README.md").contains("2021 day 1"));
}

#[test]
#[cfg(unix)]
fn program_that_is_silent_when_timed_is_not_ranked() {
    let sandbox = with_rival("println!(\"8\"); print!(\"noise\"); 7");
    let output = sandbox
        .run("race --day 1 --budget 2 --json --with 'p=test -e once || { touch once; echo 7; }'")
        .fails_with("p is not ranked: in a timed run: it printed nothing");
    assert!(output.entrant(0, "quick")["ratio"].is_number(), "its prints are no answers");
}

#[test]
#[cfg(unix)]
fn worker_startup_is_not_timed_against_a_program() {
    let sandbox = Sandbox::optimised_project();
    sandbox.day(1, ["7", "Answer::Unsolved"]);
    sandbox.input(1, "x");
    // This pause comes before the worker's first request, so the worker's own timers miss it.
    let slow_start = "std::thread::sleep(std::time::Duration::from_millis(50)); DAYS.main()";
    sandbox.replace("days/main.rs", "DAYS.main()", slow_start);
    let output = sandbox.run("race --day 1 --budget 0.01 --json --with 'p=echo 7'").ok();
    assert_ne!(output.json()["races"][0]["winner"], "p");

    let disputed = sandbox.run("race --day 1 --with 'x=echo 99'");
    disputed.fails_with("? disputed").has("Only main is ranked").lacks("wrong");
}

#[test]
fn save_between_the_two_builds_restarts_both() {
    let sandbox = Sandbox::optimised_project();
    sandbox.day(1, ["include!(\"answer.txt\")", "Answer::Unsolved"]);
    sandbox.write("days/y2021/answer.txt", "1");
    sandbox.input(1, "x");
    // The launcher starts the checked worker to list its days before building the timed one.
    let save = "if std::fs::read_to_string(\"days/y2021/answer.txt\").unwrap() == \"1\" {
        std::fs::write(\"days/y2021/answer.txt\", \"2\").unwrap() } DAYS.main()";
    sandbox.replace("days/main.rs", "DAYS.main()", save);
    let output = sandbox.run("race --day 1 --budget 0.2 --json").ok();
    assert_eq!(output.entrant(0, "main")["answers"][0], "2");
}

#[test]
fn caching_solution_is_ranked_by_its_first_call() {
    let sandbox = Sandbox::optimised_project();
    let rivals = format!(
        "rivals.raw(Part::One, \"same\", |_| Ok(7.into()));
        static MEMO: std::sync::OnceLock<u8> = std::sync::OnceLock::new();
        rivals.raw(Part::One, \"memo\", |_| Ok(MEMO.get_or_init(|| {{ {PAUSE} {PAUSE} 7 }}).into()));"
    );
    sandbox.day_with(1, ["7", "Answer::Unsolved"], &rivals);
    sandbox.input(1, "x");
    let races = &sandbox.run("race --day 1 --json").ok().json()["races"];
    assert_eq!(races[0]["solutions"][2]["name"], "memo");
}
