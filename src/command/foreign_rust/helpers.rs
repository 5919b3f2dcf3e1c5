//! Plans the helper modules that moved code needs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result};

use super::planner::{Move, Planner, file_of};
use super::syntax::{ItemKind, RustFile};
use crate::base::files;
use crate::puzzle::is_module_name;

/// The module for the types and functions that stood beside the old `mod` lines.
const COMMON: &str = "common";

/// A module of the old crate that does not move as a whole, because it has days in it.
#[derive(Clone)]
pub(super) struct Parent {
    pub dir: PathBuf,
    /// The folder in `days/` that takes its helpers. The crate's root has none.
    pub group: Option<String>,
}

impl Parent {
    pub fn of(file: &Move) -> Self {
        let path = &file.source.path;
        let levels = if path.ends_with("mod.rs") { 2 } else { 1 };
        let dir = path.ancestors().nth(levels).unwrap_or(path).to_owned();
        if dir == file.package.root_dir() {
            return Self::root_of(file);
        }
        Self { dir, group: Some(file.module[0].clone()) }
    }

    pub fn root_of(file: &Move) -> Self {
        Self { dir: file.package.root_dir(), group: None }
    }

    fn new_dir(&self) -> PathBuf {
        Path::new("days").join(self.group.as_deref().unwrap_or_default())
    }

    /// The names of the new module for its helper `name`.
    fn module_for(&self, name: &str) -> Vec<String> {
        match &self.group {
            Some(group) => vec![group.clone(), name.to_owned()],
            None => vec![name.to_owned()],
        }
    }
}

impl Planner<'_> {
    /// Plans a helper module, and gives its new name.
    pub(super) fn add_helper(
        &mut self,
        user: &Move,
        parent: &Parent,
        name: &str,
    ) -> Result<String> {
        let stem = parent.dir.join(name);
        self.place(&stem, &parent.new_dir(), name, |planner, new_name| {
            planner.add_helper_as(user, &stem, parent.module_for(new_name))
        })
    }

    fn add_helper_as(&mut self, user: &Move, stem: &Path, module: Vec<String>) -> Result<()> {
        if let Some(path) = file_of_module(stem) {
            let helper = Move { is_uprooted: true, ..self.helper(user, &path, module)? };
            return self.add_module(&helper, None, &mut BTreeMap::new());
        }
        // A folder with no file of its own was declared by a macro, or inline.
        let mut declarations = String::new();
        for (_, path) in files::list(stem) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            // Where there are both `name.rs` and `name/`, only the first of them counts.
            if is_module_name(&name)
                && let Some(own_file) = file_of_module(&path.with_extension(""))
                && own_file.starts_with(&path)
            {
                declarations += &format!("pub mod {name};\n");
                let helper = self.helper(user, &own_file, [module.clone(), vec![name]].concat())?;
                self.add_module(&helper, None, &mut BTreeMap::new())?;
            }
        }
        self.plan.files.insert(file_of(&module), declarations.into());
        Ok(())
    }

    /// Plans a module with the items of `parent`'s own file that `names` need, and gives its name.
    pub(super) fn add_common(
        &mut self,
        user: &Move,
        parent: &Parent,
        names: BTreeSet<String>,
    ) -> Result<Option<String>> {
        let Some(source) = self.file_of_parent(parent)? else { return Ok(None) };
        let plan_as = |planner: &mut Self, name: &str| {
            let common = planner.helper(user, &source.path, parent.module_for(name))?;
            planner.add_to_excerpt(common, parent, &names)
        };
        let name = self.place(&source.path, &parent.new_dir(), COMMON, plan_as)?;
        // A module that had its place already may still lack these names.
        plan_as(self, &name)?;
        Ok(Some(name))
    }

    /// Plans the excerpt of `whole` anew, unless it has all of `names` already.
    fn add_to_excerpt(
        &mut self,
        whole: Move,
        parent: &Parent,
        names: &BTreeSet<String>,
    ) -> Result<()> {
        let path = file_of(&whole.module);
        let mut taken = match self.plan.excerpts.get(&path) {
            Some(taken) if names.is_subset(taken) => return Ok(()),
            Some(taken) => taken.clone(),
            None => names_defined_in(&self.project.dir.join(&path)),
        };
        taken.extend(names.iter().cloned());
        self.plan.excerpts.insert(path.clone(), taken.clone());
        // The helpers that the excerpt names may ask for more of it.
        loop {
            let needed = whole.source.needed_by(taken.iter().map(String::as_str).collect());
            let text = excerpt(&whole.source, &needed, parent);
            let source = Rc::new(RustFile::parse(&whole.source.path, text)?);
            self.add_module(&Move { source, ..whole.clone() }, None, &mut BTreeMap::new())?;
            if self.plan.excerpts[&path] == taken {
                return Ok(());
            }
            taken = self.plan.excerpts[&path].clone();
        }
    }

    /// Notes the lines that the root of a file's old crate had for the whole crate.
    pub(super) fn add_root_lines(&mut self, file: &Move) -> Result<()> {
        let mut lines = super::glue::root_lines(&file.source);
        // A root that does not parse must not stop the days that need nothing from it.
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

    fn helper(&self, user: &Move, path: &Path, module: Vec<String>) -> Result<Move> {
        let source = self.repository.source(path).context("a helper cannot be read")?;
        let package = Rc::clone(&user.package);
        Ok(Move { source, package, module, new_root: None, new_library: None, is_uprooted: false })
    }

    fn file_of_parent(&self, parent: &Parent) -> Result<Option<Rc<RustFile>>> {
        let mut paths = Vec::from_iter(file_of_module(&parent.dir));
        if parent.group.is_none() {
            paths = vec![parent.dir.join("lib.rs"), parent.dir.join("main.rs")];
            // Where there are both, the days belong to the one that declares any module.
            let declares_nothing = |path: &PathBuf| match self.repository.source(path) {
                Ok(source) => source.items.is_empty(),
                Err(_) => false,
            };
            paths.sort_by_key(declares_nothing);
            paths.retain(|path| path.is_file());
        }
        paths.first().map(|path| self.repository.source(path)).transpose()
    }
}

/// The file of the module whose path without `.rs` is `stem`.
pub fn file_of_module(stem: &Path) -> Option<PathBuf> {
    [stem.with_extension("rs"), stem.join("mod.rs")].into_iter().find(|path| path.is_file())
}

/// The names in the excerpt that an earlier import has left at `path`, if there is one.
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

/// The `needed` items of a parent module, made public. Its modules move alone, and are imported.
fn excerpt(source: &RustFile, needed: &BTreeSet<usize>, parent: &Parent) -> String {
    let way_to_parent = match parent.group {
        Some(_) => format!("crate::{}", parent.dir.file_name().unwrap_or_default().display()),
        None => "crate".to_owned(),
    };
    let mut pieces = Vec::new();
    for (index, item) in source.items.iter().enumerate() {
        // A glob or a trait is in use without being named, but not one from a module of days.
        let may_be_in_use = match &item.kind {
            ItemKind::Use { names, has_glob } => {
                let count =
                    |name| source.lexemes.iter().filter(|lexeme| lexeme.text == name).count();
                *has_glob || names.iter().any(|name| count(name.as_str()) == 1 && item.is_private)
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
            ItemKind::ModuleFile => format!("pub use {way_to_parent}::{};", item.name),
            _ if item.is_private => {
                format!("{attributes}\npub {}", code.trim_start()).trim_start().to_owned()
            }
            _ => format!("{attributes}{code}"),
        });
    }
    pieces.join("\n\n") + "\n"
}
