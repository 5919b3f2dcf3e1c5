//! Locates the user's home, config and cache directories, and those of other Advent of Code tools.

use std::env;
use std::path::PathBuf;

use super::env_var;

pub fn home() -> Option<PathBuf> {
    windows_override("USERPROFILE").or_else(dirs::home_dir)
}

pub fn config() -> Option<PathBuf> {
    windows_override("APPDATA").or_else(dirs::config_dir)
}

pub fn cache() -> Option<PathBuf> {
    windows_override("LOCALAPPDATA").or_else(dirs::cache_dir)
}

/// Reads a directory from `variable` on Windows, where the `dirs` crate ignores the environment.
fn windows_override(variable: &str) -> Option<PathBuf> {
    if !cfg!(windows) {
        return None;
    }
    let dir = PathBuf::from(env::var_os(variable)?);
    if dir.is_absolute() { Some(dir) } else { None }
}

/// The directory where the Python tool aocd stores its token.
pub fn aocd() -> Option<PathBuf> {
    let configured = env_var("AOCD_CONFIG_DIR").or(env_var("AOCD_DIR"));
    let dir = PathBuf::from(configured.as_deref().unwrap_or("~/.config/aocd"));
    match dir.strip_prefix("~") {
        Ok(rest) => Some(home()?.join(rest)),
        Err(_) => Some(dir),
    }
}

pub fn cargo_aoc() -> Option<PathBuf> {
    let dir = match env::consts::OS {
        "macos" => "com.github.gobanos.cargo-aoc",
        "windows" => r"gobanos\cargo-aoc\config",
        _ => "cargo-aoc",
    };
    Some(config()?.join(dir))
}
