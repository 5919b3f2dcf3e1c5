//! The lock on tinsel's own folder in the target folder.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::base::files;

/// Tells backup programs to skip a folder. The signature is fixed by the convention.
const CACHE_TAG: &str = "Signature: 8a477f597d28d172789f06886806bc55
# All that this folder holds can be built again. See https://bford.info/cachedir/
";

/// All workers are compiled to one path, so a build holds this until it has copied its own away.
pub struct BuildLock {
    pub dir: PathBuf,
    _lock: File,
}

impl BuildLock {
    pub fn take(target: &Path) -> Result<Self> {
        // Cargo tags only a target folder that it makes itself, and tinsel gets there first. A
        // folder that is there already and has another name may hold the user's own files too.
        if !target.exists() || target.ends_with("target") {
            files::write_new(&target.join("CACHEDIR.TAG"), CACHE_TAG)?;
        }
        let dir = target.join("tinsel");
        Ok(Self { _lock: files::lock(&dir.join(".build.lock"))?, dir })
    }
}
