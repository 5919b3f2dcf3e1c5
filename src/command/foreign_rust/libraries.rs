//! Brings along the crates that moved code names: those of a registry, and the repository's own.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use toml_edit::{DocumentMut, Item, Table, value};

use super::package::ForeignPackage;
use super::places::{CRATES, numbered, place_of_crate};
use super::planner::Planner;
use super::{includes, is_rust};
use crate::base::files;
use crate::cargo::metadata::Dependency;

impl Planner<'_> {
    /// Plans the crate that code in `package` means by `name`, if it means one.
    ///
    /// It gives the crate's new name where the project has another crate of the old one.
    pub(super) fn add_crate(
        &mut self,
        package: &ForeignPackage,
        name: &str,
    ) -> Result<Option<String>> {
        if name == "tinsel" {
            return Ok(None);
        }
        let mut dependencies = package.active_dependencies();
        if package.library.is_some() {
            let (name, path) = (package.name.clone(), Some(package.dir.clone()));
            let own = Dependency { name, path, uses_default_features: true, ..Default::default() };
            dependencies.push(own);
        }
        // The code that a crate such as `pest_derive` writes needs the crate `pest`.
        let companion = name.trim_end_matches("_derive").trim_end_matches("_macros");
        let mut new_name = None;
        for dependency in dependencies {
            let spellings = self.spellings_of(&dependency);
            let is_meant = spellings.iter().any(|spelt| spelt == name);
            let is_needed = is_meant || spellings.iter().any(|spelt| spelt == companion);
            if is_needed && !dependency.name.starts_with("aoc-runner") {
                let moved = self.moved(package, dependency, CRATES)?;
                let key = self.declare(moved);
                if is_meant && key.replace('-', "_") != name && key.replace('-', "") != name {
                    new_name = Some(key.replace('-', "_"));
                }
            }
        }
        Ok(new_name)
    }

    /// The names that code may have for a crate. Only a download's own manifest could tell which.
    fn spellings_of(&self, dependency: &Dependency) -> Vec<String> {
        if let (Some(dir), None) = (&dependency.path, &dependency.rename)
            && let Ok(library) = self.repository.package_in(dir)
            && let Some(name) = library.library_name()
        {
            return vec![name.to_owned()];
        }
        vec![dependency.key().replace('-', "_"), dependency.key().replace('-', "")]
    }

    /// A dependency of `package` as it is after the move. `way` leads to the folder of libraries.
    fn moved(
        &mut self,
        package: &ForeignPackage,
        mut dependency: Dependency,
        way: &str,
    ) -> Result<Dependency> {
        match &dependency.path {
            Some(dir) if dir.starts_with(&self.repository.base) => {
                let library = self.repository.package_in(dir)?;
                let plan_as = |planner: &mut Self, name: &str| planner.add_library(&library, name);
                dependency.name = self.place(dir, Path::new(CRATES), &library.name, plan_as)?;
                dependency.path = Some(format!("{way}/{}", dependency.name).into());
                dependency.req.clear();
            }
            Some(_) => {}
            None => ensure_is_as_published(package, &dependency)?,
        }
        Ok(dependency)
    }

    /// Gives the name that the project has for a crate. Another version of it gets another name.
    fn declare(&mut self, mut new: Dependency) -> String {
        let mut declared = self.plan.dependencies.clone();
        for mut own in self.project.dependencies.clone() {
            if let Some(path) = &own.path {
                own.path = Some(path.strip_prefix(&self.project.dir).unwrap_or(path).into());
            }
            declared.push(own);
        }
        if let Some(old) = declared.iter().find(|old| old.is_same_crate(&new)) {
            new.rename = old.rename.clone();
        } else {
            let (key, mut number) = (new.key().to_owned(), 1);
            // Code knows both `md-5` and `md5` by one name.
            let letters = |it: &Dependency| it.key().replace(['-', '_'], "");
            while declared.iter().any(|old| letters(old) == letters(&new)) {
                number += 1;
                new.rename = Some(numbered(&key, number));
            }
        }

        let key = new.key().to_owned();
        let is_in_its_table =
            |old: &Dependency| old.key() == key && old.kind == new.kind && old.target == new.target;
        if let Some(old) = declared.iter().find(|old| is_in_its_table(old)) {
            if new.uses_default_features && !old.uses_default_features {
                new.features.push("default".to_owned());
            }
            new.features.retain(|feature| !old.features.contains(feature));
            if !new.features.is_empty() {
                let mut merged = old.clone();
                merged.features.extend(new.features);
                self.plan.dependencies.retain(|old| !is_in_its_table(old));
                self.plan.dependencies.push(merged);
            }
        } else {
            self.plan.dependencies.push(new);
        }
        key
    }

    /// Plans a copy of a package's library, without its programs.
    fn add_library(&mut self, package: &ForeignPackage, name: &str) -> Result<()> {
        let library = package.library.as_ref().context("a crate that it uses has no library")?;
        let inside = |path: &Path| -> Result<PathBuf> {
            let outside = || format!("{} needs {}", package.name, self.repository.shown(path));
            Ok(path.strip_prefix(&package.dir).ok().with_context(outside)?.to_owned())
        };
        let text_of = |path: &Path| -> Result<Item> {
            Ok(value(inside(path)?.display().to_string().replace('\\', "/")))
        };
        let mut manifest = DocumentMut::new();
        let edition = package.edition.to_string();
        let about = [("name", name), ("version", "0.1.0"), ("edition", &edition)];
        manifest["package"] = Item::Table(Table::from_iter(about));
        if let Some(script) = &package.build_script {
            manifest["package"]["build"] = text_of(script)?;
        }
        manifest["lib"] = Item::Table(Table::from_iter([("path", text_of(&library.src_path)?)]));
        if library.kind == ["proc-macro"] {
            manifest["lib"]["proc-macro"] = value(true);
        }
        let features = package.features.iter();
        let features = features.map(|(name, on)| (name, Item::Value(on.iter().collect())));
        manifest["features"] = Item::Table(features.collect());

        let dir = place_of_crate(name);
        for (path, content) in self.files_of_library(package)? {
            self.plan.files.insert(dir.join(inside(&path)?), content);
        }
        for old in package.dependencies.iter().filter(|it| it.kind.as_deref() != Some("dev")) {
            let mut new = self.moved(package, old.clone(), "..")?;
            // Its code and its features go on using the old name.
            if new.path.is_some() {
                let spelt = self.spellings_of(old).remove(0);
                let is_key = spelt == old.key().replace('-', "_");
                new.rename = Some(if is_key { old.key().to_owned() } else { spelt });
            }
            new.write_into(&mut manifest);
        }
        self.plan.files.insert(dir.join("Cargo.toml"), manifest.to_string().into());
        Ok(())
    }

    /// The files that the compiler reads for a library, with their content.
    ///
    /// A macro may declare a module, so a Rust file counts as soon as the code says its name.
    fn files_of_library(&self, package: &ForeignPackage) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        let repository = self.repository;
        let root = package.root_dir();
        let mut others = files::walk(&root, super::DEEPEST, |path| !super::is_built(path));
        others.retain(|path| is_rust(path) && !path.starts_with(root.join("bin")));
        others.retain(|path| *path != root.join("main.rs"));

        let mut unread = Vec::from_iter(package.library_root().map(Path::to_owned));
        unread.extend(package.build_script.clone());
        let mut words = BTreeSet::from(["mod".to_owned()]);
        let mut found = Vec::new();
        while let Some(path) = unread.pop() {
            others.retain(|other| *other != path);
            // If the compiler misses such a file, it says so.
            if repository.ensure_may_be_copied(&path).is_err() {
                continue;
            }
            let source = repository.source(&path)?;
            for argument in includes::arguments_in(&source.lexemes) {
                if let Some(path) = includes::file_named_by(argument, &source, package)
                    && let Ok(content) = repository.included(&path)
                {
                    found.push((path, content));
                }
            }
            for lexeme in &source.lexemes {
                let text = lexeme.text.trim_matches('"').trim_end_matches(".rs");
                words.extend(text.split('/').map(str::to_owned));
            }
            let is_named = |path: &mut PathBuf| {
                let names = path.strip_prefix(&root).unwrap_or(path).with_extension("");
                names.iter().all(|name| words.contains(&*name.to_string_lossy()))
            };
            unread.extend(others.extract_if(.., is_named));
            found.push((path, source.text.clone().into()));
        }
        Ok(found)
    }
}

/// `cargo metadata` does not tell of a patch, and in the project one would hold for all its days.
fn ensure_is_as_published(package: &ForeignPackage, dependency: &Dependency) -> Result<()> {
    let text = files::read_text(&package.workspace.join("Cargo.toml"))?.unwrap_or_default();
    let manifest: DocumentMut = text.parse()?;
    for table in ["patch", "replace"] {
        let name = &dependency.name;
        ensure!(!manifest.contains_key(table), "it uses {name}, which its [{table}] may change");
    }
    Ok(())
}
