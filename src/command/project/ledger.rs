//! Proves that a build is made from what the files hold now.
//!
//! Cargo goes by modification times, so it misses a file that is put back with an old one. The
//! ledger remembers the content that each build read. What it cannot vouch for is built again.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::messages::{Artifact, Compilation};
use crate::base::files::{self, shown};
use crate::base::system;

/// A ledger that has grown beyond this starts afresh, which costs one rebuild.
const MOST_FILES: usize = 2000;

/// The fingerprint of each file's content.
pub type Contents = BTreeMap<PathBuf, String>;

/// The ledger of one profile in one target folder, open for one run of cargo.
pub struct Ledger {
    path: PathBuf,
    started_at: SystemTime,
    entries: Entries,
}

#[derive(Default, Deserialize, Serialize)]
struct Entries {
    files: BTreeMap<PathBuf, Sighting>,
    /// The workspace that was built last. Several may share a target folder, as a revision does.
    workspace: PathBuf,
    /// The compiled local libraries, each under the first of its files.
    libraries: BTreeMap<PathBuf, Library>,
    /// The workers, each under a key that stands for its project and its selection of days.
    workers: BTreeMap<String, WorkerEntry>,
}

#[derive(Deserialize, Serialize)]
struct Library {
    package_id: String,
    /// Whether it is known to match `files`.
    is_trusted: bool,
    /// Its compiled files, if cargo would take them for those of the library at the same place in
    /// another workspace.
    mistakable: Vec<PathBuf>,
}

#[derive(Deserialize, Serialize)]
struct Sighting {
    content: String,
    at: SystemTime,
    /// The file changed during the build, so the compiler may have read other content.
    is_unsettled: bool,
}

#[derive(Default, Deserialize, Serialize)]
struct WorkerEntry {
    /// A part of the worker's stamp, which is drawn anew to make cargo compile it again.
    salt: u64,
    /// The fingerprint of all the files that it was compiled from.
    sources: String,
}

/// What the ledger makes of a build that has succeeded.
pub enum Audit<'a> {
    Fresh,
    /// Cargo reused a worker that may be outdated. Another run of cargo will compile it.
    OutdatedWorker,
    /// Cargo reused these libraries, and they may be outdated.
    OutdatedLibraries(Vec<&'a Artifact>),
    /// This file changed while the build ran.
    Disturbed(PathBuf),
}

impl Ledger {
    /// Takes the entries out of their file, so that a build that is killed leaves nothing trusted.
    pub fn open(path: PathBuf, workspace: &Path) -> Result<Self> {
        let stored = fs::read(&path).unwrap_or_default();
        let mut entries: Entries = serde_json::from_slice(&stored).unwrap_or_default();
        if entries.files.len() > MOST_FILES {
            entries = Entries::default();
        }
        let started_at = replace(&path, b"")?;
        if entries.workspace != workspace {
            for file in entries.libraries.values().flat_map(|library| &library.mistakable) {
                // If one stays, the audit finds it, at the cost of a second build.
                let _ = fs::remove_file(file);
            }
            entries.libraries.retain(|_, library| library.mistakable.is_empty());
            entries.workspace = workspace.to_owned();
        }
        Ok(Self { path, started_at, entries })
    }

    pub fn salt(&self, worker: &str) -> u64 {
        self.entries.workers.get(worker).map_or(0, |entry| entry.salt)
    }

    /// Nothing lists the files of a build that has failed, so what it compiled is not trusted.
    ///
    /// It gives the reused libraries that may be another project's, and so may be why it failed.
    pub fn close_after_failure(mut self, compilation: &Compilation) -> Result<Vec<&Artifact>> {
        let mut strangers = Vec::new();
        for library in compilation.libraries.iter().filter(|library| library.is_local()) {
            if !library.was_reused {
                self.record_library(library).is_trusted = false;
            } else if self.entry_of(library).is_none() {
                strangers.push(library);
            }
        }
        self.save()?;
        Ok(strangers)
    }

    /// `contents` holds each file that the compiler read, as it is now that cargo has ended.
    pub fn close<'a>(
        mut self,
        worker: &str,
        compilation: &'a Compilation,
        contents: &Contents,
    ) -> Result<Audit<'a>> {
        let disturbed = self.record_files(contents)?;
        let outdated = self.record_libraries(compilation);

        let sources = files::fingerprint(contents.values());
        let was_reused = compilation.worker.as_ref().is_some_and(|worker| worker.was_reused);
        let entry = self.entries.workers.entry(worker.to_owned()).or_default();
        let audit = if let Some(path) = disturbed {
            Audit::Disturbed(path)
        } else if !outdated.is_empty() {
            Audit::OutdatedLibraries(outdated)
        } else if was_reused && entry.sources != sources {
            Audit::OutdatedWorker
        } else {
            Audit::Fresh
        };
        match audit {
            Audit::Fresh => entry.sources = sources,
            _ => *entry = WorkerEntry { salt: fastrand::u64(..), sources: String::new() },
        }
        self.save()?;
        Ok(audit)
    }

    /// Gives a file that changed while the build ran, if there is one.
    fn record_files(&mut self, contents: &Contents) -> Result<Option<PathBuf>> {
        let ended_at = replace(&self.path, b"")?;
        let mut disturbed = None;
        for (path, content) in contents {
            let metadata = path.metadata().ok();
            let touched_at = metadata.as_ref().and_then(system::touched_at);
            let mut is_unsettled = touched_at.is_some_and(|time| time > self.started_at);

            if let Some(last) = self.entries.files.get(path) {
                let may_differ = last.is_unsettled || last.content != *content;
                let looks_old = files::modified(path).is_none_or(|time| time <= last.at);
                if may_differ && looks_old {
                    // Cargo cannot have noticed, and nothing says which library the file is in.
                    for library in self.entries.libraries.values_mut() {
                        library.is_trusted = false;
                    }
                }
                // A build script may write the same file on every build.
                if last.is_unsettled && last.content == *content {
                    is_unsettled = false;
                }
            }

            let at = if is_unsettled { self.started_at } else { ended_at };
            let sighting = Sighting { content: content.clone(), at, is_unsettled };
            self.entries.files.insert(path.clone(), sighting);
            if is_unsettled {
                disturbed = Some(path.clone());
            }
        }
        Ok(disturbed)
    }

    /// Gives the local libraries that cargo reused, and that the ledger cannot vouch for.
    fn record_libraries<'a>(&mut self, compilation: &'a Compilation) -> Vec<&'a Artifact> {
        let mut outdated = Vec::new();
        for library in compilation.libraries.iter().filter(|library| library.is_local()) {
            if !library.was_reused {
                self.record_library(library);
            } else if !self.entry_of(library).is_some_and(|entry| entry.is_trusted) {
                outdated.push(library);
            }
        }
        outdated
    }

    fn record_library(&mut self, library: &Artifact) -> &mut Library {
        let mut mistakable = Vec::new();
        if library.manifest_path.starts_with(&self.entries.workspace) {
            mistakable.clone_from(&library.filenames);
        }
        let entry =
            Library { package_id: library.package_id.clone(), is_trusted: true, mistakable };
        let key = key_of(library);
        self.entries.libraries.insert(key.to_owned(), entry);
        self.entries.libraries.get_mut(key).expect("it was just inserted")
    }

    fn entry_of(&self, library: &Artifact) -> Option<&Library> {
        let entry = self.entries.libraries.get(key_of(library))?;
        (entry.package_id == library.package_id).then_some(entry)
    }

    fn save(&self) -> Result<()> {
        replace(&self.path, &serde_json::to_vec(&self.entries)?)?;
        Ok(())
    }
}

fn key_of(library: &Artifact) -> &Path {
    library.filenames.first().unwrap_or(&library.manifest_path)
}

/// Writes the ledger's file, and gives the time by the clock that the file system stamps with.
///
/// The write need not be atomic or durable, because a damaged ledger only costs a rebuild.
fn replace(path: &Path, content: &[u8]) -> Result<SystemTime> {
    let _ = fs::remove_file(path);
    let written = fs::write(path, content).and_then(|()| path.metadata()?.modified());
    written.with_context(|| format!("cannot write {}", shown(path)))
}

/// The fingerprint of a file's content. It is empty for a file that cannot be read.
pub fn content_of(path: &Path) -> String {
    if !path.is_file() {
        return String::new();
    }
    fs::read(path).map(|bytes| files::fingerprint([bytes])).unwrap_or_default()
}
