//! Flags and value parsers that several commands share.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail};
use tinsel::Part;
use tinsel::internal::Params;

use crate::opponent::NamedCommand;
use crate::process::Timeout;
use crate::puzzle::PuzzleId;
use crate::puzzle::selection::DayList;
use crate::store::PuzzleInput;

/// The default timeout per part, used wherever an endless loop would block other work.
pub const BATCH_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(clap::Args, Clone, Default, PartialEq)]
pub struct DaySelection {
    /// Which day: 2, 1-5,7 or a bonus day's name
    #[arg(long, short)]
    pub day: Option<DayList>,

    /// Which year [default: AOC_YEAR, else the newest that has the day]
    #[arg(long, short)]
    pub year: Option<u16>,
}

pub fn part(text: &str) -> Result<Part, &'static str> {
    match text {
        "1" => Ok(Part::One),
        "2" => Ok(Part::Two),
        _ => Err("a part is 1 or 2"),
    }
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    match text.parse() {
        Ok(seconds @ 0.001..1e9) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err("expected a positive number of seconds"),
    }
}

pub fn assignment(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=') {
        Some((name, value)) if !name.trim().is_empty() => Ok((name.trim().into(), value.into())),
        _ => Err("expected NAME=VALUE"),
    }
}

pub fn named_command(text: &str) -> Result<NamedCommand, &'static str> {
    let (name, line) = assignment(text)?;
    Ok(NamedCommand { name, line })
}

/// If a name is repeated, its last value wins.
pub fn params(assignments: &[(String, String)]) -> Params {
    let by_name: BTreeMap<_, _> = assignments.iter().cloned().collect();
    by_name.into_iter().collect()
}

/// `given` is the value of `--timeout`. By default, a single day has no timeout.
pub fn timeout(given: Option<Duration>, days: usize) -> Timeout {
    Timeout { given, usual: (days > 1).then_some(BATCH_TIMEOUT) }
}

pub fn read_input_flag(path: Option<&Path>, ids: &[PuzzleId]) -> Result<Option<PuzzleInput>> {
    let Some(path) = path else { return Ok(None) };
    if ids.len() > 1 {
        bail!("--input needs a single day; choose one with --day");
    }
    Ok(Some(PuzzleInput::given(path)?))
}
