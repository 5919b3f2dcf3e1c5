//! Bounded reads, atomic writes and locks between processes.

mod obstacles;

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use crate::base::system;
use anyhow::{Context, Result, bail};

pub use obstacles::ensure_no_broken_link;

use super::terminal::Spinner;
use super::text::decode;

pub const MIB: u64 = 1 << 20;
/// The most that is read of any file but an input.
pub const TEXT_LIMIT: u64 = 64 * MIB;

const DRAFT_PREFIX: &str = ".tinsel-draft-";
/// No write takes this long, so an older draft is that of a process that was killed.
const DRAFT_LIFE: Duration = Duration::from_secs(3600);

/// When this process last wrote each file, so that `--watch` can tell its writes from the user's.
static OWN_WRITES: Mutex<BTreeMap<PathBuf, Option<SystemTime>>> = Mutex::new(BTreeMap::new());

/// Reads all of `source`, which is expected to have `length` bytes, unless it has more
/// than `limit`.
pub fn read_at_most(source: impl Read, length: u64, limit: u64) -> Result<Vec<u8>> {
    if length <= limit {
        // One spare byte, for the newline that an input may be given.
        let mut bytes = Vec::with_capacity(length as usize + 1);
        if source.take(limit + 1).read_to_end(&mut bytes)? as u64 <= limit {
            return Ok(bytes);
        }
    }
    match limit / MIB {
        mebibytes @ ..1024 => bail!("it is larger than the limit of {mebibytes} MiB"),
        mebibytes => bail!("it is larger than the limit of {} GiB", mebibytes / 1024),
    }
}

/// The file's bytes, or `None` if there is no such file.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Option<Vec<u8>>> {
    let read = || match File::open(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        opened => {
            let file = opened?;
            read_at_most(&file, file.metadata()?.len(), limit).map(Some)
        }
    };
    read().with_context(|| format!("cannot read {}", shown(path)))
}

/// The file's text in whichever encoding it was saved, or `None` if there is no such file.
pub fn read_text(path: &Path) -> Result<Option<String>> {
    let text = read_bytes(path, TEXT_LIMIT)?.map(decode).transpose();
    text.with_context(|| format!("cannot read {}", shown(path)))
}

/// The visible entries of a folder, sorted. A folder that cannot be listed has none.
pub fn list(folder: &Path) -> Vec<(String, PathBuf)> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let named =
        entries.map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path()));
    let mut visible: Vec<_> = named.filter(|(name, _)| !name.starts_with('.')).collect();
    visible.sort();
    visible
}

/// Replaces a file in one step: a reader, or a crash, finds the old content or the new.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    replace(path, content.as_ref(), false)
}

/// As [`write`], for the owner's eyes only.
pub fn write_private(path: &Path, content: &str) -> Result<()> {
    replace(path, content.as_bytes(), true)
}

/// Writes a file unless there is one, and says whether it did.
pub fn write_new(path: &Path, content: impl AsRef<[u8]>) -> Result<bool> {
    let is_new = path.symlink_metadata().is_err();
    if is_new {
        write(path, content)?;
    }
    Ok(is_new)
}

/// Fails, naming the obstacle, unless the path is free or leads to a regular writable file.
pub fn ensure_writable(path: &Path) -> Result<()> {
    obstacles::ensure_replaceable(path).with_context(|| format!("cannot write {}", shown(path)))
}

fn replace(path: &Path, content: &[u8], private: bool) -> Result<()> {
    ensure_writable(path)?;
    let attempt = || -> io::Result<()> {
        // A link stays a link, and its target gets the content.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let folder = target.parent().filter(|parent| parent.as_os_str() != "");
        let folder = folder.unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        remove_abandoned_drafts(folder);
        let mut builder = tempfile::Builder::new();
        if let Some(permissions) = system::permissions(private) {
            builder.permissions(permissions);
        }
        let mut draft = builder.prefix(DRAFT_PREFIX).tempfile_in(folder)?;
        if !private && let Ok(old) = target.metadata() {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.as_file_mut().write_all(content)?;
        draft.as_file().sync_all()?;
        draft.persist(target)?;
        Ok(())
    };
    attempt().with_context(|| format!("cannot write {}", shown(path)))?;
    OWN_WRITES.lock().unwrap().insert(path.to_owned(), modified(path));
    Ok(())
}

fn remove_abandoned_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = || modified(&entry.path())?.elapsed().ok();
        if entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX) && age() > Some(DRAFT_LIFE)
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

pub fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}

/// As [`write`], with a modification time of the caller's choice.
pub fn write_dated(path: &Path, content: impl AsRef<[u8]>, time: SystemTime) -> Result<()> {
    write(path, content)?;
    let mut own_writes = OWN_WRITES.lock().unwrap();
    // Some file systems let nobody set a time, and the content matters more.
    let _ = File::options().write(true).open(path).and_then(|file| file.set_modified(time));
    own_writes.insert(path.to_owned(), modified(path));
    Ok(())
}

/// Whether the file is as this process last wrote it.
pub fn is_own_write(path: &Path) -> bool {
    OWN_WRITES.lock().unwrap().get(path) == Some(&modified(path))
}

/// Waits for the lock at `path`. It is held until the file is dropped or the process ends.
pub fn lock(path: &Path) -> Result<File> {
    let attempt = || -> Result<File> {
        ensure_no_broken_link(path)?;
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            let _spinner = Spinner::start("waiting for another tinsel");
            file.lock()?;
        }
        Ok(file)
    };
    attempt().with_context(|| format!("cannot write in {}", shown(path.parent().unwrap_or(path))))
}

/// A path for a message: relative to the current folder if it lies in there.
pub fn shown(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let relative = path.strip_prefix(here).ok().filter(|relative| relative.as_os_str() != "");
    relative.unwrap_or(path).display().to_string()
}

/// The first 128 bits of the SHA-256 of `pieces`, in hex.
pub fn fingerprint<T: AsRef<[u8]>>(pieces: impl IntoIterator<Item = T>) -> String {
    let mut digest = ring::digest::Context::new(&ring::digest::SHA256);
    pieces.into_iter().for_each(|piece| digest.update(piece.as_ref()));
    digest.finish().as_ref()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_clears_away_old_drafts_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let (old, now) = (SystemTime::UNIX_EPOCH, SystemTime::now());
        let files = [(".tinsel-draft-a", old), (".tinsel-draft-b", now), (".tinsel-notes", old)];
        for (name, time) in files {
            File::create(folder.path().join(name)).unwrap().set_modified(time).unwrap();
        }
        write(&folder.path().join("new"), "text").unwrap();
        assert_eq!(files.map(|(name, _)| folder.path().join(name).exists()), [false, true, true]);
    }
}
