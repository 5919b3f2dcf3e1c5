//! Plans the helper modules that moved code needs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result};

use super::plan::{Move, Planner, file_of, first_free};
use super::rust::{Kind, Source};
use crate::base::files;
use crate::puzzle::is_module_name;

/// The module for the types and functions that stood beside the old `mod` lines.
const COMMON: &str = "common";

#[derive(Clone, Default)]
pub struct Helpers {
    /// The new name of each helper, by the path of its old module without `.rs`.
    names: BTreeMap<PathBuf, String>,
    /// For each old parent module, the names that moved code takes from it.
    taken: BTreeMap<PathBuf, BTreeSet<String>>,
}

/// A module of the old crate that does not move as a whole, because it has days in it.
#[derive(Clone)]
pub(super) struct Parent {
    pub folder: PathBuf,
    /// The folder in `days/` that takes its helpers. The crate's root has none.
    pub group: Option<String>,
}

impl Parent {
    pub fn of(file: &Move) -> Self {
        let path = &file.source.path;
        let levels = if path.ends_with("mod.rs") { 2 } else { 1 };
        let folder = path.ancestors().nth(levels).unwrap_or(path).to_owned();
        if folder == file.package.root_folder() {
            return Self::root_of(file);
        }
        Self { folder, group: Some(file.module[0].clone()) }
    }

    pub fn root_of(file: &Move) -> Self {
        Self { folder: file.package.root_folder(), group: None }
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
        let stem = parent.folder.join(name);
        if let Some(name) = self.plan.helpers.names.get(&stem) {
            return Ok(name.clone());
        }
        let new_name = self.free_name(parent, name, &stem);
        self.plan.helpers.names.insert(stem.clone(), new_name.clone());
        let module = parent.module_for(&new_name);

        if let Some(path) = file_of_module(&stem) {
            let helper = Move { is_uprooted: true, ..self.helper(user, &path, module)? };
            self.add_module(&helper, None, &mut BTreeMap::new())?;
            return Ok(new_name);
        }
        // A folder with no file of its own was declared by a macro, or inline.
        let mut declarations = String::new();
        for (_, path) in files::list(&stem) {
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
        self.plan.files.insert(file_of(&module), declarations);
        Ok(new_name)
    }

    /// Plans a module with the items of `parent`'s own file that `names` need, and gives its name.
    pub(super) fn add_common(
        &mut self,
        user: &Move,
        parent: &Parent,
        names: BTreeSet<String>,
    ) -> Result<Option<String>> {
        let Some(source) = self.file_of_parent(parent)? else { return Ok(None) };
        let taken = self.plan.helpers.taken.entry(parent.folder.clone()).or_default();
        let has_new_names = !names.is_subset(taken);
        taken.extend(names);
        let taken = taken.clone();
        let needed = source.needed_by(taken.iter().map(String::as_str).collect());

        let key = parent.folder.join("*");
        let name = match self.plan.helpers.names.get(&key) {
            Some(name) if !has_new_names => return Ok(Some(name.clone())),
            Some(name) => name.clone(),
            None => self.free_name(parent, COMMON, &key),
        };
        self.plan.helpers.names.insert(key, name.clone());
        let mut common = self.helper(user, &source.path, parent.module_for(&name))?;
        common.source = Rc::new(Source::parse(&source.path, excerpt(&source, &needed, parent))?);
        self.add_module(&common, None, &mut BTreeMap::new())?;
        Ok(Some(name))
    }

    /// Notes the lines that the root of a file's old crate had for the whole crate.
    pub(super) fn add_root_lines(&mut self, file: &Move) -> Result<()> {
        let root = match file.new_root {
            Some(_) => Some(Rc::clone(&file.source)),
            // A root that does not parse must not stop the days that need nothing from it.
            None => self.file_of_parent(&Parent::root_of(file)).unwrap_or_default(),
        };
        for line in root.iter().flat_map(|root| super::glue::root_lines(root)) {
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

    /// A name for the helper at `stem`. A taken name will do if its module is an exact copy.
    fn free_name(&self, parent: &Parent, name: &str, stem: &Path) -> String {
        let folder = Path::new("days").join(parent.group.as_deref().unwrap_or_default());
        let is_free = |name: &String| {
            let place = self.project.join(&folder).join(name);
            let is_planned = self.plan.files.contains_key(&folder.join(name).with_extension("rs"));
            let is_taken = place.exists() || place.with_extension("rs").exists();
            !is_planned && (!is_taken || self.is_copy_of(stem, &place))
        };
        first_free(name, is_free)
    }

    /// Whether the module at `copy` has the same files as the one at `stem`.
    fn is_copy_of(&self, stem: &Path, copy: &Path) -> bool {
        let mut pairs = Vec::new();
        if let Some(top) = file_of_module(stem) {
            pairs.push((top, copy.with_extension("rs")));
        }
        for path in self.repository.files_in(stem) {
            if super::is_rust(path) && *path != stem.join("mod.rs") {
                pairs.push((path.clone(), copy.join(path.strip_prefix(stem).unwrap_or(path))));
            }
        }
        let text = |path: &Path| files::read_text(path).ok().flatten();
        !pairs.is_empty() && pairs.iter().all(|(one, other)| text(one) == text(other))
    }

    fn file_of_parent(&self, parent: &Parent) -> Result<Option<Rc<Source>>> {
        let mut paths = Vec::from_iter(file_of_module(&parent.folder));
        if parent.group.is_none() {
            paths = vec![parent.folder.join("lib.rs"), parent.folder.join("main.rs")];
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

/// The `needed` items of a parent module, made public. Its modules move alone, and are imported.
fn excerpt(source: &Source, needed: &BTreeSet<usize>, parent: &Parent) -> String {
    let way_to_parent = match parent.group {
        Some(_) => format!("crate::{}", parent.folder.file_name().unwrap_or_default().display()),
        None => "crate".to_owned(),
    };
    let mut pieces = Vec::new();
    for (index, item) in source.items.iter().enumerate() {
        // A glob or a trait is in use without being named, but not one from a module of days.
        let may_be_in_use = match &item.kind {
            Kind::Use { names, has_glob } => {
                let count = |name| source.tokens.iter().filter(|token| token.text == name).count();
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
            Kind::ModuleFile => format!("pub use {way_to_parent}::{};", item.name),
            _ if item.is_private => {
                format!("{attributes}\npub {}", code.trim_start()).trim_start().to_owned()
            }
            _ => format!("{attributes}{code}"),
        });
    }
    pieces.join("\n\n") + "\n"
}
