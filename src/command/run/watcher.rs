//! Notices the user's saves, and interrupts the run that they make outdated.
//!
//! It looks at the files several times a second. Events would miss the target of a link and a
//! folder that was replaced, and network drives and WSL's view of Windows send none at all.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use super::{Event, Events};
use crate::base::files::{self, Contents, MIB, content_of};
use crate::project::Project;
use crate::puzzle::PuzzleId;

/// The pause between two looks. Saves that follow each other more closely count as one.
const INTERVAL: Duration = Duration::from_millis(120);
/// Files that are never at rest must not put a run off for ever.
const LONGEST_BURST: Duration = Duration::from_secs(2);
/// Of a larger file, only the size and the time are compared.
const LARGEST_READ: u64 = MIB;

/// It stops looking when it is dropped.
pub struct Watcher {
    _is_wanted: Arc<()>,
}

/// The files of some days: their code, and `data`, which need not exist yet.
pub struct Watched {
    pub project: Project,
    pub ids: Vec<PuzzleId>,
    pub data: Vec<PathBuf>,
    /// Whether a save of any other day counts too.
    pub has_other_days: bool,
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
    pub fn start(watched: Watched, events: &Arc<Events>) -> Self {
        let is_wanted = Arc::new(());
        let (handle, events) = (Arc::downgrade(&is_wanted), Arc::clone(events));
        let mut before = watched.snapshot();
        thread::spawn(move || {
            while handle.strong_count() > 0 {
                thread::sleep(INTERVAL);
                let mut after = watched.snapshot();
                if let Some(path) = changed_by_user(&before, &after, &watched.project.files_read())
                    && handle.strong_count() > 0
                {
                    after = watched.snapshot_at_rest(after);
                    events.send(Event::Saved(path));
                }
                before = after;
            }
        });
        Self { _is_wanted: is_wanted }
    }
}

impl Watched {
    fn snapshot(&self) -> Snapshot {
        let mut paths = self.project.sources_of(&self.ids);
        paths.extend(self.project.files_read().into_keys());
        paths.extend_from_slice(&self.data);
        let mut snapshot = Snapshot::new();
        for path in paths {
            snapshot.entry(path).or_insert_with_key(|path| FileState::of(path));
        }
        // There may be hundreds of these, so they are not read.
        for path in if self.has_other_days { self.project.files_of_days() } else { Vec::new() } {
            let unread = |path: &PathBuf| FileState {
                modified: files::modified(path),
                ..FileState::default()
            };
            snapshot.entry(path).or_insert_with_key(unread);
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
