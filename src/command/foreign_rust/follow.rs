//! Follows the paths in moved code: brings along what they name, and mends those that change.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};

use super::helpers::{Parent, file_of_module};
use super::planner::{Move, Planner, file_of};
use super::syntax::{Edits, Item, ItemKind, Lexeme, split_at_commas};
use super::{FoundDay, includes};

impl Planner<'_> {
    pub(super) fn follow_paths(
        &mut self,
        file: &Move,
        item: &Item,
        edits: &mut Edits,
    ) -> Result<()> {
        let lexemes = file.source.lexemes_of(item);
        // In an inline module, `super` is the file itself.
        let super_has_changed = file.is_uprooted && !matches!(item.kind, ItemKind::InlineModule);
        for (index, lexeme) in lexemes.iter().enumerate() {
            let previous = if index > 0 { lexemes[index - 1].text.as_str() } else { "" };
            let starts_a_path = previous != "::" && lexemes.get(index + 1).is_some_and(is_colons);
            let rest = lexemes.get(index + 2..).unwrap_or_default();
            match lexeme.text.as_str() {
                "crate" if starts_a_path => match &file.new_root {
                    Some(root) => edits.insert(lexeme.bytes.end, format!("::{}", root.join("::"))),
                    None => self.follow(file, &Parent::root_of(file), rest, edits)?,
                },
                "super" if starts_a_path && super_has_changed => {
                    let parent = Parent::of(file);
                    mend_super(file, &parent, lexeme, edits);
                    self.follow(file, &parent, rest, edits)?;
                }
                _ if starts_a_path || matches!(previous, "use" | "crate") => {
                    self.follow_crate(file, lexeme, edits)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Puts each file that `item` includes into the folder of its module.
    pub(super) fn follow_includes(
        &mut self,
        file: &Move,
        item: &Item,
        edits: &mut Edits,
    ) -> Result<()> {
        let dir = file_of(&file.module).with_extension("");
        for argument in includes::arguments_in(file.source.lexemes_of(item)) {
            let line = || self.repository.quote(&file.source, &argument[0]);
            let path = includes::file_named_by(argument, &file.source, &file.package)
                .with_context(|| format!("it includes a file by a computed name: {}", line()))?;
            let content = self.repository.included(&path)?;
            // Two files of one name may come from two folders.
            let name = self.repository.shown(&path).replace(['/', '\\', ':'], "-");
            let way = format!("{}/{name}", dir.file_name().unwrap_or_default().display());
            let bytes = argument[0].bytes.start..argument[argument.len() - 1].bytes.end;
            edits.replace(bytes, format!("{way:?}"));
            self.plan.files.insert(dir.join(name), content);
        }
        Ok(())
    }

    /// `name` begins a path, and so may be the name of a crate.
    fn follow_crate(&mut self, file: &Move, name: &Lexeme, edits: &mut Edits) -> Result<()> {
        if let Some(library) = &file.new_library
            && file.package.library_name() == Some(&name.text)
        {
            edits.replace(name.bytes.clone(), format!("crate::{}", library.join("::")));
        } else if let Some(new_name) = self.add_crate(&file.package, &name.text)? {
            // After `use name;`, the code goes on with the old name.
            let is_alone = file.source.text[name.bytes.end..].starts_with(';');
            let alias = if is_alone { format!(" as {}", name.text) } else { String::new() };
            edits.replace(name.bytes.clone(), new_name + &alias);
        }
        Ok(())
    }

    /// Follows the rest of a path, which starts with a name in `parent` or with a list of them.
    fn follow(
        &mut self,
        file: &Move,
        parent: &Parent,
        rest: &[Lexeme],
        edits: &mut Edits,
    ) -> Result<()> {
        let Some(head) = rest.first() else { return Ok(()) };
        if head.text == "{" {
            for entry in split_at_commas(rest, 0) {
                self.follow(file, parent, entry, edits)?;
            }
            return Ok(());
        }
        if head.text == "*" {
            return self.follow_glob(file, parent, head, edits);
        }

        let stem = parent.dir.join(&head.text);
        let is_followed = rest.get(1).is_some_and(is_colons);
        let new_path = if let Some(day) = self.day_at(&stem) {
            let (group, name) = (day.id.group(), day.id.stem());
            self.named_days.push(day.id.clone());
            if parent.group.is_some() { name } else { format!("{group}::{name}") }
        } else if let Some(group) = self.group_of_days_in(&stem) {
            if is_followed {
                let inner = Parent { dir: stem, group: Some(group.clone()) };
                self.follow(file, &inner, &rest[2..], edits)?;
            }
            group
        } else if file_of_module(&stem).is_some() || stem.is_dir() {
            self.add_helper(file, parent, &head.text)?
        } else if let Some(common) = self.add_common(file, parent, [head.text.clone()].into())? {
            format!("{common}::{}", head.text)
        } else {
            return Ok(());
        };

        // An import that ends in a renamed module must keep the name that the code knows.
        let is_imported = rest.get(1).is_none_or(|next| next.text == ";");
        let is_renamed = new_path.rsplit("::").next() != Some(&head.text);
        let alias =
            if is_imported && is_renamed { format!(" as {}", head.text) } else { String::new() };
        edits.replace(head.bytes.clone(), new_path + &alias);
        Ok(())
    }

    /// With `use crate::*`, any word in the file may be a name from the parent.
    fn follow_glob(
        &mut self,
        file: &Move,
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
        if let Some(common) = self.add_common(file, parent, words)? {
            edits.insert(star.bytes.start, format!("{common}::"));
        }
        Ok(())
    }

    /// The day whose module has the path `stem`, without `.rs`.
    fn day_at(&self, stem: &Path) -> Option<&FoundDay> {
        let may_hold_several_days = stem.is_dir() && self.repository.meaning(stem).day.is_none();
        if may_hold_several_days {
            return None;
        }
        let mut days = self.days.found.values();
        days.find(|day| day.path.with_extension("") == stem || day.path.parent() == Some(stem))
    }

    /// The folder in `days/` for the days in `folder`, if it has any.
    fn group_of_days_in(&self, dir: &Path) -> Option<String> {
        Some(self.days.found.values().find(|day| day.path.starts_with(dir))?.id.group())
    }
}

/// The project lacks the old package's features, so each `feature = "name"` gets its old value.
pub(super) fn settle_features(file: &Move, item: &Item, edits: &mut Edits) {
    for four in file.source.lexemes_of(item).windows(4) {
        let [before, key, equals, value] = four else { continue };
        let name = value.text.trim_matches('"');
        if matches!(before.text.as_str(), "(" | ",")
            && (key.text.as_str(), equals.text.as_str()) == ("feature", "=")
            && file.package.features.contains_key(name)
        {
            let is_on = file.package.turned_on().contains(name);
            edits.replace(key.bytes.start..value.bytes.end, format!("{is_on} /* {name} */"));
        }
    }
}

/// Makes the word `super` lead to the place of the old parent's helpers, unless it still does.
fn mend_super(file: &Move, parent: &Parent, word: &Lexeme, edits: &mut Edits) {
    let new_parent = &file.module[..file.module.len() - 1];
    if new_parent == parent.group.as_slice() {
        return;
    }
    match &parent.group {
        Some(group) => edits.replace(word.bytes.clone(), format!("crate::{group}")),
        None => edits.replace(word.bytes.clone(), "crate"),
    }
}

fn is_colons(lexeme: &Lexeme) -> bool {
    lexeme.text == "::"
}
