//! Follows the paths and `include!`s in code that is moved into a project. What they name is added
//! to the plan, and they are rewritten to point to its new location.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};

use super::helpers::{Parent, file_of_module};
use super::planner::{MovedFile, Planner, project_file};
use super::syntax::{Edits, Item, ItemKind, Lexeme, split_at_commas};
use super::{FoundDay, includes};

impl Planner<'_> {
    pub(super) fn follow_paths(
        &mut self,
        file: &MovedFile,
        item: &Item,
        edits: &mut Edits,
    ) -> Result<()> {
        let lexemes = file.source.lexemes_of(item);
        // In an inline module, `super` is the file itself.
        let super_has_changed = file.has_new_parent && !matches!(item.kind, ItemKind::InlineModule);
        for (index, lexeme) in lexemes.iter().enumerate() {
            let previous = if index > 0 { lexemes[index - 1].text.as_str() } else { "" };
            let starts_a_path =
                previous != "::" && lexemes.get(index + 1).is_some_and(|next| next.text == "::");
            let rest = lexemes.get(index + 2..).unwrap_or_default();
            match lexeme.text.as_str() {
                "crate" if starts_a_path => match &file.new_root {
                    Some(root) => edits.insert(lexeme.bytes.end, format!("::{}", root.join("::"))),
                    None => self.follow_path_in(file, &Parent::root_of(file), rest, edits)?,
                },
                "super" if starts_a_path && super_has_changed => {
                    let parent = Parent::of(file);
                    rewrite_super(file, &parent, lexeme, edits);
                    self.follow_path_in(file, &parent, rest, edits)?;
                }
                _ if starts_a_path || matches!(previous, "use" | "crate") => {
                    self.follow_possible_crate(file, lexeme, edits)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Copies each file that `item` includes into its module's directory.
    pub(super) fn follow_includes(
        &mut self,
        file: &MovedFile,
        item: &Item,
        edits: &mut Edits,
    ) -> Result<()> {
        let dir = project_file(&file.module).with_extension("");
        for argument in includes::arguments_in(file.source.lexemes_of(item)) {
            let line = || self.repository.quote(&file.source, &argument[0]);
            let path = includes::file_named_by(argument, &file.source, &file.package)
                .with_context(|| format!("it includes a file by a computed name: {}", line()))?;
            let content = self.repository.read_included(&path)?;
            // Flatten the whole path, because files in different directories may share a name.
            let name = self.repository.shown(&path).replace(['/', '\\', ':'], "-");
            let relative_path = format!("{}/{name}", dir.file_name().unwrap_or_default().display());
            let bytes = argument[0].bytes.start..argument[argument.len() - 1].bytes.end;
            edits.replace(bytes, format!("{relative_path:?}"));
            self.plan.files.insert(dir.join(name), content);
        }
        Ok(())
    }

    fn follow_possible_crate(
        &mut self,
        file: &MovedFile,
        name: &Lexeme,
        edits: &mut Edits,
    ) -> Result<()> {
        if let Some(library) = &file.new_library
            && file.package.library_name() == Some(&name.text)
        {
            edits.replace(name.bytes.clone(), format!("crate::{}", library.join("::")));
        } else if let Some(new_name) = self.add_crate(&file.package, &name.text)? {
            // After `use name;`, the rest of the code still uses the old name.
            let is_bare_import = file.source.text[name.bytes.end..].starts_with(';');
            let alias = if is_bare_import { format!(" as {}", name.text) } else { String::new() };
            edits.replace(name.bytes.clone(), new_name + &alias);
        }
        Ok(())
    }

    /// Resolves the rest of a path, which starts with a name in `parent` or a `{…}` list.
    fn follow_path_in(
        &mut self,
        file: &MovedFile,
        parent: &Parent,
        rest: &[Lexeme],
        edits: &mut Edits,
    ) -> Result<()> {
        let Some(head) = rest.first() else { return Ok(()) };
        if head.text == "{" {
            for entry in split_at_commas(rest, 0) {
                self.follow_path_in(file, parent, entry, edits)?;
            }
            return Ok(());
        }
        if head.text == "*" {
            return self.follow_glob(file, parent, head, edits);
        }

        let stem = parent.dir.join(&head.text);
        let has_more_segments = rest.get(1).is_some_and(|next| next.text == "::");
        let new_path = if let Some(day) = self.day_at(&stem) {
            // A group is a directory in `days/`, such as `y2022`.
            let (group, name) = (day.id.group(), day.id.stem());
            self.pending_days.push(day.id.clone());
            if parent.group.is_some() { name } else { format!("{group}::{name}") }
        } else if let Some(group) = self.year_module_for_days_in(&stem) {
            if has_more_segments {
                let inner = Parent { dir: stem, group: Some(group.clone()) };
                self.follow_path_in(file, &inner, &rest[2..], edits)?;
            }
            group
        } else if file_of_module(&stem).is_some() || stem.is_dir() {
            self.add_helper(file, parent, &head.text)?
        } else if let Some(common) = self.add_excerpt(file, parent, [head.text.clone()].into())? {
            format!("{common}::{}", head.text)
        } else {
            return Ok(());
        };

        // Import a renamed module under its old name, which the code still uses.
        let is_imported = rest.get(1).is_none_or(|next| next.text == ";");
        let is_renamed = new_path.rsplit("::").next() != Some(&head.text);
        let alias =
            if is_imported && is_renamed { format!(" as {}", head.text) } else { String::new() };
        edits.replace(head.bytes.clone(), new_path + &alias);
        Ok(())
    }

    /// Handles `use crate::*`, by treating every word in the file as a possible name from `parent`.
    fn follow_glob(
        &mut self,
        file: &MovedFile,
        parent: &Parent,
        star: &Lexeme,
        edits: &mut Edits,
    ) -> Result<()> {
        let mut words = BTreeSet::new();
        for lexeme in &file.source.lexemes {
            if lexeme.is_word() && lexeme.text != "main" {
                words.insert(lexeme.text.clone());
            }
        }
        if let Some(common) = self.add_excerpt(file, parent, words)? {
            edits.insert(star.bytes.start, format!("{common}::"));
        }
        Ok(())
    }

    /// Returns the day whose old module is at `stem`, a file path without `.rs`.
    pub(super) fn day_at(&self, stem: &Path) -> Option<&FoundDay> {
        let may_hold_several_days = stem.is_dir() && self.repository.path_info(stem).day.is_none();
        if may_hold_several_days {
            return None;
        }
        let mut days = self.days.found.values();
        days.find(|day| day.path.with_extension("") == stem || day.path.parent() == Some(stem))
    }

    pub(super) fn year_module_for_days_in(&self, dir: &Path) -> Option<String> {
        Some(self.days.found.values().find(|day| day.path.starts_with(dir))?.id.group())
    }
}

/// Replaces each `feature = "name"` with its default value, because the project doesn't have the
/// old package's features.
pub(super) fn inline_features(file: &MovedFile, item: &Item, edits: &mut Edits) {
    for window in file.source.lexemes_of(item).windows(4) {
        let [before, key, equals, value] = window else { continue };
        let name = value.text.trim_matches('"');
        if matches!(before.text.as_str(), "(" | ",")
            && (key.text.as_str(), equals.text.as_str()) == ("feature", "=")
            && file.package.features.contains_key(name)
        {
            let is_on = file.package.enabled_features().contains(name);
            edits.replace(key.bytes.start..value.bytes.end, format!("{is_on} /* {name} */"));
        }
    }
}

/// Rewrites `super`, if necessary, to point to the new location of the old parent's helpers.
fn rewrite_super(file: &MovedFile, parent: &Parent, word: &Lexeme, edits: &mut Edits) {
    let new_parent = &file.module[..file.module.len() - 1];
    if new_parent == parent.group.as_slice() {
        return;
    }
    match &parent.group {
        Some(group) => edits.replace(word.bytes.clone(), format!("crate::{group}")),
        None => edits.replace(word.bytes.clone(), "crate"),
    }
}
