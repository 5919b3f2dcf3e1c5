//! All that one day's races need.

use std::rc::Rc;
use std::time::Duration;

use tinsel::internal::{Params, Parts};

use super::builds::BuiltDay;
use super::side::{OtherSide, Side};
use crate::build::Program;
use crate::examples::Example;
use crate::opponent::Opponent;
use crate::process::{Job, NamedCommand, Prints};
use crate::store::times::Times;
use crate::store::{Knowledge, PuzzleInput};

#[derive(Clone)]
pub struct Setup<'a> {
    pub today: BuiltDay<'a>,
    pub opponents: Vec<OpponentsDay<'a>>,
    pub commands: &'a [NamedCommand],
    /// The only solutions that are to enter. If this is empty, all do but the slow ones.
    pub solutions: &'a [String],
    pub parts: Parts,
    pub input: &'a PuzzleInput,
    pub params: &'a Params,
    pub known: &'a Knowledge,
    /// They settle a disagreement where no answer is known.
    pub examples: &'a [Example],
    pub budget: Duration,
    /// A race that watches has a short budget, and may take this long to compare two versions.
    pub longest_budget: Duration,
    /// The program of the last race, if the code has changed since.
    pub last: Option<&'a LastProgram>,
    /// Whether `main`'s time is going to be stored, as that of a new version.
    pub is_new_version: bool,
    /// The most time that any one call may take.
    pub timeout: Option<Duration>,
}

pub struct LastProgram {
    pub program: Rc<Program>,
    /// What it took when it was raced, perhaps on another input.
    pub times: Times,
}

/// What an opponent has for the day.
#[derive(Clone)]
pub struct OpponentsDay<'a> {
    pub opponent: &'a Opponent,
    /// `None` if it has nothing that can enter.
    pub built: Option<BuiltDay<'a>>,
    /// Why not, if it has code for the day.
    pub obstacle: Option<String>,
}

impl Setup<'_> {
    pub fn other_sides(&self) -> Vec<OtherSide> {
        let mut others = Vec::new();
        for OpponentsDay { opponent, obstacle, .. } in &self.opponents {
            others.push(OtherSide { side: Side::of(opponent), obstacle: obstacle.clone() });
        }
        for NamedCommand { name, .. } in self.commands {
            others.push(OtherSide { side: Side::of_command(name), obstacle: None });
        }
        others
    }

    /// The run that checks an entrant's answers.
    pub fn job(&self) -> Job<'_> {
        let Self { parts, params, timeout, .. } = *self;
        Job { parts, text: &self.input.text, params, timeout, prints: Prints::Hide }
    }
}
