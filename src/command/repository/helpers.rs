//! Follows the paths in moved code: brings along what they name, and mends those that change.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result};

use super::Day;
use super::plan::{Move, Planner, file_of, first_free};
use super::rust::{Edits, Item, Kind, Source, Token, split_at_commas};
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
struct Parent {
    folder: PathBuf,
    /// The folder in `days/` that takes its helpers. The crate's root has none.
    group: Option<String>,
}

impl Planner<'_> {
    pub(super) fn follow_paths(
        &mut self,
        file: &Move,
        item: &Item,
        edits: &mut Edits,
    ) -> Result<()> {
        let tokens = file.source.tokens_of(item);
        for (index, token) in tokens.iter().enumerate() {
            let previous = if index > 0 { tokens[index - 1].text.as_str() } else { "" };
            let starts_a_path = previous != "::" && tokens.get(index + 1).is_some_and(is_colons);
            let rest = tokens.get(index + 2..).unwrap_or_default();
            let leaves_the_file = file.is_uprooted && !matches!(item.kind, Kind::InlineModule);
            match token.text.as_str() {
                "crate" if starts_a_path => match &file.new_root {
                    Some(root) => edits.insert(token.bytes.end, format!("::{}", root.join("::"))),
                    None => self.follow(file, &root_of(file), rest, edits)?,
                },
                "super" if starts_a_path && leaves_the_file => {
                    let parent = self.parent_of(file);
                    let new_parent = file.module[..file.module.len() - 1].to_vec();
                    if new_parent != Vec::from_iter(parent.group.clone()) {
                        let group = parent.group.iter().map(|group| format!("::{group}"));
                        edits.replace(
                            token.bytes.clone(),
                            format!("crate{}", String::from_iter(group)),
                        );
                    }
                    self.follow(file, &parent, rest, edits)?;
                }
                name if starts_a_path || matches!(previous, "use" | "crate") => {
                    match &file.new_library {
                        Some(library) if name == file.package.library_name => {
                            edits.replace(
                                token.bytes.clone(),
                                format!("crate::{}", library.join("::")),
                            );
                        }
                        _ => {
                            if let Some(new_name) = self.add_crate(&file.package, name)? {
                                edits.replace(token.bytes.clone(), new_name);
                            }
                        }
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Follows the rest of a path, which starts with a name in `parent` or with a list of them.
    fn follow(
        &mut self,
        file: &Move,
        parent: &Parent,
        rest: &[Token],
        edits: &mut Edits,
    ) -> Result<()> {
        let Some(head) = rest.first() else { return Ok(()) };
        if head.text == "{" {
            for entry in split_at_commas(rest, 0) {
                self.follow(file, parent, entry, edits)?;
            }
            return Ok(());
        }
        if head.text == "*" {
            return self.follow_glob(file, parent, head, edits);
        }

        let stem = parent.folder.join(&head.text);
        let is_followed = rest.get(1).is_some_and(is_colons);
        let new_path = if let Some(day) = self.day_at(&stem) {
            let (group, name) = (day.id.group(), day.id.stem());
            self.named_days.push(day.id.clone());
            if parent.group.is_some() { name } else { format!("{group}::{name}") }
        } else if let Some(group) = self.group_of_days_in(&stem) {
            if is_followed {
                self.follow(
                    file,
                    &Parent { folder: stem, group: Some(group.clone()) },
                    &rest[2..],
                    edits,
                )?;
            }
            group
        } else if file_of_module(&stem).is_some() || stem.is_dir() {
            self.add_helper(file, parent, &head.text)?
        } else if let Some(common) = self.add_common(file, parent, [head.text.clone()].into())? {
            format!("{common}::{}", head.text)
        } else {
            return Ok(());
        };

        // An import that ends in a renamed module must keep the name that the code knows.
        let is_imported = rest.get(1).is_none_or(|next| next.text == ";");
        let is_renamed = new_path.rsplit("::").next() != Some(&head.text);
        let alias =
            if is_imported && is_renamed { format!(" as {}", head.text) } else { String::new() };
        edits.replace(head.bytes.clone(), new_path + &alias);
        Ok(())
    }

    /// With `use crate::*`, any word in the file may be a name from the parent.
    fn follow_glob(
        &mut self,
        file: &Move,
        parent: &Parent,
        star: &Token,
        edits: &mut Edits,
    ) -> Result<()> {
        let words = file.source.tokens.iter().filter(|token| token.is_word());
        let words = words.map(|token| token.text.clone()).filter(|word| word != "main").collect();
        if let Some(common) = self.add_common(file, parent, words)? {
            edits.insert(star.bytes.start, format!("{common}::"));
        }
        Ok(())
    }

    /// Plans a helper module, and gives its new name.
    fn add_helper(&mut self, user: &Move, parent: &Parent, name: &str) -> Result<String> {
        let stem = parent.folder.join(name);
        if let Some(name) = self.plan.helpers.names.get(&stem) {
            return Ok(name.clone());
        }
        let new_name = self.free_name(parent, name, &stem);
        self.plan.helpers.names.insert(stem.clone(), new_name.clone());
        let module: Vec<_> = parent.group.iter().cloned().chain([new_name.clone()]).collect();

        if let Some(path) = file_of_module(&stem) {
            let helper = self.helper(user, &path, module, true)?;
            self.add_module(&helper, None, &mut BTreeMap::new())?;
            return Ok(new_name);
        }
        // A folder with no file of its own was declared by a macro, or inline.
        let mut declarations = String::new();
        for (_, path) in files::list(&stem) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let own_file =
                file_of_module(&path.with_extension("")).filter(|f| f.starts_with(&path));
            if let Some(path) = own_file.filter(|_| is_module_name(&name)) {
                declarations += &format!("pub mod {name};\n");
                let helper =
                    self.helper(user, &path, [module.clone(), vec![name]].concat(), false)?;
                self.add_module(&helper, None, &mut BTreeMap::new())?;
            }
        }
        self.plan.files.insert(file_of(&module), declarations);
        Ok(new_name)
    }

    /// Plans a module with the items of `parent`'s own file that `names` need, and gives its name.
    fn add_common(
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
        let module: Vec<_> = parent.group.iter().cloned().chain([name.clone()]).collect();
        let mut common = self.helper(user, &source.path, module, false)?;
        common.source = Rc::new(Source::parse(&source.path, excerpt(&source, &needed, parent))?);
        self.add_module(&common, None, &mut BTreeMap::new())?;
        Ok(Some(name))
    }

    /// Notes the lines that the root of a file's old crate had for the whole crate.
    pub(super) fn add_root_lines(&mut self, file: &Move) -> Result<()> {
        let root = match file.new_root {
            Some(_) => Some(Rc::clone(&file.source)),
            // A root that does not parse must not stop the days that need nothing from it.
            None => self.file_of_parent(&root_of(file)).unwrap_or_default(),
        };
        for line in root.iter().flat_map(|root| super::glue::root_lines(root)) {
            if let Some((_, name)) = line.split_once("extern crate ") {
                self.add_crate(&file.package, name.trim_end_matches(';'))?;
            }
            self.plan.root_lines.insert(line);
        }
        Ok(())
    }

    fn helper(
        &self,
        user: &Move,
        path: &Path,
        module: Vec<String>,
        is_uprooted: bool,
    ) -> Result<Move> {
        let source = self.repository.source(path).context("a helper cannot be read")?;
        let package = Rc::clone(&user.package);
        Ok(Move { source, package, module, new_root: None, new_library: None, is_uprooted })
    }

    /// A module of the project keeps a name unless it is a copy.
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
        let mut pairs =
            Vec::from_iter(file_of_module(stem).map(|top| (top, copy.with_extension("rs"))));
        for path in self.repository.files_in(stem) {
            if super::is_rust(path) && *path != stem.join("mod.rs") {
                pairs.push((path.clone(), copy.join(path.strip_prefix(stem).unwrap_or(path))));
            }
        }
        let text = |path: &Path| files::read_text(path).ok().flatten();
        !pairs.is_empty() && pairs.iter().all(|(one, other)| text(one) == text(other))
    }

    fn parent_of(&self, file: &Move) -> Parent {
        let path = &file.source.path;
        let levels = if path.ends_with("mod.rs") { 2 } else { 1 };
        let folder = path.ancestors().nth(levels).unwrap_or(path).to_owned();
        let is_root = folder == file.package.root_folder();
        Parent { folder, group: (!is_root).then(|| file.module[0].clone()) }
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

    fn day_at(&self, stem: &Path) -> Option<&Day> {
        let is_there =
            |day: &&Day| day.path.with_extension("") == stem || day.path.parent() == Some(stem);
        let is_one_day = self.repository.meaning(stem).day.is_some() || !stem.is_dir();
        self.days.found.values().find(is_there).filter(|_| is_one_day)
    }

    /// The folder in `days/` for the days in `folder`, if it has any.
    fn group_of_days_in(&self, folder: &Path) -> Option<String> {
        Some(self.days.found.values().find(|day| day.path.starts_with(folder))?.id.group())
    }
}

/// The file of the module whose path without `.rs` is `stem`.
pub fn file_of_module(stem: &Path) -> Option<PathBuf> {
    [stem.with_extension("rs"), stem.join("mod.rs")].into_iter().find(|path| path.is_file())
}

fn root_of(file: &Move) -> Parent {
    Parent { folder: file.package.root_folder(), group: None }
}

fn is_colons(token: &Token) -> bool {
    token.text == "::"
}

/// The `needed` items of a parent module, made public. Its modules are imported, as they move alone.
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
