//! Parses `--day`, and resolves it with `--year` to a list of puzzles.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::str::FromStr;

use anyhow::{Result, bail};

use super::calendar::{Calendar, FIRST_YEAR, MAX_DAYS};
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
        let mut items = Vec::new();
        for text in list.split(',') {
            items.push(parse_item(text.trim())?);
        }
        Ok(Self(items))
    }
}

fn parse_item(text: &str) -> Result<Item, String> {
    // Check for `day02` first, because it is also a valid name for a bonus day.
    if let Some(number) = text.strip_prefix("day")
        && let Ok(day) = parse_day(number)
    {
        return Ok(Item::Days(day..=day));
    }
    let name = text.to_lowercase().replace('-', "_");
    if is_module_name(&name) {
        return Ok(Item::Bonus(name));
    }
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let days = parse_day(first)?..=parse_day(last)?;
    if days.is_empty() {
        return Err("a range must start with the lower day, as in 1-5".to_owned());
    }
    Ok(Item::Days(days))
}

fn parse_day(text: &str) -> Result<u8, String> {
    match text.trim().parse() {
        Ok(day @ 1..=MAX_DAYS) => Ok(day),
        _ => Err(format!("expected days from 1 to {MAX_DAYS}, as in 1-5,7, or a bonus day's name")),
    }
}

pub struct SelectionScope<'a> {
    pub calendar: Calendar,
    /// The days that the project has code for.
    pub written: &'a [PuzzleId],
    /// From `--year`, or else `AOC_YEAR`.
    pub year: Option<u16>,
    pub latest_event: u16,
}

impl DayList {
    /// Resolves the list, including days that have no code yet.
    pub fn any(&self, scope: &SelectionScope) -> Result<Vec<PuzzleId>> {
        self.resolve(scope, |id| scope.ensure_exists(id))
    }

    /// Resolves the list to days that have code.
    pub fn written(&self, scope: &SelectionScope) -> Result<Vec<PuzzleId>> {
        self.resolve(scope, |id| scope.ensure_written(id))
    }

    /// Returns the puzzles that pass `check`. In a range, at least one day must pass.
    fn resolve(
        &self,
        scope: &SelectionScope,
        check: impl Fn(&PuzzleId) -> Result<()>,
    ) -> Result<Vec<PuzzleId>> {
        let mut chosen = BTreeSet::new();
        for item in &self.0 {
            let mut passed = Vec::new();
            let mut errors = Vec::new();
            for id in scope.expand(item) {
                match check(&id) {
                    Ok(()) => passed.push(id),
                    Err(error) => errors.push(error),
                }
            }
            if passed.is_empty() {
                return Err(errors.remove(0));
            }
            chosen.extend(passed);
        }
        Ok(chosen.into_iter().collect())
    }
}

impl SelectionScope<'_> {
    /// The result is never empty.
    fn expand(&self, item: &Item) -> Vec<PuzzleId> {
        match item {
            Item::Bonus(name) => vec![PuzzleId::Bonus(name.clone())],
            Item::Days(days) => {
                days.clone().map(|day| Date { year: self.year_of(day), day }.into()).collect()
            }
        }
    }

    /// Returns the selected year, else the latest year in which `day` is written, else the latest
    /// event that has such a day.
    fn year_of(&self, day: u8) -> u16 {
        if let Some(year) = self.year {
            return year;
        }
        let dates = self.written.iter().filter_map(PuzzleId::date);
        if let Some(newest) = dates.filter(|date| date.day == day).max() {
            return newest.year;
        }
        for year in (FIRST_YEAR..=self.latest_event).rev() {
            if day <= self.calendar.days_in(year) {
                return year;
            }
        }
        self.latest_event
    }

    fn ensure_exists(&self, id: &PuzzleId) -> Result<()> {
        match id {
            PuzzleId::Dated(date) => self.calendar.ensure_exists(*date),
            PuzzleId::Bonus(_) => Ok(()),
        }
    }

    fn ensure_written(&self, id: &PuzzleId) -> Result<()> {
        if self.written.contains(id) {
            return Ok(());
        }
        let missing = match id {
            PuzzleId::Dated(date) if self.year.is_none() => format!("day {} in any year", date.day),
            PuzzleId::Dated(date) => {
                self.calendar.ensure_exists(*date)?;
                date.to_string()
            }
            PuzzleId::Bonus(name) => format!("bonus day {name}"),
        };
        bail!("there is no {missing}. {}", listing(self.written))
    }
}

pub fn listing(written: &[PuzzleId]) -> String {
    if written.is_empty() {
        return "You have no days yet; create one with `tinsel new`".to_owned();
    }
    let mut groups = BTreeMap::<String, Vec<String>>::new();
    for id in written {
        let group = match id.year() {
            Some(year) => year.to_string(),
            None => "bonus".to_owned(),
        };
        groups.entry(group).or_default().push(id.day());
    }
    let mut sentence = "The days written are:".to_owned();
    for (group, days) in groups {
        sentence += &format!("\n{group}: {}", days.join(", "));
    }
    sentence
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::text::random_strings;

    fn select(list: &str, year: Option<u16>) -> Result<String> {
        let written =
            ["2021/2", "2021/3", "2022/2", "my_game"].map(|key| PuzzleId::from_key(key).unwrap());
        let scope = SelectionScope {
            calendar: Calendar::new(None),
            written: &written,
            year,
            latest_event: 2025,
        };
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
    fn parsed_days_are_always_in_range() {
        for list in random_strings(&["0", "1", "2", "6", "-", ",", " ", "x", "é", "../"], 5) {
            let Ok(DayList(items)) = list.parse() else { continue };
            for item in items {
                match item {
                    Item::Days(days) => {
                        assert!(days.count() <= 25 && !list.starts_with("26"))
                    }
                    Item::Bonus(name) => {
                        assert!(name.starts_with('x') && !name.contains('/'))
                    }
                }
            }
        }
    }
}
