//! Somebody else's days, wrapped into projects in the cache. Their own folder is only read.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result};
use toml_edit::{DocumentMut, Item, table};

use super::Project;
use super::init::{CORE, PROJECT_FILES, write_copy};
use crate::base::files;
use crate::puzzle::PuzzleId;
use crate::puzzle::calendar::Calendar;
use crate::repository::{Plan, Planner, Repository};
use crate::settings::cache_folder;

/// The first nightly that is sure to have all of the `rust-version` that the library needs.
const OLDEST_NIGHTLY: &str = "nightly-2025-09-14";

pub struct Guest {
    /// Days whose packages differ in edition or dependencies are in different projects.
    pub projects: Vec<Project>,
    /// Why a day that the folder has is in none of them.
    pub refusals: BTreeMap<PuzzleId, String>,
    /// The calls that the wrapper of each day makes, which are shown if the day disagrees.
    pub calls: BTreeMap<PuzzleId, String>,
    /// How they are built differently from the user's project, one phrase for each difference.
    pub differences: Vec<String>,
    /// The projects stay as they are for as long as this is held.
    _lock: File,
}

impl Project {
    /// Wraps those of `ids` that the repository in `folder` has.
    pub fn guest(&self, folder: &Path, ids: &[PuzzleId], calendar: Calendar) -> Result<Guest> {
        let repository = Repository::read(folder, &self.root)?;
        let days = repository.days(calendar, only_year(ids));
        let name = [&self.root, &repository.top].map(|path| path.as_os_str().as_encoded_bytes());
        let home = cache_folder()?.join("guests").join(files::fingerprint(name));
        let mut guest = Guest {
            projects: Vec::new(),
            refusals: BTreeMap::new(),
            calls: BTreeMap::new(),
            differences: Vec::new(),
            _lock: files::lock(&home.join("lock"))?,
        };
        write_copy(&home)?;

        let mut refusals = days.refused.clone();
        let mut parsed_twice = Vec::new();
        for (needs, set) in days.by_package(ids) {
            let root = home.join(format!("guest-{:.12}", files::fingerprint([needs])));
            // No name is taken in a project that starts empty.
            let nowhere = root.join("nothing");
            let mut planner = Planner::new(&repository, &days, &nowhere)?;
            for day in set {
                if !day.calls().is_empty() {
                    guest.calls.insert(day.id.clone(), day.calls());
                }
                match planner.add(day) {
                    Ok(()) if day.parses_twice() => parsed_twice.push(day.id.to_string()),
                    Ok(()) => {}
                    Err(refusal) => refusals.push(refusal),
                }
            }
            let plan = planner.finish();
            let mut project = self.stage(&plan, &root)?;
            project.context = self.context.clone();
            project.context.target = Some(home.join("target"));
            // In a folder of the user's, cargo would take the guest's crates for the user's own.
            project.context.build_folder = Some(home.join("target"));
            if plan.needs_nightly() {
                let toolchain = nightly_for(channel_in(&plan));
                guest.differences = vec![format!("its days with #![feature] use {toolchain}")];
                project.context.toolchain = Some(toolchain);
            }
            guest.projects.push(project);
        }
        if !parsed_twice.is_empty() {
            let days = parsed_twice.join(", ");
            guest.differences.push(format!("its parser runs once for each part in {days}"));
        }
        for refusal in refusals {
            let reason = format!("{}: {}", repository.shown(&refusal.path), refusal.reason);
            match refusal.id {
                Some(id) => {
                    guest.refusals.insert(id, reason);
                }
                None if days.found.is_empty() => anyhow::bail!(reason),
                None => {}
            }
        }
        Ok(guest)
    }

    /// Writes a project for `plan` at `root`, unless the one that is there was made from the same.
    fn stage(&self, plan: &Plan, root: &Path) -> Result<Self> {
        let manifest = self.manifest_for(root)?;
        let lock = match &plan.lock_file {
            Some(path) => files::read_text(path)?,
            None => None,
        };
        let mut pieces =
            vec![format!("{:?}", (&plan.root_lines, &plan.dependencies, &manifest, &lock))];
        for (path, content) in &plan.files {
            pieces.push(format!("{path:?} {}", files::fingerprint([content])));
        }
        pieces.push(env!("CARGO_PKG_VERSION").to_owned());
        let summary = files::fingerprint(pieces);
        let marker = root.join("plan");
        if files::read_text(&marker)?.as_ref() == Some(&summary) {
            return Self::at(root).context("the copy in the cache is damaged");
        }

        if root.exists() {
            fs::remove_dir_all(root)
                .with_context(|| format!("cannot remove {}", root.display()))?;
        }
        for (path, template) in PROJECT_FILES.iter().filter(|(path, _)| path.ends_with(".rs")) {
            files::write(&root.join(path), template)?;
        }
        files::write(&root.join("Cargo.toml"), manifest)?;
        if let Some(lock) = lock {
            files::write(&root.join("Cargo.lock"), lock)?;
        }
        let project = Self::at(root).context("the copy in the cache is damaged")?;
        project.adopt(&project.adoption_of(plan)?)?;
        files::write(&marker, summary)?;
        Ok(project)
    }

    /// A new project's manifest with the user's release profile, so that both sides are built alike.
    fn manifest_for(&self, root: &Path) -> Result<String> {
        let (_, template) = PROJECT_FILES[0];
        let name = root.file_name().unwrap_or_default().to_string_lossy();
        let library = format!("{{ path = \"../{CORE}\" }}");
        let text = template.replace("{{name}}", &name).replace("{{dependency}}", &library);
        let mut manifest: DocumentMut = format!("{text}\n[workspace]\n").parse()?;

        if let Some(release) = self.release_profile() {
            manifest["profile"] = table();
            manifest["profile"]["release"] = release;
        }
        Ok(manifest.to_string())
    }
}

/// A repository that does not tell its year is taken to be of the one that is raced.
fn only_year(ids: &[PuzzleId]) -> Option<u16> {
    let year = ids.iter().find_map(PuzzleId::year)?;
    ids.iter().filter_map(PuzzleId::year).all(|other| other == year).then_some(year)
}

/// The pinned nightly, unless it is too old to build the library.
fn nightly_for(pinned: Option<String>) -> String {
    match pinned {
        Some(name) if name.starts_with("nightly-20") && name.as_str() >= OLDEST_NIGHTLY => name,
        _ => "nightly".to_owned(),
    }
}

/// The toolchain that the repository asks rustup for.
fn channel_in(plan: &Plan) -> Option<String> {
    let text = files::read_text(plan.toolchain_file.as_ref()?).ok()??;
    let Ok(settings) = text.parse::<DocumentMut>() else { return Some(text.trim().to_owned()) };
    settings.get("toolchain")?.get("channel").and_then(Item::as_str).map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pinned_nightly_is_used_only_if_it_can_build_the_library() {
        assert_eq!(env!("CARGO_PKG_RUST_VERSION"), "1.91", "OLDEST_NIGHTLY must follow it");
        for (pinned, used) in [
            ("nightly-2024-12-01", "nightly"),
            ("nightly-2025-12-01", "nightly-2025-12-01"),
            ("stable", "nightly"),
        ] {
            assert_eq!(nightly_for(Some(pinned.to_owned())), used);
        }
    }
}
