//! Tests `check` and known answers.

use crate::support::Sandbox;

#[test]
fn changed_answer_fails_offline_until_input_changes() {
    let sandbox = Sandbox::project().logged_in();
    sandbox.solved_day(1);
    sandbox.run("check").ok().has("are unverified");
    assert_eq!(sandbox.run("check --json").parts("verdict"), "unknown unknown");
    sandbox.run("check --record").ok().has("recorded 50");
    sandbox.input(1, "20\r\n30");
    sandbox.run("--day 1").ok().has("50 ✓");

    sandbox.day(1, ["51", "600"]);
    sandbox.run("check").fails_with("51 ✗ expected 50");
    sandbox.run("--day 1 --input inputs/2021/day01.txt").ok();
    sandbox.input(1, "1\n");
    assert_eq!(sandbox.run("check --json").ok().parts("verdict"), "unknown unknown");
    sandbox.input(1, "20\n30\n");
    sandbox.run("check --record").fails_with("to replace old ones, add --day");
    sandbox.run("check --record --day 1").ok().has("recorded 51 in place of 50");
    assert!(sandbox.site.take_requests().is_empty());
}

#[test]
fn record_never_replaces_an_accepted_answer() {
    let sandbox = Sandbox::project().logged_in();
    sandbox.site.state().solved = 2;
    sandbox.day(1, ["51", "600"]);
    sandbox.run("fetch --answers").ok();
    sandbox.run("fetch --answers").ok();
    assert_eq!(sandbox.site.take_requests(), ["GET /2021/day/1/input", "GET /2021/day/1"]);
    sandbox.run("check --record --day 1").fails_with("expected 50");
    assert!(!sandbox.read("inputs/2021/day01.answers.toml").contains("\"51\""));
}

#[test]
fn disagreeing_rivals_fail_and_are_not_recorded() {
    let sandbox = Sandbox::project();
    sandbox.day_with(1, ["1", "2"], r#"rivals.both("odd", |_| Ok((1.into(), 3.into())));"#);
    sandbox.input(1, "x");
    sandbox.run("check --record").fails_with("part 2: main answers 2, odd answers 3");
    assert!(!sandbox.exists("inputs/2021/day01.answers.toml"));

    sandbox.day_with(1, ["1", "2"], r#"rivals.raw(Part::One, "main", |_| Ok(1.into()));"#);
    sandbox.run("check").fails_with("two solutions to one part are called \"main\"");
}

#[test]
fn every_accounts_input_is_checked() {
    let sandbox = Sandbox::project();
    sandbox.solved_day(1);
    sandbox.write("inputs/2021/day01.work.txt", "20\n31\n");
    sandbox.run("check --record").ok();
    sandbox.day(1, ["50", "600"]);
    sandbox.run("--day 1").ok();
    sandbox.run("check").fails_with("2021 day 1 (work), part 1: 50 ✗ expected 51");
    assert_eq!(sandbox.run("check --account work --json").parts("verdict"), "wrong wrong");
}

#[test]
fn corrupt_or_newer_answers_file_is_not_overwritten() {
    let sandbox = Sandbox::project().logged_in();
    sandbox.solved_day(1);
    let path = "inputs/2021/day01.answers.toml";
    for (text, cause) in [
        ("version = 1\n<<<<<<< HEAD\n", "answers.toml, line 2"),
        ("version = 2\n", "format version 2"),
        ("", "version"),
    ] {
        sandbox.write(path, text);
        sandbox.run("--day 1").fails_with(cause).has("600");
        sandbox.run("check --record").fails_with(cause);
        sandbox.run("submit --yes 5").fails_with(cause);
        assert_eq!(sandbox.read(path), text);
    }
    assert!(sandbox.site.take_requests().is_empty());
}

/// Stores `answer` as part 1's recorded answer to the input of [`Sandbox::bells`].
fn store_recorded(sandbox: &Sandbox, answer: &str) {
    // The table is named after the fingerprint of that input.
    let table = "inputs.e61ca6eacbcad0c8e040fb4a525165e7.part1";
    let text = format!("version = 1\n[{table}]\nanswer = {answer:?}\n");
    sandbox.write("inputs/2021/day01.answers.toml", text);
}

#[test]
fn stored_picture_matches_its_letters() {
    let sandbox = Sandbox::project();
    sandbox.solved_day(1);
    let picture = "1000\n1000\n1000\n1000\n1000\n1111";
    store_recorded(&sandbox, picture);
    sandbox.day(1, [&format!("{picture:?}"), "2"]);
    let output = sandbox.run("check --json").ok();
    assert_eq!(output.parts("answer"), "L 2");
    assert_eq!(output.parts("verdict"), "right unknown");
}

#[test]
fn empty_answer_is_not_recorded_or_expected() {
    let sandbox = Sandbox::project();
    sandbox.input(1, "20\n30\n");
    sandbox.day(1, ["\"\"", r#"" \n \n ""#]);
    let output = sandbox.run("check --record").ok();
    output.has("part 1: an empty answer is not recorded").has("part 2: an empty answer");
    assert!(!sandbox.exists("inputs/2021/day01.answers.toml"));

    sandbox.solved_day(1);
    store_recorded(&sandbox, "");
    assert_eq!(sandbox.run("check --offline --json").ok().parts("verdict"), "unknown unknown");
    sandbox.run("check --record").ok().has("part 1: recorded 50\n");

    sandbox.day(1, ["\"\"", "600"]);
    sandbox.run("check --record --day 1").fails_with("expected 50");
}

#[test]
fn other_accounts_page_keeps_recorded_answers() {
    let sandbox = Sandbox::project().logged_in();
    sandbox.solved_day(1);
    sandbox.run("check --record").ok();
    let book = sandbox.read("inputs/2021/day01.answers.toml");
    sandbox.site.state().solved = 2;
    sandbox.site.state().answers = [7, 12];
    sandbox.site.state().input = "3\n4\n".to_owned();

    for line in ["fetch --answers", "new --year 2021 --day 1", "submit --yes"] {
        let output =
            sandbox.run(line).fails_with("gives 7 for part 1, but the stored answer is 50");
        output.has("gets an input that differs from inputs/2021/day01.txt");
        assert_eq!(sandbox.read("inputs/2021/day01.txt"), "20\n30\n");
        assert!(!sandbox.exists("inputs/2021/day01.html"));
    }
    assert_eq!(sandbox.read("inputs/2021/day01.answers.toml"), book);

    // If the input is the same, the recorded answers must have been wrong.
    sandbox.site.state().input = "20\r\n30".to_owned();
    sandbox.site.take_requests();
    sandbox.run("fetch --answers").ok().has("2 answers accepted");
    assert_eq!(sandbox.site.take_requests(), ["GET /2021/day/1", "GET /2021/day/1/input"]);
    assert_eq!(sandbox.run("check --json").exits(1).parts("expected"), "7 12");

    sandbox.site.state().answers = [50, 600];
    sandbox.run("fetch --answers --refresh").ok();
    assert_eq!(sandbox.site.take_requests(), ["GET /2021/day/1/input", "GET /2021/day/1"]);
    assert_eq!(sandbox.run("check --json").ok().parts("verdict"), "right right");
}

#[test]
fn json_error_has_the_intended_commands_fields() {
    let sandbox = Sandbox::no_project();
    for (line, code, fields) in [
        ("--day status --json", 1, "days error version"),
        ("--account race check --day 1 --json", 1, "days error version"),
        ("--solution race --day 99 --json", 2, "days error version"),
        ("--day --json", 2, "days error version"),
        ("--json check", 2, "days error version"),
        ("check --record --example --json", 2, "days error version"),
        ("--color pink race --bogus 1 --day 1 --day 2 --json", 2, "error races version"),
        ("--account check status --year x --json", 2, "error version"),
        ("fetch --json", 2, "error version"),
    ] {
        let document = sandbox.run(line).exits(code).json();
        let mut names: Vec<_> = document.as_object().unwrap().keys().cloned().collect();
        names.sort();
        assert_eq!(names.join(" "), fields, "{line}");
    }
    assert_eq!(sandbox.run("submit --day 2 -- --json").exits(1).stdout, "");
}
