//! Tests that code and data from earlier releases keep working. Never edit files in `released/`.

#[path = "released/day01.rs"]
mod day_of_first_release;
#[allow(clippy::type_complexity, reason = "the file is frozen")]
#[path = "released/0.2/day02.rs"]
mod day_of_second_release;
#[allow(dead_code, reason = "`released_projects` runs it")]
#[path = "released/0.3/day03.rs"]
mod day_of_third_release;

use crate::support::{Output, Sandbox, TOKEN};

const ANSWERS: &str = "inputs/2021/day01.answers.toml";

fn released_project() -> Sandbox {
    let mut sandbox = Sandbox::optimised_project();
    sandbox.set_time("2021-12-01T05:10:00Z");
    sandbox.input(1, "20\n30\n");
    sandbox.write("days/main.rs", include_str!("released/registry.txt"));
    sandbox.write("days/y2021/day01.rs", include_str!("released/day01.rs"));
    sandbox.write("days/y2021/day01.toml", include_str!("released/examples.toml"));
    sandbox.write(ANSWERS, include_str!("released/answers.toml"));
    sandbox.write(sandbox.config().join("tinsel/session"), format!("{TOKEN}\n"));
    sandbox
}

#[test]
fn released_project_builds_and_checks() {
    let mut sandbox = released_project();
    // Under Wine, rustc warns that it cannot reuse the files of an earlier incremental build.
    sandbox.set("CARGO_INCREMENTAL", "0");
    sandbox.cargo("check --quiet").ok().lacks("warning");
    assert_eq!(sandbox.run("--json").ok().parts("verdict"), "right right");
    sandbox.run("check").ok().has("proposed");

    let timings = include_str!("released/timings.md");
    sandbox.write("README.md", timings);
    sandbox.run("race --budget 0.1 --readme").ok();
    let readme = sandbox.read("README.md");
    for line in timings.lines() {
        assert!(readme.contains(line), "no {line:?} in:\n{readme}");
    }
}

#[test]
fn released_kit_day_and_timings_table_still_work() {
    let sandbox = Sandbox::optimised_project();
    sandbox.write("days/y2021/day02.rs", include_str!("released/0.2/day02.rs"));
    sandbox.write("days/y2021/day02.toml", include_str!("released/0.2/examples.toml"));
    assert_eq!(sandbox.run("check --example --json").ok().parts("verdict"), "right right");

    let timings = include_str!("released/0.2/timings.md");
    sandbox.write("README.md", timings);
    sandbox.input(2, "S\n\n2 1");
    sandbox.run("race --budget 0.1 --readme").ok();
    let readme = sandbox.read("README.md");
    for line in timings.lines().filter(|line| !line.contains("**Total**")) {
        assert!(readme.contains(line), "no {line:?} in:\n{readme}");
    }
    let total = "| **Total** |  | 1.00 s | 2.00 s | 3.00 µs | 3.00 s |\n\n### 2021\n";
    assert!(readme.contains(total), "{readme}");
}

#[test]
fn released_guesses_and_caches_still_load() {
    let sandbox = released_project();
    for (answer, reason) in
        [("901", "too high"), ("4", "too low"), ("abc", "is wrong"), ("77", "but got no verdict")]
    {
        sandbox.run(&format!("submit --yes {answer}")).fails_with(reason);
    }
    sandbox.site.state().solved = 1;
    sandbox.run("submit --yes 78").fails_with("part 2: ✗ 78 is too low");
    let rewritten = sandbox.read(ANSWERS);
    for line in include_str!("released/answers.toml").lines() {
        if !line.starts_with("cooldown") {
            assert!(rewritten.contains(line), "no {line:?} in:\n{rewritten}");
        }
    }

    sandbox.write(sandbox.cache().join("boards/2021-1.toml"), include_str!("released/board.toml"));
    sandbox.run("leaderboard 1").ok().has("Cached");
    sandbox.write(
        sandbox.cache().join("last-board.toml"),
        include_str!("released/0.2/last-board.toml"),
    );
    sandbox.run("leaderboard").ok().has("Cached");
    sandbox.write(sandbox.cache().join("throttle.toml"), include_str!("released/throttle.toml"));
    // `Sandbox::run` would remove the throttle's file first.
    Output::of(&mut sandbox.command("fetch --refresh")).ok();
}

#[test]
fn every_released_flag_still_exists() {
    let sandbox = Sandbox::no_project();
    let released = concat!(
        include_str!("released/flags.txt"),
        include_str!("released/0.2/flags.txt"),
        include_str!("released/0.3/flags.txt"),
        include_str!("released/0.4/flags.txt")
    );
    for line in released.lines() {
        let Some((command, flags)) = line.split_once(' ') else { continue };
        let help = sandbox.run(&format!("{command} --help")).ok().stdout;
        let words: Vec<_> = help.split([' ', ',', '\n']).collect();
        for flag in flags.split(' ') {
            assert!(words.contains(&flag), "no {flag} in:\n{help}");
        }
    }
}
