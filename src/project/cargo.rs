//! One run of cargo, and what its JSON messages say.

use std::env;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::{Project, WORKER};
use crate::base::terminal;
use crate::settings::without_secrets;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Profile {
    /// For answers: optimised, with overflow checks.
    Checked,
    /// As `Checked`, with the allocator that counts.
    Counted,
    /// For races: optimised, with neither.
    Timed,
    /// As `Timed`, for this processor only.
    Native,
    Debug,
    Test,
}

impl Profile {
    pub fn is_timed(self) -> bool {
        matches!(self, Self::Timed | Self::Native)
    }

    /// Given on the command line, because cargo ignores the profiles of a workspace's member.
    fn args(self, library_is_apart: bool) -> Vec<String> {
        // Line tables let a panic inside the standard library be traced to the day's own line.
        let mut settings =
            vec!["inherits='release'", "panic='unwind'", "debug='line-tables-only'", "strip=false"];
        let name = match self {
            Self::Debug => {
                return vec!["--profile=dev".into(), "--config=profile.dev.debug=true".into()];
            }
            Self::Test => return vec!["--profile=test".into()],
            Self::Timed | Self::Native => {
                settings.push("overflow-checks=false");
                "tinsel-timed"
            }
            Self::Checked | Self::Counted => {
                settings.extend([
                    "overflow-checks=true",
                    "lto=false",
                    "codegen-units=16",
                    "incremental=true",
                ]);
                // What a day calls of the library is inlined into the day, and optimised there.
                if library_is_apart {
                    settings.extend([
                        "package.tinsel.opt-level=0",
                        "package.tinsel.incremental=false",
                        "package.tinsel.debug=false",
                    ]);
                }
                "tinsel-checked"
            }
        };
        let settings = settings.iter().map(|setting| format!("--config=profile.{name}.{setting}"));
        settings.chain([format!("--profile={name}")]).collect()
    }
}

pub struct Compilation {
    pub executable: Option<PathBuf>,
    pub diagnostics: Vec<Diagnostic>,
    /// What cargo itself said, which matters when the compiler said nothing.
    pub cargo_output: String,
}

#[derive(Deserialize)]
struct CargoMessage {
    message: Option<Diagnostic>,
    executable: Option<PathBuf>,
}

#[derive(Deserialize)]
pub struct Diagnostic {
    pub message: String,
    pub rendered: Option<String>,
    level: String,
    spans: Vec<Span>,
}

#[derive(Deserialize)]
pub struct Span {
    pub file_name: String,
    pub line_start: usize,
    is_primary: bool,
    expansion: Option<Box<Expansion>>,
}

#[derive(Deserialize)]
struct Expansion {
    span: Span,
}

impl Diagnostic {
    pub fn is_error(&self) -> bool {
        self.level.starts_with("error")
    }

    /// Where the fault is, and then each macro call that led there.
    pub fn places(&self) -> impl Iterator<Item = &Span> {
        self.spans.iter().filter(|span| span.is_primary).flat_map(|span| {
            std::iter::successors(Some(span), |span| span.expansion.as_ref().map(|call| &call.span))
        })
    }
}

impl Project {
    /// Builds the worker. `stamp` is compiled in, and a new one forces a rebuild.
    pub(super) fn compile(
        &self,
        profile: Profile,
        rustc_args: &[String],
        stamp: &str,
    ) -> Result<Compilation> {
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        cargo.args([
            "rustc",
            "--quiet",
            "--bin",
            WORKER,
            "--message-format=json-diagnostic-rendered-ansi",
        ]);
        cargo
            .args(profile.args(!self.is_tinsel))
            .args(self.is_tinsel.then_some("--no-default-features"));
        cargo.arg("--").args(rustc_args);
        if let Some(target) = self.target_override() {
            cargo.env("CARGO_TARGET_DIR", target);
        }
        // `cargo run` sets these, and build scripts that watch them would run again without it.
        for (name, _) in env::vars_os() {
            if ["CARGO_PKG_", "CARGO_MANIFEST_"]
                .iter()
                .any(|prefix| name.to_string_lossy().starts_with(prefix))
            {
                cargo.env_remove(name);
            }
        }
        let args: Vec<_> = cargo.get_args().map(|arg| arg.to_string_lossy()).collect();
        terminal::detail(format!("cargo {}", args.join(" ")));

        without_secrets(&mut cargo)
            .current_dir(&self.root)
            .env("TINSEL_STAMP", stamp)
            .stdin(Stdio::null());
        let output =
            cargo.output().context("cannot run cargo; is Rust installed and on the PATH?")?;
        let cargo_output = String::from_utf8_lossy(&output.stderr).trim_end().to_owned();
        let mut compilation =
            Compilation { executable: None, diagnostics: Vec::new(), cargo_output };
        // Build scripts and macros may print lines that are no messages.
        for line in output.stdout.split(|&byte| byte == b'\n') {
            if let Ok(CargoMessage { message, executable }) = serde_json::from_slice(line) {
                compilation.diagnostics.extend(message);
                if executable.is_some() && output.status.success() {
                    compilation.executable = executable;
                }
            }
        }
        Ok(compilation)
    }
}
