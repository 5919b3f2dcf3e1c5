//! Runs cargo, and reads what cargo says. Nothing here knows of days.

pub mod config;
mod context;
pub mod dep_info;
pub mod environment;
pub mod messages;
pub mod metadata;
mod profile;
pub mod runner;

use std::cell::LazyCell;
use std::env;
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
use profile::UsersSettings;

/// The binary that holds the days.
pub const WORKER: &str = "tinsel-days";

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

type Awaiting = Box<dyn FnOnce() -> Option<String>>;

/// Cargo, set up for one project and one profile.
pub struct Cargo {
    /// The folder of the project's package.
    root: PathBuf,
    context: CargoContext,
    pub profile: Profile,
    pub checks: Checks,
    users: UsersSettings,
    pub metadata: Metadata,
    /// What `rustc -vV` prints. That takes a while, and so goes on beside other work.
    compiler: LazyCell<Option<String>, Awaiting>,
}

impl Cargo {
    pub fn new(
        root: &Path,
        context: &CargoContext,
        profile: Profile,
        checks: Checks,
    ) -> Result<Self> {
        let asked = context.clone();
        let asking = thread::spawn(move || asked.ask_rustc(&["-vV"]));
        let compiler = LazyCell::new(Box::new(|| asking.join().ok().flatten()) as _);
        let config = CargoConfig::load(&context.dir, &context.config_files);
        let metadata = context.remembered_metadata(root, &config)?;
        let users = UsersSettings {
            config,
            manifest: manifest_in(&metadata.workspace_root).unwrap_or_default(),
            library_is_apart: !config::is_tinsel(root),
        };
        Ok(Self {
            root: root.to_owned(),
            context: context.clone(),
            profile,
            checks,
            users,
            metadata,
            compiler,
        })
    }

    /// The folder that the compiler's relative paths start from.
    pub fn workspace(&self) -> &Path {
        &self.metadata.workspace_root
    }

    /// Compiles the worker, with `stamp` in it.
    ///
    /// The compiler's list of what it has read comes here and not to cargo, which therefore never
    /// takes the worker for fresh.
    pub fn compile(&self, rustc_args: &[String], stamp: &str) -> Result<Compilation> {
        let mut cargo = self.command("rustc");
        self.profile.apply(&mut cargo, self.checks, &self.users);
        cargo.args(["--bin", WORKER, "--message-format=json-diagnostic-rendered-ansi"]);
        if !self.users.library_is_apart {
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

    /// Does to `Cargo.lock` what a build would do. If that fails, the build fails too and says why.
    pub fn update_lock_file(&self) -> Result<()> {
        let mut cargo = self.command("update");
        cargo.arg("--workspace");
        self.run(cargo)?;
        Ok(())
    }

    /// The fingerprint of the compiler and of all that cargo is told, apart from the manifests.
    ///
    /// It is `None` if any of that is unknown.
    pub fn settings(&self) -> Option<String> {
        let mut settings = self.profile.settings(&self.users);
        settings.extend(self.profile.rustc_args(self.checks));
        settings.extend([self.users.config.fingerprint()?, self.compiler.clone()?]);
        Some(files::fingerprint(settings))
    }

    /// The files that may tell cargo what the local packages are. Most of them do not exist.
    pub fn manifests(&self, compilation: &Compilation) -> Vec<PathBuf> {
        let mut packages = vec![self.root.as_path()];
        for library in compilation.libraries.iter().filter(|it| is_local(&it.package_id)) {
            packages.extend(library.manifest_path.parent());
        }
        let mut paths = ["Cargo.toml", "Cargo.lock"].map(|it| self.workspace().join(it)).to_vec();
        for package in packages {
            paths.push(package.join("build.rs"));
            // A package inherits from a workspace of its own, whose root may be any of these.
            paths.extend(package.ancestors().map(|dir| dir.join("Cargo.toml")));
        }
        paths
    }

    /// Whether cargo gives the compiler its own value of a variable, whatever it is here.
    pub fn sets_itself(variable: &str) -> bool {
        variable.starts_with("CARGO_PKG_") || variable.starts_with("CARGO_MANIFEST_")
    }

    fn command(&self, subcommand: &str) -> Command {
        let mut cargo = self.context.cargo();
        cargo.args([subcommand, "--color=never", "--manifest-path"]);
        cargo.arg(self.root.join("Cargo.toml"));
        for file in &self.context.config_files {
            cargo.arg("--config").arg(file);
        }
        cargo.env("CARGO_TERM_QUIET", "false").env("CARGO_TERM_VERBOSE", "false");
        cargo.env("CARGO_TERM_PROGRESS_WHEN", "never");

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
        let own_package = format!("({})", self.root.display());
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
