//! Finds the modules that a day depends on. Any module named in its code counts as used.
//!
//! The selection is passed to rustc as `--cfg only="2022/2"`, so a missed dependency is a compile
//! error. `extensions.rs` finds the modules that matter without being named.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Result;

use crate::base::files;
use crate::base::lexer::words_in;
use crate::base::text::replace_block;
use crate::project::layout::{Layout, MARKERS, Module};
use crate::puzzle::PuzzleId;

pub struct ModuleGraph<'a> {
    layout: &'a Layout,
    /// Indices of the modules named by each source read so far.
    dependencies: BTreeMap<Node, Vec<usize>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Node {
    /// The files that are part of every build.
    Shared,
    /// The module with this index in the layout.
    Module(usize),
}

impl<'a> ModuleGraph<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        Self { layout, dependencies: BTreeMap::new() }
    }

    /// Returns the modules of `ids`, plus everything they or the shared files use, transitively.
    pub fn needed_by(&mut self, ids: &[PuzzleId]) -> Result<Vec<&'a Module>> {
        self.needed_with(ids, &[])
    }

    /// Like [`Self::needed_by`], but also starts from the modules at the `extra` indices.
    pub fn needed_with(&mut self, ids: &[PuzzleId], extra: &[usize]) -> Result<Vec<&'a Module>> {
        let modules = &self.layout.modules;
        let mut needed = BTreeSet::new();
        let mut to_visit = Vec::new();
        for (index, module) in modules.iter().enumerate() {
            if extra.contains(&index) || module.id.as_ref().is_some_and(|id| ids.contains(id)) {
                needed.insert(index);
                to_visit.push(Node::Module(index));
            }
        }
        to_visit.push(Node::Shared);

        while needed.len() < modules.len()
            && let Some(node) = to_visit.pop()
        {
            for &index in self.dependencies_of(node)? {
                let is_new = needed.insert(index);
                if is_new {
                    to_visit.push(Node::Module(index));
                }
            }
        }
        Ok(needed.into_iter().map(|index| &modules[index]).collect())
    }

    fn dependencies_of(&mut self, node: Node) -> Result<&[usize]> {
        if !self.dependencies.contains_key(&node) {
            let named = self.scan_dependencies(node)?;
            self.dependencies.insert(node, named);
        }
        Ok(&self.dependencies[&node])
    }

    fn scan_dependencies(&self, node: Node) -> Result<Vec<usize>> {
        let modules = &self.layout.modules;
        let (own_group, paths) = match node {
            Node::Module(index) => (modules[index].group.as_str(), modules[index].files()),
            Node::Shared => ("", self.layout.shared_files()),
        };
        let source = read_all(&paths)?;
        // The generated registry names every module without depending on any.
        let source = replace_block(&source, MARKERS, "").unwrap_or(source);

        let named_by = |words: BTreeSet<&str>| {
            let mut named = Vec::new();
            for (index, Module { group, name, .. }) in modules.iter().enumerate() {
                let reaches_group = group == own_group || words.contains(group.as_str());
                if reaches_group && words.contains(name.as_str()) {
                    named.push(index);
                }
            }
            named
        };
        // Lexing is slow, and is only needed to rule out names in comments and strings.
        let mentioned = named_by(split_words(&source).collect());
        if !mentioned.is_empty()
            && let Ok(words) = words_in(&source)
        {
            return Ok(named_by(words.iter().map(String::as_str).collect()));
        }
        Ok(mentioned)
    }
}

/// Splits `text` into words, including those in comments and strings.
fn split_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// Concatenates the files. Invalid UTF-8 is left for rustc to report against the right day.
fn read_all(paths: &[PathBuf]) -> Result<String> {
    let mut source = String::new();
    for path in paths {
        let bytes = files::read_bytes(path, u32::MAX.into())?.unwrap_or_default();
        source += String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}');
        source += "\n";
    }
    Ok(source)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn day_depends_on_the_modules_it_names() {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in [
            ("common.rs", "pub struct Shared;"),
            ("y2021/day01.rs", "use super::day02; struct Own; // day03"),
            ("y2021/day02.rs", "pub struct Lent; use crate::y2020::vm;"),
            ("y2021/day03.rs", "use super::day02::Lent;"),
            ("y2020/day02.rs", ""),
            ("y2020/vm.rs", ""),
        ] {
            files::write(&root.path().join("days").join(path), text).unwrap();
        }
        let layout = Layout::scan(root.path());
        let mut graph = ModuleGraph::new(&layout);
        let needed = graph.needed_by(&[PuzzleId::from_key("2021/1").unwrap()]).unwrap();
        let keys: Vec<_> = needed.iter().map(|module| module.key()).collect();
        assert_eq!(keys, ["y2020/vm", "2021/1", "2021/2"]);
    }
}
