//! Writes and updates a project's copy of the library, which is embedded in the launcher.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use toml_edit::Item;

use crate::base::files::{self, shown};
use crate::cargo::CargoContext;
use crate::cargo::config::{item_at, manifest_in};
use crate::project::layout::normalise_path;

/// Where a project keeps its copy of the library.
pub const CORE: &str = ".tinsel/core";

/// Where a replaced copy is saved, in case the user had edited it.
const BACKUP_DIR: &str = "target/tinsel/previous-library";
const VERSION: &str = env!("CARGO_PKG_VERSION");

const MAX_PROJECT_DEPTH: usize = 3;

/// Expands to a `(path in the copy, content)` pair for each library file.
macro_rules! embed {
    ($($path:literal)*) => {
        [$((concat!("src/", $path), include_str!(concat!("../../../library/", $path)))),*]
    };
}

/// The library's source, so that a project builds without a tinsel checkout or a crate registry.
const LIBRARY_FILES: &[(&str, &str)] = &embed! {
    "lib.rs"
    "day/mod.rs" "day/answer.rs" "day/calls.rs" "day/error.rs" "day/input.rs"
    "day/normalise.rs" "day/part.rs" "day/place.rs" "day/rivals.rs"
    "kit/mod.rs" "kit/grid.rs" "kit/numbers.rs" "kit/point.rs"
    "platform/mod.rs" "platform/unix.rs" "platform/windows.rs"
    "protocol/mod.rs" "protocol/wire.rs"
    "worker/mod.rs" "worker/handover.rs" "worker/heap.rs" "worker/panics.rs"
    "worker/phases.rs" "worker/registry.rs" "worker/serve.rs" "worker/solutions.rs"
    "worker/sampling.rs" "worker/standalone.rs" "worker/timing.rs"
};

fn expected_files(core: &Path) -> BTreeMap<PathBuf, String> {
    let manifest =
        include_str!("../../../../templates/project/core.toml").replace("{{version}}", VERSION);
    let package_files = [
        ("Cargo.toml", manifest.as_str()),
        ("LICENSE-MIT", include_str!("../../../../LICENSE-MIT")),
        ("rustfmt.toml", "disable_all_formatting = true\n"),
    ];
    let mut expected = BTreeMap::new();
    for (path, text) in LIBRARY_FILES.iter().chain(&package_files) {
        let without_tests = text.split("\n#[cfg(test)]").next().unwrap_or(text);
        expected.insert(core.join(path), without_tests.to_owned());
    }
    expected
}

fn has_content(path: &Path, text: &str) -> bool {
    files::read_text(path).ok().flatten().is_some_and(|old| old.lines().eq(text.lines()))
}

/// Makes the copy in `root` match this tinsel's library.
pub fn write_library_copy(root: &Path) -> Result<()> {
    let core = root.join(CORE);
    let expected = expected_files(&core);
    for path in files::files_in(&core.join("src")) {
        if !expected.contains_key(&path) {
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", shown(&path)))?;
            let _ = fs::remove_dir(path.with_file_name(""));
        }
    }
    // Write the manifest last. It holds the version, so an interrupted update is retried.
    for (path, text) in expected.iter().rev() {
        // Rewriting an unchanged file would trigger a rebuild.
        if !has_content(path, text) {
            files::write(path, text)?;
        }
    }
    Ok(())
}

/// Updates the project's copy if an older tinsel wrote it, and returns the backup's path.
pub fn refresh_copy(root: &Path) -> Result<Option<PathBuf>> {
    // Projects in a workspace share one copy.
    let manifest = manifest_in(root).unwrap_or_default();
    let declared = item_at(&manifest, &["dependencies", "tinsel", "path"]).and_then(Item::as_str);
    let core = normalise_path(&root.join(declared.unwrap_or(CORE)));
    match core.ancestors().nth(2) {
        Some(owner) if core.ends_with(CORE) && is_outdated(&core)? => update_copy(owner),
        _ => Ok(None),
    }
}

/// Fails if the copy is newer than this command.
fn is_outdated(core: &Path) -> Result<bool> {
    let Some(version) = version_of(core) else { return Ok(false) };
    ensure!(
        parse_version(&version) <= parse_version(VERSION),
        "this project uses tinsel {version}, but the installed command is \
         {VERSION}; update the command with `cargo install --force --git URL tinsel`"
    );
    Ok(parse_version(&version) < parse_version(VERSION))
}

/// Updates a project's copy, but never to an older version.
///
/// Returns where the previous copy was saved, or `None` if it was up to date.
pub fn update_copy(root: &Path) -> Result<Option<PathBuf>> {
    let core = root.join(CORE);
    is_outdated(&core)?;
    // The lock and the backup are in `target`, which a fresh clone doesn't have.
    let package = std::path::absolute(root)?;
    CargoContext::of(&package).create_target_dir(&package, &package.join("target"));
    // `cargo test` starts one launcher per day, in parallel.
    let _lock = files::lock(&root.join(BACKUP_DIR).join("lock"))?;
    let (expected, actual) = (expected_files(&core), files::files_in(&core));
    let is_obsolete =
        |path: &PathBuf| path.starts_with(core.join("src")) && !expected.contains_key(path);
    if expected.iter().all(|(path, text)| has_content(path, text))
        && !actual.iter().any(is_obsolete)
    {
        return Ok(None);
    }

    // Don't overwrite an earlier backup, which may contain edits too.
    let mut backups = (1..).map(|number| root.join(BACKUP_DIR).join(number.to_string()));
    let backup = backups.find(|path| !path.exists()).expect("the range is unbounded");
    for path in actual {
        let content = fs::read(&path).with_context(|| format!("cannot read {}", shown(&path)))?;
        files::write(&backup.join(path.strip_prefix(&core)?), content)?;
    }
    write_library_copy(root)?;
    Ok(Some(backup))
}

fn version_of(package: &Path) -> Option<String> {
    Some(item_at(&manifest_in(package)?, &["package", "version"])?.as_str()?.to_owned())
}

fn parse_version(version: &str) -> Vec<u64> {
    version.split(['.', '-', '+']).take(3).flat_map(str::parse).collect()
}

/// Returns the copy of the library that some project in the workspace already has.
pub fn find_copy_in(workspace: &Path) -> Option<PathBuf> {
    let mut dirs = vec![workspace.to_owned()];
    dirs.extend(files::walk(workspace, MAX_PROJECT_DEPTH, Path::is_dir));
    dirs.into_iter().map(|dir| dir.join(CORE)).find(|core| core.is_dir())
}
