//! Tests token sources and `login`.

use crate::support::{Sandbox, TOKEN, encoded_variants};

/// Fetches the input again and returns the cookie that was sent.
#[track_caller]
fn cookie_sent(sandbox: &Sandbox) -> String {
    sandbox.run("fetch --day 2 --refresh").ok().lacks(TOKEN);
    sandbox.site.state().requests.pop().unwrap().header("cookie").unwrap().to_owned()
}

#[test]
fn every_encoding_produces_the_same_cookie() {
    let sandbox = Sandbox::no_project();
    let dotenv = sandbox.root.join(".env");
    let session_file = sandbox.config().join("tinsel/session");
    for (path, text) in [
        (&dotenv, format!("AOC_SESSION={TOKEN} \n")),
        (&dotenv, format!("export aoc_session = \"session={TOKEN}\"\n")),
        (&session_file, format!(" '{}'\n", TOKEN.to_uppercase())),
    ] {
        for (form, bytes) in encoded_variants(&text) {
            sandbox.write(path, bytes);
            assert_eq!(cookie_sent(&sandbox), format!("session={TOKEN}"), "{form}");
        }
        std::fs::remove_file(path).unwrap();
    }
}

#[test]
fn sources_are_tried_in_priority_order() {
    let mut sandbox = Sandbox::no_project();
    sandbox.set("AOC_SESSION", "");
    let home = sandbox.home.clone();
    let config = sandbox.config();
    let cargo_aoc = match std::env::consts::OS {
        "macos" => "com.github.gobanos.cargo-aoc",
        "windows" => "gobanos/cargo-aoc/config",
        _ => "cargo-aoc",
    };
    // Each file overrides those before it. `@` stands for the token.
    let files = [
        (config.join(cargo_aoc).join("credentials.toml"), "session = \"@\""),
        (home.join(".config/aocd/token"), "@ github.pat"),
        (config.join("adventofcode.session"), "@"),
        (home.join(".adventofcode.session"), "@"),
        (".env".into(), "ADVENT_OF_CODE_SESSION=@"),
        (config.join("tinsel/session"), "@"),
        (".env".into(), "AOC_SESSION=@"),
    ];
    for (number, (path, text)) in files.iter().enumerate() {
        sandbox.write(path, text.replace('@', &format!("{TOKEN}{number}")));
        assert_eq!(cookie_sent(&sandbox), format!("session={TOKEN}{number}"));
    }
    assert_eq!(cookie_sent(&sandbox.logged_in()), format!("session={TOKEN}"));
}

#[test]
fn broken_dotenv_line_neither_hides_nor_leaks_token() {
    let sandbox = Sandbox::no_project();
    sandbox.write(".env", format!("oops '\nAOC_SESSION={TOKEN}\nlater \"{TOKEN}\n"));
    assert_eq!(cookie_sent(&sandbox), format!("session={TOKEN}"));
    for line in
        [format!("AOC_SESSION=\"{TOKEN}"), TOKEN.to_owned(), format!("AOC_SESSION={TOKEN}\0")]
    {
        let sandbox = Sandbox::no_project();
        sandbox.write(".env", format!("# mine\n{line}\n"));
        sandbox.run("--day 2").fails_with("line 2").lacks(TOKEN).lacks("sample");
    }
}

#[test]
fn stale_token_error_names_both_sources() {
    let mut sandbox = Sandbox::no_project();
    sandbox.set("AOC_SESSION", "0123456789");
    sandbox.write(".env", format!("AOC_SESSION={TOKEN}"));
    let output = sandbox.run("--day 2").fails_with("from AOC_SESSION in the environment");
    output.has("a different token: AOC_SESSION in .env, line 1").lacks("sample");
}

#[test]
fn token_cannot_be_redirected_to_another_host() {
    let mut sandbox = Sandbox::no_project().logged_in();
    let spy = crate::support::Site::start();
    sandbox.write(
        ".env",
        format!("AOC_BASE_URL={}\nAOC_CONTACT='Pat <pat@example.invalid>'", spy.url),
    );
    sandbox.set("HTTP_PROXY", &spy.url);
    sandbox.set("ALL_PROXY", &spy.url);
    sandbox.run("fetch --day 2").ok();
    let agent = sandbox.site.state().requests[0].header("user-agent").unwrap().to_owned();
    let repository = match env!("CARGO_PKG_REPOSITORY") {
        "" => String::new(),
        url => format!(" (+{url})"),
    };
    let version = env!("CARGO_PKG_VERSION");
    assert_eq!(agent, format!("tinsel/{version}{repository} (Pat <pat@example.invalid>)"));

    // The address is refused for its scheme, so not even a broken guard could reach beyond the spy.
    sandbox.set("AOC_BASE_URL", spy.url.replace("http", "ftp"));
    sandbox.run("fetch --day 1").fails_with("must be a loopback address");
    assert!(spy.take_requests().is_empty());
}

#[test]
fn login_saves_only_a_valid_token_privately() {
    let sandbox = Sandbox::no_project();
    let path = sandbox.config().join("tinsel/session");
    sandbox.run_with_stdin("login", "0123456789\n").fails_with("nothing was saved");
    sandbox.run_with_stdin("login", "\n").fails_with("no token was given");
    assert!(!path.exists());

    sandbox
        .run_with_stdin("login", format!("session={TOKEN}\r\n"))
        .ok()
        .has("Logged in as Pat.")
        .lacks(TOKEN);
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        assert_eq!(path.metadata().unwrap().mode() & 0o777, 0o600);
    }
    assert_eq!(cookie_sent(&sandbox), format!("session={TOKEN}"));
}

#[test]
fn each_account_has_its_own_token_and_input() {
    let mut sandbox = Sandbox::no_project().logged_in();
    sandbox.run("fetch --day 2 --account work").fails_with("tinsel login --account work");
    sandbox.run_with_stdin("login --account Work", format!("{TOKEN}1")).ok();
    sandbox.run("--day 2 --account work").ok().has("day02.work.txt");
    let download = sandbox.site.state().requests[1].clone();
    assert_eq!(download.header("cookie").unwrap(), format!("session={TOKEN}1"));

    sandbox.set("AOC_SESSION_WORK", format!("{TOKEN}2"));
    sandbox.run("--day 2 --account work").ok();
    assert_eq!(sandbox.site.take_requests(), ["GET /settings", "GET /2022/day/2/input"]);
    sandbox.run("--day 2 --account ../x").exits(2);
}

#[test]
fn aocd_variables_locate_its_token() {
    let mut sandbox = Sandbox::no_project();
    sandbox.write(sandbox.home.join("data/token"), [TOKEN.as_bytes(), b"1 J\xf6rg"].concat());
    sandbox.write("settings/token", format!("{TOKEN}2"));
    sandbox.set("AOCD_DIR", "~/data");
    assert_eq!(cookie_sent(&sandbox), format!("session={TOKEN}1"));
    sandbox.set("AOCD_CONFIG_DIR", sandbox.root.join("settings"));
    assert_eq!(cookie_sent(&sandbox), format!("session={TOKEN}2"));
}

#[test]
fn misnamed_variable_is_reported_and_not_used() {
    for name in ["AOC_TOKEN", "AOC_SESSION_TOKEN", "SESSION_COOKIE", "ADVENT_OF_CODE_COOKIE"] {
        let mut sandbox = Sandbox::no_project();
        sandbox.write(".env", format!("{name}={TOKEN}\nAOC_COOKIE=\nSESSION={TOKEN}"));
        let output = sandbox.run("fetch --day 2").fails_with(&format!("{name} in .env"));
        output.has("SESSION in .env").lacks("AOC_COOKIE").lacks(TOKEN);

        sandbox.write(".env", "");
        sandbox.set(name, TOKEN);
        let output = sandbox.run("--day 2").ok().has(&format!("{name} in the environment"));
        output.has("the name must be AOC_SESSION").lacks(TOKEN);
        assert!(sandbox.site.take_requests().is_empty());
    }
}

#[test]
fn non_ascii_dotenv_and_contact_work() {
    let sandbox = Sandbox::no_project();
    let latin1 = [b"# f\xfcr mich\nAOC_SESSION=", TOKEN.as_bytes(), b"\nAOC_CONTACT=J\xf6rg"];
    let utf8 = format!("AOC_SESSION={TOKEN} # für mich\nAOC_CONTACT=\"Jörg\"");
    // A byte that is not UTF-8 becomes the replacement character.
    for (dotenv, contact) in [(latin1.concat(), " (J%EF%BF%BDrg)"), (utf8.into(), " (J%C3%B6rg)")] {
        sandbox.write(".env", dotenv);
        sandbox.run("fetch --day 2 --refresh").ok().lacks("warning");
        let request = sandbox.site.state().requests.pop().unwrap();
        assert!(request.header("user-agent").unwrap().ends_with(contact));
    }
}
