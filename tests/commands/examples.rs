//! Tests examples, both hand-written and proposed from the puzzle page.

use crate::support::{Reply, Sandbox, encoded_variants};

const EXAMPLES: &str = "days/y2021/day05.toml";

#[test]
fn part_runs_only_on_examples_with_its_answer() {
    let sandbox = Sandbox::project();
    let rivals = r#"rivals.both("pass", |_| Err("it has no example".into()));"#;
    sandbox.day_with(
        1,
        ["assert!(input.text() == \"A\" && !input.wants(Part::Two)); 1", "input.text()"],
        rivals,
    );
    sandbox.examples(
        1,
        &["input = 'A'\npart1 = 1", "input = 'B'\npart2 = 'B'", "input = 'C'\npart2 = 'C'"],
    );
    sandbox.run("check").ok().has("✓ 3 passed");
    sandbox.examples(1, &["input = 'B'\npart2 = 'X'"]);
    sandbox.run("check").fails_with("example 1 part 2: B ✗ expected X");
}

#[test]
fn params_override_defaults_and_must_be_read() {
    let sandbox = Sandbox::project();
    sandbox.day(1, ["input.param(\"size\", 71)?", "2"]);
    sandbox.input(1, "x");
    sandbox.examples(1, &["input = 'x'\npart1 = 7\npart2 = 2\nparams = { size = 7 }"]);
    assert_eq!(sandbox.run("--day 1 --json").ok().parts("answer"), "71 2");
    assert_eq!(sandbox.run("--day 1 --json --param size=9").ok().parts("answer"), "9 2");
    sandbox.run("--day 1 --part 2").ok();
    sandbox.run("--day 1 --param szie=9").fails_with("never reads the parameter szie");
    sandbox.run("--day 1 --param size=big").fails_with("parameter size cannot be \"big\"");
    sandbox.examples(1, &["input = 'x'\npart1 = 71\nparams = { szie = 7 }"]);
    sandbox.run("--day 1").fails_with("example 1: the day never reads the parameter szie");
}

#[test]
fn examples_file_is_read_in_any_encoding() {
    let sandbox = Sandbox::project();
    sandbox.solved_day(5);
    for (_, bytes) in encoded_variants("[[example]]\ninput = '''\n2\n5\n'''\npart1 = 7\n") {
        sandbox.write(EXAMPLES, bytes);
        sandbox.run("--day 5").ok().has("✓ 1 passed");
    }
    sandbox.write(EXAMPLES, "[[example]]\ninput = '2'\nPart1 = 7\n");
    sandbox.run("--day 5").fails_with("day05.toml, line 3: unknown field `Part1`");
}

#[test]
fn proposal_cannot_fail_until_it_has_passed() {
    let sandbox = Sandbox::project().logged_in();
    sandbox.day(5, ["8", "0"]);
    sandbox.run("examples").ok().has("part 1 is 7 (proposed)");
    sandbox.run("--day 5").ok().has("proposed");
    sandbox.solved_day(5);
    sandbox.run("--day 5").ok();
    assert!(!sandbox.read(EXAMPLES).contains("proposed"));
    sandbox.day(5, ["8", "0"]);
    sandbox.run("--day 5").fails_with("8 ✗ expected 7");
}

#[test]
fn pick_selects_a_block_and_keeps_manual_edits() {
    let sandbox = Sandbox::project();
    let page = "<article class=day-desc><p>For example:</p><pre><code>+--+\n</code></pre>\
        <p>So:</p><pre><code>1 < <em>2</em>\n</code></pre><p>Gives <code><em>3</em></code>.</p></article>";
    sandbox.site.queue_reply(Reply::status(200, page));
    sandbox.solved_day(5);
    sandbox.run("examples --list").ok().has("2. (part 1) So:");
    assert!(!sandbox.exists(EXAMPLES));
    sandbox.run("examples").ok();
    sandbox.run("examples --pick 9").fails_with("the page has 2");
    sandbox.run("examples --pick 2").ok();
    assert_eq!(
        sandbox.read(EXAMPLES),
        "[[example]]\ninput = '''\n1 < 2\n'''\npart1 = 3\nproposed = true\n"
    );

    let corrected = sandbox.read(EXAMPLES).replace("= 3", "= 4");
    sandbox.write(EXAMPLES, &corrected);
    for line in ["examples", "examples --pick 2", "new --year 2021 --day 5"] {
        sandbox.run(line).ok();
        assert_eq!(sandbox.read(EXAMPLES), corrected);
    }
    assert_eq!(
        sandbox.run("examples --confirm --json").ok().json()["examples"][0]["proposed"],
        false
    );
    assert_eq!(sandbox.site.take_requests(), ["GET /2021/day/5"]);
}

#[test]
fn unconfirmed_part_two_cannot_fail_part_one() {
    let sandbox = Sandbox::project();
    sandbox.day(1, ["assert!(!input.wants(Part::Two)); 1", "Err::<u8, _>(\"unfit\")?"]);
    sandbox.examples(1, &["input = 'x'\npart1 = 1\npart2 = 2\npart2_proposed = true"]);
    sandbox.write("days/y2021/day1.toml", "");
    sandbox.run("check").ok().has("✓ 1 passed, ? 1 proposed").has("name it day01.toml");
}

#[test]
fn proposal_is_confirmed_only_if_run_as_written() {
    let sandbox = Sandbox::project();
    sandbox.day(5, ["input.param(\"size\", 71)?", "0"]);
    sandbox.examples(5, &["input = 'x'\npart1 = 7\nproposed = true"]);
    sandbox.run("--day 5 --example --param size=7").ok().has("7 ✓");
    assert!(sandbox.read(EXAMPLES).contains("proposed"));
    sandbox.examples(5, &["input = 'x'\npart1 = 71\nparams = { szie = 7 }\nproposed = true"]);
    sandbox.run("--day 5 --example").ok();
    assert!(sandbox.read(EXAMPLES).contains("proposed"));

    let other = "[[example]]\ninput = 'y'\npart1 = 9\nproposed = true\n";
    sandbox.day(5, [&format!("std::fs::write({EXAMPLES:?}, {other:?})?; 7"), "0"]);
    sandbox.examples(5, &["input = 'x'\npart1 = 7\nproposed = true"]);
    sandbox.run("--day 5 --example").ok();
    assert_eq!(sandbox.read(EXAMPLES), other);
}

#[test]
fn own_writes_do_not_change_the_last_edited_day() {
    let sandbox = Sandbox::project().logged_in();
    for day in 3..=5 {
        sandbox.solved_day(day);
    }
    sandbox.examples(3, &[]);
    sandbox.write_backdated(
        "days/y2021/day03.toml",
        "[[example]]\ninput = '1'\npart1 = 1\nproposed = true",
    );
    for day in ["days/y2021/day03.rs", "days/y2021/day04.rs"] {
        sandbox.write_backdated(day, &sandbox.read(day));
    }
    sandbox.run("check").ok();
    sandbox.run("examples --day 4").ok().has("proposed");
    assert!(!sandbox.read("days/y2021/day03.toml").contains("proposed"));
    sandbox.run("submit --yes").ok().has("using 2021 day 5");
}
