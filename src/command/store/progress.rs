//! Computes a year's stars and known answers from the stored files.

use anyhow::Result;
use tinsel::internal::Parts;

use super::{Store, StoredAnswers};
use crate::puzzle::PuzzleId;
use crate::puzzle::calendar::Calendar;

pub struct YearProgress {
    pub year: u16,
    pub days: Vec<DayProgress>,
}

pub struct DayProgress {
    pub day: u8,
    pub stars: u8,
    /// Whether the project has code for this day.
    pub written: bool,
    /// How many parts have a known answer.
    pub answers: u8,
}

impl Store {
    pub fn progress(
        &self,
        calendar: Calendar,
        year: u16,
        written: &[PuzzleId],
    ) -> Result<YearProgress> {
        let calendar_stars = self.calendar_stars(year)?;
        let mut days = Vec::new();
        for date in calendar.dates(year) {
            let known = self.answers_for_progress(&date.into())?;
            let answered = Parts::Both.iter().filter(|&part| known.part(part).answer.is_some());
            let stars_on_calendar = calendar_stars.get(&date.day).copied().unwrap_or(0);
            days.push(DayProgress {
                day: date.day,
                stars: known.stars().max(stars_on_calendar),
                written: written.contains(&date.into()),
                answers: answered.count() as u8,
            });
        }
        Ok(YearProgress { year, days })
    }

    /// Returns the stored answers for this account's input. A fresh clone has answers but no inputs
    /// to match them to, so the entry with the most stars is used.
    fn answers_for_progress(&self, id: &PuzzleId) -> Result<StoredAnswers> {
        if let Ok(Some(input)) = self.cached(id) {
            return self.known(id, &input);
        }
        let is_fresh_clone = self.account.name().is_none() && self.accounts_with(id).is_empty();
        if !is_fresh_clone {
            return Ok(StoredAnswers::default());
        }
        let all = self.answers(id).all()?;
        Ok(all.into_values().max_by_key(StoredAnswers::stars).unwrap_or_default())
    }
}
