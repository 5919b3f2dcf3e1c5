//! The variables that `cargo run` would set for a worker.

use std::collections::BTreeMap;
use std::env::{self, consts::DLL_EXTENSION};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use toml_edit::Item;

use super::Cargo;
use super::config::entries_at;
use super::messages::Compilation;
use super::metadata::Package;
use crate::base::files;
use crate::base::system::LIBRARY_PATH;

pub type Environment = BTreeMap<String, OsString>;

/// What a build adds to the environment of its worker.
#[derive(Default, Deserialize, Serialize)]
pub struct Additions {
    /// What the project's own build script has set.
    variables: Vec<(String, String)>,
    out_dir: Option<PathBuf>,
    /// The folders of the dynamic libraries that the build made or linked to.
    library_dirs: Vec<PathBuf>,
    /// Those of the libraries that a later build may replace.
    libraries: Vec<PathBuf>,
}

pub fn of_worker(cargo: &Cargo, additions: &Additions) -> Environment {
    let mut environment = Environment::new();
    add_settings(&mut environment, cargo);
    if let Some(package) = cargo.metadata.package_in(&cargo.root) {
        add_package(&mut environment, package);
    }
    if let Some(dir) = &additions.out_dir {
        environment.insert("OUT_DIR".to_owned(), dir.into());
    }
    for (name, value) in &additions.variables {
        environment.insert(name.clone(), value.into());
    }

    let mut dirs = additions.library_dirs.clone();
    if !dirs.is_empty() {
        if let Some(inherited) = environment.remove(LIBRARY_PATH).or(env::var_os(LIBRARY_PATH)) {
            dirs.extend(env::split_paths(&inherited));
        } else if cfg!(target_os = "macos") {
            // The loader looks in these only while the variable is not set.
            dirs.extend(env::home_dir().map(|home| home.join("lib")));
            dirs.extend(["/usr/local/lib", "/usr/lib"].map(PathBuf::from));
        }
        if let Ok(joined) = env::join_paths(dirs) {
            environment.insert(LIBRARY_PATH.to_owned(), joined);
        }
    }
    environment
}

/// The `[env]` tables of cargo's settings.
fn add_settings(environment: &mut Environment, cargo: &Cargo) {
    for file in &cargo.users.config.files {
        for (name, setting) in entries_at(&file.document, &["env"]) {
            let is_set = |option| setting.get(option).and_then(Item::as_bool) == Some(true);
            let Some(value) = setting.get("value").unwrap_or(setting).as_str() else { continue };
            if env::var_os(name).is_some() && !is_set("force") {
                environment.remove(name);
            } else if is_set("relative") {
                environment.insert(name.to_owned(), file.base.join(value).into());
            } else {
                environment.insert(name.to_owned(), value.into());
            }
        }
    }
}

fn add_package(environment: &mut Environment, package: &Package) {
    let manifest = &package.manifest_path;
    environment
        .insert("CARGO_MANIFEST_DIR".to_owned(), manifest.parent().unwrap_or(manifest).into());
    environment.insert("CARGO_MANIFEST_PATH".to_owned(), manifest.into());

    let without_build = package.version.split('+').next().unwrap_or_default();
    let (numbers, pre_release) = without_build.split_once('-').unwrap_or((without_build, ""));
    let mut numbers = numbers.split('.');
    for (key, value) in [
        ("NAME", Some(package.name.as_str())),
        ("VERSION", Some(&package.version)),
        ("VERSION_MAJOR", numbers.next()),
        ("VERSION_MINOR", numbers.next()),
        ("VERSION_PATCH", numbers.next()),
        ("VERSION_PRE", Some(pre_release)),
        ("AUTHORS", Some(&package.authors.join(":"))),
        ("DESCRIPTION", package.description.as_deref()),
        ("HOMEPAGE", package.homepage.as_deref()),
        ("REPOSITORY", package.repository.as_deref()),
        ("LICENSE", package.license.as_deref()),
        ("LICENSE_FILE", package.license_file.as_deref()),
        ("RUST_VERSION", package.rust_version.as_deref()),
        ("README", package.readme.as_deref()),
    ] {
        environment.insert(format!("CARGO_PKG_{key}"), value.unwrap_or_default().into());
    }
}

impl Additions {
    pub fn of(cargo: &Cargo, compilation: &Compilation) -> Self {
        let mut additions = Self::default();
        let own_package = compilation.worker.as_ref().map(|worker| &worker.package_id);
        for script in &compilation.scripts {
            if Some(&script.package_id) == own_package {
                additions.out_dir = Some(script.out_dir.clone());
                additions.variables.clone_from(&script.env);
            }
            for linked in &script.linked_paths {
                // A path may have its kind in front, as in `native=/usr/lib`.
                let dir = Path::new(linked.split_once('=').map_or(&**linked, |(_, path)| path));
                // Cargo leaves the system's folders out too, where they could hide other libraries.
                if dir.starts_with(&cargo.metadata.target_directory)
                    || dir.starts_with(&script.out_dir)
                {
                    additions.library_dirs.push(dir.to_owned());
                    additions.libraries.extend(files::list(dir).into_iter().map(|it| it.1));
                }
            }
        }

        let mut needs_dynamic_std = prefers_dynamic(cargo);
        for library in compilation.libraries.iter().filter(|library| library.is_dylib()) {
            for file in &library.filenames {
                additions.library_dirs.extend(file.parent().map(Path::to_owned));
                additions.libraries.push(file.clone());
            }
            needs_dynamic_std = true;
        }
        if needs_dynamic_std {
            let dir = cargo.context.ask_rustc(&["--print=target-libdir"]);
            additions.library_dirs.extend(dir.map(PathBuf::from));
        }
        additions.libraries.retain(|path| path.extension() == Some(DLL_EXTENSION.as_ref()));
        additions
    }

    /// What the build made that the worker may load as it runs.
    pub fn files_loaded(&self) -> Vec<PathBuf> {
        self.libraries.iter().chain(&self.out_dir).cloned().collect()
    }
}

fn prefers_dynamic(cargo: &Cargo) -> bool {
    let mut flags = String::new();
    for list in cargo.users.config.rustflags() {
        flags += &list.value.to_string();
    }
    for (name, value) in env::vars_os() {
        if name.to_string_lossy().ends_with("RUSTFLAGS") {
            flags += &value.to_string_lossy();
        }
    }
    flags.contains("prefer-dynamic")
}
