//! The versions of a day that have been raced, with their times.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tinsel::Part;
use tinsel::internal::Parts;

use super::{Store, lock_beside};
use crate::base::files;
use crate::base::versioned::{self, FORMAT_VERSION};
use crate::puzzle::PuzzleId;

const MOST_VERSIONS: usize = 100;
/// A commit's subject says what was done, which is worth as much as a change of about 10%.
const WORTH_OF_A_COMMIT: f64 = 0.1;

/// One day's file of times.
pub struct TimesBook {
    dir: PathBuf,
    path: PathBuf,
}

/// An unknown field is refused, because writing the file again would lose it.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct History {
    version: i64,
    pub title: String,
    /// The newest version's files, from the project's root.
    pub sources: Vec<String>,
    /// The one that was raced last comes last.
    pub versions: Vec<Version>,
}

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Version {
    /// In Unix seconds.
    pub raced_at: i64,
    /// The fingerprint of all that went into the timed program.
    pub code: String,
    /// That program's stamp, by which it is found again.
    pub stamp: String,
    /// The fingerprint of git's names for its sources, by which a later commit is known for its own.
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

/// Two stored times say something about the code only if all of this is the same.
#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Conditions {
    pub machine: String,
    /// The input's fingerprint.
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
    /// Of `main`'s first call, with parsing.
    pub ns: u64,
    /// The fingerprint of the answers that it gave.
    pub answers: String,
}

impl Store {
    pub fn times(&self, id: &PuzzleId) -> TimesBook {
        let dir = self.dir.join("times");
        TimesBook { path: dir.join(id.group()).join(id.stem() + ".toml"), dir }
    }
}

impl TimesBook {
    pub fn read(&self) -> Result<History> {
        match files::read_text(&self.path)? {
            Some(text) => versioned::parse(&self.path, &text),
            None => Ok(History::default()),
        }
    }

    /// Reads the file afresh under a lock, so that two races at once lose nothing.
    pub fn update(&self, change: impl FnOnce(&mut History)) -> Result<()> {
        // This holds whatever the project's other ignore files say, and hides itself too.
        files::write_new(&self.dir.join(".gitignore"), "*\n")?;
        let _lock = lock_beside(&self.path)?;
        let mut history = self.read()?;
        change(&mut history);
        thin_out(&mut history.versions, MOST_VERSIONS);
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
    /// Code that is unchanged since its last race under these conditions stays one version.
    ///
    /// It keeps its shortest times, because other programs can only have added to them.
    pub fn add(&mut self, mut new: Version) {
        let last = self.versions.iter().rposition(|old| old.conditions == new.conditions);
        if let Some(index) = last
            && self.versions[index].code == new.code
        {
            let old = self.versions.remove(index);
            new.commit = old.commit;
            for parts in [Parts::Only(Part::One), Parts::Only(Part::Two), Parts::Both] {
                if let Some(old) = old.times.of(parts)
                    && new
                        .times
                        .of(parts)
                        .is_none_or(|new| new.answers == old.answers && old.ns < new.ns)
                {
                    new.times.set(parts, old.clone());
                }
            }
        }
        if new.times.widest().is_some() {
            self.versions.push(new);
        }
    }
}

impl Version {
    /// The time of as many parts as were raced.
    pub fn ns(&self) -> f64 {
        let time = self.times.widest().and_then(|parts| self.times.of(parts));
        time.map_or(0.0, |time| time.ns as f64)
    }

    /// Whether the two [`Self::ns`] are times of the same work.
    pub fn is_comparable_with(&self, other: &Self) -> bool {
        self.conditions == other.conditions
            && self.times.widest() == other.times.widest()
            && self.answers() == other.answers()
    }

    /// The fingerprint of the answers that go with [`Self::ns`].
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

    pub fn widest(&self) -> Option<Parts> {
        let all = [Parts::Both, Parts::Only(Part::Two), Parts::Only(Part::One)];
        all.into_iter().find(|&parts| self.of(parts).is_some())
    }
}

/// Drops the versions that changed the time least, but never the first or the last.
pub fn thin_out(versions: &mut Vec<Version>, most: usize) {
    while versions.len() > most.max(2) {
        let inner = 1..versions.len() - 1;
        let least = inner.min_by(|&a, &b| worth(versions, a).total_cmp(&worth(versions, b)));
        versions.remove(least.expect("there are more than two"));
    }
}

fn worth(versions: &[Version], index: usize) -> f64 {
    let version = &versions[index];
    let Some(before) = versions[..index].iter().rfind(|it| it.is_comparable_with(version)) else {
        return f64::INFINITY;
    };
    let change = (version.ns().max(1.0) / before.ns().max(1.0)).ln().abs();
    if version.commit.is_some() { change + WORTH_OF_A_COMMIT } else { change }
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
    fn a_long_history_keeps_its_ends_and_its_large_steps() {
        let times = [900, 901, 899, 90, 91, 89, 9, 10, 10];
        let mut versions = Vec::from(times.map(|ns| version("", Parts::Both, ns)));
        thin_out(&mut versions, 4);
        assert_eq!(Vec::from_iter(versions.iter().map(Version::ns)), [900.0, 90.0, 9.0, 10.0]);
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
        assert_eq!(Vec::from_iter(history.versions.iter().map(Version::ns)), [50.0, 5.0, 51.0]);
    }
}
