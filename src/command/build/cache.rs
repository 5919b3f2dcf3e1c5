//! The workers that have been built, kept so that a day which has not changed is not built again.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::inputs::BuildInputs;
use super::lock::BuildLock;
use super::program::{self, Program};
use crate::base::files::{self, MIB, files_in, shown};
use crate::cargo::Cargo;
use crate::cargo::environment::{self, Additions};
use crate::cargo::messages::Artifact;
use crate::cargo::runner;

/// The most that all workers in one target folder take, unless more than that are running.
const MOST_BYTES: u64 = 320 * MIB;
pub const LABEL: &str = "label.json";
/// A launcher holds a shared lock on this file while it uses the worker. Its time is the last use.
const IN_USE: &str = "in-use";
/// A worker with this file was raced last, and stays though it is outdated, for the next race.
pub const RACED: &str = "raced";

/// The workers of one kind. Only the holder of the build lock adds or removes any.
pub struct WorkerCache {
    dir: PathBuf,
    /// It stands for a project and a way to build it, and begins the name of each worker's folder.
    kind: String,
}

/// A worker in the cache, in a folder of its own.
pub struct Cached {
    pub dir: PathBuf,
    pub label: Label,
}

#[derive(Default, Deserialize, Serialize)]
pub struct Label {
    pub stamp: String,
    /// The keys of the days that it was built for.
    pub days: BTreeSet<String>,
    /// The first errors of an opponent's days that were left out, by their keys.
    pub broken: BTreeMap<String, String>,
    /// A worker whose inputs are not known in full is never used again.
    pub inputs: Option<BuildInputs>,
    pub additions: Additions,
    pub warnings: Vec<Warning>,
}

#[derive(Deserialize, Serialize)]
pub struct Warning {
    /// The file that it is about, as the compiler names that.
    pub file: String,
    pub text: String,
}

/// What a worker's `label.json` holds.
#[derive(Deserialize, Serialize)]
struct LabelFile {
    label: Label,
    /// The length of the executable, which shows a copy that was cut short.
    length: u64,
}

impl WorkerCache {
    pub fn new(lock: &BuildLock, kind: String) -> Self {
        Self { dir: lock.dir.join("workers"), kind }
    }

    /// The workers, with those that hold the most days first.
    pub fn workers(&self) -> Vec<Cached> {
        let mut workers = Vec::new();
        for (name, dir) in files::list(&self.dir) {
            if name.starts_with(&self.kind) {
                workers.extend(Cached::read(dir));
            }
        }
        workers.sort_by_key(|worker| Reverse(worker.label.days.len()));
        workers
    }

    /// Copies a worker here, because the next build will replace the one that cargo made.
    pub fn add(&self, worker: &Artifact, label: Label) -> Result<Cached> {
        let dir = self.dir.join(format!("{}-{}", self.kind, label.stamp));
        let complaint = || format!("cannot write in {}", shown(&dir));
        let length = copy(worker, &dir).with_context(complaint)?;
        let stored = LabelFile { label, length };
        // A label that is damaged only costs a build, so this write need not be durable.
        fs::write(dir.join(LABEL), serde_json::to_vec(&stored)?).with_context(complaint)?;
        Ok(Cached { dir, label: stored.label })
    }

    /// Removes workers of any kind. One that holds many days took long to build, and stays longer.
    pub fn make_room(&self) {
        let mut dirs: Vec<_> = files::list(&self.dir).into_iter().map(|it| it.1).collect();
        let mut bytes: u64 = dirs.iter().map(|dir| bytes_in(dir)).sum();
        if bytes <= MOST_BYTES {
            return;
        }
        dirs.sort_by_cached_key(|dir| {
            let idle = files::modified(&dir.join(IN_USE))?.elapsed().unwrap_or_default();
            let days = Cached::read(dir.clone())?.label.days.len().max(1);
            Some(Reverse(idle / days as u32))
        });
        for dir in dirs {
            let size = bytes_in(&dir);
            if bytes > MOST_BYTES && remove_unless_in_use(&dir) {
                bytes = bytes.saturating_sub(size);
            }
        }
    }
}

impl Cached {
    /// `None` for a worker whose copy or label was cut short.
    pub fn read(dir: PathBuf) -> Option<Self> {
        let stored: LabelFile = serde_json::from_slice(&fs::read(dir.join(LABEL)).ok()?).ok()?;
        let is_whole = program::path_in(&dir).metadata().ok()?.len() == stored.length;
        is_whole.then_some(Self { dir, label: stored.label })
    }

    /// The worker stays in the cache for as long as the program lives.
    pub fn take(self, cargo: &Cargo) -> Result<Program> {
        Ok(Program {
            code: self.label.fingerprint(),
            is_foreign: false,
            path: program::path_in(&self.dir),
            _in_use: Some(self.mark_in_use()?),
            environment: environment::of_worker(cargo, &self.label.additions),
            runner: runner::of_target(cargo),
            stamp: Some(self.label.stamp),
            sources: self.label.inputs.map(|inputs| inputs.files).unwrap_or_default(),
        })
    }

    pub fn mark_in_use(&self) -> Result<File> {
        let complaint = || format!("cannot write in {}", shown(&self.dir));
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        let in_use = options.open(self.dir.join(IN_USE)).with_context(complaint)?;
        let _ = in_use.set_modified(SystemTime::now());
        in_use.lock_shared().with_context(complaint)?;
        Ok(in_use)
    }

    pub fn remove_unless_needed(self) {
        if !self.dir.join(RACED).exists() {
            remove_unless_in_use(&self.dir);
        }
    }
}

impl Label {
    /// Where the inputs are not known, each build counts as new code.
    fn fingerprint(&self) -> String {
        let Some(BuildInputs { basis, variables, files }) = &self.inputs else {
            return self.stamp.clone();
        };
        files::fingerprint([basis].into_iter().chain(variables.values()).chain(files.values()))
    }
}

/// Gives the executable's length. On Windows and macOS its line numbers lie beside it, and go along.
fn copy(worker: &Artifact, dir: &Path) -> io::Result<u64> {
    let executable = worker.executable.as_ref().expect("a worker is an executable");
    fs::create_dir_all(dir)?;
    for companion in worker.filenames.iter().filter(|path| *path != executable) {
        for file in files_in(companion) {
            let Some(Ok(name)) = companion.parent().map(|top| file.strip_prefix(top)) else {
                continue;
            };
            let copy = dir.join(name);
            fs::create_dir_all(copy.parent().unwrap_or(dir))?;
            fs::copy(&file, copy)?;
        }
    }
    // The count that `copy` gives is 0 under Wine.
    fs::copy(executable, program::path_in(dir))?;
    Ok(executable.metadata()?.len())
}

fn bytes_in(dir: &Path) -> u64 {
    files_in(dir).iter().filter_map(|path| Some(path.metadata().ok()?.len())).sum()
}

fn remove_unless_in_use(dir: &Path) -> bool {
    let marker = File::options().read(true).write(true).open(dir.join(IN_USE));
    let is_in_use = marker.is_ok_and(|marker| marker.try_lock().is_err());
    !is_in_use && fs::remove_dir_all(dir).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_cache_keeps_what_is_in_use_and_line_numbers_go_along() {
        let target = tempfile::tempdir().unwrap();
        let cache = WorkerCache::new(&BuildLock::take(target.path()).unwrap(), "kind".to_owned());
        let [executable, lines] = ["built", "built.dSYM"].map(|name| target.path().join(name));
        files::write(&executable, "code").unwrap();
        files::write(&lines.join("Contents/lines"), "").unwrap();
        let worker: Artifact = serde_json::from_value(serde_json::json!({
            "package_id": "", "manifest_path": "", "target": { "kind": [] }, "fresh": false,
            "filenames": [executable, lines], "executable": executable,
        }))
        .unwrap();
        let add = |stamp: &str, ballast: u64| {
            let label = Label { stamp: stamp.to_owned(), ..Label::default() };
            let cached = cache.add(&worker, label).unwrap();
            assert!(cached.dir.join("built.dSYM/Contents/lines").is_file());
            File::create(cached.dir.join("ballast")).unwrap().set_len(ballast).unwrap();
            cached.mark_in_use().unwrap()
        };

        let _in_use = add("in use", MOST_BYTES / 2);
        add("idle", MOST_BYTES / 2);
        let _new = add("new", 0);
        cache.make_room();
        let stamps: BTreeSet<_> = cache.workers().into_iter().map(|it| it.label.stamp).collect();
        assert_eq!(Vec::from_iter(stamps), ["in use", "new"]);
    }
}
