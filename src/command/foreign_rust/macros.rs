//! Adds the macros that moved code calls without a path.
//!
//! Such a call refers to the latest definition above it. A project declares its modules in a
//! different order, so a day is skipped if that could select a different definition.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, bail};

use super::helpers::{Parent, file_of_module};
use super::is_rust;
use super::planner::{MovedFile, Planner, project_file};
use super::syntax::{Lexeme, RustFile, closing_bracket_index};
use crate::base::files;

/// The first line of a copied `#[macro_use]` module.
pub const MACRO_USE: &str = "#![macro_use]\n";

struct Macro<'a> {
    name: &'a str,
    body: &'a [Lexeme],
    path: &'a Path,
}

impl<'a> Macro<'a> {
    fn all_in(source: &'a RustFile) -> Vec<Self> {
        let mut macros = Vec::new();
        for (index, window) in source.lexemes.windows(4).enumerate() {
            if window[0].text == "macro_rules" && window[3].nesting() > 0 {
                let end = closing_bracket_index(&source.lexemes, index + 3);
                let body = &source.lexemes[index + 3..end];
                macros.push(Self { name: &window[2].text, body, path: &source.path });
            }
        }
        macros
    }

    /// Returns a definition of this name from a file that defines it differently. `others` must
    /// include `self`.
    fn conflict_in<'b>(&self, others: &'b [Self]) -> Option<&'b Self> {
        // A file may have several definitions, each with its own `#[cfg]`.
        let tokens_in = |path: &Path| {
            let namesakes = others.iter().filter(|other| other.name == self.name);
            let bodies = namesakes.filter(|other| other.path == path).flat_map(|other| other.body);
            bodies.map(|lexeme| lexeme.text.as_str()).collect::<Vec<_>>()
        };
        let mut namesakes = others.iter().filter(|other| other.name == self.name);
        namesakes.find(|other| tokens_in(other.path) != tokens_in(self.path))
    }
}

impl Planner<'_> {
    /// Adds the `#[macro_use]` modules whose macros `file` uses.
    pub(super) fn add_macro_helpers(&mut self, file: &MovedFile) -> Result<()> {
        if file.new_root.is_some() {
            return Ok(());
        }
        let own_parent = file.has_new_parent.then(|| Parent::of(file));
        for parent in own_parent.into_iter().chain([Parent::root_of(file)]) {
            for name in self.macro_modules(&parent) {
                if let Some(path) = file_of_module(&parent.dir.join(&name))
                    && path != file.source.path
                    && let Ok(helper) = self.repository.source(&path)
                    && Macro::all_in(&helper).iter().any(|known| file.source.mentions(known.name))
                {
                    self.add_helper(file, &parent, &name)?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn macro_modules(&self, parent: &Parent) -> Vec<String> {
        let Ok(Some(source)) = self.file_of_parent(parent) else { return Vec::new() };
        let items = source.items.iter().filter(|item| item.attribute("macro_use").is_some());
        items.map(|item| item.name.clone()).collect()
    }

    /// Fails if the old modules around `file` have different definitions of a macro that it calls.
    pub(super) fn ensure_called_macros_are_unique(&self, file: &MovedFile) -> Result<()> {
        if file.new_root.is_some() {
            return Ok(());
        }
        let root = Parent::root_of(file);
        let mut parents = vec![root.clone()];
        for dir in file.source.path.ancestors().skip(1) {
            if dir != root.dir && dir.starts_with(&root.dir) && self.day_at(dir).is_none() {
                let group = self.year_module_for_days_in(dir);
                parents.extend(group.is_some().then(|| Parent { dir: dir.to_owned(), group }));
            }
        }
        let mut sources = Vec::new();
        for parent in &parents {
            sources.extend(self.file_of_parent(parent).ok().flatten());
            for name in self.macro_modules(parent) {
                let path = file_of_module(&parent.dir.join(name));
                sources.extend(path.and_then(|path| self.repository.source(&path).ok()));
            }
        }
        let in_scope: Vec<_> = sources.iter().flat_map(|source| Macro::all_in(source)).collect();

        // The file's own definitions move with it, and shadow the others.
        let mut seen: BTreeSet<_> =
            Macro::all_in(&file.source).iter().map(|own| own.name).collect();
        let mut callers = vec![file.source.lexemes.as_slice()];
        while let Some(code) = callers.pop() {
            for called in &in_scope {
                let is_call = |pair: &[Lexeme]| pair[0].text == called.name && pair[1].text == "!";
                if !code.windows(2).any(is_call) || !seen.insert(called.name) {
                    continue;
                }
                if let Some(other) = called.conflict_in(&in_scope) {
                    let [one, other] = [called, other].map(|m| self.repository.shown(m.path));
                    bail!("it calls `{}!`, which both {one} and {other} define", called.name);
                }
                callers.push(called.body);
            }
        }
        Ok(())
    }

    /// Fails if the copied `#[macro_use]` module `module` would shadow a different macro of the
    /// project or the plan, or be shadowed by one.
    pub(super) fn ensure_no_macro_is_shadowed(&self, module: &[String]) -> Result<()> {
        let own_path = project_file(module);
        let mut paths: BTreeSet<_> = self.plan.files.keys().cloned().collect();
        for path in files::files_in(&self.project.dir.join("days")) {
            paths.insert(path.strip_prefix(&self.project.dir)?.to_owned());
        }
        let mut sources = Vec::new();
        for path in paths.iter().filter(|path| is_rust(path)) {
            let [dir, own_dir] = [path, &own_path].map(|path| path.with_file_name(""));
            if !dir.starts_with(&own_dir) && !own_dir.starts_with(&dir) {
                continue;
            }
            let text = match self.plan.files.get(path) {
                Some(planned) => String::from_utf8_lossy(planned).into_owned(),
                None => files::read_text(&self.project.dir.join(path))
                    .unwrap_or_default()
                    .unwrap_or_default(),
            };
            if text.contains(MACRO_USE.trim_end()) {
                sources.extend(RustFile::parse(path, text));
            }
        }
        let macros: Vec<_> = sources.iter().flat_map(Macro::all_in).collect();
        for own in macros.iter().filter(|known| known.path == own_path) {
            if let Some(other) = own.conflict_in(&macros) {
                let (name, path) = (own.name, other.path.display());
                bail!("it brings a macro `{name}!`, and {path} has a different one");
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::foreign_rust::Repository;
    use crate::puzzle::calendar::Calendar;

    const ONE: &str = "macro_rules! size { () => { 1 } }";
    const TWO: &str = "macro_rules! size { () => { 2 } }";

    #[test]
    fn day_is_skipped_if_its_macro_could_be_a_different_one() {
        let indirect = "macro_rules! size { () => { unit!() } } macro_rules! unit { () => { 1 } }";
        let year = "old/y2021/mod.rs";
        let cases: [(&[(&str, &str)], &str); 8] = [
            (&[], ""),
            (&[(year, ONE)], ""),
            (&[(year, TWO)], "it calls `size!`, which both"),
            (&[(year, "#[macro_use] mod own;"), ("old/y2021/own.rs", TWO)], "which both"),
            (&[("old/lib.rs", &format!("#[macro_use] mod macros; {TWO}"))], "which both"),
            (&[("old/macros.rs", indirect), (year, &TWO.replace("size", "unit"))], "`unit!`"),
            (&[("days/mine.rs", &format!("{MACRO_USE}{ONE}"))], ""),
            (&[("days/mine.rs", &format!("{MACRO_USE}{TWO}"))], "has a different one"),
        ];
        for (changes, expected) in cases {
            let dir = tempfile::tempdir().unwrap();
            let usual = [
                ("old/lib.rs", "#[macro_use] mod macros; mod y2021;"),
                ("old/macros.rs", ONE),
                ("old/y2021/day01.rs", "pub fn part1(_: &str) -> u8 { size!() }"),
            ];
            for (path, text) in usual.iter().chain(changes) {
                files::write(&dir.path().join(path), text).unwrap();
            }
            let repository = Repository::read(&dir.path().join("old"), dir.path()).unwrap();
            let days = repository.days(Calendar::new(None), None);
            let mut planner = Planner::new(&repository, &days, dir.path()).unwrap();
            let skipped = planner.add(days.found.values().next().unwrap()).err();
            let reason = skipped.map(|skipped| skipped.reason).unwrap_or_default();
            assert_eq!(reason.is_empty(), expected.is_empty(), "{changes:?}: {reason}");
            assert!(reason.contains(expected), "{changes:?}: {reason}");
        }
    }
}
