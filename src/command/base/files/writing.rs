//! Atomic writes: the content goes into a draft, which then takes the file's place.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use super::{modified, obstacles, shown};
use crate::base::system::{self, Access};

const DRAFT_PREFIX: &str = ".tinsel-draft-";
/// No write takes this long, so an older draft was left by a process that was killed.
const DRAFT_LIFE: Duration = Duration::from_secs(3600);
/// Whoever only reads a file has closed it again by then.
const LONGEST_READ: Duration = Duration::from_secs(2);

/// When this process last wrote each file, so that `--watch` can tell its writes from the user's.
static OWN_WRITES: Mutex<BTreeMap<PathBuf, Option<SystemTime>>> = Mutex::new(BTreeMap::new());

/// Replaces a file in one step: a reader, or a crash, finds the old content or the new.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    replace(path, content.as_ref(), Access::Usual, None)
}

/// As [`write()`], but only the file's owner may read it.
pub fn write_private(path: &Path, content: &str) -> Result<()> {
    replace(path, content.as_bytes(), Access::OwnerOnly, None)
}

/// Writes a file unless there is one, and says whether it did.
pub fn write_new(path: &Path, content: impl AsRef<[u8]>) -> Result<bool> {
    if path.symlink_metadata().is_ok() {
        return Ok(false);
    }
    ensure_writable(path)?;
    let mut own_writes = OWN_WRITES.lock().unwrap();
    // Another process may have made the file meanwhile.
    let written = draft_for(path, content.as_ref(), Access::Usual)
        .and_then(|draft| Ok(draft.persist_noclobber(path)?));
    match written {
        Ok(_) => own_writes.insert(path.to_owned(), modified(path)),
        Err(_) if path.exists() => return Ok(false),
        Err(error) => return Err(error).context(format!("cannot write {}", shown(path))),
    };
    Ok(true)
}

/// As [`write()`], with a modification time of the caller's choice.
pub fn write_dated(path: &Path, content: impl AsRef<[u8]>, time: SystemTime) -> Result<()> {
    replace(path, content.as_ref(), Access::Usual, Some(time))
}

/// Whether the file is as this process last wrote it.
pub fn is_own_write(path: &Path) -> bool {
    OWN_WRITES.lock().unwrap().get(path) == Some(&modified(path))
}

/// Fails, naming the obstacle, unless the path is free or leads to a regular writable file.
pub fn ensure_writable(path: &Path) -> Result<()> {
    obstacles::ensure_replaceable(path).with_context(|| format!("cannot write {}", shown(path)))
}

fn replace(path: &Path, content: &[u8], access: Access, time: Option<SystemTime>) -> Result<()> {
    ensure_writable(path)?;
    // The watcher waits for this lock, and so never sees the file before it is noted as our own.
    let mut own_writes = OWN_WRITES.lock().unwrap();
    // A link stays a link, and its target gets the content.
    let target = dunce::canonicalize(path).unwrap_or(path.to_owned());
    draft_for(&target, content, access)
        .and_then(|draft| put_in_place(draft, &target))
        .with_context(|| format!("cannot write {}", shown(path)))?;
    // Some file systems let nobody set a time, and the content matters more.
    if let Some(time) = time
        && let Ok(file) = File::options().write(true).open(path)
    {
        let _ = file.set_modified(time);
    }
    own_writes.insert(path.to_owned(), modified(path));
    Ok(())
}

/// Windows replaces no open file, and `--watch` or a virus scanner may be reading this one.
fn put_in_place(mut draft: NamedTempFile, target: &Path) -> io::Result<()> {
    let started = Instant::now();
    while let Err(refusal) = draft.persist(target) {
        if !cfg!(windows) || started.elapsed() > LONGEST_READ {
            return Err(refusal.error);
        }
        draft = refusal.file;
        thread::sleep(Duration::from_millis(10));
    }
    Ok(())
}

fn draft_for(target: &Path, content: &[u8], access: Access) -> io::Result<NamedTempFile> {
    let dir = match target.parent() {
        Some(parent) if parent.as_os_str() != "" => parent,
        _ => Path::new("."),
    };
    fs::create_dir_all(dir)?;
    remove_drafts(dir, DRAFT_LIFE);

    let mut builder = tempfile::Builder::new();
    if let Some(permissions) = system::permissions(access) {
        builder.permissions(permissions);
    }
    let mut draft = builder.prefix(DRAFT_PREFIX).tempfile_in(dir)?;
    if access == Access::Usual
        && let Ok(old) = target.metadata()
    {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file_mut().write_all(content)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

/// Removes the drafts that killed processes have left in a folder at least `age` ago.
pub fn remove_drafts(dir: &Path, age: Duration) {
    let Ok(entries) = fs::read_dir(dir) else { return };
    for entry in entries.flatten() {
        if entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX)
            && let Some(written_at) = modified(&entry.path())
            && written_at.elapsed().unwrap_or_default() >= age
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_clears_away_old_drafts_and_nothing_else() {
        let dir = tempfile::tempdir().unwrap();
        let old_draft = dir.path().join(".tinsel-draft-a");
        let new_draft = dir.path().join(".tinsel-draft-b");
        let old_notes = dir.path().join(".tinsel-notes");
        File::create(&old_draft).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        File::create(&new_draft).unwrap();
        File::create(&old_notes).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();

        write(&dir.path().join("new"), "text").unwrap();
        assert!(!old_draft.exists());
        assert!(new_draft.exists());
        assert!(old_notes.exists());
    }

    #[test]
    fn a_file_is_replaced_although_it_is_being_read() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("main.rs");
        fs::write(&path, "old").unwrap();
        let reader = File::open(&path).unwrap();
        thread::spawn(move || {
            thread::sleep(Duration::from_millis(200));
            drop(reader);
        });

        write(&path, "new").unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "new");
    }
}
