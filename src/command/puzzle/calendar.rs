//! Computes which days exist and when they unlock. Callers pass in the current time.

use anyhow::{Result, bail, ensure};
use chrono::{DateTime, Datelike, FixedOffset, TimeDelta, TimeZone, Utc};
use tinsel::Part;
use tinsel::internal::Parts;

use super::{Date, PuzzleId};
use crate::base::text::format_wait;
use crate::settings::SITE_URL;

pub const FIRST_YEAR: u16 = 2015;
pub const MAX_DAYS: u8 = 25;
/// Puzzles unlock at midnight UTC-5, with no daylight saving time.
const SITE_ZONE: FixedOffset = FixedOffset::west_opt(5 * 3600).unwrap();

#[derive(Clone, Copy)]
pub struct Calendar {
    /// How many days an event after 2025 has. Twelve were announced, and `AOC_DAYS` overrides it.
    days_after_2025: u8,
}

impl Date {
    pub fn url(self) -> String {
        format!("{SITE_URL}/{}/day/{}", self.year, self.day)
    }

    pub fn unlock(self) -> DateTime<Utc> {
        let midnight = SITE_ZONE.with_ymd_and_hms(self.year.into(), 12, self.day.into(), 0, 0, 0);
        midnight.single().map_or(DateTime::<Utc>::MAX_UTC, |time| time.to_utc())
    }

    pub fn ensure_unlocked(self, now: DateTime<Utc>) -> Result<()> {
        let left = self.unlock() - now;
        ensure!(
            left <= TimeDelta::zero(),
            "{self} is locked for another {}, by this computer's clock. To wait for it, run \
             `tinsel fetch --wait` or `tinsel new --wait`",
            format_wait(left.num_seconds().max(1)),
        );
        Ok(())
    }
}

impl Calendar {
    pub fn new(days_after_2025: Option<u8>) -> Self {
        Self { days_after_2025: days_after_2025.unwrap_or(12).clamp(1, MAX_DAYS) }
    }

    pub fn days_in(self, year: u16) -> u8 {
        match year {
            ..2025 => MAX_DAYS,
            2025 => 12,
            _ => self.days_after_2025,
        }
    }

    pub fn dates(self, year: u16) -> impl Iterator<Item = Date> {
        (1..=self.days_in(year)).map(move |day| Date { year, day })
    }

    pub fn ensure_exists(self, Date { year, day }: Date) -> Result<()> {
        let days = self.days_in(year);
        match year {
            ..FIRST_YEAR => bail!("there is no event in {year}; the first was in {FIRST_YEAR}"),
            10_000.. => bail!("{year} is not a four-digit year"),
            _ if day <= days => Ok(()),
            FIRST_YEAR..=2025 => bail!("{year} has no day {day}; its last is day {days}"),
            _ => bail!("{year} has no day {day}; its last is day {days}, unless you set AOC_DAYS"),
        }
    }

    /// Fails for a day that does not exist, or is still locked at `now`.
    pub fn ensure_open(self, date: Date, now: DateTime<Utc>) -> Result<()> {
        self.ensure_exists(date)?;
        date.ensure_unlocked(now)
    }

    fn is_last_day(self, date: Date) -> bool {
        date.day == self.days_in(date.year)
    }

    /// Whether this is the last day's second star, which has no answer.
    pub fn is_final_star(self, date: Date, part: Part) -> bool {
        part == Part::Two && self.is_last_day(date)
    }

    /// Returns the parts that have an answer. `declared` is the day's `PARTS` constant.
    pub fn parts_of(self, id: &PuzzleId, declared: u64) -> Parts {
        let is_last = id.date().is_some_and(|date| self.is_last_day(date));
        if is_last || declared < 2 { Parts::Only(Part::One) } else { Parts::Both }
    }

    /// Returns the puzzle that unlocked at the site's most recent midnight, if any.
    pub fn today(self, now: DateTime<Utc>) -> Option<Date> {
        let local = now.with_timezone(&SITE_ZONE);
        let date = Date { year: local.year() as u16, day: local.day() as u8 };
        (local.month() == 12 && self.ensure_exists(date).is_ok()).then_some(date)
    }

    pub fn next_to_unlock(self, now: DateTime<Utc>) -> Date {
        let year = latest_event(now);
        let this_year = self.dates(year).find(|date| date.unlock() > now);
        this_year.unwrap_or(Date { year: year + 1, day: 1 })
    }

    /// Returns the puzzle for `--wait`: one that unlocked in the last hour and passes `is_open`, or
    /// else the next to unlock.
    pub fn date_to_wait_for(self, now: DateTime<Utc>, is_open: impl Fn(Date) -> bool) -> Date {
        let is_fresh = |date: &Date| now - date.unlock() < TimeDelta::hours(1) && is_open(*date);
        self.today(now).filter(is_fresh).unwrap_or_else(|| self.next_to_unlock(now))
    }
}

/// Returns the year of the most recent event that has started.
pub fn latest_event(now: DateTime<Utc>) -> u16 {
    let local = now.with_timezone(&SITE_ZONE);
    (local.year() as u16 - u16::from(local.month() < 12)).max(FIRST_YEAR)
}

/// Returns the default year for `--wait`: that of the upcoming event, or in December the current
/// one.
pub fn default_wait_year(now: DateTime<Utc>) -> u16 {
    now.with_timezone(&SITE_ZONE).year() as u16
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(time: &str) -> DateTime<Utc> {
        time.parse().unwrap()
    }

    #[test]
    fn days_unlock_at_five_utc() {
        assert_eq!(Date { year: 2015, day: 1 }.unlock().timestamp(), 1_448_946_000);
        assert_eq!(Date { year: 2025, day: 1 }.unlock().timestamp(), 1_764_565_200);
        let today = |time| Calendar::new(None).today(at(time)).map(|date| date.day);
        assert_eq!(today("2031-12-05T04:59:59Z"), Some(4));
        assert_eq!(today("2031-12-05T14:00:00+09:00"), Some(5));
        assert_eq!(today("2031-12-01T04:59:59Z"), None);
        assert_eq!(today("2031-12-13T05:00:00Z"), None);
        assert_eq!(latest_event(at("2031-12-01T04:59:59Z")), 2030);
    }

    #[test]
    fn events_have_their_own_lengths() {
        let exists =
            |days, year, day| Calendar::new(days).ensure_exists(Date { year, day }).is_ok();
        assert!(exists(None, 2024, 13) && exists(None, 2031, 12) && exists(Some(25), 2031, 13));
        assert!(!exists(Some(25), 2025, 13) && !exists(None, 2031, 13) && !exists(None, 2014, 1));
        let parts = |year, day| Calendar::new(None).parts_of(&Date { year, day }.into(), 2);
        assert_eq!([parts(2025, 12), parts(2024, 12)], [Parts::Only(Part::One), Parts::Both]);
    }

    #[test]
    fn wait_picks_a_just_unlocked_day_or_else_the_next() {
        let awaited = |time, open| Calendar::new(None).date_to_wait_for(at(time), |_| open);
        assert_eq!(awaited("2031-12-05T05:59:00Z", true), Date { year: 2031, day: 5 });
        assert_eq!(awaited("2031-12-05T05:59:00Z", false), Date { year: 2031, day: 6 });
        assert_eq!(awaited("2031-12-05T06:00:00Z", true), Date { year: 2031, day: 6 });
        assert_eq!(awaited("2031-12-20T06:00:00Z", true), Date { year: 2032, day: 1 });
    }
}
