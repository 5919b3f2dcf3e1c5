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
            // A killed tinsel may leave a compiler running, so keep its unfinished session.
            let mut sessions = files::list(&cache);
            sessions.retain(|(name, path)| !name.ends_with("-working") && path.is_dir());
            let last = sessions.iter().map(|(_, dir)| dir).max_by_key(|dir| files::modified(dir));
            if last.is_some_and(|dir| is_corrupt(dir)) {
                for (_, dir) in sessions {
                    fs::remove_dir_all(&dir)
                        .with_context(|| format!("cannot delete {}", shown(&dir)))?;
                }
            }
        }
    }
    Ok(())
}

/// Whether any bitcode in a finished session was written after the session ended.
fn is_corrupt(session: &Path) -> bool {
    let ended = files::modified(session);
    let is_overwritten = |path: &Path| files::modified(path) > ended;
    files::list(session).iter().any(|(name, path)| name.ends_with(".bc") && is_overwritten(path))
}
