//! A package in the repository that is being imported or raced, as reported by `cargo metadata`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::cargo::metadata::{self, Dependency, Target};

/// The oldest edition that compiles the `impl Day` which tinsel generates to call a day.
const MIN_EDITION: u16 = 2018;
const DEFAULT_EDITION: u16 = 2021;
const LIBRARY_KINDS: [&str; 4] = ["lib", "rlib", "dylib", "proc-macro"];

#[derive(Default)]
pub struct ForeignPackage {
    pub dir: PathBuf,
    pub workspace: PathBuf,
    pub name: String,
    pub edition: u16,
    pub library: Option<Target>,
    pub build_script: Option<PathBuf>,
    pub dependencies: Vec<Dependency>,
    pub features: BTreeMap<String, Vec<String>>,
}

impl ForeignPackage {
    pub fn of(package: &metadata::Package, workspace: &Path) -> Self {
        let target = |kinds: &[&str]| {
            let mut targets = package.targets.iter();
            targets.find(|target| target.kind.iter().any(|kind| kinds.contains(&kind.as_str())))
        };
        Self {
            dir: package.manifest_path.parent().unwrap_or(workspace).to_owned(),
            workspace: workspace.to_owned(),
            name: package.name.clone(),
            edition: package.edition.parse().unwrap_or(DEFAULT_EDITION).max(MIN_EDITION),
            library: target(&LIBRARY_KINDS).cloned(),
            build_script: target(&["custom-build"]).map(|script| script.src_path.clone()),
            dependencies: package.dependencies.clone(),
            features: package.features.clone(),
        }
    }

    pub fn without_manifest(dir: &Path) -> Self {
        let (dir, workspace) = (dir.to_owned(), dir.to_owned());
        Self { dir, workspace, edition: DEFAULT_EDITION, ..Self::default() }
    }

    pub fn depends_on(&self, name: &str) -> bool {
        self.dependencies.iter().any(|dependency| dependency.name == name)
    }

    pub fn is_tinsel_project(&self) -> bool {
        let uses_tinsel = self.name == "tinsel" || self.depends_on("tinsel");
        uses_tinsel && self.dir.join("days/main.rs").is_file()
    }

    pub fn library_root(&self) -> Option<&Path> {
        Some(&self.library.as_ref()?.src_path)
    }

    pub fn library_name(&self) -> Option<&str> {
        Some(&self.library.as_ref()?.name)
    }

    /// Returns the directory that `crate::` refers to, for a day that is a module.
    pub fn root_dir(&self) -> PathBuf {
        let src_dir = self.dir.join("src");
        match self.library_root().and_then(Path::parent) {
            _ if self.is_tinsel_project() => self.dir.join("days"),
            Some(dir) => dir.to_owned(),
            None if src_dir.is_dir() => src_dir,
            None => self.dir.clone(),
        }
    }

    pub fn find_file(&self, name: &str) -> Option<PathBuf> {
        [self.dir.join(name), self.workspace.join(name)].into_iter().find(|path| path.is_file())
    }

    /// Returns everything a plain `cargo run` enables: features, `dep:name` and `name/feature`.
    pub fn enabled_features(&self) -> BTreeSet<&str> {
        let mut enabled = BTreeSet::new();
        let mut pending = vec!["default"];
        while let Some(name) = pending.pop() {
            if enabled.insert(name) {
                pending.extend(self.features.get(name).into_iter().flatten().map(String::as_str));
            }
        }
        enabled
    }

    /// Returns the dependencies available in a plain `cargo run` or `cargo test`.
    pub fn active_dependencies(&self) -> Vec<Dependency> {
        let enabled = self.enabled_features();
        let mut active = Vec::new();
        for mut dependency in self.dependencies.clone() {
            let name = dependency.key().to_owned();
            let mut is_enabled = !dependency.optional || enabled.contains(&*format!("dep:{name}"));
            // `rand/std` enables `rand` too. `rand?/std` applies only if something else enables it.
            for (crate_name, feature) in enabled.iter().filter_map(|entry| entry.split_once('/')) {
                is_enabled |= crate_name == name;
                if crate_name.trim_end_matches('?') == name {
                    dependency.features.push(feature.to_owned());
                }
            }
            if is_enabled && dependency.kind.as_deref() != Some("build") {
                active.push(Dependency { optional: false, ..dependency });
            }
        }
        active
    }
}
