//! Resolves the values of `--against` and `--with` to opponents.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, ensure};

use super::entries::{self, OpponentConfig};
use super::offer::{EntryOffer, TrialDay};
use super::{Commands, Opponent, Side, SideKind, from_entry, revision, wrap};
use crate::base::files;
use crate::base::text::one_line;
use crate::cargo::Profile;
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

struct Resolver<'a> {
    own: &'a Project,
    ids: &'a [PuzzleId],
    calendar: Calendar,
    entries: BTreeMap<String, OpponentConfig>,
    /// The directories and entry names resolved so far, to detect duplicates.
    seen: Vec<PathBuf>,
    load_trial_day: &'a mut dyn FnMut(&PuzzleId) -> Result<TrialDay>,
}

/// Resolves all opponents without building any, so that a mistake is reported immediately.
///
/// `input_for` is called only to try a program for which the user has accepted an entry.
pub fn resolve_opponents(
    codebase: &Codebase,
    against: &[String],
    with: &[NamedCommand],
    ids: &[PuzzleId],
    calendar: Calendar,
    input_for: &mut dyn FnMut(&PuzzleId) -> Result<String>,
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
    // One lock per project, because per-opponent locks could deadlock two tinsel processes.
    let project_hash = files::fingerprint([own.root.as_os_str().as_encoded_bytes()]);
    let lock = Rc::new(files::lock(&cache_dir()?.join("opponents").join(project_hash))?);
    let load_trial_day = &mut |id: &PuzzleId| {
        Ok(TrialDay { input: input_for(id)?, day: codebase.load_one(id, Profile::Checked)? })
    };
    let mut resolver = Resolver {
        own,
        ids,
        calendar,
        entries: entries::read(own)?,
        seen: Vec::new(),
        load_trial_day,
    };
    for name in against {
        let revisions = opponents.iter().filter(|other| other.side.kind == SideKind::Revision);
        let mut opponent = resolver.resolve(name, revisions.count())?;
        let is_taken = |name: &str| opponents.iter().any(|other| other.side.name == name);
        // Many repositories are named `aoc`, so fall back to the path as typed.
        if is_taken(&opponent.side.name) {
            opponent.side.name = one_line(name);
        }
        ensure!(!is_taken(&opponent.side.name), "two opponents are named {name}");
        opponent._lock = Some(Rc::clone(&lock));
        for project in &mut opponent.projects {
            project.is_opponent_project = true;
        }
        opponents.push(opponent);
    }
    // Move the `--with` commands to the end, where reports list them.
    opponents.rotate_left(with.len());
    Ok(opponents)
}

impl Resolver<'_> {
    /// Tries `name` as an entry, then a revision, then a directory. An explicit path such as
    /// `./bob` is never a revision.
    fn resolve(&mut self, name: &str, revision_number: usize) -> Result<Opponent> {
        let path = Path::new(name);
        let looks_like_a_path = path.has_root() || path.starts_with(".") || path.starts_with("..");
        if self.entries.contains_key(name) {
            self.resolve_entry(name)
        } else if looks_like_a_path
            || (path.is_dir() && revision::resolve_commit(self.own, name).is_err())
        {
            self.resolve_dir(name)
        } else {
            revision::export(self.own, name, revision_number)
        }
    }

    fn mark_seen(&mut self, key: &Path, name: &str) -> Result<()> {
        ensure!(!self.seen.iter().any(|seen| seen == key), "--against names {name} twice");
        self.seen.push(key.to_owned());
        Ok(())
    }

    /// Resolves an entry in `opponents.toml`, combined with any callable Rust in its directory.
    fn resolve_entry(&mut self, name: &str) -> Result<Opponent> {
        let configured = self.load_entry(name)?;
        let config = &self.entries[name];
        let dir = config.dir_in(self.own)?;
        let mut ids = self.ids.to_vec();
        ids.retain(|id| config.uses_rust() || !configured.has_command_for(id));
        // Entries that share a directory differ on purpose, e.g. in flags, so run them as written.
        if configured.is_expression || ids.is_empty() || self.entries_for(&dir).len() > 1 {
            return Ok(configured);
        }
        let wrapped = Repository::read(&dir, &self.own.root).and_then(|repository| {
            wrap::wrap_repository(self.own, &repository, &ids, self.calendar)
        });
        Ok(combine(configured, wrapped))
    }

    /// Resolves a directory to the Rust in it that tinsel can call, combined with its entry in
    /// `opponents.toml`. If some days cannot be called and there is no entry, offers to add one.
    fn resolve_dir(&mut self, path: &str) -> Result<Opponent> {
        let repository = Repository::read(Path::new(path), &self.own.root)?;
        self.mark_seen(&repository.root, path)?;
        let wrapped = wrap::wrap_repository(self.own, &repository, self.ids, self.calendar);
        let mut ids = self.ids.to_vec();
        ids.retain(|id| !wrapped.as_ref().is_ok_and(|wrapped| wrapped.has_rust_for(id)));

        let mut entry_name = self.entries_for(&repository.root).into_iter().next();
        if entry_name.is_none() && !ids.is_empty() {
            let is_for_all = ids == self.ids;
            let offer =
                EntryOffer { own: self.own, path, repository: &repository, ids: &ids, is_for_all };
            entry_name = offer.make(self.load_trial_day)?;
            self.entries = entries::read(self.own)?;
        }
        match entry_name {
            Some(name) => Ok(combine(self.load_entry(&name)?, wrapped)),
            None => wrapped,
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

    fn load_entry(&mut self, name: &str) -> Result<Opponent> {
        self.mark_seen(Path::new(name), name)?;
        from_entry::create(self.own, name, &self.entries[name], self.ids)
    }
}

/// Adds an entry's name and commands to the opponent whose Rust was wrapped, if wrapping worked.
fn combine(configured: Opponent, wrapped: Result<Opponent>) -> Opponent {
    match wrapped {
        Ok(wrapped) if !configured.is_expression => {
            Opponent { side: configured.side, commands: configured.commands, ..wrapped }
        }
        _ => configured,
    }
}
