//! What `cargo metadata` says about a workspace and its packages.

use std::collections::BTreeMap;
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
    pub edition: String,
    /// What each feature turns on.
    pub features: BTreeMap<String, Vec<String>>,
    pub targets: Vec<Target>,
}

/// A library, a program, a test or a build script.
#[derive(Clone, Deserialize)]
pub struct Target {
    pub name: String,
    pub kind: Vec<String>,
    pub src_path: PathBuf,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Dependency {
    /// The name of its package.
    pub name: String,
    /// Its folder, if it is no download.
    pub path: Option<PathBuf>,
    /// The name that the manifest gives it, if that is another.
    pub rename: Option<String>,
    /// Where it is downloaded from, as in `git+URL?tag=v1`.
    pub source: Option<String>,
    /// The versions that will do, as in `^1.2`.
    pub req: String,
    /// `dev` or `build`, unless it is an ordinary one.
    pub kind: Option<String>,
    /// The systems that it is for, as in `cfg(unix)`.
    pub target: Option<String>,
    pub optional: bool,
    pub uses_default_features: bool,
    pub features: Vec<String>,
}

impl Metadata {
    /// Asks `cargo` about the workspace of the package in `folder`. This writes no file.
    pub fn read(cargo: Command, dir: &Path) -> Result<Self> {
        Self::parse(&Self::ask(cargo, dir)?)
    }

    pub(super) fn ask(mut cargo: Command, dir: &Path) -> Result<Vec<u8>> {
        cargo.args(["metadata", "--no-deps", "--format-version=1", "--color=never"]);
        cargo.arg("--manifest-path").arg(dir.join("Cargo.toml"));
        let output =
            cargo.output().context("cannot run cargo; is Rust installed and on the PATH?")?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{}", complaint.trim().trim_start_matches("error: "));
        Ok(output.stdout)
    }

    pub(super) fn parse(json: &[u8]) -> Result<Self> {
        serde_json::from_slice(json).context("cannot read what `cargo metadata` says")
    }

    /// The member whose manifest is in `folder`.
    pub fn package_in(&self, dir: &Path) -> Option<&Package> {
        let manifest = dunce::canonicalize(dir.join("Cargo.toml")).ok()?;
        self.packages.iter().find(|package| {
            dunce::canonicalize(&package.manifest_path).is_ok_and(|path| path == manifest)
        })
    }
}
