//! Tests terminal-only behaviour: the `submit` prompt, and fitting tables to the width.

use std::os::unix::process::ExitStatusExt;

use rustix::process::Signal;
use rustix::termios::LocalModes;

use crate::support::{Sandbox, Terminal};

const WIDTH: u16 = 80;

fn submit_until_prompt(sandbox: &Sandbox) -> Terminal {
    sandbox.run("fetch --year 2021 --day 5").ok();
    sandbox.site.take_requests();
    let terminal = sandbox.start_in_terminal("submit --year 2021 --day 5 50", WIDTH);
    terminal.wait_for("Send 50 for 2021 day 5, part 1? [y/N] ");
    assert!(sandbox.site.take_requests().is_empty());
    terminal
}

#[test]
fn submit_sends_after_y_or_yes() {
    for keys in ["y\r", "yes\r", " YES \r"] {
        let sandbox = Sandbox::no_project().logged_in();
        let mut terminal = submit_until_prompt(&sandbox);
        terminal.type_keys(keys);

        assert_eq!(terminal.exit_status().code(), Some(0), "{}", terminal.text());
        assert!(terminal.text().contains("50 is right"), "{}", terminal.text());
        assert_eq!(sandbox.site.take_requests()[0], "POST /2021/day/5/answer level=1&answer=50");
    }
}

#[test]
fn submit_sends_nothing_after_other_reply_or_eof() {
    let end_of_input = "\x04";
    for keys in ["\r", "n\r", "yesterday\r", end_of_input] {
        let sandbox = Sandbox::no_project().logged_in();
        let mut terminal = submit_until_prompt(&sandbox);
        terminal.type_keys(keys);

        assert_eq!(terminal.exit_status().code(), Some(1), "{}", terminal.text());
        assert!(terminal.text().contains("you did not confirm"), "{}", terminal.text());
        assert!(sandbox.site.take_requests().is_empty(), "{keys:?}");
    }
}

#[test]
fn ctrl_c_at_the_prompt_sends_nothing() {
    let sandbox = Sandbox::no_project().logged_in();
    let mut terminal = submit_until_prompt(&sandbox);
    terminal.type_keys("y\x03");

    assert_eq!(terminal.exit_status().signal(), Some(Signal::INT.as_raw()));
    assert!(sandbox.site.take_requests().is_empty());
}

#[test]
fn kill_at_the_prompt_leaves_the_terminal_usable() {
    let sandbox = Sandbox::no_project().logged_in();
    let mut terminal = submit_until_prompt(&sandbox);
    terminal.signal(Signal::TERM);

    assert_eq!(terminal.exit_status().signal(), Some(Signal::TERM.as_raw()));
    assert!(terminal.modes().local_modes.contains(LocalModes::ECHO | LocalModes::ICANON));
}

/// The lines that have three or more cells. Sentences and headings have fewer.
fn table_lines(text: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    for line in text.lines() {
        // A spinner returns to the start of its line, and what comes next replaces it.
        let visible = line.rsplit('\r').next().unwrap();
        let cells = visible.split("  ").filter(|cell| !cell.is_empty());
        if cells.count() >= 3 {
            lines.push(visible);
        }
    }
    lines
}

#[test]
fn tables_fit_the_terminal_width() {
    let sandbox = Sandbox::project();
    let long_name = "long-".repeat(20);
    let rival = format!("rivals.raw(Part::One, {long_name:?}, |_| Ok(1.into()));");
    sandbox.day_with(1, ["1", "Answer::Unsolved"], &rival);
    sandbox.day(2, ["\"1234567890\".repeat(20)", "2"]);
    sandbox.input(1, "x");
    sandbox.input(2, "x");

    // Each of these tables has a line of headings, and at least two rows.
    for line in ["--year 2021", "race --day 1 --budget 0.3", "race --budget 0.3"] {
        let mut terminal = sandbox.start_in_terminal(line, WIDTH);
        assert!(terminal.exit_status().success(), "{}", terminal.text());

        let text = terminal.text();
        let table = table_lines(&text);
        assert!(table.len() >= 3, "`{line}` printed no table:\n{text}");
        for row in table {
            assert!(console::measure_text_width(row) <= WIDTH.into(), "too wide:\n{row}\n\n{text}");
        }
    }
}
