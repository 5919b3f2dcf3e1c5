//! Finds out what each value of `--against` names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, ensure};

use super::entries::{self, Recipe};
use super::offer::Offer;
use super::{Kind, Opponent, entered, folder, revision};
use crate::base::files;
use crate::base::text::one_line;
use crate::foreign_rust::Repository;
use crate::process::{Codebase, NamedCommand};
use crate::project::Project;
use crate::puzzle::PuzzleId;
use crate::puzzle::calendar::Calendar;
use crate::settings::cache_folder;

struct Finder<'a> {
    own: &'a Project,
    ids: &'a [PuzzleId],
    calendar: Calendar,
    entries: BTreeMap<String, Recipe>,
    /// The folders and the entries that are in use.
    taken: Vec<PathBuf>,
}

/// Finds each of `names` before any is built, so that a mistake in one shows at once.
///
/// A folder gives two opponents of one name if some of its days are called and the others are run.
pub fn find_all(
    codebase: &Codebase,
    names: &[String],
    commands: &[NamedCommand],
    ids: &[PuzzleId],
    calendar: Calendar,
) -> Result<Vec<Opponent>> {
    let mut opponents: Vec<Opponent> = Vec::new();
    if names.is_empty() {
        return Ok(opponents);
    }
    let own = codebase.project()?;
    // With a lock for each opponent, two commands could wait for each other.
    let project = files::fingerprint([own.root.as_os_str().as_encoded_bytes()]);
    let lock = Rc::new(files::lock(&cache_folder()?.join("opponents").join(project))?);
    let mut finder = Finder { own, ids, calendar, entries: entries::read(own)?, taken: Vec::new() };
    for name in names {
        let revisions = opponents.iter().filter(|it| it.kind == Kind::Revision).count();
        let mut found = finder.find(name, revisions)?;
        let is_taken = |label: &str| {
            opponents.iter().any(|other| other.label == label)
                || commands.iter().any(|command| command.name == label)
        };
        for opponent in &mut found {
            // Many people call their folder `aoc`.
            if is_taken(&opponent.label) {
                opponent.label = one_line(name);
            }
            ensure!(!is_taken(&opponent.label), "two opponents are called {name}");
            opponent._lock = Some(Rc::clone(&lock));
            for project in &mut opponent.projects {
                project.is_opponents = true;
            }
        }
        opponents.extend(found);
    }
    Ok(opponents)
}

impl Finder<'_> {
    /// A name is an entry's, or else a revision's, or else a folder's. A path is always a folder's.
    fn find(&mut self, name: &str, revisions: usize) -> Result<Vec<Opponent>> {
        let path = Path::new(name);
        let looks_like_a_path = path.has_root() || path.starts_with(".") || path.starts_with("..");
        if self.entries.contains_key(name) {
            Ok(vec![self.enter(name, self.ids)?])
        } else if looks_like_a_path
            || (path.is_dir() && revision::commit_of(self.own, name).is_err())
        {
            self.read_folder(name)
        } else {
            Ok(vec![revision::export(self.own, name, revisions)?])
        }
    }

    fn take(&mut self, place: &Path, name: &str) -> Result<()> {
        ensure!(!self.taken.iter().any(|it| it == place), "--against names {name} twice");
        self.taken.push(place.to_owned());
        Ok(())
    }

    /// Calls the folder's Rust where that can be done, and has its entry run the other days.
    fn read_folder(&mut self, name: &str) -> Result<Vec<Opponent>> {
        let repository = Repository::read(Path::new(name), &self.own.root)?;
        self.take(&repository.top, name)?;
        let called = folder::wrap(self.own, &repository, self.ids, self.calendar);
        let mut rest = self.ids.to_vec();
        rest.retain(|id| !called.as_ref().is_ok_and(|called| called.has(id)));

        if rest.is_empty() {
            return Ok(vec![called?]);
        }
        let Some(entry) = self.entry_for(name, &repository, &rest)? else {
            return Ok(vec![called?]);
        };
        let run = self.enter(&entry, &rest)?;
        match called {
            Ok(mut called) if rest.len() < self.ids.len() => {
                called.absences.retain(|id, _| !run.has(id));
                called.label = entry;
                Ok(if rest.iter().any(|id| run.has(id)) { vec![called, run] } else { vec![called] })
            }
            _ => Ok(vec![run]),
        }
    }

    /// The name of the entry for a folder, which is offered if there is none yet.
    fn entry_for(
        &mut self,
        path: &str,
        repository: &Repository,
        ids: &[PuzzleId],
    ) -> Result<Option<String>> {
        for (name, recipe) in &self.entries {
            if recipe.folder_in(self.own).is_ok_and(|folder| folder == repository.top) {
                return Ok(Some(name.clone()));
            }
        }
        let offer = Offer { own: self.own, path, repository, ids, is_for_all: ids == self.ids };
        let name = offer.make()?;
        self.entries = entries::read(self.own)?;
        Ok(name)
    }

    fn enter(&mut self, name: &str, ids: &[PuzzleId]) -> Result<Opponent> {
        self.take(Path::new(name), name)?;
        entered::enter(self.own, name, &self.entries[name], ids)
    }
}
