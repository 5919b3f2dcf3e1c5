//! Where and how cargo and the compiler are started.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::Result;

use super::config::CargoConfig;
use super::metadata::Metadata;
use crate::base::files::{self, content_of, fingerprint};
use crate::settings::{cache_dir, without_secrets};

/// What cargo takes its toolchain and its settings from.
#[derive(Clone)]
pub struct CargoContext {
    /// The folder that cargo runs in. It looks for its toolchain and its settings in there, and in
    /// the folders above.
    pub dir: PathBuf,
    /// More files of settings, of which a later one overrides an earlier one.
    pub config_files: Vec<PathBuf>,
    /// A toolchain of rustup's, in place of the one that `folder` would select.
    pub toolchain: Option<String>,
    /// The target folder, in place of the one that the settings name.
    pub target: Option<PathBuf>,
    /// The folder for intermediate files, where the settings may name one of its own.
    pub build_dir: Option<PathBuf>,
    /// Many authors ask for the newest compiler, though an older one can build their days.
    pub ignores_rust_version: bool,
}

impl CargoContext {
    pub fn of(dir: &Path) -> Self {
        Self {
            dir: dir.to_owned(),
            config_files: Vec::new(),
            toolchain: None,
            target: None,
            build_dir: None,
            ignores_rust_version: false,
        }
    }

    /// A program of the toolchain, such as `cargo`, unless `variable` names another in its place.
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

    pub fn metadata(&self, package: &Path) -> Result<Metadata> {
        Metadata::read(self.cargo(), package)
    }

    /// Cargo's last answer, for as long as its settings and all manifests above are unchanged.
    ///
    /// To ask again would take half as long as all else that a run of an unchanged day does.
    pub fn remembered_metadata(&self, package: &Path, config: &CargoConfig) -> Result<Metadata> {
        let (Some(settings), Ok(cache)) = (config.fingerprint(), cache_dir()) else {
            return self.metadata(package);
        };
        let mut question = vec![settings, format!("{:?}", (&self.dir, &self.target))];
        question.extend(package.ancestors().map(|dir| content_of(&dir.join("Cargo.toml"))));
        let question = fingerprint(question);
        let path = cache.join("metadata").join(fingerprint([format!("{package:?}")]));
        if let Ok(stored) = fs::read(&path)
            && let Some(Ok(metadata)) =
                stored.strip_prefix(question.as_bytes()).map(Metadata::parse)
        {
            return Ok(metadata);
        }
        let answer = Metadata::ask(self.cargo(), package)?;
        let metadata = Metadata::parse(&answer)?;
        // A manifest may name a workspace that lies elsewhere, whose changes would go unnoticed.
        if package.starts_with(&metadata.workspace_root) {
            let _ = files::write(&path, [question.as_bytes(), &answer].concat());
        }
        Ok(metadata)
    }

    /// Such as "rustc 1.95.0".
    pub fn compiler_name(&self) -> String {
        let version = self.ask_rustc(&["-V"]).unwrap_or("rustc".to_owned());
        version.split(" (").next().unwrap_or_default().to_owned()
    }

    /// What the compiler prints when it is given `arguments`.
    pub fn ask_rustc(&self, arguments: &[&str]) -> Option<String> {
        let output = self.tool("rustc", "RUSTC").args(arguments).output().ok()?;
        if !output.status.success() {
            return None;
        }
        Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }
}
