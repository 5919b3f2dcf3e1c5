//! What `--day` and `--year` mean.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::str::FromStr;

use anyhow::{Result, bail};

use super::calendar::{Calendar, FIRST_YEAR, MOST_DAYS};
use super::{Date, PuzzleId, is_module_name};

/// The value of `--day`: `2`, `02`, `1-5,7` or a bonus day's name.
#[derive(Clone, Debug, PartialEq)]
pub struct DayList(Vec<Item>);

#[derive(Clone, Debug, PartialEq)]
enum Item {
    Days(RangeInclusive<u8>),
    Bonus(String),
}

impl FromStr for DayList {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        let day = |text: &str| {
            let number = text.trim().parse().ok().filter(|day| (1..=MOST_DAYS).contains(day));
            number.ok_or(format!(
                "expected days from 1 to {MOST_DAYS}, as in 1-5,7, or a bonus day's name"
            ))
        };
        let item = |text: &str| {
            let text = text.trim();
            let text =
                text.strip_prefix("day").filter(|number| day(number).is_ok()).unwrap_or(text);
            let name = text.to_lowercase().replace('-', "_");
            if is_module_name(&name) {
                return Ok(Item::Bonus(name));
            }
            let (first, last) = text.split_once('-').unwrap_or((text, text));
            let days = day(first)?..=day(last)?;
            if days.is_empty() {
                Err("a range runs upwards".to_owned())
            } else {
                Ok(Item::Days(days))
            }
        };
        list.split(',').map(item).collect::<Result<_, _>>().map(Self)
    }
}

/// What a list of days is read against.
pub struct Scope<'a> {
    pub calendar: Calendar,
    pub written: &'a [PuzzleId],
    /// `--year`, else `AOC_YEAR`.
    pub year: Option<u16>,
    pub latest_event: u16,
}

impl DayList {
    /// The puzzles meant, written or not.
    pub fn any(&self, scope: &Scope) -> Result<Vec<PuzzleId>> {
        self.resolve(scope, |id| {
            id.date().map_or(Ok(()), |date| scope.calendar.ensure_exists(date))
        })
    }

    /// The puzzles meant, which must be written.
    pub fn written(&self, scope: &Scope) -> Result<Vec<PuzzleId>> {
        self.resolve(scope, |id| {
            if scope.written.contains(id) {
                return Ok(());
            }
            let missing = match id.date() {
                Some(date) if scope.year.is_none() => format!("day {} in any year", date.day),
                Some(date) => scope.calendar.ensure_exists(date).map(|()| date.to_string())?,
                None => format!("bonus day {id}"),
            };
            bail!("there is no {missing}. {}", listing(scope.written))
        })
    }

    /// A range may have gaps, as long as `accept` passes one of its days.
    fn resolve(
        &self,
        scope: &Scope,
        accept: impl Fn(&PuzzleId) -> Result<()>,
    ) -> Result<Vec<PuzzleId>> {
        let mut chosen = BTreeSet::new();
        for item in &self.0 {
            let ids: Vec<PuzzleId> = match item {
                Item::Bonus(name) => vec![PuzzleId::Bonus(name.clone())],
                Item::Days(days) => days.clone().map(|day| scope.date_of(day).into()).collect(),
            };
            if ids.iter().all(|id| accept(id).is_err()) {
                accept(&ids[0])?;
            }
            chosen.extend(ids.into_iter().filter(|id| accept(id).is_ok()));
        }
        Ok(chosen.into_iter().collect())
    }
}

impl Scope<'_> {
    fn date_of(&self, day: u8) -> Date {
        let written = self.written.iter().filter_map(PuzzleId::date).filter(|date| date.day == day);
        let mut events = (FIRST_YEAR..=self.latest_event).rev();
        let year = (self.year.or_else(|| written.map(|date| date.year).max()))
            .or_else(|| events.find(|&year| day <= self.calendar.days_in(year)));
        Date { year: year.unwrap_or(self.latest_event), day }
    }
}

/// A sentence that lists the days, year by year.
pub fn listing(written: &[PuzzleId]) -> String {
    let mut groups = BTreeMap::<String, Vec<String>>::new();
    for id in written {
        let group = id.year().map_or_else(|| "bonus".to_owned(), |year| year.to_string());
        groups.entry(group).or_default().push(id.day());
    }
    if groups.is_empty() {
        return "No day is written yet; `tinsel new` makes one".to_owned();
    }
    let lines = groups.iter().map(|(group, days)| format!("\n{group}: {}", days.join(", ")));
    format!("The days written are:{}", lines.collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::text::jumbles;

    fn select(list: &str, year: Option<u16>) -> Result<String> {
        let written =
            ["2021/2", "2021/3", "2022/2", "my_game"].map(|key| PuzzleId::from_key(key).unwrap());
        let scope =
            Scope { calendar: Calendar::new(None), written: &written, year, latest_event: 2025 };
        let ids = list.parse::<DayList>().map_err(anyhow::Error::msg)?.written(&scope)?;
        Ok(ids.iter().map(PuzzleId::key).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn the_year_is_the_newest_that_has_the_day() {
        assert_eq!(select("02", None).unwrap(), "2022/2");
        assert_eq!(select("My-Game, 3,3", None).unwrap(), "2021/3 my_game");
        assert_eq!(select("1-25", Some(2021)).unwrap(), "2021/2 2021/3");
    }

    #[test]
    fn a_missing_day_lists_the_others() {
        let error = select("2,9", None).unwrap_err().to_string();
        assert!(error.ends_with("\n2021: 2, 3\n2022: 2\nbonus: my_game"), "{error}");
        assert!(select("13", Some(2025)).unwrap_err().to_string().contains("last is day 12"));
    }

    #[test]
    fn whatever_parses_is_in_range() {
        for list in jumbles(&["0", "1", "2", "6", "-", ",", " ", "x", "é", "../"], 5) {
            for item in list.parse().map_or(Vec::new(), |DayList(items)| items) {
                match item {
                    Item::Days(days) => assert!(days.count() <= 25 && !list.starts_with("26")),
                    Item::Bonus(name) => assert!(name.starts_with('x') && !name.contains('/')),
                }
            }
        }
    }
}
