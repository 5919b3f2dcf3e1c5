//! Reads somebody's repository of solutions, and plans their move into a tinsel project.
//!
//! [`Repository::read`] lists the files, [`Repository::days`] finds the functions of each day, and
//! a [`Planner`] works out the files that a project needs for them. Nothing here writes a file.

mod day;
mod follow;
mod glue;
mod helpers;
mod libraries;
mod package;
pub mod paths;
mod plan;
mod rust;
mod years;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};

pub use day::{Day, Days, Refusal};
pub use package::Dependency;
pub use plan::{Plan, Planner};
pub use years::Year;

use crate::base::files::{self, shown};
use package::Package;
use paths::Meaning;
use rust::{Aliases, Source};

const DEEPEST: usize = 9;
const MOST_ENTRIES: usize = 250_000;

pub struct Repository {
    pub top: PathBuf,
    /// Every file but the hidden and the built ones, in sorted order.
    pub files: Vec<PathBuf>,
    /// The folder from which on the names in a path have a meaning.
    base: PathBuf,
    sources: RefCell<BTreeMap<PathBuf, Rc<Source>>>,
    packages: RefCell<BTreeMap<PathBuf, Rc<Package>>>,
    /// The aliases of types that the helpers in a crate's root folder declare.
    aliases: RefCell<BTreeMap<PathBuf, Aliases>>,
}

impl Repository {
    pub fn read(folder: &Path) -> Result<Self> {
        let top = dunce::canonicalize(folder)
            .with_context(|| format!("cannot read {}", shown(folder)))?;
        ensure!(top.is_dir(), "{} is not a folder", shown(folder));
        let entries = Cell::new(0);
        let mut files = files::walk(&top, DEEPEST, |path| {
            entries.set(entries.get() + 1);
            entries.get() <= MOST_ENTRIES && !is_built(path)
        });
        ensure!(
            entries.get() <= MOST_ENTRIES,
            "{} holds more than {MOST_ENTRIES} files; name the folder in it that has the puzzles",
            shown(folder)
        );
        // A broken link is taken along to be named. Reading a FIFO would wait for ever.
        files.retain(|path| path.is_file() || !path.exists());

        // A folder such as `inputs` belongs to the one around it. A year any further up may be
        // that of a backup.
        let project = top.ancestors().find(|folder| !paths::is_part_of_a_layout(folder));
        let base = project.and_then(Path::parent).unwrap_or(Path::new("")).to_owned();
        let (sources, packages, aliases) = Default::default();
        Ok(Self { top, files, base, sources, packages, aliases })
    }

    pub fn meaning(&self, path: &Path) -> Meaning {
        Meaning::of(path.strip_prefix(&self.base).unwrap_or(path))
    }

    /// A path as a message shows it, which is from the top of the repository.
    pub fn shown(&self, path: &Path) -> String {
        path.strip_prefix(&self.top).unwrap_or(path).display().to_string()
    }

    /// The files in `folder`, at any depth.
    fn files_in(&self, folder: &Path) -> &[PathBuf] {
        let start = self.files.partition_point(|path| path.as_path() < folder);
        let length = self.files[start..].partition_point(|path| path.starts_with(folder));
        &self.files[start..start + length]
    }

    fn source(&self, path: &Path) -> Result<Rc<Source>> {
        if let Some(source) = self.sources.borrow().get(path) {
            return Ok(Rc::clone(source));
        }
        let source = Rc::new(Source::read(path, &self.shown(path))?);
        self.sources.borrow_mut().insert(path.to_owned(), Rc::clone(&source));
        Ok(source)
    }

    /// The package that a file belongs to. A file with no manifest above it gets a bare one.
    fn package_of(&self, path: &Path) -> Result<Rc<Package>> {
        let mut folders = path.ancestors().skip(1).take_while(|f| f.starts_with(&self.base));
        let folder = folders.find(|folder| folder.join("Cargo.toml").is_file());
        self.package_in(folder.unwrap_or(&self.top))
    }

    fn package_in(&self, folder: &Path) -> Result<Rc<Package>> {
        if let Some(package) = self.packages.borrow().get(folder) {
            return Ok(Rc::clone(package));
        }
        let package = Rc::new(Package::read(folder)?);
        self.packages.borrow_mut().insert(folder.to_owned(), Rc::clone(&package));
        Ok(package)
    }
}

/// Whether a folder holds what a tool has built or installed.
fn is_built(path: &Path) -> bool {
    ["target", "node_modules", "site-packages"].iter().any(|name| path.ends_with(name))
}

fn is_rust(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "rs")
}
