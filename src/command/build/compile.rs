//! Compiles days into a worker, less those that are broken, and shows what the compiler says.

use std::collections::BTreeSet;
use std::slice;

use anyhow::Result;

use super::attempt::{Attempt, Selection};
use super::blame;
use super::cache::{Label, Warning, WorkerCache};
use super::inputs::{BuildInputs, value_of};
use super::lock::BuildLock;
use super::program::Program;
use super::select::Graph;
use super::{Broken, Build};
use crate::base::files::{self, Contents, content_of};
use crate::base::terminal::{self, Spinner};
use crate::base::text::counted;
use crate::cargo::Cargo;
use crate::cargo::Profile;
use crate::cargo::environment::Additions;
use crate::cargo::messages::Compilation;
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
    graph: Graph<'a>,
    /// The indices of the modules that can affect a day which does not name them.
    extensions: Vec<usize>,
    counts_allocations: bool,
    /// An error that a worker has even with no days in it.
    error_of_all_days: Option<String>,
    /// What the compiler has said so far. Each round would say it again.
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
            graph: Graph::new(layout),
            extensions,
            counts_allocations: cargo.profile == Profile::Counted,
            error_of_all_days: None,
            already_shown: BTreeSet::new(),
        }
    }

    /// Puts a worker with those of `ids` that compile into the cache.
    pub fn build(
        &mut self,
        mut ids: Vec<PuzzleId>,
        cache: &WorkerCache,
        basis: Option<&str>,
    ) -> Result<Build> {
        if let Some(error) = &self.error_of_all_days {
            return Ok(Build::failed(&ids, error));
        }
        let mut broken = Broken::new();
        let mut files_of_broken = Contents::new();
        // A syntax error hides the type errors of other days, so this may take a few rounds.
        while !ids.is_empty() {
            let mut attempt = self.attempt(&ids)?;
            if attempt.compilation.worker.is_some() {
                // The user's own errors are shown anew each time. An opponent's are only counted.
                let mut left_out = Broken::new();
                if self.project.is_opponents {
                    left_out.clone_from(&broken);
                    attempt.files.extend(files_of_broken);
                }
                let program = Some(self.keep(attempt, &ids, left_out, cache, basis)?);
                return Ok(Build { ids, program, broken });
            }
            broken.extend(self.find_broken(&ids, &attempt.compilation)?);
            ids.retain(|id| !broken.contains_key(id));
            files_of_broken.extend(attempt.files);
        }
        Ok(Build { ids, program: None, broken })
    }

    fn keep(
        &self,
        attempt: Attempt,
        ids: &[PuzzleId],
        broken: Broken,
        cache: &WorkerCache,
        basis: Option<&str>,
    ) -> Result<Program> {
        let Attempt { compilation, stamp, files: sources, variables, .. } = &attempt;
        let additions = Additions::of(self.cargo, compilation);
        let mut files = sources.clone();
        // The basis stands for this file, provided that it is still the one that was registered.
        let is_registry_same =
            files.remove(&self.layout.main) == Some(files::fingerprint([&self.registry]));
        for path in additions.files_loaded() {
            files.insert(path.clone(), content_of(&path));
        }
        let mut inputs = None;
        if let Some(basis) = basis
            && attempt.is_known_in_full
            && is_registry_same
        {
            let variables = variables.iter().map(|name| (name.clone(), value_of(name))).collect();
            inputs = Some(BuildInputs { basis: basis.to_owned(), variables, files });
        }
        let days = ids.iter().map(PuzzleId::key).collect();
        let broken = broken.into_iter().map(|(id, error)| (id.key(), error)).collect();
        let warnings = warnings_in(compilation);
        let label = Label { stamp: stamp.clone(), days, broken, inputs, additions, warnings };
        let worker = compilation.worker.as_ref().expect("the build has succeeded");
        let mut program = cache.add(worker, label)?.take(self.cargo)?;
        cache.make_room();
        program.sources = sources.clone();
        Ok(program)
    }

    /// Compiles the modules that `ids` name, and those that can affect them.
    fn attempt(&mut self, ids: &[PuzzleId]) -> Result<Attempt> {
        let _spinner = Spinner::start(match ids {
            [id] => format!("building {id}"),
            _ => format!("building {}", counted(ids.len(), "day")),
        });
        let needed = self.graph.needed_by(ids)?;
        let modules = self.graph.needed_with(ids, &self.extensions)?;
        let attempt = self.compile_without_broken_extras(modules, &needed)?;

        let compilation = &attempt.compilation;
        self.show_warnings(&warnings_in(compilation), ids);
        for error in compilation.errors() {
            let module =
                blame::module_of(error, &Vec::from_iter(&self.layout.modules), &self.registry);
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

    /// Leaves out the broken `modules` that are not `needed`, so that one day cannot stop the rest.
    fn compile_without_broken_extras(
        &mut self,
        mut modules: Vec<&Module>,
        needed: &[&Module],
    ) -> Result<Attempt> {
        // A worker that lacks such a module is outdated as soon as that is edited.
        let mut files_left_out = Contents::new();
        loop {
            let mut attempt = self.compile(&modules)?;
            let mut at_fault = Vec::new();
            for error in attempt.compilation.errors() {
                at_fault.extend(blame::module_of(error, &modules, &self.registry));
            }
            if attempt.compilation.worker.is_some()
                || modules.len() == needed.len()
                || at_fault.iter().any(|module| needed.contains(module))
            {
                // If a file differs between the two builds, the older content forces another build.
                attempt.files.extend(files_left_out);
                return Ok(attempt);
            }
            if at_fault.is_empty() {
                modules.retain(|module| needed.contains(module));
            }
            for module in at_fault {
                modules.retain(|other| *other != module);
                for path in module.files() {
                    files_left_out.insert(path.clone(), content_of(&path));
                }
                self.show_once(&format!(
                    "note: days/{}/{} does not compile, so what it adds to shared types is missing",
                    module.group, module.name
                ));
            }
            files_left_out.extend(attempt.files);
        }
    }

    fn compile(&mut self, modules: &[&Module]) -> Result<Attempt> {
        let Self { project, layout, counts_allocations, .. } = *self;
        let attempt = Selection { project, layout, modules, counts_allocations }
            .compile(self.cargo, self.lock)?;

        // The days, or a crate that they use, may have an allocator of their own.
        let has_two_allocators = attempt.compilation.errors().any(|error| {
            error.message.contains("global_allocator") || error.message.contains("global allocator")
        });
        if has_two_allocators && counts_allocations {
            self.counts_allocations = false;
            return self.compile(modules);
        }
        Ok(attempt)
    }

    /// Shows warnings, but for those about other days than `ids`.
    pub fn show_warnings(&mut self, warnings: &[Warning], ids: &[PuzzleId]) {
        // A build for timing follows one that has shown them.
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
        let is_wanted = !self.project.is_opponents || terminal::is_verbose();
        if is_wanted && self.already_shown.insert(text.to_owned()) {
            terminal::aside(text.strip_suffix('\n').unwrap_or(text));
        }
    }

    /// Finds the days that made a build fail. It gives at least one day, but perhaps not all.
    fn find_broken(&mut self, ids: &[PuzzleId], failure: &Compilation) -> Result<Broken> {
        let cause = match failure.errors().next() {
            Some(error) => error.summary(),
            None => failure.cargo_output.clone(),
        };
        let mut broken = self.blamed_by_errors(ids, failure)?;
        // The error is in no day's own file. Unless all days share the fault, a day brought it in.
        if broken.is_empty() && ids.len() > 1 {
            if self.attempt(&[])?.compilation.worker.is_none() {
                self.error_of_all_days = Some(cause.clone());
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

    /// The days that need a module in which the compiler found an error.
    fn blamed_by_errors(&mut self, ids: &[PuzzleId], failure: &Compilation) -> Result<Broken> {
        let mut broken = Broken::new();
        for id in ids {
            let needed = self.graph.needed_by(slice::from_ref(id))?;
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
    for diagnostic in compilation.diagnostics.iter().filter(|it| !it.is_error()) {
        if let (Some(place), Some(text)) = (diagnostic.places().last(), &diagnostic.rendered) {
            warnings.push(Warning { file: place.file_name.clone(), text: text.clone() });
        }
    }
    warnings
}
