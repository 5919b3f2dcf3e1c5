use std::time::Duration;

use tinsel::internal::{Params, Parts};

use super::builds::Builds;
use crate::examples::Example;
use crate::store::{Knowledge, PuzzleInput};

/// All that one day's races need.
pub struct Setup<'a> {
    pub today: Builds<'a>,
    pub against: Option<Against<'a>>,
    /// Other programs, as names and command lines.
    pub commands: &'a [(String, String)],
    pub parts: Parts,
    pub input: &'a PuzzleInput,
    pub params: &'a Params,
    pub known: &'a Knowledge,
    /// They settle a disagreement where no answer is known.
    pub examples: &'a [Example],
    pub budget: Duration,
    /// The most time that any one call may take.
    pub timeout: Duration,
}

/// The other side of `--against`.
#[derive(Clone, Copy)]
pub struct Against<'a> {
    /// What follows the `@` in its entrants' names.
    pub label: &'a str,
    /// `None` if it does not have this day.
    pub builds: Option<Builds<'a>>,
    /// Why it does not, where it has code for the day.
    pub absence: Option<&'a str>,
    /// How tinsel calls its functions, if it has wrapped them.
    pub calls: Option<&'a str>,
    /// How it was built differently from today's code.
    pub differences: &'a [String],
    /// Whether it is somebody else's code, whose answers come from its timed build.
    pub is_folder: bool,
}
