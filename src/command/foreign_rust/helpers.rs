//! Adds the helper modules that a day uses to the plan.
//!
//! A helper is copied whole. From a module that contains days, such as `lib.rs`, only the items in
//! use are copied. This excerpt becomes the module `common`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result};

use super::macros::MACRO_USE;
use super::planner::{MovedFile, Planner, project_file};
use super::syntax::{ItemKind, RustFile};
use crate::base::files;
use crate::puzzle::is_module_name;

const EXCERPT_NAME: &str = "common";

/// A module of the old crate that contains days, and so is not moved as a whole.
#[derive(Clone)]
pub(super) struct Parent {
    pub dir: PathBuf,
    /// The directory in `days/` for the module's helpers, such as `y2022`. `None` for the root.
    pub group: Option<String>,
}

impl Parent {
    pub fn of(file: &MovedFile) -> Self {
        let path = &file.source.path;
        let levels = if path.ends_with("mod.rs") { 2 } else { 1 };
        let dir = path.ancestors().nth(levels).unwrap_or(path).to_owned();
        if dir == file.package.root_dir() {
            return Self::root_of(file);
        }
        Self { dir, group: Some(file.module[0].clone()) }
    }

    pub fn root_of(file: &MovedFile) -> Self {
        Self { dir: file.package.root_dir(), group: None }
    }

    fn new_dir(&self) -> PathBuf {
        Path::new("days").join(self.group.as_deref().unwrap_or_default())
    }

    fn module_for(&self, name: &str) -> Vec<String> {
        match &self.group {
            Some(group) => vec![group.clone(), name.to_owned()],
            None => vec![name.to_owned()],
        }
    }
}

impl Planner<'_> {
    /// Adds a helper module and returns its new name.
    pub(super) fn add_helper(
        &mut self,
        user: &MovedFile,
        parent: &Parent,
        name: &str,
    ) -> Result<String> {
        let stem = parent.dir.join(name);
        let is_new = !self.plan.new_paths.contains_key(&stem);
        let has_macros = self.macro_modules(parent).iter().any(|module| module == name);
        let new_name = self.claim_name(&stem, &parent.new_dir(), name, |planner, new_name| {
            let module = parent.module_for(new_name);
            let path = project_file(&module);
            planner.add_helper_as(user, &stem, module)?;
            // The project's `mod` lines are generated, so the attribute goes inside the file.
            if has_macros {
                planner.plan.files.entry(path).or_default().splice(..0, MACRO_USE.bytes());
            }
            Ok(())
        })?;
        if is_new && has_macros {
            self.ensure_no_macro_is_shadowed(&parent.module_for(&new_name))?;
        }
        Ok(new_name)
    }

    fn add_helper_as(&mut self, user: &MovedFile, stem: &Path, module: Vec<String>) -> Result<()> {
        if let Some(path) = file_of_module(stem) {
            let file = MovedFile { has_new_parent: true, ..self.moved_file(user, &path, module)? };
            return self.add_module(&file, None, &mut BTreeMap::new());
        }
        // A directory without a module file was declared inline or by a macro.
        let mut declarations = String::new();
        for (_, path) in files::list(stem) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            // If both `name.rs` and `name/` exist, declare the module only once.
            if is_module_name(&name)
                && let Some(own_file) = file_of_module(&path.with_extension(""))
                && own_file.starts_with(&path)
            {
                declarations += &format!("pub mod {name};\n");
                let file =
                    self.moved_file(user, &own_file, [module.clone(), vec![name]].concat())?;
                self.add_module(&file, None, &mut BTreeMap::new())?;
            }
        }
        self.plan.files.insert(project_file(&module), declarations.into());
        Ok(())
    }

    /// Adds a module with the items from `parent`'s file that `names` need, and returns its name.
    pub(super) fn add_excerpt(
        &mut self,
        user: &MovedFile,
        parent: &Parent,
        names: BTreeSet<String>,
    ) -> Result<Option<String>> {
        let Some(source) = self.file_of_parent(parent)? else { return Ok(None) };
        let plan_as = |planner: &mut Self, name: &str| {
            let common = planner.moved_file(user, &source.path, parent.module_for(name))?;
            planner.add_to_excerpt(common, parent, &names)
        };
        let name = self.claim_name(&source.path, &parent.new_dir(), EXCERPT_NAME, plan_as)?;
        // A module that was planned earlier may not define these names yet.
        plan_as(self, &name)?;
        Ok(Some(name))
    }

    /// Regenerates the excerpt of `original`, unless it already covers all of `names`.
    fn add_to_excerpt(
        &mut self,
        original: MovedFile,
        parent: &Parent,
        names: &BTreeSet<String>,
    ) -> Result<()> {
        let path = project_file(&original.module);
        let mut included = match self.plan.excerpts.get(&path) {
            Some(included) if names.is_subset(included) => return Ok(()),
            Some(included) => included.clone(),
            None => names_defined_in(&self.project.dir.join(&path)),
        };
        included.extend(names.iter().cloned());
        self.plan.excerpts.insert(path.clone(), included.clone());
        // Helpers that the excerpt uses may in turn need more items from the same file.
        loop {
            let needed = original.source.needed_by(included.iter().map(String::as_str).collect());
            let text = excerpt(&original.source, &needed, parent);
            let source = Rc::new(RustFile::parse(&original.source.path, text)?);
            let file = MovedFile { source, ..original.clone() };
            self.add_module(&file, None, &mut BTreeMap::new())?;
            if self.plan.excerpts[&path] == included {
                return Ok(());
            }
            included = self.plan.excerpts[&path].clone();
        }
    }

    /// Collects the `#![feature]` and `#[macro_use]` lines of the file's old crate.
    pub(super) fn add_root_lines(&mut self, file: &MovedFile) -> Result<()> {
        let mut lines = super::glue::root_lines(&file.source);
        // A crate root with a syntax error must not block days that need nothing from it.
        if file.new_root.is_none()
            && let Ok(Some(root)) = self.file_of_parent(&Parent::root_of(file))
        {
            lines.extend(super::glue::root_lines(&root));
        }
        for line in lines {
            if let Some((_, name)) = line.split_once("extern crate ") {
                self.add_crate(&file.package, name.trim_end_matches(';'))?;
            }
            self.plan.root_lines.insert(line);
        }
        Ok(())
    }

    fn moved_file(&self, user: &MovedFile, path: &Path, module: Vec<String>) -> Result<MovedFile> {
        let source = self.repository.source(path).context("a helper module cannot be read")?;
        let package = Rc::clone(&user.package);
        Ok(MovedFile {
            source,
            package,
            module,
            new_root: None,
            new_library: None,
            has_new_parent: false,
        })
    }

    pub(super) fn file_of_parent(&self, parent: &Parent) -> Result<Option<Rc<RustFile>>> {
        let mut paths: Vec<_> = file_of_module(&parent.dir).into_iter().collect();
        if parent.group.is_none() {
            paths = vec![parent.dir.join("lib.rs"), parent.dir.join("main.rs")];
            let is_empty = |path: &PathBuf| match self.repository.source(path) {
                Ok(source) => source.items.is_empty(),
                Err(_) => false,
            };
            paths.sort_by_key(is_empty);
            paths.retain(|path| path.is_file());
        }
        paths.first().map(|path| self.repository.source(path)).transpose()
    }
}

pub fn file_of_module(stem: &Path) -> Option<PathBuf> {
    [stem.with_extension("rs"), stem.join("mod.rs")].into_iter().find(|path| path.is_file())
}

/// Returns the names in the excerpt that an earlier import wrote to `path`, if any.
fn names_defined_in(path: &Path) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for item in RustFile::read(path, "").into_iter().flat_map(|source| source.items) {
        match item.kind {
            ItemKind::Use { names: imported, .. } => names.extend(imported),
            _ if item.name.is_empty() => {}
            _ => names.extend([item.name]),
        }
    }
    names
}

/// Returns the `needed` items of a parent module, made public. Submodules are moved separately, so
/// their declarations become imports.
fn excerpt(source: &RustFile, needed: &BTreeSet<usize>, parent: &Parent) -> String {
    let parent_path = match parent.group {
        Some(_) => format!("crate::{}", parent.dir.file_name().unwrap_or_default().display()),
        None => "crate".to_owned(),
    };
    let mut pieces = Vec::new();
    for (index, item) in source.items.iter().enumerate() {
        // Glob and trait imports can be in use without their names appearing elsewhere.
        let may_be_in_use = match &item.kind {
            ItemKind::Use { names, has_glob } => {
                let uses =
                    |name| source.lexemes.iter().filter(|lexeme| lexeme.text == name).count();
                *has_glob || names.iter().any(|name| uses(name.as_str()) == 1 && item.is_private)
            }
            _ => false,
        };
        if !needed.contains(&index) && !may_be_in_use {
            continue;
        }
        let start = item.attributes.last().map_or(item.bytes.start, |last| last.bytes.end);
        let (attributes, code) =
            (&source.text[item.bytes.start..start], &source.text[start..item.bytes.end]);
        pieces.push(match item.kind {
            ItemKind::ModuleFile => format!("pub use {parent_path}::{};", item.name),
            _ if item.is_private => {
                format!("{attributes}\npub {}", code.trim_start()).trim_start().to_owned()
            }
            _ => format!("{attributes}{code}"),
        });
    }
    pieces.join("\n\n") + "\n"
}
