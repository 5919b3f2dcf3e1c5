//! The documents that `--json` prints. Fields may be added, but never removed or changed.
//!
//! To keep that format stable, these structs are not shared with the rest of the code.

pub mod history;
pub mod imports;
pub mod others;
pub mod profiles;
pub mod races;
pub mod runs;
pub mod shrinks;

use serde::Serialize;
use tinsel::Part;
use tinsel::internal::Parts;

use crate::process::FailureKind;
use crate::puzzle::PuzzleId;
use crate::run::results::Verdict;

const VERSION: u8 = 1;

#[derive(Serialize)]
struct Versioned<T> {
    version: u8,
    #[serde(flatten)]
    fields: T,
}

#[derive(Serialize)]
struct DayName {
    year: Option<u16>,
    day: String,
}

/// The output of a command that failed to start. It includes the command's usual list, empty.
#[derive(Serialize)]
struct Failure<'a> {
    error: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    days: Option<[(); 0]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    races: Option<[(); 0]>,
}

pub fn failure(command: &str, error: &str) -> String {
    let days = if matches!(command, "run" | "check" | "new" | "import") { Some([]) } else { None };
    let races = if command == "race" { Some([]) } else { None };
    document(Failure { error, days, races })
}

fn document(fields: impl Serialize) -> String {
    let json = serde_json::to_string(&Versioned { version: VERSION, fields });
    let mut text = String::new();
    for c in json.expect("every key is a string").chars() {
        // JSON allows some control characters unescaped, and a terminal would interpret them.
        if c.is_control() {
            text += &format!("\\u{:04x}", u32::from(c));
        } else {
            text.push(c);
        }
    }
    text
}

impl From<&PuzzleId> for DayName {
    fn from(id: &PuzzleId) -> Self {
        Self { year: id.year(), day: id.day() }
    }
}

fn part_number(part: Part) -> u8 {
    match part {
        Part::One => 1,
        Part::Two => 2,
    }
}

fn parts_word(parts: Parts) -> String {
    match parts {
        Parts::Only(part) => part.to_string(),
        Parts::Both => "both".to_owned(),
    }
}

fn verdict_word(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::Right => "right",
        Verdict::Wrong(_) => "wrong",
        Verdict::Unknown => "unknown",
    }
}

fn failure_word(kind: FailureKind) -> &'static str {
    match kind {
        FailureKind::Error | FailureKind::Unreadable => "error",
        FailureKind::Panic => "panic",
        FailureKind::Crash => "crash",
        FailureKind::Timeout | FailureKind::TooManyPrints => "timeout",
        FailureKind::BuildFailed => "build-failed",
        FailureKind::NoInput => "no-input",
    }
}
