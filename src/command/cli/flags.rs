//! Flags and values that several commands share.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail};
use tinsel::Part;
use tinsel::internal::Params;

use crate::puzzle::PuzzleId;
use crate::puzzle::selection::DayList;
use crate::store::PuzzleInput;

/// For each part, wherever a part that never ends would hold up other work.
pub const BATCH_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(clap::Args, Clone, Default, PartialEq)]
pub struct Which {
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
    let seconds = text.parse().ok().filter(|seconds| (0.001..1e9).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a positive number of seconds")
}

pub fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let halves = text.split_once('=').filter(|(name, _)| !name.trim().is_empty());
    halves
        .map(|(name, value)| (name.trim().to_owned(), value.to_owned()))
        .ok_or("expected NAME=VALUE")
}

/// Of several values for one name, the last.
pub fn params(assignments: &[(String, String)]) -> Params {
    assignments.iter().cloned().collect::<std::collections::BTreeMap<_, _>>().into_iter().collect()
}

/// The input that `--input` names, which only makes sense for one day.
pub fn given_input(path: Option<&Path>, ids: &[PuzzleId]) -> Result<Option<PuzzleInput>> {
    if path.is_some() && ids.len() > 1 {
        bail!("--input is for one day; say which with --day");
    }
    path.map(PuzzleInput::given).transpose()
}
