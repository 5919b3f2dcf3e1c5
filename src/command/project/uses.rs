//! Which modules a day needs. A module that its code names is taken to be used.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Result;

use super::layout::{Layout, MARKERS, Module};
use crate::base::files;
use crate::base::text::replace_block;
use crate::puzzle::PuzzleId;

pub struct Graph<'a> {
    layout: &'a Layout,
    /// For each module read so far, those that it names. `None` stands for the shared files.
    named: BTreeMap<Option<usize>, Vec<usize>>,
}

impl<'a> Graph<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        Self { layout, named: BTreeMap::new() }
    }

    /// The modules of `ids`, and all that those or the helpers lead to.
    pub fn needed_by(&mut self, ids: &[PuzzleId]) -> Result<Vec<&'a Module>> {
        let modules = &self.layout.modules;
        let is_wanted =
            |&index: &usize| modules[index].id.as_ref().is_some_and(|id| ids.contains(id));
        let mut needed: BTreeSet<usize> = (0..modules.len()).filter(is_wanted).collect();
        let mut unread: Vec<_> = needed.iter().copied().map(Some).chain([None]).collect();
        while needed.len() < modules.len()
            && let Some(user) = unread.pop()
        {
            let used = self.named_by(user)?;
            unread.extend(used.iter().filter(|&&index| needed.insert(index)).copied().map(Some));
        }
        Ok(needed.into_iter().map(|index| &modules[index]).collect())
    }

    fn named_by(&mut self, user: Option<usize>) -> Result<&[usize]> {
        if !self.named.contains_key(&user) {
            let modules = &self.layout.modules;
            let (own_group, paths) = match user {
                Some(index) => (modules[index].group.as_str(), modules[index].files()),
                None => ("", self.layout.shared_files()),
            };
            let mut source = String::new();
            for path in paths {
                let text = read_all(std::slice::from_ref(&path))?;
                if path == self.layout.main {
                    // The registry names every module, and uses none.
                    source += &replace_block(&text, MARKERS, "").unwrap_or(text);
                } else {
                    source += &text;
                }
            }
            let words: BTreeSet<_> = identifiers(&source).into_iter().collect();
            let is_named = |&index: &usize| {
                let Module { group, name, .. } = &modules[index];
                words.contains(name.as_str())
                    && (group == own_group || words.contains(group.as_str()))
            };
            self.named.insert(user, (0..modules.len()).filter(is_named).collect());
        }
        Ok(&self.named[&user])
    }
}

/// The files' text, end to end. Bad encoding is the compiler's to report, against its own day.
pub fn read_all(paths: &[PathBuf]) -> Result<String> {
    let mut source = String::new();
    for path in paths {
        source += &String::from_utf8_lossy(
            &files::read_bytes(path, u32::MAX.into())?.unwrap_or_default(),
        );
        source.push('\n');
    }
    Ok(source)
}

/// The words of Rust source, outside comments and strings. It need not compile.
pub fn identifiers(mut source: &str) -> Vec<&str> {
    fn after<'a>(text: &'a str, end: &str) -> &'a str {
        text.split_once(end).map_or("", |(_, rest)| rest)
    }
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut words = Vec::new();
    while let Some(first) = source.chars().next() {
        let rest = &source[first.len_utf8()..];
        source = match first {
            '/' if rest.starts_with('/') => after(rest, "\n"),
            '/' if rest.starts_with('*') => after(&rest[1..], "*/"),
            '"' => after_string(rest),
            '\'' => rest.strip_prefix("\"'").or(rest.strip_prefix("\\\"'")).unwrap_or(rest),
            _ if is_word(first) => {
                let (word, rest) =
                    source.split_at(source.find(|c| !is_word(c)).unwrap_or(source.len()));
                let (hashes, quoted) =
                    rest.split_at(rest.len() - rest.trim_start_matches('#').len());
                match quoted.strip_prefix('"') {
                    Some(raw) if matches!(word, "r" | "br" | "cr") => {
                        after(raw, &format!("\"{hashes}"))
                    }
                    _ => {
                        words.push(word);
                        rest
                    }
                }
            }
            _ => rest,
        };
    }
    words
}

fn after_string(text: &str) -> &str {
    let mut chars = text.chars();
    while let Some(c) = chars.next().filter(|&c| c != '"') {
        if c == '\\' {
            chars.next();
        }
    }
    chars.as_str()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_strings_name_nothing() {
        let source = r##"use a::b; // day01
            /* day02 */ '"' c "day03 \" day04" '\"' r#"day05 " day06"# r"\" d<'e>"##;
        assert_eq!(identifiers(source), ["use", "a", "b", "c", "d", "e"]);
    }
}
