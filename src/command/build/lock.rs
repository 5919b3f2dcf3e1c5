//! Locks `target/tinsel` so that only one build runs at a time.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::base::files;

/// Tells backup programs to skip a directory. The signature is fixed by the specification.
const CACHE_TAG: &str = "Signature: 8a477f597d28d172789f06886806bc55
# Everything in this directory can be rebuilt. See https://bford.info/cachedir/
";

/// Cargo writes every worker to the same path, so this is held until the worker has been copied.
pub struct BuildLock {
    pub dir: PathBuf,
    _lock: File,
}

impl BuildLock {
    pub fn acquire(target: &Path) -> Result<Self> {
        // Cargo tags a target directory only if it creates it, which it may not have. Don't
        // tag an existing directory with a custom name, which may contain the user's own files.
        if !target.exists() || target.ends_with("target") {
            files::write_new(&target.join("CACHEDIR.TAG"), CACHE_TAG)?;
        }
        let dir = target.join("tinsel");
        Ok(Self { _lock: files::lock(&dir.join(".build.lock"))?, dir })
    }
}
