//! Shared test helpers. Start with [`Sandbox`].

mod http;
mod installation;
mod output;
mod sandbox;
mod site;
mod target_dir;
#[cfg(unix)]
mod terminal;

use std::time::{Duration, Instant};

pub use http::{Reply, Request};
pub use output::{Output, Running};
pub use sandbox::{REPOSITORY, Sandbox};
pub use site::{GUIDE, Site, TOKEN};
#[cfg(unix)]
pub use terminal::Terminal;

/// Only prevents a failing test from hanging forever.
const WAIT_TIMEOUT: Duration = Duration::from_secs(90);

/// The cargo that runs the tests. When cross-compiling, this is not the one that built them.
fn cargo() -> std::ffi::OsString {
    std::env::var_os("CARGO").unwrap_or("cargo".into())
}

/// Converts Windows path separators to `/`, which is how tests write paths.
pub fn with_slashes(text: &str) -> String {
    text.replace(std::path::MAIN_SEPARATOR, "/")
}

/// Polls until the condition is true, and panics on timeout.
#[track_caller]
pub fn eventually(what: &str, condition: impl FnMut() -> bool) {
    assert!(poll_until(condition), "never happened: {what}");
}

#[track_caller]
fn wait_for_text(text: &str, output: impl Fn() -> String) {
    assert!(poll_until(|| output().contains(text)), "no {text:?} in:\n{}", output());
}

fn poll_until(mut condition: impl FnMut() -> bool) -> bool {
    let started = Instant::now();
    while !condition() {
        if started.elapsed() > WAIT_TIMEOUT {
            return false;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    true
}

/// Returns `text` in each encoding and line-ending style that editors use, with names.
pub fn encoded_variants(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        ("clean", text.into()),
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("BOM", windows.clone().into()),
        ("UTF-16 LE", windows.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("UTF-16 BE", windows.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("no final newline", text.trim_end_matches('\n').into()),
        ("empty lines at the end", format!("{text}\n\r\n").into()),
    ]
}
