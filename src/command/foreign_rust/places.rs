//! Finds a name for a helper or a library, under which it changes nothing that the project has.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::planner::Planner;
use crate::base::files;

/// The folder of a project that takes the repository's own libraries.
pub const CRATES: &str = "crates";
/// Names in `days/` that mean something to tinsel.
const RESERVED: [&str; 3] = ["main", "bonus", "tinsel"];

impl Planner<'_> {
    /// Has `plan_as` plan what lay at `origin` into `folder`, and gives the name that it got.
    ///
    /// That is `name`, or else `name2` and so on. A name that the project has will do if its files
    /// are the planned ones, so that a second import finds the helpers of the first.
    pub(super) fn place(
        &mut self,
        origin: &Path,
        dir: &Path,
        name: &str,
        plan_as: impl Fn(&mut Self, &str) -> Result<()>,
    ) -> Result<String> {
        if let Some(place) = self.plan.places.get(origin) {
            return Ok(place.file_name().unwrap_or_default().display().to_string());
        }
        let mut number = 0;
        loop {
            number += 1;
            let name = numbered(name, number);
            let place = dir.join(&name);
            let is_planned = self.plan.places.values().any(|other| *other == place);
            if is_planned || RESERVED.contains(&name.as_str()) || self.is_taken_by_a_crate(&place) {
                continue;
            }
            let before = self.plan.clone();
            self.plan.places.insert(origin.to_owned(), place.clone());
            plan_as(self, &name)?;
            if self.fits_in(&place) {
                return Ok(name);
            }
            self.plan = before;
        }
    }

    /// Whether the project has no other code where the files of a module or a crate are to go.
    pub(super) fn fits_in(&self, place: &Path) -> bool {
        let own_file = place.with_extension("rs");
        for (path, planned) in &self.plan.files {
            let there = self.project.dir.join(path);
            let is_its_file = *path == own_file || path.starts_with(place);
            if is_its_file && there.symlink_metadata().is_ok() {
                let Ok(Some(old)) = files::read_bytes(&there, u64::from(u32::MAX)) else {
                    return false;
                };
                let has_grown = self.plan.excerpts.contains_key(path) && only_adds(&old, planned);
                if old != *planned && !has_grown {
                    return false;
                }
            }
        }
        !self.project.dir.join(place).join("mod.rs").exists()
    }

    /// Whether `place` is for a crate, and the project or another of its crates has that name.
    fn is_taken_by_a_crate(&self, place: &Path) -> bool {
        let is_named = |name: &str| place == place_of_crate(name);
        let there = Some(self.project.dir.join(place));
        let mut others = self.project.dependencies.iter().filter(|other| other.path != there);
        is_named(&self.project.name) || others.any(|other| is_named(&other.name))
    }
}

pub fn place_of_crate(name: &str) -> PathBuf {
    PathBuf::from(format!("{CRATES}/{name}"))
}

pub fn numbered(name: &str, number: usize) -> String {
    match number {
        1 => name.to_owned(),
        _ if name.ends_with(|c: char| c.is_ascii_digit()) => format!("{name}_{number}"),
        _ => format!("{name}{number}"),
    }
}

/// Whether `new` has all the lines of `old`, in their order.
fn only_adds(old: &[u8], new: &[u8]) -> bool {
    let (old, new) = (String::from_utf8_lossy(old), String::from_utf8_lossy(new));
    let mut new_lines = new.lines();
    old.lines().all(|line| new_lines.any(|other| other == line))
}
