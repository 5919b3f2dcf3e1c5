//! What every command starts from.

use std::env;
use std::rc::Rc;

use anyhow::{Context as _, Result, bail};

use super::flags::Which;
use crate::base::files::shown;
use crate::base::terminal;
use crate::examples::extract::Form;
use crate::examples::proposing::Proposer;
use crate::fetch::Fetcher;
use crate::import;
use crate::process::{Codebase, way_to_a_project};
use crate::project::Project;
use crate::project::init::refresh_copy;
use crate::puzzle::calendar::{Calendar, latest_event};
use crate::puzzle::clock::Clock;
use crate::puzzle::selection::{Scope, listing};
use crate::puzzle::{Date, PuzzleId};
use crate::run::InputFinder;
use crate::settings::{Account, Settings, cache_dir};
use crate::site::Site;
use crate::site::page::Page;
use crate::store::{PuzzleInput, Store};

pub struct Context {
    pub settings: Rc<Settings>,
    pub calendar: Calendar,
    pub clock: Clock,
    pub site: Site,
    pub store: Store,
    pub codebase: Codebase,
    /// The days that have code.
    pub written: Vec<PuzzleId>,
}

impl Context {
    pub fn new(account: Account) -> Result<Self> {
        let here = env::current_dir().context("cannot find the current folder")?;
        let project = Project::around(&here);
        let root = project.as_ref().map(|project| project.root.clone());
        let settings = Rc::new(Settings::load(root.as_ref().unwrap_or(&here), account.clone()));
        let calendar = Calendar::new(settings.get("AOC_DAYS", "a number of days")?);
        let clock = Clock::new()?;
        let site = Site::new(Rc::clone(&settings), clock);

        let (store, codebase, written);
        if let Some(project) = project {
            if import::undo_unfinished(&project).context("cannot undo an unfinished import")? {
                terminal::note("undid an import that did not finish; run it again to continue");
            }
            if let Some(backup) = refresh_copy(&project.root)? {
                let backup = shown(&backup);
                terminal::note(format!(
                    "updated the library in .tinsel/; the previous copy is in {backup}"
                ));
            }
            let (days, strays) = project.written_and_strays();
            for stray in strays {
                terminal::warn(stray);
            }
            written = days;
            store = Store::new(&project.root, account);
            codebase = Codebase::Project(project, calendar);
        } else {
            store = Store::new(&cache_dir()?, account);
            codebase = Codebase::installed(calendar)?;
            written = codebase.written();
        }
        Ok(Self { settings, calendar, clock, site, store, codebase, written })
    }

    pub fn fetcher(&self) -> Fetcher<'_> {
        Fetcher { site: &self.site, store: &self.store, calendar: self.calendar, clock: self.clock }
    }

    /// `given` is the input that `--input` names.
    pub fn input_finder(&self, given: Option<PuzzleInput>) -> InputFinder<'_> {
        InputFinder {
            codebase: &self.codebase,
            fetcher: self.fetcher(),
            given,
            is_offline: false,
            has_explained_samples: false,
        }
    }

    pub fn proposer<'a>(&self, date: Date, page: &'a Page) -> Result<Proposer<'a>> {
        let id = date.into();
        let (file, parts) = (self.codebase.examples_file(&id)?, self.calendar.parts_of(&id, 2));
        Ok(Proposer { file, parts, page, form: self.form_of_input(&id) })
    }

    /// Examples can be proposed without an input, so a damaged one is not reported here.
    pub fn form_of_input(&self, id: &PuzzleId) -> Option<Form> {
        Some(Form::of(&self.store.cached(id).ok()??.text))
    }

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
        if env::current_dir()?.ancestors().any(|dir| dir.join("Cargo.toml").is_file()) {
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
