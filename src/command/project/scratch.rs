//! tinsel's own corner of the target folder.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::base::files;

/// Tells backup programs to skip a folder. The signature is fixed by the convention.
const CACHE_TAG: &str = "Signature: 8a477f597d28d172789f06886806bc55
# All that this folder holds can be built again. See https://bford.info/cachedir/
";

/// The corner, locked. A build holds it until it has copied its worker away from the shared path.
pub struct Corner {
    pub path: PathBuf,
    _lock: File,
}

/// A folder of one launcher's own. If that launcher is killed, the next launcher removes it.
pub struct Scratch {
    _in_use: File,
    folder: TempDir,
}

impl Corner {
    pub fn lock(target: &Path) -> Result<Self> {
        // Cargo tags only a target folder that it makes itself, and tinsel gets there first. A
        // folder that is there already and has another name may hold the user's own files too.
        if !target.exists() || target.ends_with("target") {
            files::write_new(&target.join("CACHEDIR.TAG"), CACHE_TAG)?;
        }
        let path = target.join("tinsel");
        Ok(Self { _lock: files::lock(&path.join(".build.lock"))?, path })
    }

    pub fn scratch(&self) -> Result<Scratch> {
        for (_, folder) in files::list(&self.path) {
            if is_abandoned(&folder) {
                let _ = fs::remove_dir_all(folder);
            }
        }
        let folder = tempfile::Builder::new().prefix("run-").tempdir_in(&self.path);
        let folder =
            folder.with_context(|| format!("cannot write in {}", files::shown(&self.path)))?;
        Ok(Scratch { _in_use: files::lock(&folder.path().join("in-use"))?, folder })
    }
}

impl Scratch {
    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// A launcher holds the lock on its folder's marker for as long as it lives.
fn is_abandoned(folder: &Path) -> bool {
    match File::open(folder.join("in-use")) {
        Ok(marker) => marker.try_lock().is_ok(),
        Err(_) => false,
    }
}
