//! Tests `tinsel-days` as an editor's Debug button starts it.

use crate::support::{Output, Sandbox};

#[test]
fn day_is_solved_in_the_started_process() {
    let sandbox = Sandbox::project();
    let is_this_program = "std::env::args().all(|arg| !arg.contains(\"serve\")).to_string()";
    let cached_length = "{ static LENGTH: std::sync::OnceLock<usize> = std::sync::OnceLock::new(); \
        LENGTH.get_or_init(|| input.text().len()) + input.param(\"extra\", 0)? }";
    sandbox.day(1, [cached_length, is_this_program]);
    sandbox.examples(1, &["input = 'holly'\npart1 = 6\nparams.extra = 1"]);
    sandbox.input(1, "ivy");
    sandbox.run("check").ok();
    let debug = |args: &str| sandbox.cargo(format!("run -q --bin tinsel-days -- {args}").trim());

    assert_eq!(debug("").ok().stdout, "part 1: 3\npart 2: true\n");
    assert_eq!(debug("--day=1 --example").ok().has("expects 6").stdout, "part 1: 6\n");
    assert_eq!(debug("-d1 -p 1 --param extra=4").ok().stdout, "part 1: 7\n");
    debug("--param typo=4").ok().has("did not read the parameter typo");
    debug("--day 1 --solution quick").fails_with("no solution \"quick\"");
    debug("--day 1 --json").ok().json();
    #[cfg(unix)]
    assert_eq!(sandbox.run("--day 1 --example --under env").ok().stdout, "6\n");

    sandbox.examples(1, &["input = 'holly'\npart1 = 5", "input = 'berry'\npart1 = 5"]);
    assert_eq!(debug("--example").ok().stdout, "part 1: 5\npart 1: 5\n");
    sandbox.examples(1, &["input = 'holly'\npart1 = 5", "input = 'fir'\npart1 = 3"]);
    debug("--example").fails_with("different result in a process of its own");

    std::fs::remove_file(sandbox.root.join("inputs/2021/day01.txt")).unwrap();
    debug("--day 1").fails_with("no session token");
    sandbox.cargo("build -q --bin tinsel-days --target-dir own").ok();
    let mut without_tinsel = sandbox.program(sandbox.root.join("own/debug/tinsel-days"));
    Output::of(without_tinsel.env("PATH", "")).fails_with("cargo install");
}

#[test]
fn init_writes_launch_json_and_keeps_the_users_own() {
    let sandbox = Sandbox::no_project();
    sandbox.run("init .").ok();
    let launch: serde_json::Value =
        serde_json::from_str(&sandbox.read(".vscode/launch.json")).unwrap();
    assert_eq!(launch["configurations"][0]["args"][0], "--example");
    sandbox.write(".vscode/launch.json", "mine");
    sandbox.run("init .").ok();
    assert_eq!(sandbox.read(".vscode/launch.json"), "mine");
}

#[test]
fn test_command_runs_the_examples_of_a_day_without_unit_tests() {
    let sandbox = Sandbox::project();
    sandbox.day(1, ["1", "2"]);
    sandbox.examples(1, &["input = 'x'\npart1 = 5"]);
    sandbox.run("test --day 1").fails_with("expected 5").lacks("running 0 tests");
}
