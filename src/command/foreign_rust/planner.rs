//! What planning a move works on, and what it gives.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::package::ForeignPackage;
use super::syntax::RustFile;
use super::{FoundDays, Repository};
use crate::cargo::metadata::Dependency;
use crate::puzzle::PuzzleId;

#[derive(Clone, Default)]
pub struct MovePlan {
    pub days: BTreeSet<PuzzleId>,
    /// The new files, by their paths in the project.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// The crates that the project lacks, or has with too few features.
    pub dependencies: Vec<Dependency>,
    /// The first day that needs each of them, by its name in the manifest.
    pub first_users: BTreeMap<String, PuzzleId>,
    /// Lines for `days/main.rs`, such as `#![feature(…)]`.
    pub root_lines: BTreeSet<String>,
    /// The newest edition among the days.
    pub edition: u16,
    /// The `Cargo.lock` and the toolchain file of the first day that has them.
    pub lock_file: Option<PathBuf>,
    pub toolchain_file: Option<PathBuf>,
    /// The files that hold a part of an old parent module, each with the names that it is for.
    /// Only these can grow in a later import.
    pub excerpts: BTreeMap<PathBuf, BTreeSet<String>>,
    /// The new place of each helper and library, by its old one.
    pub(super) places: BTreeMap<PathBuf, PathBuf>,
}

pub struct Planner<'a> {
    pub(super) repository: &'a Repository,
    pub(super) days: &'a FoundDays,
    /// The project, whose names are taken.
    pub(super) project: Rc<ForeignPackage>,
    pub(super) plan: MovePlan,
    /// The days that planned code has named.
    pub(super) named_days: Vec<PuzzleId>,
}

/// A Rust file on its way into the project.
#[derive(Clone)]
pub(super) struct Move {
    pub source: Rc<RustFile>,
    pub package: Rc<ForeignPackage>,
    /// The names of its new module, from `days/` down.
    pub module: Vec<String>,
    /// The module that the root of its old crate has become, if that root moves as a whole.
    pub new_root: Option<Vec<String>>,
    /// The module that its package's library has become, if that moves as a whole.
    pub new_library: Option<Vec<String>>,
    /// Whether it loses its parent module, which changes what `super` means.
    pub is_uprooted: bool,
}

impl MovePlan {
    pub fn needs_nightly(&self) -> bool {
        self.root_lines.iter().any(|line| line.starts_with("#![feature"))
    }
}

/// The path in the project of the file for a module.
pub(super) fn file_of(module: &[String]) -> PathBuf {
    Path::new("days").join(module.iter().collect::<PathBuf>()).with_extension("rs")
}
