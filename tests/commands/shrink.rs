//! Tests `shrink` on deliberately buggy days.

use crate::import::write_repository;
use crate::support::Sandbox;

const SUM: &str = "input.lines_as::<u64>()?.iter().sum::<u64>()";
/// The bug: parses only the first two digits of each line.
const BUG: &str = "input.lines().map(|line| line[..line.len().min(2)].parse::<u64>().unwrap())\
                    .sum::<u64>()";

/// The input is 200 short numbers, except for a long one on line 138.
fn buggy_project(rivals: &str) -> Sandbox {
    let sandbox = Sandbox::project();
    sandbox.day_with(1, [SUM, BUG], rivals);
    let mut lines = vec!["42"; 200];
    lines[137] = "77777";
    sandbox.input(1, &lines.join("\n"));
    sandbox
}

fn rival(name: &str, before: &str) -> String {
    format!(r#"rivals.raw(Part::Two, "{name}", |input| {{ {before}; Ok({SUM}.into()) }});"#)
}

#[test]
fn disagreement_shrinks_to_one_line_and_is_saved() {
    let sandbox = buggy_project(&rival("plain", ""));
    let output = sandbox.run("shrink --save").ok();
    output
        .has("part 2: main says 77, and plain says 777, on\n  777\n")
        .has("main says 77, and plain says 77777, on\n  138: 77777")
        .has("may not be a valid puzzle input");
    let saved = "[[example]]\ninput = '''\n777\n'''\npart2 = 777\nproposed = true\n";
    assert_eq!(sandbox.read("days/y2021/day01.toml"), saved);

    let found = sandbox.run("shrink --json").ok().json();
    assert_eq!((&found["part"], &found["text"]), (&2.into(), &"777\n".into()));
    assert_eq!(found["lines"].to_string(), "[138]");
    assert_eq!(found["answers"].to_string(), r#"{"main":"77","plain":"777"}"#);

    let agreed = sandbox.run_with_stdin("shrink --json --input -", "1\n2\n").ok().json();
    assert!(agreed["text"].is_null());
    sandbox.run("shrink --part 1").fails_with("no other solution has an answer");
}

#[test]
fn other_solution_can_be_a_directory_or_command() {
    let sandbox = buggy_project("");
    let day = "fn part2(text: &str) -> u64 { text.lines().flat_map(str::parse::<u64>).sum() }";
    write_repository(&sandbox, "friend", &[("src/day01.rs", day)]);
    sandbox.run("shrink --against ./friend").ok().has("main@friend says 777, on");
    if cfg!(unix) {
        sandbox.write("sum.awk", "{ sum += $1 } END { print \"Part 2: \" sum }");
        sandbox.run("shrink --with 'awk=awk -f sum.awk {input}'").ok().has("awk says 777, on");
    }
}

#[test]
fn hang_or_out_of_memory_rejects_the_candidate() {
    let hang = "while !input.text().contains(\"42\") { std::thread::park() }";
    let greed = "let mut all = vec![]; \
        while !input.text().contains(\"42\") { all.push(Vec::<u8>::with_capacity(1 << 30)) }";
    let sandbox = buggy_project(&(rival("hang", hang) + &rival("greed", greed)));
    for name in ["hang", "greed"] {
        let found = sandbox.run(&format!("shrink --solution {name} --json")).ok().json();
        let text = found["text"].as_str().unwrap();
        assert!(text.contains("42") && text.len() <= 7, "{found}");
    }
}

#[test]
fn shrunk_input_panics_at_the_same_location() {
    let sandbox = Sandbox::project();
    let code = "assert!(input.lines().count() > 1, \"too short\");\n\
                assert!(!input.text().contains('!'), \"shouting\"); 1";
    sandbox.day(1, [code, "2"]);
    sandbox.input(1, "calm\ncalm\nlo!ud\ncalm\n");
    let found = sandbox.run("shrink --json").ok().json();
    assert!(found["panic"].as_str().unwrap().starts_with("shouting"), "{found}");
    assert_eq!(found["text"].as_str().unwrap().lines().count(), 2);

    sandbox.input(1, &("calm\n".repeat(20) + "lo!ud\n"));
    sandbox.run("shrink --save").ok();
    sandbox.input(1, "calm\ncalm\n");
    for line in ["--day 1", "--day 1 --example", "check --day 1"] {
        sandbox.run(line).ok().has("shouting");
    }
}

#[test]
fn unreliable_results_are_rejected() {
    let rivals = [
        rival("fickle", "if true { return Ok(std::process::id().into()) }"),
        rival("deaf", "if true { return Ok(5.into()) }"),
        rival("whole", "if input.lines().count() < 150 { return Err(\"short\".into()) }"),
        rival("greedy", "std::hint::black_box(Vec::<u8>::with_capacity(1 << 31))"),
        format!(r#"rivals.raw(Part::One, "first", |input| Ok({SUM}.into()));"#),
    ];
    let sandbox = buggy_project(&rivals.concat());
    sandbox.run("shrink -s fickle --save").fails_with("on the same input, fickle gave");
    sandbox.run("shrink -s deaf --save").fails_with("deaf answers 5 for every input");
    sandbox.run("shrink -s whole --save --budget 1").fails_with("contains too much of your input");
    assert!(!sandbox.exists("days/y2021/day01.toml"));

    let output = sandbox.run("shrink -s first").ok();
    output.has("part 1: main agrees with first").has("part 2 was not compared");
    assert_eq!(sandbox.run("shrink -s first --json").ok().json()["part"], 1);
    if cfg!(unix) {
        sandbox.write("sum.awk", "{ sum += $1 } END { print sum }");
        sandbox.run("shrink --part 2 --with 'awk=awk -f sum.awk'").ok().has("awk says 777, on");
    }
    if cfg!(target_os = "linux") {
        sandbox.run_with_stdin("shrink -s greedy -i -", "1\n777\n").fails_with("1.5 GiB of memory");
    }
}

#[test]
fn error_is_shrunk_and_day_timeout_applies() {
    let sandbox = Sandbox::project();
    sandbox.day(1, [SUM, "loop { std::thread::park() } 2"]);
    sandbox.input(1, "10\n20\n3x\n40\n");
    sandbox.run("shrink").ok().has("main returns an error, on\n  x\n").has("3: 3x");

    sandbox.write("days/y2021/day01.toml", "timeout = 0.2");
    let output = sandbox.run_with_stdin("shrink --part 2 --input -", "1\n");
    output.fails_with("after 0.2 s; raise `timeout` in the day's .toml").lacks("--timeout");
}

#[cfg(target_os = "linux")]
#[test]
fn budget_or_ctrl_c_stops_with_a_partial_result() {
    // The full input is slow, so tinsel allows a long timeout for the candidate that hangs.
    let wait = "if input.lines().count() == 200 { std::thread::sleep(std::time::Duration::from_secs(1)) } \
        else if (2..100).contains(&input.lines().count()) { std::fs::write(\"stuck\", \"\")?; loop { std::thread::park() } }";
    let sandbox = buggy_project(&rival("slow", wait));
    let running = sandbox.start("shrink");
    crate::support::eventually("a try is stuck", || sandbox.exists("stuck"));
    running.signal(rustix::process::Signal::INT);
    running.finish().ok().has("the best so far").has("and 60 more lines");

    let found = sandbox.run("shrink --budget 0.5 --json").ok().json();
    assert_eq!(found["complete"], false);
}
