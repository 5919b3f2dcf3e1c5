//! Brings along the crates that moved code names: those of a registry, and the repository's own.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;
use toml_edit::{DocumentMut, InlineTable, Item, Table, value};

use super::package::{Dependency, Package};
use super::paths::Meaning;
use super::plan::{Planner, first_free};
use super::{DEEPEST, is_built, is_rust};
use crate::base::files;

/// The folder of a project that takes the repository's own libraries.
const CRATES: &str = "crates";

impl Planner<'_> {
    /// Plans the crate that code in `package` means by `name`, if it means one.
    ///
    /// It gives the crate's new name where the project has another crate of the old one.
    pub(super) fn add_crate(&mut self, package: &Package, name: &str) -> Result<Option<String>> {
        if name == "tinsel" {
            return Ok(None);
        }
        if name == package.library_name && package.library.is_some() {
            return self.add_own_crate(package, name);
        }
        // The code that a crate such as `pest_derive` writes needs the crate `pest`.
        let companion = name.trim_end_matches("_derive").trim_end_matches("_macros");
        for (key, dependency) in &package.dependencies {
            let spellings = [key.replace('-', "_"), key.replace('-', "")];
            let is_meant = spellings.iter().any(|spelt| spelt == name || spelt == companion);
            if !is_meant || key.starts_with("aoc-runner") || dependency.is_optional() {
                continue;
            }
            match self.package_behind(dependency)? {
                Some(own) => return self.add_own_crate(&own, name),
                None => self.declare(key, dependency.clone()),
            }
        }
        Ok(None)
    }

    fn add_own_crate(&mut self, library: &Package, name: &str) -> Result<Option<String>> {
        let place = self.add_library(library)?;
        let declaration = InlineTable::from_iter([("path", format!("{CRATES}/{place}"))]);
        self.declare(&place, Dependency { declaration, is_for_tests: false });
        Ok(Some(place.replace('-', "_")).filter(|new_name| new_name != name))
    }

    /// The package of a dependency that lies in the repository.
    fn package_behind(&self, dependency: &Dependency) -> Result<Option<Rc<Package>>> {
        match dependency.path() {
            Some(folder) if folder.starts_with(&self.repository.base) => {
                Ok(Some(self.repository.package_in(folder)?))
            }
            _ => Ok(None),
        }
    }

    /// Of two declarations the newer version stays, with the features of both.
    fn declare(&mut self, name: &str, mut new: Dependency) {
        if let Some(mut old) = self.plan.dependencies.remove(name) {
            if version_of(&old) >= version_of(&new) {
                std::mem::swap(&mut old, &mut new);
            }
            new.is_for_tests &= old.is_for_tests;
            let mut features = [features_of(&new), features_of(&old)].concat();
            features.sort();
            features.dedup();
            if !features.is_empty() {
                new.declaration.insert("features", features.into_iter().collect());
            }
        }
        self.plan.dependencies.insert(name.to_owned(), new);
    }

    /// Plans a copy of a package's library, without its programs, and gives its new name.
    fn add_library(&mut self, package: &Package) -> Result<String> {
        if let Some(name) = self.plan.libraries.get(&package.folder) {
            return Ok(name.clone());
        }
        let files = library_files(package)?;
        let is_free = |name: &String| {
            let place = self.project.join(CRATES).join(name);
            let is_copy = files.iter().all(|(path, text)| {
                files::read_text(&place.join(path)).is_ok_and(|old| old.as_ref() == Some(text))
            });
            (!place.exists() || is_copy) && !self.plan.libraries.values().any(|other| other == name)
        };
        let name = package.name.replace(|c: char| !c.is_alphanumeric() && c != '-', "_");
        let name = first_free(&name, is_free);
        self.plan.libraries.insert(package.folder.clone(), name.clone());

        let folder = Path::new(CRATES).join(&name);
        for (path, text) in files {
            self.plan.files.insert(folder.join(path), text);
        }
        let manifest = self.manifest_of(package, &name)?;
        self.plan.files.insert(folder.join("Cargo.toml"), manifest.to_string());
        Ok(name)
    }

    fn manifest_of(&mut self, package: &Package, name: &str) -> Result<DocumentMut> {
        let mut manifest = DocumentMut::new();
        manifest["package"] = Item::Table(Table::from_iter([
            ("name", name.to_owned()),
            ("version", "0.1.0".to_owned()),
            ("edition", package.edition.to_string()),
        ]));
        for key in ["lib", "features"] {
            if let Some(table) = package.manifest.get(key).and_then(Item::as_table) {
                let entries = table.iter().filter(|(key, _)| *key != "name");
                manifest[key] =
                    Item::Table(entries.map(|(key, item)| (key, item.clone())).collect());
            }
        }
        let mut dependencies = Table::new();
        for (key, dependency) in package.dependencies.iter().filter(|(_, d)| !d.is_for_tests) {
            let mut declaration = dependency.declaration.clone();
            if let Some(own) = self.package_behind(dependency)? {
                let place = self.add_library(&own)?;
                declaration.insert("path", format!("../{place}").into());
                declaration.insert("package", place.into());
                declaration.remove("version");
            }
            dependencies[key] = value(declaration);
        }
        manifest["dependencies"] = Item::Table(dependencies);
        Ok(manifest)
    }
}

/// The text of each file of a package's library, by its path in the package.
fn library_files(package: &Package) -> Result<BTreeMap<PathBuf, String>> {
    let root = package.root_folder();
    let programs = [root.join("bin"), root.join("main.rs")];
    let is_wanted = |path: &Path| !is_built(path) && !programs.iter().any(|it| it == path);
    let mut paths = files::walk(&root, DEEPEST, is_wanted);
    paths.retain(|path| path.is_file());
    // The code comes first, because it tells which other files it includes.
    paths.sort_by_key(|path| !is_rust(path));

    let mut texts: BTreeMap<PathBuf, String> = BTreeMap::new();
    for path in paths {
        let Ok(relative) = path.strip_prefix(&package.folder) else { continue };
        let quoted_name = format!("{}\"", path.file_name().unwrap_or_default().display());
        let may_be_an_input = Meaning::of(relative).day.is_some() || quoted_name.contains("input");
        let is_included = || texts.values().any(|code| code.contains(&quoted_name));
        if is_rust(&path) || (!may_be_an_input && is_included()) {
            texts.insert(relative.to_owned(), files::read_text(&path)?.unwrap_or_default());
        }
    }
    Ok(texts)
}

/// The numbers of a version such as `^0.12.1`.
fn version_of(dependency: &Dependency) -> Vec<u64> {
    let version = dependency.declaration.get("version").and_then(|version| version.as_str());
    let numbers = version.unwrap_or_default().split(|c: char| !c.is_ascii_digit());
    numbers.filter_map(|number| number.parse().ok()).collect()
}

fn features_of(dependency: &Dependency) -> Vec<String> {
    let features = dependency.declaration.get("features").and_then(|list| list.as_array());
    features
        .into_iter()
        .flatten()
        .filter_map(|feature| Some(feature.as_str()?.to_owned()))
        .collect()
}
