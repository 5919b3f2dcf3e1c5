//! Generates a new project's GitHub workflow, which must be at the repository root.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{LibrarySource, package_name, slugify};
use crate::base::files;
use crate::git;

const TEMPLATE: &str = include_str!("../../../../templates/project/workflow.yml");

pub fn path_and_text(root: &Path, dependency: &LibrarySource) -> Result<(PathBuf, String)> {
    // A JSON string is a YAML string too.
    let source = match dependency {
        LibrarySource::Git(url) => serde_json::to_string(url)?,
        _ => "${{ vars.TINSEL_GIT }}".to_owned(),
    };
    let repo_root = repository_around(root).unwrap_or(root);
    let dir = repo_root.join(".github/workflows");
    let mut path = dir.join("check.yml");
    let mut name = "Check".to_owned();
    let mut defaults = String::new();
    if repo_root != root {
        let relative = root.strip_prefix(repo_root)?.to_string_lossy().replace('\\', "/");
        let quoted = serde_json::to_string(&relative)?;
        defaults = format!("defaults:\n  run:\n    working-directory: {quoted}\n\n");
        name = serde_json::to_string(&format!("Check {relative}"))?;
        path = dir.join(format!("check-{}.yml", package_name(root)));
        // Projects such as 2023/rust and 2024/rust have the same name.
        let existing = files::read_bytes(&path, files::TEXT_LIMIT)?;
        if existing.is_some_and(|other| !String::from_utf8_lossy(&other).contains(&quoted)) {
            path = dir.join(format!("check-{}.yml", slugify(&relative)));
        }
    }
    let text = TEMPLATE
        .replace("{{name}}", &name)
        .replace("{{defaults}}", &defaults)
        .replace("{{source}}", &source);
    Ok((path, text))
}

/// Returns the root of the git repository that will track the project.
fn repository_around(root: &Path) -> Option<&Path> {
    let repo_root = root.ancestors().find(|dir| dir.join(".git").exists())?;
    // For example, a dotfiles repository in the home directory ignores the projects below it.
    if git::is_ignored(&root.join("Cargo.toml")) { None } else { Some(repo_root) }
}
