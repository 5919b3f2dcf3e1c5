//! Runs `cargo metadata` and parses its output.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

#[derive(Clone, Deserialize)]
pub struct Metadata {
    pub workspace_root: PathBuf,
    pub target_directory: PathBuf,
    /// Where intermediate files go. A toolchain before 1.91 does not report it.
    pub build_directory: Option<PathBuf>,
    /// The members of the workspace.
    pub packages: Vec<Package>,
}

/// A package, with fields inherited from the workspace resolved.
#[derive(Clone, Deserialize)]
pub struct Package {
    pub name: String,
    pub version: String,
    pub manifest_path: PathBuf,
    pub authors: Vec<String>,
    pub description: Option<String>,
    pub homepage: Option<String>,
    pub repository: Option<String>,
    pub license: Option<String>,
    pub license_file: Option<String>,
    pub rust_version: Option<String>,
    pub readme: Option<String>,
    pub dependencies: Vec<Dependency>,
    pub edition: String,
    pub features: BTreeMap<String, Vec<String>>,
    pub targets: Vec<Target>,
}

#[derive(Clone, Deserialize)]
pub struct Target {
    pub name: String,
    pub kind: Vec<String>,
    pub src_path: PathBuf,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Dependency {
    /// The package name, before any `rename`.
    pub name: String,
    pub path: Option<PathBuf>,
    pub rename: Option<String>,
    /// For example, `git+URL?tag=v1`.
    pub source: Option<String>,
    /// The version requirement, such as `^1.2`.
    pub req: String,
    /// `dev`, `build`, or `None` for a normal dependency.
    pub kind: Option<String>,
    /// The platform, such as `cfg(unix)`.
    pub target: Option<String>,
    pub optional: bool,
    pub uses_default_features: bool,
    pub features: Vec<String>,
}

impl Metadata {
    /// Returns the metadata for the workspace of the package in `dir`. Writes no files.
    pub fn read(cargo: Command, dir: &Path) -> Result<Self> {
        Self::parse(&Self::read_json(cargo, dir)?)
    }

    pub(super) fn read_json(mut cargo: Command, dir: &Path) -> Result<Vec<u8>> {
        cargo.args(["metadata", "--no-deps", "--format-version=1", "--color=never"]);
        cargo.arg("--manifest-path").arg(dir.join("Cargo.toml"));
        let output =
            cargo.output().context("cannot run cargo; is Rust installed and on the PATH?")?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{}", stderr.trim().trim_start_matches("error: "));
        Ok(output.stdout)
    }

    pub(super) fn parse(json: &[u8]) -> Result<Self> {
        serde_json::from_slice(json).context("cannot parse the output of `cargo metadata`")
    }

    pub fn package_in(&self, dir: &Path) -> Option<&Package> {
        let manifest = dunce::canonicalize(dir.join("Cargo.toml")).ok()?;
        self.packages.iter().find(|package| {
            dunce::canonicalize(&package.manifest_path).is_ok_and(|path| path == manifest)
        })
    }
}
