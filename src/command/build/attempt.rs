//! Runs cargo on a selection of modules, and fingerprints (hashes) the files that the build read.
//!
//! The cache trusts those fingerprints, so they must match what was really compiled. Cargo is run
//! again if a file was saved during the build, or if it reused an outdated build step (a compiled
//! library, or a run of a build script).

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, bail};

use super::lock::BuildLock;
use super::step_fingerprints::StepFingerprints;
use crate::base::files::{self, FileFingerprints, files_in, fingerprint_path, shown};
use crate::base::{system, terminal};
use crate::cargo::dep_info::{BuildStep, StepInputs};
use crate::cargo::messages::Compilation;
use crate::cargo::{Cargo, Profile};
use crate::project::Project;
use crate::project::layout::{Layout, Module};

/// Each stale dependency costs another run of cargo, and so does each save during a run.
const MAX_RUNS: usize = 6;

pub struct Selection<'a> {
    pub project: &'a Project,
    pub layout: &'a Layout,
    pub modules: &'a [&'a Module],
    pub counts_allocations: bool,
}

/// One run of cargo, and the files and environment variables that it read.
pub struct Attempt {
    pub compilation: Compilation,
    /// A random ID compiled into the worker, which reports it on starting.
    pub stamp: String,
    /// Fingerprints of the manifests and every other local file read, taken after the run.
    pub files: FileFingerprints,
    pub env_names: Vec<String>,
    /// Whether every step reported what it read, and all those files exist.
    pub are_all_reads_known: bool,
    local_steps: Vec<BuildStep>,
    /// Taken from the file system's clock, so it is comparable with modification times.
    started_at: SystemTime,
}

impl Selection<'_> {
    pub fn compile(&self, cargo: &Cargo, lock: &BuildLock) -> Result<Attempt> {
        let step_records = StepFingerprints::in_dir(&lock.dir);
        let mut previous_run_files = FileFingerprints::new();
        let mut retry_reason = String::new();
        for _ in 0..MAX_RUNS {
            let attempt = self.run_cargo(cargo, lock)?;
            self.project.record_files_read(&attempt.files);
            let changed = attempt.files_changed_during_run(&previous_run_files);
            let stale = attempt.record_steps_and_find_stale(&step_records, &changed)?;
            for output in stale.iter().flat_map(|step| &step.outputs) {
                // This makes cargo redo the step. If it fails, the step is found stale again.
                let _ = fs::remove_file(output);
            }
            retry_reason = match (stale.first(), changed.first()) {
                (Some(step), _) => {
                    format!("cargo reused a build of {} that may be stale", step.package_id)
                }
                (None, Some(path)) if attempt.compilation.worker.is_some() => {
                    format!("{} changed during the build", shown(path))
                }
                _ => return Ok(attempt),
            };
            terminal::detail(&retry_reason);
            previous_run_files = attempt.files;
        }
        bail!("cannot get an up-to-date build after {MAX_RUNS} tries: {retry_reason}")
    }

    fn run_cargo(&self, cargo: &Cargo, lock: &BuildLock) -> Result<Attempt> {
        if !cargo.workspace().join("Cargo.lock").exists() {
            // A lock file written during the build would look like a changed input.
            cargo.update_lock_file()?;
        }
        // Pass the arguments in a file, or cargo would keep an executable for every selection.
        let selection_file = lock.dir.join("selection.args");
        let started_at = fs::write(&selection_file, self.selection_args(cargo.profile))
            .and_then(|()| selection_file.metadata()?.modified())
            .with_context(|| format!("cannot write {}", shown(&selection_file)))?;
        let mut args = vec![format!("@{}", selection_file.display())];
        if self.counts_allocations {
            args.push("--cfg=count_allocations".to_owned());
        }
        let stamp = format!("{:016x}", fastrand::u64(..));
        let compilation = cargo.compile(&args, &stamp)?;
        Ok(Attempt::new(cargo, compilation, stamp, started_at))
    }

    /// Returns rustc arguments, one per line. With `--cfg=only`, `days/main.rs` leaves out every
    /// module that lacks its own flag, such as `--cfg=only="2022/2"`.
    fn selection_args(&self, profile: Profile) -> String {
        let mut args = String::new();
        // `tinsel test` always needs `only`, which also leaves out the generated example tests.
        if self.modules.len() < self.layout.modules.len() || profile == Profile::Test {
            args += "--cfg=only\n";
            for module in self.modules {
                args += &format!("--cfg=only={:?}\n", module.key());
            }
        }
        args
    }
}

impl Attempt {
    fn new(cargo: &Cargo, compilation: Compilation, stamp: String, started_at: SystemTime) -> Self {
        let StepInputs { files: mut paths, variables: mut env_names } =
            StepInputs::from_dep_info(&compilation.dep_info, cargo.workspace());
        let mut are_all_reads_known = !paths.is_empty();
        let mut local_steps = Vec::new();
        for step in BuildStep::all_in(&compilation, cargo.workspace()) {
            let Some(mut step) = step else {
                are_all_reads_known = false;
                continue;
            };
            env_names.append(&mut step.inputs.variables);
            if step.is_local() {
                paths.extend_from_slice(&step.inputs.files);
                local_steps.push(step);
            }
        }
        paths.retain(|path| !compilation.is_build_script_output(path));
        for path in &paths {
            // A build script may watch a whole directory. If that changed, don't retry, because
            // it may change during every build (it could hold the build's log).
            are_all_reads_known &=
                path.is_file() || (path.is_dir() && !changed_since(path, started_at));
        }
        paths.extend(compilation.files_with_errors(cargo.workspace()));
        paths.extend(cargo.manifests(&compilation));

        let mut files = FileFingerprints::new();
        for path in paths {
            files.entry(path).or_insert_with_key(|path| fingerprint_path(path));
        }
        Self { compilation, stamp, files, env_names, are_all_reads_known, local_steps, started_at }
    }

    /// Ignores a file whose content is the same as after the previous run, because a build script
    /// may rewrite it every time.
    fn files_changed_during_run(&self, previous_run_files: &FileFingerprints) -> Vec<PathBuf> {
        let mut changed = Vec::new();
        for (path, fingerprint) in &self.files {
            let is_unchanged = previous_run_files.get(path) == Some(fingerprint);
            if !is_unchanged && path.is_file() && changed_since(path, self.started_at) {
                changed.push(path.clone());
            }
        }
        changed
    }

    /// Records what each step read, if it just ran and none of its files `changed` meanwhile.
    /// Any other step is stale unless its files still match its earlier record.
    fn record_steps_and_find_stale(
        &self,
        step_records: &StepFingerprints,
        changed: &[PathBuf],
    ) -> Result<Vec<&BuildStep>> {
        let mut stale = Vec::new();
        for step in &self.local_steps {
            let ran_this_time =
                !step.was_reused && files::modified(&step.dep_file) >= Some(self.started_at);
            if ran_this_time && !step.inputs.files.iter().any(|path| changed.contains(path)) {
                step_records.record(step, &self.files)?;
            } else if !step_records.is_fresh(step, &self.files) {
                stale.push(step);
            }
        }
        Ok(stale)
    }
}

fn changed_since(path: &Path, since: SystemTime) -> bool {
    files_in(path).iter().any(|file| {
        let touched_at = file.metadata().ok().as_ref().and_then(system::touched_at);
        touched_at.is_some_and(|time| time > since)
    })
}
