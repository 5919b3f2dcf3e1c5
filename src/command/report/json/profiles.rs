//! The JSON output of `profile`.

use serde::Serialize;

use super::DayName;
use crate::profile::DayProfile;
use crate::puzzle::PuzzleId;

#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    name: DayName,
    samples: usize,
    lines: Vec<Line<'a>>,
}

#[derive(Serialize)]
struct Line<'a> {
    file: &'a str,
    line: u32,
    share: f64,
}

pub fn document(id: &PuzzleId, profile: &DayProfile) -> String {
    let mut lines = Vec::new();
    for hot in &profile.lines {
        lines.push(Line { file: &hot.file, line: hot.line, share: profile.share(hot.samples) });
    }
    super::document(Document { name: id.into(), samples: profile.samples, lines })
}
