//! A private copy of somebody's directory. The original is only read.
//!
//! A record lists what belongs in the copy. It is checked before every build and run, so nothing
//! that a run wrote survives into the next, however that run or tinsel itself ended.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

use crate::base::files::{self, MIB, shown};
use crate::base::system;
use crate::base::terminal::{self, Spinner};
use crate::settings::holds_a_token;

const MAX_BYTES: u64 = 1024 * MIB;
const MAX_FILES: usize = 100_000;
/// The stamp of every directory.
const DIRECTORY: &str = "directory";

/// For each relative path, a stamp that changes whenever the file does.
type Stamps = BTreeMap<PathBuf, String>;

pub struct PrivateCopy {
    original: PathBuf,
    pub dir: PathBuf,
    record_path: PathBuf,
    record: Record,
}

#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
struct Record {
    /// Changes with the original's files, and with the entry's settings.
    version: String,
    originals: Stamps,
    /// The originals that hold a token, and are not copied.
    secrets: BTreeSet<PathBuf>,
    /// The unmodified copies of originals.
    copied: Stamps,
    /// Inputs, and what builds have written.
    added: Stamps,
}

impl PrivateCopy {
    /// Brings the copy in `home` up to date, leaving out the `excluded` directories.
    ///
    /// All inputs and build products are removed if the original or `settings` have changed.
    pub fn open(
        original: &Path,
        home: &Path,
        settings: &str,
        excluded: &[PathBuf],
    ) -> Result<Self> {
        let record_path = home.join("copy.json");
        let stored = fs::read(&record_path).unwrap_or_default();
        let mut record: Record = serde_json::from_slice(&stored).unwrap_or_default();
        let originals = list_original(original, excluded)?;
        let listing = serde_json::to_string(&originals).context("a file's name is not UTF-8")?;
        let version = files::fingerprint([&listing, settings]);
        if record.version != version {
            // Their build tool may overlook the change.
            record.added.clear();
            record.secrets.clear();
            record.copied.retain(|path, _| originals.get(path) == record.originals.get(path));
            record.originals = originals;
            record.version = version;
        }
        let dir = home.join("copy");
        let mut copy = Self { original: original.to_owned(), dir, record_path, record };
        let _spinner = Spinner::start(format!("copying {}", shown(original)));
        copy.restore()?;
        copy.save()?;
        Ok(copy)
    }

    pub fn version(&self) -> &str {
        &self.record.version
    }

    /// Removes every file that is not as recorded, and copies the originals that are missing.
    pub fn restore(&mut self) -> Result<()> {
        fs::create_dir_all(&self.dir)?;
        let before = self.record.clone();
        let actual = self.list();
        let Record { originals, secrets, copied, added, .. } = &mut self.record;
        copied.retain(|path, stamp| actual.get(path) == Some(stamp));
        added.retain(|path, stamp| actual.get(path) == Some(stamp));
        for path in actual.keys().rev() {
            if !copied.contains_key(path) && !added.contains_key(path) {
                let path = self.dir.join(path);
                remove(&path).with_context(|| format!("cannot remove {}", shown(&path)))?;
            }
        }

        let mut missing: Vec<_> = originals.keys().collect();
        missing.retain(|&path| {
            !copied.contains_key(path) && !added.contains_key(path) && !secrets.contains(path)
        });
        // A program that is older than its source must stay so.
        missing.sort_by_cached_key(|path| files::modified(&self.original.join(path)));
        for path in missing {
            let (source, target) = (self.original.join(path), self.dir.join(path));
            let context = || format!("cannot copy {}", shown(&source));
            if is_secret(&source).with_context(context)? {
                terminal::note(format!(
                    "{} holds a session token, and is not copied",
                    shown(&source)
                ));
                secrets.insert(path.clone());
            } else {
                copy(&source, &target).with_context(context)?;
                copied.insert(path.clone(), stamp_of(&target.symlink_metadata()?));
            }
        }
        if self.record == before { Ok(()) } else { self.save() }
    }

    /// Puts an input into the copy. An unchanged one keeps its time, so that nothing is rebuilt.
    pub fn write_input(&mut self, path: &str, text: &str) -> Result<()> {
        let path = self.dir.join(path);
        if fs::read(&path).ok().as_deref() != Some(text.as_bytes()) {
            let _ = fs::remove_file(&path);
            write(&path, &mut text.as_bytes())
                .with_context(|| format!("cannot write {}", shown(&path)))?;
            self.keep_changes()?;
        }
        Ok(())
    }

    /// Records all that was written since the last `restore`, and returns those files' paths.
    pub fn keep_changes(&mut self) -> Result<Vec<PathBuf>> {
        let mut changed = Vec::new();
        for (path, stamp) in self.list() {
            let Record { copied, added, .. } = &mut self.record;
            if copied.get(&path) != Some(&stamp) && added.get(&path) != Some(&stamp) {
                if stamp != DIRECTORY {
                    changed.push(path.clone());
                }
                copied.remove(&path);
                added.insert(path, stamp);
            }
        }
        self.save()?;
        Ok(changed)
    }

    /// The write need not be atomic, because a damaged record only causes a fresh copy.
    fn save(&self) -> Result<()> {
        let json = serde_json::to_vec(&self.record).context("a file's name is not UTF-8")?;
        fs::write(&self.record_path, json)
            .with_context(|| format!("cannot write {}", shown(&self.record_path)))
    }

    /// Cargo and Python know when their own caches are outdated, so those are left out.
    ///
    /// No link is followed, because these files may be removed.
    fn list(&self) -> Stamps {
        let is_cache = |entry: &DirEntry| {
            let path = entry.path();
            entry.file_type().is_dir()
                && (files::belongs_to_a_tool(path) || path.ends_with("__pycache__"))
        };
        let tree = WalkDir::new(&self.dir).min_depth(1).into_iter();
        let mut stamps = Stamps::new();
        for entry in tree.filter_entry(|entry| !is_cache(entry)).flatten() {
            if let (Ok(path), Ok(metadata)) =
                (entry.path().strip_prefix(&self.dir), entry.metadata())
            {
                stamps.insert(path.to_owned(), stamp_of(&metadata));
            }
        }
        stamps
    }
}

/// Links are followed, because a link in the copy would let a run change the original.
fn list_original(dir: &Path, excluded: &[PathBuf]) -> Result<Stamps> {
    let is_wanted = |entry: &DirEntry| {
        let path = entry.path();
        let is_excluded = entry.file_type().is_dir()
            && dunce::canonicalize(path).is_ok_and(|real| excluded.contains(&real));
        let is_cache = files::belongs_to_a_tool(path) || path.ends_with("__pycache__");
        !(is_excluded || is_cache || path.ends_with(".env"))
    };
    let mut stamps = Stamps::new();
    let mut bytes = 0;
    let tree = WalkDir::new(dir).min_depth(1).follow_links(true).into_iter();
    for entry in tree.filter_entry(is_wanted).flatten() {
        let Ok(metadata) = entry.metadata() else { continue };
        if metadata.is_file() || metadata.is_dir() {
            stamps.insert(entry.path().strip_prefix(dir)?.to_owned(), stamp_of(&metadata));
            bytes += metadata.len();
        }
        ensure!(
            bytes <= MAX_BYTES && stamps.len() <= MAX_FILES,
            "{} holds more than 1 GiB or {MAX_FILES} files, which is too much to copy; name the \
             folder in it that has the puzzles",
            shown(dir)
        );
    }
    Ok(stamps)
}

fn stamp_of(metadata: &Metadata) -> String {
    if metadata.is_dir() {
        return DIRECTORY.to_owned();
    }
    format!("{} {:?} {:?}", metadata.len(), metadata.modified().ok(), system::touched_at(metadata))
}

fn is_secret(path: &Path) -> io::Result<bool> {
    let metadata = path.metadata()?;
    Ok(metadata.is_file() && metadata.len() <= MIB && holds_a_token(&fs::read(path)?))
}

fn remove(path: &Path) -> io::Result<()> {
    if path.symlink_metadata()?.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }
}

fn copy(source: &Path, target: &Path) -> io::Result<()> {
    if source.is_dir() {
        return fs::create_dir_all(target);
    }
    terminal::detail(format!("copying {}", shown(source)));
    write(target, &mut File::open(source)?)?;
    fs::set_permissions(target, source.metadata()?.permissions())
}

/// Their build tool must see a new time, which `fs::copy` does not set on every system.
fn write(path: &Path, content: &mut dyn io::Read) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut file = File::create(path)?;
    io::copy(content, &mut file)?;
    file.set_modified(SystemTime::now())
}
