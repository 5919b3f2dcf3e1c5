//! Runs git commands.

use std::env;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::settings::without_secrets;

pub fn command(dir: &Path, args: &[&str]) -> Command {
    let mut git = Command::new("git");
    without_secrets(&mut git).current_dir(dir).args(args).stdin(Stdio::null());
    // Git sets these for hooks, but they are only valid in the hook's initial directory.
    git.env_remove("GIT_INDEX_FILE");
    let is_absolute = |name| env::var_os(name).is_some_and(|path| Path::new(&path).is_absolute());
    if !(is_absolute("GIT_DIR") && is_absolute("GIT_WORK_TREE")) {
        git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
    }
    git
}

/// Runs the command and returns its stdout without trailing newlines.
pub fn output_of(git: &mut Command) -> Result<String> {
    let output = git.output().context("cannot run git")?;
    ensure!(output.status.success(), "git: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches(['\r', '\n']).to_owned())
}

pub fn run(dir: &Path, args: &[&str]) -> Result<String> {
    output_of(&mut command(dir, args))
}

/// Returns false if git is missing or `path` is outside a repository.
pub fn is_ignored(path: &Path) -> bool {
    let dir = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
    // Disable fsmonitor, which lets the repository's config run an arbitrary program.
    let mut git = command(dir, &["-c", "core.fsmonitor=false", "check-ignore", "--quiet", "--"]);
    output_of(git.arg(path)).is_ok()
}
