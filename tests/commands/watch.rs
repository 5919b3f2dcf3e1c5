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

#[test]
#[cfg(unix)]
fn every_file_that_the_compiler_read_is_watched_wherever_it_lies() {
    let sandbox = Sandbox::project();
    sandbox.add_crate("watched", "../watched", "pub const A: &str = \"a1\";");
    sandbox.write("../helper.rs", "pub const B: &str = \"b1\";");
    std::os::unix::fs::symlink(sandbox.home.join("helper.rs"), sandbox.root.join("days/helper.rs"))
        .unwrap();
    let parts = "[watched::A, crate::helper::B, include_str!(\"../../table.txt\")].concat()";
    sandbox.day(1, [parts, "0"]);
    sandbox.input(1, "x");

    let watching = sandbox.start("--watch");
    watching.wait_for("watching for changes");
    sandbox.write("table.txt", "c1");
    watching.wait_for("a1b1c1");
    sandbox.put_back("table.txt", "c2");
    watching.wait_for("a1b1c2");
    sandbox.put_back("table.txt", "c3");
    watching.wait_for("a1b1c3");
    sandbox.write("../helper.rs", "pub const B: &str = \"b2\";");
    watching.wait_for("a1b2c3");
    sandbox.write("../watched/src/lib.rs", "pub const A: &str = \"a2\";");
    watching.wait_for("a2b2c3");

    let registry = sandbox.read("days/main.rs");
    std::fs::rename(sandbox.root.join("days"), sandbox.root.join("old days")).unwrap();
    sandbox.write("days/main.rs", registry);
    for answer in ["replaced", "edited again"] {
        sandbox.day(1, [&format!("{answer:?}"), "0"]);
        watching.wait_for(answer);
    }
}
