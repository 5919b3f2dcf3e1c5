//! Tests that no command leaks the token or a leaderboard key, however it fails.

use std::fs;
use std::path::Path;

use crate::support::{Reply, Running, Sandbox, TOKEN};

const KEY: &str = "b0a2dkeyb0a2dkey";

fn assert_no_file_has_a_secret(dir: &Path, allowed: &Path) {
    for entry in fs::read_dir(dir).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            assert_no_file_has_a_secret(&path, allowed);
        } else if path != allowed && !path.ends_with("stdin") {
            let text = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
            assert!(!text.contains(TOKEN) && !text.contains(KEY), "{}", path.display());
        }
    }
}

struct RunningCommand {
    line: String,
    running: Running,
    sandbox: Sandbox,
}

/// Starts every command that can make a request, against a site that always sends the same reply.
///
/// `reply_with` makes that reply from the secret that the command sends.
fn start_every_command(reply_with: fn(&str) -> Option<Reply>) -> Vec<RunningCommand> {
    let mut commands = Vec::new();
    for (line, secret) in [
        ("login", TOKEN),
        ("fetch --year 2021 --day 4-5 --answers", TOKEN),
        ("new --year 2021 --day 6", TOKEN),
        ("read --day 5 --refresh", TOKEN),
        ("examples --day 5 --json", TOKEN),
        ("submit --year 2021 --day 5 --yes --force --json 7", TOKEN),
        ("status --refresh", TOKEN),
        ("leaderboard 2 --json", TOKEN),
        ("leaderboard SITE/2021/leaderboard/private/view/1?view_key=KEY", KEY),
    ] {
        let mut sandbox = Sandbox::project().logged_in();
        sandbox.input(5, "20\n30\n");
        // `submit` would spend time on building the day, and it works without one.
        if !line.starts_with("submit") {
            sandbox.day(5, ["1", "2"]);
        }
        let reply = reply_with(secret);
        if matches!(reply, Some(Reply::Hanging)) {
            sandbox.set("AOC_HTTP_TIMEOUT", "1");
        }
        sandbox.site.state().always = reply;
        let line = line.replace("KEY", KEY).replace("SITE", &sandbox.site.url);
        let running = sandbox.start_with_stdin(&format!("{line} --verbose"), TOKEN);
        commands.push(RunningCommand { line, running, sandbox });
    }
    commands
}

#[test]
fn no_server_reply_leaks_a_secret() {
    let replies: [fn(&str) -> Option<Reply>; 10] = [
        |_| None,
        |secret| Some(Reply::status(200, &format!("<article class=day-desc><p>You sent {secret}"))),
        |secret| Some(Reply::status(400, secret)),
        |secret| Some(Reply::status(404, secret)),
        |secret| Some(Reply::status(407, secret)),
        |secret| Some(Reply::status(500, secret)),
        |secret| Some(Reply::Redirect(format!("/{secret}"))),
        |_| Some(Reply::DroppedBeforeProcessing),
        |_| Some(Reply::HalfBody),
        |_| Some(Reply::Hanging),
    ];
    for reply in replies {
        // Run the commands concurrently, because they spend most of their time waiting to retry.
        for RunningCommand { line, running, sandbox } in start_every_command(reply) {
            running.finish().lacks(TOKEN).lacks(KEY);
            assert!(!sandbox.site.take_requests().is_empty(), "{line} made no request");
            assert_no_file_has_a_secret(&sandbox.home, &sandbox.config().join("tinsel/session"));
        }
    }
}

#[test]
#[cfg(unix)]
fn child_processes_never_get_a_token() {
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

    // The copy is recognisable as a token only from the file that `login` saved for another
    // account.
    sandbox.write(".env", "");
    let saved = sandbox.config().join("tinsel/session.work");
    fs::create_dir_all(saved.parent().unwrap()).unwrap();
    fs::write(&saved, TOKEN).unwrap();
    sandbox.run("--day 1").ok();
    assert_no_file_has_a_secret(&sandbox.home, &saved);
}

#[test]
fn usage_errors_never_echo_a_secret() {
    let sandbox = Sandbox::no_project().logged_in();
    for line in [
        format!("login {TOKEN}"),
        TOKEN.to_owned(),
        format!("leaderboard 1 x?view_key={KEY} --json"),
    ] {
        sandbox.run(&line).exits(2).lacks(TOKEN).lacks(KEY);
    }
}

#[test]
fn init_ignores_private_files_despite_similar_patterns() {
    let sandbox = Sandbox::no_project();
    sandbox.git("init -q");
    sandbox.write(".gitignore", ".env/\n");
    sandbox.write("inputs/.gitignore", "*.bak\n");
    sandbox.run("init .").ok();
    sandbox.write(".env", "");
    sandbox.input(1, "holly");
    let untracked = sandbox.git("ls-files --others --exclude-standard");
    assert!(
        untracked.lines().all(|path| path != ".env" && !path.ends_with("day01.txt")),
        "{untracked}"
    );
}
