//! Tests that commands finish with the right exit code even if their output cannot be written.

use crate::support::Sandbox;

/// The exit code of a command whose standard output is a pipe that nobody reads.
fn exit_code_with_no_reader(sandbox: &Sandbox, line: &str) -> i32 {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = sandbox.command(line);
    command.stderr(writer.try_clone().unwrap()).stdout(writer);
    command.status().unwrap().code().unwrap()
}

#[test]
fn closed_pipe_does_not_stop_work_or_hide_failure() {
    let sandbox = Sandbox::project().logged_in();
    sandbox.solved_day(5);
    assert_eq!(exit_code_with_no_reader(&sandbox, "submit --yes"), 0);
    assert_eq!(sandbox.site.take_requests()[0], "POST /2021/day/5/answer level=1&answer=50");
    assert_eq!(exit_code_with_no_reader(&sandbox, "race --budget 0.1 --readme"), 0);
    assert!(sandbox.read("README.md").contains("| [2021 day 5]("));
    sandbox.append("days/y2021/day05.rs", "#[test] fn passes() {}");
    assert_eq!(exit_code_with_no_reader(&sandbox, "test"), 0);

    sandbox.day(5, ["51", "600"]);
    for line in ["check", "--day 5 --json", "--day 5 --watch"] {
        assert_eq!(exit_code_with_no_reader(&sandbox, line), 1, "{line}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn unwritable_stdout_is_a_failure() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let sandbox = Sandbox::no_project();
    let output = sandbox.command("--day 2").stdout(full).output().unwrap();
    let complaints = String::from_utf8_lossy(&output.stderr).matches("cannot write to").count();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(complaints, 1);
}

#[test]
fn unwritable_chart_is_reported_in_json() {
    let sandbox = Sandbox::no_project();
    sandbox.write("file", "");
    let output = sandbox.run("race --day rochambo --budget 0.1 --json --svg file/chart.svg");
    let document = output.exits(1).json();
    assert!(document["errors"][0]["error"].as_str().unwrap().contains("chart.svg"), "{document}");
    assert_eq!(document["races"].as_array().unwrap().len(), 1);
}
