//! The ways in which a worker is built.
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
    /// As `Checked`, with the allocator that counts.
    Counted,
    /// For races: optimised, with neither checks nor counts.
    Timed,
    /// As `Timed`, for this processor only.
    Native,
    /// For a debugger, with overflow checks.
    Debug,
    /// The days' own unit tests.
    Test,
}

/// Whether the days have overflow checks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Checks {
    OfProfile,
    Off,
}

/// The user's settings, which a profile has to hold its own against.
pub struct UsersSettings {
    pub config: CargoConfig,
    /// The manifest of the workspace, which is the one whose profiles count.
    pub manifest: DocumentMut,
    /// False in tinsel's own package, where the library and the days share their settings.
    pub library_is_apart: bool,
}

impl Profile {
    pub fn is_timed(self) -> bool {
        matches!(self, Self::Timed | Self::Native)
    }

    pub fn is_checked(self) -> bool {
        matches!(self, Self::Checked | Self::Counted)
    }

    /// The name of cargo's profile.
    pub fn name(self) -> &'static str {
        match self {
            Self::Checked | Self::Counted => "tinsel-checked",
            Self::Timed | Self::Native => "tinsel-timed",
            Self::Debug => "tinsel-debug",
            Self::Test => "test",
        }
    }

    /// Defines the profile on the command line, as cargo ignores those of a workspace's member.
    pub fn apply(self, cargo: &mut Command, checks: Checks, users: &UsersSettings) {
        let name = self.name();
        cargo.arg(format!("--profile={name}"));
        for setting in self.settings(users) {
            cargo.arg(format!("--config=profile.{name}.{setting}"));
        }
        if checks == Checks::OfProfile && (self.is_checked() || self == Self::Debug) {
            overrule_rustflags(cargo, &users.config);
        }
    }

    /// The compiler's arguments for the days, which their dependencies do not get.
    pub fn rustc_args(self, checks: Checks) -> Vec<String> {
        let mut args = Vec::new();
        if checks == Checks::Off {
            args.push("-Coverflow-checks=off".to_owned());
        }
        if self.is_timed() {
            // Otherwise the same function can take half as long again from where it happens to lie.
            args.push("-Cllvm-args=-align-all-functions=6".to_owned());
        }
        if self == Self::Native {
            args.push("-Ctarget-cpu=native".to_owned());
        }
        args
    }

    pub fn settings(self, users: &UsersSettings) -> Vec<String> {
        let (parent, mut fixed) = match self {
            Self::Test => return Vec::new(),
            Self::Debug => ("dev", vec!["debug=true"]),
            // Line tables let a panic inside the standard library be traced to the day's own line.
            _ => ("release", vec!["panic='unwind'", "debug='line-tables-only'", "strip=false"]),
        };
        // Otherwise the line numbers stay in object files, which pile up and which no copy has.
        if cfg!(target_os = "macos") {
            fixed.push("split-debuginfo='packed'");
        }
        if self.is_checked() {
            fixed.extend(["lto=false", "codegen-units=16", "incremental=true"]);
        }
        // What a day calls of the library is inlined into the day, and optimised there.
        if self.is_checked() && users.library_is_apart {
            fixed.extend([
                "package.tinsel.opt-level=0",
                "package.tinsel.incremental=false",
                "package.tinsel.debug=false",
            ]);
        }

        let mut settings: Vec<_> = fixed.into_iter().map(str::to_owned).collect();
        settings.push(format!("inherits='{parent}'"));
        let checks = format!("overflow-checks={}", !self.is_timed());
        for package in packages_with_own_checks(users, parent) {
            settings.push(format!("package.{package:?}.{checks}"));
        }
        settings.push(checks);
        settings
    }
}

/// The packages, or `*`, for which a profile has a setting of overflow checks.
fn packages_with_own_checks<'a>(users: &'a UsersSettings, profile: &str) -> BTreeSet<&'a str> {
    let mut documents = vec![&users.manifest];
    documents.extend(users.config.files.iter().map(|file| &file.document));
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

/// Flags for the compiler beat any profile, and several can turn the checks off. So each list of
/// flags gets a last one that turns them on.
fn overrule_rustflags(cargo: &mut Command, config: &CargoConfig) {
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
        // Cargo appends an array to the one that it has, and lets a string replace the old one.
        cargo.arg(match value.as_str() {
            Some(flags) => format!("--config={key}={:?}", format!("{flags} {CHECKS_ON}")),
            None => format!("--config={key}=[{CHECKS_ON:?}]"),
        });
    }
}
