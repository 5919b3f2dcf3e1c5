//! The state that commands share, and how `--day` and `--year` select days.

use std::env;
use std::rc::Rc;

use anyhow::{Context as _, Result, bail};

use super::flags::DaySelection;
use crate::base::files::shown;
use crate::base::terminal;
use crate::examples::extract::InputShape;
use crate::examples::proposing::Proposer;
use crate::fetch::Fetcher;
use crate::import;
use crate::process::{Codebase, no_project_hint};
use crate::project::Project;
use crate::project::init::refresh_copy;
use crate::puzzle::calendar::{Calendar, latest_event};
use crate::puzzle::clock::Clock;
use crate::puzzle::selection::{SelectionScope, listing};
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
        let current_dir = env::current_dir().context("cannot find the current directory")?;
        let project = Project::around(&current_dir);
        let root = project.as_ref().map(|project| project.root.clone());
        let settings =
            Rc::new(Settings::load(root.as_ref().unwrap_or(&current_dir), account.clone()));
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
            let (days, strays) = project.written_and_skipped();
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

    pub fn input_finder(&self, explicit_input: Option<PuzzleInput>) -> InputFinder<'_> {
        InputFinder {
            codebase: &self.codebase,
            fetcher: self.fetcher(),
            explicit_input,
            is_offline: false,
            has_explained_samples: false,
        }
    }

    pub fn proposer<'a>(&self, date: Date, page: &'a Page) -> Result<Proposer<'a>> {
        let id = date.into();
        let (file, parts) = (self.codebase.examples_file(&id)?, self.calendar.parts_of(&id, 2));
        Ok(Proposer { file, parts, page, shape: self.input_shape(&id) })
    }

    /// Ignores an unreadable input, because examples can be proposed without one.
    pub fn input_shape(&self, id: &PuzzleId) -> Option<InputShape> {
        Some(InputShape::of(&self.store.cached(id).ok()??.text))
    }

    /// Returns the year from `--year`, or else from `AOC_YEAR`.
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

    pub fn scope(&self, year: Option<u16>) -> Result<SelectionScope<'_>> {
        Ok(SelectionScope {
            calendar: self.calendar,
            written: &self.written,
            year: self.year(year)?,
            latest_event: self.latest_event(),
        })
    }

    pub fn days_or_all(&self, selection: &DaySelection) -> Result<Vec<PuzzleId>> {
        if self.written.is_empty() {
            self.codebase.project()?;
        }
        let ids = self.select_written(selection, &self.scope(selection.year)?);
        if !self.codebase.is_installed() {
            return ids;
        }
        if let Err(error) = ids {
            bail!("{error:#}\n{}", built_in_days_hint());
        }
        // Inside another Rust project, a user could mistake a built-in day for their own.
        if env::current_dir()?.ancestors().any(|dir| dir.join("Cargo.toml").is_file()) {
            terminal::note(built_in_days_hint());
        }
        ids
    }

    fn select_written(
        &self,
        selection: &DaySelection,
        scope: &SelectionScope,
    ) -> Result<Vec<PuzzleId>> {
        if let Some(list) = &selection.day {
            return list.written(scope);
        }
        let ids = self.written_in(selection.year);
        if !ids.is_empty() {
            return Ok(ids);
        }
        match selection.year {
            Some(year) => bail!("there is nothing to run in {year}. {}", listing(&self.written)),
            None => bail!("there is nothing to run. {}", listing(&self.written)),
        }
    }

    pub fn written_in(&self, year: Option<u16>) -> Vec<PuzzleId> {
        let mut ids = self.written.clone();
        if year.is_some() {
            ids.retain(|id| id.year() == year);
        }
        ids
    }

    pub fn days_or_last_edited(&self, selection: &DaySelection) -> Result<Vec<PuzzleId>> {
        if selection.day.is_some() {
            self.days_or_all(selection)
        } else {
            Ok(vec![self.last_edited(&self.written_in(selection.year))?])
        }
    }

    /// Returns the one selected date, written or not. Defaults to the last edited day.
    pub fn date_or_last_edited(&self, selection: &DaySelection) -> Result<Date> {
        let ids = if let Some(list) = &selection.day {
            list.any(&self.scope(selection.year)?)?
        } else {
            let mut dated = self.written_in(selection.year);
            dated.retain(|id| id.date().is_some());
            vec![self.last_edited(&dated)?]
        };
        let [id] = ids.as_slice() else {
            bail!("this command needs a single day; choose one with --day")
        };
        id.date().context(format!("{id} is a bonus day, so it is not on adventofcode.com"))
    }

    fn last_edited(&self, candidates: &[PuzzleId]) -> Result<PuzzleId> {
        let project = self.codebase.project().context("--day is needed")?;
        let Some(id) = project.last_edited(|id| candidates.contains(id)) else {
            bail!("--day is needed. {}", listing(&self.written));
        };
        terminal::note(format!("using {id}, the day last edited"));
        Ok(id)
    }
}

fn built_in_days_hint() -> String {
    format!(
        "This folder is not in a tinsel project, so only the built-in days are available.\n\
         Your own days need a project: {}. Use `tinsel import` to add your inputs.",
        no_project_hint()
    )
}
