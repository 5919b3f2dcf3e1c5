//! Defines the cargo profiles that workers are built with.
//!
//! Answers come from `tinsel-checked`, which is optimised and incremental, with overflow checks. A
//! race counts allocations in that profile, and takes its times from `tinsel-timed`.

use std::collections::BTreeSet;
use std::env;
use std::process::Command;

use toml_edit::{Array, DocumentMut};

use super::config::{CargoConfig, Rustflags, entries_at};

const CHECKS_ON: &str = "-Coverflow-checks=on";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Profile {
    /// For answers: optimised, with overflow checks.
    Checked,
    /// Like `Checked`, with the counting allocator.
    Counted,
    /// For races: optimised, without overflow checks or allocation counting.
    Timed,
    /// Like `Timed`, with `target-cpu=native`.
    Native,
    /// For a debugger, with overflow checks.
    Debug,
    /// The days' own unit tests.
    Test,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Checks {
    /// Overflow checks are on or off as the profile says.
    ProfileDefault,
    Off,
}

/// The user's cargo settings, which a profile may need to override.
pub struct UserSettings {
    pub config: CargoConfig,
    /// The workspace manifest, the only one whose profiles cargo reads.
    pub manifest: DocumentMut,
    /// False in tinsel's own package, where the library and the days share their settings.
    pub library_is_dependency: bool,
}

impl Profile {
    pub fn is_timed(self) -> bool {
        matches!(self, Self::Timed | Self::Native)
    }

    pub fn is_checked(self) -> bool {
        matches!(self, Self::Checked | Self::Counted)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Checked | Self::Counted => "tinsel-checked",
            Self::Timed | Self::Native => "tinsel-timed",
            Self::Debug => "tinsel-debug",
            Self::Test => "test",
        }
    }

    /// Defines the profile with flags, because cargo ignores a workspace member's profiles.
    pub fn apply(self, cargo: &mut Command, checks: Checks, user: &UserSettings) {
        let name = self.name();
        cargo.arg(format!("--profile={name}"));
        for setting in self.settings(user) {
            cargo.arg(format!("--config=profile.{name}.{setting}"));
        }
        if checks == Checks::ProfileDefault && (self.is_checked() || self == Self::Debug) {
            force_overflow_checks(cargo, &user.config);
        }
    }

    /// Returns the rustc arguments for the days only, not their dependencies.
    pub fn rustc_args(self, checks: Checks) -> Vec<String> {
        let mut args = Vec::new();
        if checks == Checks::Off {
            args.push("-Coverflow-checks=off".to_owned());
        }
        if self.is_timed() {
            // Without this, a function can run 50% slower depending on its address.
            args.push("-Cllvm-args=-align-all-functions=6".to_owned());
        }
        if self == Self::Native {
            args.push("-Ctarget-cpu=native".to_owned());
        }
        args
    }

    pub fn settings(self, user: &UserSettings) -> Vec<String> {
        let (parent, mut fixed) = match self {
            Self::Test => return Vec::new(),
            Self::Debug => ("dev", vec!["debug=true"]),
            // Line tables let a panic inside the standard library be traced to the day's own line.
            _ => ("release", vec!["panic='unwind'", "debug='line-tables-only'", "strip=false"]),
        };
        // By default, macOS leaves debug info in object files, which pile up and are not cached.
        if cfg!(target_os = "macos") {
            fixed.push("split-debuginfo='packed'");
        }
        if self.is_checked() {
            fixed.extend(["lto=false", "codegen-units=16", "incremental=true"]);
        }
        // The library needs no optimising: code that a day calls is inlined and optimised there.
        if self.is_checked() && user.library_is_dependency {
            fixed.extend([
                "package.tinsel.opt-level=0",
                "package.tinsel.incremental=false",
                "package.tinsel.debug=false",
            ]);
        }

        let mut settings: Vec<_> = fixed.into_iter().map(str::to_owned).collect();
        settings.push(format!("inherits='{parent}'"));
        let checks = format!("overflow-checks={}", !self.is_timed());
        for package in packages_overriding_checks(user, parent) {
            settings.push(format!("package.{package:?}.{checks}"));
        }
        settings.push(checks);
        settings
    }
}

/// Returns the packages (or `*`) that override `overflow-checks` in `profile`.
fn packages_overriding_checks<'a>(user: &'a UserSettings, profile: &str) -> BTreeSet<&'a str> {
    let mut documents = vec![&user.manifest];
    documents.extend(user.config.files.iter().map(|file| &file.document));
    let mut packages = BTreeSet::new();
    for document in documents {
        for (package, settings) in entries_at(document, &["profile", profile, "package"]) {
            if settings.get("overflow-checks").is_some() {
                packages.insert(package);
            }
        }
    }
    packages
}

/// Appends `-Coverflow-checks=on` to every source of rustflags. Rustflags take precedence over
/// profiles, and several flags can turn the checks off.
fn force_overflow_checks(cargo: &mut Command, config: &CargoConfig) {
    for (name, flags) in env::vars_os() {
        let (name, flags) = (name.to_string_lossy(), flags.to_string_lossy());
        let is_for_builds = name == "RUSTFLAGS" || name.starts_with("CARGO_");
        if is_for_builds && name.ends_with("RUSTFLAGS") && !flags.is_empty() {
            let separator = if name == "CARGO_ENCODED_RUSTFLAGS" { '\x1f' } else { ' ' };
            cargo.env(&*name, format!("{flags}{separator}{CHECKS_ON}"));
        }
    }
    for Rustflags { key, value } in config.rustflags() {
        if value.as_str() == Some("") || value.as_array().is_some_and(Array::is_empty) {
            continue;
        }
        // Cargo appends an array to the existing value, but a string replaces it.
        cargo.arg(match value.as_str() {
            Some(flags) => format!("--config={key}={:?}", format!("{flags} {CHECKS_ON}")),
            None => format!("--config={key}=[{CHECKS_ON:?}]"),
        });
    }
}
