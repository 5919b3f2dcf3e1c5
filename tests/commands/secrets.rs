//! No command, however it fails, lets the token or a board's key out.

use std::fs;
use std::path::Path;

use crate::support::{Reply, Sandbox, TOKEN};

const KEY: &str = "b0a2dkeyb0a2dkey";

fn assert_no_file_has_a_secret(folder: &Path, allowed: &Path) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            assert_no_file_has_a_secret(&path, allowed);
        } else if path != allowed && !path.ends_with("stdin") {
            let text = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
            assert!(!text.contains(TOKEN) && !text.contains(KEY), "{}", path.display());
        }
    }
}

/// Runs every command that can make a request against a site that always gives `reply`.
fn try_all_requests(reply: impl Fn(&str) -> Option<Reply>) {
    let mut sandbox = Sandbox::project().logged_in();
    sandbox.set("AOC_HTTP_TIMEOUT", "1");
    sandbox.input(5, "20\n30\n");
    let link =
        format!("leaderboard {}/2021/leaderboard/private/view/1?view_key={KEY}", sandbox.site.url);
    for (line, secret) in [
        ("login", TOKEN),
        ("fetch --year 2021 --day 4-5 --answers", TOKEN),
        ("new --year 2021 --day 6", TOKEN),
        ("read --day 6 --refresh", TOKEN),
        ("examples --day 6 --json", TOKEN),
        ("submit --year 2021 --day 5 --yes --force --json 7", TOKEN),
        ("status --refresh", TOKEN),
        ("leaderboard 2 --json", TOKEN),
        (&link, KEY),
    ] {
        sandbox.site.state().always = reply(secret);
        let _ = fs::remove_file(sandbox.cache().join("throttle.toml"));
        sandbox.run_with_stdin(&format!("{line} --verbose"), TOKEN).lacks(TOKEN).lacks(KEY);
    }
    assert!(sandbox.site.take_requests().len() >= 8);
    assert_no_file_has_a_secret(&sandbox.home, &sandbox.config().join("tinsel/session"));
}

#[test]
fn no_reply_or_failure_brings_a_secret_out() {
    let replies: [fn(&str) -> Option<Reply>; 10] = [
        |_| None,
        |secret| Some(Reply::status(200, &format!("<article class=day-desc><p>You sent {secret}"))),
        |secret| Some(Reply::status(400, secret)),
        |secret| Some(Reply::status(404, secret)),
        |secret| Some(Reply::status(407, secret)),
        |secret| Some(Reply::status(500, secret)),
        |secret| Some(Reply::Redirect(format!("/{secret}"))),
        |_| Some(Reply::Dropped),
        |_| Some(Reply::HalfBody),
        |_| Some(Reply::Hanging),
    ];
    std::thread::scope(|scope| {
        for reply in replies {
            let named = std::thread::Builder::new().name("secrets".to_owned());
            named.spawn_scoped(scope, move || try_all_requests(reply)).unwrap();
        }
    });
}

#[test]
#[cfg(unix)]
fn no_child_gets_a_token() {
    let mut sandbox = Sandbox::project().logged_in();
    for name in ["AOC_SESSION_WORK", "ADVENT_OF_CODE_SESSION", "MY_COPY"] {
        sandbox.set(name, TOKEN);
    }
    // The build script, the day and the day's test each write their environment to a file.
    let dump = r#"std::fs::write(
        format!("env-{}", std::process::id()),
        format!("{:?}", std::env::vars_os().collect::<Vec<_>>()),
    ).unwrap();"#;
    let run_once = r#"println!("cargo::rerun-if-changed=build.rs");"#;
    sandbox.write("build.rs", format!("fn main() {{ {run_once} {dump} }}"));
    sandbox.day(1, [&format!("{dump} 1"), "2"]);
    sandbox.append("days/y2021/day01.rs", &format!("#[test] fn dumps() {{ {dump} }}"));
    for line in [
        "--day 1",
        "check",
        "test",
        "--day 1 --under env",
        "race --budget 0.1 --with 'sh=env > env-with; echo 1'",
    ] {
        sandbox.run(&format!("{line} --verbose")).ok().lacks(TOKEN);
    }
    assert!(sandbox.read("env-with").contains("PATH="));
    sandbox.write(".env", "AOC_SESSION=${MY_COPY}");
    for name in ["AOC_SESSION", "AOC_SESSION_WORK", "ADVENT_OF_CODE_SESSION"] {
        sandbox.set(name, "");
    }
    sandbox.run("--day 1").ok();
    assert_no_file_has_a_secret(&sandbox.home, Path::new(""));
}

#[test]
fn no_usage_error_repeats_a_secret() {
    let sandbox = Sandbox::outside().logged_in();
    for line in [
        format!("login {TOKEN}"),
        TOKEN.to_owned(),
        format!("leaderboard 1 x?view_key={KEY} --json"),
    ] {
        sandbox.run(&line).exits(2).lacks(TOKEN).lacks(KEY);
    }
}
