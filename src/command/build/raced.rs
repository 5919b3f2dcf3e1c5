//! The worker of a day's last race, which stays in the cache so that the next race can time it.

use std::fs;

use super::cache::{Cached, RACED};
use super::program::{self, Program};
use crate::base::files;

impl Program {
    /// Keeps this worker beyond the next edit, in place of the one that was kept for its days.
    pub fn keep_as_raced(&self) {
        let Some(own) = Cached::read(self.path.with_file_name("")) else { return };
        let kind_of = |worker: &Cached| {
            let name = worker.folder.file_name().unwrap_or_default().to_string_lossy();
            name.trim_end_matches(&worker.label.stamp).to_owned()
        };
        // If any of this fails, a stored time stands in for the worker.
        for other in self.raced_neighbours() {
            if other.label.days == own.label.days && kind_of(&other) == kind_of(&own) {
                let _ = fs::remove_file(other.folder.join(RACED));
            }
        }
        let _ = fs::write(own.folder.join(RACED), "");
    }

    /// The worker that was kept with this stamp, to be started as this one is.
    pub fn raced_earlier(&self, stamp: &str) -> Option<Self> {
        let worker = self.raced_neighbours().into_iter().find(|it| it.label.stamp == stamp)?;
        Some(Self {
            path: program::path_in(&worker.folder),
            _in_use: Some(worker.mark_in_use().ok()?),
            environment: self.environment.clone(),
            runner: self.runner.clone(),
            stamp: Some(worker.label.stamp),
            ..Self::default()
        })
    }

    fn raced_neighbours(&self) -> Vec<Cached> {
        let Some(cache) = self.path.ancestors().nth(2) else { return Vec::new() };
        let mut workers = Vec::new();
        for (_, folder) in files::list(cache) {
            if folder.join(RACED).exists() {
                workers.extend(Cached::read(folder));
            }
        }
        workers
    }
}
