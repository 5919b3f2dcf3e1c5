//! Tests `new`, `read`, and the whole workflow of solving a day.

use crate::support::{Reply, Sandbox};

#[test]
fn solving_a_day_makes_exactly_these_requests() {
    let mut sandbox = Sandbox::project().logged_in();
    sandbox.set_time("2021-12-05T04:58:00Z");
    sandbox.run("fetch --day 5").fails_with("2021 day 5 is locked for another");
    sandbox.set_time("2021-12-05T04:59:58Z");
    sandbox.run("new --wait").ok().lacks("warning").has("part 1 is 7 (proposed)");
    sandbox.run("read").ok().has("## Day 5: Sleigh \"Bells\"");
    sandbox.run("--day 5").ok().has("2021 day 5: Sleigh \"Bells\"").has("unsolved");

    sandbox.set_time("2021-12-05T05:10:00Z");
    sandbox.day(
        5,
        ["input.lines_as::<u32>()?.iter().map(|n| n + n / 10).sum::<u32>()", "Answer::Unsolved"],
    );
    sandbox.run("submit --yes").fails_with("55 is too high").has("tinsel shrink");
    sandbox.solved_day(5);
    sandbox.run("submit --yes").fails_with("the cooldown lasts another");

    sandbox.set_time("2021-12-05T05:12:00Z");
    sandbox
        .run("submit --yes --wait")
        .ok()
        .has("50 is right")
        .has("Multiplied, the bells")
        .has("part 2 is 10 (proposed)");
    sandbox.run("submit --yes").ok().has("part 2: ★ 600 is right");
    sandbox.run("submit --yes").ok().has("accepted it already");
    sandbox.run("--day 5").ok().has("✓ 2 passed").has("50 ✓").has("600 ✓");
    sandbox.run("status").ok().has("2021: 2 stars, 1 day written, 2 answers known");

    let expected = [
        "GET /2021/day/5/input",
        "GET /2021/day/5",
        "POST /2021/day/5/answer level=1&answer=55",
        "POST /2021/day/5/answer level=1&answer=50",
        "GET /2021/day/5",
        "POST /2021/day/5/answer level=2&answer=600",
    ];
    assert_eq!(sandbox.site.take_requests(), expected);
}

#[test]
fn running_new_twice_overwrites_nothing() {
    let sandbox = Sandbox::project().logged_in();
    sandbox.input(5, "1\n");
    sandbox.examples(5, &["input = '9' # mine\npart1 = 9"]);
    sandbox.run("new --year 2021 --day 5").ok();
    sandbox.solved_day(5);
    let paths = ["days/y2021/day05.rs", "days/y2021/day05.toml", "inputs/2021/day05.txt"];
    let before = paths.map(|path| sandbox.read(path));
    sandbox.run("new --year 2021 --day 5").ok().has("already exists");
    assert_eq!(paths.map(|path| sandbox.read(path)), before);
    assert_eq!(before[1], "[[example]]\ninput = '9' # mine\npart1 = 9\n");
}

#[test]
fn new_works_without_a_token_or_the_site() {
    let mut sandbox = Sandbox::project();
    sandbox.set_time("2021-12-05T04:59:00Z");
    sandbox.run("new").ok().has("2021 day 4").has("tinsel login");
    sandbox.set_time("2022-03-01T00:00:00Z");
    assert_eq!(sandbox.run("new --json").ok().json()["days"][0]["day"], "1");
    assert!(sandbox.site.take_requests().is_empty());

    let sandbox = sandbox.logged_in();
    sandbox.site.state().always = Some(Reply::DroppedBeforeProcessing);
    sandbox.run("new").fails_with("cannot fetch the input of 2021 day 2");
    assert_eq!(
        sandbox.run("--day 2 --input Cargo.toml --json").ok().parts("status"),
        "unsolved unsolved"
    );
}

#[test]
fn bonus_day_is_created_without_a_request() {
    let sandbox = Sandbox::project().logged_in();
    sandbox.run("new --bonus magic-square").ok();
    sandbox
        .run("--day magic-square")
        .fails_with("put it in inputs/bonus/magic_square.txt")
        .lacks("warning");
    sandbox.run("new --bonus match").fails_with("not a keyword");
    assert!(sandbox.site.take_requests().is_empty());
}

#[test]
fn custom_template_is_filled_in() {
    let sandbox = Sandbox::project().logged_in();
    sandbox.write("days/template.txt", "// {{year}} {{day}} {{struct}} \"{{title}}\"");
    sandbox.run("new --year 2020 --day 5").ok();
    assert_eq!(sandbox.read("days/y2020/day05.rs"), r#"// 2020 5 Day05 "Sleigh \"Bells\"""#);
}

#[test]
fn page_is_cached_and_control_characters_are_removed() {
    let sandbox = Sandbox::no_project().logged_in();
    sandbox
        .site
        .queue_reply(Reply::status(200, "<article class=day-desc><p>a\x1b[2J&#27;b</article>"));
    sandbox.run("read --day 2 --color always").ok().has("2J").lacks("\x1b");
    sandbox.run("read --day 2 --part 2").fails_with("--refresh");
    sandbox.site.state().solved = 1;
    sandbox.run("read --day 2 --part 2 --refresh").ok().has("Part Two").lacks("Sleigh");
    assert_eq!(sandbox.site.take_requests().len(), 2);
}

#[test]
fn cached_page_ignores_new_input_and_keeps_part_two() {
    let mut sandbox = Sandbox::project().logged_in();
    sandbox.site.state().solved = 1;
    sandbox.run("new --year 2021 --day 5").ok();
    sandbox.solved_day(5);
    assert_eq!(sandbox.run("--json").ok().parts("verdict"), "right unknown");
    sandbox.input(5, "1\n");
    sandbox.run("new --year 2021 --day 5").ok();
    assert_eq!(sandbox.run("--json").ok().parts("verdict"), "unknown unknown");

    sandbox.set("AOC_SESSION", "");
    sandbox.run("read --refresh").fails_with("no session token");
    sandbox.run("read --part 2").ok();
}

#[test]
fn bare_new_continues_the_year_in_progress_except_during_an_event() {
    let mut sandbox = Sandbox::project();
    sandbox.day(1, ["1", "2"]);
    sandbox.set_time("2024-06-01T00:00:00Z");
    sandbox.run("new").ok().has("days/y2021/day02.rs");
    sandbox.set_time("2024-12-03T06:00:00Z");
    sandbox.run("new").ok().has("days/y2024/day03.rs");
}
