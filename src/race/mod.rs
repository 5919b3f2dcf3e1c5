//! Times solutions against each other. `docs/racing.md` gives the method and its reasons.

mod built;
mod field;
mod measure;
mod rank;
pub mod results;
pub mod stats;

use std::time::{Duration, Instant};

use anyhow::Result;
use tinsel::Part;
use tinsel::internal::{Params, Parts};

use crate::puzzle::examples::Example;
use crate::store::{Knowledge, PuzzleInput};
pub use built::{Builds, Built};
use field::Field;
use results::DayRace;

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

impl Meeting<'_> {
    pub fn hold(&self) -> Result<DayRace> {
        let started = Instant::now();
        let field = Field::qualify(self)?;
        // One that is slower than the whole budget has to run once, and must not cost the others their rounds.
        let overruns =
            field.entrants.iter().map(|entrant| entrant.wall).filter(|&wall| wall > self.budget);
        let deadline = started + self.budget + overruns.sum::<Duration>();

        let heats = [Parts::Only(Part::One), Parts::Only(Part::Two), Parts::Both]
            .map(|parts| (parts, field.entered_in(parts)));
        let heats: Vec<_> =
            heats.into_iter().filter(|(_, entrants)| !entrants.is_empty()).collect();
        let mut races = Vec::new();
        for (index, (parts, entrants)) in heats.iter().enumerate() {
            let share =
                deadline.saturating_duration_since(Instant::now()) / (heats.len() - index) as u32;
            races.push(rank::rank(measure::Heat::run(
                self,
                field.stopwatch.as_ref(),
                *parts,
                entrants,
                share,
            )?));
        }
        let day = self.today.checked;
        let (title, origin) = (Some(day.title.clone()), Some(self.input.into()));
        Ok(DayRace { id: day.id.clone(), title, origin, races, problems: field.problems })
    }
}
