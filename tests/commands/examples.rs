//! Examples: written by hand, and proposed from the page.

use crate::support::{Reply, Sandbox, saved_forms};

const EXAMPLES: &str = "days/y2021/day05.toml";

#[test]
fn a_part_runs_only_on_examples_that_have_its_value() {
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
fn one_solution_serves_two_sizes_and_an_unread_override_is_an_error() {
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
fn an_examples_file_is_read_in_every_saved_form() {
    let sandbox = Sandbox::project();
    sandbox.bells(5);
    for (_, bytes) in saved_forms("[[example]]\ninput = '''\n2\n5\n'''\npart1 = 7\n") {
        sandbox.write(EXAMPLES, bytes);
        sandbox.run("--day 5").ok().has("✓ 1 passed");
    }
    sandbox.write(EXAMPLES, "[[example]]\ninput = '2'\nPart1 = 7\n");
    sandbox.run("--day 5").fails_with("day05.toml, line 3: unknown field `Part1`");
}

#[test]
fn a_proposal_fails_nothing_until_it_has_passed_once() {
    let sandbox = Sandbox::project().logged_in();
    sandbox.day(5, ["8", "0"]);
    sandbox.run("examples").ok().has("part 1 is 7 (proposed)");
    sandbox.run("--day 5").ok().has("proposed");
    sandbox.bells(5);
    sandbox.run("--day 5").ok();
    assert!(!sandbox.read(EXAMPLES).contains("proposed"));
    sandbox.day(5, ["8", "0"]);
    sandbox.run("--day 5").fails_with("8 ✗ expected 7");
}

#[test]
fn the_user_can_pick_a_block_and_a_corrected_value_is_never_overwritten() {
    let sandbox = Sandbox::project();
    let page = "<article class=day-desc><p>For example:</p><pre><code>+--+\n</code></pre>\
        <p>So:</p><pre><code>1 < <em>2</em>\n</code></pre><p>Gives <code><em>3</em></code>.</p></article>";
    sandbox.site.will(Reply::status(200, page));
    sandbox.bells(5);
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
fn a_proposed_second_value_cannot_fail_the_confirmed_first() {
    let sandbox = Sandbox::project();
    sandbox.day(1, ["assert!(!input.wants(Part::Two)); 1", "Err::<u8, _>(\"unfit\")?"]);
    sandbox.examples(1, &["input = 'x'\npart1 = 1\npart2 = 2\npart2_proposed = true"]);
    sandbox.write("days/y2021/day1.toml", "");
    sandbox.run("check").ok().has("✓ 1 passed, ? 1 proposed").has("name it day01.toml");
}

#[test]
fn a_proposal_is_confirmed_only_as_it_ran_and_as_it_will_run() {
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
fn tinsels_own_writes_do_not_change_the_day_last_edited() {
    let sandbox = Sandbox::project().logged_in();
    for day in 3..=5 {
        sandbox.bells(day);
    }
    sandbox.examples(3, &[]);
    sandbox
        .put_back("days/y2021/day03.toml", "[[example]]\ninput = '1'\npart1 = 1\nproposed = true");
    for day in ["days/y2021/day03.rs", "days/y2021/day04.rs"] {
        sandbox.put_back(day, &sandbox.read(day));
    }
    sandbox.run("check").ok();
    sandbox.run("examples --day 4").ok().has("proposed");
    assert!(!sandbox.read("days/y2021/day03.toml").contains("proposed"));
    sandbox.run("submit --yes").ok().has("taking 2021 day 5");
}
