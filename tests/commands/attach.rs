//! Tests `run --attach`, and days that use the terminal without it.

use crate::support::Sandbox;

const ECHO: &str = r#"print!("Command? "); eprintln!("drawing");
    let line = std::io::stdin().lines().next().ok_or("no command")??;
    println!("You say {line}."); line"#;

#[test]
fn attached_day_gets_stdio_without_limits() {
    let sandbox = Sandbox::project();
    sandbox.day(1, [ECHO, r#"print!("{}", "x".repeat(40 << 20)); 2"#]);
    sandbox.input(1, "x");
    sandbox.examples(1, &["input = 'x'\npart1 = 'never'"]);

    let output = sandbox.run_with_stdin("run --day 1 --attach", "north\n").ok();
    let frames = output.stdout.strip_prefix("Command? You say north.\n").unwrap();
    assert_eq!(frames.len(), 40 << 20);
    assert!(output.stderr.starts_with("drawing\n") && output.stderr.contains("part 1    north"));
    assert!(!output.stderr.contains("example"), "{}", output.stderr);
    sandbox.run("--day 1 --attach --input -").fails_with("--input must be a file");
}

#[test]
fn attached_answer_is_not_saved_for_submit() {
    let sandbox = Sandbox::project().logged_in();
    let pause = "std::thread::sleep(std::time::Duration::from_millis(1050));";
    sandbox.day(5, [&format!("{ECHO}; {pause} 50"), "2"]);
    sandbox.input(5, "20\n30\n");
    sandbox.run_with_stdin("--day 5 --attach --part 1", "north\n").ok();
    sandbox.run("submit --day 5 --yes").fails_with("no command");
}

#[test]
#[cfg(unix)]
fn opening_the_terminal_requires_attach() {
    let sandbox = Sandbox::project();
    let ask = r#"let mut key = [0]; println!("Key?");
        std::io::Read::read(&mut std::fs::File::open("/dev/tty")?, &mut key)?; key[0]"#;
    sandbox.day(1, [ask, "2"]);
    sandbox.input(1, "x");

    let mut plain = sandbox.start_in_terminal("--day 1", 100);
    assert_eq!(plain.exit_status().code(), Some(1));
    plain.wait_for("it tried to use the terminal; use `run --attach` to allow that");

    let mut attached = sandbox.start_in_terminal("--day 1 --attach", 100);
    attached.wait_for("Key?");
    attached.type_keys("A\r");
    assert_eq!(attached.exit_status().code(), Some(0));
    attached.wait_for("part 1    65");
}

#[test]
fn attached_day_exits_with_the_launcher() {
    let sandbox = Sandbox::project();
    let hold = r#"let held = std::fs::File::create("held")?; held.lock()?; println!("holding");
        loop { std::thread::park() } 1"#;
    sandbox.day(1, [hold, "2"]);
    sandbox.input(1, "x");
    let running = sandbox.start("--day 1 --attach");
    running.wait_for("holding");
    drop(running);
    let held = std::fs::File::open(sandbox.root.join("held")).unwrap();
    crate::support::eventually("the day ends", || held.try_lock().is_ok());
}
