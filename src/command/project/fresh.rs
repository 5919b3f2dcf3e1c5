//! Compiles a selection of days, again and again until the ledger vouches for the result.

use std::fs;
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Context, Result, bail};

use super::cargo::Cargo;
use super::corner::Corner;
use super::layout::{Layout, Module};
use super::ledger::{Audit, Contents, Ledger, content_of};
use super::messages::Compilation;
use super::profile::Profile;
use super::uses::read_all;
use crate::base::files::{self, shown};
use crate::base::terminal;

/// Each cause of doubt takes one more run of cargo, and so does each save that disturbs a run.
const MOST_RUNS: usize = 6;

/// What goes into one worker.
pub struct Selection<'a> {
    pub layout: &'a Layout,
    pub modules: Vec<&'a Module>,
    pub counts_allocations: bool,
    pub checks: Checks,
}

/// Whether the days have overflow checks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Checks {
    OfProfile,
    Off,
}

pub struct Attempt {
    pub compilation: Compilation,
    /// What the worker will greet with.
    pub stamp: String,
    pub sources: Contents,
    /// Whether `sources` and the manifests are all that cargo would look at next time.
    pub is_known_in_full: bool,
}

impl Selection<'_> {
    pub fn compile(&self, cargo: &Cargo, corner: &Corner) -> Result<Attempt> {
        let project = cargo.project;
        let own_files = self.layout.files_of(&self.modules);
        let selected = self.selection_args(cargo.profile);
        // For each command line cargo keeps another executable, so the selection goes in a file.
        let selection_file = corner.path.join("selection.args");
        fs::write(&selection_file, &selected)
            .with_context(|| format!("cannot write {}", shown(&selection_file)))?;

        let mut doubt = String::new();
        for run in 0..MOST_RUNS {
            let ledger_file = corner.path.join(format!("{}.json", cargo.profile.name()));
            let ledger = Ledger::open(ledger_file, cargo.workspace)?;
            let source = read_all(&own_files)?;
            let mut args = self.rustc_args(cargo.profile, &source);
            args.push(format!("@{}", selection_file.display()));
            let root = project.root.display().to_string();
            let worker = files::fingerprint([&root, &selected, &args.join(" ")]);
            let stamp = files::fingerprint([&worker, &ledger.salt(&worker).to_string(), &source]);
            let started_at = SystemTime::now();
            let compilation = cargo.compile(&args, &stamp)?;

            if compilation.worker.is_none() {
                let strangers = ledger.close_after_failure(&compilation)?;
                if !strangers.is_empty() && !is_shared(cargo.profile) {
                    cargo.clean(&strangers)?;
                    continue;
                }
                project.note_files_read(&contents_of(compilation.files_at_fault(cargo.workspace)));
                let sources = Contents::new();
                return Ok(Attempt { compilation, stamp, sources, is_known_in_full: false });
            }
            let is_new = |path: &PathBuf| files::modified(path).is_some_and(|at| at > started_at);
            let has_new_manifest = cargo.manifests(&compilation).iter().any(is_new);
            let is_known_in_full = !has_new_manifest
                && !compilation.has_local_build_script()
                && compilation.files_read(cargo.workspace).is_some();
            let sources = contents_of(files_read(cargo, &compilation, &own_files));
            project.note_files_read(&sources);
            doubt = match ledger.close(&worker, &compilation, &sources)? {
                // Mostly it is cargo that has written its lock file, and the next run is quick.
                Audit::Fresh if has_new_manifest && run == 0 => "a manifest is new".to_owned(),
                Audit::Fresh => {
                    return Ok(Attempt { compilation, stamp, sources, is_known_in_full });
                }
                // Here the library is tinsel itself, and to clean it would remove this command.
                Audit::OutdatedLibraries(_) if project.is_tinsel && is_shared(cargo.profile) => {
                    return Ok(Attempt { compilation, stamp, sources, is_known_in_full });
                }
                Audit::OutdatedLibraries(libraries) => {
                    cargo.clean(&libraries)?;
                    "cargo reuses a library that may be outdated".to_owned()
                }
                Audit::OutdatedWorker => "cargo reuses a worker that may be outdated".to_owned(),
                Audit::Disturbed(path) => format!("{} changes while it is built", shown(&path)),
            };
            terminal::detail(&doubt);
        }
        bail!("no build can be trusted after {MOST_RUNS} tries: {doubt}")
    }

    /// The compiler's arguments that choose the modules, one on each line.
    fn selection_args(&self, profile: Profile) -> String {
        let mut args = String::new();
        // `only` also leaves out the tests of examples, which `tinsel test` is not about.
        if self.modules.len() < self.layout.modules.len() || profile == Profile::Test {
            args += "--cfg=only\n";
            for module in &self.modules {
                args += &format!("--cfg=only={:?}\n", module.key());
            }
        }
        args
    }

    fn rustc_args(&self, profile: Profile, source: &str) -> Vec<String> {
        let mut args = Vec::new();
        if self.counts_allocations && !source.contains("#[global_allocator]") {
            args.push("--cfg=count_allocations".to_owned());
        }
        if self.checks == Checks::Off {
            args.push("-Coverflow-checks=off".to_owned());
        }
        if profile == Profile::Native {
            args.push("-Ctarget-cpu=native".to_owned());
        }
        args
    }
}

/// Whether the user's own cargo commands build into the same folder.
fn is_shared(profile: Profile) -> bool {
    profile == Profile::Test
}

fn files_read(cargo: &Cargo, compilation: &Compilation, own_files: &[PathBuf]) -> Vec<PathBuf> {
    let listed = compilation.files_read(cargo.workspace);
    if cargo.profile == Profile::Test {
        // Cargo writes no complete list for a test program.
        return [listed.unwrap_or_default(), own_files.into(), cargo.project.library_files()]
            .concat();
    }
    match listed {
        Some(paths) => paths,
        None => {
            terminal::warn("cargo did not list the files that it read, so only days/ is checked");
            own_files.into()
        }
    }
}

fn contents_of(paths: Vec<PathBuf>) -> Contents {
    let mut contents = Contents::new();
    for path in paths {
        let content = content_of(&path);
        contents.insert(path, content);
    }
    contents
}
