//! Rewrites an exported revision's `Cargo.toml` files so that they work from the cache.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use toml_edit::{DocumentMut, Item, TableLike, value};

use super::Export;
use crate::base::files::{self, shown};
use crate::cargo::config::{is_tinsel, item_at, manifest_in};
use crate::project::layout::normalise_path;

pub fn rewrite_manifests(export: &Export, tracked: &[PathBuf]) -> Result<()> {
    for path in tracked.iter().filter(|path| path.ends_with("Cargo.toml")) {
        let dir = path.parent().unwrap_or(path);
        // Leave vendored packages alone, because cargo verifies their checksums.
        if !export.copy.join(dir).join(".cargo-checksum.json").exists() {
            rewrite_manifest(export, dir)?;
        }

        // Without a lock file, the copy could resolve to different dependency versions.
        let lock_file = dir.join("Cargo.lock");
        if !tracked.contains(&lock_file) && export.repo.join(&lock_file).is_file() {
            let copy = export.copy.join(&lock_file);
            fs::copy(export.repo.join(&lock_file), &copy)
                .with_context(|| format!("cannot write {}", shown(&copy)))?;
        }
    }
    Ok(())
}

/// Points each path dependency at its copy if the revision has one, or else at the original.
fn rewrite_manifest(export: &Export, dir: &Path) -> Result<()> {
    let Some(mut manifest) = manifest_in(&export.copy.join(dir)) else { return Ok(()) };
    let original = manifest.to_string();
    visit_dependencies(manifest.as_table_mut(), &mut |name, dependency| {
        if name == "tinsel" && !dependency.contains_key("workspace") {
            for key in ["git", "branch", "tag", "rev", "version"] {
                dependency.remove(key);
            }
            dependency.insert("path", value(&*export.library.to_string_lossy()));
        } else if let Some(path) = dependency.get_mut("path")
            && let Some(declared) = path.as_str()
            && let Some(new_path) = relocated_path(export, dir, declared)
        {
            *path = value(new_path.to_string_lossy().into_owned());
        }
    });
    if dir == export.subdir && is_tinsel(&export.copy.join(dir)) {
        let root = export.library.join("src/library/lib.rs");
        manifest["lib"]["path"] = value(&*root.to_string_lossy());
    }
    add_version_suffix(&mut manifest, export.number);
    if manifest.to_string() != original {
        let path = export.copy.join(dir).join("Cargo.toml");
        // Remove it first, so that a symlink's target is not overwritten.
        fs::remove_file(&path).with_context(|| format!("cannot write {}", shown(&path)))?;
        files::write(&path, manifest.to_string())?;
    }
    Ok(())
}

/// Returns the new path for a dependency of the manifest in `dir`, if it must change.
fn relocated_path(export: &Export, dir: &Path, declared: &str) -> Option<PathBuf> {
    let original = dunce::canonicalize(export.repo.join(dir).join(declared));
    // The package may no longer exist in the work tree.
    let original = original.unwrap_or(normalise_path(&export.repo.join(dir).join(declared)));
    let new_path = match original.strip_prefix(&export.repo) {
        Ok(inside) if export.copy.join(inside).join("Cargo.toml").is_file() => {
            export.copy.join(inside)
        }
        _ => original,
    };
    let as_declared = normalise_path(&export.copy.join(dir).join(declared));
    if new_path == as_declared { None } else { Some(new_path) }
}

/// Appends build metadata such as `+revision0` to the version, so that the revision's build and the
/// work tree's don't overwrite each other. Version requirements ignore build metadata.
fn add_version_suffix(manifest: &mut DocumentMut, number: usize) {
    let add_suffix = |package: &mut Item| {
        let version = match package.get("version") {
            Some(version) => version.as_str(),
            None => Some("0.0.0"),
        };
        if let Some(version) = version {
            let separator = if version.contains('+') { '.' } else { '+' };
            package["version"] = value(format!("{version}{separator}revision{number}"));
        }
    };
    if manifest.contains_key("package") {
        add_suffix(&mut manifest["package"]);
    }
    if item_at(manifest, &["workspace", "package", "version"]).is_some() {
        add_suffix(&mut manifest["workspace"]["package"]);
    }
}

/// Visits all dependencies, including target-specific ones, the workspace's, and patches.
fn visit_dependencies(table: &mut dyn TableLike, visit: &mut dyn FnMut(&str, &mut dyn TableLike)) {
    for (key, item) in table.iter_mut() {
        match key.get() {
            "workspace" => {
                if let Some(workspace) = item.as_table_like_mut() {
                    visit_dependencies(workspace, visit);
                }
            }
            "target" => {
                for target in tables_in(item) {
                    visit_dependencies(target, visit);
                }
            }
            "patch" => {
                for source in tables_in(item) {
                    visit_each(source, visit);
                }
            }
            name if name.ends_with("dependencies") => {
                if let Some(dependencies) = item.as_table_like_mut() {
                    visit_each(dependencies, visit);
                }
            }
            _ => {}
        }
    }
}

fn visit_each(list: &mut dyn TableLike, visit: &mut dyn FnMut(&str, &mut dyn TableLike)) {
    for (name, dependency) in list.iter_mut() {
        if let Some(dependency) = dependency.as_table_like_mut() {
            visit(name.get(), dependency);
        }
    }
}

fn tables_in(item: &mut Item) -> Vec<&mut dyn TableLike> {
    match item.as_table_like_mut() {
        Some(table) => table.iter_mut().filter_map(|(_, item)| item.as_table_like_mut()).collect(),
        None => Vec::new(),
    }
}
