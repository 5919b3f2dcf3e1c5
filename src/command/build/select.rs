//! Which modules a day needs. A module that its code names is taken to be used.
//!
//! The compiler gets them as `--cfg only="2022/2"`. A module that is left out by mistake makes the
//! build fail. `extensions.rs` finds the modules that matter without being named.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Result;

use crate::base::files;
use crate::base::lexer::words_in;
use crate::base::text::replace_block;
use crate::project::layout::{Layout, MARKERS, Module};
use crate::puzzle::PuzzleId;

pub struct Graph<'a> {
    layout: &'a Layout,
    /// For all code that has been read so far, the indices of the modules that it names.
    named: BTreeMap<Namer, Vec<usize>>,
}

/// Code that may use modules.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Namer {
    /// The files that are part of every build.
    Shared,
    /// The module with this index in the layout.
    Module(usize),
}

impl<'a> Graph<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        Self { layout, named: BTreeMap::new() }
    }

    /// The modules of `ids`, and every module that they or the shared files use, directly or not.
    pub fn needed_by(&mut self, ids: &[PuzzleId]) -> Result<Vec<&'a Module>> {
        self.needed_with(ids, &[])
    }

    /// As [`Self::needed_by`], with the modules that have the `extra` indices too.
    pub fn needed_with(&mut self, ids: &[PuzzleId], extra: &[usize]) -> Result<Vec<&'a Module>> {
        let modules = &self.layout.modules;
        let mut needed = BTreeSet::new();
        let mut unread = Vec::new();
        for (index, module) in modules.iter().enumerate() {
            if extra.contains(&index) || module.id.as_ref().is_some_and(|id| ids.contains(id)) {
                needed.insert(index);
                unread.push(Namer::Module(index));
            }
        }
        unread.push(Namer::Shared);

        while needed.len() < modules.len()
            && let Some(code) = unread.pop()
        {
            for &index in self.named_by(code)? {
                let is_new = needed.insert(index);
                if is_new {
                    unread.push(Namer::Module(index));
                }
            }
        }
        Ok(needed.into_iter().map(|index| &modules[index]).collect())
    }

    fn named_by(&mut self, code: Namer) -> Result<&[usize]> {
        if !self.named.contains_key(&code) {
            let named = self.read_names(code)?;
            self.named.insert(code, named);
        }
        Ok(&self.named[&code])
    }

    /// The indices of the modules that `code` names.
    fn read_names(&self, code: Namer) -> Result<Vec<usize>> {
        let modules = &self.layout.modules;
        let (own_group, paths) = match code {
            Namer::Module(index) => (modules[index].group.as_str(), modules[index].files()),
            Namer::Shared => ("", self.layout.shared_files()),
        };
        let source = read_all(&paths)?;
        // The registry names every module, and uses none.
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
        // Lexing takes a while, and is only needed to leave out a name in a comment or a string.
        let mentioned = named_by(rough_words_in(&source).collect());
        if !mentioned.is_empty()
            && let Ok(words) = words_in(&source)
        {
            return Ok(named_by(words.iter().map(String::as_str).collect()));
        }
        Ok(mentioned)
    }
}

/// The words of a text, with those in its comments and strings.
fn rough_words_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The text of all the files. A bad encoding is left for the compiler to report, against its day.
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
    fn a_day_needs_what_it_names() {
        let root = tempfile::tempdir().unwrap();
        for (path, code) in [
            ("common.rs", "pub struct Shared;"),
            ("y2021/day01.rs", "use super::day02; struct Own; // day03"),
            ("y2021/day02.rs", "pub struct Lent; use crate::y2020::vm;"),
            ("y2021/day03.rs", "use super::day02::Lent;"),
            ("y2020/day02.rs", ""),
            ("y2020/vm.rs", ""),
        ] {
            files::write(&root.path().join("days").join(path), code).unwrap();
        }
        let layout = Layout::scan(root.path());
        let mut graph = Graph::new(&layout);
        let needed = graph.needed_by(&[PuzzleId::from_key("2021/1").unwrap()]).unwrap();
        let keys: Vec<_> = needed.iter().map(|module| module.key()).collect();
        assert_eq!(keys, ["y2020/vm", "2021/1", "2021/2"]);
    }
}
