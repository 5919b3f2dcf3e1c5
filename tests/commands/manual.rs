//! Tests that the manual's days pass their examples, and that its flags and JSON are accurate.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::{Sandbox, with_slashes};

fn code_blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let mut code_blocks = Vec::new();
    // Every second piece is between two fences.
    for fenced in page.split("```").skip(1).step_by(2) {
        if let Some(code) = fenced.strip_prefix(&format!("{language}\n")) {
            code_blocks.push(code);
        }
    }
    code_blocks
}

#[test]
fn documented_days_pass_their_examples() {
    let sandbox = Sandbox::optimised_project();
    let tutorial = include_str!("../../docs/tutorial.md");
    let moving_in = include_str!("../../docs/moving-in.md");
    for (code, examples, path) in [
        (include_str!("../../README.md"), moving_in, "y2020/day01"),
        (moving_in, moving_in, "y2021/day01"),
        (tutorial, tutorial, "bonus/carousel"),
    ] {
        sandbox.write(format!("days/{path}.rs"), code_blocks(code, "rust").concat());
        sandbox.write(format!("days/{path}.toml"), code_blocks(examples, "toml").concat());
    }
    let output = sandbox.run("check --example --json").ok().lacks("warning");
    assert_eq!(output.parts("verdict"), "right right right");

    let seats: String = (1..=200).map(|n| format!("Seat {n} holds {n} gifts\n")).collect();
    sandbox.write("inputs/bonus/carousel.txt", seats);
    sandbox.run("check --day carousel").ok().has("501 (2 agree)");
    sandbox.run("test --day carousel").ok().has("1 passed");
    let bad_line = "Seat 1 holds two gifts\n";
    let transcript = sandbox.run_with_stdin("--day carousel --input -", bad_line).exits(1).text();
    assert!(tutorial.contains(&with_slashes(&transcript)), "{transcript}");

    let kit = code_blocks(include_str!("../../docs/kit.md"), "rust").concat();
    sandbox.write("days/common.rs", format!("#![cfg(test)]\n{kit}"));
    sandbox.run("test --day carousel -- common").ok().has("3 passed").lacks("warning");
}

/// The flags in a text that has one flag on each line, such as "-d, --day <DAY>  Which day".
fn flags_in<'a>(lines: impl Iterator<Item = &'a str>) -> BTreeSet<&'a str> {
    let mut flags = BTreeSet::new();
    for line in lines {
        flags.extend(line.split([' ', ',', '`']).filter(|word| word.starts_with('-')));
    }
    flags
}

/// The flags in the first column of the table under a heading of `commands.md`.
#[track_caller]
fn flags_under(heading: &str) -> BTreeSet<&'static str> {
    let mut sections = include_str!("../../docs/commands.md").split("\n## ");
    let Some(section) = sections.find(|section| section.starts_with(heading)) else {
        panic!("the manual has no section {heading}");
    };
    let rows = section.lines().filter(|line| line.starts_with("| `-"));
    flags_in(rows.map(|row| row.split('|').nth(1).unwrap()))
}

#[test]
fn documented_flags_match_help() {
    let sandbox = Sandbox::no_project();
    let overview = sandbox.run("--help").ok().stdout;
    let (_, commands) = overview.split_once("Commands:\n").unwrap();
    for line in commands.lines().take_while(|line| !line.starts_with("  help")) {
        let command = line.split_whitespace().next().unwrap();
        let help = sandbox.run(&format!("{command} -h")).ok().stdout;
        let rows = help.lines().map(str::trim_start).filter(|line| line.starts_with('-'));
        let real = flags_in(rows.map(|row| row.split("  ").next().unwrap()));

        let mut in_manual = flags_under(&format!("`{command}`"));
        in_manual.extend(flags_under("Flags of every command"));
        assert_eq!(in_manual, real, "{command}");
    }
}

#[test]
fn documented_shrink_transcript_is_accurate() {
    let sandbox = Sandbox::project();
    let page = include_str!("../../docs/wrong-answers.md");
    sandbox.write("days/y2021/day09.rs", code_blocks(page, "rust").concat());
    let mut tunes = vec!["dongding"; 1000];
    tunes[411] = "dongdingdingdong";
    sandbox.input(9, &tunes.join("\n"));
    let transcript = code_blocks(page, "console").concat();
    let (command, shown) = transcript.split_once('\n').unwrap();
    sandbox.run(command.trim_start_matches("$ tinsel ")).ok().has(shown);

    let fixed = "self.0.bytes().windows(5).filter(|bytes| bytes == b\"dingd\")";
    sandbox.replace("days/y2021/day09.rs", "self.0.text().matches(\"dingd\")", fixed);
    sandbox.run("--day 9").ok().has("1 passed");
}

/// Returns the paths of all fields. Only the first item of an array is inspected.
fn fields(value: &Value) -> Vec<String> {
    match value {
        Value::Object(object) => {
            let mut paths = Vec::new();
            for (name, inner) in object {
                for path in fields(inner) {
                    paths.push(format!("{name}.{path}"));
                }
            }
            paths
        }
        Value::Array(items) if !items.is_empty() => fields(&items[0]),
        _ => vec![String::new()],
    }
}

#[test]
fn documented_json_has_the_real_fields() {
    let sandbox = Sandbox::no_project();
    let documented = code_blocks(include_str!("../../docs/files-and-json.md"), "json");
    for (index, line) in ["--day 2 --json", "race --day 2 --budget 0.1 --json"].iter().enumerate() {
        let real = sandbox.run(line).ok().json();
        let in_manual = serde_json::from_str(documented[index]).unwrap();
        assert_eq!(fields(&real), fields(&in_manual), "{line}");
    }
}
