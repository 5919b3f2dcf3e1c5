//! Tests which answers `submit` sends, refuses and records.

use std::sync::atomic::{AtomicU32, Ordering};

use crate::support::{Output, Reply, Sandbox, Site};

/// Submits an answer at least a day after the previous one, so no cooldown applies.
fn send(sandbox: &mut Sandbox, words: &str) -> Output {
    static SENT: AtomicU32 = AtomicU32::new(0);
    let days_ahead = SENT.fetch_add(1, Ordering::Relaxed);
    sandbox.set("AOC_CLOCK_SHIFT", (86_400 * days_ahead).to_string());
    sandbox.run(&format!("submit --year 2021 --day 5 --yes {words}"))
}

/// The answers that the site has received since the last call.
fn posted(sandbox: &Sandbox) -> Vec<String> {
    let mut answers = Vec::new();
    for request in sandbox.site.take_requests() {
        if let Some((_, answer)) = request.split_once("answer=") {
            answers.push(answer.to_owned());
        }
    }
    answers
}

fn with_input() -> Sandbox {
    let sandbox = Sandbox::no_project().logged_in();
    sandbox.run("fetch --year 2021 --day 5").ok();
    sandbox
}

#[test]
fn rejected_answers_and_bounds_are_remembered() {
    let mut sandbox = with_input();
    sandbox.site.state().answers[0] = 500;
    send(&mut sandbox, "900").fails_with("too high");
    send(&mut sandbox, "100").fails_with("too low");
    send(&mut sandbox, "abc").fails_with("is wrong");
    for (answer, reason) in
        [("950", "900 is too high"), ("80", "100 is too low"), ("abc", "abc is wrong")]
    {
        send(&mut sandbox, answer).fails_with(reason).has("--force");
    }
    send(&mut sandbox, "80 --force").fails_with("too low");
    assert_eq!(send(&mut sandbox, "500 --json").ok().json()["outcome"], "right");
    send(&mut sandbox, "500").fails_with("the answer to part 1");
    send(&mut sandbox, "501 --part 1").fails_with("the site has accepted 500");
    assert_eq!(posted(&sandbox), ["900", "100", "abc", "80", "500"]);
}

#[test]
fn answers_are_sent_verbatim() {
    let mut sandbox = with_input();
    send(&mut sandbox, "'2=-1+0&x'").exits(1);
    send(&mut sandbox, "-7").exits(1);
    assert_eq!(posted(&sandbox), ["2%3D-1%2B0%26x", "-7"]);
}

#[test]
fn too_early_answer_is_resent_after_the_wait() {
    let mut sandbox = with_input();
    sandbox.site.queue_reply(Reply::status(
        200,
        "<article>You gave an answer too recently. You have 1s left to wait.",
    ));
    send(&mut sandbox, "50 --wait").ok().has("the cooldown ends in");
    assert_eq!(posted(&sandbox), ["50", "50"]);
}

#[test]
fn save_during_the_wait_cancels_the_submission() {
    let sandbox = Sandbox::project().logged_in();
    sandbox.solved_day(5);
    sandbox.run("submit --yes 7").fails_with("too low");
    for file in ["inputs/2021/day05.txt", "days/y2021/day05.rs"] {
        let waiting = sandbox.start("submit --yes --wait");
        waiting.wait_for("the cooldown ends in");
        sandbox.append(file, if file.ends_with(".rs") { "// edited" } else { "1\n" });
        waiting.finish().fails_with("changed after the answer was computed");
        sandbox.input(5, "20\n30\n");
    }
    assert_eq!(posted(&sandbox), ["7"]);
}

#[test]
fn implausible_answer_is_not_sent() {
    let sandbox = Sandbox::project().logged_in();
    sandbox.input(5, "20\n30\n");
    sandbox.write("inputs/samples/2021/day05.txt", "40\n2\n");
    for (part, cause) in [
        ("\" \"", "empty"),
        ("\"#.#\\n###\"", "a letter that cannot be read"),
        ("Answer::Unsolved", "no answer"),
    ] {
        sandbox.day(5, [part, "0"]);
        sandbox.run("submit --yes --force").fails_with(cause);
    }
    sandbox.solved_day(5);
    sandbox.run("submit").fails_with("--yes");
    sandbox.run("submit --yes 42").fails_with("the answer to the sample");
    sandbox.examples(5, &["input = '7'\npart1 = 8"]);
    sandbox.run("submit --yes 8").fails_with("the answer to an example");
    sandbox.run("submit --yes").fails_with("the day's examples fail");
    assert!(posted(&sandbox).is_empty());

    sandbox.examples(5, &["input = '7'\npart1 = 8\nproposed = true"]);
    sandbox.run("submit --yes").ok();
}

#[test]
fn logged_out_submission_records_no_verdict() {
    let mut sandbox = with_input();
    for token in ["0123456789", "garbage"] {
        sandbox.set("AOC_SESSION", token);
        send(&mut sandbox, "50").fails_with("not judged").has("session token");
    }
    send(&mut sandbox.logged_in(), "50").ok();
}

#[test]
fn dropped_connection_is_resolved_from_the_page() {
    let mut sandbox = with_input();
    sandbox.site.queue_reply(Reply::DroppedBeforeProcessing);
    send(&mut sandbox, "49").fails_with("may have judged the answer");
    send(&mut sandbox, "49").fails_with("but got no verdict");
    sandbox.site.queue_reply(Reply::DroppedAfterProcessing);
    send(&mut sandbox, "50").ok().has("the puzzle page shows it as right");
    assert_eq!(posted(&sandbox), ["49", "50"]);
}

#[test]
fn solved_part_is_detected_and_unknown_reply_saved() {
    let mut sandbox = with_input();
    sandbox.site.state().solved = 1;
    send(&mut sandbox, "51").fails_with("solved already, with 50");
    sandbox.site.queue_reply(Reply::status(200, "<article>Ho ho ho</article>"));
    send(&mut sandbox, "600").fails_with("part 2").has("day05.reply.html: Ho ho ho");
    assert!(
        sandbox.read(sandbox.cache().join("inputs/2021/day05.reply.html")).contains("Ho ho ho")
    );
}

#[test]
fn last_day_claims_the_final_star() {
    let sandbox = Sandbox::no_project().logged_in();
    let submit = |words| sandbox.run(&format!("submit --year 2021 --day 25 --yes {words}"));
    sandbox.site.state().is_last_day = true;
    submit("--part 2").fails_with("all other stars");
    submit("50").ok().has("again to claim the final star");
    submit("").ok().has("the final star is yours");
    submit("").ok().has("already");
    assert_eq!(posted(&sandbox), ["50", "0"]);
    sandbox.run("status").ok().has("2 stars");
}

#[test]
fn concurrent_submits_send_once_and_lose_no_guess() {
    let sandbox = with_input();
    let send_both = |first: &str, second: &str| {
        sandbox.site.queue_reply(Reply::Slow);
        let first = sandbox.start(&format!("submit --year 2021 --day 5 --yes {first}"));
        let second = sandbox.start(&format!("submit --year 2021 --day 5 --yes {second}"));
        first.finish().exits(1);
        second.finish().exits(1);
    };
    send_both("7", "7");
    assert_eq!(posted(&sandbox), ["7"]);
    send_both("8 --force", "9 --force");
    let book = sandbox.read(sandbox.cache().join("inputs/2021/day05.answers.toml"));
    assert_eq!(book.matches("too-low").count(), 3, "{book}");
}

#[test]
fn other_accounts_verdicts_are_not_stored() {
    let mut sandbox = with_input();
    send(&mut sandbox, "40").fails_with("too low");
    sandbox.site.state().input = "3\n4\n".to_owned();
    sandbox.site.state().answers = [7, 12];

    let curious = "<article>That's not the right answer. Curiously, it's the right answer for \
        someone else.</article>";
    sandbox.site.queue_reply(Reply::status(200, curious));
    send(&mut sandbox, "50").fails_with("for someone else").has("gets an input that differs");
    send(&mut sandbox, "7 --force").fails_with("the right answer!").has("was not stored");
    sandbox
        .run("fetch --year 2021 --day 5 --answers")
        .fails_with("gives 7 for part 1, but the site said that 40 is too low");

    let book = sandbox.read(sandbox.cache().join("inputs/2021/day05.answers.toml"));
    let answers: Vec<_> = book.lines().filter(|line| line.starts_with("answer")).collect();
    assert_eq!(answers, ["answer = \"40\""]);
}

#[test]
fn page_of_another_user_is_stored_only_if_the_input_is_the_same() {
    let sandbox = with_input();
    sandbox.run("read --year 2021 --day 5").ok();
    let page = sandbox.cache().join("inputs/2021/day05.html");
    sandbox.write(&page, sandbox.read(&page).replace("Pat", "Kim"));
    sandbox.site.state().solved = 1;
    let own_input = std::mem::replace(&mut sandbox.site.state().input, "3\n4\n".to_owned());

    let fetch = "fetch --year 2021 --day 5 --answers";
    sandbox.run(fetch).fails_with("fetched as Kim, not Pat");
    assert!(!sandbox.exists(sandbox.cache().join("inputs/2021/day05.answers.toml")));
    sandbox.site.state().input = own_input;
    sandbox.run(fetch).ok().has("1 answer accepted");
}

#[test]
fn connect_timeout_is_not_a_submission() {
    let mut sandbox = with_input();
    // This server never responds to the TLS handshake.
    let silent = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    sandbox.write("trusted.pem", Site::start_with_tls().1);
    sandbox.set("SSL_CERT_FILE", sandbox.root.join("trusted.pem"));
    sandbox.set("AOC_BASE_URL", format!("https://{}", silent.local_addr().unwrap()));
    sandbox.set("AOC_HTTP_TIMEOUT", "4");
    send(&mut sandbox, "50").fails_with("not judged: cannot connect").has("timed out");
    sandbox.set("AOC_HTTP_TIMEOUT", "0");
    send(&mut sandbox, "50").fails_with("at least 1");

    sandbox.set("AOC_HTTP_TIMEOUT", "");
    sandbox.set("AOC_BASE_URL", sandbox.site.url.clone());
    send(&mut sandbox, "50").ok().has("50 is right");
}
