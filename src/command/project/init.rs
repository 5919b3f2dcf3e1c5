//! Makes a project of the user's own.

mod workflow;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use toml_edit::{Array, InlineTable};

use super::{Project, manifest_in, workspace_around};
use crate::base::files::{self, shown};
use crate::base::text::with_line_ends_of;
use crate::store;
use workflow::Workflow;

/// Where a project keeps its copy of the library.
const CORE: &str = ".tinsel/core";

/// Gives each file of the library with its path in a project's copy.
macro_rules! embed {
    ($($path:literal)*) => {
        [$((concat!("src/", $path), include_str!(concat!("../../library/", $path)))),*]
    };
}

/// The library's source, so that a project builds with no checkout of tinsel and no registry.
const CORE_FILES: &[(&str, &str)] = &embed! {
    "lib.rs"
    "day/mod.rs" "day/answer.rs" "day/calls.rs" "day/error.rs" "day/input.rs"
    "day/normalise.rs" "day/part.rs" "day/rivals.rs"
    "platform/mod.rs" "platform/unix.rs" "platform/windows.rs"
    "protocol/mod.rs" "protocol/wire.rs"
    "worker/mod.rs" "worker/alone.rs" "worker/handover.rs" "worker/heap.rs" "worker/panics.rs"
    "worker/phases.rs" "worker/registry.rs" "worker/serve.rs" "worker/solutions.rs"
    "worker/timing.rs"
};

const PROJECT_FILES: [(&str, &str); 7] = [
    ("Cargo.toml", include_str!("../../../templates/project/manifest.toml")),
    ("days/main.rs", include_str!("../../../templates/project/registry.txt")),
    (".tinsel/main.rs", include_str!("../../../templates/project/handover.txt")),
    (".gitignore", include_str!("../../../templates/project/gitignore")),
    ("README.md", include_str!("../../../templates/project/README.md")),
    (".env.example", include_str!("../../../.env.example")),
    ("inputs/.gitignore", store::GITIGNORE),
];

/// Where a project gets the library from.
pub enum Dependency {
    Copy,
    Git(String),
    Path(PathBuf),
}

pub enum Initialised {
    /// With the files that were there already, and the workspace's manifest if that was changed.
    Created { kept: Vec<&'static str>, joined: Option<PathBuf>, workflow: Workflow },
    /// It was a project already, and its copy of the library now matches this launcher.
    CoreUpdated,
}

pub fn init(folder: &Path, dependency: &Dependency) -> Result<Initialised> {
    if Project::at(folder).is_some() {
        let has_copy = folder.join(CORE).is_dir() && matches!(dependency, Dependency::Copy);
        ensure!(
            has_copy,
            "{} is a tinsel project already; its Cargo.toml says where tinsel comes from",
            shown(folder)
        );
        return write_core(folder).map(|()| Initialised::CoreUpdated);
    }
    for taken in ["Cargo.toml", "days/main.rs"].map(|path| folder.join(path)) {
        ensure!(
            !taken.exists(),
            "{} exists; choose another folder, which may lie inside this one",
            shown(&taken)
        );
    }
    let declaration = declaration(dependency)?;
    std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", shown(folder)))?;
    let root = folder.canonicalize()?;
    if matches!(dependency, Dependency::Copy) {
        if let Some(core) = workspace_around(&root).and_then(|workspace| core_under(workspace, 3)) {
            bail!("a workspace has room for one copy of the library; add --path {}", shown(&core));
        }
        write_core(&root)?;
    }
    let mut kept = Vec::new();
    for (path, template) in PROJECT_FILES {
        let text = (template.replace("{{name}}", &package_name(&root)))
            .replace("{{dependency}}", &declaration);
        if !files::write_new(&root.join(path), text)? {
            kept.push(path);
        }
    }
    let joined = join_workspace(&root)?;
    Ok(Initialised::Created { kept, joined, workflow: workflow::write(&root, dependency)? })
}

fn declaration(dependency: &Dependency) -> Result<String> {
    let (key, place) = match dependency {
        Dependency::Copy => return Ok(format!("{{ path = {CORE:?} }}")),
        Dependency::Git(url) => ("git", url.clone()),
        Dependency::Path(path) => {
            ensure!(
                path.join("src/library/lib.rs").is_file() || path.join("src/lib.rs").is_file(),
                "{} is not a checkout of tinsel",
                shown(path)
            );
            ("path", std::path::absolute(path)?.display().to_string())
        }
    };
    let mut table = InlineTable::from_iter([(key, place)]);
    table.insert("default-features", false.into());
    Ok(table.to_string())
}

fn write_core(root: &Path) -> Result<()> {
    let manifest = include_str!("../../../templates/project/core.toml")
        .replace("{{version}}", env!("CARGO_PKG_VERSION"));
    let own = [
        ("Cargo.toml", manifest.as_str()),
        ("LICENSE-MIT", include_str!("../../../LICENSE-MIT")),
        ("rustfmt.toml", "disable_all_formatting = true\n"),
    ];
    for (path, text) in CORE_FILES.iter().chain(&own) {
        let without_tests = text.split("\n#[cfg(test)]").next().unwrap_or(text);
        files::write(&root.join(CORE).join(path), without_tests)?;
    }
    Ok(())
}

/// Another project's copy of the library, at most `depth` folders down.
fn core_under(folder: &Path, depth: usize) -> Option<PathBuf> {
    let below = || files::list(folder).iter().find_map(|(_, path)| core_under(path, depth - 1));
    Some(folder.join(CORE)).filter(|core| core.is_dir()).or_else(|| (depth > 0).then(below)?)
}

/// The ASCII words of a text, in lower case and joined by hyphens.
fn words_of(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}

fn package_name(root: &Path) -> String {
    let name = words_of(&root.file_name().unwrap_or_default().to_string_lossy());
    let is_reserved = ["tinsel", super::WORKER, "build", "deps", "examples", "incremental", "test"]
        .contains(&&*name);
    if name.starts_with(char::is_alphabetic) && !is_reserved {
        name
    } else {
        format!("aoc-{name}").trim_end_matches('-').to_owned()
    }
}

/// Adds the project to the workspace that it lies in, as `cargo new` does.
fn join_workspace(root: &Path) -> Result<Option<PathBuf>> {
    let Some(workspace) = workspace_around(root) else { return Ok(None) };
    let path = workspace.join("Cargo.toml");
    let mut manifest =
        manifest_in(workspace).with_context(|| format!("cannot read {}", shown(&path)))?;
    let member = root.strip_prefix(workspace)?.to_string_lossy().replace('\\', "/");
    let covers = |pattern: &str| match pattern.trim_end_matches('/').split_once('*') {
        Some((start, end)) => member
            .strip_prefix(start)
            .is_some_and(|rest| rest.ends_with(end) && !rest.contains('/')),
        None => pattern.trim_end_matches('/') == member,
    };
    let lists = ["members", "exclude"]
        .map(|list| manifest["workspace"].get(list).and_then(|list| list.as_array()));
    if lists.into_iter().flatten().flatten().filter_map(|pattern| pattern.as_str()).any(covers) {
        return Ok(None);
    }
    let members = manifest["workspace"]["members"].or_insert(Array::new().into());
    members.as_array_mut().context("the workspace's members are not a list")?.push(member);
    let original = files::read_text(&path)?.unwrap_or_default();
    files::write(&path, with_line_ends_of(&original, manifest.to_string().replace("\r\n", "\n")))?;
    Ok(Some(path))
}
