//! Computes fingerprints (hashes) of files and directories.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

pub type FileFingerprints = BTreeMap<PathBuf, String>;

/// Returns the first 128 bits of the SHA-256 of `pieces`, in hex.
pub fn fingerprint<T: AsRef<[u8]>>(pieces: impl IntoIterator<Item = T>) -> String {
    let mut digest = ring::digest::Context::new(&ring::digest::SHA256);
    for piece in pieces {
        digest.update(piece.as_ref());
    }
    let mut hex = String::new();
    for byte in &digest.finish().as_ref()[..16] {
        hex += &format!("{byte:02x}");
    }
    hex
}

/// Returns the fingerprint of a file or directory, or an empty string if it cannot be read.
pub fn fingerprint_path(path: &Path) -> String {
    if path.is_dir() {
        let files = files_in(path).into_iter();
        return fingerprint(files.map(|file| format!("{file:?}{}", fingerprint_path(&file))));
    }
    if !path.is_file() {
        return String::new();
    }
    fs::read(path).map(|bytes| fingerprint([bytes])).unwrap_or_default()
}

/// Whether `path` is `.git`, or a directory tagged as a cache, such as cargo's `target`.
pub fn is_git_or_cache_dir(path: &Path) -> bool {
    path.ends_with(".git") || path.join("CACHEDIR.TAG").exists()
}

/// Returns `path` if it is a file, or else all files below it, skipping `.git` and caches.
pub fn files_in(path: &Path) -> Vec<PathBuf> {
    let tree = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in tree.filter_entry(|entry| !is_git_or_cache_dir(entry.path())).flatten() {
        if entry.file_type().is_file() {
            files.push(entry.into_path());
        }
    }
    files
}
