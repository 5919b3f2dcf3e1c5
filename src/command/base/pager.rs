//! Long text, a screen at a time.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::process::{Command, Stdio};

use super::{system, terminal};

/// The shell's exit code for a command that it cannot find.
const NOT_FOUND: i32 = 127;

/// Shows `text` through `PAGER` or less. With no terminal or no pager, it is just printed.
///
/// `prepare` gets the pager's command before that starts.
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
    // With these, less shows colours, and leaves at once if the text fits on the screen.
    pager.env("LESS", format!("{} -FRX", env::var("LESS").unwrap_or_default()));
    let mut child = prepare(&mut pager).stdin(Stdio::piped()).spawn().ok()?;
    let is_plain = anstream::stdout().current_choice() == anstream::ColorChoice::Never;
    let text = if is_plain { console::strip_ansi_codes(text) } else { text.into() };
    // The reader may leave before the end.
    let _ = writeln!(child.stdin.take()?, "{text}");
    (child.wait().ok()?.code() != Some(NOT_FOUND)).then_some(())
}
