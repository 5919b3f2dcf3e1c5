//! Builds a worker that holds the days asked for, less those that do not compile.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::cargo::{Compilation, Diagnostic, Profile};
use super::layout::{Layout, Module};
use super::scratch::Scratch;
use super::uses::{Graph, read_all};
use super::{Project, WORKER};
use crate::base::files::{self, shown};
use crate::base::terminal::{self, Spinner};
use crate::base::text::counted;
use crate::puzzle::PuzzleId;

/// A worker's executable.
pub struct Program {
    pub path: PathBuf,
    /// What it must greet with. `None` for an installed worker.
    pub stamp: Option<String>,
    _scratch: Option<Scratch>,
}

pub struct Build {
    /// `None` if no day compiled.
    pub program: Option<Program>,
    /// The days left out, each with its first error.
    pub broken: BTreeMap<PuzzleId, String>,
}

impl Program {
    /// The worker that `cargo install` put beside this launcher.
    pub fn installed() -> Option<Self> {
        let launcher = std::env::current_exe().ok()?.canonicalize().ok()?;
        let path = launcher.with_file_name(worker_file_name());
        path.is_file().then_some(Self { path, stamp: None, _scratch: None })
    }
}

fn worker_file_name() -> String {
    format!("{WORKER}{}", std::env::consts::EXE_SUFFIX)
}

impl Project {
    pub fn build(&self, ids: &[PuzzleId], profile: Profile) -> Result<Build> {
        let (_lock, scratch) = self.lock_builds()?;
        let layout = Layout::scan(&self.root);
        let registry = self.register_in(&layout)?;
        let mut graph = Graph::new(&layout);
        let mut wanted = ids.to_vec();
        let mut broken = BTreeMap::new();
        let mut already_shown = BTreeSet::new();
        let mut may_count = profile == Profile::Counted;

        // A syntax error hides the type errors of other days, so this may take a few rounds.
        while !wanted.is_empty() {
            let _spinner = Spinner::start(match wanted.as_slice() {
                [id] => format!("building {id}"),
                all => format!("building {}", counted(all.len(), "day")),
            });
            let modules = graph.needed_by(&wanted)?;
            let (args, stamp) = arguments(&layout, &modules, profile, may_count)?;
            let compilation = self.compile(profile, &args, &stamp)?;
            // A crate that the days use may have an allocator of its own.
            let is_clash =
                |said: &Diagnostic| said.is_error() && said.message.contains("global_allocator");
            if compilation.diagnostics.iter().any(is_clash) && std::mem::take(&mut may_count) {
                continue;
            }
            show(&compilation, profile, &mut already_shown);

            if let Some(executable) = compilation.executable {
                let path = scratch.path().join(worker_file_name());
                std::fs::copy(executable, &path)
                    .with_context(|| format!("cannot write {}", shown(&path)))?;
                let program = Program { path, stamp: Some(stamp), _scratch: Some(scratch) };
                return Ok(Build { program: Some(program), broken });
            }

            let errors: Vec<_> =
                compilation.diagnostics.iter().filter(|said| said.is_error()).collect();
            let blamed: Vec<_> =
                errors.iter().filter_map(|error| blame(error, &modules, &registry)).collect();
            let broken_before = broken.len();
            for id in &wanted {
                let needed = graph.needed_by(std::slice::from_ref(id))?;
                let is_needed = |key: &String| needed.iter().any(|module| module.key() == *key);
                if let Some((_, error)) = blamed.iter().find(|(key, _)| is_needed(key)) {
                    broken.insert(id.clone(), error.clone());
                }
            }
            // The fault is in a helper, the manifest or the toolchain, which all days share.
            if broken.len() == broken_before {
                let cause =
                    errors.first().map_or(compilation.cargo_output.clone(), |error| summary(error));
                broken.extend(wanted.iter().map(|id| (id.clone(), cause.clone())));
            }
            wanted.retain(|id| !broken.contains_key(id));
        }
        Ok(Build { program: None, broken })
    }
}

/// The compiler's extra arguments, and a stamp that changes with them and with the sources' text.
fn arguments(
    layout: &Layout,
    modules: &[&Module],
    profile: Profile,
    may_count: bool,
) -> Result<(Vec<String>, String)> {
    let paths: Vec<_> =
        modules.iter().flat_map(|module| module.files()).chain(layout.shared_files()).collect();
    let source = read_all(&paths)?;
    let mut args = Vec::new();
    // `only` also leaves out the tests of examples, which `tinsel test` is not about.
    if modules.len() < layout.modules.len() || profile == Profile::Test {
        args.push("--cfg=only".to_owned());
        args.extend(modules.iter().map(|module| format!("--cfg=only={:?}", module.key())));
    }
    if may_count && !source.contains("#[global_allocator]") {
        args.push("--cfg=count_allocations".to_owned());
    }
    if profile == Profile::Native {
        args.push("-Ctarget-cpu=native".to_owned());
    }
    // Cargo goes by modification times alone, and would miss a file that is put back
    // with an old one.
    let stamp = files::fingerprint(args.iter().chain([&source]));
    Ok((args, stamp))
}

/// Prints what the compiler said, once. A build for timing follows one that has shown the warnings.
fn show(compilation: &Compilation, profile: Profile, already_shown: &mut BTreeSet<String>) {
    let Compilation { executable, diagnostics, cargo_output } = compilation;
    for diagnostic in diagnostics.iter().filter(|said| said.is_error() || !profile.is_timed()) {
        if let Some(rendered) = &diagnostic.rendered
            && already_shown.insert(rendered.clone())
        {
            terminal::aside(rendered.strip_suffix('\n').unwrap_or(rendered));
        }
    }
    if executable.is_none() && !diagnostics.iter().any(Diagnostic::is_error) {
        terminal::aside(cargo_output);
    }
}

/// The key of the module that an error is in, or whose line in the registry it is on.
fn blame(error: &Diagnostic, modules: &[&Module], registry: &str) -> Option<(String, String)> {
    let module = error.places().find_map(|place| {
        let is_in_registry = place.file_name.replace('\\', "/").ends_with("days/main.rs");
        let lines: Vec<_> =
            registry.lines().take(if is_in_registry { place.line_start } else { 0 }).collect();
        // A `mod` line has its key on the line before.
        let mut near = lines.iter().rev().take(2);
        let registered = near.find_map(|line| {
            modules.iter().find(|module| line.contains(&format!("{:?}", module.key())))
        });
        registered.or_else(|| modules.iter().find(|module| module.owns(&place.file_name)))
    })?;
    // The compiler suggests a change to the registry, which would only be undone.
    if let Some(name) = module.id.as_ref().map(PuzzleId::struct_name)
        && error.message.contains(&format!("`{name}`"))
        && error.places().all(|place| !module.owns(&place.file_name))
    {
        terminal::note(format!(
            "days/{}/{}.rs needs `pub struct {name}`, with `impl Day`",
            module.group, module.name
        ));
    }
    Some((module.key(), summary(error)))
}

fn summary(error: &Diagnostic) -> String {
    let place =
        error.places().last().map(|place| format!("{}:{}: ", place.file_name, place.line_start));
    place.unwrap_or_default() + &error.message
}
