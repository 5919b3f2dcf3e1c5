//! What planning a move works on, and what it gives.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};

use super::follow::settle_features;
use super::helpers::file_of_module;
use super::package::ForeignPackage;
use super::syntax::{Edits, ItemKind, RustFile};
use super::{FoundDay, FoundDays, LeftDay, Repository, glue};
use crate::base::text::with_line_ends_of;
use crate::cargo::metadata::Dependency;
use crate::puzzle::PuzzleId;

/// Ends a circle of modules that declare each other by `#[path]`.
const DEEPEST_MODULE: usize = 12;

#[derive(Clone, Default)]
pub struct MovePlan {
    pub days: BTreeSet<PuzzleId>,
    /// The new files, by their paths in the project.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// The crates that the project lacks, or has with too few features.
    pub dependencies: Vec<Dependency>,
    /// The first day that needs each of them, by its name in the manifest.
    pub first_users: BTreeMap<String, PuzzleId>,
    /// Lines for `days/main.rs`, such as `#![feature(…)]`.
    pub root_lines: BTreeSet<String>,
    /// The newest edition among the days.
    pub edition: u16,
    /// The `Cargo.lock` and the toolchain file of the first day that has them.
    pub lock_file: Option<PathBuf>,
    pub toolchain_file: Option<PathBuf>,
    /// The files that hold a part of an old parent module, each with the names that it is for.
    /// Only these can grow in a later import.
    pub excerpts: BTreeMap<PathBuf, BTreeSet<String>>,
    /// The new place of each helper and library, by its old one.
    pub(super) places: BTreeMap<PathBuf, PathBuf>,
}

pub struct Planner<'a> {
    pub(super) repository: &'a Repository,
    pub(super) days: &'a FoundDays,
    /// The project, whose names are taken.
    pub(super) project: Rc<ForeignPackage>,
    pub(super) plan: MovePlan,
    /// The days that planned code has named.
    pub(super) named_days: Vec<PuzzleId>,
}

/// A Rust file on its way into the project.
#[derive(Clone)]
pub(super) struct Move {
    pub source: Rc<RustFile>,
    pub package: Rc<ForeignPackage>,
    /// The names of its new module, from `days/` down.
    pub module: Vec<String>,
    /// The module that the root of its old crate has become, if that root moves as a whole.
    pub new_root: Option<Vec<String>>,
    /// The module that its package's library has become, if that moves as a whole.
    pub new_library: Option<Vec<String>>,
    /// Whether it loses its parent module, which changes what `super` means.
    pub is_uprooted: bool,
}

impl MovePlan {
    pub fn needs_nightly(&self) -> bool {
        self.root_lines.iter().any(|line| line.starts_with("#![feature"))
    }
}

/// The path in the project of the file for a module.
pub(super) fn file_of(module: &[String]) -> PathBuf {
    Path::new("days").join(module.iter().collect::<PathBuf>()).with_extension("rs")
}

impl<'a> Planner<'a> {
    /// `root` is that of the project. It need not exist yet.
    pub fn new(repository: &'a Repository, days: &'a FoundDays, root: &Path) -> Result<Self> {
        let project = repository.read_package(root)?;
        Ok(Self { repository, days, project, plan: MovePlan::default(), named_days: Vec::new() })
    }

    /// Plans a day with all that it needs. A day that is refused leaves nothing behind.
    pub fn add(&mut self, day: &FoundDay) -> Result<(), LeftDay> {
        let before = self.plan.clone();
        self.named_days = vec![day.id.clone()];
        while let Some(id) = self.named_days.pop() {
            if !self.plan.days.contains(&id)
                && let Err(error) = self.add_day(&self.days.found[&id])
            {
                self.plan = before;
                return Err(LeftDay::new(Some(day.id.clone()), &day.path, &error));
            }
        }
        Ok(())
    }

    pub fn finish(self) -> MovePlan {
        self.plan
    }

    fn add_day(&mut self, day: &FoundDay) -> Result<()> {
        let package = &day.package;
        let plan = &mut self.plan;
        plan.days.insert(day.id.clone());
        plan.edition = plan.edition.max(package.edition);
        plan.lock_file = plan.lock_file.take().or(package.file_named("Cargo.lock"));
        for name in ["rust-toolchain.toml", "rust-toolchain"] {
            plan.toolchain_file = plan.toolchain_file.take().or(package.file_named(name));
        }
        if let Some(text) = day.examples_file(self.repository)? {
            plan.files.insert(day.id.examples_path().into(), text.into());
        }

        let module = vec![day.id.group(), day.id.stem()];
        let top = self.top_of(day, &module)?;
        let mut moved = BTreeMap::new();
        if let Some(top) = &top {
            self.add_module(top, Some(day), &mut moved)?;
        }
        if !day.solvers.is_empty() {
            self.wrap(day, top, &module, moved)?;
        }
        for dependency in &self.plan.dependencies {
            self.plan.first_users.entry(dependency.key().to_owned()).or_insert(day.id.clone());
        }
        let fits = self.fits_in(&file_of(&module).with_extension(""));
        ensure!(fits, "it uses its own {}, and the project has another", day.id);
        Ok(())
    }

    /// The file that becomes `dayNN.rs`. Two programs, one for each part, have none.
    fn top_of(&self, day: &FoundDay, module: &[String]) -> Result<Option<Move>> {
        let package = &day.package;
        let meaning = self.repository.meaning(&day.path);
        let own_dir = day.path.ancestors().nth(meaning.names_below_day).unwrap_or(&day.path);
        let is_a_package = meaning.day.is_some() && package.dir.starts_with(own_dir);
        let is_in_one_file = day.solvers.iter().all(|solver| solver.source.path == day.path);

        let mut candidates = Vec::new();
        if is_a_package {
            candidates.extend(package.library_root().map(Path::to_owned));
        }
        let dir = day.path.parent().unwrap_or(own_dir);
        if dir.starts_with(own_dir) {
            candidates.extend([dir.join("main.rs")].into_iter().chain(file_of_module(dir)));
        }
        let library_name = package.library_name().unwrap_or_default();
        let mut top = is_in_one_file.then(|| day.path.clone());
        for candidate in candidates.iter().filter(|path| path.is_file()) {
            let declares = |path: &Path| {
                let name = path.file_stem().unwrap_or_default().to_string_lossy();
                self.repository.source(candidate).is_ok_and(|s| s.item_named(&name).is_some())
            };
            let is_used_library = package.library_root() == Some(candidate)
                && day.solvers.iter().any(|solver| solver.source.mentions(library_name));
            if is_used_library || *candidate == day.path || declares(&day.path) {
                top = Some(candidate.clone());
                break;
            }
        }

        let Some(path) = top else { return Ok(None) };
        // The registry looks for this name at the top, so a file that uses it goes one level down.
        if !day.solvers.is_empty() && self.repository.source(&path)?.mentions(&day.id.struct_name())
        {
            return Ok(None);
        }
        let is_library = is_a_package && package.library_root() == Some(&path);
        Ok(Some(Move {
            new_root: (is_library || is_a_program(&path)).then(|| module.to_vec()),
            new_library: is_library.then(|| module.to_vec()),
            source: self.repository.source(&path)?,
            package: Rc::clone(package),
            module: module.to_vec(),
            is_uprooted: true,
        }))
    }

    /// Appends the `impl Day`. `moved` has the new module of each file that has moved so far.
    fn wrap(
        &mut self,
        day: &FoundDay,
        top: Option<Move>,
        module: &[String],
        mut moved: BTreeMap<PathBuf, Vec<String>>,
    ) -> Result<()> {
        let top_source = top.as_ref().map(|top| &*top.source);
        let name = day.id.struct_name();
        let is_in_one_file = day.solvers.iter().all(|solver| solver.source.path == day.path);

        let mut declarations = String::new();
        let mut modules = BTreeMap::new();
        for solver in &day.solvers {
            let path = &solver.source.path;
            if !moved.contains_key(path) {
                let name = format!("solution{}", solver.part);
                let own_module = [module, std::slice::from_ref(&name)].concat();
                let part = Move {
                    source: Rc::clone(&solver.source),
                    package: self.repository.package_of(path)?,
                    new_root: is_a_program(path).then(|| own_module.clone()),
                    new_library: top.as_ref().and_then(|top| top.new_library.clone()),
                    module: own_module,
                    is_uprooted: true,
                };
                self.add_module(&part, Some(day), &mut moved)?;
                declarations += &format!("mod {name};\n");
            }
            let below = moved[path][module.len()..].join("::");
            if !below.is_empty() && is_in_one_file {
                // Beside the functions, the wrapper can name what the parser gives, and keep it.
                self.append(&moved[path], &day.wrapper("Wrapped", Some(&solver.source), &modules));
                self.append(
                    module,
                    &format!("{declarations}pub use self::{below}::Wrapped as {name};\n"),
                );
                return Ok(());
            }
            if !below.is_empty() && modules.insert(path.clone(), below).is_none() {
                self.append(&moved[path], &day.adapters(path));
            }
        }
        self.append(module, &declarations);
        self.append(module, &day.wrapper(&name, top_source, &modules));
        Ok(())
    }

    /// Plans a file and the modules that it declares, and notes each in `moved`.
    pub(super) fn add_module(
        &mut self,
        file: &Move,
        day: Option<&FoundDay>,
        moved: &mut BTreeMap<PathBuf, Vec<String>>,
    ) -> Result<()> {
        let source = &file.source;
        let name = self.repository.shown(&source.path);
        ensure!(file.module.len() < DEEPEST_MODULE, "the modules of {name} go round in a circle");
        self.repository.ensure_may_be_copied(&source.path)?;
        moved.insert(source.path.clone(), file.module.clone());

        let mut entries = Vec::new();
        for solver in day.iter().flat_map(|day| &day.solvers) {
            if solver.source.path == source.path {
                entries.push(solver.function.name.as_str());
                entries.extend(solver.parser.iter().map(|parser| parser.name.as_str()));
            }
        }
        let is_tinsel = file.package.is_tinsel_project();
        let glue = if is_tinsel { BTreeSet::new() } else { glue::find(source, &entries) };
        let mut edits = Edits::default();
        glue::turn_off(source, &glue, &mut edits);
        self.add_root_lines(file)?;

        for (index, item) in source.items.iter().enumerate() {
            if glue.contains(&index) {
                continue;
            }
            self.follow_paths(file, item, &mut edits)?;
            self.follow_includes(file, item, &mut edits)?;
            settle_features(file, item, &mut edits);
            if let ItemKind::ModuleFile = item.kind {
                let mut path = file_of_module(&dir_of_modules(file).join(&item.name));
                if let Some(attribute) = item.attribute("path") {
                    path = Some(source.path.with_file_name(attribute.arguments.trim_matches('"')));
                    edits.replace(attribute.bytes.clone(), "");
                }
                let path =
                    path.with_context(|| format!("{name} lacks its module {}", item.name))?;
                let mut child = Move { is_uprooted: false, ..file.clone() };
                child.source = self.repository.source(&path)?;
                child.module.push(item.name.clone());
                self.add_module(&child, day, moved)?;
            }
        }
        self.plan.files.insert(file_of(&file.module), edits.apply(&source.text).into());
        Ok(())
    }

    fn append(&mut self, module: &[String], code: &str) {
        let file = self.plan.files.entry(file_of(module)).or_default();
        let text = String::from_utf8_lossy(file);
        if !code.is_empty() {
            let gap = match text.chars().last() {
                None => "",
                Some('\n') => "\n",
                Some(_) => "\n\n",
            };
            let addition = with_line_ends_of(&text, format!("{gap}{code}"));
            file.extend(addition.bytes());
        }
    }
}

impl FoundDays {
    /// The days in sets that can be built together, because their packages ask for the same.
    pub fn by_package(&self, ids: &[PuzzleId]) -> BTreeMap<String, Vec<&FoundDay>> {
        let mut sets: BTreeMap<String, Vec<&FoundDay>> = BTreeMap::new();
        for day in ids.iter().filter_map(|id| self.found.get(id)) {
            let ForeignPackage { edition, dependencies, .. } = &*day.package;
            let mut needs = format!("{edition} {dependencies:?}");
            // A feature needs another compiler, and must not keep the other days from building.
            for solver in &day.solvers {
                needs += &glue::root_lines(&solver.source).concat();
            }
            sets.entry(needs).or_default().push(day);
        }
        sets
    }
}

/// Whether a file is the root of a crate, as every program is.
fn is_a_program(path: &Path) -> bool {
    path.ends_with("main.rs") || path.parent().is_some_and(|dir| dir.ends_with("bin"))
}

/// The folder in which the compiler looked for the modules that a file declares.
fn dir_of_modules(file: &Move) -> PathBuf {
    let path = &file.source.path;
    let is_root = file.new_root.as_ref() == Some(&file.module);
    if is_root || path.ends_with("mod.rs") {
        path.with_file_name("")
    } else {
        path.with_extension("")
    }
}
