//! Creates temporary directories, which may contain the user's input.
//!
//! Each tinsel process has its own parent directory in the cache. A killed process cannot clean up,
//! so the next process does.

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
        // Without this lock, another process could delete a new directory before it is locked.
        let _root_lock = files::lock(&root.join(".lock"))?;
        for (_, dir) in files::list(&root) {
            let lock = File::options().write(true).open(dir.join(".lock"));
            let is_in_use = lock.is_ok_and(|lock| lock.try_lock().is_err());
            if !is_in_use {
                let _ = fs::remove_dir_all(dir);
            }
        }
        let dir = root.join(format!("{:08x}", fastrand::u32(..)));
        Ok(Self { _lock: files::lock(&dir.join(".lock"))?, dir })
    }
}
