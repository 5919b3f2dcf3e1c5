//! Finds out what each value of `--against` names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, ensure};

use super::entries::{self, OpponentConfig};
use super::offer::Offer;
use super::{Commands, Opponent, Side, SideKind, called, entered, revision};
use crate::base::files;
use crate::base::text::one_line;
use crate::foreign_rust::Repository;
use crate::process::Codebase;
use crate::project::Project;
use crate::puzzle::PuzzleId;
use crate::puzzle::calendar::Calendar;
use crate::settings::cache_dir;

/// A value of `--with`.
#[derive(Clone)]
pub struct NamedCommand {
    pub name: String,
    pub line: String,
}

struct Finder<'a> {
    own: &'a Project,
    ids: &'a [PuzzleId],
    calendar: Calendar,
    entries: BTreeMap<String, OpponentConfig>,
    /// The folders and the entries that are in use.
    taken: Vec<PathBuf>,
}

/// Finds every opponent before any is built, so that a mistake in one shows at once.
pub fn find_all(
    codebase: &Codebase,
    against: &[String],
    with: &[NamedCommand],
    ids: &[PuzzleId],
    calendar: Calendar,
) -> Result<Vec<Opponent>> {
    let mut opponents = Vec::new();
    for NamedCommand { name, line } in with {
        let mut opponent = Opponent::new(Side::new(name, SideKind::Command));
        let (runs, ids) = (vec![line.clone()], ids.to_vec());
        opponent.commands = Some(Commands { runs, patterns: Vec::new(), program_dir: None, ids });
        opponents.push(opponent);
    }
    if against.is_empty() {
        return Ok(opponents);
    }
    let own = codebase.project()?;
    // With a lock for each opponent, two commands could wait for each other.
    let project = files::fingerprint([own.root.as_os_str().as_encoded_bytes()]);
    let lock = Rc::new(files::lock(&cache_dir()?.join("opponents").join(project))?);
    let mut finder = Finder { own, ids, calendar, entries: entries::read(own)?, taken: Vec::new() };
    for name in against {
        let revisions = opponents.iter().filter(|other| other.side.kind == SideKind::Revision);
        let mut opponent = finder.find(name, revisions.count())?;
        let is_taken = |name: &str| opponents.iter().any(|other| other.side.name == name);
        // Many people call their folder `aoc`.
        if is_taken(&opponent.side.name) {
            opponent.side.name = one_line(name);
        }
        ensure!(!is_taken(&opponent.side.name), "two opponents are called {name}");
        opponent._lock = Some(Rc::clone(&lock));
        for project in &mut opponent.projects {
            project.is_opponents = true;
        }
        opponents.push(opponent);
    }
    // The commands come last in tables.
    opponents.rotate_left(with.len());
    Ok(opponents)
}

impl Finder<'_> {
    /// A name is an entry's, or else a revision's, or else a folder's. A path is always a folder's.
    fn find(&mut self, name: &str, revisions: usize) -> Result<Opponent> {
        let path = Path::new(name);
        let looks_like_a_path = path.has_root() || path.starts_with(".") || path.starts_with("..");
        if self.entries.contains_key(name) {
            self.find_entry(name)
        } else if looks_like_a_path
            || (path.is_dir() && revision::commit_of(self.own, name).is_err())
        {
            self.find_dir(name)
        } else {
            revision::export(self.own, name, revisions)
        }
    }

    fn take(&mut self, place: &Path, name: &str) -> Result<()> {
        ensure!(!self.taken.iter().any(|it| it == place), "--against names {name} twice");
        self.taken.push(place.to_owned());
        Ok(())
    }

    /// An entry, together with the Rust in its folder that tinsel can call.
    fn find_entry(&mut self, name: &str) -> Result<Opponent> {
        let entry = self.enter(name)?;
        let config = &self.entries[name];
        let dir = config.dir_in(self.own)?;
        let mut ids = self.ids.to_vec();
        ids.retain(|id| config.uses_rust() || !entry.can_run(id));
        // Several entries for one folder are meant to differ, as by their flags.
        if entry.is_expression || ids.is_empty() || self.entries_for(&dir).len() > 1 {
            return Ok(entry);
        }
        let called = Repository::read(&dir, &self.own.root)
            .and_then(|repository| called::wrap(self.own, &repository, &ids, self.calendar));
        Ok(combine(entry, called))
    }

    /// The Rust in a folder that tinsel can call, together with the folder's entry.
    ///
    /// An entry is proposed if there is none, and some days cannot be called.
    fn find_dir(&mut self, path: &str) -> Result<Opponent> {
        let repository = Repository::read(Path::new(path), &self.own.root)?;
        self.take(&repository.top, path)?;
        let called = called::wrap(self.own, &repository, self.ids, self.calendar);
        let mut ids = self.ids.to_vec();
        ids.retain(|id| !called.as_ref().is_ok_and(|called| called.can_call(id)));

        let mut name = self.entries_for(&repository.top).into_iter().next();
        if name.is_none() && !ids.is_empty() {
            let is_for_all = ids == self.ids;
            let offer =
                Offer { own: self.own, path, repository: &repository, ids: &ids, is_for_all };
            name = offer.make()?;
            self.entries = entries::read(self.own)?;
        }
        match name {
            Some(name) => Ok(combine(self.enter(&name)?, called)),
            None => called,
        }
    }

    fn entries_for(&self, dir: &Path) -> Vec<String> {
        let mut names = Vec::new();
        for (name, config) in &self.entries {
            if config.dir_in(self.own).is_ok_and(|other| other == dir) {
                names.push(name.clone());
            }
        }
        names
    }

    fn enter(&mut self, name: &str) -> Result<Opponent> {
        self.take(Path::new(name), name)?;
        entered::enter(self.own, name, &self.entries[name], self.ids)
    }
}

/// Makes one side of an entry and the callable Rust in its folder, if there is any.
fn combine(entry: Opponent, called: Result<Opponent>) -> Opponent {
    match called {
        Ok(called) if !entry.is_expression => {
            Opponent { side: entry.side, commands: entry.commands, ..called }
        }
        _ => entry,
    }
}
