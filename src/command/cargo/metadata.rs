//! What `cargo metadata` says about a workspace and its packages.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

#[derive(Clone, Deserialize)]
pub struct Metadata {
    pub workspace_root: PathBuf,
    pub target_directory: PathBuf,
    /// The members of the workspace.
    pub packages: Vec<Package>,
}

/// A package, with all that it inherits from its workspace filled in.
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
}

#[derive(Clone, Deserialize)]
pub struct Dependency {
    /// The name of its package.
    pub name: String,
    /// Its folder, if it is no download.
    pub path: Option<PathBuf>,
}

impl Metadata {
    /// Asks `cargo` about the workspace of the package in `folder`. This writes no file.
    pub fn read(mut cargo: Command, folder: &Path) -> Result<Self> {
        cargo.args(["metadata", "--no-deps", "--format-version=1", "--color=never"]);
        cargo.arg("--manifest-path").arg(folder.join("Cargo.toml"));
        let output =
            cargo.output().context("cannot run cargo; is Rust installed and on the PATH?")?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{}", complaint.trim().trim_start_matches("error: "));
        serde_json::from_slice(&output.stdout).context("cannot read what `cargo metadata` says")
    }

    /// The member whose manifest is in `folder`.
    pub fn package_in(&self, folder: &Path) -> Option<&Package> {
        let manifest = dunce::canonicalize(folder.join("Cargo.toml")).ok()?;
        self.packages.iter().find(|package| {
            dunce::canonicalize(&package.manifest_path).is_ok_and(|path| path == manifest)
        })
    }
}
