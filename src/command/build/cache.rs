//! Caches built workers, so that unchanged days are not rebuilt. Each has a directory,
//! `target/tinsel/workers/KEY-STAMP`, with its executable and a JSON description.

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
use crate::cargo::environment::{self, BuildEnv};
use crate::cargo::messages::Artifact;
use crate::cargo::{Cargo, runner};

/// Size limit of the cache in one target directory. Workers in use are never evicted.
const MAX_CACHE_BYTES: u64 = 320 * MIB;
pub const INFO_FILE: &str = "label.json";
/// A launcher holds a shared lock on this file while using the worker. Its mtime is the last use.
const IN_USE_FILE: &str = "in-use";
/// Marks the most recently raced worker, which is kept for the next race even when stale.
pub const RACED_FILE: &str = "raced";

/// The cached workers for one key. Adding or removing a worker requires the build lock.
pub struct WorkerCache {
    dir: PathBuf,
    /// Identifies the project and build settings. Each worker's directory name starts with it.
    key: String,
}

pub struct CachedWorker {
    pub dir: PathBuf,
    pub info: WorkerInfo,
}

#[derive(Default, Deserialize, Serialize)]
pub struct WorkerInfo {
    /// A random ID, unique to this build.
    pub stamp: String,
    /// The days it was built for, such as "2022/2".
    pub days: BTreeSet<String>,
    /// The first error of each day that failed to compile. Stored only for a race opponent.
    pub broken: BTreeMap<String, String>,
    /// What the build read. `None` if that is not fully known, so the worker is never reused.
    pub inputs: Option<BuildInputs>,
    pub additions: BuildEnv,
    pub warnings: Vec<Warning>,
}

#[derive(Deserialize, Serialize)]
pub struct Warning {
    /// The path as rustc reports it.
    pub file: String,
    pub text: String,
}

#[derive(Deserialize, Serialize)]
struct InfoFile {
    label: WorkerInfo,
    /// Size of the executable, used to detect a truncated copy.
    length: u64,
}

impl WorkerCache {
    pub fn new(lock: &BuildLock, key: String) -> Self {
        Self { dir: lock.dir.join("workers"), key }
    }

    /// Returns the workers, those with the most days first.
    pub fn workers(&self) -> Vec<CachedWorker> {
        let mut workers = Vec::new();
        for (name, dir) in files::list(&self.dir) {
            if name.starts_with(&self.key) {
                workers.extend(CachedWorker::read(dir));
            }
        }
        workers.sort_by_key(|worker| Reverse(worker.info.days.len()));
        workers
    }

    /// Copies a worker into the cache, because the next build overwrites cargo's output.
    pub fn add(&self, worker: &Artifact, info: WorkerInfo) -> Result<CachedWorker> {
        let dir = self.dir.join(format!("{}-{}", self.key, info.stamp));
        let context = || format!("cannot write in {}", shown(&dir));
        let length = copy_worker(worker, &dir).with_context(context)?;
        let stored = InfoFile { label: info, length };
        // A corrupt file only causes a rebuild, so this write need not be durable.
        fs::write(dir.join(INFO_FILE), serde_json::to_vec(&stored)?).with_context(context)?;
        Ok(CachedWorker { dir, info: stored.label })
    }

    /// Evicts workers, whatever their key, until the cache fits its size limit. Workers with many
    /// days are slow to rebuild, so they are kept longer.
    pub fn evict_to_fit(&self) {
        let mut dirs: Vec<_> = files::list(&self.dir).into_iter().map(|(_, dir)| dir).collect();
        let mut bytes: u64 = dirs.iter().map(|dir| bytes_in(dir)).sum();
        if bytes <= MAX_CACHE_BYTES {
            return;
        }
        dirs.sort_by_cached_key(|dir| {
            let idle = files::modified(&dir.join(IN_USE_FILE))?.elapsed().unwrap_or_default();
            let days = CachedWorker::read(dir.clone())?.info.days.len().max(1);
            Some(Reverse(idle / days as u32))
        });
        for dir in dirs {
            let size = bytes_in(&dir);
            if bytes > MAX_CACHE_BYTES && remove_unless_in_use(&dir) {
                bytes = bytes.saturating_sub(size);
            }
        }
    }
}

impl CachedWorker {
    /// Returns `None` if the executable or its info file is missing or truncated.
    pub fn read(dir: PathBuf) -> Option<Self> {
        let stored: InfoFile = serde_json::from_slice(&fs::read(dir.join(INFO_FILE)).ok()?).ok()?;
        let is_complete = program::path_in(&dir).metadata().ok()?.len() == stored.length;
        is_complete.then_some(Self { dir, info: stored.label })
    }

    /// The worker cannot be evicted until the returned `Program` is dropped.
    pub fn into_program(self, cargo: &Cargo) -> Result<Program> {
        Ok(Program {
            code: self.info.fingerprint(),
            is_foreign: false,
            path: program::path_in(&self.dir),
            _in_use: Some(self.mark_in_use()?),
            environment: environment::for_worker(cargo, &self.info.additions),
            runner: runner::for_target(cargo),
            stamp: Some(self.info.stamp),
            sources: self.info.inputs.map(|inputs| inputs.files).unwrap_or_default(),
        })
    }

    pub fn mark_in_use(&self) -> Result<File> {
        let context = || format!("cannot write in {}", shown(&self.dir));
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        let in_use = options.open(self.dir.join(IN_USE_FILE)).with_context(context)?;
        let _ = in_use.set_modified(SystemTime::now());
        in_use.lock_shared().with_context(context)?;
        Ok(in_use)
    }

    pub fn remove_unless_raced_or_in_use(self) {
        if !self.dir.join(RACED_FILE).exists() {
            remove_unless_in_use(&self.dir);
        }
    }
}

impl WorkerInfo {
    /// If the inputs are unknown, every build gets a different fingerprint.
    fn fingerprint(&self) -> String {
        let Some(BuildInputs { basis, variables, files }) = &self.inputs else {
            return self.stamp.clone();
        };
        files::fingerprint([basis].into_iter().chain(variables.values()).chain(files.values()))
    }
}

/// Copies the executable and its debug info, which is in separate files on Windows and macOS.
/// Returns the executable's size.
fn copy_worker(worker: &Artifact, dir: &Path) -> io::Result<u64> {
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
    // Under Wine, `fs::copy` returns 0 instead of the size.
    fs::copy(executable, program::path_in(dir))?;
    Ok(executable.metadata()?.len())
}

fn bytes_in(dir: &Path) -> u64 {
    files_in(dir).iter().filter_map(|path| Some(path.metadata().ok()?.len())).sum()
}

fn remove_unless_in_use(dir: &Path) -> bool {
    let marker = File::options().read(true).write(true).open(dir.join(IN_USE_FILE));
    let is_in_use = marker.is_ok_and(|marker| marker.try_lock().is_err());
    !is_in_use && fs::remove_dir_all(dir).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eviction_keeps_workers_in_use_and_debug_info_is_copied() {
        let target = tempfile::tempdir().unwrap();
        let cache =
            WorkerCache::new(&BuildLock::acquire(target.path()).unwrap(), "kind".to_owned());
        let [executable, debug_info] = ["built", "built.dSYM"].map(|name| target.path().join(name));
        files::write(&executable, "code").unwrap();
        files::write(&debug_info.join("Contents/lines"), "").unwrap();
        let worker: Artifact = serde_json::from_value(serde_json::json!({
            "package_id": "", "manifest_path": "", "target": { "kind": [] }, "fresh": false,
            "filenames": [executable, debug_info], "executable": executable,
        }))
        .unwrap();
        let add = |stamp: &str, padding: u64| {
            let info = WorkerInfo { stamp: stamp.to_owned(), ..WorkerInfo::default() };
            let cached = cache.add(&worker, info).unwrap();
            assert!(cached.dir.join("built.dSYM/Contents/lines").is_file());
            File::create(cached.dir.join("ballast")).unwrap().set_len(padding).unwrap();
            cached.mark_in_use().unwrap()
        };

        let _in_use = add("in use", MAX_CACHE_BYTES / 2);
        add("idle", MAX_CACHE_BYTES / 2);
        let _new = add("new", 0);
        cache.evict_to_fit();
        let stamps: BTreeSet<_> =
            cache.workers().into_iter().map(|worker| worker.info.stamp).collect();
        assert_eq!(stamps.into_iter().collect::<Vec<_>>(), ["in use", "new"]);
    }
}
