//! The workers that have been built, kept so that a day which has not changed is not built again.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::corner::Corner;
use super::program::{self, Program};
use super::recipe::Recipe;
use crate::base::files::{self, MIB, shown};

/// The most that all workers in one target folder take, unless more than that are running.
const MOST_BYTES: u64 = 256 * MIB;
const LABEL: &str = "label.json";
/// A launcher holds a shared lock on this file while it uses the worker. Its time is the last use.
const IN_USE: &str = "in-use";

/// The workers of one kind. Only the holder of the corner's lock looks at them.
pub struct Shelf {
    folder: PathBuf,
    /// It stands for a project and a way to build it, and begins the name of each worker's folder.
    kind: String,
}

/// A worker on the shelf, in a folder of its own.
pub struct Shelved {
    folder: PathBuf,
    pub label: Label,
}

#[derive(Deserialize, Serialize)]
pub struct Label {
    pub stamp: String,
    /// The keys of the modules that it holds.
    pub modules: BTreeSet<String>,
    /// Without one, only cargo can tell whether the worker is still good.
    pub recipe: Option<Recipe>,
    /// The length and the time of the executable that cargo made.
    length: u64,
    built_at: SystemTime,
}

impl Label {
    pub fn of(executable: &Path, stamp: String, modules: BTreeSet<String>) -> Result<Self> {
        let metadata = executable.metadata().context("cargo has left no program")?;
        let (length, built_at) = (metadata.len(), metadata.modified()?);
        Ok(Self { stamp, modules, recipe: None, length, built_at })
    }

    fn is_of_same_file(&self, other: &Self) -> bool {
        self.stamp == other.stamp && self.length == other.length && self.built_at == other.built_at
    }
}

impl Shelf {
    pub fn new(corner: &Corner, kind: String) -> Self {
        Self { folder: corner.path.join("workers"), kind }
    }

    /// The workers, with those that hold the most modules first.
    pub fn workers(&self) -> Vec<Shelved> {
        let mut workers = Vec::new();
        for (name, folder) in files::list(&self.folder) {
            if name.starts_with(&self.kind) {
                workers.extend(Shelved::read(folder));
            }
        }
        workers.sort_by_key(|worker| std::cmp::Reverse(worker.label.modules.len()));
        workers
    }

    /// Copies a worker here, because the next build will replace the one that cargo made.
    ///
    /// It takes the place of each older one that `is_superseded`.
    pub fn add(
        &self,
        executable: &Path,
        label: Label,
        is_superseded: impl Fn(&Label) -> bool,
    ) -> Result<Program> {
        let mut folder = None;
        for old in self.workers() {
            if old.label.is_of_same_file(&label) {
                folder = Some(old.folder);
            } else if is_superseded(&old.label) {
                remove_unless_in_use(&old.folder);
            }
        }
        let folder = match folder {
            Some(folder) => folder,
            None => {
                let folder = self.folder.join(format!("{}-{:016x}", self.kind, fastrand::u64(..)));
                program::copy(executable, &folder)?;
                folder
            }
        };
        // A label that is damaged only costs a build, so this write need not be durable.
        fs::write(folder.join(LABEL), serde_json::to_vec(&label)?)
            .with_context(|| format!("cannot write in {}", shown(&folder)))?;
        let program = Shelved { folder, label }.take()?;
        self.make_room();
        Ok(program)
    }

    /// Removes workers of any kind. One that holds many days took long to build, and stays longer.
    fn make_room(&self) {
        let mut folders: Vec<_> = files::list(&self.folder).into_iter().map(|it| it.1).collect();
        let mut bytes: u64 = folders.iter().map(|folder| bytes_in(folder)).sum();
        if bytes <= MOST_BYTES {
            return;
        }
        folders.sort_by_cached_key(|folder| {
            let idle = files::modified(&folder.join(IN_USE))?.elapsed().unwrap_or_default();
            let modules = Shelved::read(folder.clone())?.label.modules.len().max(1);
            Some(std::cmp::Reverse(idle / modules as u32))
        });
        for folder in folders {
            let size = bytes_in(&folder);
            if bytes > MOST_BYTES && remove_unless_in_use(&folder) {
                bytes = bytes.saturating_sub(size);
            }
        }
    }
}

impl Shelved {
    /// `None` for a worker whose copy or label was cut short.
    fn read(folder: PathBuf) -> Option<Self> {
        let label: Label = serde_json::from_slice(&fs::read(folder.join(LABEL)).ok()?).ok()?;
        let is_whole = program::path_in(&folder).metadata().ok()?.len() == label.length;
        is_whole.then_some(Self { folder, label })
    }

    /// The worker stays on the shelf for as long as the program lives.
    pub fn take(&self) -> Result<Program> {
        let complaint = || format!("cannot write in {}", shown(&self.folder));
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        let in_use = options.open(self.folder.join(IN_USE)).with_context(complaint)?;
        let _ = in_use.set_modified(SystemTime::now());
        in_use.lock_shared().with_context(complaint)?;
        Ok(Program::on_shelf(&self.folder, self.label.stamp.clone(), in_use))
    }
}

fn bytes_in(folder: &Path) -> u64 {
    files::list(folder).iter().filter_map(|(_, path)| Some(path.metadata().ok()?.len())).sum()
}

fn remove_unless_in_use(folder: &Path) -> bool {
    let marker = File::options().read(true).write(true).open(folder.join(IN_USE));
    let is_in_use = marker.is_ok_and(|marker| marker.try_lock().is_err());
    !is_in_use && fs::remove_dir_all(folder).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_shelf_keeps_what_is_in_use_and_an_unchanged_worker_is_not_copied() {
        let target = tempfile::tempdir().unwrap();
        let shelf = Shelf::new(&Corner::lock(target.path()).unwrap(), "kind".to_owned());
        let executable = target.path().join("built");
        fs::write(&executable, "code").unwrap();
        let add = |stamp: &str| {
            let label = Label::of(&executable, stamp.to_owned(), BTreeSet::new()).unwrap();
            shelf.add(&executable, label, |_| false).unwrap()
        };
        let fill = |program: &Program| {
            let ballast = File::create(program.path.with_file_name("ballast")).unwrap();
            ballast.set_len(MOST_BYTES / 2).unwrap();
        };

        let in_use = add("in use");
        assert_eq!(add("in use").path, in_use.path);
        fill(&in_use);
        fill(&add("idle"));
        add("new");
        let stamps: BTreeSet<_> = shelf.workers().into_iter().map(|it| it.label.stamp).collect();
        assert_eq!(Vec::from_iter(stamps), ["in use", "new"]);
    }
}
