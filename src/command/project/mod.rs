//! A project of days: finding it, keeping its registry, building it and adding to it.

mod adopt;
mod blame;
mod builds;
mod cache;
mod cargo;
mod compile;
mod config;
mod corner;
mod dep_info;
mod environment;
mod fresh;
mod guest;
mod identifiers;
pub mod init;
mod inputs;
mod layout;
mod ledger;
mod messages;
mod profile;
mod program;
mod registry;
mod revision;
mod runner;
mod scaffold;
mod uses;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::Result;
use toml_edit::{DocumentMut, Item};

pub use adopt::Adoption;
use cargo::Surroundings;
pub use guest::Guest;
pub use inputs::{Contents, content_of};
use layout::Layout;
pub use profile::Profile;
pub use program::Program;
pub use revision::Revision;
pub use scaffold::Scaffold;

use crate::base::files;
use crate::cargo::metadata::Metadata;
use crate::puzzle::PuzzleId;

/// The binary that holds the days.
pub const WORKER: &str = "tinsel-days";

#[derive(Clone)]
pub struct Project {
    pub root: PathBuf,
    /// Whether this is tinsel's own package, where the launcher and the days share a manifest.
    is_tinsel: bool,
    surroundings: Surroundings,
    /// Every file that a build in this process has read. Clones share it, so a watcher
    /// sees it grow.
    files_read: Arc<Mutex<Contents>>,
}

impl Project {
    /// The project that `folder` lies in, if any.
    pub fn around(folder: &Path) -> Option<Self> {
        folder.ancestors().find_map(Self::at)
    }

    fn at(root: &Path) -> Option<Self> {
        if !root.join("days/main.rs").is_file() || !root.join("Cargo.toml").is_file() {
            return None;
        }
        Some(Self {
            root: root.to_owned(),
            is_tinsel: package_name_in(root).as_deref() == Some("tinsel"),
            surroundings: Surroundings::of(root),
            files_read: Arc::default(),
        })
    }

    fn metadata(&self) -> Result<Metadata> {
        Metadata::read(self.surroundings.cargo(), &self.root)
    }

    /// Whether it depends on the library of tinsel 0.1, as far as that shows without a build.
    fn has_first_library(&self) -> bool {
        let Ok(metadata) = self.metadata() else { return false };
        let Some(package) = metadata.package_in(&self.root) else { return false };
        let Some(library) = package.dependencies.iter().find(|it| it.name == "tinsel") else {
            return false;
        };
        if let Some(folder) = &library.path {
            return !folder.join("src/kit").is_dir() && !folder.join("src/library/kit").is_dir();
        }
        let lock = files::read_text(&metadata.workspace_root.join("Cargo.lock"));
        lock.ok()
            .flatten()
            .is_some_and(|it| it.replace('\r', "").contains("\"tinsel\"\nversion = \"0.1."))
    }

    /// The settings that a timed build inherits, which are those of the workspace.
    fn release_profile(&self) -> Option<Item> {
        let manifest = manifest_in(&self.metadata().ok()?.workspace_root)?;
        config::item_at(&manifest, &["profile", "release"]).cloned()
    }

    pub fn written(&self) -> Vec<PuzzleId> {
        let (written, _) = self.written_and_strays();
        written
    }

    /// A stray is a file in `days/` that looks like a day and is not registered, with the reason.
    pub fn written_and_strays(&self) -> (Vec<PuzzleId>, Vec<String>) {
        let Layout { modules, strays, .. } = Layout::scan(&self.root);
        let mut ids: Vec<_> = modules.into_iter().filter_map(|module| module.id).collect();
        ids.sort();
        (ids, strays)
    }

    /// The day whose code or examples changed last.
    pub fn last_edited(&self, eligible: impl Fn(&PuzzleId) -> bool) -> Option<PuzzleId> {
        let mut files = self.files_by_day();
        files.retain(|(id, _)| eligible(id));
        let (_, latest) = files.into_iter().map(|(id, path)| (files::modified(&path), id)).max()?;
        Some(latest)
    }

    /// The files of every day's own code and examples.
    pub fn files_of_days(&self) -> Vec<PathBuf> {
        self.files_by_day().into_iter().map(|(_, path)| path).collect()
    }

    pub fn day_with_file(&self, file: &Path) -> Option<PuzzleId> {
        self.files_by_day().into_iter().find(|(_, path)| path == file).map(|(id, _)| id)
    }

    fn files_by_day(&self) -> Vec<(PuzzleId, PathBuf)> {
        let mut files = Vec::new();
        for module in Layout::scan(&self.root).modules {
            let Some(id) = &module.id else { continue };
            for path in module.files().into_iter().chain([self.root.join(id.examples_path())]) {
                files.push((id.clone(), path));
            }
        }
        files
    }

    /// The files that the code of `ids` is made from, as far as that shows without a build.
    pub fn sources_of(&self, ids: &[PuzzleId]) -> Result<Vec<PathBuf>> {
        let layout = Layout::scan(&self.root);
        let modules = uses::Graph::new(&layout).needed_by(ids)?;
        let mut sources = layout.files_of(&modules);
        sources.extend(self.library_files());
        for folder in self.root.ancestors() {
            sources.push(folder.join("Cargo.toml"));
            sources.extend(config::file_of(folder));
        }
        Ok(sources)
    }

    /// The Rust files of the project's own library, if it has one.
    fn library_files(&self) -> Vec<PathBuf> {
        if self.is_tinsel { Vec::new() } else { layout::files_under(&self.root.join("src")) }
    }

    /// The files that the compiler has read for this process, as they were then.
    pub fn files_read(&self) -> Contents {
        self.files_read.lock().unwrap().clone()
    }

    fn note_files_read(&self, contents: &Contents) {
        self.files_read.lock().unwrap().extend(contents.clone());
    }
}

/// The `Cargo.toml` in a folder. If it cannot be read, that is for cargo to complain about.
fn manifest_in(folder: &Path) -> Option<DocumentMut> {
    let Ok(Some(text)) = files::read_text(&folder.join("Cargo.toml")) else { return None };
    text.parse().ok()
}

fn package_name_in(folder: &Path) -> Option<String> {
    let manifest = manifest_in(folder)?;
    let name = config::item_at(&manifest, &["package", "name"])?.as_str()?;
    Some(name.to_owned())
}
