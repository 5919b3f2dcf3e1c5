//! Cargo's own settings, from the `.cargo/config.toml` files that it reads.
//!
//! Stable cargo has no command that prints them. A file that cannot be read is skipped here,
//! because cargo has the better complaint about it.

use std::env;
use std::path::{Path, PathBuf};

use toml_edit::{DocumentMut, Item};

use crate::base::files;

/// Ends a chain of files that include each other.
const DEEPEST_INCLUDE: usize = 8;

pub struct CargoConfig {
    /// A later file overrides an earlier one.
    pub files: Vec<ConfigFile>,
}

pub struct ConfigFile {
    /// The folder that its relative paths start from, which is the one that holds `.cargo`.
    pub base: PathBuf,
    pub document: DocumentMut,
}

impl CargoConfig {
    /// The settings of a cargo that runs in `folder`, and is given `extra_files` with `--config`.
    pub fn load(folder: &Path, extra_files: &[PathBuf]) -> Self {
        let mut paths: Vec<_> = folder.ancestors().filter_map(file_of).collect();
        if let Some(users_own) = users_file()
            && !paths.contains(&users_own)
        {
            paths.push(users_own);
        }
        paths.reverse();
        paths.extend_from_slice(extra_files);

        let mut config = Self { files: Vec::new() };
        for path in paths {
            config.add(&path, 0);
        }
        config
    }

    fn add(&mut self, path: &Path, depth: usize) {
        let Ok(Some(text)) = files::read_text(path) else { return };
        let Ok(document) = text.parse::<DocumentMut>() else { return };
        let folder = path.parent().unwrap_or(path);
        if depth < DEEPEST_INCLUDE
            && let Some(includes) = document.get("include").and_then(Item::as_array)
        {
            for include in includes {
                let path = include.as_inline_table().and_then(|table| table.get("path"));
                if let Some(path) = path.unwrap_or(include).as_str() {
                    self.add(&folder.join(path), depth + 1);
                }
            }
        }
        self.files.push(ConfigFile { base: folder.parent().unwrap_or(folder).into(), document });
    }

    /// The target folder, if the environment or a file names one.
    pub fn target_folder(&self) -> Option<PathBuf> {
        for name in ["CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR"] {
            if let Some(folder) = env::var_os(name) {
                return std::path::absolute(folder).ok();
            }
        }
        for file in self.files.iter().rev() {
            if let Some(folder) = item_at(&file.document, &["build", "target-dir"]) {
                return Some(file.base.join(folder.as_str()?));
            }
        }
        None
    }

    /// Each list of flags for the compiler that the files hold, in order of rising precedence.
    pub fn rustflags(&self) -> Vec<Rustflags<'_>> {
        let mut lists = Vec::new();
        for ConfigFile { document, .. } in &self.files {
            if let Some(value) = item_at(document, &["build", "rustflags"]) {
                lists.push(Rustflags { key: "build.rustflags".to_owned(), value });
            }
            for (target, table) in entries_at(document, &["target"]) {
                if let Some(value) = table.get("rustflags") {
                    lists.push(Rustflags { key: format!("target.{target:?}.rustflags"), value });
                }
            }
        }
        lists
    }
}

pub struct Rustflags<'a> {
    /// Its name as `--config` takes it.
    pub key: String,
    /// An array of flags, or one string of them.
    pub value: &'a Item,
}

/// The settings file that applies to `folder` and to all folders below it, if it has one.
pub fn file_of(folder: &Path) -> Option<PathBuf> {
    file_in(&folder.join(".cargo"))
}

/// The settings file that applies to all of the user's projects.
pub fn users_file() -> Option<PathBuf> {
    match env::var_os("CARGO_HOME") {
        Some(home) => file_in(Path::new(&home)),
        None => file_of(&env::home_dir()?),
    }
}

fn file_in(cargo_folder: &Path) -> Option<PathBuf> {
    // Where there are both, cargo reads the one with the older name.
    ["config", "config.toml"].map(|name| cargo_folder.join(name)).into_iter().find(|p| p.is_file())
}

/// The value under a dotted key, such as `build.target-dir`.
pub fn item_at<'a>(document: &'a DocumentMut, keys: &[&str]) -> Option<&'a Item> {
    let mut item = document.as_item();
    for key in keys {
        item = item.get(key)?;
    }
    Some(item)
}

/// The names and values in the table under a dotted key. A missing table has none.
pub fn entries_at<'a>(document: &'a DocumentMut, keys: &[&str]) -> Vec<(&'a str, &'a Item)> {
    match item_at(document, keys).and_then(Item::as_table_like) {
        Some(table) => table.iter().collect(),
        None => Vec::new(),
    }
}
