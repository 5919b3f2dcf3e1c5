//! Starts cargo and rustc with the right directory, toolchain and config.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::Result;

use super::Cargo;
use super::config::CargoConfig;
use super::metadata::Metadata;
use crate::base::files::{self, fingerprint, fingerprint_path};
use crate::settings::{cache_dir, without_secrets};

#[derive(Clone, Default)]
pub struct CargoContext {
    /// Cargo's working directory. Toolchain and config files are searched from here upwards.
    pub dir: PathBuf,
    /// Extra `--config` files. Later files override earlier ones.
    pub config_files: Vec<PathBuf>,
    /// Overrides the rustup toolchain that `dir` would select.
    pub toolchain: Option<String>,
    pub target: Option<PathBuf>,
    /// Overrides the configured directory for intermediate build files.
    pub build_dir: Option<PathBuf>,
    /// Passes `--ignore-rust-version`, because many authors set it higher than their days need.
    pub ignores_rust_version: bool,
}

impl CargoContext {
    pub fn of(dir: &Path) -> Self {
        Self { dir: dir.to_owned(), ..Self::default() }
    }

    /// Returns a command for the tool `name`, or for the program in `variable` if that is set.
    fn tool(&self, name: &str, variable: &str) -> Command {
        let mut tool = Command::new(env::var_os(variable).unwrap_or_else(|| name.into()));
        without_secrets(&mut tool).current_dir(&self.dir).stdin(Stdio::null());
        if let Some(toolchain) = &self.toolchain {
            tool.env("RUSTUP_TOOLCHAIN", toolchain);
        }
        tool
    }

    pub fn cargo(&self) -> Command {
        let mut cargo = self.tool("cargo", "CARGO");
        if let Some(dir) = &self.target {
            cargo.env("CARGO_TARGET_DIR", dir);
        }
        if let Some(dir) = &self.build_dir {
            cargo.env("CARGO_BUILD_BUILD_DIR", dir);
        }
        cargo
    }

    /// Returns the cargo command `subcommand` for the package in `package`.
    pub(super) fn command(&self, subcommand: &str, package: &Path) -> Command {
        let mut cargo = self.cargo();
        cargo.args([subcommand, "--color=never", "--manifest-path"]);
        cargo.arg(package.join("Cargo.toml"));
        for file in &self.config_files {
            cargo.arg("--config").arg(file);
        }
        cargo.env("CARGO_TERM_QUIET", "false").env("CARGO_TERM_VERBOSE", "false");
        cargo.env("CARGO_TERM_PROGRESS_WHEN", "never");

        // `cargo run` sets these, which would make build scripts that watch them run again.
        for (name, _) in env::vars_os() {
            if Cargo::overrides_variable(&name.to_string_lossy()) {
                cargo.env_remove(&name);
            }
        }
        cargo
    }

    /// Has cargo create a missing target directory, because only then does it exclude the directory
    /// from Time Machine, iCloud and Windows' indexer. If this fails, the build reports why.
    pub fn create_target_dir(&self, package: &Path, target: &Path) {
        if !target.exists() {
            // This creates the directory without compiling or deleting anything.
            let mut cargo = self.command("clean", package);
            cargo.args(["--dry-run", "--package", "tinsel"]).env("CARGO_TARGET_DIR", target);
            let _ = cargo.output();
        }
    }

    pub fn metadata(&self, package: &Path) -> Result<Metadata> {
        Metadata::read(self.cargo(), package)
    }

    /// Like [`Self::metadata`], but cached until the config or an ancestor's manifest changes.
    ///
    /// Running `cargo metadata` would add 50% to the time it takes to run an unchanged day.
    pub fn cached_metadata(&self, package: &Path, config: &CargoConfig) -> Result<Metadata> {
        let (Some(settings), Ok(cache)) = (config.fingerprint(), cache_dir()) else {
            return self.metadata(package);
        };
        let mut key = vec![settings, format!("{:?}", (&self.dir, &self.target, &self.build_dir))];
        key.extend(package.ancestors().map(|dir| fingerprint_path(&dir.join("Cargo.toml"))));
        let key = fingerprint(key);
        let path = cache.join("metadata").join(fingerprint([format!("{package:?}")]));
        if let Ok(stored) = fs::read(&path)
            && let Some(Ok(metadata)) = stored.strip_prefix(key.as_bytes()).map(Metadata::parse)
        {
            return Ok(metadata);
        }
        let json = Metadata::read_json(self.cargo(), package)?;
        let metadata = Metadata::parse(&json)?;
        // The key covers only ancestors, so it would miss changes to a workspace root elsewhere.
        if package.starts_with(&metadata.workspace_root) {
            let _ = files::write(&path, [key.as_bytes(), &json].concat());
        }
        Ok(metadata)
    }

    /// Returns the compiler's name and version, such as "rustc 1.95.0".
    pub fn compiler_name(&self) -> String {
        let version = self.rustc_output(&["-V"]).unwrap_or("rustc".to_owned());
        version.split(" (").next().unwrap_or_default().to_owned()
    }

    pub fn rustc_output(&self, arguments: &[&str]) -> Option<String> {
        let output = self.tool("rustc", "RUSTC").args(arguments).output().ok()?;
        if !output.status.success() {
            return None;
        }
        Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }
}
