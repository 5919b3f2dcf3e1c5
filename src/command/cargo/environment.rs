//! Reproduces the environment that `cargo run` would give a worker.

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

/// The part of a worker's environment that comes from its build.
#[derive(Default, Deserialize, Serialize)]
pub struct BuildEnv {
    /// Variables set by the project's own build script.
    variables: Vec<(String, String)>,
    out_dir: Option<PathBuf>,
    /// Directories of the dynamic libraries that the build created or linked to.
    library_dirs: Vec<PathBuf>,
    /// The dynamic libraries that a later build may overwrite.
    libraries: Vec<PathBuf>,
}

pub fn for_worker(cargo: &Cargo, build_env: &BuildEnv) -> Environment {
    let mut environment = Environment::new();
    add_config_env(&mut environment, cargo);
    if let Some(package) = cargo.metadata.package_in(&cargo.root) {
        add_package_env(&mut environment, package);
    }
    if let Some(dir) = &build_env.out_dir {
        environment.insert("OUT_DIR".to_owned(), dir.into());
    }
    for (name, value) in &build_env.variables {
        environment.insert(name.clone(), value.into());
    }

    let mut dirs = build_env.library_dirs.clone();
    if !dirs.is_empty() {
        if let Some(inherited) = environment.remove(LIBRARY_PATH).or(env::var_os(LIBRARY_PATH)) {
            dirs.extend(env::split_paths(&inherited));
        } else if cfg!(target_os = "macos") {
            // The loader searches these by default, but only if the variable is unset.
            dirs.extend(env::home_dir().map(|home| home.join("lib")));
            dirs.extend(["/usr/local/lib", "/usr/lib"].map(PathBuf::from));
        }
        if let Ok(joined) = env::join_paths(dirs) {
            environment.insert(LIBRARY_PATH.to_owned(), joined);
        }
    }
    environment
}

/// Applies the `[env]` tables of cargo's config.
fn add_config_env(environment: &mut Environment, cargo: &Cargo) {
    for file in &cargo.user.config.files {
        for (name, setting) in entries_at(&file.document, &["env"]) {
            let is_set = |option| setting.get(option).and_then(Item::as_bool) == Some(true);
            let Some(value) = setting.get("value").unwrap_or(setting).as_str() else { continue };
            if env::var_os(name).is_some() && !is_set("force") {
                environment.remove(name);
            } else if is_set("relative") {
                environment.insert(name.to_owned(), file.base_dir.join(value).into());
            } else {
                environment.insert(name.to_owned(), value.into());
            }
        }
    }
}

fn add_package_env(environment: &mut Environment, package: &Package) {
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

impl BuildEnv {
    pub fn of(cargo: &Cargo, compilation: &Compilation) -> Self {
        let mut build_env = Self::default();
        let own_package = compilation.worker.as_ref().map(|worker| &worker.package_id);
        for script in &compilation.scripts {
            if Some(&script.package_id) == own_package {
                build_env.out_dir = Some(script.out_dir.clone());
                build_env.variables.clone_from(&script.env);
            }
            for linked in &script.linked_paths {
                // A path may be prefixed with its kind, as in `native=/usr/lib`.
                let dir = Path::new(linked.split_once('=').map_or(&**linked, |(_, path)| path));
                // Like cargo, skip system directories, which could shadow other libraries.
                if dir.starts_with(&cargo.metadata.target_directory)
                    || dir.starts_with(&script.out_dir)
                {
                    build_env.library_dirs.push(dir.to_owned());
                    build_env.libraries.extend(files::list(dir).into_iter().map(|(_, path)| path));
                }
            }
        }

        let mut needs_dynamic_std = prefers_dynamic(cargo);
        for library in compilation.libraries.iter().filter(|library| library.is_dylib()) {
            for file in &library.filenames {
                build_env.library_dirs.extend(file.parent().map(Path::to_owned));
                build_env.libraries.push(file.clone());
            }
            needs_dynamic_std = true;
        }
        if needs_dynamic_std {
            let dir = cargo.context.rustc_output(&["--print=target-libdir"]);
            build_env.library_dirs.extend(dir.map(PathBuf::from));
        }
        build_env.libraries.retain(|path| path.extension() == Some(DLL_EXTENSION.as_ref()));
        build_env
    }

    /// Returns the build outputs that the worker may load at run time.
    pub fn runtime_files(&self) -> Vec<PathBuf> {
        self.libraries.iter().chain(&self.out_dir).cloned().collect()
    }
}

fn prefers_dynamic(cargo: &Cargo) -> bool {
    let mut flags = String::new();
    for list in cargo.user.config.rustflags() {
        flags += &list.value.to_string();
    }
    for (name, value) in env::vars_os() {
        if name.to_string_lossy().ends_with("RUSTFLAGS") {
            flags += &value.to_string_lossy();
        }
    }
    flags.contains("prefer-dynamic")
}
