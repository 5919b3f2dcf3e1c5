//! All that a worker was made from, and whether it would still be made from the same.

use std::collections::BTreeMap;
use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use serde::{Deserialize, Serialize};

use super::cargo::Cargo;
use super::layout::{Layout, MARKERS, Module};
use super::ledger::{Contents, content_of};
use super::messages::Compilation;
use super::reach;
use crate::base::files;
use crate::base::text::replace_block;

#[derive(Deserialize, Serialize)]
pub struct Recipe {
    /// The version of the compiler.
    compiler: String,
    /// The fingerprint of cargo's settings.
    settings: String,
    /// The fingerprint of each variable that the code may have read as it was compiled.
    variables: BTreeMap<String, String>,
    /// The fingerprint of `days/main.rs` without its list of days.
    outline: String,
    /// The other files that may matter to any day.
    shared: Contents,
    /// The files of each module that matter only to the days which need that module.
    modules: BTreeMap<String, Contents>,
    /// Each warning of the compiler, after the file that it is about.
    warnings: Vec<(PathBuf, String)>,
}

/// The project as it is now. Nothing is looked up twice.
pub struct Present<'a> {
    cargo: &'a Cargo<'a>,
    layout: &'a Layout,
    /// To ask the compiler takes a while, and so goes on beside other work.
    asking_compiler: Option<JoinHandle<Option<String>>>,
    compiler: Option<String>,
    contents: Contents,
    outline: String,
    /// The fingerprint of all of `days/main.rs`.
    whole_registry: String,
}

impl<'a> Present<'a> {
    /// `registry` is the text of `days/main.rs`.
    pub fn new(cargo: &'a Cargo<'a>, layout: &'a Layout, registry: &str) -> Self {
        // A new day changes the registry, and must not outdate the other days.
        let mut outline = vec![replace_block(registry, MARKERS, "").unwrap_or_default()];
        outline.extend(layout.helpers.iter().map(|helper| format!("\n{}", helper.name)));
        let surroundings = cargo.project.surroundings.clone();
        Self {
            cargo,
            layout,
            asking_compiler: Some(thread::spawn(move || surroundings.ask_rustc("--version"))),
            compiler: None,
            contents: Contents::new(),
            outline: files::fingerprint(outline),
            whole_registry: content_of(&layout.main),
        }
    }

    /// Whether all that `recipe` has for any day is unchanged.
    pub fn has_basis_of(&mut self, recipe: &Recipe) -> bool {
        recipe.outline == self.outline
            && recipe.variables.iter().all(|(name, value)| variable(name) == *value)
            && self.has_all(&recipe.shared)
            && recipe.settings == self.cargo.settings()
            && self.compiler() == Some(&recipe.compiler)
    }

    /// Whether `recipe` has all of `modules` as they are now.
    pub fn has_modules_of(&mut self, recipe: &Recipe, modules: &[&Module]) -> bool {
        modules.iter().all(|module| match recipe.modules.get(&module.key()) {
            Some(contents) => self.has_all(contents),
            None => false,
        })
    }

    fn has_all(&mut self, contents: &Contents) -> bool {
        contents.iter().all(|(path, content)| {
            self.contents.entry(path.clone()).or_insert_with(|| content_of(path)) == content
        })
    }

    fn compiler(&mut self) -> Option<&String> {
        if let Some(asking) = self.asking_compiler.take() {
            self.compiler = asking.join().ok().flatten();
        }
        self.compiler.as_ref()
    }

    /// The recipe of a worker that has just been built from `sources`. `None` if it is in doubt.
    pub fn recipe(
        &mut self,
        modules: &[&Module],
        sources: &Contents,
        compilation: &Compilation,
    ) -> Option<Recipe> {
        let main = &self.layout.main;
        if sources.get(main) != Some(&self.whole_registry) {
            return None;
        }
        let code = code_in(sources)?;
        let mut shared = sources.clone();
        shared.remove(main);
        for path in self.cargo.manifests(compilation) {
            shared.insert(path.clone(), content_of(&path));
        }

        let mut variables = BTreeMap::new();
        let mut paths = Vec::new();
        for text in code.values() {
            paths.extend(reach::quoted_paths(text));
            for name in reach::quoted_variables(text) {
                variables.insert(name.to_owned(), variable(name));
            }
        }

        let mut own_files = BTreeMap::new();
        for module in modules {
            let mut files = module.files();
            files.retain(|path| code.contains_key(path.as_path()));
            let source: String =
                files.iter().map(|path| code[path.as_path()].clone() + "\n").collect();
            let is_included = paths.iter().any(|path| path.contains(&module.name));
            let mut own = Contents::new();
            if !is_included && reach::is_self_contained(&source) {
                own.extend(files.iter().filter_map(|path| shared.remove_entry(path)));
            }
            own_files.insert(module.key(), own);
        }

        Some(Recipe {
            compiler: self.compiler()?.clone(),
            settings: self.cargo.settings(),
            variables,
            outline: self.outline.clone(),
            shared,
            modules: own_files,
            warnings: compilation.warnings(self.cargo.workspace),
        })
    }
}

impl Recipe {
    /// Whether a module may matter to days that do not name it.
    pub fn is_far_reaching(&self, key: &str) -> bool {
        self.modules.get(key).is_some_and(Contents::is_empty)
    }

    /// The files that matter to the days which need `modules`, as they were compiled.
    pub fn sources_for(&self, modules: &[&Module]) -> Contents {
        let mut sources = self.shared.clone();
        for module in modules {
            sources.extend(self.modules.get(&module.key()).cloned().unwrap_or_default());
        }
        sources
    }

    /// The warnings, but for those about the own files of other modules than `modules`.
    pub fn warnings_for(&self, modules: &[&Module]) -> Vec<&str> {
        let mut warnings = Vec::new();
        for (path, text) in &self.warnings {
            let owner = self.modules.iter().find(|(_, files)| files.contains_key(path));
            if owner.is_none_or(|(key, _)| modules.iter().any(|module| module.key() == *key)) {
                warnings.push(text.as_str());
            }
        }
        warnings
    }
}

/// The text of each Rust file among `sources`. `None` if one is no longer as it was compiled.
fn code_in(sources: &Contents) -> Option<BTreeMap<&Path, String>> {
    let mut code = BTreeMap::new();
    for (path, content) in sources {
        if path.extension().is_some_and(|extension| extension == "rs") {
            let bytes = fs::read(path).ok()?;
            if files::fingerprint([&bytes]) != *content {
                return None;
            }
            code.insert(path.as_path(), String::from_utf8_lossy(&bytes).into_owned());
        }
    }
    Some(code)
}

/// The fingerprint of a variable's value. It is empty for one that is not set.
fn variable(name: &str) -> String {
    match env::var_os(name) {
        Some(value) if !Cargo::sets_itself(name) => files::fingerprint([value.as_encoded_bytes()]),
        _ => String::new(),
    }
}
