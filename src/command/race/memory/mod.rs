//! Compares a day with the version that was raced last, and remembers today's for the next race.
//!
//! `rematch.rs` times the last version's program again. Where it cannot, `stored.rs` decides what
//! a stored time bears out.

mod commits;
mod rematch;
mod stored;

use std::rc::Rc;

use anyhow::Result;

pub use rematch::rematch;
pub use stored::large_gap;

use super::progress::{Obstacle, SinceLast};
use super::results::{DayRace, Race};
use super::setup::LastProgram;
use crate::base::terminal;
use crate::process::LoadedDay;
use crate::project::Project;
use crate::puzzle::PuzzleId;
use crate::store::Store;
use crate::store::times::{Conditions, History, TimesBook, Version};

/// What is known of a day's earlier races, as its next one begins.
pub struct Memory<'a> {
    project: &'a Project,
    day: &'a LoadedDay,
    book: TimesBook,
    earlier: Vec<Version>,
    /// It has no times yet.
    today: Version,
    sources: Vec<String>,
}

/// What is stored of a day's races, and the commit that has been made since.
pub fn history_of(id: &PuzzleId, project: &Project, store: &Store) -> Result<History> {
    let mut history = store.times(id).read()?;
    commits::attach_latest(&mut history, &project.root);
    Ok(history)
}

impl<'a> Memory<'a> {
    /// `day` is the timed build. A record that cannot be read costs only a warning.
    pub fn open(
        project: &'a Project,
        store: &Store,
        day: &'a LoadedDay,
        conditions: Conditions,
        now: i64,
    ) -> Option<Self> {
        let book = store.times(&day.id);
        let earlier = book.read().inspect_err(warn_of_forgetting).ok()?.versions;
        let sources = commits::sources_of(&day.program, &project.root);
        let today = Version {
            raced_at: now,
            code: day.program.code.clone(),
            stamp: day.program.stamp.clone()?,
            blobs: commits::blobs_of(&sources, &project.root),
            compiler: project.context.compiler_name(),
            conditions,
            ..Version::default()
        };
        Some(Self { project, day, book, earlier, today, sources })
    }

    /// Whether today's code has no stored time under today's conditions.
    pub fn is_new(&self) -> bool {
        let last = self.earlier.iter().rfind(|it| it.conditions == self.today.conditions);
        last.is_none_or(|last| last.code != self.today.code)
    }

    /// The version of the last race in this kind of build, unless that is today's code.
    fn last(&self) -> Option<&Version> {
        let native = self.today.conditions.native;
        let last = self.earlier.iter().rfind(|it| it.conditions.native == native)?;
        if last.code == self.today.code { None } else { Some(last) }
    }

    pub fn last_program(&self) -> Option<LastProgram> {
        let last = self.last()?;
        let program = Rc::new(self.day.program.raced_earlier(&last.stamp)?);
        let alike = stored::alike(&self.earlier, &last.code, &self.today.conditions);
        Some(LastProgram { program, times: alike.unwrap_or(last).times.clone() })
    }

    /// Adds to the day's races what stored times bear out, and then stores today's.
    pub fn conclude(mut self, day: &mut DayRace) {
        for race in &day.races {
            if let Some(time) = stored::time_to_store(race) {
                self.today.times.set(race.parts, time);
            }
        }
        if let Some(last) = self.last() {
            for race in day.races.iter_mut().filter(|race| race.has_sound_main()) {
                let timed = race.progress.take().map(|progress| progress.since_last);
                let since_last = timed.unwrap_or(SinceLast::NotCompared(Obstacle::Gone));
                race.progress = Some(stored::progress(
                    since_last,
                    race.parts,
                    &self.today,
                    last,
                    &self.earlier,
                ));
            }
        }
        let mut own_races = day.races.iter().filter(|race| race.main().is_some()).peekable();
        if own_races.peek().is_some() && own_races.all(Race::has_sound_main) {
            let _ =
                self.book.update(|history| self.add_to(history)).inspect_err(warn_of_forgetting);
        }
    }

    fn add_to(&self, history: &mut History) {
        if history.sources != self.sources {
            commits::attach_latest(history, &self.project.root);
            history.sources.clone_from(&self.sources);
        }
        history.title.clone_from(&self.day.title);
        history.add(self.today.clone());
        commits::attach_latest(history, &self.project.root);
        self.day.program.keep_as_raced();
    }
}

fn warn_of_forgetting(error: &anyhow::Error) {
    terminal::warn(format!("this race is not remembered: {error:#}"));
}
