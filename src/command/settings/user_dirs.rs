//! The user's folders, and where other tools keep a token in them.

use std::env;
use std::path::PathBuf;

use super::from_environment;

pub fn home() -> Option<PathBuf> {
    set_on_windows("USERPROFILE").or_else(dirs::home_dir)
}

pub fn config() -> Option<PathBuf> {
    set_on_windows("APPDATA").or_else(dirs::config_dir)
}

pub fn cache() -> Option<PathBuf> {
    set_on_windows("LOCALAPPDATA").or_else(dirs::cache_dir)
}

/// On Windows `dirs` asks the system and reads no variable, so nothing could redirect it.
fn set_on_windows(variable: &str) -> Option<PathBuf> {
    if !cfg!(windows) {
        return None;
    }
    let dir = PathBuf::from(env::var_os(variable)?);
    if dir.is_absolute() { Some(dir) } else { None }
}

/// The folder in which the Python tool aocd keeps its token.
pub fn aocd() -> Option<PathBuf> {
    let set = from_environment("AOCD_CONFIG_DIR").or(from_environment("AOCD_DIR"));
    let dir = PathBuf::from(set.as_deref().unwrap_or("~/.config/aocd"));
    match dir.strip_prefix("~") {
        Ok(rest) => Some(home()?.join(rest)),
        Err(_) => Some(dir),
    }
}

/// The folder in which cargo-aoc keeps its token.
pub fn cargo_aoc() -> Option<PathBuf> {
    let dir = match env::consts::OS {
        "macos" => "com.github.gobanos.cargo-aoc",
        "windows" => r"gobanos\cargo-aoc\config",
        _ => "cargo-aoc",
    };
    Some(config()?.join(dir))
}
