//! Times solutions against each other. `docs/racing.md` gives the method and its reasons.

mod built;
mod field;
mod hot;
mod measure;
mod meeting;
mod rank;
pub mod results;
pub mod stats;

use std::time::{Duration, Instant};

use anyhow::Result;
use tinsel::Part;
use tinsel::internal::Parts;

use crate::base::terminal::Spinner;
pub use built::Built;
use field::Field;
use measure::Heat;
pub use meeting::Meeting;
use results::DayRace;

impl Meeting<'_> {
    pub fn hold(&self) -> Result<DayRace> {
        let started = Instant::now();
        let field = Field::qualify(self)?;
        // One that is slower than the whole budget has to run once, and must not cost the others
        // their rounds.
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
            let end = Instant::now() + share;
            let mut heat = Heat::run(self, field.stopwatch.as_ref(), *parts, entrants, share)?;
            if heat.stopwatch.is_none() {
                let _spinner = Spinner::start(format!("{}, racing hot", self.today.timed.id));
                heat.count_allocations(end)?;
                heat.hot_calls(end)?;
            }
            races.push(rank::rank(heat));
        }
        let day = self.today.checked;
        let (title, origin) = (Some(day.title.clone()), Some(self.input.into()));
        Ok(DayRace { id: day.id.clone(), title, origin, races, problems: field.problems })
    }
}
