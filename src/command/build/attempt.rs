//! Runs cargo on a selection of modules, retrying until the worker's inputs are known for sure.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, bail};

use super::lock::BuildLock;
use super::step_fingerprints::StepFingerprints;
use crate::base::files::{self, FileFingerprints, files_in, fingerprint_path, shown};
use crate::base::{system, terminal};
use crate::cargo::Cargo;
use crate::cargo::Profile;
use crate::cargo::dep_info::{BuildStep, StepInputs};
use crate::cargo::messages::Compilation;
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

/// One run of cargo, and the inputs it read.
pub struct Attempt {
    pub compilation: Compilation,
    /// The build ID that the worker sends in its greeting.
    pub stamp: String,
    /// Fingerprints of the manifests and every other local file read, taken after the run.
    pub files: FileFingerprints,
    pub variables: Vec<String>,
    /// Whether every step reported its inputs, and all those files exist.
    pub has_complete_inputs: bool,
    local_steps: Vec<BuildStep>,
    /// Taken from the file system's clock, so it is comparable with modification times.
    started_at: SystemTime,
}

impl Selection<'_> {
    pub fn compile(&self, cargo: &Cargo, lock: &BuildLock) -> Result<Attempt> {
        let recorded = StepFingerprints::in_dir(&lock.dir);
        let mut files_before = FileFingerprints::new();
        let mut retry_reason = String::new();
        for _ in 0..MAX_RUNS {
            let attempt = self.run_cargo(cargo, lock)?;
            self.project.record_files_read(&attempt.files);
            let changed = attempt.files_changed_during_run(&files_before);
            let stale = attempt.stale_steps(&recorded, &changed)?;
            for output in stale.iter().flat_map(|step| &step.outputs) {
                // If this fails, the next run finds the step stale again.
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
            files_before = attempt.files;
        }
        bail!("cannot get an up-to-date build after {MAX_RUNS} tries: {retry_reason}")
    }

    fn run_cargo(&self, cargo: &Cargo, lock: &BuildLock) -> Result<Attempt> {
        if !cargo.workspace().join("Cargo.lock").exists() {
            // A lock file written during the build would look like a changed input.
            cargo.update_lock_file()?;
        }
        // Cargo keeps one executable per distinct command line, so pass the selection in a file.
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

    /// Returns the rustc arguments that select the modules, one per line.
    fn selection_args(&self, profile: Profile) -> String {
        let mut args = String::new();
        // `only` also excludes the example tests, which `tinsel test` doesn't run.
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
        let StepInputs { files: mut paths, mut variables } =
            StepInputs::from_dep_info(&compilation.dep_info, cargo.workspace());
        let mut has_complete_inputs = !paths.is_empty();
        let mut local_steps = Vec::new();
        for step in BuildStep::all_of(&compilation, cargo.workspace()) {
            let Some(mut step) = step else {
                has_complete_inputs = false;
                continue;
            };
            variables.append(&mut step.inputs.variables);
            if step.is_local() {
                paths.extend_from_slice(&step.inputs.files);
                local_steps.push(step);
            }
        }
        paths.retain(|path| !compilation.is_build_script_output(path));
        for path in &paths {
            // Any file in a build script's package may change during the build, even a log of it.
            has_complete_inputs &=
                path.is_file() || (path.is_dir() && !changed_since(path, started_at));
        }
        paths.extend(compilation.files_with_errors(cargo.workspace()));
        paths.extend(cargo.manifests(&compilation));

        let mut files = FileFingerprints::new();
        for path in paths {
            files.entry(path).or_insert_with_key(|path| fingerprint_path(path));
        }
        Self { compilation, stamp, files, variables, has_complete_inputs, local_steps, started_at }
    }

    /// Returns the files that changed during the run, of which rustc may have read an old version.
    ///
    /// A build script may rewrite a file on every run, so files with the same content as after the
    /// previous run are ignored.
    fn files_changed_during_run(&self, files_before: &FileFingerprints) -> Vec<PathBuf> {
        let mut changed = Vec::new();
        for (path, content) in &self.files {
            let is_unchanged = files_before.get(path) == Some(content);
            if !is_unchanged && path.is_file() && changed_since(path, self.started_at) {
                changed.push(path.clone());
            }
        }
        changed
    }

    /// Records the steps that ran this time, and returns the reused steps that may be stale.
    fn stale_steps(
        &self,
        recorded: &StepFingerprints,
        changed: &[PathBuf],
    ) -> Result<Vec<&BuildStep>> {
        let mut stale = Vec::new();
        for step in &self.local_steps {
            let is_new =
                !step.was_reused && files::modified(&step.dep_file) >= Some(self.started_at);
            if is_new && !step.inputs.files.iter().any(|path| changed.contains(path)) {
                recorded.record(step, &self.files)?;
            } else if !recorded.is_fresh(step, &self.files) {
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
