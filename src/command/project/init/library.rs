//! A project's own copy of the library, which the command carries inside itself.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use toml_edit::Item;

use crate::base::files::{self, shown};
use crate::cargo::config::{item_at, manifest_in};
use crate::project::layout::without_dots;

/// Where a project keeps its copy of the library.
pub const CORE: &str = ".tinsel/core";

/// Where a copy is kept after it has been replaced, in case somebody had edited it.
const BACKUP: &str = "target/tinsel/previous-library";
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// How many folders below the root of a workspace its projects are looked for.
const DEEPEST_PROJECT: usize = 3;

/// Gives each file of the library with its path in a project's copy.
macro_rules! embed {
    ($($path:literal)*) => {
        [$((concat!("src/", $path), include_str!(concat!("../../../library/", $path)))),*]
    };
}

/// The library's source, so that a project builds with no checkout of tinsel and no registry.
const CORE_FILES: &[(&str, &str)] = &embed! {
    "lib.rs"
    "day/mod.rs" "day/answer.rs" "day/calls.rs" "day/error.rs" "day/input.rs"
    "day/normalise.rs" "day/part.rs" "day/place.rs" "day/rivals.rs"
    "kit/mod.rs" "kit/grid.rs" "kit/numbers.rs" "kit/point.rs"
    "platform/mod.rs" "platform/unix.rs" "platform/windows.rs"
    "protocol/mod.rs" "protocol/wire.rs"
    "worker/mod.rs" "worker/alone.rs" "worker/handover.rs" "worker/heap.rs" "worker/panics.rs"
    "worker/phases.rs" "worker/registry.rs" "worker/serve.rs" "worker/solutions.rs"
    "worker/timing.rs"
};

/// The content of each file of a copy in `core`.
fn expected_files(core: &Path) -> BTreeMap<PathBuf, String> {
    let manifest =
        include_str!("../../../../templates/project/core.toml").replace("{{version}}", VERSION);
    let package_files = [
        ("Cargo.toml", manifest.as_str()),
        ("LICENSE-MIT", include_str!("../../../../LICENSE-MIT")),
        ("rustfmt.toml", "disable_all_formatting = true\n"),
    ];
    let mut expected = BTreeMap::new();
    for (path, text) in CORE_FILES.iter().chain(&package_files) {
        let without_tests = text.split("\n#[cfg(test)]").next().unwrap_or(text);
        expected.insert(core.join(path), without_tests.to_owned());
    }
    expected
}

fn has_content(path: &Path, text: &str) -> bool {
    files::read_text(path).ok().flatten().is_some_and(|old| old.lines().eq(text.lines()))
}

/// Makes the copy in `root` match this tinsel's library.
pub fn write_copy(root: &Path) -> Result<()> {
    let core = root.join(CORE);
    let expected = expected_files(&core);
    for path in files::files_in(&core.join("src")) {
        if !expected.contains_key(&path) {
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", shown(&path)))?;
            let _ = fs::remove_dir(path.with_file_name(""));
        }
    }
    // The manifest has the version, and comes last so that an interrupted update is repeated.
    for (path, text) in expected.iter().rev() {
        // A file that is written again would be compiled again.
        if !has_content(path, text) {
            files::write(path, text)?;
        }
    }
    Ok(())
}

/// Updates the project's copy if an older tinsel wrote it, and returns where that was saved.
pub fn refresh_copy(root: &Path) -> Result<Option<PathBuf>> {
    // The projects in a workspace share the copy of one of them.
    let manifest = manifest_in(root).unwrap_or_default();
    let declared = item_at(&manifest, &["dependencies", "tinsel", "path"]).and_then(Item::as_str);
    let core = without_dots(&root.join(declared.unwrap_or(CORE)));
    match core.ancestors().nth(2) {
        Some(owner) if core.ends_with(CORE) && is_outdated(&core)? => update_copy(owner),
        _ => Ok(None),
    }
}

/// Fails if the copy is newer than this command.
fn is_outdated(core: &Path) -> Result<bool> {
    let Some(version) = version_of(core) else { return Ok(false) };
    ensure!(
        numbers_in(&version) <= numbers_in(VERSION),
        "this project has version {version} of tinsel's library, and this command is only \
         {VERSION}; update the command with `cargo install --force --git URL tinsel`"
    );
    Ok(numbers_in(&version) < numbers_in(VERSION))
}

/// Updates a project's copy, but never to an older version.
///
/// Returns where the previous copy was saved, or `None` if it was up to date.
pub fn update_copy(root: &Path) -> Result<Option<PathBuf>> {
    let core = root.join(CORE);
    is_outdated(&core)?;
    // `cargo test` starts a command for each day at once.
    let _lock = files::lock(&root.join(BACKUP).join("lock"))?;
    let (expected, actual) = (expected_files(&core), files::files_in(&core));
    let is_obsolete =
        |path: &PathBuf| path.starts_with(core.join("src")) && !expected.contains_key(path);
    if expected.iter().all(|(path, text)| has_content(path, text))
        && !actual.iter().any(is_obsolete)
    {
        return Ok(None);
    }

    // An earlier backup may hold edits too.
    let mut backups = (1..).map(|number| root.join(BACKUP).join(number.to_string()));
    let backup = backups.find(|path| !path.exists()).expect("the numbers never end");
    for path in actual {
        let content = fs::read(&path).with_context(|| format!("cannot read {}", shown(&path)))?;
        files::write(&backup.join(path.strip_prefix(&core)?), content)?;
    }
    write_copy(root)?;
    Ok(Some(backup))
}

fn version_of(package: &Path) -> Option<String> {
    Some(item_at(&manifest_in(package)?, &["package", "version"])?.as_str()?.to_owned())
}

fn numbers_in(version: &str) -> Vec<u64> {
    version.split(['.', '-', '+']).take(3).flat_map(str::parse).collect()
}

/// The copy of the library that a project in the workspace has already, if any project has one.
pub fn copy_in(workspace: &Path) -> Option<PathBuf> {
    let mut dirs = vec![workspace.to_owned()];
    dirs.extend(files::walk(workspace, DEEPEST_PROJECT, Path::is_dir));
    for dir in dirs {
        let core = dir.join(CORE);
        if core.is_dir() {
            return Some(core);
        }
    }
    None
}
