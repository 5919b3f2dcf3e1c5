//! The variables that `cargo run` would set for a worker.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use toml_edit::{DocumentMut, Item, Value};

use super::cargo::Cargo;
use super::config::{entries_at, item_at};
use super::manifest_in;
use super::messages::Compilation;
use crate::base::system::LIBRARY_PATH;

pub type Environment = BTreeMap<String, OsString>;

/// The keys of `[package]` that cargo passes on, each as `CARGO_PKG_KEY`.
const PACKAGE_KEYS: [&str; 10] = [
    "name",
    "version",
    "authors",
    "description",
    "homepage",
    "repository",
    "license",
    "license-file",
    "rust-version",
    "readme",
];

pub fn of_worker(cargo: &Cargo, compilation: &Compilation) -> Environment {
    let mut environment = Environment::new();
    add_settings(&mut environment, cargo);
    add_package(&mut environment, cargo);

    let own_package = compilation.worker.as_ref().map(|worker| &worker.package_id);
    for script in &compilation.scripts {
        if Some(&script.package_id) == own_package {
            environment.insert("OUT_DIR".to_owned(), script.out_dir.clone().into());
            for (name, value) in &script.env {
                environment.insert(name.clone(), value.into());
            }
        }
    }

    let mut folders = library_folders(cargo, compilation);
    if !folders.is_empty() {
        if let Some(inherited) = environment.remove(LIBRARY_PATH).or(env::var_os(LIBRARY_PATH)) {
            folders.extend(env::split_paths(&inherited));
        }
        if let Ok(joined) = env::join_paths(folders) {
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

fn add_package(environment: &mut Environment, cargo: &Cargo) {
    let root = &cargo.project.root;
    environment.insert("CARGO_MANIFEST_DIR".to_owned(), root.into());
    environment.insert("CARGO_MANIFEST_PATH".to_owned(), root.join("Cargo.toml").into());

    let manifest = manifest_in(root).unwrap_or_default();
    let workspace = &cargo.users.manifest;
    for key in PACKAGE_KEYS {
        let value = package_value(&manifest, workspace, key).unwrap_or_default();
        set_package_variable(environment, key, &value);
    }

    let version = package_value(&manifest, workspace, "version").unwrap_or("0.0.0".to_owned());
    let without_build = version.split('+').next().unwrap_or_default();
    let (numbers, pre_release) = without_build.split_once('-').unwrap_or((without_build, ""));
    set_package_variable(environment, "version", &version);
    set_package_variable(environment, "version-pre", pre_release);
    for (place, number) in ["major", "minor", "patch"].iter().zip(numbers.split('.')) {
        set_package_variable(environment, &format!("version-{place}"), number);
    }
}

/// The value of a key of `[package]`, which the package may inherit from its workspace.
fn package_value(manifest: &DocumentMut, workspace: &DocumentMut, key: &str) -> Option<String> {
    let mut item = item_at(manifest, &["package", key])?;
    if item.get("workspace").is_some() {
        item = item_at(workspace, &["workspace", "package", key])?;
    }
    if let Some(list) = item.as_array() {
        let values: Vec<_> = list.iter().filter_map(Value::as_str).collect();
        return Some(values.join(":"));
    }
    Some(item.as_str()?.to_owned())
}

fn set_package_variable(environment: &mut Environment, key: &str, value: &str) {
    let name = format!("CARGO_PKG_{}", key.to_uppercase().replace('-', "_"));
    environment.insert(name, value.into());
}

/// The folders of the dynamic libraries that the build made or linked to.
fn library_folders(cargo: &Cargo, compilation: &Compilation) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for script in &compilation.scripts {
        for linked in &script.linked_paths {
            // A path may have its kind in front, as in `native=/usr/lib`.
            let path = match linked.split_once('=') {
                Some((_kind, path)) => Path::new(path),
                None => Path::new(linked),
            };
            // Cargo leaves the system's folders out too, where they could hide other libraries.
            if path.starts_with(&cargo.target) || path.starts_with(&script.out_dir) {
                folders.push(path.to_owned());
            }
        }
    }

    let mut needs_dynamic_std = prefers_dynamic(cargo);
    for library in compilation.libraries.iter().filter(|library| library.is_dylib()) {
        folders.extend(library.filenames.iter().filter_map(|file| Some(file.parent()?.into())));
        needs_dynamic_std = true;
    }
    if needs_dynamic_std {
        let folder = cargo.project.surroundings.ask_rustc("--print=target-libdir");
        folders.extend(folder.map(PathBuf::from));
    }
    folders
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
