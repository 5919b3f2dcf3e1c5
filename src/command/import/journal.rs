//! Records an import's changes on disk until the user's days are known to still build, so that a
//! later command can undo an import that was killed.

use std::fs::{self, File};
use std::path::PathBuf;

use anyhow::Result;

use crate::base::files;
use crate::foreign_rust::ProjectChanges;
use crate::project::Project;
use crate::settings::cache_dir;

/// Call `close` once the changes are kept or undone.
pub struct Journal {
    path: PathBuf,
    /// Tells other commands that the import is still running.
    _lock: File,
}

impl Journal {
    pub fn open(project: &Project, changes: &ProjectChanges) -> Result<Self> {
        let path = path_for(project)?;
        let lock = files::lock(&path.with_extension("lock"))?;
        files::write(&path, serde_json::to_vec(changes)?)?;
        Ok(Self { path, _lock: lock })
    }

    pub fn close(self) -> Result<()> {
        Ok(fs::remove_file(self.path)?)
    }
}

/// Returns whether there was anything to undo.
pub fn undo_unfinished(project: &Project) -> Result<bool> {
    let Some(path) = path_for(project).ok().filter(|path| path.exists()) else { return Ok(false) };
    let lock = File::options().append(true).create(true).open(path.with_extension("lock"))?;
    if lock.try_lock().is_err() {
        return Ok(false);
    }
    let Ok(json) = fs::read(&path) else { return Ok(false) };
    let changes = serde_json::from_slice::<ProjectChanges>(&json).ok();
    let changes = changes.filter(|changes| !changes.has_been_edited(project));
    if let Some(changes) = &changes {
        changes.undo(project)?;
    }
    fs::remove_file(path)?;
    Ok(changes.is_some())
}

fn path_for(project: &Project) -> Result<PathBuf> {
    let name = files::fingerprint([project.root.as_os_str().as_encoded_bytes()]);
    Ok(cache_dir()?.join("imports").join(name + ".json"))
}
