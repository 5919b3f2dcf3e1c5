//! Runs cargo for a project.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result, ensure};

use super::config::CargoConfig;
use super::messages::{Artifact, Compilation};
use super::profile::{Profile, UsersSettings};
use super::{Project, WORKER, manifest_in, package_name_in, workspace_around};
use crate::base::terminal;
use crate::settings::without_secrets;

/// What cargo takes its toolchain and its settings from.
#[derive(Clone)]
pub struct Surroundings {
    /// The folder that cargo runs in. It looks for its toolchain and its settings in there, and in
    /// the folders above.
    pub folder: PathBuf,
    /// More files of settings, of which a later one overrides an earlier one.
    pub config_files: Vec<PathBuf>,
    /// A toolchain of rustup's, in place of the one that `folder` would select.
    pub toolchain: Option<String>,
    /// A folder for all that is built, in place of the one that the settings name.
    pub target: Option<PathBuf>,
}

impl Surroundings {
    pub fn of(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), config_files: Vec::new(), toolchain: None, target: None }
    }

    /// A program of the toolchain, such as `cargo`, unless `variable` names another in its place.
    fn tool(&self, name: &str, variable: &str) -> Command {
        let mut tool = Command::new(env::var_os(variable).unwrap_or_else(|| name.into()));
        without_secrets(&mut tool).current_dir(&self.folder).stdin(Stdio::null());
        if let Some(toolchain) = &self.toolchain {
            tool.env("RUSTUP_TOOLCHAIN", toolchain);
        }
        tool
    }

    /// What the compiler prints when it is given `argument`.
    pub fn ask_rustc(&self, argument: &str) -> Option<String> {
        let output = self.tool("rustc", "RUSTC").arg(argument).output().ok()?;
        if !output.status.success() {
            return None;
        }
        Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }
}

/// Cargo, set up for one project and one profile.
pub struct Cargo<'a> {
    pub project: &'a Project,
    pub profile: Profile,
    pub users: UsersSettings,
    /// The root of the project's workspace, which the compiler's relative paths start from.
    pub workspace: &'a Path,
    pub target: PathBuf,
}

impl<'a> Cargo<'a> {
    pub fn new(project: &'a Project, profile: Profile) -> Self {
        let Surroundings { folder, config_files, target, .. } = &project.surroundings;
        let workspace = workspace_around(&project.root).unwrap_or(&project.root);
        let config = CargoConfig::load(folder, config_files);
        let target = target.clone().or(config.target_folder()).unwrap_or(workspace.join("target"));
        let manifest = manifest_in(workspace).unwrap_or_default();
        let users = UsersSettings { config, manifest, library_is_apart: !project.is_tinsel };
        Self { project, profile, users, workspace, target }
    }

    /// Builds the worker. `stamp` is compiled in, so a new one forces a rebuild.
    pub fn compile(&self, rustc_args: &[String], stamp: &str) -> Result<Compilation> {
        let mut cargo = self.command("rustc");
        cargo.args(["--bin", WORKER, "--message-format=json-diagnostic-rendered-ansi"]);
        if self.project.is_tinsel {
            cargo.arg("--no-default-features");
        }
        cargo.arg("--").args(rustc_args);
        cargo.env("TINSEL_STAMP", stamp).env("CARGO_BUILD_DEP_INFO_BASEDIR", self.workspace);
        Ok(Compilation::read(&run(cargo)?))
    }

    /// Removes what this profile has built of the packages of `libraries`.
    pub fn clean(&self, libraries: &[&Artifact]) -> Result<()> {
        let mut cargo = self.command("clean");
        for library in libraries {
            let folder = library.manifest_path.parent().unwrap_or(self.workspace);
            if let Some(name) = package_name_in(folder) {
                cargo.arg(format!("--package={name}"));
            }
        }
        let output = run(cargo)?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "cannot remove an outdated build: {}", complaint.trim());
        Ok(())
    }

    fn command(&self, subcommand: &str) -> Command {
        let surroundings = &self.project.surroundings;
        let mut cargo = surroundings.tool("cargo", "CARGO");
        cargo.args([subcommand, "--quiet", "--manifest-path"]);
        cargo.arg(self.project.root.join("Cargo.toml")).env("CARGO_TARGET_DIR", &self.target);
        if let Some(target) = &surroundings.target {
            // In a shared folder, cargo would take a copy's crates for those of the original.
            cargo.env("CARGO_BUILD_BUILD_DIR", target);
        }
        for file in &surroundings.config_files {
            cargo.arg("--config").arg(file);
        }
        self.profile.apply(&mut cargo, &self.users);

        // `cargo run` sets these, and build scripts that watch them would run again without it.
        for (name, _) in env::vars_os() {
            let text = name.to_string_lossy();
            if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
                cargo.env_remove(&name);
            }
        }
        cargo
    }
}

fn run(mut cargo: Command) -> Result<Output> {
    let args: Vec<_> = cargo.get_args().map(|arg| arg.to_string_lossy()).collect();
    terminal::detail(format!("cargo {}", args.join(" ")));
    cargo.output().context("cannot run cargo; is Rust installed and on the PATH?")
}
