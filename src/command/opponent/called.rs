//! Somebody else's days, wrapped into projects in the cache. Their own folder is only read.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use toml_edit::{DocumentMut, Item, table};

use super::{Opponent, Side, SideKind};
use crate::base::files;
use crate::base::text::one_line;
use crate::foreign_rust::{Adoption, MovePlan, Planner, Repository};
use crate::project::Project;
use crate::project::init::{CORE, PROJECT_FILES, write_copy};
use crate::puzzle::PuzzleId;
use crate::puzzle::calendar::Calendar;
use crate::settings::cache_dir;

/// The first nightly that is sure to have all of the `rust-version` that the library needs.
const OLDEST_NIGHTLY: &str = "nightly-2025-09-14";

/// Wraps those of `ids` that the repository in `folder` has.
pub fn wrap(
    own: &Project,
    repository: &Repository,
    ids: &[PuzzleId],
    calendar: Calendar,
) -> Result<Opponent> {
    let days = repository.days(calendar, only_year(ids));
    let name = [&own.root, &repository.top].map(|path| path.as_os_str().as_encoded_bytes());
    let home = cache_dir()?.join("guests").join(files::fingerprint(name));
    let mut opponent = Opponent::new(Side::new(&label_of(repository), SideKind::Friend));
    write_copy(&home)?;

    let mut refusals = days.refused.clone();
    let mut parsed_twice = Vec::new();
    for (needs, set) in days.by_package(ids) {
        let root = home.join(format!("guest-{:.12}", files::fingerprint([needs])));
        // No name is taken in a project that starts empty.
        let nowhere = root.join("nothing");
        let mut planner = Planner::new(repository, &days, &nowhere)?;
        for day in set {
            if !day.calls().is_empty() {
                opponent.calls.insert(day.id.clone(), day.calls());
            }
            match planner.add(day) {
                Ok(()) if day.parses_twice() => parsed_twice.push(day.id.to_string()),
                Ok(()) => {}
                Err(refusal) => refusals.push(refusal),
            }
        }
        let plan = planner.finish();
        let mut project = in_cache(stage(own, &plan, &root)?, own, &home);
        if plan.needs_nightly() {
            let toolchain = nightly_for(channel_in(&plan));
            opponent.differences = vec![format!("its days with #![feature] use {toolchain}")];
            project.context.toolchain = Some(toolchain);
        }
        opponent.projects.push(project);
    }
    if !parsed_twice.is_empty() {
        let days = parsed_twice.join(", ");
        opponent.differences.push(format!("its parser runs once for each part in {days}"));
    }
    for refusal in refusals {
        let reason = format!("{}: {}", repository.shown(&refusal.path), refusal.reason);
        match refusal.id {
            Some(id) => {
                opponent.absences.insert(id, reason);
            }
            None if days.found.is_empty() => anyhow::bail!(reason),
            None => {}
        }
    }
    Ok(opponent)
}

/// An opponent is called after its folder.
pub fn label_of(repository: &Repository) -> String {
    one_line(&repository.top.file_name().unwrap_or_default().to_string_lossy())
}

/// Has a project built with the user's toolchain and settings, in the target folder in `home`.
pub fn in_cache(mut project: Project, own: &Project, home: &Path) -> Project {
    project.is_foreign = true;
    project.context = own.context.clone();
    project.context.target = Some(home.join("target"));
    // In a folder of the user's, cargo would take their crates for the user's own.
    project.context.build_dir = Some(home.join("target"));
    project.context.ignores_rust_version = true;
    project
}

/// Writes a project for `plan` at `root`, unless the one that is there was made from the same.
fn stage(own: &Project, plan: &MovePlan, root: &Path) -> Result<Project> {
    let manifest = manifest_for(own, root)?.to_string();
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
        return open(root);
    }

    if root.exists() {
        fs::remove_dir_all(root).with_context(|| format!("cannot remove {}", root.display()))?;
    }
    write_sources(root)?;
    files::write(&root.join("Cargo.toml"), manifest)?;
    if let Some(lock) = lock {
        files::write(&root.join("Cargo.lock"), lock)?;
    }
    let project = open(root)?;
    Adoption::of(&project, plan)?.apply(&project)?;
    files::write(&marker, summary)?;
    Ok(project)
}

/// Writes the Rust files of a new project, unless they are there.
pub fn write_sources(root: &Path) -> Result<()> {
    for (path, template) in PROJECT_FILES.iter().filter(|(path, _)| path.ends_with(".rs")) {
        files::write_new(&root.join(path), template)?;
    }
    Ok(())
}

pub fn open(root: &Path) -> Result<Project> {
    Project::at(root).context("the copy in the cache is damaged")
}

/// A new project's manifest with the user's release profile, so that both sides are built alike.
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
fn channel_in(plan: &MovePlan) -> Option<String> {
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
