//! What every command starts from, and the choices of days and input that they share.

use std::cell::Cell;
use std::env;

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use tinsel::internal::Params;

use super::flags::Which;
use crate::base::files::shown;
use crate::base::terminal;
use crate::project::Project;
use crate::puzzle::calendar::latest_event;
use crate::puzzle::selection::{Scope, listing};
use crate::puzzle::{Date, PuzzleId};
use crate::runner::Workspace;
use crate::settings::{Account, Settings, cache_folder};
use crate::site::Site;
use crate::store::{Knowledge, PuzzleInput, Store};

const ONLY_BUILT_IN: &str = "This folder is in no tinsel project, so only tinsel's built-in days \
    are here.\n`tinsel init DIR` makes a project, and `tinsel import` then brings in your inputs.";

pub struct Context {
    pub workspace: Workspace,
    pub site: Site,
    pub store: Store,
    pub written: Vec<PuzzleId>,
    has_explained_samples: Cell<bool>,
}

impl Context {
    pub fn new(account: Account) -> Result<Self> {
        let here = env::current_dir().context("cannot find the current folder")?;
        let project = Project::around(&here);
        let root = project.as_ref().map(|project| project.root.clone());
        let (written, strays) = project.as_ref().map(Project::written_and_strays).unzip();
        strays.into_iter().flatten().for_each(terminal::warn);

        let site = Site::new(Settings::load(root.as_ref().unwrap_or(&here), account.clone()))?;
        let store = Store::new(&root.map_or_else(cache_folder, Ok)?, account);
        let workspace = Workspace::new(project, site.calendar)?;
        Ok(Self {
            written: written.unwrap_or_else(|| workspace.written()),
            workspace,
            site,
            store,
            has_explained_samples: Cell::new(false),
        })
    }

    /// `--year`, else `AOC_YEAR`.
    pub fn year(&self, flag: Option<u16>) -> Result<Option<u16>> {
        let year = flag
            .map_or_else(|| self.site.settings.get("AOC_YEAR", "a year"), |year| Ok(Some(year)))?;
        year.iter()
            .try_for_each(|&year| self.site.calendar.ensure_exists(Date { year, day: 1 }))?;
        Ok(year)
    }

    pub fn latest_event(&self) -> u16 {
        latest_event(self.site.clock.now())
    }

    pub fn scope(&self, year: Option<u16>) -> Result<Scope<'_>> {
        let (calendar, latest_event) = (self.site.calendar, self.latest_event());
        Ok(Scope { calendar, written: &self.written, year: self.year(year)?, latest_event })
    }

    /// The written days that the flags name, or else all of them.
    pub fn written_days(&self, which: &Which) -> Result<Vec<PuzzleId>> {
        if self.written.is_empty() {
            self.workspace.project()?;
        }
        let ids = self.select_written(which, &self.scope(which.year)?);
        if self.workspace.project().is_ok() {
            return ids;
        }
        let ids = ids.map_err(|error| anyhow!("{error:#}\n{ONLY_BUILT_IN}"))?;
        // Among their own solutions, a user could take a built-in day for one of those.
        if env::current_dir()?.ancestors().any(|folder| folder.join("Cargo.toml").is_file()) {
            terminal::note(ONLY_BUILT_IN);
        }
        Ok(ids)
    }

    fn select_written(&self, which: &Which, scope: &Scope) -> Result<Vec<PuzzleId>> {
        if let Some(list) = &which.day {
            return list.written(scope);
        }
        let ids = self.written_in(which.year);
        let year = which.year.map(|year| format!(" in {year}")).unwrap_or_default();
        ensure!(!ids.is_empty(), "there is nothing to run{year}. {}", listing(&self.written));
        Ok(ids)
    }

    pub fn written_in(&self, year: Option<u16>) -> Vec<PuzzleId> {
        self.written.iter().filter(|id| year.is_none() || id.year() == year).cloned().collect()
    }

    /// The written days that the flags name, or else the one last edited.
    pub fn days_at_hand(&self, which: &Which) -> Result<Vec<PuzzleId>> {
        if which.day.is_some() {
            self.written_days(which)
        } else {
            Ok(vec![self.last_edited(which, |_| true)?])
        }
    }

    /// The one day of an event that the flags name, written or not, or else the one last edited.
    pub fn date_at_hand(&self, which: &Which) -> Result<Date> {
        let ids = match &which.day {
            Some(list) => list.any(&self.scope(which.year)?)?,
            None => vec![self.last_edited(which, |id| id.date().is_some())?],
        };
        let [id] = ids.as_slice() else { bail!("this command takes one day at a time") };
        id.date().with_context(|| format!("{id} is a bonus day, which the site does not know"))
    }

    fn last_edited(&self, which: &Which, eligible: impl Fn(&PuzzleId) -> bool) -> Result<PuzzleId> {
        let candidates = self.written_in(which.year);
        let project = self.workspace.project().context("--day is needed")?;
        let id = project.last_edited(|id| eligible(id) && candidates.contains(id));
        let id = id.with_context(|| format!("--day is needed. {}", listing(&self.written)))?;
        terminal::note(format!("taking {id}, the day last edited"));
        Ok(id)
    }

    /// What is known about an input. Other parameters make it another puzzle, of which nothing is.
    pub fn known(&self, id: &PuzzleId, input: &PuzzleInput, params: &Params) -> Result<Knowledge> {
        if params.is_empty() { self.store.known(id, input) } else { Ok(Knowledge::default()) }
    }

    /// The cached input, else the site's, else the sample if there is no token at all.
    pub fn input(&self, id: &PuzzleId, is_offline: bool) -> Result<PuzzleInput> {
        if let Some(input) = self.store.cached(id)? {
            return Ok(input);
        }
        let path = shown(&self.store.input_path(id));
        let Some(date) = id.date() else {
            return self
                .workspace
                .sample(id)?
                .with_context(|| format!("there is no input; put it in {path}"));
        };
        if self.site.credentials()?.is_some() {
            ensure!(!is_offline, "{path} is not cached, and --offline forbids fetching it");
            return self.store.download(&self.site, date, false);
        }
        let hint = self.site.settings.how_to_set_a_token();
        let Some(sample) = self.workspace.sample(id)? else {
            self.site.ensure_open(date)?;
            bail!("there is no {path}, and no session token to fetch it with; {hint}");
        };
        if !self.has_explained_samples.replace(true) {
            terminal::note(format!(
                "no session token is set, so {id} runs on a generated sample.\nFor your own \
                 input, {hint}."
            ));
        }
        Ok(sample)
    }
}
