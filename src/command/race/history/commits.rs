//! Finds the git commit of a raced version. Most versions are committed only after their race.

use std::collections::BTreeSet;
use std::path::Path;

use crate::base::files;
use crate::build::Program;
use crate::git;
use crate::project::init::CORE;
use crate::store::times::{Commit, History};

const BUILD_CONFIG_FILES: [&str; 5] =
    ["Cargo.toml", ".cargo/config.toml", ".cargo/config", "rust-toolchain.toml", "rust-toolchain"];

/// Returns the user's files that `program` was built from, except those that git ignores.
///
/// `days/main.rs` is excluded, because it changes with every new day.
pub fn source_files(program: &Program, root: &Path) -> Vec<String> {
    let mut paths = BTreeSet::from(BUILD_CONFIG_FILES.map(|name| root.join(name)));
    paths.extend(program.sources.keys().cloned());
    let mut sources = Vec::new();
    for path in paths.iter().filter(|path| path.is_file()) {
        if let Ok(path) = path.strip_prefix(root)
            && !path.starts_with(CORE)
            && path != "days/main.rs"
        {
            sources.push(path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"));
        }
    }
    let ignored = git::output_of(git::command(root, &["check-ignore", "--"]).args(&sources));
    let ignored = ignored.unwrap_or_default();
    sources.retain(|path| ignored.lines().all(|line| line != path));
    sources
}

pub fn blob_fingerprint(sources: &[String], root: &Path) -> Option<String> {
    let blob_ids = git::output_of(git::command(root, &["hash-object", "--"]).args(sources)).ok()?;
    Some(files::fingerprint(blob_ids.lines()))
}

/// Finds the latest commit that touched the day's files, and records it on the newest version with
/// the same contents, unless that version already has a commit.
pub fn attach_latest_commit(history: &mut History, root: &Path) -> Option<()> {
    let sources = &history.sources;
    let mut log = git::command(root, &["log", "-1", "--no-show-signature", "--format=%h %s", "--"]);
    let line = git::output_of(log.args(sources)).ok()?;
    let (id, subject) = line.split_once(' ')?;
    let objects = sources.iter().map(|path| format!("{id}:./{path}"));
    let blob_ids = git::output_of(git::command(root, &["rev-parse"]).args(objects)).ok()?;

    let blobs = Some(files::fingerprint(blob_ids.lines()));
    let version = history.versions.iter_mut().rfind(|version| version.blobs == blobs)?;
    version.commit.get_or_insert(Commit { id: id.to_owned(), subject: subject.to_owned() });
    Some(())
}
