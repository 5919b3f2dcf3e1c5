//! Checks out a commit, with its submodules, into a separate directory.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::base::files::shown;
use crate::git;

/// Checks out `commit` into `copy`, using `index` as a scratch index file for git. Returns the
/// tracked paths, relative to `repo`.
pub fn write(repo: &Path, commit: &str, copy: &Path, index: &Path) -> Result<Vec<PathBuf>> {
    let run = |args: &[&str]| git::output_of(git::command(repo, args).env("GIT_INDEX_FILE", index));
    run(&["read-tree", commit])?;
    run(&["checkout-index", "--all", &format!("--prefix={}/", copy.display())])?;
    run(&["update-index", "-q", "--refresh"])?;
    let changed = run(&["diff-files", "--name-only", "-z"])?;
    let changed: BTreeSet<_> = changed.split_terminator('\0').collect();

    let mut paths = Vec::new();
    for line in run(&["ls-files", "--stage", "-z"])?.split_terminator('\0') {
        let (fields, name) = line.split_once('\t').context("cannot parse `git ls-files` output")?;
        let (original, exported) = (repo.join(name), copy.join(name));
        match fields.split(' ').collect::<Vec<_>>()[..] {
            // Mode 160000 is a submodule, which is skipped if it was never fetched.
            ["160000", submodule_commit, _] if original.join(".git").exists() => {
                let submodule_paths = write(&original, submodule_commit, &exported, index)
                    .with_context(|| format!("cannot read the submodule {name}"))?;
                paths.extend(submodule_paths.iter().map(|path| Path::new(name).join(path)));
            }
            // These modes are regular files.
            ["100644" | "100755", ..] if !changed.contains(name) => {
                copy_from_work_tree(&original, &exported)
                    .with_context(|| format!("cannot write {}", shown(&exported)))?;
            }
            _ => {}
        }
        paths.push(name.into());
    }
    Ok(paths)
}

/// Copies an unchanged file from the work tree, keeping its modification time. Git's version may
/// have different line endings, and a new time would make cargo recompile it for every commit.
fn copy_from_work_tree(original: &Path, copy: &Path) -> io::Result<()> {
    let modified = original.metadata()?.modified()?;
    fs::write(copy, fs::read(original)?)?;
    File::options().write(true).open(copy)?.set_modified(modified)
}
