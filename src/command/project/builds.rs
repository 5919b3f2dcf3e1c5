//! Gets workers for the days asked for: from the shelf where it can, and else from cargo.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::slice;

use anyhow::Result;

use super::cargo::Cargo;
use super::corner::Corner;
use super::fresh::{Attempt, Checks, Selection};
use super::layout::{Layout, Module};
use super::messages::Compilation;
use super::profile::Profile;
use super::program::Program;
use super::recipe::{Present, Recipe};
use super::shelf::{Label, Shelf, Shelved};
use super::uses::Graph;
use super::{Project, blame, environment};
use crate::base::files;
use crate::base::terminal::{self, Spinner};
use crate::base::text::counted;
use crate::examples::DaySettings;
use crate::puzzle::PuzzleId;

/// Days that do not compile, each with its first error.
type Broken = BTreeMap<PuzzleId, String>;

pub struct Build {
    /// The days that the program is for. It may hold others too, because these use them.
    pub ids: Vec<PuzzleId>,
    /// `None` if no day compiled.
    pub program: Option<Program>,
    pub broken: Broken,
}

struct Builder<'a> {
    cargo: &'a Cargo<'a>,
    corner: &'a Corner,
    layout: &'a Layout,
    /// The text of `days/main.rs`.
    registry: String,
    graph: Graph<'a>,
    shelf: Shelf,
    present: Present<'a>,
    counts_allocations: bool,
    checks: Checks,
    /// What the compiler has said so far. Each round would say it again.
    already_shown: BTreeSet<String>,
}

impl Project {
    /// Days that wrap on purpose need a worker of their own, and others may be in older workers.
    pub fn build(&self, ids: &[PuzzleId], profile: Profile) -> Result<Vec<Build>> {
        let wraps = |id: &PuzzleId| !profile.is_timed() && self.settings_of(id).is_unchecked;
        let (wrapping, others): (Vec<_>, Vec<_>) = ids.iter().cloned().partition(wraps);
        let mut builds = Vec::new();
        for (ids, checks) in [(others, Checks::OfProfile), (wrapping, Checks::Off)] {
            if !ids.is_empty() {
                builds.extend(self.build_alike(ids, profile, checks)?);
            }
        }
        Ok(builds)
    }

    pub fn settings_of(&self, id: &PuzzleId) -> DaySettings {
        DaySettings::read(&self.root.join(id.examples_path()))
    }

    fn build_alike(
        &self,
        mut ids: Vec<PuzzleId>,
        profile: Profile,
        checks: Checks,
    ) -> Result<Vec<Build>> {
        let cargo = Cargo::new(self, profile);
        let corner = Corner::lock(&cargo.target)?;
        let layout = Layout::scan(&self.root);
        let registry = self.register_in(&layout)?;
        let kind = format!("{:?}", (&self.root, profile, checks));
        let mut builder = Builder {
            cargo: &cargo,
            corner: &corner,
            layout: &layout,
            graph: Graph::new(&layout),
            shelf: Shelf::new(&corner, format!("{:.12}", files::fingerprint([kind]))),
            present: Present::new(&cargo, &layout, &registry),
            registry,
            counts_allocations: profile == Profile::Counted,
            checks,
            already_shown: BTreeSet::new(),
        };

        let mut builds = Vec::new();
        let mut far_reaching = Vec::new();
        for worker in builder.shelf.workers() {
            let Some(recipe) = &worker.label.recipe else { continue };
            if let Some(build) = builder.reuse(&worker, recipe, &ids)? {
                ids.retain(|id| !build.ids.contains(id));
                far_reaching.extend(
                    build.ids.iter().filter(|id| recipe.is_far_reaching(&id.key())).cloned(),
                );
                builds.push(build);
            }
        }
        if !ids.is_empty() {
            // A changed day may use a method that one of these gives to a shared type.
            ids.extend(far_reaching);
            builds.push(builder.compile(ids)?);
        }
        Ok(builds)
    }
}

impl Builder<'_> {
    /// Takes a worker from the shelf, if it has any of `ids` as they are now.
    fn reuse(
        &mut self,
        worker: &Shelved,
        recipe: &Recipe,
        ids: &[PuzzleId],
    ) -> Result<Option<Build>> {
        let mut unchanged = Vec::new();
        for id in ids.iter().filter(|id| worker.label.modules.contains(&id.key())) {
            let modules = self.graph.needed_by(slice::from_ref(id))?;
            if self.present.has_modules_of(recipe, &modules) {
                unchanged.push(id.clone());
            }
        }
        let modules = self.graph.needed_by(&unchanged)?;
        // A day's neighbours in a worker sway what is inlined, and both sides of a race must have
        // the same ones.
        let is_whole = unchanged.len() == ids.len() && keys_of(&modules) == worker.label.modules;
        if unchanged.is_empty()
            || (self.cargo.profile.is_timed() && !is_whole)
            || !self.present.has_basis_of(recipe)
        {
            return Ok(None);
        }

        let mut program = worker.take()?;
        program.sources = recipe.sources_for(&modules);
        program.environment = environment::of_worker(self.cargo, &Compilation::default());
        if !self.cargo.profile.is_timed() {
            for warning in recipe.warnings_for(&modules) {
                self.show_once(warning);
            }
        }
        self.cargo.project.note_files_read(&program.sources);
        Ok(Some(Build { ids: unchanged, program: Some(program), broken: Broken::new() }))
    }

    /// Builds a worker that holds `wanted`, less the days that do not compile.
    fn compile(&mut self, mut wanted: Vec<PuzzleId>) -> Result<Build> {
        let mut broken = Broken::new();
        // A syntax error hides the type errors of other days, so this may take a few rounds.
        while !wanted.is_empty() {
            let attempt = self.attempt(&wanted)?;
            if let Some(executable) = attempt.compilation.executable() {
                let program = Some(self.shelve(executable, &attempt, &wanted)?);
                return Ok(Build { ids: wanted, program, broken });
            }
            broken.extend(self.find_broken(&wanted, &attempt.compilation)?);
            wanted.retain(|id| !broken.contains_key(id));
        }
        Ok(Build { ids: wanted, program: None, broken })
    }

    fn shelve(
        &mut self,
        executable: &Path,
        attempt: &Attempt,
        ids: &[PuzzleId],
    ) -> Result<Program> {
        let Attempt { compilation, stamp, sources, is_known_in_full } = attempt;
        let profile = self.cargo.profile;
        let modules = self.graph.needed_by(ids)?;
        let keys = keys_of(&modules);
        let mut label = Label::of(executable, stamp.clone(), keys.clone())?;

        // A worker that loads libraries from the target folder depends on later builds.
        let environment = environment::of_worker(self.cargo, compilation);
        let stands_alone =
            environment == environment::of_worker(self.cargo, &Compilation::default());
        if *is_known_in_full && stands_alone && !matches!(profile, Profile::Test | Profile::Debug) {
            label.recipe = self.present.recipe(&modules, sources, compilation);
        }
        let mut program = self.shelf.add(executable, label, |old| {
            if profile.is_timed() { old.modules == keys } else { old.modules.is_subset(&keys) }
        })?;
        program.sources = sources.clone();
        program.environment = environment;
        Ok(program)
    }

    fn attempt(&mut self, ids: &[PuzzleId]) -> Result<Attempt> {
        let _spinner = Spinner::start(match ids {
            [id] => format!("building {id}"),
            _ => format!("building {}", counted(ids.len(), "day")),
        });
        let selection = Selection {
            layout: self.layout,
            modules: self.graph.needed_by(ids)?,
            counts_allocations: self.counts_allocations,
            checks: self.checks,
        };
        let attempt = selection.compile(self.cargo, self.corner)?;

        // A crate that the days use may have an allocator of its own.
        let has_two_allocators =
            attempt.compilation.errors().any(|error| error.message.contains("global_allocator"));
        if has_two_allocators && self.counts_allocations {
            self.counts_allocations = false;
            return self.attempt(ids);
        }
        self.show(&attempt.compilation);
        Ok(attempt)
    }

    fn show(&mut self, compilation: &Compilation) {
        for diagnostic in &compilation.diagnostics {
            // A build for timing follows one that has shown the warnings.
            let is_news = diagnostic.is_error() || !self.cargo.profile.is_timed();
            if is_news && let Some(rendered) = &diagnostic.rendered {
                self.show_once(rendered);
            }
        }
        if compilation.worker.is_none() && compilation.errors().next().is_none() {
            self.show_once(&compilation.cargo_output);
        }
    }

    fn show_once(&mut self, text: &str) {
        if self.already_shown.insert(text.to_owned()) {
            terminal::aside(text.strip_suffix('\n').unwrap_or(text));
        }
    }

    /// Finds the days that made a build fail. It gives at least one day, but perhaps not all.
    fn find_broken(&mut self, ids: &[PuzzleId], failure: &Compilation) -> Result<Broken> {
        let mut broken = self.blamed_by_errors(ids, failure)?;
        // The error is in no day's own file. Unless all days share the fault, a day brought it in.
        if broken.is_empty() && ids.len() > 1 && self.attempt(&[])?.compilation.worker.is_some() {
            let (front, back) = ids.split_at(ids.len() / 2);
            for half in [front, back] {
                let compilation = self.attempt(half)?.compilation;
                if compilation.worker.is_none() {
                    broken.extend(self.find_broken(half, &compilation)?);
                }
            }
        }
        if broken.is_empty() {
            let cause = match failure.errors().next() {
                Some(error) => error.summary(),
                None => failure.cargo_output.clone(),
            };
            broken.extend(ids.iter().map(|id| (id.clone(), cause.clone())));
        }
        Ok(broken)
    }

    /// The days that need a module in which the compiler found an error.
    fn blamed_by_errors(&mut self, ids: &[PuzzleId], failure: &Compilation) -> Result<Broken> {
        let modules = self.graph.needed_by(ids)?;
        let mut broken = Broken::new();
        for error in failure.errors() {
            let Some(at_fault) = blame::module_of(error, &modules, &self.registry) else {
                continue;
            };
            for id in ids {
                let needed = self.graph.needed_by(slice::from_ref(id))?;
                if needed.iter().any(|module| module.key() == at_fault.key()) {
                    broken.entry(id.clone()).or_insert(error.summary());
                }
            }
        }
        Ok(broken)
    }
}

fn keys_of(modules: &[&Module]) -> BTreeSet<String> {
    modules.iter().map(|module| module.key()).collect()
}
