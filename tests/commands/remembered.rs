//! A race compares a day with the version that was raced before it, and keeps a history.

use serde_json::{Value, json};

use crate::support::Sandbox;

const RECORD: &str = "inputs/times/y2021/day01.toml";
const RACE: &str = "race --day 1 --budget 0.1";

/// Writes a day whose one part takes this long, and notes each of its calls in the file `calls`.
fn write_version(sandbox: &Sandbox, milliseconds: u64, answer: u8) {
    let part = format!(
        r#"let mut log = std::fs::File::options().append(true).create(true).open("../calls")?;
        std::io::Write::write_all(&mut log, b"{milliseconds} ")?;
        std::thread::sleep(std::time::Duration::from_millis({milliseconds})); {answer}"#
    );
    sandbox.save("days/y2021/day01.rs", &Sandbox::code_of_day(1, [&part, "Answer::Unsolved"], ""));
    sandbox.write("../calls", "");
}

fn project() -> Sandbox {
    let sandbox = Sandbox::project();
    sandbox.day(1, ["1", "2"]);
    sandbox.input(1, "x");
    sandbox
}

fn since_last(sandbox: &Sandbox, line: &str) -> Value {
    let document = sandbox.run(&format!("{line} --json")).ok().json();
    document["races"][0].get("since_last").unwrap().clone()
}

fn history(sandbox: &Sandbox, field: &str) -> Vec<Value> {
    let output = sandbox.run("race --day 1 --history --json --verbose").ok().lacks("cargo");
    let document = output.json();
    document["history"].as_array().unwrap().iter().map(|version| version[field].clone()).collect()
}

#[test]
fn the_last_program_is_timed_again_and_is_no_entrant() {
    let sandbox = project();
    write_version(&sandbox, 30, 1);
    assert_eq!(since_last(&sandbox, RACE), json!(null));
    // Another build in between does not cost the last race its program.
    write_version(&sandbox, 1, 1);
    sandbox.run("--day 1 --unchecked").ok();

    write_version(&sandbox, 0, 1);
    let document = sandbox.run("race --day 1 --budget 3 --json").ok().json();
    let race = &document["races"][0];
    assert_eq!(race["since_last"]["change"], "faster");
    assert_eq!(race["solutions"].as_array().unwrap().len(), 1);
    assert_eq!(race.get("winner"), Some(&json!(null)));
    assert!(sandbox.read("../calls").contains("30 "));
    assert_eq!(since_last(&sandbox, RACE), json!(null));

    write_version(&sandbox, 0, 2);
    sandbox.run(RACE).ok().has("not compared with your last race, which gave different answers");
    assert_eq!(history(&sandbox, "group"), [0, 0, 2]);
    sandbox.run("race --day 1 --history").ok().has("with other answers");

    let code = sandbox.read("days/y2021/day01.rs");
    for line in [RACE, "race --history"] {
        sandbox.run(&format!("{line} --svg days/y2021/day01.rs")).fails_with("is no chart");
    }
    assert_eq!(sandbox.read("days/y2021/day01.rs"), code);
}

#[test]
fn a_slow_day_gets_extra_rounds_for_a_clear_gap_and_has_its_allocations_counted() {
    let sandbox = project();
    write_version(&sandbox, 1500, 1);
    sandbox.run(RACE).ok();
    write_version(&sandbox, 700, 1);
    let output = sandbox.run("race --day 1 --json").ok().has("one run each. Measuring more");
    assert!(output.json()["races"][0]["rounds"].as_u64().unwrap() > 1);
    assert!(output.entrant(0, "main")["allocations"].is_number());
}

#[test]
fn a_slow_version_is_not_run_again_and_its_stored_time_holds_only_for_its_input() {
    let sandbox = project();
    write_version(&sandbox, 300, 1);
    sandbox.run(RACE).ok();
    write_version(&sandbox, 0, 1);
    sandbox.run(RACE).ok().has("main is about ").has("faster than at your last race.");
    assert!(!sandbox.read("../calls").contains("300"));

    write_version(&sandbox, 1, 1);
    sandbox.run(RACE).ok().has("faster than at your first race.");
    write_version(&sandbox, 300, 1);
    sandbox.run(RACE).ok();
    write_version(&sandbox, 0, 1);
    sandbox.input(1, "another");
    sandbox.run(RACE).ok().has("not compared with your last race").lacks("faster");
    assert_eq!(history(&sandbox, "group"), [0, 0, 0, 0, 4]);
}

#[test]
fn the_history_has_later_commits_outlives_the_target_folder_and_stays_out_of_git() {
    let mut sandbox = project();
    sandbox.set("CARGO_TARGET_DIR", sandbox.root.join("target"));
    sandbox.write("inputs/.gitignore", "");
    write_version(&sandbox, 50, 1);
    sandbox.run(RACE).ok();
    sandbox.commit();
    std::fs::remove_dir_all(sandbox.root.join("target")).unwrap();

    write_version(&sandbox, 0, 1);
    let from_saved_time = since_last(&sandbox, RACE);
    assert_eq!(from_saved_time["change"], "faster");
    assert_eq!(from_saved_time.get("ratio_low"), Some(&json!(null)));
    assert_eq!(sandbox.git("status --porcelain"), " M days/y2021/day01.rs\n");
    assert!(!sandbox.git("ls-files").contains("times"));
    assert_eq!(history(&sandbox, "subject"), [json!("saved"), json!(null)]);

    sandbox.git("commit -am <b>Quick");
    let output = sandbox.run("race --day 1 --history --svg chart.svg").ok();
    output.has("<b>Quick").has("faster than the first.");
    assert!(sandbox.read("chart.svg").contains(">&lt;b&gt;Quick</text>"));

    sandbox.write(".cargo/config.toml", "profile.release.opt-level = 1");
    sandbox.run(RACE).ok();
    assert_eq!(history(&sandbox, "subject"), [json!("saved"), json!("<b>Quick"), json!(null)]);
}

#[test]
fn a_record_that_cannot_be_read_is_left_and_races_at_once_lose_nothing() {
    let sandbox = project();
    let races = ["a", "b", "c"].map(|input| {
        sandbox.write(input, input);
        sandbox.start(&format!("{RACE} --input {input}"))
    });
    for race in races {
        race.finish().ok();
    }
    assert_eq!(history(&sandbox, "part"), ["both"; 3]);

    let whole = sandbox.read(RECORD);
    let newer = whole.replace("version = 1", "version = 2");
    for text in [&whole[..whole.len() / 2], &newer, &format!("note = 1\n{whole}")] {
        sandbox.write(RECORD, text);
        sandbox.run(RACE).ok().has("this race is not remembered").has(RECORD);
        sandbox.run("race --day 1 --history").fails_with(RECORD);
        assert_eq!(sandbox.read(RECORD), text);
    }
}

#[test]
fn a_version_that_fails_or_is_disputed_is_not_remembered() {
    let sandbox = project();
    sandbox.day_with(1, ["1", "2"], r#"rivals.raw(Part::Two, "other", |_| Ok(3.into()));"#);
    sandbox.run(RACE).exits(1);
    sandbox.run(&format!("{RACE} --solution other")).ok();
    sandbox.run("race --day 1 --history").ok().has("has not been raced yet");
}

#[test]
fn a_watched_race_ends_on_the_comparison_and_an_interrupted_one_is_dropped() {
    let sandbox = project();
    write_version(&sandbox, 60, 1);
    let watching = sandbox.start("race --watch");
    watching.wait_for("watching for changes");
    write_version(&sandbox, 1_000_000, 1);
    crate::support::eventually("it runs", || sandbox.read("../calls").contains("1000000"));
    write_version(&sandbox, 0, 1);
    watching.wait_for("faster than at your last race.\n");
    watching.so_far().lacks("error");
    assert_eq!(history(&sandbox, "part"), ["1", "1"]);
}
