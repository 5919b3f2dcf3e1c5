//! Keeps the terminal usable around a day's output, and keeps `--watch` to one screen.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{system, terminal};

/// Leaves the alternate screen, shows the cursor, and resets colours, wrapping, the scroll region
/// and mouse reports. Entering the alternate screen first keeps the cursor in place if it was off.
const RESET: &str = "\x1b[?1049h\x1b[?1049l\x1b[0m\x1b[?25h\x1b[?7h\x1b7\x1b[r\x1b8\
    \x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1006l";
/// The rows that a run's own results and the footer need.
const ROWS_FOR_RESULTS: usize = 9;
/// A warning is shown as its message and location, and only if that leaves room for an error.
const WARNING_ROWS: usize = 2;
const ROWS_FOR_AN_ERROR: usize = 10;

/// Whether a day may have changed the terminal's state.
static IS_DIRTY: AtomicBool = AtomicBool::new(false);
static IS_TAKEN_OVER: AtomicBool = AtomicBool::new(false);
static DIAGNOSTICS: Mutex<Option<DiagnosticsArea>> = Mutex::new(None);

/// The part of a watched run's screen that is for compiler messages.
struct DiagnosticsArea {
    rows_left: usize,
    has_omitted: bool,
}

pub fn is_interactive() -> bool {
    io::stdout().is_terminal() && io::stderr().is_terminal()
}

/// Call this before a day's escape sequences reach the terminal.
pub fn mark_dirty() {
    if io::stderr().is_terminal() && !IS_DIRTY.swap(true, Relaxed) {
        system::restore_terminal_on_signal();
    }
}

/// Looks at a day's output on its way to the terminal.
pub fn observe(output: &[u8]) {
    if output.contains(&0x1b) && io::stderr().is_terminal() {
        mark_dirty();
        IS_TAKEN_OVER.fetch_or(output.windows(3).any(|bytes| bytes == b"\x1b[?"), Relaxed);
    }
}

/// Whether a running day has changed a mode of the terminal, as an animation does.
pub fn is_taken_over() -> bool {
    IS_TAKEN_OVER.load(Relaxed)
}

/// Undoes what a day's escape sequences may have done.
pub fn reset() {
    IS_TAKEN_OVER.store(false, Relaxed);
    if IS_DIRTY.swap(false, Relaxed) {
        let _ = console::Term::stderr().write_all(RESET.as_bytes());
    }
}

/// Clears the screen, and limits the compiler messages that follow to what fits on it.
pub fn clear() {
    if !is_interactive() {
        return;
    }
    let Some(rows) = terminal::height() else { return };
    let _ = terminal::without_spinner(|| console::Term::stderr().clear_screen());
    let rows_left = rows.saturating_sub(ROWS_FOR_RESULTS).max(ROWS_FOR_AN_ERROR);
    *DIAGNOSTICS.lock().unwrap() = Some(DiagnosticsArea { rows_left, has_omitted: false });
}

/// Prints a compiler message, or after [`clear`] as much of it as fits.
pub fn diagnostic(text: &str) {
    let Some(area) = &mut *DIAGNOSTICS.lock().unwrap() else { return terminal::aside(text) };
    let width = terminal::width().unwrap_or(usize::MAX);
    let lines: Vec<_> = text.lines().map(|line| console::truncate_str(line, width, "…")).collect();
    let room = if !console::strip_ansi_codes(text).starts_with("warning") {
        area.rows_left
    } else if area.rows_left >= ROWS_FOR_AN_ERROR + WARNING_ROWS {
        WARNING_ROWS
    } else {
        0
    };
    let shown = lines.len().min(room);
    area.rows_left -= shown;
    area.has_omitted |= shown < lines.len();
    if shown > 0 {
        terminal::aside(lines[..shown].join("\n"));
    }
}

/// Lifts the limit on compiler messages, and returns whether any were cut short.
pub fn finish_diagnostics() -> bool {
    DIAGNOSTICS.lock().unwrap().take().is_some_and(|area| area.has_omitted)
}
