//! Finds the modules that some days depend on, so that a build can leave out all the others.
//!
//! This searches for words instead of resolving paths. Code depends on `days/y2020/vm.rs` if it
//! contains the word `vm`, and either is in `y2020` itself or also contains the word `y2020`.
//! A false match only costs build time, and a missed dependency is a compile error.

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
    /// The direct dependencies of each node scanned so far, as indices into `layout.modules`.
    dependencies: BTreeMap<Node, Vec<usize>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Node {
    /// `days/main.rs` and the modules beside it, which are part of every build.
    SharedFiles,
    /// An index into `layout.modules`.
    Module(usize),
}

impl<'a> ModuleGraph<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        Self { layout, dependencies: BTreeMap::new() }
    }

    /// Returns the modules of the days `ids` and those at the `extra` indices of `layout.modules`,
    /// plus everything that they or the shared files depend on, directly or not.
    pub fn needed_by(&mut self, ids: &[PuzzleId], extra: &[usize]) -> Result<Vec<&'a Module>> {
        let modules = &self.layout.modules;
        let mut needed = BTreeSet::new();
        let mut to_visit = Vec::new();
        for (index, module) in modules.iter().enumerate() {
            if extra.contains(&index) || module.id.as_ref().is_some_and(|id| ids.contains(id)) {
                needed.insert(index);
                to_visit.push(Node::Module(index));
            }
        }
        to_visit.push(Node::SharedFiles);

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
            self.dependencies.insert(node, self.scan_dependencies(node)?);
        }
        Ok(&self.dependencies[&node])
    }

    fn scan_dependencies(&self, node: Node) -> Result<Vec<usize>> {
        let modules = &self.layout.modules;
        let (own_dir, paths) = match node {
            Node::Module(index) => (modules[index].group.as_str(), modules[index].files()),
            Node::SharedFiles => ("", self.layout.shared_files()),
        };
        let source = read_all(&paths)?;
        // Skip the generated block of `days/main.rs`, which names every module.
        let source = replace_block(&source, MARKERS, "").unwrap_or(source);

        let modules_named_in = |words: BTreeSet<&str>| {
            let mut named = Vec::new();
            for (index, Module { group: dir, name, .. }) in modules.iter().enumerate() {
                let is_dir_in_scope = dir == own_dir || words.contains(dir.as_str());
                if is_dir_in_scope && words.contains(name.as_str()) {
                    named.push(index);
                }
            }
            named
        };
        // `words_in` skips comments and strings but is slow, so try a plain search first.
        let all_words = source.split(|c: char| !c.is_alphanumeric() && c != '_');
        let candidates = modules_named_in(all_words.filter(|word| !word.is_empty()).collect());
        if !candidates.is_empty()
            && let Ok(words) = words_in(&source)
        {
            return Ok(modules_named_in(words.iter().map(String::as_str).collect()));
        }
        Ok(candidates)
    }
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
        let needed = graph.needed_by(&[PuzzleId::from_key("2021/1").unwrap()], &[]).unwrap();
        let keys: Vec<_> = needed.iter().map(|module| module.key()).collect();
        assert_eq!(keys, ["y2020/vm", "2021/1", "2021/2"]);
    }
}
