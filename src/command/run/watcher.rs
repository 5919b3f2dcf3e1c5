//! Detects saved files and interrupts the run that they make stale.
//!
//! This polls several times a second. File system events would miss symlink targets and replaced
//! directories, and network drives and WSL's Windows mounts send none at all.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use super::{Event, Events, Save};
use crate::base::files::{self, FileFingerprints, MIB, fingerprint_path};
use crate::project::Project;
use crate::puzzle::PuzzleId;

/// Saves closer together than this count as one.
const POLL_INTERVAL: Duration = Duration::from_millis(120);
/// Limits how long constantly changing files can delay a run.
const MAX_DEBOUNCE: Duration = Duration::from_secs(2);
/// Larger files are compared by size and modification time only.
const MAX_READ_BYTES: u64 = MIB;

/// Polls on a background thread until dropped.
pub struct Watcher {
    _alive: Arc<()>,
}

/// The files to watch: the code of the days in `ids`, and `data_files`, which may not exist yet.
pub struct WatchList {
    pub project: Project,
    pub ids: Vec<PuzzleId>,
    pub data_files: Vec<PathBuf>,
    pub includes_other_days: bool,
}

type Snapshot = BTreeMap<PathBuf, FileState>;

#[derive(Default, PartialEq)]
struct FileState {
    /// `None` for a file that does not exist.
    modified: Option<SystemTime>,
    length: u64,
    /// `None` if the file was not read.
    content: Option<String>,
}

impl Watcher {
    pub fn start(watched: WatchList, events: &Arc<Events>) -> Self {
        let alive = Arc::new(());
        let (handle, events) = (Arc::downgrade(&alive), Arc::clone(events));
        let mut before = watched.snapshot();
        thread::spawn(move || {
            while handle.strong_count() > 0 {
                thread::sleep(POLL_INTERVAL);
                let mut after = watched.snapshot();
                if watched.save_between(&before, &after).is_some() {
                    after = watched.debounce(after);
                    if let Some(save) = watched.save_between(&before, &after)
                        && handle.strong_count() > 0
                    {
                        events.send(Event::Saved(save));
                    }
                }
                before = after;
            }
        });
        Self { _alive: alive }
    }
}

impl WatchList {
    fn snapshot(&self) -> Snapshot {
        let mut paths = self.project.sources_of(&self.ids);
        paths.extend(self.project.files_read().into_keys());
        paths.extend_from_slice(&self.data_files);
        let mut snapshot = Snapshot::new();
        for path in paths {
            snapshot.entry(path).or_insert_with_key(|path| FileState::read(path));
        }
        // There may be hundreds of other days, so only check their metadata.
        if self.includes_other_days {
            for (_, path) in self.project.files_by_day() {
                snapshot.entry(path).or_insert_with_key(|path| FileState::stat(path));
            }
        }
        snapshot
    }

    fn save_between(&self, before: &Snapshot, after: &Snapshot) -> Option<Save> {
        let changed = changed_by_user(before, after, &self.project.files_read());
        let mut path = changed.first()?;
        let mut days = BTreeSet::new();
        for (id, file) in self.project.files_by_day() {
            if let Some(file) = changed.get(&file).filter(|file| file.is_file()) {
                if days.is_empty() || self.ids.contains(&id) {
                    path = file;
                }
                days.insert(id);
            }
        }
        let day = if days.len() == 1 { days.pop_first() } else { None };
        Some(Save { path: path.clone(), day })
    }

    /// Waits until the files stop changing.
    fn debounce(&self, mut last: Snapshot) -> Snapshot {
        let started = Instant::now();
        loop {
            thread::sleep(POLL_INTERVAL);
            let next = self.snapshot();
            if next == last || started.elapsed() > MAX_DEBOUNCE {
                return next;
            }
            last = next;
        }
    }
}

impl FileState {
    fn stat(path: &Path) -> Self {
        match path.metadata() {
            Ok(metadata) if metadata.is_file() => {
                Self { modified: metadata.modified().ok(), length: metadata.len(), content: None }
            }
            _ => Self::default(),
        }
    }

    fn read(path: &Path) -> Self {
        let mut state = Self::stat(path);
        if state.modified.is_some() && state.length <= MAX_READ_BYTES {
            state.content = Some(fingerprint_path(path));
        }
        state
    }

    /// Contents are only compared if both snapshots read the file.
    fn differs_from(&self, earlier: &Self) -> bool {
        let contents = self.content.as_ref().zip(earlier.content.as_ref());
        self.modified != earlier.modified
            || self.length != earlier.length
            || contents.is_some_and(|(now, then)| now != then)
    }
}

/// `compiled` has each file's contents as the compiler last read them.
fn changed_by_user(
    before: &Snapshot,
    after: &Snapshot,
    compiled: &FileFingerprints,
) -> BTreeSet<PathBuf> {
    let mut changed = BTreeSet::new();
    for (path, state) in after {
        let has_changed = match (before.get(path), compiled.get(path)) {
            (Some(old), _) => state.differs_from(old),
            // The latest build added this file to the watch list.
            (None, Some(content)) => *content != fingerprint_path(path),
            (None, None) => state.modified.is_some(),
        };
        if has_changed && !files::is_own_write(path) {
            changed.insert(path.clone());
        }
    }
    changed.extend(before.keys().filter(|path| !after.contains_key(*path)).cloned());
    changed
}
