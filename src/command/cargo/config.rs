//! Reads cargo's `.cargo/config.toml` files, which stable cargo has no command to print.

use std::env;
use std::path::{Path, PathBuf};

use toml_edit::{DocumentMut, Item};

use crate::base::files;

/// Prefixes of the environment variables that affect what cargo builds.
const BUILD_ENV_PREFIXES: [&str; 8] = [
    "CARGO_BUILD_",
    "CARGO_ENCODED_",
    "CARGO_INCREMENTAL",
    "CARGO_PROFILE_",
    "CARGO_TARGET_",
    "CARGO_UNSTABLE_",
    "RUSTC",
    "RUSTFLAGS",
];

/// Guards against config files that include each other.
const MAX_INCLUDE_DEPTH: usize = 8;

pub struct CargoConfig {
    /// A later file overrides an earlier one.
    pub files: Vec<ConfigFile>,
    /// False if a file could not be read, or sets `build.rustc`, whose version is not checked.
    is_fully_known: bool,
}

pub struct ConfigFile {
    /// The base of relative paths: the directory that contains `.cargo`.
    pub base_dir: PathBuf,
    pub document: DocumentMut,
}

impl CargoConfig {
    /// Loads the config that cargo would use in `dir`, with `extra_files` passed as `--config`.
    pub fn load(dir: &Path, extra_files: &[PathBuf]) -> Self {
        let mut paths: Vec<_> = dir.ancestors().filter_map(project_config_file).collect();
        if let Some(user_config) = user_config_file()
            && !paths.contains(&user_config)
        {
            paths.push(user_config);
        }
        paths.reverse();
        paths.extend_from_slice(extra_files);

        let mut config = Self { files: Vec::new(), is_fully_known: true };
        for path in paths {
            if config.add(&path, 0).is_none() {
                config.is_fully_known = false;
            }
        }
        config
    }

    /// Adds a file after its includes. Returns `None` if any of them cannot be parsed.
    fn add(&mut self, path: &Path, depth: usize) -> Option<()> {
        // An include may be optional. If it isn't, cargo reports the missing file.
        let Some(text) = files::read_text(path).ok()? else { return Some(()) };
        let document: DocumentMut = text.parse().ok()?;
        let dir = path.parent()?;
        if let Some(includes) = document.get("include") {
            if depth == MAX_INCLUDE_DEPTH {
                return None;
            }
            for include in includes.clone().into_value().ok()?.as_array()? {
                let path = include.as_inline_table().and_then(|table| table.get("path"));
                self.add(&dir.join(path.unwrap_or(include).as_str()?), depth + 1)?;
            }
        }
        self.is_fully_known &= item_at(&document, &["build", "rustc"]).is_none();
        self.files.push(ConfigFile { base_dir: dir.parent().unwrap_or(dir).into(), document });
        Some(())
    }

    /// Hashes the files and the variables that override them. `None` unless `is_fully_known`.
    pub fn fingerprint(&self) -> Option<String> {
        let mut settings = Vec::new();
        for file in &self.files {
            settings.push(format!("{:?}{}", file.base_dir, file.document));
        }
        let mut variables: Vec<_> = env::vars_os().collect();
        variables.sort();
        for (name, value) in variables {
            if BUILD_ENV_PREFIXES.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
                settings.push(format!("{name:?}={value:?}"));
            }
        }
        self.is_fully_known.then(|| files::fingerprint(settings))
    }

    /// Returns every `rustflags` setting in the files, lowest precedence first.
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
    /// The dotted key, as `--config` accepts it.
    pub key: String,
    /// An array of flags, or one string of them.
    pub value: &'a Item,
}

/// Returns the config file in `dir/.cargo`, if any.
pub fn project_config_file(dir: &Path) -> Option<PathBuf> {
    config_file_in(&dir.join(".cargo"))
}

pub fn user_config_file() -> Option<PathBuf> {
    match env::var_os("CARGO_HOME") {
        Some(home) => config_file_in(Path::new(&home)),
        None => project_config_file(&env::home_dir()?),
    }
}

fn config_file_in(cargo_dir: &Path) -> Option<PathBuf> {
    // If both exist, cargo reads the one without an extension.
    let paths = ["config", "config.toml"].map(|name| cargo_dir.join(name));
    paths.into_iter().find(|path| path.is_file())
}

/// Returns the value at a dotted key, such as `build.target-dir`.
pub fn item_at<'a>(document: &'a DocumentMut, keys: &[&str]) -> Option<&'a Item> {
    let mut item = document.as_item();
    for key in keys {
        item = item.get(key)?;
    }
    Some(item)
}

/// Returns the entries of the table at a dotted key, or nothing if the table is missing.
pub fn entries_at<'a>(document: &'a DocumentMut, keys: &[&str]) -> Vec<(&'a str, &'a Item)> {
    match item_at(document, keys).and_then(Item::as_table_like) {
        Some(table) => table.iter().collect(),
        None => Vec::new(),
    }
}

/// Parses `dir/Cargo.toml`. Errors are left for cargo to report.
pub fn manifest_in(dir: &Path) -> Option<DocumentMut> {
    let Ok(Some(text)) = files::read_text(&dir.join("Cargo.toml")) else { return None };
    text.parse().ok()
}

/// Whether `dir` is tinsel's own package, where the launcher and the days share a manifest.
pub fn is_tinsel(dir: &Path) -> bool {
    let manifest = manifest_in(dir).unwrap_or_default();
    item_at(&manifest, &["package", "name"]).and_then(Item::as_str) == Some("tinsel")
}
