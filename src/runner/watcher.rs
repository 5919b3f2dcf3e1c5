//! Notices the user's saves, and interrupts the run that they make outdated.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::mpsc::channel;
use std::sync::{Arc, Condvar, Mutex};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::worker::set_interrupted;
use crate::base::files::{self, shown};
use crate::project::Project;
use crate::puzzle::PuzzleId;

/// Saves that follow each other more closely than this count as one.
const QUIET: Duration = Duration::from_millis(200);
/// But a folder that is never quiet must not put a run off for ever.
const LONGEST_BURST: Duration = Duration::from_secs(2);

pub struct Watcher {
    change: Arc<(Mutex<Option<PathBuf>>, Condvar)>,
    _events: RecommendedWatcher,
}

type Snapshot = BTreeMap<PathBuf, SystemTime>;

impl Watcher {
    /// Watches the code of `ids`, and the files in `data`, which need not exist yet.
    pub fn start(project: &Project, ids: &[PuzzleId], data: Vec<PathBuf>) -> Result<Self> {
        let (sender, events) = channel();
        // Reading a file is an event too, and every run reads them.
        let handler = move |event: notify::Result<Event>| {
            if !event.is_ok_and(|event| event.kind.is_access()) {
                let _ = sender.send(());
            }
        };
        let mut watcher = notify::recommended_watcher(handler).context("cannot watch files")?;
        // Folders, not files: an editor saves by putting a new file in the old one's place.
        let trees = ["days", "inputs", "src"].map(|name| project.root.join(name));
        let others = data
            .iter()
            .filter(|path| !trees.iter().any(|tree| path.starts_with(tree)))
            .filter_map(|path| path.parent());
        let folders = trees.iter().map(|tree| (tree.as_path(), RecursiveMode::Recursive));
        for (folder, mode) in
            folders.chain(others.map(|folder| (folder, RecursiveMode::NonRecursive)))
        {
            if folder.is_dir() {
                watcher
                    .watch(folder, mode)
                    .with_context(|| format!("cannot watch {}", shown(folder)))?;
            }
        }

        let (project, ids) = (project.clone(), ids.to_vec());
        let snapshot = move || -> Snapshot {
            let paths =
                project.sources_of(&ids).unwrap_or_default().into_iter().chain(data.clone());
            paths.filter_map(|path| Some((path.clone(), files::modified(&path)?))).collect()
        };
        let change = Arc::new((Mutex::new(None), Condvar::new()));
        let (shared, mut before) = (Arc::clone(&change), snapshot());
        thread::spawn(move || {
            while events.recv().is_ok() {
                let burst = Instant::now();
                while burst.elapsed() < LONGEST_BURST && events.recv_timeout(QUIET).is_ok() {}
                let after = snapshot();
                if let Some(path) = changed_by_user(&before, &after) {
                    let mut change = shared.0.lock().unwrap();
                    *change = Some(path.clone());
                    set_interrupted(true);
                    shared.1.notify_one();
                }
                before = after;
            }
        });
        Ok(Self { change, _events: watcher })
    }

    /// Waits for a change, unless one has come already, and lets workers run again.
    pub fn next_change(&self) -> PathBuf {
        let (change, signal) = &*self.change;
        let mut change =
            signal.wait_while(change.lock().unwrap(), |change| change.is_none()).unwrap();
        set_interrupted(false);
        change.take().unwrap_or_default()
    }
}

fn changed_by_user<'a>(before: &'a Snapshot, after: &'a Snapshot) -> Option<&'a PathBuf> {
    after
        .keys()
        .chain(before.keys())
        .find(|&path| before.get(path) != after.get(path) && !files::is_own_write(path))
}
