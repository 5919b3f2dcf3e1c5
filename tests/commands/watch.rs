//! Tests `--watch`. Each test waits for the result of one save before making the next.

use crate::support::{Running, Sandbox};

/// Returns the files reported as having triggered a rerun, in order.
fn rerun_triggers(watching: &Running) -> Vec<String> {
    let mut causes = Vec::new();
    for line in watching.output_so_far().stderr.lines() {
        if let Some(start) = line.strip_suffix(" changed") {
            causes.push(start.trim_start_matches("── ").replace('\\', "/"));
        }
    }
    causes
}

#[test]
fn only_user_edits_to_the_day_cause_a_rerun() {
    const CODE: &str = "days/y2021/day05.rs";
    const INPUT: &str = "inputs/2021/day05.txt";
    const EXAMPLES: &str = "days/y2021/day05.toml";

    let sandbox = Sandbox::project().logged_in();
    sandbox.day(4, ["0", "0"]);
    sandbox.day(5, ["1", "format!(\"first {}\", input.lines().next().unwrap())"]);
    sandbox.examples(5, &["input = 'x'\npart1 = 1\nproposed = true"]);

    let watching = sandbox.start("--watch --day 5");
    watching.wait_for("watching for changes");
    watching.output_so_far().has("first 20");
    // The first run has written three files that are watched.
    assert!(sandbox.exists(INPUT));
    assert!(sandbox.read("days/main.rs").contains("day05"));
    assert!(!sandbox.read(EXAMPLES).contains("proposed"));

    sandbox.day(4, ["4", "4"]);
    sandbox.write_atomically(INPUT, "other");
    watching.wait_for("first other");
    sandbox.write_atomically(CODE, &sandbox.read(CODE).replace("first", "second"));
    watching.wait_for("second other");
    sandbox.write_atomically(EXAMPLES, "[[example]]\ninput = 'x'\npart1 = 2");
    watching.wait_for("expected 2");

    assert_eq!(rerun_triggers(&watching), [INPUT, CODE, EXAMPLES]);
}

#[test]
fn save_interrupts_an_endless_run() {
    let sandbox = Sandbox::project();
    sandbox.day(1, ["println!(\"looping\"); loop { std::thread::park() } 0", "0"]);
    sandbox.input(1, "x");
    let watching = sandbox.start("--watch");
    watching.wait_for("looping");

    sandbox.day(1, ["\"mended\"", "0"]);
    watching.wait_for("mended");
}

#[test]
#[cfg(unix)]
fn every_file_that_the_compiler_read_is_watched() {
    let sandbox = Sandbox::project();
    sandbox.add_crate("watched", "../watched", "pub const A: &str = \"a1\";");
    sandbox.write("../helper.rs", "pub const B: &str = \"b1\";");
    let link = sandbox.root.join("days/helper.rs");
    std::os::unix::fs::symlink(sandbox.home.join("helper.rs"), link).unwrap();
    let parts = "[watched::A, crate::helper::B, include_str!(\"../../table.txt\")].concat()";
    sandbox.day(1, [parts, "0"]);
    sandbox.input(1, "x");

    let watching = sandbox.start("--watch");
    watching.wait_for("watching for changes");
    sandbox.write("table.txt", "c1");
    watching.wait_for("a1b1c1");
    sandbox.write_backdated("table.txt", "c2");
    watching.wait_for("a1b1c2");
    sandbox.write_backdated("table.txt", "c3");
    watching.wait_for("a1b1c3");
    sandbox.write("../helper.rs", "pub const B: &str = \"b2\";");
    watching.wait_for("a1b2c3");
    sandbox.write("../watched/src/lib.rs", "pub const A: &str = \"a2\";");
    watching.wait_for("a2b2c3");

    // Replace the whole directory, as switching branches may do.
    let registry = sandbox.read("days/main.rs");
    std::fs::rename(sandbox.root.join("days"), sandbox.root.join("old days")).unwrap();
    sandbox.write("days/main.rs", registry);
    for answer in ["replaced", "edited again"] {
        sandbox.day(1, [&format!("{answer:?}"), "0"]);
        watching.wait_for(answer);
    }
}

#[test]
fn only_saving_a_day_selects_it() {
    let sandbox = Sandbox::project();
    for day in [1, 2] {
        sandbox.day(day, [&format!("\"day-{day}\""), "0"]);
        sandbox.input(day, "x");
    }
    let watching = sandbox.start("--watch");
    watching.wait_for("day-2");
    // This build reads day 1 for the first time.
    sandbox.day(2, ["{ let _: super::day01::Day01; \"uses-1\" }", "0"]);
    watching.wait_for("uses-1");
    sandbox.write_atomically("inputs/2021/day02.txt", "last");
    watching.wait_for("day02.txt changed");
    assert_eq!(rerun_triggers(&watching), ["days/y2021/day02.rs", "inputs/2021/day02.txt"]);
}

#[test]
fn briefly_missing_day_file_builds_again() {
    let sandbox = Sandbox::project();
    sandbox.day(1, ["\"first\"", "0"]);
    sandbox.input(1, "x");
    let watching = sandbox.start("--watch --day 1");
    watching.wait_for("watching for changes");
    std::fs::remove_file(sandbox.root.join("days/y2021/day01.rs")).unwrap();
    watching.wait_for("day01.rs does not exist");
    sandbox.day(1, ["\"second\"", "0"]);
    watching.wait_for("second");
}
