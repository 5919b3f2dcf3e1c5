//! Lists directories, skipping hidden and unreadable entries.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// Returns the name and path of each entry in `dir`, sorted by name.
pub fn list(dir: &Path) -> Vec<(String, PathBuf)> {
    let Ok(entries) = fs::read_dir(dir) else { return Vec::new() };
    let mut visible = Vec::new();
    for entry in entries.flatten() {
        let path = entry.path();
        if !is_hidden(&path) {
            visible.push((entry.file_name().to_string_lossy().into_owned(), path));
        }
    }
    visible.sort();
    visible
}

/// Returns the paths up to `max_depth` levels below `root`, sorted, with parents first.
///
/// A directory that fails `is_wanted` is not entered. Symlinks are followed, except for cycles.
/// Broken symlinks are included so that the caller can report them.
pub fn walk(root: &Path, max_depth: usize, is_wanted: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let is_listed = |path: &Path| !is_hidden(path) && is_wanted(path);
    let tree = WalkDir::new(root).min_depth(1).max_depth(max_depth).follow_links(true);
    let mut paths = Vec::new();
    for entry in tree.sort_by_file_name().into_iter().filter_entry(|entry| is_listed(entry.path()))
    {
        match entry {
            Ok(entry) => paths.push(entry.into_path()),
            // `walkdir` reports a broken symlink as an error, which bypasses the filter.
            Err(error) => {
                if let Some(path) = error.path()
                    && path != root
                    && is_broken_link(path)
                    && is_listed(path)
                {
                    paths.push(path.to_owned());
                }
            }
        }
    }
    paths
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().unwrap_or_default().to_string_lossy().starts_with('.')
}

fn is_broken_link(path: &Path) -> bool {
    path.is_symlink() && !path.exists()
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;
    use crate::base::files::write;

    #[test]
    fn walk_follows_links_lists_broken_ones_and_skips_hidden_files() {
        // The temporary directory's own name starts with a dot, which must not hide its contents.
        let dir = tempfile::tempdir().unwrap();
        let root = dir.path();
        for file in ["a/b/too-deep", "a/file", ".hidden/file", "unwanted/file"] {
            write(&root.join(file), "").unwrap();
        }
        symlink("a/b", root.join("link")).unwrap();
        symlink("..", root.join("a/circle")).unwrap();
        symlink("nowhere", root.join("broken")).unwrap();
        symlink("nowhere", root.join(".#lock.rs")).unwrap();

        let found = walk(root, 2, |path| !path.ends_with("unwanted"));
        let expected = ["a", "a/b", "a/file", "broken", "link", "link/too-deep"];
        assert_eq!(found, expected.map(|path| root.join(path)));
        assert!(walk(&root.join("broken"), 2, |_| true).is_empty());
    }
}
