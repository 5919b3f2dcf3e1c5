//! No time counts unless the call that took it gave the checked answer.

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
fn a_rival_that_is_wrong_only_in_the_timed_build_gets_no_rank_on_any_basis() {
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
fn one_wrong_answer_among_the_hot_calls_costs_the_rank() {
    let sandbox = with_rival(
        "static CALLS: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
        if CALLS.fetch_add(1, std::sync::atomic::Ordering::Relaxed) == 10 { 8 } else { 7 }",
    );
    let output = sandbox.run("race --day 1 --budget 30 --json").fails_with("8 when timed");
    assert!(output.json()["races"][0]["winner"].is_null());
}

#[test]
fn a_rival_that_the_timed_build_lacks_is_not_timed_at_nothing() {
    let sandbox = Sandbox::optimised_project();
    let rival = "if cfg!(count_allocations) { rivals.raw(Part::One, \"gone\", |_| Ok(7.into())) }";
    sandbox.day_with(1, ["7", "Answer::Unsolved"], rival);
    sandbox.input(1, "x");
    sandbox.run("race --day 1 --budget 5").fails_with("missing when timed");
}

#[test]
fn a_fault_in_one_race_costs_the_rank_in_the_others_and_the_total_in_the_readme() {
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
fn a_program_that_prints_nothing_when_timed_gets_no_rank() {
    let sandbox = with_rival("println!(\"8\"); print!(\"noise\"); 7");
    let output = sandbox
        .run("race --day 1 --budget 2 --json --with 'p=test -e once || { touch once; echo 7; }'")
        .fails_with("p is not ranked: in a timed run: it printed nothing");
    assert!(output.entrant(0, "quick")["ratio"].is_number(), "its prints are no answers");
}

#[test]
#[cfg(unix)]
fn beside_a_program_a_solution_that_runs_once_is_timed_without_the_start_of_its_worker() {
    let sandbox = Sandbox::optimised_project();
    sandbox.day(1, ["7", "Answer::Unsolved"]);
    sandbox.input(1, "x");
    // No clock inside the worker sees this pause, which comes before its first request.
    let slow_start = "std::thread::sleep(std::time::Duration::from_millis(50)); DAYS.main()";
    sandbox.replace("days/main.rs", "DAYS.main()", slow_start);
    let output = sandbox.run("race --day 1 --budget 0.01 --json --with 'p=echo 7'").ok();
    assert_ne!(output.json()["races"][0]["winner"], "p");

    let disputed = sandbox.run("race --day 1 --with 'x=echo 99'");
    disputed.fails_with("? disputed").has("Only main is ranked").lacks("wrong");
}

#[test]
fn a_save_between_the_two_builds_starts_both_again() {
    let sandbox = Sandbox::optimised_project();
    sandbox.day(1, ["include!(\"answer.txt\")", "Answer::Unsolved"]);
    sandbox.write("days/y2021/answer.txt", "1");
    sandbox.input(1, "x");
    // The launcher starts the checked worker, to ask what it holds, before it builds the other.
    let save = "if std::fs::read_to_string(\"days/y2021/answer.txt\").unwrap() == \"1\" {
        std::fs::write(\"days/y2021/answer.txt\", \"2\").unwrap() } DAYS.main()";
    sandbox.replace("days/main.rs", "DAYS.main()", save);
    let output = sandbox.run("race --day 1 --budget 0.2 --json").ok();
    assert_eq!(output.entrant(0, "main")["answers"][0], "2");
}

#[test]
fn a_solution_that_fills_a_cache_loses_by_its_first_call() {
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
