//! Stores the history of a day's raced versions and their times.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tinsel::Part;
use tinsel::internal::Parts;

use super::lock_sibling;
use crate::base::files;
use crate::base::versioned::{self, FORMAT_VERSION};
use crate::puzzle::PuzzleId;

const MAX_VERSIONS: usize = 100;
/// Pruning values a committed version like a 10% change in time, because its subject explains it.
const COMMIT_IMPORTANCE: f64 = 0.1;

pub struct TimesFile {
    dir: PathBuf,
    path: PathBuf,
}

/// Unknown fields are rejected, because rewriting the file would drop them.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct History {
    version: i64,
    pub title: String,
    /// The newest version's source files, relative to the project root.
    pub sources: Vec<String>,
    /// Ordered by when they were last raced, oldest first.
    pub versions: Vec<Version>,
}

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Version {
    /// In Unix seconds.
    pub raced_at: i64,
    /// A hash of everything the timed program was built from.
    pub code: String,
    /// The random id of the program's build, used to find the program in the build cache.
    pub stamp: String,
    /// A hash of the sources' git blob ids, used to match this version to a later commit.
    pub blobs: Option<String>,
    pub commit: Option<Commit>,
    pub compiler: String,
    pub conditions: Conditions,
    pub times: Times,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Commit {
    pub id: String,
    pub subject: String,
}

/// Two stored times are comparable only if their conditions are equal.
#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Conditions {
    pub machine: String,
    /// A hash of the input.
    pub input: String,
    pub params: BTreeMap<String, String>,
    pub native: bool,
}

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Times {
    part1: Option<StoredTime>,
    part2: Option<StoredTime>,
    both: Option<StoredTime>,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct StoredTime {
    /// The time of `main`'s first call, including parsing.
    pub ns: u64,
    /// A hash of the answers from that call.
    pub answers: String,
}

impl TimesFile {
    pub(super) fn new(dir: PathBuf, id: &PuzzleId) -> Self {
        Self { path: dir.join(id.group()).join(id.stem() + ".toml"), dir }
    }

    pub fn read(&self) -> Result<History> {
        match files::read_text(&self.path)? {
            Some(text) => versioned::parse(&self.path, &text),
            None => Ok(History::default()),
        }
    }

    /// Rereads the file under a lock, so that concurrent races don't lose each other's updates.
    pub fn update(&self, change: impl FnOnce(&mut History)) -> Result<()> {
        // Times are not committed. `*` also ignores the `.gitignore` itself.
        files::write_new(&self.dir.join(".gitignore"), "*\n")?;
        let _lock = lock_sibling(&self.path)?;
        let mut history = self.read()?;
        change(&mut history);
        prune_versions(&mut history.versions, MAX_VERSIONS);
        files::write(&self.path, toml_edit::ser::to_string_pretty(&history)?)
    }
}

impl Default for History {
    fn default() -> Self {
        Self {
            version: FORMAT_VERSION,
            title: String::new(),
            sources: Vec::new(),
            versions: Vec::new(),
        }
    }
}

impl History {
    /// Adds a version. If the last one with the same conditions has the same code, merges the two
    /// and keeps the shorter times, because system noise only makes a time longer.
    pub fn add(&mut self, mut new: Version) {
        let last = self.versions.iter().rposition(|old| old.conditions == new.conditions);
        if let Some(index) = last
            && self.versions[index].code == new.code
        {
            let old = self.versions.remove(index);
            new.commit = old.commit;
            for parts in [Parts::Only(Part::One), Parts::Only(Part::Two), Parts::Both] {
                let Some(old_time) = old.times.of(parts) else { continue };
                let is_slower =
                    |time: &StoredTime| time.answers == old_time.answers && old_time.ns < time.ns;
                if new.times.of(parts).is_none_or(is_slower) {
                    new.times.set(parts, old_time.clone());
                }
            }
        }
        if new.times.widest().is_some() {
            self.versions.push(new);
        }
    }
}

impl Version {
    /// Returns the time for both parts, or for a single part if only that was raced.
    pub fn ns(&self) -> f64 {
        let time = self.times.widest().and_then(|parts| self.times.of(parts));
        time.map_or(0.0, |time| time.ns as f64)
    }

    /// Whether the two versions' [`Self::ns`] measure the same work.
    pub fn is_comparable_with(&self, other: &Self) -> bool {
        self.conditions == other.conditions
            && self.times.widest() == other.times.widest()
            && self.answers() == other.answers()
    }

    /// Returns the hash of the answers that belong to [`Self::ns`].
    pub fn answers(&self) -> Option<&str> {
        Some(&self.times.of(self.times.widest()?)?.answers)
    }
}

impl Times {
    pub fn of(&self, parts: Parts) -> Option<&StoredTime> {
        match parts {
            Parts::Only(Part::One) => self.part1.as_ref(),
            Parts::Only(Part::Two) => self.part2.as_ref(),
            Parts::Both => self.both.as_ref(),
        }
    }

    pub fn set(&mut self, parts: Parts, time: StoredTime) {
        match parts {
            Parts::Only(Part::One) => self.part1 = Some(time),
            Parts::Only(Part::Two) => self.part2 = Some(time),
            Parts::Both => self.both = Some(time),
        }
    }

    /// Returns the most complete parts that have a time: both, else part 2, else part 1.
    pub fn widest(&self) -> Option<Parts> {
        let all = [Parts::Both, Parts::Only(Part::Two), Parts::Only(Part::One)];
        all.into_iter().find(|&parts| self.of(parts).is_some())
    }
}

/// Drops the versions that changed the time least, until `max` remain. Keeps the first and last.
pub fn prune_versions(versions: &mut Vec<Version>, max: usize) {
    while versions.len() > max.max(2) {
        let inner = 1..versions.len() - 1;
        let least_important =
            inner.min_by(|&a, &b| importance(versions, a).total_cmp(&importance(versions, b)));
        versions.remove(least_important.expect("there are more than two"));
    }
}

fn importance(versions: &[Version], index: usize) -> f64 {
    let version = &versions[index];
    let Some(previous) = versions[..index].iter().rfind(|old| old.is_comparable_with(version))
    else {
        return f64::INFINITY;
    };
    let change = (version.ns().max(1.0) / previous.ns().max(1.0)).ln().abs();
    if version.commit.is_some() { change + COMMIT_IMPORTANCE } else { change }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn version(code: &str, parts: Parts, ns: u64) -> Version {
        let mut version = Version { code: code.to_owned(), ..Version::default() };
        version.times.set(parts, StoredTime { ns, answers: String::new() });
        version
    }

    #[test]
    fn pruning_keeps_the_ends_and_the_large_changes() {
        let times = [900, 901, 899, 90, 91, 89, 9, 10, 10];
        let mut versions = Vec::from(times.map(|ns| version("", Parts::Both, ns)));
        prune_versions(&mut versions, 4);
        let kept: Vec<_> = versions.iter().map(Version::ns).collect();
        assert_eq!(kept, [900.0, 90.0, 9.0, 10.0]);
    }

    #[test]
    fn unchanged_code_stays_one_version_and_keeps_its_shortest_times() {
        let mut history = History::default();
        for (code, parts, ns) in [
            ("a", Parts::Both, 50),
            ("a", Parts::Only(Part::One), 20),
            ("b", Parts::Both, 5),
            ("a", Parts::Both, 53),
            ("a", Parts::Both, 51),
            ("a", Parts::Both, 52),
        ] {
            history.add(version(code, parts, ns));
        }
        let kept: Vec<_> = history.versions.iter().map(Version::ns).collect();
        assert_eq!(kept, [50.0, 5.0, 51.0]);
    }
}
