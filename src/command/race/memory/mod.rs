//! Compares a day with the version that was raced last, and remembers today's for the next race.
//!
//! `last.rs` times the last version's program again. If it cannot, `stored.rs` compares saved times.

mod commits;
mod last;
mod stored;

use std::rc::Rc;

use anyhow::Result;

pub use last::LastProgram;
use stored::SavedTimes;
pub use stored::large_gap;

use super::results::{DayRace, EntrantInfo};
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
        let times = alike.unwrap_or(last).times.clone();
        Some(LastProgram { program, times, is_comparable: alike.is_some() })
    }

    /// Compares the day's races with saved times, and then saves today's.
    pub fn conclude(mut self, day: &mut DayRace) {
        for race in &day.races {
            if let Some(time) = stored::time_to_store(race) {
                self.today.times.set(race.parts, time);
            }
        }
        if let Some(last) = self.last() {
            for race in day.races.iter_mut().filter(|race| race.undisputed_main().is_some()) {
                let saved = SavedTimes { today: &self.today, last, earlier: &self.earlier };
                race.since_last = Some(saved.since_last(race.since_last.take(), race.parts));
                race.since_first = saved.since_first(race.parts);
            }
        }
        let mut own_races =
            day.races.iter().filter(|race| race.entrants().any(EntrantInfo::is_main)).peekable();
        if own_races.peek().is_some() && own_races.all(|race| race.undisputed_main().is_some()) {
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
