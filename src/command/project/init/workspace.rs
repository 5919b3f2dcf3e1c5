//! Adds a new project to the Cargo workspace that it lies in, as `cargo new` does.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use toml_edit::{Array, Item};

use crate::base::files::{self, shown};
use crate::base::text::with_line_ends_of;
use crate::project::{manifest_in, workspace_around};

/// Gives the path of the workspace's manifest, if that had to be changed.
pub fn join(root: &Path) -> Result<Option<PathBuf>> {
    let Some(workspace) = workspace_around(root) else { return Ok(None) };
    let path = workspace.join("Cargo.toml");
    let mut manifest =
        manifest_in(workspace).with_context(|| format!("cannot read {}", shown(&path)))?;
    let member = root.strip_prefix(workspace)?.to_string_lossy().replace('\\', "/");
    if is_listed(&manifest["workspace"], &member) {
        return Ok(None);
    }

    let members = manifest["workspace"]["members"].or_insert(Array::new().into());
    members.as_array_mut().context("the workspace's members are not a list")?.push(member);
    let original = files::read_text(&path)?.unwrap_or_default();
    let edited = manifest.to_string().replace("\r\n", "\n");
    files::write(&path, with_line_ends_of(&original, edited))?;
    Ok(Some(path))
}

/// Whether the `[workspace]` table already takes the folder in, or leaves it out.
fn is_listed(workspace: &Item, folder: &str) -> bool {
    for key in ["members", "exclude"] {
        let Some(patterns) = workspace.get(key).and_then(Item::as_array) else { continue };
        for pattern in patterns {
            if let Some(pattern) = pattern.as_str()
                && covers(pattern, folder)
            {
                return true;
            }
        }
    }
    false
}

/// Whether a pattern such as `aoc` or `years/*` stands for the folder.
fn covers(pattern: &str, folder: &str) -> bool {
    let pattern = pattern.trim_end_matches('/');
    let Some((start, end)) = pattern.split_once('*') else { return pattern == folder };
    let Some(rest) = folder.strip_prefix(start) else { return false };
    rest.ends_with(end) && !rest.contains('/')
}
