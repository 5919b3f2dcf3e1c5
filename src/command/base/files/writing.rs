//! Writes files atomically, by writing a temporary file and renaming it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use super::{ensure_writable, modified, shown};
use crate::base::system::{self, Access};

const TEMP_PREFIX: &str = ".tinsel-draft-";
/// No write takes this long, so an older temporary file was left by a killed process.
const TEMP_FILE_MAX_AGE: Duration = Duration::from_secs(3600);
/// Long enough for a reader to close the file.
const RENAME_TIMEOUT: Duration = Duration::from_secs(2);

/// When this process last wrote each file, so that `--watch` can tell its writes from the user's.
static OWN_WRITES: Mutex<BTreeMap<PathBuf, Option<SystemTime>>> = Mutex::new(BTreeMap::new());

/// Replaces a file atomically: a reader sees the old or the new content, even after a crash.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    replace(path, content.as_ref(), Access::Normal, None)
}

/// Like [`write()`], but only the owner can read the file.
pub fn write_private(path: &Path, content: &str) -> Result<()> {
    replace(path, content.as_bytes(), Access::OwnerOnly, None)
}

/// Creates a file unless it already exists. Returns whether it was created.
pub fn write_new(path: &Path, content: impl AsRef<[u8]>) -> Result<bool> {
    if path.symlink_metadata().is_ok() {
        return Ok(false);
    }
    ensure_writable(path)?;
    let mut own_writes = OWN_WRITES.lock().unwrap();
    // Another process may have created the file since the check above.
    let written = write_temp_file(path, content.as_ref(), Access::Normal)
        .and_then(|temp_file| Ok(temp_file.persist_noclobber(path)?));
    match written {
        Ok(_) => own_writes.insert(path.to_owned(), modified(path)),
        Err(_) if path.exists() => return Ok(false),
        Err(error) => return Err(error).context(format!("cannot write {}", shown(path))),
    };
    Ok(true)
}

/// Like [`write()`], but also sets the modification time.
pub fn write_with_mtime(path: &Path, content: impl AsRef<[u8]>, time: SystemTime) -> Result<()> {
    replace(path, content.as_ref(), Access::Normal, Some(time))
}

/// Whether the file is unchanged since this process last wrote it.
pub fn is_own_write(path: &Path) -> bool {
    OWN_WRITES.lock().unwrap().get(path) == Some(&modified(path))
}

fn replace(path: &Path, content: &[u8], access: Access, time: Option<SystemTime>) -> Result<()> {
    ensure_writable(path)?;
    // The watcher takes this lock too, so it cannot see the write before it is recorded.
    let mut own_writes = OWN_WRITES.lock().unwrap();
    // Write through a symlink instead of replacing it.
    let target = dunce::canonicalize(path).unwrap_or(path.to_owned());
    write_temp_file(&target, content, access)
        .and_then(|temp_file| rename_with_retry(temp_file, &target))
        .with_context(|| format!("cannot write {}", shown(path)))?;
    // Some file systems don't support setting times, which is not worth failing for.
    if let Some(time) = time
        && let Ok(file) = File::options().write(true).open(path)
    {
        let _ = file.set_modified(time);
    }
    own_writes.insert(path.to_owned(), modified(path));
    Ok(())
}

/// Retries on Windows, which cannot replace a file that `--watch` or a virus scanner has open.
fn rename_with_retry(mut temp_file: NamedTempFile, target: &Path) -> io::Result<()> {
    let started = Instant::now();
    while let Err(failure) = temp_file.persist(target) {
        if !cfg!(windows) || started.elapsed() > RENAME_TIMEOUT {
            return Err(failure.error);
        }
        temp_file = failure.file;
        thread::sleep(Duration::from_millis(10));
    }
    Ok(())
}

fn write_temp_file(target: &Path, content: &[u8], access: Access) -> io::Result<NamedTempFile> {
    let dir = match target.parent() {
        Some(parent) if parent.as_os_str() != "" => parent,
        _ => Path::new("."),
    };
    fs::create_dir_all(dir)?;
    remove_temp_files(dir, TEMP_FILE_MAX_AGE);

    let mut builder = tempfile::Builder::new();
    if let Some(permissions) = system::permissions(access) {
        builder.permissions(permissions);
    }
    let mut temp_file = builder.prefix(TEMP_PREFIX).tempfile_in(dir)?;
    if access == Access::Normal
        && let Ok(old) = target.metadata()
    {
        temp_file.as_file().set_permissions(old.permissions())?;
    }
    temp_file.as_file_mut().write_all(content)?;
    system::sync(temp_file.as_file())?;
    Ok(temp_file)
}

pub fn remove_temp_files(dir: &Path, min_age: Duration) {
    let Ok(entries) = fs::read_dir(dir) else { return };
    for entry in entries.flatten() {
        if entry.file_name().to_string_lossy().starts_with(TEMP_PREFIX)
            && let Some(written_at) = modified(&entry.path())
            && written_at.elapsed().unwrap_or_default() >= min_age
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn write_removes_only_old_temp_files() {
        let dir = tempfile::tempdir().unwrap();
        let old_temp = dir.path().join(".tinsel-draft-a");
        let new_temp = dir.path().join(".tinsel-draft-b");
        let old_notes = dir.path().join(".tinsel-notes");
        File::create(&old_temp).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        File::create(&new_temp).unwrap();
        File::create(&old_notes).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();

        write(&dir.path().join("new"), "text").unwrap();
        assert!(!old_temp.exists());
        assert!(new_temp.exists());
        assert!(old_notes.exists());
    }

    #[test]
    fn write_replaces_a_file_that_is_being_read() {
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
