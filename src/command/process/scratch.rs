//! Temporary files that may hold the user's input.
//!
//! They are in the cache, in one directory for each tinsel process. A process that is killed cannot
//! remove its directory, so the next one does.

use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::base::files::{self, shown};
use crate::settings::cache_dir;

static SCRATCH: Mutex<Option<Scratch>> = Mutex::new(None);

struct Scratch {
    dir: PathBuf,
    /// Tells other processes that the directory is in use.
    _lock: File,
}

/// Creates an empty directory, which is removed when it is dropped.
pub fn temp_dir() -> Result<TempDir> {
    let mut scratch = SCRATCH.lock().unwrap();
    let Scratch { dir, .. } = match &mut *scratch {
        Some(scratch) => scratch,
        empty => empty.insert(Scratch::create()?),
    };
    TempDir::with_prefix_in("", &dir).with_context(|| format!("cannot write in {}", shown(dir)))
}

impl Scratch {
    fn create() -> Result<Self> {
        let root = cache_dir()?.join("scratch");
        // Otherwise another process could find a new directory before its lock is taken.
        let _root_lock = files::lock(&root.join(".lock"))?;
        for (_, dir) in files::list(&root) {
            let lock = File::options().write(true).open(dir.join(".lock"));
            if !lock.is_ok_and(|lock| lock.try_lock().is_err()) {
                let _ = fs::remove_dir_all(dir);
            }
        }
        let dir = root.join(format!("{:08x}", fastrand::u32(..)));
        Ok(Self { _lock: files::lock(&dir.join(".lock"))?, dir })
    }
}
