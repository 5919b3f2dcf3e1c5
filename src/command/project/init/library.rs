//! A project's own copy of the library, which the command carries inside itself.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::base::files;

/// Where a project keeps its copy of the library.
pub const CORE: &str = ".tinsel/core";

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

pub fn write_copy(root: &Path) -> Result<()> {
    let manifest = include_str!("../../../../templates/project/core.toml")
        .replace("{{version}}", env!("CARGO_PKG_VERSION"));
    let package_files = [
        ("Cargo.toml", manifest.as_str()),
        ("LICENSE-MIT", include_str!("../../../../LICENSE-MIT")),
        ("rustfmt.toml", "disable_all_formatting = true\n"),
    ];
    for (path, text) in CORE_FILES.iter().chain(&package_files) {
        let without_tests = text.split("\n#[cfg(test)]").next().unwrap_or(text);
        let path = root.join(CORE).join(path);
        // A file that is written again would be compiled again.
        if files::read_text(&path).ok().flatten().as_deref() != Some(without_tests) {
            files::write(&path, without_tests)?;
        }
    }
    Ok(())
}

/// The copy of the library that a project in the workspace has already, if any project has one.
pub fn copy_in(workspace: &Path) -> Option<PathBuf> {
    let mut folders = vec![workspace.to_owned()];
    folders.extend(files::walk(workspace, DEEPEST_PROJECT, Path::is_dir));
    for folder in folders {
        let core = folder.join(CORE);
        if core.is_dir() {
            return Some(core);
        }
    }
    None
}
