//! Runs cargo and parses its output. Nothing here knows about days.

pub mod config;
mod context;
pub mod dep_info;
pub mod environment;
mod incremental;
pub mod messages;
pub mod metadata;
mod profile;
pub mod runner;

use std::cell::LazyCell;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::thread;

use anyhow::{Context, Result};

pub use context::CargoContext;
pub use profile::{Checks, Profile};

use crate::base::files;
use crate::base::terminal::{self, Spinner};
use config::{CargoConfig, manifest_in};
use messages::{Compilation, is_local};
use metadata::Metadata;
use profile::UserSettings;

/// The binary that contains the days.
pub const WORKER: &str = "tinsel-days";

/// The verbs that start cargo's progress lines.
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

type JoinVersionThread = Box<dyn FnOnce() -> Option<String>>;

/// Cargo, set up for one project and one profile.
pub struct Cargo {
    root: PathBuf,
    context: CargoContext,
    pub profile: Profile,
    pub checks: Checks,
    user: UserSettings,
    pub metadata: Metadata,
    /// Output of `rustc -vV`, which is slow and so runs on a background thread.
    rustc_version: LazyCell<Option<String>, JoinVersionThread>,
}

impl Cargo {
    pub fn new(
        root: &Path,
        context: &CargoContext,
        profile: Profile,
        checks: Checks,
    ) -> Result<Self> {
        let thread_context = context.clone();
        let version_thread = thread::spawn(move || thread_context.rustc_output(&["-vV"]));
        let rustc_version = LazyCell::new(Box::new(|| version_thread.join().ok().flatten()) as _);
        let config = CargoConfig::load(&context.dir, &context.config_files);
        let metadata = context.cached_metadata(root, &config)?;
        let user = UserSettings {
            config,
            manifest: manifest_in(&metadata.workspace_root).unwrap_or_default(),
            library_is_dependency: !config::is_tinsel(root),
        };
        Ok(Self {
            root: root.to_owned(),
            context: context.clone(),
            profile,
            checks,
            user,
            metadata,
            rustc_version,
        })
    }

    /// Returns the workspace root, which rustc's paths are relative to.
    pub fn workspace(&self) -> &Path {
        &self.metadata.workspace_root
    }

    /// Compiles the worker with the build ID `stamp` embedded. Rustc's list of files read
    /// (dep-info) goes to stdout instead of to cargo's file, so cargo never skips this build.
    pub fn compile(&self, rustc_args: &[String], stamp: &str) -> Result<Compilation> {
        let Metadata { build_directory, target_directory, .. } = &self.metadata;
        let build_dir = build_directory.as_ref().unwrap_or(target_directory);
        incremental::remove_corrupt_caches(build_dir, self.profile.name())?;

        let mut cargo = self.context.command("rustc", &self.root);
        self.profile.apply(&mut cargo, self.checks, &self.user);
        cargo.args(["--bin", WORKER, "--message-format=json-diagnostic-rendered-ansi"]);
        if !self.user.library_is_dependency {
            cargo.arg("--no-default-features");
        }
        if self.context.ignores_rust_version {
            cargo.arg("--ignore-rust-version");
        }
        cargo.args(["--", "--emit=dep-info=-"]).args(rustc_args);
        cargo.args(self.profile.rustc_args(self.checks));
        cargo.env("TINSEL_STAMP", stamp);
        Ok(Compilation::read(&self.run(cargo)?))
    }

    /// Updates `Cargo.lock` as a build would. If cargo fails, the build that follows reports why.
    pub fn update_lock_file(&self) -> Result<()> {
        let mut cargo = self.context.command("update", &self.root);
        cargo.arg("--workspace");
        self.run(cargo)?;
        Ok(())
    }

    /// Hashes rustc's version and all settings outside the manifests. `None` if any is unknown.
    pub fn settings_fingerprint(&self) -> Option<String> {
        let mut settings = self.profile.settings(&self.user);
        settings.extend(self.profile.rustc_args(self.checks));
        settings.extend([self.user.config.fingerprint()?, self.rustc_version.clone()?]);
        Some(files::fingerprint(settings))
    }

    /// Returns every path that could define a local package. Most of them do not exist.
    pub fn manifests(&self, compilation: &Compilation) -> Vec<PathBuf> {
        let mut packages = vec![self.root.as_path()];
        for library in compilation.libraries.iter().filter(|library| is_local(&library.package_id))
        {
            packages.extend(library.manifest_path.parent());
        }
        let mut paths =
            ["Cargo.toml", "Cargo.lock"].map(|name| self.workspace().join(name)).to_vec();
        for package in packages {
            paths.push(package.join("build.rs"));
            // A dependency may inherit from its own workspace, whose root can be any ancestor.
            paths.extend(package.ancestors().map(|dir| dir.join("Cargo.toml")));
        }
        paths
    }

    /// Whether cargo overrides this environment variable when it runs rustc.
    pub fn overrides_variable(variable: &str) -> bool {
        variable.starts_with("CARGO_PKG_") || variable.starts_with("CARGO_MANIFEST_")
    }

    /// Runs cargo, showing its progress lines in a spinner and removing them from the output.
    fn run(&self, mut cargo: Command) -> Result<Output> {
        let args: Vec<_> = cargo.get_args().map(|arg| arg.to_string_lossy()).collect();
        terminal::detail(format!("cargo {}", args.join(" ")));
        let child = cargo.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = child.context("cannot run cargo; is Rust installed and on the PATH?")?;
        let pipe = BufReader::new(child.stderr.take().expect("stderr is piped"));
        let wait_thread = thread::spawn(move || child.wait_with_output());
        let stderr = self.show_progress(pipe)?;
        let output = wait_thread.join().expect("waiting does not panic")?;
        Ok(Output { stderr, ..output })
    }

    /// Returns the lines that are not progress lines.
    fn show_progress(&self, stderr: impl BufRead) -> io::Result<Vec<u8>> {
        let own_package = format!("({})", self.root.display());
        let mut other_lines = Vec::new();
        let mut spinner: Option<Spinner> = None;
        for line in stderr.split(b'\n') {
            let line = line?;
            let text = String::from_utf8_lossy(&line);
            let (word, rest) = text.trim().split_once(' ').unwrap_or_default();
            if !PROGRESS_WORDS.contains(&word) {
                other_lines.extend(line.iter().chain(b"\n"));
            } else if word == "Finished" || rest.ends_with(&own_package) {
                // The caller has its own spinner for the project's package.
                spinner = None;
            } else {
                let (subject, _path) = rest.split_once(" (").unwrap_or((rest, ""));
                let activity = format!("{} {subject}", word.to_lowercase());
                terminal::detail(&activity);
                spinner.get_or_insert_with(|| Spinner::start("")).update(activity);
            }
        }
        Ok(other_lines)
    }
}
