//! Works around a rustc bug that lets an interrupted build corrupt the incremental cache.
//!
//! A build hard-links the last finished session's files, and overwrites the bitcode among them in
//! place. If the build is then killed and the edit undone, rustc reuses the edited code.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::base::files::{self, shown};

/// Deletes each corrupt crate cache of `profile`, for the host and for any explicit target.
pub fn remove_corrupt_caches(build_dir: &Path, profile: &str) -> Result<()> {
    let mut platform_dirs = vec![build_dir.to_owned()];
    platform_dirs.extend(files::list(build_dir).into_iter().map(|(_, dir)| dir));
    for dir in platform_dirs {
        for (_, cache) in files::list(&dir.join(profile).join("incremental")) {
            if is_corrupt(&cache) {
                fs::remove_dir_all(&cache)
                    .with_context(|| format!("cannot delete {}", shown(&cache)))?;
            }
        }
    }
    Ok(())
}

/// Whether any bitcode in the last finished session was written after that session ended.
fn is_corrupt(cache: &Path) -> bool {
    let mut sessions = files::list(cache);
    sessions.retain(|(name, path)| !name.ends_with("-working") && path.is_dir());
    let Some((_, last)) = sessions.iter().max_by_key(|(_, dir)| files::modified(dir)) else {
        return false;
    };
    let ended = files::modified(last);
    files::list(last)
        .iter()
        .any(|(name, path)| name.ends_with(".bc") && files::modified(path) > ended)
}
