//! Maintains a private copy of an opponent's directory. The original is never written to.
//!
//! An index lists the files that belong in the copy. The copy is checked against it before every
//! build and run, so nothing that a run wrote survives into the next, even after a crash.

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
use crate::settings::contains_session_token;

const MAX_BYTES: u64 = 1024 * MIB;
const MAX_FILES: usize = 100_000;
const DIRECTORY_STAMP: &str = "directory";

/// Maps each relative path to its stamp: the file's size and timestamps, to detect changes.
type Stamps = BTreeMap<PathBuf, String>;

pub struct PrivateCopy {
    original: PathBuf,
    pub dir: PathBuf,
    index_path: PathBuf,
    index: Index,
}

#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
struct Index {
    /// A hash of `originals` and of the opponent's settings.
    version: String,
    originals: Stamps,
    /// Originals that contain a session token, and so are not copied.
    secrets: BTreeSet<PathBuf>,
    /// The unmodified copies of originals.
    copied: Stamps,
    /// Inputs and build outputs.
    added: Stamps,
}

impl PrivateCopy {
    /// Creates or updates the copy in `state_dir`, skipping the `excluded` directories.
    ///
    /// Removes all inputs and build outputs if the original or `settings` changed.
    pub fn open(
        original: &Path,
        state_dir: &Path,
        settings: &str,
        excluded: &[PathBuf],
    ) -> Result<Self> {
        let index_path = state_dir.join("copy.json");
        let stored = fs::read(&index_path).unwrap_or_default();
        let mut index: Index = serde_json::from_slice(&stored).unwrap_or_default();
        let originals = list_original(original, excluded)?;
        let listing = serde_json::to_string(&originals).context("a file's name is not UTF-8")?;
        let version = files::fingerprint([&listing, settings]);
        if index.version != version {
            // Force a clean build, because the opponent's build tool may miss the change.
            index.added.clear();
            index.secrets.clear();
            index.copied.retain(|path, _| originals.get(path) == index.originals.get(path));
            index.originals = originals;
            index.version = version;
        }
        let dir = state_dir.join("copy");
        let mut copy = Self { original: original.to_owned(), dir, index_path, index };
        let _spinner = Spinner::start(format!("copying {}", shown(original)));
        copy.restore()?;
        copy.save()?;
        Ok(copy)
    }

    pub fn version(&self) -> &str {
        &self.index.version
    }

    /// Removes every file that does not match the index, and copies any missing originals.
    pub fn restore(&mut self) -> Result<()> {
        fs::create_dir_all(&self.dir)?;
        let before = self.index.clone();
        let actual = self.list();
        let Index { originals, secrets, copied, added, .. } = &mut self.index;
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
        // Copy oldest first, so that a stale binary stays older than its source.
        missing.sort_by_cached_key(|path| files::modified(&self.original.join(path)));
        for path in missing {
            let (source, target) = (self.original.join(path), self.dir.join(path));
            let context = || format!("cannot copy {}", shown(&source));
            if contains_token(&source).with_context(context)? {
                terminal::note(format!(
                    "skipped copying {}, which contains a session token",
                    shown(&source)
                ));
                secrets.insert(path.clone());
            } else {
                copy(&source, &target).with_context(context)?;
                copied.insert(path.clone(), stamp_of(&target.symlink_metadata()?));
            }
        }
        if self.index == before { Ok(()) } else { self.save() }
    }

    /// Writes an input into the copy. Skips the write if unchanged, to avoid triggering a rebuild.
    pub fn write_input(&mut self, path: &str, text: &str) -> Result<()> {
        let path = self.dir.join(path);
        // A build may have left a link that leads out of the copy.
        let existing = path.ancestors().skip(1).find_map(|dir| dunce::canonicalize(dir).ok());
        ensure!(
            existing.unwrap_or_default().starts_with(dunce::canonicalize(&self.dir)?),
            "refusing to write {}, which is outside the private copy",
            shown(&path)
        );
        if fs::read(&path).ok().as_deref() != Some(text.as_bytes()) {
            let _ = fs::remove_file(&path);
            write(&path, &mut text.as_bytes())
                .with_context(|| format!("cannot write {}", shown(&path)))?;
            self.record_changes()?;
        }
        Ok(())
    }

    /// Adds files written since the last `restore` to the index, and returns their paths.
    pub fn record_changes(&mut self) -> Result<Vec<PathBuf>> {
        let mut changed = Vec::new();
        for (path, stamp) in self.list() {
            let Index { copied, added, .. } = &mut self.index;
            if copied.get(&path) != Some(&stamp) && added.get(&path) != Some(&stamp) {
                if stamp != DIRECTORY_STAMP {
                    changed.push(path.clone());
                }
                copied.remove(&path);
                added.insert(path, stamp);
            }
        }
        self.save()?;
        Ok(changed)
    }

    /// The write need not be atomic, because a corrupt index only causes a fresh copy.
    fn save(&self) -> Result<()> {
        let json = serde_json::to_vec(&self.index).context("a file's name is not UTF-8")?;
        fs::write(&self.index_path, json)
            .with_context(|| format!("cannot write {}", shown(&self.index_path)))
    }

    /// Lists the files in the copy, except the caches that cargo and Python invalidate themselves.
    /// Does not follow symlinks, because the listed files may be deleted.
    fn list(&self) -> Stamps {
        let is_cache = |file: &DirEntry| {
            let path = file.path();
            file.file_type().is_dir()
                && (files::is_git_or_cache_dir(path) || path.ends_with("__pycache__"))
        };
        let tree = WalkDir::new(&self.dir).min_depth(1).into_iter();
        let mut stamps = Stamps::new();
        for file in tree.filter_entry(|file| !is_cache(file)).flatten() {
            if let (Ok(path), Ok(metadata)) = (file.path().strip_prefix(&self.dir), file.metadata())
            {
                stamps.insert(path.to_owned(), stamp_of(&metadata));
            }
        }
        stamps
    }
}

/// Lists the files to copy. Follows symlinks, because a copied link would expose the original.
fn list_original(dir: &Path, excluded: &[PathBuf]) -> Result<Stamps> {
    let is_wanted = |file: &DirEntry| {
        let path = file.path();
        let is_excluded = file.file_type().is_dir()
            && dunce::canonicalize(path).is_ok_and(|real| excluded.contains(&real));
        let is_cache = files::is_git_or_cache_dir(path) || path.ends_with("__pycache__");
        !(is_excluded || is_cache || path.ends_with(".env"))
    };
    let mut stamps = Stamps::new();
    let mut bytes = 0;
    let tree = WalkDir::new(dir).min_depth(1).follow_links(true).into_iter();
    for file in tree.filter_entry(is_wanted).flatten() {
        let Ok(metadata) = file.metadata() else { continue };
        if metadata.is_file() || metadata.is_dir() {
            stamps.insert(file.path().strip_prefix(dir)?.to_owned(), stamp_of(&metadata));
            bytes += metadata.len();
        }
        ensure!(
            bytes <= MAX_BYTES && stamps.len() <= MAX_FILES,
            "{} is too large to copy (over 1 GiB or {MAX_FILES} files); set `folder` in \
             opponents.toml to the subfolder that has the solutions",
            shown(dir)
        );
    }
    Ok(stamps)
}

fn stamp_of(metadata: &Metadata) -> String {
    if metadata.is_dir() {
        return DIRECTORY_STAMP.to_owned();
    }
    format!("{} {:?} {:?}", metadata.len(), metadata.modified().ok(), system::touched_at(metadata))
}

fn contains_token(path: &Path) -> io::Result<bool> {
    let metadata = path.metadata()?;
    Ok(metadata.is_file() && metadata.len() <= MIB && contains_session_token(&fs::read(path)?))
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

/// Writes a file with a fresh mtime for build tools, which `fs::copy` does not always give.
fn write(path: &Path, content: &mut dyn io::Read) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut file = File::create(path)?;
    io::copy(content, &mut file)?;
    file.set_modified(SystemTime::now())
}
