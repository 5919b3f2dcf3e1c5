use crate::support::{Sandbox, eventually};

#[test]
fn each_burst_of_saves_reruns_once_and_replaces_an_endless_run() {
    let sandbox = Sandbox::project().logged_in();
    // The first run downloads the input, registers the day and confirms this example.
    sandbox.examples(5, &["input = 'x'\npart1 = 1\nproposed = true"]);
    sandbox.day(4, ["0", "0"]);
    sandbox.day(5, ["1", "\"first\""]);
    let watching = sandbox.start("--watch");
    watching.wait_for("watching for changes");

    sandbox.day(4, ["4", "4"]);
    for _ in 0..5 {
        sandbox.day(5, ["1", "println!(\"looping\"); loop { std::thread::park() } 0"]);
    }
    watching.wait_for("looping");
    sandbox.day(5, ["1", "format!(\"got {}\", input.lines().next().unwrap())"]);
    watching.wait_for("got 20");
    sandbox.input(5, "other");
    watching.wait_for("got other");
    sandbox.examples(5, &["input = 'x'\npart1 = 2"]);
    eventually("the last run ends", || watching.so_far().stdout.matches("got other").count() == 2);

    let output = watching.so_far().has("taking 2021 day 5").has("expected 2");
    assert_eq!(output.stderr.matches(" changed").count(), 4, "{}", output.text());
}
