//! Tests that other people's code never confirms a wrong answer or touches the user's files.

use rustix::process::Signal;

use crate::support::{Sandbox, eventually};

/// Sums the lines that end in a newline.
const SUM: &str = "s=0; while read n; do s=$((s + n)); done; echo Part 1: $s";

fn project_with_answer(answer: &str) -> Sandbox {
    let sandbox = Sandbox::project();
    sandbox.day(1, [answer, "Answer::Unsolved"]);
    sandbox.input(1, "10\n20\n30\n");
    sandbox
}

fn add_entry(sandbox: &Sandbox, name: &str, script: &str, more_keys: &str) {
    sandbox.write(format!("../{name}/run.sh"), script);
    let old = if sandbox.exists("opponents.toml") {
        sandbox.read("opponents.toml")
    } else {
        String::new()
    };
    let entry = format!("[{name}]\nfolder = '../{name}'\nrun = 'sh run.sh'\n{more_keys}\n");
    sandbox.write("opponents.toml", old + &entry);
}

#[test]
fn agreement_without_newline_does_not_count() {
    let sandbox = project_with_answer("30");
    sandbox.write("sum.sh", SUM);
    sandbox.run("check --with 'ann=sh sum.sh'").fails_with("it answers 60 where main answers 30");
    sandbox.run("shrink --day 1 --with 'ann=sh sum.sh'").ok().lacks("agrees");
}

#[test]
fn placeholder_for_a_picture_is_not_called_wrong() {
    let sandbox = project_with_answer("\"FIR\"");
    for placeholder in ["0", "above"] {
        let output = sandbox.run(&format!("check --with 'ann=echo Part 1: {placeholder}'"));
        output.fails_with("may only print the picture").lacks("disagree");
    }
}

#[test]
fn called_rust_is_retried_and_runs_outside_project() {
    let sandbox = project_with_answer(r"input.text_with_newline().split('\n').count()");
    sandbox.write("../bob/Cargo.toml", "package = { name = 'bob', edition = '2021' }");
    let code = r#"pub fn part1(input: &str) -> usize {
        assert!(!std::path::Path::new(".env").exists());
        std::fs::File::create_new("notes.txt").ok();
        input.split('\n').count()
    }"#;
    sandbox.write("../bob/src/lib.rs", "pub mod day01;");
    sandbox.write("../bob/src/day01.rs", code);
    sandbox.write(".env", "");
    sandbox.run("check --against ../bob").fails_with("if their caller trims the input");
    sandbox.day(1, ["3", "Answer::Unsolved"]);
    sandbox.run("check --against ../bob").fails_with("it answers 4 where main answers 3");
    sandbox.run("check --record").ok();
    let race = sandbox.run("race --budget 0.05 --json --against ../bob").ok();
    assert_eq!(race.entrant(0, "main@bob")["verdict"], "right");
    assert!(!sandbox.exists("notes.txt"));
}

#[test]
fn answers_pattern_resolves_ambiguous_output() {
    let sandbox = project_with_answer("3");
    add_entry(&sandbox, "cy", "echo Part 1: 3 elves carry $(wc -c), I think; echo 1 2 3", "");
    sandbox.day(1, ["9", "Answer::Unsolved"]);
    sandbox
        .run("check --against cy")
        .fails_with("cannot be read")
        .has("answers = [")
        .lacks("disagree");
    sandbox.append("opponents.toml", "answers = ['carry {},']");
    sandbox.run("check --against cy").ok();
}

#[test]
fn answer_after_long_output_is_found() {
    let sandbox = project_with_answer("60");
    sandbox.run("check --with 'long=yes working | head -c 2000000; echo; echo Part 1: 60'").ok();
}

#[test]
fn rivals_do_not_outvote_opponents() {
    let sandbox = project_with_answer("5");
    let rivals = r#"for name in ["a", "b"] { rivals.parsed(Part::One, name, |_| Ok(5.into())); }"#;
    sandbox.day_with(1, ["5", "Answer::Unsolved"], rivals);
    let race = sandbox.run("race --day 1 --budget 0.05 --with 'bob=echo 6' --with 'cy=echo 6'");
    race.fails_with("nothing shows who is right").lacks("outvoted");
}

#[test]
fn first_run_is_never_timed() {
    let sandbox = project_with_answer("7");
    let line =
        "race --day 1 --budget 0.01 --json --with 'x=test -e warm || sleep 1; touch warm; echo 7'";
    assert!(sandbox.run(line).ok().entrant(0, "x")["first_ns"].as_f64().unwrap() < 1e9);
}

#[test]
fn interrupted_run_leaves_no_files_behind() {
    let sandbox = project_with_answer("7");
    let [started, resume] = ["started", "resume"].map(|name| sandbox.home.join(name));
    let script = format!(
        "set -e; mkdir out; rm note empty/../link; test -d empty; echo 8 >> run.sh
         touch {started:?}; test -e {resume:?} || sleep 100; echo 7; exit\n"
    );
    add_entry(&sandbox, "dee", &script, "");
    sandbox.write("../dee/note", "");
    std::fs::create_dir(sandbox.home.join("dee/empty")).unwrap();
    std::os::unix::fs::symlink("note", sandbox.home.join("dee/link")).unwrap();

    let running = sandbox.start("check --against dee");
    eventually("the program starts", || started.exists());
    running.signal(Signal::KILL);
    running.finish();
    sandbox.write(&resume, "");
    sandbox.run("race --budget 0.05 --against dee").ok();
    let scratch = walkdir::WalkDir::new(sandbox.cache().join("scratch"));
    assert!(!scratch.into_iter().any(|entry| entry.unwrap().file_name() == "input.txt"));
}

#[test]
fn command_runs_in_current_dir_without_aocd_token() {
    let mut sandbox = project_with_answer("7");
    sandbox.set("AOCD_DIR", sandbox.home.join("aocd"));
    sandbox.write("../aocd/token", "0123abcd");
    let script = r#"test ! -e "$AOCD_DIR/token" && test -d "$AOCD_CONFIG_DIR" && echo 7"#;
    sandbox.write("here.sh", script);
    sandbox.run("check --with 'x=sh here.sh'").ok();
}
