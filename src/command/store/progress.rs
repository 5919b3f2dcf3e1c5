//! How far a year has come, from what is stored alone.

use anyhow::Result;
use tinsel::Part;

use super::{Knowledge, Store};
use crate::puzzle::calendar::Calendar;
use crate::puzzle::{Date, PuzzleId};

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
        let of_day = |date: Date| {
            let known = self.best_known(&date.into())?;
            let answers =
                [Part::One, Part::Two].map(|part| u8::from(known.part(part).answer.is_some()));
            Ok(DayProgress {
                day: date.day,
                stars: known.stars().max(on_calendar.get(&date.day).copied().unwrap_or(0)),
                written: written.contains(&date.into()),
                answers: answers.iter().sum(),
            })
        };
        Ok(YearProgress { year, days: calendar.dates(year).map(of_day).collect::<Result<_>>()? })
    }

    /// A fresh clone has answers and no inputs. Whose they are is then unknown, and the best count.
    fn best_known(&self, id: &PuzzleId) -> Result<Knowledge> {
        if let Ok(Some(input)) = self.cached(id) {
            return self.known(id, &input);
        }
        let is_unclaimed = self.account.name().is_none() && self.accounts_with(id).is_empty();
        let all = self.answers(id).all()?.into_values().filter(|_| is_unclaimed);
        Ok(all.max_by_key(Knowledge::stars).unwrap_or_default())
    }
}
