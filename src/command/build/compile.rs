//! Compiles days into a worker and prints the diagnostics. If the build fails, the days at fault
//! are dropped and the rest are compiled again.

use std::collections::BTreeSet;
use std::slice;

use anyhow::Result;

use super::attempt::{Attempt, Selection};
use super::blame;
use super::cache::{Warning, WorkerCache, WorkerInfo};
use super::inputs::{BuildInputs, env_fingerprint};
use super::lock::BuildLock;
use super::program::Program;
use super::select::ModuleGraph;
use super::{Broken, Build};
use crate::base::files::{self, FileFingerprints, fingerprint_path};
use crate::base::screen;
use crate::base::terminal::{self, Spinner};
use crate::base::text::counted;
use crate::cargo::environment::BuildEnv;
use crate::cargo::messages::Compilation;
use crate::cargo::{Cargo, Profile};
use crate::project::Project;
use crate::project::layout::{Layout, Module};
use crate::puzzle::PuzzleId;

pub struct Compiler<'a> {
    project: &'a Project,
    cargo: &'a Cargo,
    lock: &'a BuildLock,
    layout: &'a Layout,
    /// The text of `days/main.rs`.
    registry: String,
    graph: ModuleGraph<'a>,
    /// Indices of the modules that can affect a day without being imported, as an `impl` can.
    extensions: Vec<usize>,
    counts_allocations: bool,
    /// An error that occurs even when no days are selected.
    shared_error: Option<String>,
    /// Diagnostics already printed, which every retry would otherwise repeat.
    already_shown: BTreeSet<String>,
}

impl<'a> Compiler<'a> {
    pub fn new(
        project: &'a Project,
        cargo: &'a Cargo,
        lock: &'a BuildLock,
        layout: &'a Layout,
        registry: String,
        extensions: Vec<usize>,
    ) -> Self {
        Self {
            project,
            cargo,
            lock,
            layout,
            registry,
            graph: ModuleGraph::new(layout),
            extensions,
            counts_allocations: cargo.profile == Profile::Counted,
            shared_error: None,
            already_shown: BTreeSet::new(),
        }
    }

    /// Builds and caches a worker with those of `ids` that compile. `basis` is the fingerprint of
    /// the toolchain, its settings and `days/main.rs`. Without it, the worker is never reused.
    pub fn build(
        &mut self,
        mut ids: Vec<PuzzleId>,
        cache: &WorkerCache,
        basis: Option<&str>,
    ) -> Result<Build> {
        if let Some(error) = &self.shared_error {
            return Ok(Build::failed(&ids, error));
        }
        let mut broken = Broken::new();
        let mut failed_build_files = FileFingerprints::new();
        // A syntax error hides the type errors of other days, so this may take a few rounds.
        while !ids.is_empty() {
            let mut attempt = self.attempt(&ids)?;
            if attempt.compilation.worker.is_some() {
                // Cache only an opponent's errors. The user's must be printed again on every run.
                let mut cached_errors = Broken::new();
                if self.project.is_opponent_project {
                    cached_errors.clone_from(&broken);
                    attempt.files.extend(failed_build_files);
                }
                let program =
                    Some(self.add_to_cache(attempt, &ids, cached_errors, cache, basis)?);
                return Ok(Build { ids, program, broken });
            }
            broken.extend(self.find_broken(&ids, &attempt.compilation)?);
            ids.retain(|id| !broken.contains_key(id));
            failed_build_files.extend(attempt.files);
        }
        Ok(Build { ids, program: None, broken })
    }

    fn add_to_cache(
        &self,
        attempt: Attempt,
        ids: &[PuzzleId],
        broken: Broken,
        cache: &WorkerCache,
        basis: Option<&str>,
    ) -> Result<Program> {
        let Attempt { compilation, stamp, files: sources, env_names, .. } = &attempt;
        let env = BuildEnv::of(self.cargo, compilation);
        let mut files = sources.clone();
        // `basis` already covers `days/main.rs`, unless it was edited since tinsel read it.
        let is_registry_unchanged =
            files.remove(&self.layout.main) == Some(files::fingerprint([&self.registry]));
        for path in env.runtime_files() {
            files.insert(path.clone(), fingerprint_path(&path));
        }
        let mut inputs = None;
        if let Some(basis) = basis
            && attempt.are_all_reads_known
            && is_registry_unchanged
        {
            let variables =
                env_names.iter().map(|name| (name.clone(), env_fingerprint(name))).collect();
            inputs = Some(BuildInputs { basis: basis.to_owned(), variables, files });
        }
        let days = ids.iter().map(PuzzleId::key).collect();
        let broken = broken.into_iter().map(|(id, error)| (id.key(), error)).collect();
        let warnings = warnings_in(compilation);
        let info =
            WorkerInfo { stamp: stamp.clone(), days, broken, inputs, additions: env, warnings };
        let worker = compilation.worker.as_ref().expect("the build has succeeded");
        let mut program = cache.add(worker, info)?.into_program(self.cargo)?;
        cache.evict_to_fit();
        program.sources = sources.clone();
        Ok(program)
    }

    /// Compiles the modules that `ids` need, plus the extensions.
    fn attempt(&mut self, ids: &[PuzzleId]) -> Result<Attempt> {
        let _spinner = Spinner::start(match ids {
            [id] => format!("building {id}"),
            _ => format!("building {}", counted(ids.len(), "day")),
        });
        let needed = self.graph.needed_by(ids, &[])?;
        let modules = self.graph.needed_by(ids, &self.extensions)?;
        let attempt = self.compile_without_broken_extras(modules, &needed)?;

        let compilation = &attempt.compilation;
        self.show_warnings(&warnings_in(compilation), ids);
        let all_modules: Vec<_> = self.layout.modules.iter().collect();
        for error in compilation.errors() {
            let module = blame::module_of(error, &all_modules, &self.registry);
            if module.is_none_or(|module| needed.contains(&module)) {
                self.show_once(error.rendered.as_ref().unwrap_or(&error.message));
                if let Some(module) = module {
                    blame::explain_missing_struct(error, module);
                }
            }
        }
        if compilation.worker.is_none() && compilation.errors().next().is_none() {
            self.show_once(&compilation.cargo_output);
        }
        Ok(attempt)
    }

    /// Compiles `modules`, and retries without the broken ones unless they are `needed`.
    fn compile_without_broken_extras(
        &mut self,
        mut modules: Vec<&Module>,
        needed: &[&Module],
    ) -> Result<Attempt> {
        // Track the files of dropped modules too, so that fixing one triggers a rebuild.
        let mut dropped_files = FileFingerprints::new();
        loop {
            let mut attempt = self.compile(&modules)?;
            let mut failing = Vec::new();
            for error in attempt.compilation.errors() {
                failing.extend(blame::module_of(error, &modules, &self.registry));
            }
            if attempt.compilation.worker.is_some()
                || modules.len() == needed.len()
                || failing.iter().any(|module| needed.contains(module))
            {
                // Older fingerprints win, so a file edited between tries makes the worker stale.
                attempt.files.extend(dropped_files);
                return Ok(attempt);
            }
            if failing.is_empty() {
                modules.retain(|module| needed.contains(module));
            }
            for module in failing {
                modules.retain(|other| *other != module);
                for path in module.files() {
                    dropped_files.insert(path.clone(), fingerprint_path(&path));
                }
                self.show_once(&format!(
                    "note: days/{}/{} does not compile, so its impls and macros are unavailable",
                    module.group, module.name
                ));
            }
            dropped_files.extend(attempt.files);
        }
    }

    fn compile(&mut self, modules: &[&Module]) -> Result<Attempt> {
        let Self { project, layout, counts_allocations, .. } = *self;
        let attempt = Selection { project, layout, modules, counts_allocations }
            .compile(self.cargo, self.lock)?;

        // Allocations can't be counted if the days or a dependency define a global allocator.
        let has_two_allocators = attempt.compilation.errors().any(|error| {
            error.message.contains("global_allocator") || error.message.contains("global allocator")
        });
        if has_two_allocators && counts_allocations {
            self.counts_allocations = false;
            return self.compile(modules);
        }
        Ok(attempt)
    }

    /// Prints warnings, except those in days other than `ids`.
    pub fn show_warnings(&mut self, warnings: &[Warning], ids: &[PuzzleId]) {
        // A timed build always follows a checked build, which has already printed them.
        if self.cargo.profile.is_timed() {
            return;
        }
        for Warning { file, text } in warnings {
            let owner = self.layout.modules.iter().find(|module| module.owns(file));
            if owner.and_then(|module| module.id.as_ref()).is_none_or(|id| ids.contains(id)) {
                self.show_once(text);
            }
        }
    }

    fn show_once(&mut self, text: &str) {
        let is_wanted = !self.project.is_opponent_project || terminal::is_verbose();
        if is_wanted && self.already_shown.insert(text.to_owned()) {
            screen::diagnostic(text.strip_suffix('\n').unwrap_or(text));
        }
    }

    /// Finds the days that broke a build. Returns at least one, but not necessarily all.
    fn find_broken(&mut self, ids: &[PuzzleId], failure: &Compilation) -> Result<Broken> {
        let cause = match failure.errors().next() {
            Some(error) => error.summary(),
            None => failure.cargo_output.clone(),
        };
        let mut broken = self.days_using_broken_modules(ids, failure)?;
        // The error is not in any day's own files. Bisect, unless it also occurs with no days.
        if broken.is_empty() && ids.len() > 1 {
            if self.attempt(&[])?.compilation.worker.is_none() {
                self.shared_error = Some(cause.clone());
            } else {
                let (front, back) = ids.split_at(ids.len() / 2);
                for half in [front, back] {
                    let compilation = self.attempt(half)?.compilation;
                    if compilation.worker.is_none() {
                        broken.extend(self.find_broken(half, &compilation)?);
                    }
                }
            }
        }
        if broken.is_empty() { Ok(Build::failed(ids, &cause).broken) } else { Ok(broken) }
    }

    fn days_using_broken_modules(
        &mut self,
        ids: &[PuzzleId],
        failure: &Compilation,
    ) -> Result<Broken> {
        let mut broken = Broken::new();
        for id in ids {
            let needed = self.graph.needed_by(slice::from_ref(id), &[])?;
            let mut errors = failure.errors();
            if let Some(error) =
                errors.find(|error| blame::module_of(error, &needed, &self.registry).is_some())
            {
                broken.insert(id.clone(), error.summary());
            }
        }
        Ok(broken)
    }
}

fn warnings_in(compilation: &Compilation) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for warning in compilation.diagnostics.iter().filter(|diagnostic| !diagnostic.is_error()) {
        if let (Some(span), Some(text)) = (warning.primary_spans().last(), &warning.rendered) {
            warnings.push(Warning { file: span.file_name.clone(), text: text.clone() });
        }
    }
    warnings
}
