//! Shows long text in a pager.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::process::{Command, Stdio};

use super::{system, terminal};

/// The shell's exit code for a command that it cannot find.
const NOT_FOUND: i32 = 127;

/// Shows `text` in `PAGER` or less, or prints it if there is no terminal or no pager.
///
/// `prepare` can modify the pager's command before it is spawned.
pub fn show(text: &str, prepare: fn(&mut Command) -> &mut Command) {
    if !io::stdout().is_terminal() || page(text, prepare).is_none() {
        terminal::out(text);
    }
}

fn page(text: &str, prepare: fn(&mut Command) -> &mut Command) -> Option<()> {
    let mut pager = match env::var("PAGER") {
        Ok(line) if line.trim().is_empty() => return None,
        Ok(line) => system::shell(&line),
        Err(_) => Command::new("less"),
    };
    // Make less show colours, and exit if the text fits on one screen.
    pager.env("LESS", format!("{} -FRX", env::var("LESS").unwrap_or_default()));
    let mut child = prepare(&mut pager).stdin(Stdio::piped()).spawn().ok()?;
    let is_plain = anstream::stdout().current_choice() == anstream::ColorChoice::Never;
    let text = if is_plain { console::strip_ansi_codes(text) } else { text.into() };
    // The user may quit the pager early.
    let _ = writeln!(child.stdin.take()?, "{text}");
    (child.wait().ok()?.code() != Some(NOT_FOUND)).then_some(())
}
