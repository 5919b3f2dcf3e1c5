//! Tests entries in `opponents.toml` that need no Unix shell, and so also run on Windows.

use crate::support::{Output, Sandbox};

fn race(sandbox: &Sandbox, flags: &str) -> Output {
    sandbox.run(&format!("race --budget 0.05 --json {flags}"))
}

/// Adds the entry `ida`, whose program for day 1 has `body` as its `main`.
fn compiled_entry(sandbox: &Sandbox, body: &str, keys: &str) {
    sandbox.write("../ida/day01.rs", format!("fn main() {{ {body} }}"));
    let commands = "build = 'rustc day{dd}.rs -o solve.exe'\nrun = './solve.exe'";
    sandbox.write("opponents.toml", format!("[ida]\nfolder = '../ida'\n{commands}\n{keys}"));
}

#[test]
fn entry_is_built_and_run_in_a_private_copy() {
    let sandbox = Sandbox::project();
    sandbox.solved_day(1);
    let body = r#"let text = std::fs::read_to_string("in/01.txt").unwrap();
        let n: Vec<u32> = text.lines().flat_map(str::parse).collect();
        println!("Part 1: {}\r\nPart 2: {}", n[0] + n[1], n[0] * n[1]);"#;
    compiled_entry(&sandbox, body, "input = 'in/{dd}.txt'");
    let output = race(&sandbox, "--against ida").ok();
    assert_eq!(output.entrant(2, "main@ida")["answers"].to_string(), r#"["50","600"]"#);
    assert!(!sandbox.exists("../ida/solve.exe") && !sandbox.exists("../ida/in"));

    sandbox.replace("../ida/day01.rs", "n[0] + n[1]", "n[0] + n[1] + 1");
    sandbox.run("check --against ida").fails_with("main@ida answers 51");
}

#[test]
fn python_utf8_mode_is_on_unless_the_user_set_it() {
    let mut sandbox = Sandbox::project();
    sandbox.day(1, ["71", "Answer::Unsolved"]);
    sandbox.input(1, "7");
    let body = r#"let text = std::io::read_to_string(std::io::stdin()).unwrap();
        println!("Part 1: {}{}", text.trim(), std::env::var("PYTHONUTF8").unwrap());"#;
    compiled_entry(&sandbox, body, "");
    sandbox.unset("PYTHONUTF8");
    sandbox.run("check --against ida").ok().has("answered on 1 of 1");
    sandbox.set("PYTHONUTF8", "0");
    sandbox.run("check --against ida").fails_with("main@ida answers 70");
}

#[test]
fn rust_entry_is_timed_in_process() {
    let sandbox = Sandbox::project();
    sandbox.solved_day(1);
    sandbox.solved_day(2);
    let manifest = "package = { name = 'fay-lib', edition = '2021', rust-version = '1.999' }";
    sandbox.write("../fay/crates/Cargo.toml", manifest);
    let code = "pub struct Day01(pub Vec<u32>); impl Day01 {
        pub fn new(text: &str) -> Self { Self(text.lines().flat_map(str::parse).collect()) } }";
    sandbox.write("../fay/crates/src/lib.rs", code);
    let rust =
        "{ let day = fay_lib::Day{dd}::new(text); (day.0[0] + day.0[1], day.0[0] * day.0[1]) }";
    sandbox.write("opponents.toml", format!("[fay]\nfolder = '../fay'\nrust = '{rust}'\n"));

    let output = race(&sandbox, "--against fay").ok().lacks("cannot run");
    assert_eq!(output.entrant(2, "main@fay")["answers"].to_string(), r#"["50","600"]"#);
    assert_eq!(output.json()["races"][2]["includes_parse"], true);
    assert_ne!(output.json()["races"][2]["basis"], "process");
    race(&sandbox, "--against fay --verbose").ok().lacks("cargo rustc");
    sandbox.replace("opponents.toml", "::new(", "::nwe(");
    sandbox.run("check --against fay").fails_with("`rust` in opponents.toml: no function");
}
