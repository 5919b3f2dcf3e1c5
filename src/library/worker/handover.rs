//! Lets `cargo run` and `cargo test` work in a project that compiles only this library.

use std::env;
use std::ffi::OsString;
use std::io;
use std::process::{self, Command, ExitCode, Stdio};

use crate::platform::replace_with;

/// Runs the installed `tinsel` command with this program's arguments.
///
/// In a project created by `tinsel init`, this is the `main` behind `cargo run -- --day 2`.
pub fn hand_over() -> ExitCode {
    match replace_with(launcher().args(env::args_os().skip(1))) {
        Ok(status) => ExitCode::from(status.code().unwrap_or(1) as u8),
        Err(error) => exit_with_error(&install_hint(&error)),
    }
}

/// The body of a day's generated test. Panics if a solution fails an example that applies to it.
pub fn check_examples(project: &str, key: &str) {
    let mut command = launcher();
    // The test itself compiled, so every day compiles, and all the tests can share one build.
    command.current_dir(project).args(["check", "--example", "--build-all"]);
    match key.split_once('/') {
        Some((year, day)) => command.args(["--year", year, "--day", day]),
        None => command.args(["--day", key]),
    };
    let output = match command.output() {
        Ok(output) => output,
        Err(error) => panic!("{}", install_hint(&error)),
    };
    let stdout = String::from_utf8_lossy(&output.stdout);
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "\n{stdout}{stderr}");
}

/// Asks the `tinsel` command which day and input `args` select. It prints its own errors.
pub fn ask_for_script(args: &[OsString], is_in_checkout: bool) -> Vec<u8> {
    let mut command = launcher();
    // In a checkout of tinsel, the command may not be built yet.
    if is_in_checkout && let Some(cargo) = env::var_os("CARGO") {
        command = Command::new(cargo);
        command.args(["run", "--quiet", "--bin", "tinsel", "--"]);
    }
    command.args(["run", "--print-script"]).args(args);
    let output = command.stdin(Stdio::inherit()).stderr(Stdio::inherit()).output();
    match output {
        Ok(output) if output.status.success() => output.stdout,
        Ok(_) => process::exit(1),
        Err(error) => exit_with_error(&install_hint(&error)),
    }
}

/// For a mistake in how the program was started, where a location in the code would not help.
pub fn exit_with_error(message: &str) -> ! {
    eprintln!("error: {message}");
    process::exit(1)
}

/// Returns the launcher next to this program, or else the one on the `PATH`.
fn launcher() -> Command {
    let name = format!("tinsel{}", env::consts::EXE_SUFFIX);
    if let Ok(current_exe) = env::current_exe() {
        let sibling = current_exe.with_file_name(&name);
        if sibling.is_file() && sibling != current_exe {
            return Command::new(sibling);
        }
    }
    Command::new(name)
}

fn install_hint(error: &io::Error) -> String {
    format!(
        "could not start the `tinsel` command: {error}\n\
         Install it with `cargo install --locked --path .` in a checkout of tinsel, \
         or with `cargo install --locked --git URL tinsel`."
    )
}
