//! Compares a day with its last raced version, and saves the current version for the next race.
//!
//! If possible, the last version is timed again (`last_program.rs`). If not, its saved times are
//! used (`saved_times.rs`).

mod commits;
mod last_program;
mod saved_times;

use std::rc::Rc;

use anyhow::Result;

pub use last_program::LastProgram;
use saved_times::SavedTimes;
pub use saved_times::significant_ratio;

use super::results::{DayRace, EntrantInfo};
use crate::base::terminal;
use crate::process::LoadedDay;
use crate::project::Project;
use crate::puzzle::PuzzleId;
use crate::store::Store;
use crate::store::times::{Conditions, History, TimesFile, Version};

pub struct RaceRecorder<'a> {
    project: &'a Project,
    day: &'a LoadedDay,
    times_file: TimesFile,
    earlier: Vec<Version>,
    /// The version being raced. `compare_and_save` fills in its times.
    current: Version,
    sources: Vec<String>,
}

/// Reads a day's race history, and attaches any commit made since the last race.
pub fn load_history(id: &PuzzleId, project: &Project, store: &Store) -> Result<History> {
    let mut history = store.times(id).read()?;
    commits::attach_latest_commit(&mut history, &project.root);
    Ok(history)
}

impl<'a> RaceRecorder<'a> {
    /// `day` must be the build that is timed. Warns and returns `None` if the history is
    /// unreadable.
    pub fn open(
        project: &'a Project,
        store: &Store,
        day: &'a LoadedDay,
        conditions: Conditions,
        now: i64,
    ) -> Option<Self> {
        let times_file = store.times(&day.id);
        let earlier = times_file.read().inspect_err(warn_not_saved).ok()?.versions;
        let sources = commits::source_files(&day.program, &project.root);
        let current = Version {
            raced_at: now,
            code: day.program.code.clone(),
            stamp: day.program.stamp.clone()?,
            blobs: commits::blob_fingerprint(&sources, &project.root),
            compiler: project.context.compiler_name(),
            conditions,
            ..Version::default()
        };
        Some(Self { project, day, times_file, earlier, current, sources })
    }

    /// Returns the last version raced with the same `--native` setting, if the code has changed.
    fn last_version(&self) -> Option<&Version> {
        let native = self.current.conditions.native;
        let last = self.earlier.iter().rfind(|version| version.conditions.native == native)?;
        if last.code == self.current.code { None } else { Some(last) }
    }

    pub fn last_program(&self) -> Option<LastProgram> {
        let last = self.last_version()?;
        let program = Rc::new(self.day.program.find_raced_worker(&last.stamp)?);
        let comparable =
            saved_times::find_comparable(&self.earlier, &last.code, &self.current.conditions);
        let times = comparable.unwrap_or(last).times.clone();
        Some(LastProgram { program, times, is_comparable: comparable.is_some() })
    }

    pub fn compare_and_save(mut self, day: &mut DayRace) {
        for race in &day.races {
            if let Some(time) = saved_times::time_to_store(race) {
                self.current.times.set(race.parts, time);
            }
        }
        if let Some(last) = self.last_version() {
            for race in day.races.iter_mut().filter(|race| race.undisputed_main().is_some()) {
                let saved = SavedTimes { current: &self.current, last, earlier: &self.earlier };
                race.since_last = Some(saved.since_last(race.since_last.take(), race.parts));
                race.since_first = saved.since_first(race.parts);
            }
        }
        let mut own_races =
            day.races.iter().filter(|race| race.entrants().any(EntrantInfo::is_main)).peekable();
        if own_races.peek().is_some() && own_races.all(|race| race.undisputed_main().is_some()) {
            let _ =
                self.times_file.update(|history| self.add_to(history)).inspect_err(warn_not_saved);
        }
    }

    fn add_to(&self, history: &mut History) {
        if history.sources != self.sources {
            commits::attach_latest_commit(history, &self.project.root);
            history.sources.clone_from(&self.sources);
        }
        history.title.clone_from(&self.day.title);
        history.add(self.current.clone());
        commits::attach_latest_commit(history, &self.project.root);
        self.day.program.keep_for_next_race();
    }
}

fn warn_not_saved(error: &anyhow::Error) {
    terminal::warn(format!("this race was not saved to the history: {error:#}"));
}
