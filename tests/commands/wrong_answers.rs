//! Tests how `run`, `submit` and `examples` help to debug a wrong answer.

use crate::support::{Sandbox, with_slashes};

const SUM: &str = "input.lines_as::<i64>()?.iter().sum::<i64>()";

#[test]
fn failing_example_shows_last_and_hides_other_prints() {
    let sandbox = Sandbox::project();
    let code = "for line in input.lines() { println!(\"saw {line}\") } input.param(\"steps\", 64)?";
    sandbox.day(1, [code, "2"]);
    sandbox.input(1, "real\nreal\nreal\n");
    sandbox.examples(1, &["input = 'small'\npart1 = 6"]);
    let output = sandbox.run("--day 1").exits(1).has("saw small").lacks("saw real");
    let text = output.has("hid 3 lines").text();
    let (_, ending) = text.split_once("saw small").unwrap();
    assert!(ending.contains("part 1 gives 64 on example 1, which expects 6"), "{text}");
    assert!(ending.contains("read the parameter steps"), "{text}");

    sandbox.run("examples --day 1 --param steps=6").ok();
    sandbox.run("--day 1").ok().has("saw real").lacks("saw small");
}

#[test]
fn example_without_expected_value_never_fails() {
    let sandbox = Sandbox::project();
    sandbox.day(1, ["1", "input.text().parse::<u8>().expect(\"no number\") * 2"]);
    let proposed = "input = 'y'\npart2 = 3\nproposed = true";
    sandbox.examples(1, &["input = '21'\npart1 = 1", "input = 'x'\npart1 = 1", proposed]);
    let output = sandbox.run("--day 1 --example --part 2").ok();
    output.has("part 2: 42 (no value to compare)").has("warning: no number");
    sandbox.run("--day 1 --part 2").has("If the example's input is wrong").lacks("--expect");
}

#[test]
fn a_panic_names_the_lines_that_led_to_it() {
    let mut sandbox = Sandbox::optimised_project();
    let helpers = "pub fn outer(text: &str) -> u8 {\n    inner(text) + 1\n}\n\
                   fn inner(text: &str) -> u8 {\n    text.parse().unwrap()\n}\n";
    sandbox.write("days/common.rs", helpers);
    sandbox.day(1, ["crate::common::outer(input.text())", "2"]);
    sandbox.input(1, "x");
    sandbox.unset("RUST_BACKTRACE");
    let text = with_slashes(&sandbox.run("--day 1").exits(1).text());
    let places: Vec<_> = text
        .lines()
        .filter_map(|line| line.rsplit_once(':'))
        .map(|(place, _)| place.trim())
        .collect();
    let chain = [
        "at days/common.rs:5",
        "called from days/common.rs:2",
        "called from days/y2021/day01.rs:7",
    ];
    assert!(places.windows(3).any(|three| three == chain), "{text}");

    sandbox.set("RUST_BACKTRACE", "1");
    sandbox.run("--day 1").exits(1).has("stack backtrace:").has("core::result::unwrap_failed");
}

#[test]
fn slow_answer_is_reused_until_code_or_input_changes() {
    let sandbox = Sandbox::project().logged_in();
    let slow =
        "println!(\"computing\"); std::thread::sleep(std::time::Duration::from_millis(1100))";
    sandbox.day(5, [&format!("{slow}; {SUM}"), "2"]);
    sandbox.input(5, "20\n29\n");
    sandbox.run("--day 5").ok();
    sandbox.run("submit").exits(1).has("reusing the last answer").has("49").lacks("computing");

    sandbox.write("days/common.rs", "pub const MORE: i64 = 1;\n");
    sandbox.day(5, [&format!("{slow}; {SUM} + crate::common::MORE"), "2"]);
    sandbox.run("submit").exits(1).has("computing");
    sandbox.input(5, "20\n28\n1\n");
    sandbox.run("submit").exits(1).has("computing");
    sandbox.run("submit --yes").ok().has("reusing the last answer").has("50 is right");
}

#[test]
fn later_run_replaces_the_saved_answer() {
    let sandbox = Sandbox::project().logged_in();
    let code = "let pause: u64 = std::fs::read_to_string(\"pause\")?.parse()?; \
                std::thread::sleep(std::time::Duration::from_millis(pause)); pause";
    sandbox.day(5, [code, "2"]);
    sandbox.input(5, "20\n30\n");
    for (line, pause, complaint) in
        [("check", "7", "without a terminal"), ("--day 5", "x", "no answer")]
    {
        sandbox.write("pause", "1100");
        sandbox.run("--day 5").ok();
        sandbox.write("pause", pause);
        sandbox.run(line);
        sandbox.run("submit").fails_with(complaint).lacks("reusing the last answer");
    }
}

#[test]
fn proposal_is_dropped_if_accepted_code_fails_it() {
    let sandbox = Sandbox::project().logged_in();
    sandbox.solved_day(5);
    let mine = "input = '4'\npart1 = 4";
    sandbox.examples(5, &["input = '1'\npart1 = 9\nproposed = true", mine]);
    sandbox.run("--day 5").ok().has("gives 1 on the proposed example 1, which expects 9");
    sandbox.run("submit --yes").ok().has("dropped the proposed value 9 of example 1");
    let file = sandbox.read("days/y2021/day05.toml");
    assert!(file.contains(mine) && !file.contains("part1 = 9"), "{file}");
}

#[test]
fn flags_fix_and_add_examples() {
    let sandbox = Sandbox::project();
    sandbox.solved_day(5);
    sandbox.examples(5, &["input = '3'\npart1 = 9 # From the page\nproposed = true"]);
    sandbox.run("examples --expect 3").ok();
    assert_eq!(
        sandbox.read("days/y2021/day05.toml"),
        "[[example]]\ninput = '3'\npart1 = 3 # From the page\n"
    );

    sandbox.run_with_stdin("examples --add - --part 2 --expect -8", "2\r\n-4").ok();
    sandbox.run_with_stdin("examples --add - --expect -2", "2\n-4\n").ok().has("2 examples");
    sandbox.run("--day 5").ok().has("3 passed");
    sandbox.run("examples --expect 1").fails_with("2 examples match");
    assert!(sandbox.site.take_requests().is_empty());
}
