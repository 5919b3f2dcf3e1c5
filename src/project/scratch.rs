//! tinsel's own corner of the target folder.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::{Project, workspace_around};
use crate::base::files;

/// A folder of one launcher's own. If that launcher is killed, the next one removes it.
pub struct Scratch {
    _in_use: File,
    folder: TempDir,
}

impl Scratch {
    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

impl Project {
    /// The target folder, where it is not left to cargo. It is absolute: cargo runs in the root.
    pub(super) fn target_override(&self) -> Option<PathBuf> {
        self.own_target
            .clone()
            .or_else(|| std::path::absolute(env::var_os("CARGO_TARGET_DIR")?).ok())
    }

    /// Takes the lock that a build holds until it has copied its worker away from the shared path.
    pub(super) fn lock_builds(&self) -> Result<(File, Scratch)> {
        let by_default = || workspace_around(&self.root).unwrap_or(&self.root).join("target");
        let corner = self.target_override().unwrap_or_else(by_default).join("tinsel");
        let lock = files::lock(&corner.join(".build.lock"))?;
        for (_, folder) in files::list(&corner) {
            if File::open(folder.join("in-use")).is_ok_and(|marker| marker.try_lock().is_ok()) {
                let _ = fs::remove_dir_all(folder);
            }
        }
        let folder = tempfile::Builder::new().prefix("run-").tempdir_in(&corner);
        let folder =
            folder.with_context(|| format!("cannot write in {}", files::shown(&corner)))?;
        Ok((lock, Scratch { _in_use: files::lock(&folder.path().join("in-use"))?, folder }))
    }
}
