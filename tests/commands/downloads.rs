//! Tests fetching, caching and unlock times.

use std::net::TcpListener;

use crate::support::{GUIDE, Output, Reply, Sandbox, Site, TOKEN};

const INPUT: &str = "GET /2022/day/2/input";
const LOCKED: &str = "Please don't repeatedly request this endpoint before it unlocks!";

fn cached_input_path(sandbox: &Sandbox) -> std::path::PathBuf {
    sandbox.cache().join("inputs/2022/day02.txt")
}

#[test]
fn repeated_runs_make_one_request() {
    let mut sandbox = Sandbox::no_project().logged_in();
    for _ in 0..20 {
        assert_eq!(sandbox.run("--day 2 --json").ok().parts("answer"), "24 21");
    }
    assert_eq!(sandbox.site.take_requests(), [INPUT]);
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    sandbox.set("AOC_BASE_URL", format!("http://{closed}"));
    sandbox.run("--day 2").ok().has("cache");
}

#[test]
fn cache_is_byte_exact() {
    let sandbox = Sandbox::no_project().logged_in();
    sandbox.site.state().input = "\u{feff} a\r\n\r\nb ".to_owned();
    sandbox.run("fetch --year 2015 --day 01").ok();
    assert_eq!(sandbox.read(sandbox.cache().join("inputs/2015/day01.txt")), "\u{feff} a\r\n\r\nb ");
    assert_eq!(sandbox.site.take_requests(), ["GET /2015/day/1/input"]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "SSL_CERT_FILE is read on Linux only")]
fn tls_requires_a_trusted_certificate() {
    let mut sandbox = Sandbox::no_project().logged_in();
    let (site, certificate) = Site::start_with_tls();
    sandbox.site = site;
    sandbox.set("SSL_CERT_DIR", sandbox.root.join("none"));
    sandbox.set("SSL_CERT_FILE", sandbox.root.join("trusted.pem"));

    sandbox.write("trusted.pem", Site::start_with_tls().1);
    sandbox.run("--day 2").fails_with("certificate");
    assert!(sandbox.site.take_requests().is_empty());
    sandbox.write("trusted.pem", certificate);
    assert_eq!(sandbox.run("--day 2 --json").ok().parts("answer"), "24 21");
}

#[test]
fn bad_reply_is_explained_and_not_cached() {
    struct Case {
        reply: Reply,
        cause: &'static str,
        requests: usize,
        blames_token: bool,
    }
    let refusal = |reply, cause| Case { reply, cause, requests: 1, blames_token: true };
    let fault = |reply, cause| Case { reply, cause, requests: 1, blames_token: false };

    let elsewhere = Site::start();
    let cases = [
        refusal(
            Reply::status(400, "Puzzle inputs differ by user."),
            "did not accept the session token",
        ),
        refusal(Reply::Redirect(elsewhere.url.clone()), "redirect"),
        refusal(Reply::status(200, "<!DOCTYPE html><a href=/auth/login>"), "log-in page"),
        fault(Reply::status(200, "<html>Hotel wifi</html>"), "a web page"),
        fault(Reply::status(200, ""), "empty reply"),
        fault(Reply::status(404, LOCKED), "still locked"),
        fault(Reply::status(407, ""), "a proxy"),
        fault(Reply::Huge, "limit of 16 MiB"),
        fault(Reply::Endless(1 << 20), "limit of 16 MiB"),
        Case { requests: 3, ..fault(Reply::HalfBody, "before the reply was complete") },
        // One extra request, without the token, distinguishes an outage from a malformed token.
        Case { requests: 4, ..fault(Reply::status(500, ""), "the site is down") },
    ];
    // Run all cases concurrently, because some of them pause between retries.
    let mut started = Vec::new();
    for case in cases {
        let sandbox = Sandbox::no_project().logged_in();
        sandbox.site.state().always = Some(case.reply.clone());
        let running = sandbox.start("--day 2");
        started.push((case, sandbox, running));
    }
    for (Case { cause, requests, blames_token, .. }, sandbox, running) in started {
        let output = running.finish().fails_with(cause).lacks("sample");
        assert_eq!(output.text().contains("token"), blames_token, "{cause}");
        assert_eq!(sandbox.site.take_requests().len(), requests, "{cause}");
        assert!(!cached_input_path(&sandbox).exists(), "{cause}");
    }
    assert!(elsewhere.take_requests().is_empty());
}

#[test]
fn hanging_or_slow_server_times_out() {
    // Run both concurrently, because each waits for three timeouts.
    let mut started = Vec::new();
    for reply in [Reply::Hanging, Reply::Endless(1)] {
        let mut sandbox = Sandbox::no_project().logged_in();
        sandbox.set("AOC_HTTP_TIMEOUT", "1");
        sandbox.site.state().always = Some(reply);
        started.push((sandbox.start("fetch --day 2"), sandbox));
    }
    for (running, sandbox) in started {
        running.finish().fails_with("timed out");
        assert!(!cached_input_path(&sandbox).exists());
    }
}

#[test]
fn malformed_token_is_not_mistaken_for_an_outage() {
    let mut sandbox = Sandbox::no_project();
    sandbox.set("AOC_SESSION", "garbage");
    sandbox.run("fetch --year 2022 --day 2-9").fails_with("did not accept the session token");
    assert_eq!(sandbox.site.state().requests[1].header("cookie"), None);
    assert_eq!(sandbox.site.take_requests(), [INPUT, "GET /about"]);
}

#[test]
fn transient_failure_is_retried_and_cache_is_kept() {
    let sandbox = Sandbox::no_project().logged_in();
    sandbox.site.queue_reply(Reply::status(503, ""));
    sandbox.run("--day 2").ok().has("trying again");
    sandbox.site.queue_reply(Reply::status(400, ""));
    sandbox.run("fetch --day 2 --refresh").exits(1);
    assert_eq!(sandbox.read(cached_input_path(&sandbox)), GUIDE);
}

#[test]
fn concurrent_runs_share_one_download() {
    let sandbox = Sandbox::no_project().logged_in();
    sandbox.site.queue_reply(Reply::Slow);
    let first = sandbox.start("--day 2 --json");
    let second = sandbox.start("--day 2 --json");
    for running in [first, second] {
        assert_eq!(running.finish().ok().parts("answer"), "24 21");
    }
    assert_eq!(sandbox.site.take_requests(), [INPUT]);
}

#[test]
fn throttle_persists_across_processes() {
    let sandbox = Sandbox::no_project().logged_in();
    sandbox.run("fetch --year 2020 --day 1-4").ok().lacks("pausing");
    // `Sandbox::run` would reset the throttle first.
    Output::of(&mut sandbox.command("fetch --year 2020 --day 5-6"))
        .ok()
        .has("to keep requests 3 s apart");
    assert_eq!(sandbox.site.take_requests().len(), 6);
}

#[test]
fn locked_day_shows_time_left_without_a_request() {
    let mut sandbox = Sandbox::no_project().logged_in();
    sandbox.set_time("2031-12-05T01:30:00Z");
    for zone in ["Asia/Tokyo", "America/Los_Angeles"] {
        sandbox.set("TZ", zone);
        sandbox.run("fetch --day 5").fails_with("2031 day 5 is locked for another 3h ");
    }
    sandbox.run("fetch --year 2025 --day 13").fails_with("2025 has no day 13");
    sandbox.run("fetch --year 2014 --day 1").fails_with("the first was in 2015");
    assert!(sandbox.site.take_requests().is_empty());
    sandbox.run("fetch --day 4").ok().has("2031 day 4");
    sandbox.run("fetch --day 13").ok().has("2024 day 13");
}

#[test]
fn wait_retries_if_the_local_clock_is_fast() {
    let mut sandbox = Sandbox::no_project().logged_in();
    sandbox.set_time("2031-12-05T04:59:59Z");
    sandbox.site.queue_reply(Reply::status(404, LOCKED));
    sandbox.run("fetch --wait").ok().has("2031 day 5: fetched");
    assert_eq!(sandbox.site.take_requests(), ["GET /2031/day/5/input"; 2]);
}

#[test]
fn git_ignores_inputs_pages_and_tokens() {
    let sandbox = Sandbox::project();
    sandbox.write(".env", format!("AOC_SESSION={TOKEN}"));
    std::fs::remove_dir_all(sandbox.root.join("inputs")).unwrap();
    sandbox.site.state().solved = 2;
    sandbox.run("fetch --year 2021 --day 5 --answers").ok().has("2 answers accepted");
    sandbox.git("init");
    sandbox.git("add -A");
    assert_eq!(
        sandbox.git("ls-files inputs .env"),
        "inputs/.gitignore\ninputs/2021/day05.answers.toml\n"
    );
}

#[test]
fn wait_targets_the_intended_year() {
    let mut sandbox = Sandbox::project().logged_in();
    sandbox.solved_day(3);
    sandbox.set_time("2031-12-12T09:00:00Z");
    for (line, outcome) in [
        ("fetch --year 2021 --wait", "2021 day 3: cached"),
        ("fetch --day 12 --wait", "2031 day 12: fetched"),
        ("fetch --year 2033 --wait", "2033 day 1 unlocks"),
        ("new --day 11 --wait", "2031 day 11"),
    ] {
        let running = sandbox.start(line);
        running.wait_for(outcome);
        running.output_so_far().lacks("2032");
    }
}
