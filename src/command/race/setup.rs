//! All that one day's races need.

use std::time::Duration;

use tinsel::internal::{Params, Parts};

use super::builds::BuiltDay;
use crate::examples::Example;
use crate::opponent::Opponent;
use crate::process::{Job, Prints};
use crate::store::{Knowledge, PuzzleInput};

pub struct Setup<'a> {
    pub today: BuiltDay<'a>,
    pub against: Option<OpponentsDay<'a>>,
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
    pub timeout: Option<Duration>,
}

/// What an opponent has for the day.
pub struct OpponentsDay<'a> {
    pub opponent: &'a Opponent,
    /// An error says why it has nothing that can enter.
    pub built: Result<BuiltDay<'a>, String>,
}

impl Setup<'_> {
    /// The run that checks an entrant's answers.
    pub fn job(&self) -> Job<'_> {
        let Self { parts, params, timeout, .. } = *self;
        Job { parts, text: &self.input.text, params, timeout, prints: Prints::Hide }
    }
}
