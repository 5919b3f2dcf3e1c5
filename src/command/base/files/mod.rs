//! Bounded reads, atomic writes, directory listings and file locks.

mod fingerprints;
mod listing;
mod path_checks;
mod reading;
mod writing;

use std::fs::{self, File, TryLockError};
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Context, Result};

pub use fingerprints::{
    FileFingerprints, files_in, fingerprint, fingerprint_path, is_git_or_cache_dir,
};
pub use listing::{list, walk};
pub use path_checks::{ensure_no_broken_link, ensure_writable, ensure_writable_svg};
pub use reading::{MIB, TEXT_LIMIT, read_at_most, read_bytes, read_text};
pub use writing::{
    is_own_write, remove_temp_files, write, write_new, write_private, write_with_mtime,
};

use super::terminal::Spinner;

pub fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

/// Waits for the lock at `path`. It is held until the file is dropped or the process ends.
pub fn lock(path: &Path) -> Result<File> {
    let dir = path.parent().unwrap_or(path);
    open_and_lock(dir, path).with_context(|| format!("cannot write in {}", shown(dir)))
}

fn open_and_lock(dir: &Path, path: &Path) -> Result<File> {
    ensure_no_broken_link(path)?;
    fs::create_dir_all(dir)?;
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        let _spinner = Spinner::start("waiting for another tinsel process");
        file.lock()?;
    }
    Ok(file)
}

/// Formats a path for a message, relative to the current directory if it is inside it.
pub fn shown(path: &Path) -> String {
    let current_dir = std::env::current_dir().unwrap_or_default();
    let path = match path.strip_prefix(current_dir) {
        Ok(relative) if relative.as_os_str() != "" => relative,
        _ => path,
    };
    // On Windows, a joined path can mix both kinds of slash.
    path.display().to_string().replace('/', std::path::MAIN_SEPARATOR_STR)
}
