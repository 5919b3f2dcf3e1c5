//! What every command starts from.

use std::env;
use std::rc::Rc;

use anyhow::{Context as _, Result};

use crate::base::files::shown;
use crate::base::terminal;
use crate::examples::{extract::Form, proposing::Proposer};
use crate::fetch::Fetcher;
use crate::import;
use crate::process::Codebase;
use crate::project::Project;
use crate::project::init::refresh_copy;
use crate::puzzle::calendar::Calendar;
use crate::puzzle::clock::Clock;
use crate::puzzle::{Date, PuzzleId};
use crate::run::InputFinder;
use crate::settings::{Account, Settings, cache_folder};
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
            store = Store::new(&cache_folder()?, account);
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
}
