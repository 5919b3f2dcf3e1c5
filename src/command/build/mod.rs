//! Returns workers (executables that contain days) from the cache, or by running cargo.
//!
//! `inputs.rs` decides whether a cached worker is fresh. For the remaining days, `select.rs`
//! chooses the modules, `attempt.rs` runs cargo, and `compile.rs` drops the broken days.

mod attempt;
mod blame;
mod cache;
mod compile;
mod extensions;
mod inputs;
mod lock;
mod program;
mod select;
mod step_fingerprints;

use std::collections::BTreeMap;

use anyhow::Result;

use crate::base::{files, terminal};
use crate::cargo::{Cargo, Checks, Profile};
use crate::project::Project;
use crate::project::layout::{Layout, Module};
use crate::puzzle::PuzzleId;
use cache::{CachedWorker, WorkerCache, WorkerInfo};
use compile::Compiler;
use inputs::CurrentInputs;
use lock::BuildLock;
pub use program::Program;

/// Editing one day invalidates its whole worker. This many days compile in a few seconds.
const MAX_DAYS_PER_WORKER: usize = 6;
/// Up to this many days compile about as fast as one, so a second worker isn't worth starting.
const MAX_DAYS_WITHOUT_SPLIT: usize = 4;

/// Days that do not compile, each with its first error.
pub type Broken = BTreeMap<PuzzleId, String>;

pub struct Build {
    /// The days the program was built for. It may also contain days that these depend on.
    pub ids: Vec<PuzzleId>,
    /// `None` if no day compiled.
    pub program: Option<Program>,
    pub broken: Broken,
}

impl Build {
    pub fn failed(ids: &[PuzzleId], cause: &str) -> Self {
        let broken = ids.iter().map(|id| (id.clone(), cause.to_owned())).collect();
        Self { ids: Vec::new(), program: None, broken }
    }
}

/// May return several workers: some days may be cached, and some may turn overflow checks off.
pub fn build(project: &Project, ids: &[PuzzleId], profile: Profile) -> Result<Vec<Build>> {
    let is_unchecked = |id: &PuzzleId| !profile.is_timed() && project.settings_of(id).is_unchecked;
    let (unchecked, checked): (Vec<_>, Vec<_>) = ids.iter().cloned().partition(is_unchecked);
    let mut builds = Vec::new();
    for (ids, checks) in [(checked, Checks::ProfileDefault), (unchecked, Checks::Off)] {
        if ids.is_empty() {
            continue;
        }
        match Cargo::new(&project.root, &project.context, profile, checks) {
            Ok(cargo) => builds.extend(build_with(project, ids, &cargo)?),
            Err(error) => {
                terminal::error(format!("{error:#}"));
                builds.push(Build::failed(&ids, &format!("{error:#}")));
            }
        }
    }
    Ok(builds)
}

fn build_with(project: &Project, mut ids: Vec<PuzzleId>, cargo: &Cargo) -> Result<Vec<Build>> {
    project.context.create_target_dir(&project.root, &cargo.metadata.target_directory);
    let lock = BuildLock::acquire(&cargo.metadata.target_directory)?;
    let layout = Layout::scan(&project.root);
    let registry = project.update_registry(&layout)?;
    let extensions = extensions::find(&layout, &lock.dir.join("extensions.json"));
    let always_built =
        layout.helpers.iter().chain(extensions.iter().map(|&index| &layout.modules[index]));
    let always_built: Vec<_> = always_built.map(Module::key).collect();
    let mut current_inputs = CurrentInputs::new(cargo, &registry, &always_built);
    let key = files::fingerprint([format!("{:?}", (&project.root, cargo.profile, cargo.checks))]);
    let cache = WorkerCache::new(&lock, format!("{key:.12}"));
    let mut compiler = Compiler::new(project, cargo, &lock, &layout, registry, extensions);

    let mut builds = Vec::new();
    // A day with no source file would build without error, and be cached as part of the worker.
    let is_missing =
        |id: &mut PuzzleId| layout.modules.iter().all(|module| module.id.as_ref() != Some(id));
    for id in ids.extract_if(.., is_missing) {
        let error = format!("{} does not exist", project.code_path(&id));
        terminal::error(&error);
        builds.push(Build::failed(&[id], &error));
    }
    for worker in cache.workers() {
        let mut cached_ids = ids.clone();
        cached_ids.retain(|id| worker.info.days.contains(&id.key()));
        if cached_ids.is_empty() {
            continue;
        }
        if !worker.info.inputs.as_ref().is_some_and(|inputs| current_inputs.matches(inputs)) {
            worker.remove_unless_raced_or_in_use();
        } else if !cargo.profile.is_timed() || was_built_for_exactly(&worker, &ids) {
            let mut broken = Broken::new();
            for id in &ids {
                if let Some(error) = worker.info.broken.get(&id.key()) {
                    broken.insert(id.clone(), error.clone());
                }
            }
            ids.retain(|id| !cached_ids.contains(id) && !broken.contains_key(id));
            compiler.show_warnings(&worker.info.warnings, &cached_ids);
            let program = worker.into_program(cargo)?;
            project.record_files_read(&program.sources);
            builds.push(Build { ids: cached_ids, program: Some(program), broken });
        }
    }
    for group in split_days(project, ids, cargo.profile) {
        builds.push(compiler.build(group, &cache, current_inputs.basis().as_deref())?);
    }
    Ok(builds)
}

/// Splits `ids` into one group per new worker.
fn split_days(project: &Project, mut ids: Vec<PuzzleId>, profile: Profile) -> Vec<Vec<PuzzleId>> {
    if ids.is_empty() {
        return Vec::new();
    }
    // Split only builds for answers: a race needs its days in one worker, and tests run only once.
    if ids.len() <= MAX_DAYS_WITHOUT_SPLIT || !profile.is_checked() {
        return vec![ids];
    }
    // The most recently edited day is likely to be edited again. Compile it alone, and last,
    // because rustc's incremental cache keeps only the latest build.
    let edited = project.last_edited(|id| ids.contains(id));
    ids.retain(|id| Some(id) != edited.as_ref());
    let mut groups: Vec<_> = ids.chunks(MAX_DAYS_PER_WORKER).map(Vec::from).collect();
    groups.extend(edited.map(|id| vec![id]));
    groups
}

/// The other days in a worker affect inlining, so both sides of a race need the same set.
fn was_built_for_exactly(worker: &CachedWorker, ids: &[PuzzleId]) -> bool {
    let WorkerInfo { days, broken, .. } = &worker.info;
    days.len() + broken.len() == ids.len()
        && ids.iter().all(|id| days.contains(&id.key()) || broken.contains_key(&id.key()))
}
