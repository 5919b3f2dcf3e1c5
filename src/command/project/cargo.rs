//! Runs cargo for a project.

use std::env;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::thread;

use anyhow::{Context, Result, ensure};

use super::config::CargoConfig;
use super::messages::{Artifact, Compilation};
use super::profile::{Profile, UsersSettings};
use super::{Project, WORKER, manifest_in, package_name_in, workspace_around};
use crate::base::files;
use crate::base::terminal::{self, Spinner};
use crate::settings::without_secrets;

/// How the names begin of the variables that change what cargo builds.
const BUILD_VARIABLES: [&str; 7] = [
    "CARGO_BUILD_",
    "CARGO_ENCODED_",
    "CARGO_PROFILE_",
    "CARGO_TARGET_",
    "CARGO_UNSTABLE_",
    "RUSTC",
    "RUSTFLAGS",
];

/// The first words of the lines with which cargo tells how far it is.
const PROGRESS_WORDS: [&str; 8] = [
    "Adding",
    "Blocking",
    "Compiling",
    "Downloaded",
    "Downloading",
    "Finished",
    "Locking",
    "Updating",
];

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
    /// The target folder, in place of the one that the settings name.
    pub target: Option<PathBuf>,
    /// The folder for intermediate files, where the settings may name one of its own.
    pub build_folder: Option<PathBuf>,
}

impl Surroundings {
    pub fn of(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            config_files: Vec::new(),
            toolchain: None,
            target: None,
            build_folder: None,
        }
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
        Ok(Compilation::read(&self.run(cargo)?))
    }

    /// The fingerprint of all that cargo is told, apart from the manifests.
    pub fn settings(&self) -> String {
        let mut settings = self.profile.settings(&self.users);
        settings.extend(self.users.config.files.iter().map(|file| file.document.to_string()));
        let mut variables: Vec<_> = env::vars_os().collect();
        variables.sort();
        for (name, value) in variables {
            if BUILD_VARIABLES.iter().any(|start| name.to_string_lossy().starts_with(start)) {
                settings.push(format!("{name:?}={value:?}"));
            }
        }
        files::fingerprint(settings)
    }

    /// The files that tell cargo what the local packages are. Some of them may not exist.
    pub fn manifests(&self, compilation: &Compilation) -> Vec<PathBuf> {
        let mut packages = vec![self.project.root.as_path()];
        for library in compilation.libraries.iter().filter(|library| library.is_local()) {
            packages.extend(library.manifest_path.parent());
        }
        let mut paths = vec![self.workspace.join("Cargo.lock")];
        for package in packages {
            paths.extend([package.join("Cargo.toml"), package.join("build.rs")]);
            paths.extend(workspace_around(package).map(|root| root.join("Cargo.toml")));
        }
        paths
    }

    /// Whether cargo gives the compiler its own value of a variable, whatever it is here.
    pub fn sets_itself(variable: &str) -> bool {
        variable.starts_with("CARGO_PKG_") || variable.starts_with("CARGO_MANIFEST_")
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
        let output = self.run(cargo)?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "cannot remove an outdated build: {}", complaint.trim());
        Ok(())
    }

    fn command(&self, subcommand: &str) -> Command {
        let surroundings = &self.project.surroundings;
        let mut cargo = surroundings.tool("cargo", "CARGO");
        cargo.args([subcommand, "--color=never", "--manifest-path"]);
        cargo.arg(self.project.root.join("Cargo.toml")).env("CARGO_TARGET_DIR", &self.target);
        cargo.env("CARGO_TERM_QUIET", "false").env("CARGO_TERM_VERBOSE", "false");
        cargo.env("CARGO_TERM_PROGRESS_WHEN", "never");
        if let Some(folder) = &surroundings.build_folder {
            cargo.env("CARGO_BUILD_BUILD_DIR", folder);
        }
        for file in &surroundings.config_files {
            cargo.arg("--config").arg(file);
        }
        self.profile.apply(&mut cargo, &self.users);

        // `cargo run` sets these, and build scripts that watch them would run again without it.
        for (name, _) in env::vars_os() {
            if Self::sets_itself(&name.to_string_lossy()) {
                cargo.env_remove(&name);
            }
        }
        cargo
    }

    /// Cargo's lines of progress go to a spinner, and are not in the output.
    fn run(&self, mut cargo: Command) -> Result<Output> {
        let args: Vec<_> = cargo.get_args().map(|arg| arg.to_string_lossy()).collect();
        terminal::detail(format!("cargo {}", args.join(" ")));
        let child = cargo.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = child.context("cannot run cargo; is Rust installed and on the PATH?")?;
        let errors = BufReader::new(child.stderr.take().expect("it is piped"));
        let waiting = thread::spawn(move || child.wait_with_output());
        let stderr = self.show_progress(errors)?;
        let output = waiting.join().expect("waiting does not panic")?;
        Ok(Output { stderr, ..output })
    }

    /// Gives the lines that are about something else.
    fn show_progress(&self, errors: impl BufRead) -> io::Result<Vec<u8>> {
        let own_package = format!("({})", self.project.root.display());
        let mut other_lines = Vec::new();
        let mut spinner: Option<Spinner> = None;
        for line in errors.split(b'\n') {
            let line = line?;
            let text = String::from_utf8_lossy(&line);
            let (word, rest) = text.trim().split_once(' ').unwrap_or_default();
            if !PROGRESS_WORDS.contains(&word) {
                other_lines.extend(line.iter().chain(b"\n"));
            } else if word == "Finished" || rest.ends_with(&own_package) {
                // The caller's spinner names the days.
                spinner = None;
            } else {
                let (subject, _place) = rest.split_once(" (").unwrap_or((rest, ""));
                let activity = format!("{} {subject}", word.to_lowercase());
                terminal::detail(&activity);
                spinner.get_or_insert_with(|| Spinner::start("")).update(activity);
            }
        }
        Ok(other_lines)
    }
}
