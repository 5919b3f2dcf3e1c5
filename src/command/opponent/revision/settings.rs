//! Builds a revision with the current toolchain and cargo config, unless it tracks its own.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde_json::Value;

use super::Export;
use crate::base::files;
use crate::cargo::{CargoContext, config};
use crate::project::Project;
use crate::settings::without_secrets;

/// The two versions of a cargo config or toolchain file in one directory.
struct SettingsFile {
    current: Option<PathBuf>,
    /// The revision's own file, or else the current one if that is untracked.
    at_revision: Option<PathBuf>,
}

/// Sets the build context of `past`, and lists how its settings differ from `current`.
pub fn match_settings(
    export: &Export,
    current: &Project,
    past: &mut Project,
) -> Result<Vec<String>> {
    let configs = settings_files(export, config::project_config_file);
    let toolchains = settings_files(export, toolchain_file_of);
    // Run cargo in the work tree, so that it finds the same config as for the current build.
    past.context = current.context.clone();
    let mut differences = Vec::new();
    if release_profile(current) != release_profile(past) {
        differences.push("the release profile in Cargo.toml differs".to_owned());
    }
    let configs_differ = any_differ(&configs)?;
    if configs_differ {
        differences.push(".cargo/config.toml differs".to_owned());
    }
    if !configs_differ && !any_differ(&toolchains)? {
        return Ok(differences);
    }

    // The revision tracks different settings, so pass its config files and toolchain to cargo.
    let mut config_files = config_files_above(export);
    config_files.extend(configs.into_iter().filter_map(|file| file.at_revision));
    let toolchain_file = toolchains.into_iter().filter_map(|file| file.at_revision).next_back();
    let toolchain_dir = toolchain_file.as_deref().unwrap_or(&export.repo).parent();
    let toolchain = toolchain_dir.and_then(active_toolchain);
    past.context = CargoContext { config_files, toolchain, ..CargoContext::of(&past.root) };

    let current_rustc = current.context.rustc_output(&["--version"]).unwrap_or_default();
    let past_rustc = past.context.rustc_output(&["--version"]).unwrap_or_default();
    if current_rustc != past_rustc {
        differences.push(format!("it is built with {past_rustc} instead of {current_rustc}"));
    }
    Ok(differences)
}

/// Calls `file_of` on each directory from the repository root down to the project.
fn settings_files(export: &Export, file_of: fn(&Path) -> Option<PathBuf>) -> Vec<SettingsFile> {
    let mut found = Vec::new();
    for dir in export.subdir.ancestors() {
        let current = file_of(&export.repo.join(dir));
        let untracked = current.clone().filter(|path| !export.is_tracked(path));
        found.push(SettingsFile {
            at_revision: file_of(&export.copy.join(dir)).or(untracked),
            current,
        });
    }
    found.reverse();
    found
}

/// Returns the cargo config files above the repository, outermost first.
fn config_files_above(export: &Export) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        export.repo.ancestors().skip(1).filter_map(config::project_config_file).collect();
    // Skip the user's global config, which cargo reads wherever it runs.
    paths.retain(|path| Some(path) != config::user_config_file().as_ref());
    paths.reverse();
    paths
}

fn any_differ(found: &[SettingsFile]) -> Result<bool> {
    let text_of = |path: &Option<PathBuf>| match path {
        Some(path) => files::read_text(path),
        None => Ok(None),
    };
    for file in found {
        if text_of(&file.current)? != text_of(&file.at_revision)? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn toolchain_file_of(dir: &Path) -> Option<PathBuf> {
    let paths = ["rust-toolchain", "rust-toolchain.toml"].map(|name| dir.join(name));
    paths.into_iter().find(|path| path.is_file())
}

fn active_toolchain(dir: &Path) -> Option<String> {
    let mut rustup = Command::new("rustup");
    without_secrets(&mut rustup).args(["show", "active-toolchain"]).current_dir(dir);
    let output = rustup.output().ok().filter(|output| output.status.success())?;
    // The name is followed by the reason for it, in brackets.
    let line = String::from_utf8_lossy(&output.stdout);
    Some(line.lines().next()?.split(" (").next()?.to_owned())
}

/// Returns the release profile in a form that ignores formatting and comments.
fn release_profile(project: &Project) -> Option<Value> {
    let profile = project.release_profile()?.into_value().ok()?;
    Value::deserialize(profile.into_deserializer()).ok()
}
