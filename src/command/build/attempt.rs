//! Compiles a selection of days, again and again until it is known what went into the worker.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, bail};

use super::ledger::Ledger;
use super::lock::BuildLock;
use crate::base::files::{self, Contents, content_of, files_in, shown};
use crate::base::{system, terminal};
use crate::cargo::Cargo;
use crate::cargo::Profile;
use crate::cargo::dep_info::{Reads, Step};
use crate::cargo::messages::Compilation;
use crate::project::Project;
use crate::project::layout::{Layout, Module};

/// Each cause of doubt takes one more run of cargo, and so does each save that disturbs a run.
const MOST_RUNS: usize = 6;

/// What goes into one worker.
pub struct Selection<'a> {
    pub project: &'a Project,
    pub layout: &'a Layout,
    pub modules: &'a [&'a Module],
    pub counts_allocations: bool,
}

/// One run of cargo, and what went into it.
pub struct Attempt {
    pub compilation: Compilation,
    /// What the worker will greet with.
    pub stamp: String,
    /// The manifests and all other local files that were read, as they are after the run.
    pub files: Contents,
    pub variables: Vec<String>,
    /// Whether each step has said what it read, and all those files are there.
    pub is_known_in_full: bool,
    local_steps: Vec<Step>,
    /// By the clock that the file system stamps with.
    started_at: SystemTime,
}

impl Selection<'_> {
    pub fn compile(&self, cargo: &Cargo, lock: &BuildLock) -> Result<Attempt> {
        let ledger = Ledger::in_dir(&lock.dir);
        let mut files_before = Contents::new();
        let mut doubt = String::new();
        for _ in 0..MOST_RUNS {
            let attempt = self.run_cargo(cargo, lock)?;
            self.project.note_files_read(&attempt.files);
            let disturbed = attempt.disturbed_files(&files_before);
            let outdated = attempt.outdated_steps(&ledger, &disturbed)?;
            for output in outdated.iter().flat_map(|step| &step.outputs) {
                // If one stays, the next run finds the step outdated again.
                let _ = fs::remove_file(output);
            }
            doubt = match (outdated.first(), disturbed.first()) {
                (Some(step), _) => format!("cargo reuses {}, which may be old", step.package_id),
                (None, Some(path)) if attempt.compilation.worker.is_some() => {
                    format!("{} changes while it is built", shown(path))
                }
                _ => return Ok(attempt),
            };
            terminal::detail(&doubt);
            files_before = attempt.files;
        }
        bail!("no build can be trusted after {MOST_RUNS} tries: {doubt}")
    }

    fn run_cargo(&self, cargo: &Cargo, lock: &BuildLock) -> Result<Attempt> {
        if !cargo.workspace().join("Cargo.lock").exists() {
            // A lock file that is written during the build would disturb it.
            cargo.update_lock_file()?;
        }
        // For each command line cargo keeps another executable, so the selection goes in a file.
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

    /// The compiler's arguments that choose the modules, one on each line.
    fn selection_args(&self, profile: Profile) -> String {
        let mut args = String::new();
        // `only` also leaves out the tests of examples, which `tinsel test` is not about.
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
        let Reads { files: mut paths, mut variables } =
            Reads::of_compiler(&compilation.dep_info, cargo.workspace());
        let mut is_known_in_full = !paths.is_empty();
        let mut local_steps = Vec::new();
        for step in Step::all_of(&compilation, cargo.workspace()) {
            let Some(mut step) = step else {
                is_known_in_full = false;
                continue;
            };
            variables.append(&mut step.reads.variables);
            if step.is_local() {
                paths.extend_from_slice(&step.reads.files);
                local_steps.push(step);
            }
        }
        paths.retain(|path| !compilation.is_made_by_a_script(path));
        for path in &paths {
            // Any file in a build script's package may change meanwhile, such as a log of this run.
            is_known_in_full &= path.is_file() || (path.is_dir() && !was_touched(path, started_at));
        }
        paths.extend(compilation.files_at_fault(cargo.workspace()));
        paths.extend(cargo.manifests(&compilation));

        let mut files = Contents::new();
        for path in paths {
            files.entry(path).or_insert_with_key(|path| content_of(path));
        }
        Self { compilation, stamp, files, variables, is_known_in_full, local_steps, started_at }
    }

    /// The files that changed during the run, so that the compiler may have read other content.
    ///
    /// A build script may write the same file in each run, so one that is as it was after the run
    /// before does not count.
    fn disturbed_files(&self, files_before: &Contents) -> Vec<PathBuf> {
        let mut disturbed = Vec::new();
        for (path, content) in &self.files {
            let is_as_before = files_before.get(path) == Some(content);
            if !is_as_before && path.is_file() && was_touched(path, self.started_at) {
                disturbed.push(path.clone());
            }
        }
        disturbed
    }

    /// Records the steps that this run took, and gives the older ones that cannot be trusted.
    fn outdated_steps(&self, ledger: &Ledger, disturbed: &[PathBuf]) -> Result<Vec<&Step>> {
        let mut outdated = Vec::new();
        for step in &self.local_steps {
            let is_new = !step.was_reused && files::modified(&step.list) >= Some(self.started_at);
            if is_new && !step.reads.files.iter().any(|path| disturbed.contains(path)) {
                ledger.record(step, &self.files)?;
            } else if !ledger.vouches_for(step, &self.files) {
                outdated.push(step);
            }
        }
        Ok(outdated)
    }
}

fn was_touched(path: &Path, since: SystemTime) -> bool {
    files_in(path).iter().any(|file| {
        let touched_at = file.metadata().ok().as_ref().and_then(system::touched_at);
        touched_at.is_some_and(|time| time > since)
    })
}
