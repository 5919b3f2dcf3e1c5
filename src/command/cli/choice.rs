//! Which days a command is about, given `--day` and `--year` or their absence.

use std::env;

use anyhow::{Context as _, Result, bail};

use super::context::Context;
use super::flags::Which;
use crate::base::terminal;
use crate::process::way_to_a_project;
use crate::puzzle::calendar::latest_event;
use crate::puzzle::selection::{Scope, listing};
use crate::puzzle::{Date, PuzzleId};

impl Context {
    /// The year that `flag` gives, else the one in `AOC_YEAR`.
    pub fn year(&self, flag: Option<u16>) -> Result<Option<u16>> {
        let year = match flag {
            Some(year) => Some(year),
            None => self.settings.get("AOC_YEAR", "a year")?,
        };
        if let Some(year) = year {
            self.calendar.ensure_exists(Date { year, day: 1 })?;
        }
        Ok(year)
    }

    pub fn latest_event(&self) -> u16 {
        latest_event(self.clock.now())
    }

    pub fn scope(&self, year: Option<u16>) -> Result<Scope<'_>> {
        Ok(Scope {
            calendar: self.calendar,
            written: &self.written,
            year: self.year(year)?,
            latest_event: self.latest_event(),
        })
    }

    /// The written days that the flags name, or else all of them.
    pub fn written_days(&self, which: &Which) -> Result<Vec<PuzzleId>> {
        if self.written.is_empty() {
            self.codebase.project()?;
        }
        let ids = self.select_written(which, &self.scope(which.year)?);
        if !self.codebase.is_installed() {
            return ids;
        }
        if let Err(error) = ids {
            bail!("{error:#}\n{}", only_built_in());
        }
        // Among their own solutions, a user could take a built-in day for one of those.
        if env::current_dir()?.ancestors().any(|folder| folder.join("Cargo.toml").is_file()) {
            terminal::note(only_built_in());
        }
        ids
    }

    fn select_written(&self, which: &Which, scope: &Scope) -> Result<Vec<PuzzleId>> {
        if let Some(list) = &which.day {
            return list.written(scope);
        }
        let ids = self.written_in(which.year);
        if !ids.is_empty() {
            return Ok(ids);
        }
        match which.year {
            Some(year) => bail!("there is nothing to run in {year}. {}", listing(&self.written)),
            None => bail!("there is nothing to run. {}", listing(&self.written)),
        }
    }

    /// The written days of one year, or of all years.
    pub fn written_in(&self, year: Option<u16>) -> Vec<PuzzleId> {
        let mut ids = self.written.clone();
        if year.is_some() {
            ids.retain(|id| id.year() == year);
        }
        ids
    }

    /// The written days that the flags name, or else the day last edited.
    pub fn days_at_hand(&self, which: &Which) -> Result<Vec<PuzzleId>> {
        if which.day.is_some() {
            self.written_days(which)
        } else {
            Ok(vec![self.last_edited(&self.written_in(which.year))?])
        }
    }

    /// The one day of an event that the flags name, written or not, or else the day last edited.
    pub fn date_at_hand(&self, which: &Which) -> Result<Date> {
        let ids = if let Some(list) = &which.day {
            list.any(&self.scope(which.year)?)?
        } else {
            let mut dated = self.written_in(which.year);
            dated.retain(|id| id.date().is_some());
            vec![self.last_edited(&dated)?]
        };
        let [id] = ids.as_slice() else { bail!("this command takes one day at a time") };
        id.date().context(format!("{id} is a bonus day, which the site does not know"))
    }

    fn last_edited(&self, candidates: &[PuzzleId]) -> Result<PuzzleId> {
        let project = self.codebase.project().context("--day is needed")?;
        let Some(id) = project.last_edited(|id| candidates.contains(id)) else {
            bail!("--day is needed. {}", listing(&self.written));
        };
        terminal::note(format!("taking {id}, the day last edited"));
        Ok(id)
    }
}

fn only_built_in() -> String {
    format!(
        "This folder is in no tinsel project, so only tinsel's built-in days are here.\n\
         Your own days need a project: {}. `tinsel import` brings in your inputs.",
        way_to_a_project()
    )
}
