//! Chooses names for helper modules and libraries that don't clash with the project's own.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::planner::Planner;
use crate::base::files;

/// Where a project keeps the libraries copied from a repository.
pub const CRATES_DIR: &str = "crates";
const RESERVED: [&str; 3] = ["main", "bonus", "tinsel"];

impl Planner<'_> {
    /// Finds a free name in `dir` for the code at `origin`, and calls `plan_as` to plan it there.
    ///
    /// Tries `preferred`, then `preferred2` and so on. An existing name is reused if its files
    /// match the planned ones, so that a second import shares the helpers of the first.
    pub(super) fn claim_name(
        &mut self,
        origin: &Path,
        dir: &Path,
        preferred: &str,
        plan_as: impl Fn(&mut Self, &str) -> Result<()>,
    ) -> Result<String> {
        if let Some(target) = self.plan.new_paths.get(origin) {
            return Ok(target.file_name().unwrap_or_default().display().to_string());
        }
        let mut number = 0;
        loop {
            number += 1;
            let name = numbered(preferred, number);
            let target = dir.join(&name);
            let is_planned = self.plan.new_paths.values().any(|other| *other == target);
            if is_planned || RESERVED.contains(&name.as_str()) || self.clashes_with_crate(&target) {
                continue;
            }
            let before = self.plan.clone();
            self.plan.new_paths.insert(origin.to_owned(), target.clone());
            plan_as(self, &name)?;
            if self.has_no_conflict(&target) {
                return Ok(name);
            }
            self.plan = before;
        }
    }

    /// Returns whether the files planned for a module or crate match any that already exist there.
    pub(super) fn has_no_conflict(&self, target: &Path) -> bool {
        let own_file = target.with_extension("rs");
        for (path, planned) in &self.plan.files {
            let existing = self.project.dir.join(path);
            let belongs_here = *path == own_file || path.starts_with(target);
            if belongs_here && existing.symlink_metadata().is_ok() {
                let Ok(Some(old)) = files::read_bytes(&existing, u64::from(u32::MAX)) else {
                    return false;
                };
                let extends_excerpt =
                    self.plan.excerpts.contains_key(path) && only_adds_lines(&old, planned);
                if old != *planned && !extends_excerpt {
                    return false;
                }
            }
        }
        !self.project.dir.join(target).join("mod.rs").exists()
    }

    /// Returns whether a crate at `target` would be named like the project or another dependency.
    fn clashes_with_crate(&self, target: &Path) -> bool {
        let is_named = |name: &str| target == crate_dir(name);
        let existing = Some(self.project.dir.join(target));
        let mut others = self.project.dependencies.iter().filter(|other| other.path != existing);
        is_named(&self.project.name) || others.any(|other| is_named(&other.name))
    }
}

pub fn crate_dir(name: &str) -> PathBuf {
    PathBuf::from(format!("{CRATES_DIR}/{name}"))
}

pub fn numbered(name: &str, number: usize) -> String {
    match number {
        1 => name.to_owned(),
        _ if name.ends_with(|c: char| c.is_ascii_digit()) => format!("{name}_{number}"),
        _ => format!("{name}{number}"),
    }
}

fn only_adds_lines(old: &[u8], new: &[u8]) -> bool {
    let (old, new) = (String::from_utf8_lossy(old), String::from_utf8_lossy(new));
    let mut new_lines = new.lines();
    old.lines().all(|line| new_lines.any(|other| other == line))
}
