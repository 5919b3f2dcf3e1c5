//! Tests the comparison with the previously raced version of a day, and the race history.

use serde_json::{Value, json};

use crate::support::Sandbox;

const RECORD: &str = "inputs/times/y2021/day01.toml";
const RACE: &str = "race --day 1 --budget 0.1";

/// Writes a day whose only part sleeps for `milliseconds` and logs each call to the file `calls`.
fn write_version(sandbox: &Sandbox, milliseconds: u64, answer: u8) {
    let part = format!(
        r#"let mut log = std::fs::File::options().append(true).create(true).open("../calls")?;
        std::io::Write::write_all(&mut log, b"{milliseconds} ")?;
        std::thread::sleep(std::time::Duration::from_millis({milliseconds})); {answer}"#
    );
    sandbox.write_atomically(
        "days/y2021/day01.rs",
        &Sandbox::day_source(1, [&part, "Answer::Unsolved"], ""),
    );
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
fn previous_version_is_retimed_but_not_ranked() {
    let sandbox = project();
    write_version(&sandbox, 30, 1);
    assert_eq!(since_last(&sandbox, RACE), json!(null));
    // An unrelated build in between must not delete the last race's program.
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
    sandbox.run("race --day 1 --history").ok().has("with different answers");

    let code = sandbox.read("days/y2021/day01.rs");
    for line in [RACE, "race --history"] {
        sandbox.run(&format!("{line} --svg days/y2021/day01.rs")).fails_with("is not an SVG file");
    }
    assert_eq!(sandbox.read("days/y2021/day01.rs"), code);
}

#[test]
fn slow_day_gets_extra_rounds_and_allocation_counts() {
    let sandbox = project();
    write_version(&sandbox, 1500, 1);
    sandbox.run(RACE).ok();
    write_version(&sandbox, 700, 1);
    let output = sandbox.run("race --day 1 --json").ok().has("one run each. Measuring more");
    assert!(output.json()["races"][0]["rounds"].as_u64().unwrap() > 1);
    assert!(output.entrant(0, "main")["allocations"].is_number());
}

#[test]
fn slow_version_uses_its_saved_time_on_same_input() {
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
fn history_tracks_commits_and_survives_a_clean() {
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
fn history_survives_concurrent_races_and_corruption() {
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
        sandbox.run(RACE).ok().has("this race was not saved to the history").has(RECORD);
        sandbox.run("race --day 1 --history").fails_with(RECORD);
        assert_eq!(sandbox.read(RECORD), text);
    }
}

#[test]
fn failing_or_disputed_version_is_not_saved() {
    let sandbox = project();
    sandbox.day_with(1, ["1", "2"], r#"rivals.raw(Part::Two, "other", |_| Ok(3.into()));"#);
    sandbox.run(RACE).exits(1);
    sandbox.run(&format!("{RACE} --solution other")).ok();
    sandbox.run("race --day 1 --history").ok().has("has not been raced yet");
}

#[test]
fn watched_race_compares_and_drops_interrupted_runs() {
    let sandbox = project();
    write_version(&sandbox, 60, 1);
    let watching = sandbox.start("race --watch");
    watching.wait_for("watching for changes");
    write_version(&sandbox, 1_000_000, 1);
    crate::support::eventually("it runs", || sandbox.read("../calls").contains("1000000"));
    write_version(&sandbox, 0, 1);
    watching.wait_for("faster than at your last race.\n");
    watching.output_so_far().lacks("error");
    assert_eq!(history(&sandbox, "part"), ["1", "1"]);
}
