//! The JSON output of `race --history`.

use chrono::{DateTime, SecondsFormat};
use serde::Serialize;

use super::{DayName, parts_word};
use crate::puzzle::PuzzleId;
use crate::store::times::{self, History};

#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    name: DayName,
    history: Vec<Version<'a>>,
}

#[derive(Serialize)]
struct Version<'a> {
    date: String,
    commit: Option<&'a str>,
    subject: Option<&'a str>,
    part: Option<String>,
    first_ns: u64,
    machine: &'a str,
    compiler: &'a str,
    /// The index of the first version whose time can be compared with this one's.
    group: Option<usize>,
}

pub fn document(id: &PuzzleId, History { versions, .. }: &History) -> String {
    let history = versions.iter().map(|entry| version(entry, versions)).collect();
    super::document(Document { name: id.into(), history })
}

fn version<'a>(version: &'a times::Version, all: &[times::Version]) -> Version<'a> {
    let date = DateTime::from_timestamp(version.raced_at, 0).unwrap_or_default();
    Version {
        date: date.to_rfc3339_opts(SecondsFormat::Secs, true),
        commit: version.commit.as_ref().map(|commit| commit.id.as_str()),
        subject: version.commit.as_ref().map(|commit| commit.subject.as_str()),
        part: version.times.widest().map(parts_word),
        first_ns: version.ns() as u64,
        machine: &version.conditions.machine,
        compiler: &version.compiler,
        group: all.iter().position(|other| other.is_comparable_with(version)),
    }
}
