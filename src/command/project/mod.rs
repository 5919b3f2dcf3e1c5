//! Finds a project and its days, and generates the registry: the list of days in `days/main.rs`.

pub mod init;
pub mod layout;
mod scaffold;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use toml_edit::Item;

use crate::base::files::{self, FileFingerprints, shown};
use crate::base::lexer::words_in;
use crate::base::text::{one_line, replace_block};
use crate::cargo::metadata::Metadata;
use crate::cargo::{CargoContext, config};
use crate::examples::DaySettings;
use crate::git;
use crate::puzzle::PuzzleId;
use layout::{Layout, MARKERS, Module};

pub use scaffold::Scaffold;

#[derive(Clone)]
pub struct Project {
    pub root: PathBuf,
    /// Whether this is tinsel's own package, where the launcher and the days share a manifest.
    is_tinsel: bool,
    /// Whether this is an opponent in a race, whose compiler diagnostics are hidden.
    pub is_opponent_project: bool,
    /// Whether its days are somebody else's, and run in an empty directory.
    pub is_foreign: bool,
    pub context: CargoContext,
    /// Files read by this process's builds. Shared between clones, so the watcher sees updates.
    files_read: Arc<Mutex<FileFingerprints>>,
}

impl Project {
    /// Returns the project that contains `dir`, if any.
    pub fn around(dir: &Path) -> Option<Self> {
        dir.ancestors().find_map(Self::at)
    }

    pub fn at(root: &Path) -> Option<Self> {
        if !root.join("days/main.rs").is_file() || !root.join("Cargo.toml").is_file() {
            return None;
        }
        Some(Self {
            root: root.to_owned(),
            is_tinsel: config::is_tinsel(root),
            is_opponent_project: false,
            is_foreign: false,
            context: CargoContext::of(root),
            files_read: Arc::default(),
        })
    }

    pub fn metadata(&self) -> Result<Metadata> {
        self.context.metadata(&self.root)
    }

    /// Returns the workspace's `[profile.release]`, which timed builds inherit.
    pub fn release_profile(&self) -> Option<Item> {
        let manifest = config::manifest_in(&self.metadata().ok()?.workspace_root)?;
        config::item_at(&manifest, &["profile", "release"]).cloned()
    }

    pub fn author(&self) -> Option<String> {
        let name = one_line(&git::run(&self.root, &["config", "user.name"]).ok()?);
        if name.is_empty() { None } else { Some(name) }
    }

    pub fn settings_of(&self, id: &PuzzleId) -> DaySettings {
        DaySettings::read(&self.root.join(id.examples_path()))
    }

    /// Returns the path of a day's main source file, relative to the root.
    pub fn code_path(&self, id: &PuzzleId) -> String {
        let stem = format!("days/{}/{}", id.group(), id.stem());
        if self.root.join(&stem).join("mod.rs").is_file() { stem + "/mod.rs" } else { stem + ".rs" }
    }

    /// Returns the days that have a source file.
    pub fn written(&self) -> Vec<PuzzleId> {
        self.written_and_skipped().0
    }

    /// Returns the days, and a warning for each file in `days/` that was skipped.
    pub fn written_and_skipped(&self) -> (Vec<PuzzleId>, Vec<String>) {
        let Layout { modules, skipped, .. } = Layout::scan(&self.root);
        let mut ids: Vec<_> = modules.into_iter().filter_map(|module| module.id).collect();
        ids.sort();
        (ids, skipped)
    }

    /// Returns the day whose code or examples were modified most recently.
    pub fn last_edited(&self, eligible: impl Fn(&PuzzleId) -> bool) -> Option<PuzzleId> {
        let mut files = self.files_by_day();
        files.retain(|(id, _)| eligible(id));
        let (_, latest) = files.into_iter().map(|(id, path)| (files::modified(&path), id)).max()?;
        Some(latest)
    }

    pub fn files_by_day(&self) -> Vec<(PuzzleId, PathBuf)> {
        let mut files = Vec::new();
        for module in Layout::scan(&self.root).modules {
            let Some(id) = &module.id else { continue };
            for path in module.files().into_iter().chain([self.root.join(id.examples_path())]) {
                files.push((id.clone(), path));
            }
        }
        files
    }

    /// Returns the files that `ids` are known to depend on. A build may discover more.
    pub fn sources_of(&self, ids: &[PuzzleId]) -> Vec<PathBuf> {
        let layout = Layout::scan(&self.root);
        let mut sources = layout.shared_files();
        for module in &layout.modules {
            if module.id.as_ref().is_some_and(|id| ids.contains(id)) {
                sources.extend(module.files());
            }
        }
        for dir in self.root.ancestors() {
            sources.push(dir.join("Cargo.toml"));
            sources.extend(config::project_config_file(dir));
        }
        sources
    }

    /// Returns the files read by builds in this process, with their fingerprints at the time.
    pub fn files_read(&self) -> FileFingerprints {
        self.files_read.lock().unwrap().clone()
    }

    pub fn record_files_read(&self, contents: &FileFingerprints) {
        self.files_read.lock().unwrap().extend(contents.clone());
    }

    pub fn register(&self) -> Result<()> {
        self.update_registry(&Layout::scan(&self.root))?;
        Ok(())
    }

    /// Returns the new text of `days/main.rs`.
    pub fn update_registry(&self, layout: &Layout) -> Result<String> {
        let old = files::read_text(&layout.main)?.unwrap_or_default();
        let user_code = replace_block(&old, MARKERS, "").with_context(|| {
            format!("cannot update the list of days in {}", shown(&layout.main))
        })?;
        let new = replace_block(&old, MARKERS, &self.registry_block(layout, &user_code))?;
        if new != old {
            files::write(&layout.main, &new)?;
        }
        Ok(new)
    }

    /// Generates the marked block of `days/main.rs`. `user_code` is the rest of the file.
    /// The `mod` lines are outside the macro so that rustfmt and editors can follow them.
    fn registry_block(&self, layout: &Layout, user_code: &str) -> String {
        let user_words = words_in(user_code).unwrap_or_default();
        let mut declarations = String::new();
        for Module { name, .. } in &layout.helpers {
            let is_declared_by_user =
                user_words.windows(2).any(|pair| pair[0] == "mod" && pair[1] == *name);
            if !is_declared_by_user {
                declarations += &format!(
                    "#[cfg_attr(only, allow(unused_imports, unused_macros))]\nmod {name};\n\n"
                );
            }
        }
        let mut entries = String::new();
        for modules in layout.modules.chunk_by(|a, b| a.group == b.group) {
            let group = &modules[0].group;
            declarations += &format!("mod {group} {{\n");
            entries += &format!("    {group} {{\n");
            for module in modules {
                let key = module.key();
                let name = &module.name;
                declarations +=
                    &format!("    #[cfg(any(not(only), only = {key:?}))]\n    pub mod {name};\n");
                if let Some(id) = &module.id {
                    entries += &format!("        {key:?} => {name}::{},\n", id.struct_name());
                }
            }
            declarations += "}\n\n";
            entries += "    }\n";
        }
        if self.is_tinsel {
            entries += &self.bundle_block(layout);
        }
        let separator = if entries.is_empty() { "" } else { "\n" };
        format!("{declarations}tinsel::registry! {{{separator}{entries}}}\n")
    }

    /// Lists the examples and samples to embed in an installed worker, which has no checkout.
    fn bundle_block(&self, layout: &Layout) -> String {
        let mut lines = String::new();
        for module in &layout.modules {
            let Some(id) = &module.id else { continue };
            for path in [id.examples_path(), id.sample_path()] {
                if self.root.join(&path).is_file() {
                    lines += &format!("        {path:?},\n");
                }
            }
        }
        if lines.is_empty() { lines } else { format!("    @bundle {{\n{lines}    }}\n") }
    }
}
