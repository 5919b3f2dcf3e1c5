//! Creates a new project for `tinsel init`.

mod library;
mod workflow;
mod workspace;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use toml_edit::InlineTable;

use super::Project;
use crate::base::files::{self, shown};
use crate::base::text::with_line_ends_of;
use crate::cargo::WORKER;
use crate::store;
pub use library::{CORE, refresh_copy, write_library_copy};

/// Package names that cargo rejects or that clash with tinsel's own.
const RESERVED_NAMES: [&str; 7] =
    ["tinsel", WORKER, "build", "deps", "examples", "incremental", "test"];

/// The path and the template of each file of a new project.
pub const PROJECT_FILES: [(&str, &str); 8] = [
    ("Cargo.toml", include_str!("../../../../templates/project/manifest.toml")),
    ("days/main.rs", include_str!("../../../../templates/project/registry.txt")),
    (".tinsel/main.rs", include_str!("../../../../templates/project/handover.txt")),
    (".gitignore", include_str!("../../../../templates/project/gitignore")),
    ("README.md", include_str!("../../../../templates/project/README.md")),
    (".env.example", include_str!("../../../../.env.example")),
    ("inputs/.gitignore", store::GITIGNORE),
    LAUNCH_JSON,
];
const LAUNCH_JSON: (&str, &str) =
    (".vscode/launch.json", include_str!("../../../../templates/project/launch.json"));

pub enum LibrarySource {
    Copy,
    Git(String),
    Path(PathBuf),
}

pub enum Initialised {
    Created {
        /// Files that already existed and were left unchanged.
        kept: Vec<PathBuf>,
        /// The manifest of the workspace, if the project was added to its members.
        joined: Option<PathBuf>,
        /// The workflow, if it was written outside the project.
        outside_workflow: Option<PathBuf>,
    },
    /// The project already existed, and its copy of the library now matches this launcher.
    CoreUpdated {
        /// Where the previous copy was saved, if it differed.
        backup: Option<PathBuf>,
    },
}

pub fn init(dir: &Path, dependency: &LibrarySource) -> Result<Initialised> {
    if Project::at(dir).is_some() {
        let has_copy = dir.join(CORE).is_dir() && matches!(dependency, LibrarySource::Copy);
        ensure!(
            has_copy,
            "{} is already a tinsel project; to change the tinsel dependency, edit its Cargo.toml",
            shown(dir)
        );
        let backup = library::update_copy(dir)?;
        ignore_private_files(dir)?;
        files::write_new(&dir.join(LAUNCH_JSON.0), LAUNCH_JSON.1)?;
        return Ok(Initialised::CoreUpdated { backup });
    }
    for path in ["Cargo.toml", "days/main.rs"] {
        let existing = dir.join(path);
        ensure!(
            !existing.exists(),
            "{} exists; choose another folder, such as a subfolder of this one",
            shown(&existing)
        );
    }
    let declaration = dependency_value(dependency)?;
    let days = dir.join("days");
    std::fs::create_dir_all(&days).with_context(|| format!("cannot create {}", shown(&days)))?;
    let root = dunce::canonicalize(dir)?;
    let workspace = workspace::around(&root);
    if matches!(dependency, LibrarySource::Copy) {
        if let Some(workspace) = &workspace
            && let Some(core) = library::find_copy_in(workspace)
        {
            bail!("this workspace already has a copy of the library; add --path {}", shown(&core));
        }
        write_library_copy(&root)?;
    }
    let name = package_name(&root);
    let mut kept = Vec::new();
    for (path, template) in PROJECT_FILES {
        let text = template.replace("{{name}}", &name).replace("{{dependency}}", &declaration);
        if !files::write_new(&root.join(path), text)? && !path.ends_with(".gitignore") {
            kept.push(path.into());
        }
    }
    ignore_private_files(&root)?;
    let input_patterns: Vec<_> = store::GITIGNORE.lines().collect();
    add_ignore_patterns(&root.join("inputs/.gitignore"), &input_patterns)?;
    let joined = match &workspace {
        Some(workspace) => workspace::join(&root, workspace)?,
        None => None,
    };
    let (path, text) = workflow::path_and_text(&root, dependency)?;
    let mut outside_workflow = None;
    if !files::write_new(&path, text)? {
        kept.push(path);
    } else if !path.starts_with(&root) {
        outside_workflow = Some(path);
    }
    Ok(Initialised::Created { kept, joined, outside_workflow })
}

fn ignore_private_files(root: &Path) -> Result<()> {
    add_ignore_patterns(&root.join(".gitignore"), &["/target", ".env"])
}

/// Appends those of `patterns` that a `.gitignore` lacks. Like git, this accepts any encoding.
fn add_ignore_patterns(path: &Path, patterns: &[&str]) -> Result<()> {
    let bytes = files::read_bytes(path, files::TEXT_LIMIT)?.unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let old = text.trim_start_matches('\u{feff}');
    let mut added = String::new();
    for pattern in patterns {
        // A final slash matches only a directory, so `.env/` does not ignore the file.
        let is_listed = |line: &str| match line.trim_end().trim_start_matches('/') {
            "target/" => *pattern == "/target",
            line => line == pattern.trim_start_matches('/'),
        };
        if !old.lines().any(is_listed) {
            added += &format!("{pattern}\n");
        }
    }
    if added.is_empty() {
        return Ok(());
    }
    if !old.is_empty() && !old.ends_with('\n') {
        added.insert(0, '\n');
    }
    files::write(path, [&bytes, with_line_ends_of(old, added).as_bytes()].concat())
}

/// Returns the value of the `tinsel` dependency in the manifest.
fn dependency_value(dependency: &LibrarySource) -> Result<String> {
    let (key, location) = match dependency {
        LibrarySource::Copy => return Ok(format!("{{ path = {CORE:?} }}")),
        LibrarySource::Git(url) => ("git", url.clone()),
        LibrarySource::Path(path) => {
            ensure!(
                path.join("src/library/lib.rs").is_file() || path.join("src/lib.rs").is_file(),
                "{} is not a checkout of tinsel",
                shown(path)
            );
            ("path", std::path::absolute(path)?.display().to_string())
        }
    };
    let mut table = InlineTable::from_iter([(key, location)]);
    table.insert("default-features", false.into());
    Ok(table.to_string())
}

/// Joins the ASCII words of `text` with hyphens, in lower case.
fn slugify(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}

fn package_name(root: &Path) -> String {
    let name = slugify(&root.file_name().unwrap_or_default().to_string_lossy());
    if name.starts_with(char::is_alphabetic) && !RESERVED_NAMES.contains(&name.as_str()) {
        name
    } else {
        format!("aoc-{name}").trim_end_matches('-').to_owned()
    }
}
