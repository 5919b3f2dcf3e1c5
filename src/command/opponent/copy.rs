//! Keeps a private copy of somebody's folder in step with it. Their folder is only read.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use walkdir::{DirEntry, WalkDir};

use crate::base::files::{self, MIB, shown};
use crate::base::system;
use crate::base::terminal::{self, Spinner};
use crate::process::file_times;
use crate::settings::holds_a_token;

const MOST_BYTES: u64 = 1024 * MIB;
const MOST_FILES: usize = 100_000;

/// The size and the times of each file, by its path in the folder.
type Listing = BTreeMap<PathBuf, String>;

/// Copies what has changed in `folder` to `copy`, and gives the fingerprint of all that it holds.
///
/// `record` is a file for what has been copied. The folders in `left_out` are not.
pub fn update(folder: &Path, copy: &Path, record: &Path, left_out: &[&Path]) -> Result<String> {
    let listing = list(folder, left_out)?;
    let mut before = Listing::new();
    if copy.is_dir() {
        before = serde_json::from_slice(&fs::read(record).unwrap_or_default()).unwrap_or_default();
    }
    let version = serde_json::to_vec(&listing).context("a file's name is not UTF-8")?;
    if listing == before && copy.is_dir() {
        return Ok(files::fingerprint([version]));
    }

    let _spinner = Spinner::start(format!("copying {}", shown(folder)));
    // If this is cut short, the next race finds no record and starts with an empty folder.
    let _ = fs::remove_file(record);
    if before.is_empty() {
        let _ = fs::remove_dir_all(copy);
    }
    fs::create_dir_all(copy)?;
    // What their builds have made goes too, as their build tool may overlook this change.
    for path in file_times(copy).keys().chain(before.keys()) {
        if !listing.contains_key(path) {
            let _ = fs::remove_file(copy.join(path));
        }
    }
    let mut changed: Vec<_> = listing.keys().collect();
    changed.retain(|path| listing.get(*path) != before.get(*path));
    // A program that is older than its source must stay so.
    changed.sort_by_cached_key(|path| files::modified(&folder.join(path)));
    for path in changed {
        let original = folder.join(path);
        copy_unless_secret(&original, &copy.join(path))
            .with_context(|| format!("cannot copy {}", shown(&original)))?;
    }
    files::write(record, &version)?;
    Ok(files::fingerprint([version]))
}

/// Links are followed, because through a link in the copy their own files could be changed.
fn list(folder: &Path, left_out: &[&Path]) -> Result<Listing> {
    let is_wanted = |entry: &DirEntry| {
        let path = entry.path();
        let is_left_out = entry.file_type().is_dir()
            && dunce::canonicalize(path).is_ok_and(|real| left_out.contains(&real.as_path()));
        entry.depth() == 0
            || !(is_left_out || files::belongs_to_a_tool(path) || path.ends_with(".env"))
    };
    let mut listing = Listing::new();
    let mut bytes = 0;
    for entry in
        WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_wanted).flatten()
    {
        let Some(facts) = entry.metadata().ok().filter(|facts| facts.is_file()) else { continue };
        let state =
            format!("{} {:?} {:?}", facts.len(), facts.modified()?, system::touched_at(&facts));
        listing.insert(entry.path().strip_prefix(folder)?.to_owned(), state);
        bytes += facts.len();
        ensure!(
            bytes <= MOST_BYTES && listing.len() <= MOST_FILES,
            "{} holds more than 1 GiB or {MOST_FILES} files, which is too much to copy; name the \
             folder in it that has the puzzles",
            shown(folder)
        );
    }
    Ok(listing)
}

fn copy_unless_secret(original: &Path, copy: &Path) -> Result<()> {
    let _ = fs::remove_file(copy);
    if original.metadata()?.len() <= MIB && holds_a_token(&fs::read(original)?) {
        terminal::note(format!("{} holds a session token, and is not copied", shown(original)));
        return Ok(());
    }
    terminal::detail(format!("copying {}", shown(original)));
    fs::create_dir_all(copy.parent().unwrap_or(copy))?;
    // Their build tool must see a new time, which `fs::copy` does not give on every system.
    let mut file = fs::File::create(copy)?;
    std::io::copy(&mut fs::File::open(original)?, &mut file)?;
    file.set_modified(SystemTime::now())?;
    fs::set_permissions(copy, original.metadata()?.permissions())?;
    Ok(())
}
