//! Notices the user's saves, and interrupts the run that they make outdated.
//!
//! It looks at the files several times a second. Events would miss the target of a link and a
//! folder that was replaced, and network drives and WSL's view of Windows send none at all.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use super::{Event, Events, Save};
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
    /// `None` if the file was not read.
    content: Option<String>,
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
                if watched.save_between(&before, &after).is_some() {
                    after = watched.snapshot_at_rest(after);
                    if let Some(save) = watched.save_between(&before, &after)
                        && handle.strong_count() > 0
                    {
                        events.send(Event::Saved(save));
                    }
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
            snapshot.entry(path).or_insert_with_key(|path| FileState::read(path));
        }
        // There may be hundreds of these, so they are not read.
        for (_, path) in if self.has_other_days { self.project.files_by_day() } else { Vec::new() }
        {
            snapshot.entry(path).or_insert_with_key(|path| FileState::stat(path));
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
        if state.modified.is_some() && state.length <= LARGEST_READ {
            state.content = Some(content_of(path));
        }
        state
    }

    /// A file that has been read only since `earlier` has not changed for that reason.
    fn differs_from(&self, earlier: &Self) -> bool {
        let contents = self.content.as_ref().zip(earlier.content.as_ref());
        self.modified != earlier.modified
            || self.length != earlier.length
            || contents.is_some_and(|(now, then)| now != then)
    }
}

/// `compiled` is each file as the compiler last read it.
fn changed_by_user(before: &Snapshot, after: &Snapshot, compiled: &Contents) -> BTreeSet<PathBuf> {
    let mut changed = BTreeSet::new();
    for (path, state) in after {
        let has_changed = match (before.get(path), compiled.get(path)) {
            (Some(old), _) => state.differs_from(old),
            // A build has only just revealed this file.
            (None, Some(content)) => *content != content_of(path),
            (None, None) => state.modified.is_some(),
        };
        if has_changed && !files::is_own_write(path) {
            changed.insert(path.clone());
        }
    }
    changed.extend(before.keys().filter(|path| !after.contains_key(*path)).cloned());
    changed
}
