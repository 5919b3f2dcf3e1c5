//! Cargo's own settings, from the `.cargo/config.toml` files that it reads.
//!
//! Stable cargo has no command that prints them.

use std::env;
use std::path::{Path, PathBuf};

use toml_edit::{DocumentMut, Item};

use crate::base::files;

/// How the names begin of the variables that change what cargo builds.
const BUILD_VARIABLES: [&str; 8] = [
    "CARGO_BUILD_",
    "CARGO_ENCODED_",
    "CARGO_INCREMENTAL",
    "CARGO_PROFILE_",
    "CARGO_TARGET_",
    "CARGO_UNSTABLE_",
    "RUSTC",
    "RUSTFLAGS",
];

/// Ends a chain of files that include each other.
const DEEPEST_INCLUDE: usize = 8;

pub struct CargoConfig {
    /// A later file overrides an earlier one.
    pub files: Vec<ConfigFile>,
    /// False if a file could not be read, or names a compiler whose version is not asked.
    is_understood: bool,
}

pub struct ConfigFile {
    /// The folder that its relative paths start from, which is the one that holds `.cargo`.
    pub base: PathBuf,
    pub document: DocumentMut,
}

impl CargoConfig {
    /// The settings of a cargo that runs in `folder`, and is given `extra_files` with `--config`.
    pub fn load(dir: &Path, extra_files: &[PathBuf]) -> Self {
        let mut paths: Vec<_> = dir.ancestors().filter_map(file_of).collect();
        if let Some(users_own) = users_file()
            && !paths.contains(&users_own)
        {
            paths.push(users_own);
        }
        paths.reverse();
        paths.extend_from_slice(extra_files);

        let mut config = Self { files: Vec::new(), is_understood: true };
        for path in paths {
            if config.add(&path, 0).is_none() {
                config.is_understood = false;
            }
        }
        config
    }

    /// Adds a file after those that it includes. `None` means that one of them is not understood.
    fn add(&mut self, path: &Path, depth: usize) -> Option<()> {
        // An included file may be optional. If it is not, cargo complains.
        let Some(text) = files::read_text(path).ok()? else { return Some(()) };
        let document: DocumentMut = text.parse().ok()?;
        let dir = path.parent()?;
        if let Some(includes) = document.get("include") {
            if depth == DEEPEST_INCLUDE {
                return None;
            }
            for include in includes.clone().into_value().ok()?.as_array()? {
                let path = include.as_inline_table().and_then(|table| table.get("path"));
                self.add(&dir.join(path.unwrap_or(include).as_str()?), depth + 1)?;
            }
        }
        self.is_understood &= item_at(&document, &["build", "rustc"]).is_none();
        self.files.push(ConfigFile { base: dir.parent().unwrap_or(dir).into(), document });
        Some(())
    }

    /// The fingerprint of the files, and of the variables that can stand in for them.
    ///
    /// It is `None` if a file is not understood.
    pub fn fingerprint(&self) -> Option<String> {
        let mut settings = Vec::new();
        for file in &self.files {
            settings.push(format!("{:?}{}", file.base, file.document));
        }
        let mut variables: Vec<_> = env::vars_os().collect();
        variables.sort();
        for (name, value) in variables {
            if BUILD_VARIABLES.iter().any(|start| name.to_string_lossy().starts_with(start)) {
                settings.push(format!("{name:?}={value:?}"));
            }
        }
        self.is_understood.then(|| files::fingerprint(settings))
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
pub fn file_of(dir: &Path) -> Option<PathBuf> {
    file_in(&dir.join(".cargo"))
}

/// The settings file that applies to all of the user's projects.
pub fn users_file() -> Option<PathBuf> {
    match env::var_os("CARGO_HOME") {
        Some(home) => file_in(Path::new(&home)),
        None => file_of(&env::home_dir()?),
    }
}

fn file_in(cargo_dir: &Path) -> Option<PathBuf> {
    // Where there are both, cargo reads the one with the older name.
    ["config", "config.toml"].map(|name| cargo_dir.join(name)).into_iter().find(|p| p.is_file())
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

/// The `Cargo.toml` in a folder. If it cannot be read, that is for cargo to complain about.
pub fn manifest_in(dir: &Path) -> Option<DocumentMut> {
    let Ok(Some(text)) = files::read_text(&dir.join("Cargo.toml")) else { return None };
    text.parse().ok()
}

/// Whether a folder holds tinsel's own package, where the launcher and the days share a manifest.
pub fn is_tinsel(dir: &Path) -> bool {
    let manifest = manifest_in(dir).unwrap_or_default();
    item_at(&manifest, &["package", "name"]).and_then(Item::as_str) == Some("tinsel")
}
