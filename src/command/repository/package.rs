//! A package of the repository, as its manifest describes it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use toml_edit::{DocumentMut, InlineTable, Item};

use crate::base::files::{self, shown};

/// The code that tinsel adds to a day needs this edition at least.
const OLDEST_EDITION: u16 = 2018;
/// For Rust files with no manifest.
const USUAL_EDITION: u16 = 2021;

pub struct Package {
    pub folder: PathBuf,
    pub manifest: DocumentMut,
    pub name: String,
    pub edition: u16,
    /// The root file of its library, if it has one.
    pub library: Option<PathBuf>,
    /// The name by which its programs use that library.
    pub library_name: String,
    pub dependencies: BTreeMap<String, Dependency>,
}

#[derive(Clone)]
pub struct Dependency {
    /// What it inherits from its workspace is filled in, and a `path` is absolute.
    pub declaration: InlineTable,
    pub is_for_tests: bool,
}

/// The manifest that a package may inherit from.
struct Workspace {
    folder: PathBuf,
    table: Item,
}

impl Package {
    pub fn read(folder: &Path) -> Result<Self> {
        let manifest = read_manifest(folder)?;
        let workspace = Workspace::around(folder);
        let text_at = |table: &str, key: &str| manifest.get(table)?.get(key)?.as_str();

        let name = text_at("package", "name").unwrap_or_default().to_owned();
        let inherited = workspace.table.get("package").and_then(|table| table.get("edition"));
        let edition = text_at("package", "edition").or(inherited.and_then(Item::as_str));
        let edition = match edition.and_then(|edition| edition.parse::<u16>().ok()) {
            Some(edition) => edition.max(OLDEST_EDITION),
            None if name.is_empty() => USUAL_EDITION,
            None => OLDEST_EDITION,
        };
        let library = folder.join(text_at("lib", "path").unwrap_or("src/lib.rs"));
        let library_name = text_at("lib", "name").unwrap_or(&name).replace('-', "_");

        let mut dependencies = BTreeMap::new();
        for (table, is_for_tests) in [("dev-dependencies", true), ("dependencies", false)] {
            let Some(table) = manifest.get(table).and_then(Item::as_table_like) else { continue };
            for (name, item) in table.iter() {
                let declaration = workspace.complete(name, as_declaration(item, folder));
                dependencies.insert(name.to_owned(), Dependency { declaration, is_for_tests });
            }
        }
        let library = Some(library).filter(|path| path.is_file());
        let folder = folder.to_owned();
        Ok(Self { folder, manifest, name, edition, library, library_name, dependencies })
    }

    pub fn is_tinsel_project(&self) -> bool {
        let uses_tinsel = self.name == "tinsel" || self.dependencies.contains_key("tinsel");
        uses_tinsel && self.folder.join("days/main.rs").is_file()
    }

    /// The folder that `crate::` starts from, for a day that is a module.
    pub fn root_folder(&self) -> PathBuf {
        let library_folder = self.library.as_ref().and_then(|path| path.parent());
        let sources = self.folder.join("src");
        match library_folder {
            _ if self.is_tinsel_project() => self.folder.join("days"),
            Some(folder) => folder.to_owned(),
            None if sources.is_dir() => sources,
            None => self.folder.clone(),
        }
    }

    /// The nearest file of that name, in the package's folder or in its workspace's.
    pub fn file_named(&self, name: &str) -> Option<PathBuf> {
        let paths = [self.folder.join(name), Workspace::around(&self.folder).folder.join(name)];
        paths.into_iter().find(|path| path.is_file())
    }
}

impl Dependency {
    pub fn path(&self) -> Option<&Path> {
        Some(Path::new(self.declaration.get("path")?.as_str()?))
    }

    pub fn is_optional(&self) -> bool {
        self.declaration.get("optional").is_some_and(|value| value.as_bool() == Some(true))
    }
}

impl Workspace {
    fn around(package: &Path) -> Self {
        for folder in package.ancestors() {
            if let Ok(manifest) = read_manifest(folder)
                && let Some(table) = manifest.get("workspace")
            {
                return Self { folder: folder.to_owned(), table: table.clone() };
            }
        }
        Self { folder: package.to_owned(), table: Item::None }
    }

    /// Fills in a declaration that says `workspace = true`.
    fn complete(&self, name: &str, mut own: InlineTable) -> InlineTable {
        let inherited = self.table.get("dependencies").and_then(|table| table.get(name));
        let (Some(_), Some(inherited)) = (own.remove("workspace"), inherited) else { return own };
        let mut declaration = as_declaration(inherited, &self.folder);
        for (key, value) in own {
            let old = declaration.get_mut(&key).and_then(|old| old.as_array_mut());
            match (old, value.as_array()) {
                (Some(features), Some(more)) => features.extend(more.iter().cloned()),
                _ => {
                    declaration.insert(key, value);
                }
            }
        }
        declaration
    }
}

fn read_manifest(folder: &Path) -> Result<DocumentMut> {
    let path = folder.join("Cargo.toml");
    let text = if path.is_file() { files::read_text(&path)? } else { None };
    let manifest = text.unwrap_or_default().parse().ok();
    manifest.with_context(|| format!("{} is not valid TOML", shown(&path)))
}

/// A dependency in its long form. `folder` is that of the manifest that declares it.
fn as_declaration(item: &Item, folder: &Path) -> InlineTable {
    let mut declaration = InlineTable::new();
    if let Some(version) = item.as_str() {
        declaration.insert("version", version.into());
    }
    for (key, item) in item.as_table_like().into_iter().flat_map(|table| table.iter()) {
        if let ("path", Some(path)) = (key, item.as_str()) {
            let path = folder.join(path);
            let path = dunce::canonicalize(&path).unwrap_or(path);
            declaration.insert(key, path.display().to_string().into());
        } else if let Some(value) = item.as_value() {
            declaration.insert(key, value.clone());
        }
    }
    declaration.fmt();
    declaration
}
