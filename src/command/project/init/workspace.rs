//! Adds a new project to the enclosing Cargo workspace, as `cargo new` does.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use toml_edit::Array;

use crate::base::files::{self, shown};
use crate::base::text::with_line_ends_of;
use crate::cargo::CargoContext;
use crate::cargo::config::manifest_in;

/// Returns the root of the workspace that encloses `dir`, which has no manifest yet.
pub fn around(dir: &Path) -> Option<PathBuf> {
    let mut cargo = CargoContext::of(dir).cargo();
    cargo.args(["locate-project", "--workspace", "--message-format=plain"]);
    let manifest = String::from_utf8(cargo.output().ok()?.stdout).ok()?;
    let workspace = Path::new(manifest.trim_end()).parent()?;
    let is_a_workspace = manifest_in(workspace)?.contains_key("workspace");
    if is_a_workspace { Some(workspace.to_owned()) } else { None }
}

/// Adds `root` to the workspace's members. Returns the manifest's path if it was changed.
pub fn join(root: &Path, workspace: &Path) -> Result<Option<PathBuf>> {
    match CargoContext::of(root).metadata(root) {
        Err(error) if error.to_string().contains("believes it's in a workspace") => {}
        // The workspace already includes or excludes the project.
        _ => return Ok(None),
    }
    let path = workspace.join("Cargo.toml");
    let mut manifest =
        manifest_in(workspace).with_context(|| format!("cannot read {}", shown(&path)))?;
    let member = root.strip_prefix(workspace)?.to_string_lossy().replace('\\', "/");
    let members = manifest["workspace"]["members"].or_insert(Array::new().into());
    members.as_array_mut().context("`workspace.members` must be an array")?.push(member);
    let original = files::read_text(&path)?.unwrap_or_default();
    let edited = manifest.to_string();
    files::write(&path, with_line_ends_of(&original, edited))?;
    Ok(Some(path))
}
