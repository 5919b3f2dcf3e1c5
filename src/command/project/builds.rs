//! Builds a worker that holds the days asked for, less those that do not compile.

use std::collections::{BTreeMap, BTreeSet};
use std::slice;

use anyhow::Result;

use super::cargo::Cargo;
use super::fresh::{Attempt, Checks, Selection};
use super::layout::Layout;
use super::messages::Compilation;
use super::profile::Profile;
use super::program::Program;
use super::scratch::Corner;
use super::uses::Graph;
use super::{Project, blame, environment};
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
    counts_allocations: bool,
    checks: Checks,
    /// What the compiler has said so far. Each round would say it again.
    already_shown: BTreeSet<String>,
}

impl Project {
    /// Days that wrap on purpose need a worker of their own, so there may be two builds.
    pub fn build(&self, ids: &[PuzzleId], profile: Profile) -> Result<Vec<Build>> {
        let wraps = |id: &PuzzleId| !profile.is_timed() && self.settings_of(id).is_unchecked;
        let (wrapping, others): (Vec<_>, Vec<_>) = ids.iter().cloned().partition(wraps);
        let mut builds = Vec::new();
        for (ids, checks) in [(others, Checks::OfProfile), (wrapping, Checks::Off)] {
            if !ids.is_empty() {
                builds.push(self.build_one(ids, profile, checks)?);
            }
        }
        Ok(builds)
    }

    pub fn settings_of(&self, id: &PuzzleId) -> DaySettings {
        DaySettings::read(&self.root.join(id.examples_path()))
    }

    fn build_one(&self, ids: Vec<PuzzleId>, profile: Profile, checks: Checks) -> Result<Build> {
        let cargo = Cargo::new(self, profile);
        let corner = Corner::lock(&cargo.target)?;
        let layout = Layout::scan(&self.root);
        let mut builder = Builder {
            cargo: &cargo,
            corner: &corner,
            layout: &layout,
            registry: self.register_in(&layout)?,
            graph: Graph::new(&layout),
            counts_allocations: profile == Profile::Counted,
            checks,
            already_shown: BTreeSet::new(),
        };

        let mut wanted = ids;
        let mut broken = Broken::new();
        // A syntax error hides the type errors of other days, so this may take a few rounds.
        while !wanted.is_empty() {
            let Attempt { compilation, stamp, sources } = builder.attempt(&wanted)?;
            if let Some(executable) = compilation.executable() {
                let mut program = Program::copy_of(executable, corner.scratch()?)?;
                program.stamp = Some(stamp);
                program.sources = sources;
                program.environment = environment::of_worker(&cargo, &compilation);
                return Ok(Build { ids: wanted, program: Some(program), broken });
            }
            broken.extend(builder.find_broken(&wanted, &compilation)?);
            wanted.retain(|id| !broken.contains_key(id));
        }
        Ok(Build { ids: wanted, program: None, broken })
    }
}

impl Builder<'_> {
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
                self.show_once(rendered.strip_suffix('\n').unwrap_or(rendered));
            }
        }
        if compilation.worker.is_none() && compilation.errors().next().is_none() {
            self.show_once(&compilation.cargo_output);
        }
    }

    fn show_once(&mut self, text: &str) {
        if self.already_shown.insert(text.to_owned()) {
            terminal::aside(text);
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
