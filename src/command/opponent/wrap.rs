//! Generates tinsel projects in the cache whose days call an opponent's Rust functions. The
//! opponent's own files are only read.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use toml_edit::{DocumentMut, Item, table};

use super::{Opponent, Side, SideKind};
use crate::base::files;
use crate::base::text::one_line;
use crate::foreign_rust::{FoundDay, MovePlan, Planner, ProjectChanges, Repository};
use crate::project::Project;
use crate::project::init::{CORE, PROJECT_FILES, write_library_copy};
use crate::puzzle::PuzzleId;
use crate::puzzle::calendar::Calendar;
use crate::settings::cache_dir;

/// The first nightly with every feature of the library's `rust-version`.
const OLDEST_NIGHTLY: &str = "nightly-2025-09-14";

/// What a day needs from its project. Days share a project only if these are equal, so that an
/// unavailable crate or toolchain stops only the days that use it.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Requirements {
    /// Sorts first, because a day that other days use is loaded from the first project that has it.
    count: usize,
    edition: u16,
    dependencies: BTreeSet<String>,
    root_lines: BTreeSet<String>,
}

impl Requirements {
    fn of(plan: MovePlan) -> Self {
        Self {
            count: plan.dependencies.len() + plan.root_lines.len(),
            edition: plan.newest_edition,
            dependencies: plan
                .dependencies
                .iter()
                .map(|dependency| format!("{dependency:?}"))
                .collect(),
            root_lines: plan.root_lines,
        }
    }
}

pub fn wrap_repository(
    own: &Project,
    repository: &Repository,
    ids: &[PuzzleId],
    calendar: Calendar,
) -> Result<Opponent> {
    let days = repository.days(calendar, common_year(ids));
    let roots = [&own.root, &repository.root].map(|path| path.as_os_str().as_encoded_bytes());
    let opponent_dir = cache_dir()?.join("guests").join(files::fingerprint(roots));
    let mut opponent = Opponent::new(Side::new(&opponent_name(repository), SideKind::Friend));
    write_library_copy(&opponent_dir)?;

    let mut refusals = days.skipped.clone();
    let mut parsed_twice = Vec::new();
    // Plan against a directory that does not exist, so that no file name can conflict.
    let new_planner = || Planner::new(repository, &days, &opponent_dir.join("nothing"));
    let mut groups: BTreeMap<Requirements, Vec<&FoundDay>> = BTreeMap::new();
    for day in ids.iter().filter_map(|id| days.found.get(id)) {
        let mut planner = new_planner()?;
        match planner.add(day) {
            Ok(()) => groups.entry(Requirements::of(planner.finish())).or_default().push(day),
            Err(refusal) => refusals.push(refusal),
        }
    }
    for (requirements, group) in groups {
        let fingerprint = files::fingerprint([format!("{requirements:?}")]);
        let root = opponent_dir.join(format!("guest-{fingerprint:.12}"));
        let mut planner = new_planner()?;
        for day in group {
            if !day.calls().is_empty() {
                opponent.calls.insert(day.id.clone(), day.calls());
            }
            if let Some(doubt) = day.doubt() {
                opponent.doubts.insert(day.id.clone(), doubt.to_owned());
            }
            if !day.is_traced() {
                opponent.untraced_days.push(day.id.clone());
            }
            match planner.add(day) {
                Ok(()) if day.parses_twice() => parsed_twice.push(day.id.to_string()),
                Ok(()) => {}
                Err(refusal) => refusals.push(refusal),
            }
        }
        let plan = planner.finish();
        let mut project = configure_build(write_project(own, &plan, &root)?, own, &opponent_dir);
        if plan.needs_nightly() {
            let toolchain = nightly_for(pinned_channel(&plan));
            opponent.differences.push(format!("its days with #![feature] use {toolchain}"));
            opponent.differences.dedup();
            project.context.toolchain = Some(toolchain);
        }
        opponent.projects.push(project);
    }
    if !parsed_twice.is_empty() {
        let days = parsed_twice.join(", ");
        opponent.differences.push(format!(
            "it parses the input once per part in {days}, so its time includes parsing twice"
        ));
    }
    for refusal in refusals {
        let reason = format!("{}: {}", repository.shown(&refusal.path), refusal.reason);
        match refusal.id {
            Some(id) => {
                opponent.unwrapped_days.insert(id, reason);
            }
            None if days.found.is_empty() => anyhow::bail!(reason),
            None => {}
        }
    }
    Ok(opponent)
}

pub fn opponent_name(repository: &Repository) -> String {
    one_line(&repository.root.file_name().unwrap_or_default().to_string_lossy())
}

/// Sets `project` to build with the user's toolchain and settings, in its own target directory.
pub fn configure_build(mut project: Project, own: &Project, opponent_dir: &Path) -> Project {
    project.is_foreign = true;
    project.context = own.context.clone();
    project.context.target = Some(opponent_dir.join("target"));
    // In a shared build directory, cargo would confuse the opponent's crates with the user's.
    project.context.build_dir = Some(opponent_dir.join("target"));
    project.context.ignores_rust_version = true;
    project
}

/// Writes a project for `plan` at `root`, unless the existing one is up to date.
fn write_project(own: &Project, plan: &MovePlan, root: &Path) -> Result<Project> {
    let manifest = manifest_for(own, root)?.to_string();
    let lock_file = match &plan.lock_file {
        Some(path) => files::read_text(path)?,
        None => None,
    };
    let mut pieces =
        vec![format!("{:?}", (&plan.root_lines, &plan.dependencies, &manifest, &lock_file))];
    for (path, content) in &plan.files {
        pieces.push(format!("{path:?} {}", files::fingerprint([content])));
    }
    pieces.push(env!("CARGO_PKG_VERSION").to_owned());
    let fingerprint = files::fingerprint(pieces);
    let marker = root.join("plan");
    if files::read_text(&marker)?.as_ref() == Some(&fingerprint) {
        return open_project(root);
    }

    if root.exists() {
        fs::remove_dir_all(root).with_context(|| format!("cannot remove {}", root.display()))?;
    }
    write_skeleton(root)?;
    files::write(&root.join("Cargo.toml"), manifest)?;
    if let Some(lock_file) = lock_file {
        files::write(&root.join("Cargo.lock"), lock_file)?;
    }
    let project = open_project(root)?;
    ProjectChanges::of(&project, plan)?.apply(&project)?;
    files::write(&marker, fingerprint)?;
    Ok(project)
}

/// Writes a new project's Rust files, skipping any that exist.
pub fn write_skeleton(root: &Path) -> Result<()> {
    for (path, template) in PROJECT_FILES.iter().filter(|(path, _)| path.ends_with(".rs")) {
        files::write_new(&root.join(path), template)?;
    }
    Ok(())
}

pub fn open_project(root: &Path) -> Result<Project> {
    Project::at(root)
        .with_context(|| format!("the cached project is corrupt; delete {}", root.display()))
}

/// Returns a new manifest with the user's release profile, so that both sides are built alike.
pub fn manifest_for(own: &Project, root: &Path) -> Result<DocumentMut> {
    let (_, template) = PROJECT_FILES[0];
    let name = root.file_name().unwrap_or_default().to_string_lossy();
    let library = format!("{{ path = \"../{CORE}\" }}");
    let text = template.replace("{{name}}", &name).replace("{{dependency}}", &library);
    let mut manifest: DocumentMut = format!("{text}\n[workspace]\n").parse()?;

    if let Some(release) = own.release_profile() {
        manifest["profile"] = table();
        manifest["profile"]["release"] = release;
    }
    Ok(manifest)
}

/// Returns the year that all `ids` share. It is assumed for a repository that names no year.
fn common_year(ids: &[PuzzleId]) -> Option<u16> {
    let year = ids.iter().find_map(PuzzleId::year)?;
    ids.iter().filter_map(PuzzleId::year).all(|other| other == year).then_some(year)
}

/// Returns the pinned nightly, or plain `nightly` if the pin is too old to build the library.
fn nightly_for(pinned: Option<String>) -> String {
    match pinned {
        Some(name) if name.starts_with("nightly-20") && name.as_str() >= OLDEST_NIGHTLY => name,
        _ => "nightly".to_owned(),
    }
}

fn pinned_channel(plan: &MovePlan) -> Option<String> {
    let text = files::read_text(plan.toolchain_file.as_ref()?).ok()??;
    let Ok(settings) = text.parse::<DocumentMut>() else { return Some(text.trim().to_owned()) };
    settings.get("toolchain")?.get("channel").and_then(Item::as_str).map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pinned_nightly_is_used_only_if_new_enough() {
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
