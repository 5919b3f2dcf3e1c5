//! Adds a new project to the Cargo workspace that it lies in, as `cargo new` does.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use toml_edit::Array;

use crate::base::files::{self, shown};
use crate::base::text::with_line_ends_of;
use crate::cargo::CargoContext;
use crate::cargo::config::manifest_in;

/// The root of the workspace that cargo finds from a folder which has no manifest yet.
pub fn around(dir: &Path) -> Option<PathBuf> {
    let mut cargo = CargoContext::of(dir).cargo();
    cargo.args(["locate-project", "--workspace", "--message-format=plain"]);
    let manifest = String::from_utf8(cargo.output().ok()?.stdout).ok()?;
    let workspace = Path::new(manifest.trim_end()).parent()?;
    let is_a_workspace = manifest_in(workspace)?.contains_key("workspace");
    if is_a_workspace { Some(workspace.to_owned()) } else { None }
}

/// Adds the project at `root` to the workspace's members. Gives the manifest's path if it changed.
pub fn join(root: &Path, workspace: &Path) -> Result<Option<PathBuf>> {
    match CargoContext::of(root).metadata(root) {
        Err(complaint) if complaint.to_string().contains("believes it's in a workspace") => {}
        // The workspace takes the folder in already, or leaves it out.
        _ => return Ok(None),
    }
    let path = workspace.join("Cargo.toml");
    let mut manifest =
        manifest_in(workspace).with_context(|| format!("cannot read {}", shown(&path)))?;
    let member = root.strip_prefix(workspace)?.to_string_lossy().replace('\\', "/");
    let members = manifest["workspace"]["members"].or_insert(Array::new().into());
    members.as_array_mut().context("the workspace's members are not a list")?.push(member);
    let original = files::read_text(&path)?.unwrap_or_default();
    let edited = manifest.to_string();
    files::write(&path, with_line_ends_of(&original, edited))?;
    Ok(Some(path))
}
