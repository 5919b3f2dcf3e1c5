//! What the tests share. Start with [`Sandbox`].

mod http;
mod installation;
mod output;
mod sandbox;
mod site;
mod target_folder;
#[cfg(unix)]
mod terminal;

use std::time::{Duration, Instant};

pub use http::{Reply, Request};
pub use output::{Output, Running};
pub use sandbox::{REPOSITORY, Sandbox};
pub use site::{GUIDE, Site, TOKEN};
#[cfg(unix)]
pub use terminal::Terminal;

/// This limit only keeps a failure from hanging the tests.
const LONGEST_WAIT: Duration = Duration::from_secs(300);

/// The cargo that runs the tests, which is another than built them if they were cross-compiled.
fn cargo() -> std::ffi::OsString {
    std::env::var_os("CARGO").unwrap_or("cargo".into())
}

/// Tests write a path with `/`, which Windows prints with `\`.
pub fn with_slashes(text: &str) -> String {
    text.replace(std::path::MAIN_SEPARATOR, "/")
}

/// Waits for something that must happen.
#[track_caller]
pub fn eventually(what: &str, has_happened: impl FnMut() -> bool) {
    assert!(happens(has_happened), "never happened: {what}");
}

/// Waits until `text` is part of a command's output.
#[track_caller]
fn wait_for_text(text: &str, output: impl Fn() -> String) {
    assert!(happens(|| output().contains(text)), "no {text:?} in:\n{}", output());
}

fn happens(mut has_happened: impl FnMut() -> bool) -> bool {
    let started = Instant::now();
    while !has_happened() {
        if started.elapsed() > LONGEST_WAIT {
            return false;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    true
}

/// The ways in which editors save a text, with their names.
pub fn saved_forms(text: &str) -> Vec<(&'static str, Vec<u8>)> {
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
