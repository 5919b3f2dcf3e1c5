//! The inputs and options for one day's races.

use std::time::Duration;

use tinsel::internal::{Params, Parts};

use super::builds::BuiltDay;
use super::history::LastProgram;
use super::results::{Comparison, OtherSide};
use crate::examples::Example;
use crate::opponent::Opponent;
use crate::process::{Job, Prints, Solver};
use crate::store::{PuzzleInput, StoredAnswers};

pub struct Setup<'a> {
    pub own: BuiltDay<'a>,
    pub opponents: Vec<OpponentDay<'a>>,
    /// The solutions to enter. Empty means all except the slow ones.
    pub solutions: &'a [String],
    pub parts: Parts,
    pub input: &'a PuzzleInput,
    pub params: &'a Params,
    pub known: &'a StoredAnswers,
    /// These settle a disagreement if no answer is known.
    pub examples: &'a [Example],
    pub budget: Duration,
    pub overtime: Overtime,
    pub uses_saved_times: bool,
    /// The program from the last race, if the code has changed since.
    pub last: Option<&'a LastProgram>,
    /// The timeout for each call.
    pub timeout: Option<Duration>,
    /// Called with the interim comparison with the last race, before a long wait for the verdict.
    pub on_interim_result: &'a dyn Fn(&Comparison),
}

/// What a race may do when its budget has run out before there is a verdict.
#[derive(Clone, Copy, PartialEq)]
pub enum Overtime {
    Never,
    /// Take the few more rounds that confirm a clear gap.
    ForClearGaps,
    /// Also keep comparing with the last race until there is a verdict.
    UntilVerdict,
}

pub struct OpponentDay<'a> {
    pub opponent: &'a Opponent,
    /// `None` if it has no code that can run.
    pub main: Option<Solver>,
    /// The builds that contain its `main` and any rivals. `None` for an external program.
    pub built: Option<BuiltDay<'a>>,
    pub skip_reason: Option<String>,
}

impl Setup<'_> {
    pub fn other_sides(&self) -> Vec<OtherSide> {
        let other_side = |OpponentDay { opponent, skip_reason, .. }: &OpponentDay| OtherSide {
            side: opponent.side.clone(),
            skip_reason: skip_reason.clone(),
        };
        self.opponents.iter().map(other_side).collect()
    }

    /// Returns the job that checks an entrant's answers.
    pub fn job(&self) -> Job<'_> {
        let Self { parts, params, timeout, .. } = *self;
        Job { parts, text: &self.input.text, params, timeout, prints: Prints::Hide }
    }
}
