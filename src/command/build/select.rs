//! Which modules a day needs. A module that its code names is taken to be used.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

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
        let modules = &self.layout.modules;
        let mut needed = BTreeSet::new();
        let mut unread = Vec::new();
        for (index, module) in modules.iter().enumerate() {
            if let Some(id) = &module.id
                && ids.contains(id)
            {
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
        let mut source = String::new();
        for path in paths {
            let text = read_source(&path)?;
            if path == self.layout.main {
                // The registry names every module, and uses none.
                source += &replace_block(&text, MARKERS, "").unwrap_or(text);
            } else {
                source += &text;
            }
        }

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
        let mentioned =
            named_by(source.split(|c: char| !c.is_alphanumeric() && c != '_').collect());
        if !mentioned.is_empty()
            && let Ok(words) = words_in(&source)
        {
            return Ok(named_by(words.iter().map(String::as_str).collect()));
        }
        Ok(mentioned)
    }
}

/// A file's text and a newline. A bad encoding is left for the compiler to report, against its day.
fn read_source(path: &Path) -> Result<String> {
    let bytes = files::read_bytes(path, u32::MAX.into())?.unwrap_or_default();
    Ok(format!("{}\n", String::from_utf8_lossy(&bytes)))
}
