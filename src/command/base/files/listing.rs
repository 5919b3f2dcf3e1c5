//! What lies in a folder. Hidden entries are left out, and so is all that cannot be listed.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// The name and the path of each entry of a folder, sorted by name.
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

/// The files and folders at most `deepest` levels below `top`, sorted, each folder
/// before its content.
///
/// A path that fails `is_wanted` is left out with all that it holds. Links are followed, but not
/// round a circle. A broken link is listed, so that whoever reads it can name it.
pub fn walk(top: &Path, deepest: usize, is_wanted: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let is_listed = |path: &Path| !is_hidden(path) && is_wanted(path);
    let tree = WalkDir::new(top).min_depth(1).max_depth(deepest).follow_links(true);
    let mut paths = Vec::new();
    for entry in tree.sort_by_file_name().into_iter().filter_entry(|entry| is_listed(entry.path()))
    {
        match entry {
            Ok(entry) => paths.push(entry.into_path()),
            // A broken link comes as an error, and errors do not go through the filter.
            Err(error) => {
                if let Some(path) = error.path()
                    && path != top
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
    fn a_walk_follows_links_and_lists_broken_ones_but_nothing_hidden() {
        // The name of a temporary folder starts with a dot, which must not hide its content.
        let dir = tempfile::tempdir().unwrap();
        let top = dir.path();
        for file in ["a/b/too-deep", "a/file", ".hidden/file", "unwanted/file"] {
            write(&top.join(file), "").unwrap();
        }
        symlink("a/b", top.join("link")).unwrap();
        symlink("..", top.join("a/circle")).unwrap();
        symlink("nowhere", top.join("broken")).unwrap();
        symlink("nowhere", top.join(".#lock.rs")).unwrap();

        let found = walk(top, 2, |path| !path.ends_with("unwanted"));
        let expected = ["a", "a/b", "a/file", "broken", "link", "link/too-deep"];
        assert_eq!(found, expected.map(|path| top.join(path)));
        assert!(walk(&top.join("broken"), 2, |_| true).is_empty());
    }
}
