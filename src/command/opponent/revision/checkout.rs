//! Writes the files of a commit into a folder, as they would be in the user's work tree.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::base::files::shown;
use crate::git;

/// `top` is the work tree's top folder, and `index` is a scratch file for git.
///
/// It gives the paths of the files, from the top.
pub fn write(top: &Path, commit: &str, copy: &Path, index: &Path) -> Result<Vec<PathBuf>> {
    let run = |args: &[&str]| git::output_of(git::command(top, args).env("GIT_INDEX_FILE", index));
    run(&["read-tree", commit])?;
    run(&["checkout-index", "--all", &format!("--prefix={}/", copy.display())])?;
    run(&["update-index", "-q", "--refresh"])?;
    let changed = run(&["diff-files", "--name-only", "-z"])?;
    let changed: BTreeSet<_> = changed.split_terminator('\0').collect();

    let mut paths = Vec::new();
    for entry in run(&["ls-files", "--stage", "-z"])?.split_terminator('\0') {
        let (facts, name) = entry.split_once('\t').context("git lists its files in a new way")?;
        let (today, then) = (top.join(name), copy.join(name));
        match facts.split(' ').collect::<Vec<_>>()[..] {
            // A submodule that was never fetched has no files to give.
            ["160000", commit, _] if today.join(".git").exists() => {
                let inner = write(&today, commit, &then, index)
                    .with_context(|| format!("cannot read the submodule {name}"))?;
                paths.extend(inner.iter().map(|path| Path::new(name).join(path)));
            }
            ["100644" | "100755", ..] if !changed.contains(name) => {
                take_todays(&today, &then)
                    .with_context(|| format!("cannot write {}", shown(&then)))?;
            }
            _ => {}
        }
        paths.push(name.into());
    }
    Ok(paths)
}

/// Git may give an unchanged file other line ends than it has, and a new time would make cargo
/// compile it again for each commit.
fn take_todays(today: &Path, copy: &Path) -> io::Result<()> {
    let modified = today.metadata()?.modified()?;
    fs::write(copy, fs::read(today)?)?;
    File::options().write(true).open(copy)?.set_modified(modified)
}
