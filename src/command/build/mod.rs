//! Gets workers for the days asked for: from the cache where it can, and else from cargo.
//!
//! `inputs.rs` alone says when a worker in the cache is fresh. For the other days, `select.rs`
//! chooses the modules, `attempt.rs` runs cargo, and `compile.rs` leaves out what is broken.

mod attempt;
mod blame;
mod cache;
mod compile;
mod extensions;
mod inputs;
mod ledger;
mod lock;
mod program;
mod select;

use std::collections::BTreeMap;

use anyhow::Result;

use crate::base::{files, terminal};
use crate::cargo::Cargo;
use crate::cargo::{Checks, Profile};
use crate::project::Project;
use crate::project::layout::{Layout, Module};
use crate::puzzle::PuzzleId;
use cache::{Cached, Label, WorkerCache};
use compile::Compiler;
use inputs::CurrentInputs;
use lock::BuildLock;
pub use program::Program;

/// An edit to one day outdates its whole worker, and this many days compile in a few seconds.
const MOST_DAYS_IN_A_WORKER: usize = 6;
/// This many days compile about as quickly as one, which makes a second worker not worth its start.
const FEW_DAYS: usize = 4;

/// Days that do not compile, each with its first error.
pub type Broken = BTreeMap<PuzzleId, String>;

pub struct Build {
    /// The days that the program is for. It may hold others too, because these use them.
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

/// Days that wrap on purpose need a worker of their own, and others may be in older workers.
pub fn build(project: &Project, ids: &[PuzzleId], profile: Profile) -> Result<Vec<Build>> {
    let wraps = |id: &PuzzleId| !profile.is_timed() && project.settings_of(id).is_unchecked;
    let (wrapping, others): (Vec<_>, Vec<_>) = ids.iter().cloned().partition(wraps);
    let mut builds = Vec::new();
    for (ids, checks) in [(others, Checks::OfProfile), (wrapping, Checks::Off)] {
        if ids.is_empty() {
            continue;
        }
        match Cargo::new(&project.root, &project.context, profile, checks) {
            Ok(cargo) => builds.extend(build_alike(project, ids, &cargo)?),
            Err(complaint) => {
                terminal::error(format!("{complaint:#}"));
                builds.push(Build::failed(&ids, &format!("{complaint:#}")));
            }
        }
    }
    Ok(builds)
}

fn build_alike(project: &Project, mut ids: Vec<PuzzleId>, cargo: &Cargo) -> Result<Vec<Build>> {
    let lock = BuildLock::take(&cargo.metadata.target_directory)?;
    let layout = Layout::scan(&project.root);
    let registry = project.register_in(&layout)?;
    let extensions = extensions::find(&layout, &lock.dir.join("extensions.json"));
    let always_built =
        layout.helpers.iter().chain(extensions.iter().map(|&index| &layout.modules[index]));
    let always_built: Vec<_> = always_built.map(Module::key).collect();
    let mut current = CurrentInputs::new(cargo, &registry, &always_built);
    let kind = files::fingerprint([format!("{:?}", (&project.root, cargo.profile, cargo.checks))]);
    let cache = WorkerCache::new(&lock, format!("{kind:.12}"));
    let mut compiler = Compiler::new(project, cargo, &lock, &layout, registry, extensions);

    let mut builds = Vec::new();
    // A worker must never be labelled with a day that it does not hold.
    let is_missing =
        |id: &mut PuzzleId| layout.modules.iter().all(|module| module.id.as_ref() != Some(id));
    for id in ids.extract_if(.., is_missing) {
        let error = format!("{} does not exist", project.code_path(&id));
        terminal::error(&error);
        builds.push(Build::failed(&[id], &error));
    }
    for worker in cache.workers() {
        let mut held = ids.clone();
        held.retain(|id| worker.label.days.contains(&id.key()));
        if held.is_empty() {
            continue;
        }
        if !worker.label.inputs.as_ref().is_some_and(|inputs| current.are_same_as(inputs)) {
            worker.remove_unless_needed();
        } else if !cargo.profile.is_timed() || holds_exactly(&worker, &ids) {
            let mut broken = Broken::new();
            for id in &ids {
                broken
                    .extend(worker.label.broken.get(&id.key()).map(|it| (id.clone(), it.clone())));
            }
            ids.retain(|id| !held.contains(id) && !broken.contains_key(id));
            compiler.show_warnings(&worker.label.warnings, &held);
            let program = worker.take(cargo)?;
            project.note_files_read(&program.sources);
            builds.push(Build { ids: held, program: Some(program), broken });
        }
    }
    for group in groups(project, ids, cargo.profile) {
        builds.push(compiler.build(group, &cache, current.basis().as_deref())?);
    }
    Ok(builds)
}

/// Shares days out among new workers.
fn groups(project: &Project, mut ids: Vec<PuzzleId>, profile: Profile) -> Vec<Vec<PuzzleId>> {
    if ids.is_empty() {
        return Vec::new();
    }
    // A timed worker must hold all its days, and a test program runs once.
    if ids.len() <= FEW_DAYS || !profile.is_checked() {
        return vec![ids];
    }
    // The day that was saved last will likely be saved again. It is compiled alone, and last,
    // because the compiler's incremental cache holds only its latest build.
    let edited = project.last_edited(|id| ids.contains(id));
    ids.retain(|id| Some(id) != edited.as_ref());
    let mut groups: Vec<_> = ids.chunks(MOST_DAYS_IN_A_WORKER).map(Vec::from).collect();
    groups.extend(edited.map(|id| vec![id]));
    groups
}

/// A day's neighbours in a worker sway what is inlined, so both sides of a race need the same ones.
fn holds_exactly(worker: &Cached, ids: &[PuzzleId]) -> bool {
    let Label { days, broken, .. } = &worker.label;
    days.len() + broken.len() == ids.len()
        && ids.iter().all(|id| days.contains(&id.key()) || broken.contains_key(&id.key()))
}
