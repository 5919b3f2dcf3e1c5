//! Tells which files a build or a run has written in a private copy.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use walkdir::WalkDir;

use crate::base::files;

/// When each file was last written, by its path in the folder.
pub type FileTimes = BTreeMap<PathBuf, Option<SystemTime>>;

/// Cargo and Python know when their own caches are outdated, so those are left out.
///
/// No link is followed, because these files may be removed.
pub fn file_times(folder: &Path) -> FileTimes {
    let is_a_cache = |path: &Path| files::belongs_to_a_tool(path) || path.ends_with("__pycache__");
    let tree = WalkDir::new(folder).into_iter();
    let mut times = FileTimes::new();
    for entry in
        tree.filter_entry(|it| !it.file_type().is_dir() || !is_a_cache(it.path())).flatten()
    {
        if entry.file_type().is_file()
            && let Ok(path) = entry.path().strip_prefix(folder)
        {
            times.insert(path.to_owned(), files::modified(entry.path()));
        }
    }
    times
}
