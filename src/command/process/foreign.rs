//! The one place that sets the directory and the environment of other people's code.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use tempfile::TempDir;

use super::scratch;
use crate::settings::without_secrets;

/// Empty directories for one run, which must outlive the process.
pub struct Isolation {
    _scratch: TempDir,
}

/// Runs `command` in `dir`, or else in an empty directory, with no access to the user's tokens.
///
/// This prevents accidents. It is no sandbox against code that uses absolute paths.
pub fn isolate(command: &mut Command, dir: Option<&Path>) -> Result<Isolation> {
    let scratch = scratch::temp_dir()?;
    let dir = dir.unwrap_or(scratch.path());
    command.current_dir(dir).env("PWD", dir).env_remove("OLDPWD");
    // With the user's own directories, a script that uses aocd could submit in their name.
    for name in ["AOCD_DIR", "AOCD_CONFIG_DIR"] {
        command.env(name, scratch.path());
    }
    without_secrets(command);
    Ok(Isolation { _scratch: scratch })
}
