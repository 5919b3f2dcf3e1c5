//! Applies a plan to a project without losing existing code, and can undo it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use toml_edit::{DocumentMut, Item, value};

use super::MovePlan;
use crate::base::files::{self, shown};
use crate::base::text::{replace_block, with_line_ends_of};
use crate::project::Project;
use crate::project::layout::MARKERS;
use crate::puzzle::PuzzleId;

#[derive(Default, Deserialize, Serialize)]
pub struct ProjectChanges {
    /// Files to create, keyed by project-relative path.
    pub new_files: BTreeMap<PathBuf, Vec<u8>>,
    /// Each new dependency, with the first day that needs it.
    #[serde(skip)]
    pub new_dependencies: Vec<(String, PuzzleId)>,
    pub notes: Vec<String>,
    /// The new contents of existing files, such as the manifest.
    edited: BTreeMap<PathBuf, Vec<u8>>,
    /// The original contents of the `edited` files and of `Cargo.lock`, which a build may change.
    before: BTreeMap<PathBuf, Vec<u8>>,
}

impl ProjectChanges {
    pub fn affects_all_days(&self) -> bool {
        !self.new_dependencies.is_empty()
            || self.new_files.keys().any(|path| path.parent() == Some(Path::new("days")))
            || self.edited.keys().any(|path| !path.ends_with("Cargo.toml"))
    }

    pub fn of(project: &Project, plan: &MovePlan) -> Result<Self> {
        let mut changes = Self::default();
        if plan.days.is_empty() {
            return Ok(changes);
        }
        for (path, text) in &plan.files {
            let full_path = project.root.join(path);
            if full_path.symlink_metadata().is_err() {
                changes.new_files.insert(path.clone(), text.clone());
            } else if fs::read(&full_path)? == *text {
                // Already written by an earlier import.
            } else if plan.excerpts.contains_key(path) {
                changes.edited.insert(full_path, text.clone());
            } else {
                changes
                    .notes
                    .push(format!("{} already exists and was not overwritten", shown(&full_path)));
            }
        }
        changes.edit_manifest(project, plan)?;
        changes.edit_crate_root(project, plan)?;
        for path in changes.edited.keys().chain([&project.root.join("Cargo.lock")]) {
            if path.is_file() {
                changes.before.insert(path.clone(), fs::read(path)?);
            }
        }
        Ok(changes)
    }

    /// Returns whether an affected file was edited afterwards, so that undoing would lose work.
    pub fn has_been_edited(&self, project: &Project) -> bool {
        // The generated list of days in `days/main.rs` is ignored, because every build rewrites it.
        let normalize = |bytes: &[u8]| {
            let text = String::from_utf8_lossy(bytes);
            replace_block(&text, MARKERS, "").unwrap_or(text.into_owned())
        };
        self.new_files.iter().chain(&self.edited).any(|(path, planned)| {
            let Ok(current) = fs::read(project.root.join(path)) else { return false };
            normalize(&current) != normalize(planned)
                && self.before.get(path).is_none_or(|old| normalize(&current) != normalize(old))
        })
    }

    /// Undoes [`Self::apply`], even if it was interrupted. Fails rather than lose an edit.
    pub fn undo(&self, project: &Project) -> Result<()> {
        ensure!(
            !self.has_been_edited(project),
            "the import did not finish, but was not undone because you have edited its files; \
             run `tinsel check` to see which days build"
        );
        for path in self.new_files.keys().map(|path| project.root.join(path)) {
            if path.exists() {
                fs::remove_file(&path)
                    .with_context(|| format!("cannot remove {}", shown(&path)))?;
            }
            // Remove empty parents. `remove_dir` fails at the first one that isn't empty.
            let mut dirs = path.ancestors().skip(1);
            while dirs.next().is_some_and(|dir| fs::remove_dir(dir).is_ok()) {}
        }
        for (path, text) in &self.before {
            files::write(path, text)?;
        }
        project.register()
    }

    pub fn apply(&self, project: &Project) -> Result<()> {
        for path in self.edited.keys() {
            files::ensure_writable(path)?;
        }
        for path in self.new_files.keys() {
            files::remove_temp_files(&project.root.join(path).with_file_name(""), Duration::ZERO);
        }
        // Write days last, so that an interruption cannot leave a day without its helpers.
        let is_a_day = |path: &PathBuf| path.iter().count() == 3 && path.starts_with("days");
        let (days, others): (Vec<_>, Vec<_>) =
            self.new_files.iter().partition(|(path, _)| is_a_day(path));
        for (path, text) in others {
            files::write_new(&project.root.join(path), text)?;
        }
        for (path, text) in &self.edited {
            files::write(path, text)?;
        }
        for (path, text) in days.into_iter().rev() {
            files::write_new(&project.root.join(path), text)?;
        }
        project.register()
    }

    fn edit_manifest(&mut self, project: &Project, plan: &MovePlan) -> Result<()> {
        let path = project.root.join("Cargo.toml");
        let old = files::read_text(&path)?.unwrap_or_default();
        let mut manifest: DocumentMut =
            old.parse().with_context(|| format!("cannot read {}", shown(&path)))?;

        let edition = plan.newest_edition.to_string();
        let project_edition = manifest["package"].get("edition").and_then(Item::as_str);
        if project_edition != Some(&edition) && project.written().is_empty() {
            manifest["package"]["edition"] = value(edition);
        } else if let Some(own) = project_edition.filter(|own| *own != edition) {
            self.notes.push(format!(
                "these days were written for edition {edition}, but the project stays on {own} \
                 because its existing days use it"
            ));
        }
        for dependency in &plan.dependencies {
            dependency.write_into(&mut manifest);
        }
        self.new_dependencies = plan.first_users.clone().into_iter().collect();
        let new = with_line_ends_of(&old, manifest.to_string());
        if new != old {
            self.edited.insert(path, new.into());
        }
        Ok(())
    }

    fn edit_crate_root(&mut self, project: &Project, plan: &MovePlan) -> Result<()> {
        let path = project.root.join("days/main.rs");
        let old = files::read_text(&path)?.unwrap_or_default();
        let mut new = old.clone();
        for line in &plan.root_lines {
            let line = with_line_ends_of(&old, format!("{line}\n"));
            if !new.contains(&line) {
                let anchor = if line.starts_with("#!") { "#![" } else { MARKERS[0] };
                new.insert_str(new.find(anchor).unwrap_or(0), &line);
            }
        }
        if plan.needs_nightly() {
            self.notes.push(
                "these days use #![feature], so the project now needs `rustup override set nightly`"
                    .to_owned(),
            );
        }
        if new != old {
            self.edited.insert(path, new.into());
        }
        Ok(())
    }
}
