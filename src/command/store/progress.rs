//! How far a year has come, from what is stored alone.

use anyhow::Result;
use tinsel::internal::Parts;

use super::{Knowledge, Store};
use crate::puzzle::PuzzleId;
use crate::puzzle::calendar::Calendar;

pub struct YearProgress {
    pub year: u16,
    pub days: Vec<DayProgress>,
}

pub struct DayProgress {
    pub day: u8,
    pub stars: u8,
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
        let on_calendar = self.calendar_stars(year)?;
        let mut days = Vec::new();
        for date in calendar.dates(year) {
            let known = self.best_known(&date.into())?;
            let answered = Parts::Both.iter().filter(|&part| known.part(part).answer.is_some());
            let stars_on_calendar = on_calendar.get(&date.day).copied().unwrap_or(0);
            days.push(DayProgress {
                day: date.day,
                stars: known.stars().max(stars_on_calendar),
                written: written.contains(&date.into()),
                answers: answered.count() as u8,
            });
        }
        Ok(YearProgress { year, days })
    }

    /// A fresh clone has answers and no inputs. Nothing then says whose they are, so the
    /// entry with the most stars counts.
    fn best_known(&self, id: &PuzzleId) -> Result<Knowledge> {
        if let Ok(Some(input)) = self.cached(id) {
            return self.known(id, &input);
        }
        let is_fresh_clone = self.account.name().is_none() && self.accounts_with(id).is_empty();
        if !is_fresh_clone {
            return Ok(Knowledge::default());
        }
        let all = self.answers(id).all()?;
        Ok(all.into_values().max_by_key(Knowledge::stars).unwrap_or_default())
    }
}
