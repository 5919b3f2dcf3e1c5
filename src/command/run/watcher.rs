//! Notices the user's saves, and interrupts the run that they make outdated.
//!
//! It looks at the files several times a second. Events would miss the target of a link and a
//! folder that was replaced, and network drives and WSL's view of Windows send none at all.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use crate::base::files::{self, MIB};
use crate::process::set_interrupted;
use crate::project::{Contents, Project, content_of};
use crate::puzzle::PuzzleId;

/// The pause between two looks. Saves that follow each other more closely count as one.
const INTERVAL: Duration = Duration::from_millis(120);
/// Files that are never at rest must not put a run off for ever.
const LONGEST_BURST: Duration = Duration::from_secs(2);
/// Of a larger file, only the size and the time are compared.
const LARGEST_READ: u64 = MIB;

#[derive(Default)]
pub struct Watcher {
    /// The file whose change has not been taken up yet.
    change: Mutex<Option<PathBuf>>,
    signal: Condvar,
}

/// The files of some days: their code, and `data`, which need not exist yet.
struct Watched {
    project: Project,
    ids: Vec<PuzzleId>,
    data: Vec<PathBuf>,
}

type Snapshot = BTreeMap<PathBuf, FileState>;

#[derive(Default, PartialEq)]
struct FileState {
    /// `None` for a file that does not exist.
    modified: Option<SystemTime>,
    length: u64,
    content: String,
}

impl Watcher {
    pub fn start(project: &Project, ids: &[PuzzleId], data: Vec<PathBuf>) -> Arc<Self> {
        let watched = Watched { project: project.clone(), ids: ids.to_vec(), data };
        let watcher = Arc::new(Self::default());
        let shared = Arc::clone(&watcher);
        let mut before = watched.snapshot();
        thread::spawn(move || {
            loop {
                thread::sleep(INTERVAL);
                let mut after = watched.snapshot();
                if let Some(path) = changed_by_user(&before, &after, &watched.project.files_read())
                {
                    after = watched.snapshot_at_rest(after);
                    shared.announce(path);
                }
                before = after;
            }
        });
        watcher
    }

    fn announce(&self, path: PathBuf) {
        let mut change = self.change.lock().unwrap();
        *change = Some(path);
        set_interrupted(true);
        self.signal.notify_one();
    }

    /// Waits for a change, unless one has come already, and lets workers run again.
    pub fn next_change(&self) -> PathBuf {
        let mut change = self.change.lock().unwrap();
        loop {
            if let Some(path) = change.take() {
                set_interrupted(false);
                return path;
            }
            change = self.signal.wait(change).unwrap();
        }
    }
}

impl Watched {
    fn snapshot(&self) -> Snapshot {
        let mut paths = self.project.sources_of(&self.ids).unwrap_or_default();
        paths.extend(self.project.files_read().into_keys());
        paths.extend_from_slice(&self.data);
        let mut snapshot = Snapshot::new();
        for path in paths {
            snapshot.entry(path).or_insert_with_key(|path| FileState::of(path));
        }
        snapshot
    }

    /// Waits for the end of a burst of saves.
    fn snapshot_at_rest(&self, mut last: Snapshot) -> Snapshot {
        let started = Instant::now();
        loop {
            thread::sleep(INTERVAL);
            let next = self.snapshot();
            if next == last || started.elapsed() > LONGEST_BURST {
                return next;
            }
            last = next;
        }
    }
}

impl FileState {
    fn of(path: &Path) -> Self {
        let Ok(metadata) = path.metadata() else { return Self::default() };
        if !metadata.is_file() {
            return Self::default();
        }
        let length = metadata.len();
        let content = if length <= LARGEST_READ { content_of(path) } else { String::new() };
        Self { modified: metadata.modified().ok(), length, content }
    }
}

/// `compiled` is each file as the compiler last read it.
fn changed_by_user(before: &Snapshot, after: &Snapshot, compiled: &Contents) -> Option<PathBuf> {
    for (path, state) in after {
        let has_changed = match (before.get(path), compiled.get(path)) {
            (Some(old), _) => old != state,
            // A build has only just brought this file to light.
            (None, Some(content)) => *content != content_of(path),
            (None, None) => true,
        };
        if has_changed && !files::is_own_write(path) {
            return Some(path.clone());
        }
    }
    before.keys().find(|path| !after.contains_key(*path)).cloned()
}
