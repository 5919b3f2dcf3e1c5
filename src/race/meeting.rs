use std::time::Duration;

use tinsel::internal::{Params, Parts};

use super::built::Builds;
use crate::puzzle::examples::Example;
use crate::store::{Knowledge, PuzzleInput};

/// All that one day's races need.
pub struct Meeting<'a> {
    pub today: Builds<'a>,
    /// A git revision's name, and the day as it was then.
    pub past: Option<(&'a str, Builds<'a>)>,
    /// Other programs, as names and command lines.
    pub commands: &'a [(String, String)],
    pub parts: Parts,
    pub input: &'a PuzzleInput,
    pub params: &'a Params,
    pub known: &'a Knowledge,
    /// They settle a disagreement where no answer is known.
    pub examples: &'a [Example],
    pub budget: Duration,
    /// For any one call.
    pub timeout: Duration,
}
