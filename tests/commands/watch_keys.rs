//! Tests the `--watch` keys and the `submit` prompt in a terminal.

use rustix::process::Signal;
use rustix::termios::LocalModes;

use crate::support::{Sandbox, Terminal, eventually};

fn start_watch(sandbox: &Sandbox, line: &str) -> Terminal {
    let terminal = sandbox.start_in_terminal(line, 100);
    wait_until_idle(&terminal, 1);
    terminal
}

/// Waits until the legend has been shown `times` times in all.
fn wait_until_idle(terminal: &Terminal, times: usize) {
    eventually("tinsel waits", || terminal.text().matches("q quit").count() >= times);
}

fn is_in_cooked_mode(terminal: &Terminal) -> bool {
    terminal.modes().local_modes.contains(LocalModes::ICANON | LocalModes::ECHO)
}

fn press_ctrl_c_at_prompt(terminal: &mut Terminal) {
    eventually("it reads a key", || !terminal.modes().local_modes.contains(LocalModes::ISIG));
    terminal.type_keys("\x03");
}

#[test]
fn keys_toggle_examples_read_and_submit() {
    let sandbox = Sandbox::project().logged_in();
    sandbox.solved_day(5);
    sandbox.examples(5, &["input = '1'\npart1 = 9\nproposed = true"]);
    let mut terminal = start_watch(&sandbox, "--watch");

    for (times, (key, text)) in (2..).zip([
        ("e", "── examples only"),
        ("s", "not for your puzzle input"),
        ("e", "── examples and input"),
        ("r", "1 of 1; r for the next"),
    ]) {
        terminal.type_keys(key);
        terminal.wait_for(text);
        wait_until_idle(&terminal, times);
    }
    terminal.type_keys("s");
    terminal.wait_for("which expects 9.\nSend 50 for 2021 day 5, part 1? [y/N]");
    press_ctrl_c_at_prompt(&mut terminal);
    terminal.wait_for("you did not confirm");
    wait_until_idle(&terminal, 6);
    terminal.type_keys("s");
    eventually("it asks again", || terminal.text().matches("[y/N]").count() == 2);
    terminal.type_keys("y\r");
    terminal.wait_for("50 is right");
    wait_until_idle(&terminal, 7);

    terminal.type_keys("q");
    assert_eq!(terminal.exit_status().code(), Some(0));
    assert!(is_in_cooked_mode(&terminal));
}

#[test]
fn part_1_can_be_submitted_while_part_2_runs() {
    let sandbox = Sandbox::project().logged_in();
    let wait = "while !std::fs::exists(\"go\")? { std::thread::yield_now() } \"at last\"";
    sandbox.day(5, ["50", wait]);
    sandbox.input(5, "20\n30\n");
    let mut terminal = sandbox.start_in_terminal("--watch --day 5", 100);
    terminal.wait_for("part 1    50");
    terminal.type_keys("s");
    terminal.wait_for("Send 50 for 2021 day 5, part 1? [y/N]");
    terminal.type_keys("y\r");
    terminal.wait_for("★ 50 is right.\nnote: press r to read part 2");

    sandbox.write("go", "");
    terminal.wait_for("part 2    at last");
    assert!(!terminal.text().contains("changed"));
}

#[test]
fn submit_key_reruns_with_overflow_checks() {
    let sandbox = Sandbox::project().logged_in();
    sandbox.day(5, ["std::hint::black_box(200u8) * 2", "2"]);
    sandbox.input(5, "20\n30\n");
    let mut terminal = start_watch(&sandbox, "--watch --unchecked --day 5");
    terminal.wait_for("144");
    terminal.type_keys("s");
    terminal.wait_for("part 1 gave no answer, so nothing was sent");
    assert!(!terminal.text().contains("[y/N]"));
}

#[test]
fn terminal_is_restored_after_ctrl_c_or_kill() {
    let sandbox = Sandbox::project();
    sandbox.solved_day(5);
    for signal in [None, Some(Signal::TERM), Some(Signal::HUP)] {
        let mut terminal = start_watch(&sandbox, "--watch");
        assert!(!is_in_cooked_mode(&terminal));
        match signal {
            Some(signal) => terminal.signal(signal),
            None => terminal.type_keys("\x03"),
        }
        assert!(!terminal.exit_status().success());
        assert!(is_in_cooked_mode(&terminal), "{signal:?}");
    }
}

#[test]
fn new_with_watch_follows_the_saved_day() {
    let sandbox = Sandbox::project().logged_in();
    sandbox.solved_day(1);
    let mut terminal = start_watch(&sandbox, "new --year 2021 --day 5 --watch");
    assert!(!terminal.text().contains("2021 day 1"));

    sandbox.day(1, ["println!(\"spinning\"); loop { std::thread::park() } 1", "2"]);
    terminal.wait_for("spinning");
    terminal.type_keys("q");
    assert_eq!(terminal.exit_status().code(), Some(0));
}

#[test]
fn cooldown_counts_down_and_commands_run_on_the_watched_day() {
    let sandbox = Sandbox::project().logged_in();
    sandbox.day(5, ["49", "2"]);
    sandbox.input(5, "20\n30\n");
    sandbox.examples(5, &["input = '1'"]);
    sandbox.solved_day(6);
    let mut terminal = start_watch(&sandbox, "--watch --day 5");
    terminal.type_keys("s");
    terminal.wait_for("[y/N]");
    terminal.type_keys("y\r");
    terminal.wait_for("you can submit again in");
    sandbox.write_atomically("days/y2021/day05.rs", &Sandbox::day_source(5, ["50", "2"], ""));
    wait_until_idle(&terminal, 3);
    terminal.type_keys("s");
    terminal.wait_for("the cooldown lasts another");
    wait_until_idle(&terminal, 4);

    terminal.type_keys(":status");
    terminal.wait_for("tinsel status");
    press_ctrl_c_at_prompt(&mut terminal);
    wait_until_idle(&terminal, 5);

    // A paste arrives all at once. This one has a typo, and Backspace.
    terminal.type_keys(":examples --expect 49é\x7f --param steps=6\r");
    terminal.wait_for("part 1 is 49, steps=6");
    terminal.wait_for("day05.toml changed");
    assert!(!terminal.text().contains("--wait"));
    let requests = sandbox.site.take_requests();
    assert_eq!(requests.iter().filter(|line| line.starts_with("POST")).count(), 1);
}

#[test]
fn screen_is_reset_after_an_animation_is_stopped() {
    let sandbox = Sandbox::project();
    let animation = r#"eprint!("\x1b[?1049h\x1b[?25lframe"); loop { std::thread::park() } 1"#;
    sandbox.day(5, [animation, "2"]);
    sandbox.input(5, "x");
    for line in ["--watch", "--day 5", "--day 5 --attach", "--day 5 --part 1 --timeout 0.5"] {
        let mut terminal = sandbox.start_in_terminal(line, 80);
        terminal.wait_for("frame");
        if !line.contains("timeout") {
            terminal.type_keys("\x03");
        }
        terminal.exit_status();
        let output = terminal.raw_text();
        let (_, after) = output.rsplit_once("frame").unwrap();
        assert!(after.contains("\x1b[?1049l") && after.contains("\x1b[?25h"), "{line}: {after:?}");
    }
}

#[test]
fn rerun_clears_the_screen_and_fits_on_it() {
    let sandbox = Sandbox::project();
    sandbox.solved_day(5);
    let terminal = start_watch(&sandbox, "--watch");
    let errors: String = (0..9).map(|n| format!("let _: u8 = \"{n}\";\n")).collect();
    sandbox.write_atomically(
        "days/y2021/day05.rs",
        &Sandbox::day_source(5, [&(errors + "1"), "2"], ""),
    );
    wait_until_idle(&terminal, 2);
    let output = terminal.raw_text();
    let (_, screen) = output.rsplit_once("\x1b[2J").unwrap();
    assert!(screen.contains("mismatched types") && screen.matches('\n').count() < 24, "{screen}");
}
