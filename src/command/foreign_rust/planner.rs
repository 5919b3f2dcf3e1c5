//! Plans which files, dependencies and crate attributes a project needs for a set of days.
//!
//! Each day's files are copied to `days/yYYYY/dayNN`, and a generated `impl Day`, the wrapper, is
//! appended. Old runner code (glue) is disabled. Whatever the rest refers to is planned too.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};

use super::helpers::file_of_module;
use super::package::ForeignPackage;
use super::references::inline_features;
use super::syntax::{Edits, ItemKind, RustFile};
use super::{FoundDay, FoundDays, Repository, SkippedDay, glue};
use crate::base::text::with_line_ends_of;
use crate::cargo::metadata::Dependency;
use crate::puzzle::PuzzleId;

/// Limits module depth, because modules can declare each other in a cycle with `#[path]`.
const MAX_NESTING: usize = 12;

#[derive(Clone, Default)]
pub struct MovePlan {
    pub days: BTreeSet<PuzzleId>,
    /// Keyed by project-relative path.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// Dependencies that the project lacks, or has without the required features.
    pub dependencies: Vec<Dependency>,
    /// The first day that needs each dependency, keyed by its name in the manifest.
    pub first_users: BTreeMap<String, PuzzleId>,
    /// Lines for `days/main.rs`, such as `#![feature(…)]`.
    pub root_lines: BTreeSet<String>,
    pub newest_edition: u16,
    /// The `Cargo.lock` and the toolchain file of the first day that has them.
    pub lock_file: Option<PathBuf>,
    pub toolchain_file: Option<PathBuf>,
    /// Files that hold only some items of an old module, such as `lib.rs`, with the names that each
    /// must define. These are the only files that a later import may extend.
    pub excerpts: BTreeMap<PathBuf, BTreeSet<String>>,
    /// The new path of each helper module and library, keyed by its old path.
    pub(super) new_paths: BTreeMap<PathBuf, PathBuf>,
}

pub struct Planner<'a> {
    pub(super) repository: &'a Repository,
    pub(super) days: &'a FoundDays,
    pub(super) project: Rc<ForeignPackage>,
    pub(super) plan: MovePlan,
    /// Days that the planned code refers to, which must be planned too.
    pub(super) pending_days: Vec<PuzzleId>,
}

/// A source file and its position in the project's module tree.
#[derive(Clone)]
pub(super) struct MovedFile {
    pub source: Rc<RustFile>,
    pub package: Rc<ForeignPackage>,
    /// The new module path, relative to `days/`.
    pub module: Vec<String>,
    /// The new module path of the old crate root, if the whole crate is moved.
    pub new_root: Option<Vec<String>>,
    /// The new module path of the package's library, if the whole library is moved.
    pub new_library: Option<Vec<String>>,
    /// Whether the file gets a different parent module, which changes what `super` refers to.
    pub has_new_parent: bool,
}

impl MovePlan {
    pub fn needs_nightly(&self) -> bool {
        self.root_lines.iter().any(|line| line.starts_with("#![feature"))
    }
}

pub(super) fn project_file(module: &[String]) -> PathBuf {
    Path::new("days").join(module.iter().collect::<PathBuf>()).with_extension("rs")
}

impl<'a> Planner<'a> {
    /// `root` is the project's root directory, which need not exist yet.
    pub fn new(repository: &'a Repository, days: &'a FoundDays, root: &Path) -> Result<Self> {
        let project = repository.read_package(root)?;
        Ok(Self { repository, days, project, plan: MovePlan::default(), pending_days: Vec::new() })
    }

    /// Adds a day and everything it needs. On failure, the plan is unchanged.
    pub fn add(&mut self, day: &FoundDay) -> Result<(), SkippedDay> {
        let before = self.plan.clone();
        self.pending_days = vec![day.id.clone()];
        while let Some(id) = self.pending_days.pop() {
            if !self.plan.days.contains(&id)
                && let Err(error) = self.add_day(&self.days.found[&id])
            {
                self.plan = before;
                return Err(SkippedDay::new(Some(day.id.clone()), &day.path, &error));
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
        plan.newest_edition = plan.newest_edition.max(package.edition);
        plan.lock_file = plan.lock_file.take().or(package.find_file("Cargo.lock"));
        for name in ["rust-toolchain.toml", "rust-toolchain"] {
            plan.toolchain_file = plan.toolchain_file.take().or(package.find_file(name));
        }
        if let Some(text) = day.examples_file(self.repository)? {
            plan.files.insert(day.id.examples_path().into(), text.into());
        }

        let module = vec![day.id.group(), day.id.stem()];
        let day_root = self.day_root_file(day, &module)?;
        let mut moved = BTreeMap::new();
        if let Some(day_root) = &day_root {
            self.add_module(day_root, Some(day), &mut moved)?;
        }
        if !day.solvers.is_empty() {
            self.add_wrapper(day, day_root, &module, moved)?;
        }
        for dependency in &self.plan.dependencies {
            self.plan.first_users.entry(dependency.key().to_owned()).or_insert(day.id.clone());
        }
        let is_free = self.has_no_conflict(&project_file(&module).with_extension(""));
        ensure!(is_free, "it uses its own {}, and the project has a different one", day.id);
        Ok(())
    }

    /// Returns the file that becomes `dayNN.rs`: the library, `main.rs` or module that contains the
    /// solutions, or else their own file. A day with one program per part has none.
    fn day_root_file(&self, day: &FoundDay, module: &[String]) -> Result<Option<MovedFile>> {
        let package = &day.package;
        let info = self.repository.path_info(&day.path);
        let day_dir = day.path.ancestors().nth(info.depth_below_day).unwrap_or(&day.path);
        let is_own_package = info.day.is_some() && package.dir.starts_with(day_dir);

        let mut candidates = Vec::new();
        if is_own_package {
            candidates.extend(package.library_root().map(Path::to_owned));
        }
        let dir = day.path.parent().unwrap_or(day_dir);
        if dir.starts_with(day_dir) {
            candidates.extend([dir.join("main.rs")].into_iter().chain(file_of_module(dir)));
        }
        let library_name = package.library_name().unwrap_or_default();
        let day_module = day.path.file_stem().unwrap_or_default().to_string_lossy();
        let mut day_root = day.is_in_one_file().then(|| day.path.clone());
        for candidate in candidates.iter().filter(|path| path.is_file()) {
            let source = || self.repository.source(candidate);
            let declares_day = || source().is_ok_and(|file| file.item_named(&day_module).is_some());
            let is_used_library = package.library_root() == Some(candidate)
                && day.solvers.iter().any(|solver| solver.source.mentions(library_name));
            if is_used_library || *candidate == day.path || declares_day() {
                day_root = Some(candidate.clone());
                break;
            }
        }

        let Some(path) = day_root else { return Ok(None) };
        // `dayNN.rs` must define the struct `DayNN`, so a file that already uses that name becomes
        // a submodule.
        if !day.solvers.is_empty() && self.repository.source(&path)?.mentions(&day.id.struct_name())
        {
            return Ok(None);
        }
        let is_library = is_own_package && package.library_root() == Some(&path);
        Ok(Some(MovedFile {
            new_root: (is_library || is_binary_root(&path)).then(|| module.to_vec()),
            new_library: is_library.then(|| module.to_vec()),
            source: self.repository.source(&path)?,
            package: Rc::clone(package),
            module: module.to_vec(),
            has_new_parent: true,
        }))
    }

    /// Appends the `impl Day`. `moved` maps each file planned so far to its new module path.
    fn add_wrapper(
        &mut self,
        day: &FoundDay,
        day_root: Option<MovedFile>,
        module: &[String],
        mut moved: BTreeMap<PathBuf, Vec<String>>,
    ) -> Result<()> {
        let root_source = day_root.as_ref().map(|day_root| &*day_root.source);
        let name = day.id.struct_name();

        let mut declarations = String::new();
        let mut submodules = BTreeMap::new();
        for solver in &day.solvers {
            let path = &solver.source.path;
            if !moved.contains_key(path) {
                let name = format!("solution{}", solver.part);
                let own_module = [module, std::slice::from_ref(&name)].concat();
                let part_file = MovedFile {
                    source: Rc::clone(&solver.source),
                    package: self.repository.package_of(path)?,
                    new_root: is_binary_root(path).then(|| own_module.clone()),
                    new_library: day_root.as_ref().and_then(|root| root.new_library.clone()),
                    module: own_module,
                    has_new_parent: true,
                };
                self.add_module(&part_file, Some(day), &mut moved)?;
                declarations += &format!("mod {name};\n");
            }
            let submodule = moved[path][module.len()..].join("::");
            if !submodule.is_empty() && day.is_in_one_file() {
                // In the same module as the functions, the wrapper can name the parser's return
                // type and store the parsed value.
                let wrapper = day.wrapper("Wrapped", Some(&solver.source), &submodules);
                self.append(&moved[path], &wrapper);
                let code = format!("{declarations}pub use self::{submodule}::Wrapped as {name};\n");
                self.append(module, &code);
                return Ok(());
            }
            if !submodule.is_empty() && submodules.insert(path.clone(), submodule).is_none() {
                self.append(&moved[path], &day.adapters(path));
            }
        }
        self.append(module, &declarations);
        self.append(module, &day.wrapper(&name, root_source, &submodules));
        Ok(())
    }

    pub(super) fn add_module(
        &mut self,
        file: &MovedFile,
        day: Option<&FoundDay>,
        moved: &mut BTreeMap<PathBuf, Vec<String>>,
    ) -> Result<()> {
        let source = &file.source;
        let name = self.repository.shown(&source.path);
        ensure!(file.module.len() < MAX_NESTING, "the modules of {name} form a cycle");
        self.repository.ensure_safe_to_copy(&source.path)?;
        moved.insert(source.path.clone(), file.module.clone());

        let mut entry_points = Vec::new();
        for solver in day.iter().flat_map(|day| &day.solvers) {
            if solver.source.path == source.path {
                entry_points.push(solver.function.name.as_str());
                entry_points.extend(solver.parser.iter().map(|parser| parser.name.as_str()));
            }
        }
        let is_tinsel = file.package.is_tinsel_project();
        let glue = if is_tinsel { BTreeSet::new() } else { glue::find(source, &entry_points) };
        let mut edits = Edits::default();
        glue::disable(source, &glue, &mut edits);
        self.add_root_lines(file)?;
        self.ensure_called_macros_are_unique(file)?;
        self.add_macro_helpers(file)?;

        for (index, item) in source.items.iter().enumerate() {
            if glue.contains(&index) {
                continue;
            }
            self.follow_paths(file, item, &mut edits)?;
            self.follow_includes(file, item, &mut edits)?;
            inline_features(file, item, &mut edits);
            if let ItemKind::ModuleFile = item.kind {
                let mut path = file_of_module(&submodule_dir(file).join(&item.name));
                if let Some(attribute) = item.attribute("path") {
                    path = Some(source.path.with_file_name(attribute.arguments.trim_matches('"')));
                    edits.replace(attribute.bytes.clone(), "");
                }
                let path =
                    path.with_context(|| format!("{name} has no file for mod {}", item.name))?;
                let mut child = MovedFile { has_new_parent: false, ..file.clone() };
                child.source = self.repository.source(&path)?;
                child.module.push(item.name.clone());
                self.add_module(&child, day, moved)?;
            }
        }
        self.plan.files.insert(project_file(&file.module), edits.apply(&source.text).into());
        Ok(())
    }

    fn append(&mut self, module: &[String], code: &str) {
        let file = self.plan.files.entry(project_file(module)).or_default();
        let text = String::from_utf8_lossy(file);
        if !code.is_empty() {
            let separator = match text.chars().last() {
                None => "",
                Some('\n') => "\n",
                Some(_) => "\n\n",
            };
            let addition = with_line_ends_of(&text, format!("{separator}{code}"));
            file.extend(addition.bytes());
        }
    }
}

fn is_binary_root(path: &Path) -> bool {
    path.ends_with("main.rs") || path.parent().is_some_and(|dir| dir.ends_with("bin"))
}

/// Returns the directory in which rustc looked for the file's submodules.
fn submodule_dir(file: &MovedFile) -> PathBuf {
    let path = &file.source.path;
    let is_root = file.new_root.as_ref() == Some(&file.module);
    if is_root || path.ends_with("mod.rs") {
        path.with_file_name("")
    } else {
        path.with_extension("")
    }
}
