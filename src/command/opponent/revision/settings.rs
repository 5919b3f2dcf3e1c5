//! Gives a revision today's toolchain and settings, but for those that the revision itself tracks.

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

/// One kind of settings file in one folder of the repository.
struct SettingsFile {
    today: Option<PathBuf>,
    /// The revision's own file, or else today's if git does not track that.
    at_revision: Option<PathBuf>,
}

impl Export {
    /// Sets the context that `past` is built in, and names what still differs from `today`.
    pub(super) fn match_settings(
        &self,
        today: &Project,
        past: &mut Project,
    ) -> Result<Vec<String>> {
        let configs = self.settings_files(config::file_of);
        let toolchains = self.settings_files(toolchain_file_of);
        // In today's folder, cargo finds all that it finds for today's build.
        past.context = today.context.clone();
        let mut differences = Vec::new();
        if release_profile(today) != release_profile(past) {
            differences.push("the release profile in Cargo.toml differs".to_owned());
        }
        let configs_differ = differ(&configs)?;
        if configs_differ {
            differences.push(".cargo/config.toml differs".to_owned());
        }
        if !configs_differ && !differ(&toolchains)? {
            return Ok(differences);
        }

        let mut config_files = self.config_files_above();
        config_files.extend(configs.into_iter().filter_map(|file| file.at_revision));
        let toolchain_file = toolchains.into_iter().filter_map(|file| file.at_revision).next_back();
        let toolchain_dir = toolchain_file.as_deref().unwrap_or(&self.top).parent();
        let toolchain = toolchain_dir.and_then(active_toolchain);
        past.context = CargoContext { config_files, toolchain, ..CargoContext::of(&past.root) };

        let now = today.context.ask_rustc(&["--version"]).unwrap_or_default();
        let then = past.context.ask_rustc(&["--version"]).unwrap_or_default();
        if now != then {
            differences.push(format!("the compiler is {then} there, and {now} today"));
        }
        Ok(differences)
    }

    /// What `file_of` finds in each folder from the repository's top down to the project.
    fn settings_files(&self, file_of: fn(&Path) -> Option<PathBuf>) -> Vec<SettingsFile> {
        let mut found = Vec::new();
        for dir in self.prefix.ancestors() {
            let today = file_of(&self.top.join(dir));
            let untracked = today.clone().filter(|path| !self.is_tracked_today(path));
            found.push(SettingsFile {
                at_revision: file_of(&self.copy.join(dir)).or(untracked),
                today,
            });
        }
        found.reverse();
        found
    }

    /// The settings in the folders above the repository, the outermost first.
    fn config_files_above(&self) -> Vec<PathBuf> {
        let mut paths: Vec<_> = self.top.ancestors().skip(1).filter_map(config::file_of).collect();
        // Cargo finds the user's own file wherever it runs.
        paths.retain(|path| Some(path) != config::users_file().as_ref());
        paths.reverse();
        paths
    }
}

fn differ(found: &[SettingsFile]) -> Result<bool> {
    let text_of = |path: &Option<PathBuf>| match path {
        Some(path) => files::read_text(path),
        None => Ok(None),
    };
    for file in found {
        if text_of(&file.today)? != text_of(&file.at_revision)? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn toolchain_file_of(dir: &Path) -> Option<PathBuf> {
    let paths = ["rust-toolchain", "rust-toolchain.toml"].map(|name| dir.join(name));
    paths.into_iter().find(|path| path.is_file())
}

/// The toolchain that rustup selects in `folder`. `None` where there is no rustup.
fn active_toolchain(dir: &Path) -> Option<String> {
    let mut rustup = Command::new("rustup");
    without_secrets(&mut rustup).args(["show", "active-toolchain"]).current_dir(dir);
    let output = rustup.output().ok().filter(|output| output.status.success())?;
    // The name is followed by the reason for it, in brackets.
    let line = String::from_utf8_lossy(&output.stdout);
    Some(line.lines().next()?.split(" (").next()?.to_owned())
}

/// The release profile, in a form that ignores its layout and comments.
fn release_profile(project: &Project) -> Option<Value> {
    let profile = project.release_profile()?.into_value().ok()?;
    Value::deserialize(profile.into_deserializer()).ok()
}
