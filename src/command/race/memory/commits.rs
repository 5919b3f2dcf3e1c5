//! Which commit holds a version. Most versions are raced first, and committed afterwards.

use std::collections::BTreeSet;
use std::path::Path;

use crate::base::files;
use crate::build::Program;
use crate::git;
use crate::project::init::CORE;
use crate::store::times::{Commit, History};

const SETTINGS: [&str; 5] =
    ["Cargo.toml", ".cargo/config.toml", ".cargo/config", "rust-toolchain.toml", "rust-toolchain"];

/// The user's files that a program was built from, but for those that git ignores.
///
/// The list of days is left out, because it changes with every new day.
pub fn sources_of(program: &Program, root: &Path) -> Vec<String> {
    let mut paths = BTreeSet::from(SETTINGS.map(|name| root.join(name)));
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

/// The fingerprint of the names that git would give these files if they were committed now.
pub fn blobs_of(sources: &[String], root: &Path) -> Option<String> {
    let names = git::output_of(git::command(root, &["hash-object", "--"]).args(sources)).ok()?;
    Some(files::fingerprint(names.lines()))
}

/// Gives the last commit of the day's files to the newest version that it holds, if that has none.
pub fn attach_latest(history: &mut History, root: &Path) -> Option<()> {
    let sources = &history.sources;
    let mut log = git::command(root, &["log", "-1", "--no-show-signature", "--format=%h %s", "--"]);
    let line = git::output_of(log.args(sources)).ok()?;
    let (id, subject) = line.split_once(' ')?;
    let objects = sources.iter().map(|path| format!("{id}:./{path}"));
    let names = git::output_of(git::command(root, &["rev-parse"]).args(objects)).ok()?;

    let blobs = Some(files::fingerprint(names.lines()));
    let version = history.versions.iter_mut().rfind(|version| version.blobs == blobs)?;
    version.commit.get_or_insert(Commit { id: id.to_owned(), subject: subject.to_owned() });
    Some(())
}
