//! Tests Windows paths, shell commands and exit codes.

use std::fs::{self, File};

use crate::support::{Output, Sandbox, eventually};

/// Logs its arguments and prints 50. With the argument `hang`, holds a lock forever instead.
const PROGRAM: &str = r#"fn main() {
    let args: Vec<_> = std::env::args().skip(1).collect();
    std::fs::write("given", args.join("|")).unwrap();
    if args == ["hang"] {
        let file = std::fs::File::create("held").unwrap();
        file.lock().unwrap();
        loop { std::thread::park() }
    }
    println!("50");
}"#;

fn with_program() -> Sandbox {
    let sandbox = Sandbox::project();
    sandbox.day(1, ["50", "Answer::Unsolved"]);
    sandbox.input(1, "x");
    sandbox.write("examples/solve.rs", PROGRAM);
    sandbox.cargo("rustc --example solve -- --emit=link=solve.exe").ok();
    sandbox.write(r"my tools\solve.exe", fs::read(sandbox.root.join("solve.exe")).unwrap());
    sandbox
}

#[test]
fn programs_start_like_in_cmd_and_exit_with_children() {
    let sandbox = with_program();
    let race = |line: &str| {
        Output::of(sandbox.command("race --day 1 --budget 0.1 --timeout 5 --with").arg(line))
    };
    for (line, given) in [
        (r"p=solve.exe a\b", r"a\b"),
        ("p=solve", ""),
        (r#"p="my tools\solve.exe" "a b""#, "a b"),
        (r#"p="my tools\solve.exe" "c d" < {input}"#, "c d"),
    ] {
        race(line).ok();
        assert_eq!(sandbox.read("given"), given);
    }
    let tool = format!("\"{}\" first", sandbox.root.join(r"my tools\solve.exe").display());
    Output::of(sandbox.command("--day 1 --under").arg(tool)).ok();
    assert!(sandbox.read("given").starts_with("first|"));

    race("p=solve.exe hang & echo 50").fails_with("it was stopped after 5 s");
    let held = File::options().write(true).open(sandbox.root.join("held")).unwrap();
    eventually("the program that cmd started has ended", || held.try_lock().is_ok());
}

#[test]
fn crash_codes_and_paths_are_readable() {
    let sandbox = Sandbox::project();
    sandbox.day(1, ["unsafe { std::ptr::without_provenance::<u8>(1).read_volatile() }", "2"]);
    sandbox.input(1, "x");
    sandbox.run("--day 1").fails_with("crashed with an invalid memory access").lacks("0xc");

    sandbox.write("empty/notes.md", "");
    sandbox.run("import empty").fails_with("contains no input").lacks(r"\\?\");
}
