mod http;
mod installation;
mod output;
mod sandbox;
mod site;

use std::time::{Duration, Instant};

pub use http::Reply;
pub use output::Output;
pub use sandbox::{REPOSITORY, Sandbox};
pub use site::{GUIDE, Site, TOKEN};

/// Waits for something that must happen. The limit only keeps a failure from hanging the tests.
#[track_caller]
pub fn eventually(what: &str, mut has_happened: impl FnMut() -> bool) {
    let started = Instant::now();
    while !has_happened() {
        assert!(started.elapsed() < Duration::from_secs(120), "never happened: {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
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
        ("UTF-16 with no mark", text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("no final newline", text.trim_end_matches('\n').into()),
        ("empty lines at the end", format!("{text}\n\r\n").into()),
    ]
}
