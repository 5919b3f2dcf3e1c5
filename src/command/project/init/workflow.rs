//! The GitHub workflow of a new project. GitHub looks for it only at a repository's top.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{LibrarySource, package_name, words_of};
use crate::base::files;
use crate::git;

const TEMPLATE: &str = include_str!("../../../../templates/project/workflow.yml");

pub struct Workflow {
    pub path: PathBuf,
    /// Whether it was written. Otherwise a file was there already, and was kept.
    pub is_new: bool,
    pub is_above_project: bool,
}

pub fn write(root: &Path, dependency: &LibrarySource) -> Result<Workflow> {
    // A JSON string is a YAML string too.
    let source = match dependency {
        LibrarySource::Git(url) => serde_json::to_string(url)?,
        _ => "${{ vars.TINSEL_GIT }}".to_owned(),
    };
    let top = repository_around(root).unwrap_or(root);
    let dir = top.join(".github/workflows");
    let mut path = dir.join("check.yml");
    let mut name = "Check".to_owned();
    let mut defaults = String::new();
    if top != root {
        let inner = root.strip_prefix(top)?.to_string_lossy().replace('\\', "/");
        let quoted = serde_json::to_string(&inner)?;
        defaults = format!("defaults:\n  run:\n    working-directory: {quoted}\n\n");
        name = serde_json::to_string(&format!("Check {inner}"))?;
        path = dir.join(format!("check-{}.yml", package_name(root)));
        // Projects such as 2023/rust and 2024/rust have the same name.
        if files::read_text(&path)?.is_some_and(|other| !other.contains(&quoted)) {
            path = dir.join(format!("check-{}.yml", words_of(&inner)));
        }
    }
    let text = TEMPLATE
        .replace("{{name}}", &name)
        .replace("{{defaults}}", &defaults)
        .replace("{{source}}", &source);
    let is_new = files::write_new(&path, text)?;
    Ok(Workflow { path, is_new, is_above_project: top != root })
}

/// The top of the git repository that the project will be part of.
fn repository_around(root: &Path) -> Option<&Path> {
    let top = root.ancestors().find(|dir| dir.join(".git").exists())?;
    // A repository of dotfiles in the home folder, for example, ignores the projects below it.
    if git::is_ignored(&root.join("Cargo.toml")) { None } else { Some(top) }
}
