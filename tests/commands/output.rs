//! The work is done, and the exit code tells of it, whether or not anyone reads the output.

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
fn a_closed_pipe_stops_no_work_and_hides_no_failure() {
    let sandbox = Sandbox::project().logged_in();
    sandbox.bells(5);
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
fn output_that_cannot_be_written_is_a_failure() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let sandbox = Sandbox::outside();
    let output = sandbox.command("--day 2").stdout(full).output().unwrap();
    let complaints = String::from_utf8_lossy(&output.stderr).matches("cannot write to").count();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(complaints, 1);
}

#[test]
fn a_chart_that_cannot_be_written_is_among_the_errors_of_the_json() {
    let sandbox = Sandbox::outside();
    sandbox.write("file", "");
    let output = sandbox.run("race --day rochambo --budget 0.1 --json --svg file/chart.svg");
    let document = output.exits(1).json();
    assert!(document["errors"][0]["error"].as_str().unwrap().contains("chart.svg"), "{document}");
    assert_eq!(document["races"].as_array().unwrap().len(), 1);
}
