//! Sets the working directory and environment that other people's code always runs with.

use std::env;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use tempfile::TempDir;

use super::scratch;
use crate::settings::without_secrets;

/// Sets `command` to run in `dir`, or else in an empty directory, without the user's tokens. The
/// returned directory must outlive the process.
///
/// This prevents accidents, but is not a sandbox: code can still use absolute paths.
pub fn isolate(command: &mut Command, dir: Option<&Path>) -> Result<TempDir> {
    let scratch = scratch::temp_dir()?;
    let dir = dir.unwrap_or(scratch.path());
    command.current_dir(dir).env("PWD", dir).env_remove("OLDPWD");
    // Hide the config of the Python library aocd, or a script could submit with the token in it.
    for name in ["AOCD_DIR", "AOCD_CONFIG_DIR"] {
        command.env(name, scratch.path());
    }
    // On Windows, Python otherwise writes to a pipe in the ANSI code page, and crashes on `█`.
    if env::var_os("PYTHONUTF8").is_none() {
        command.env("PYTHONUTF8", "1");
    }
    without_secrets(command);
    Ok(scratch)
}
