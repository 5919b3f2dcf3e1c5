//! Reads somebody's repository of solutions, and plans their move into a tinsel project.
//!
//! 1. [`Repository::read`] lists the files. `path_info.rs` reads a year, a day and a part from each
//!    path, and `syntax/` turns a file into lexemes and items.
//! 2. [`Repository::days`] finds the function for each part. `day/supply.rs` follows its argument
//!    back through the day's own callers to the input, and `day/shown.rs` its result on to the
//!    print. Both object to every step that a wrapper would not take.
//! 3. A [`Planner`] lists the files that a project needs for a day. `glue.rs` turns off what tied
//!    it to its old runner, and `follow.rs` follows its paths to the modules and crates that
//!    `helpers.rs` and `libraries.rs` plan.
//! 4. An [`Adoption`] writes the plan into a project. Nothing else here writes a file.

mod adoption;
mod day;
mod dependency;
mod follow;
mod glue;
mod helpers;
mod includes;
mod libraries;
mod package;
mod places;
mod planner;
mod syntax;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use toml_edit::Document;

use crate::base::files;
use crate::base::files::shown;
use crate::cargo::CargoContext;
use crate::git::is_ignored;
use crate::puzzle::path_info;
use crate::puzzle::path_info::PathInfo;
use crate::settings::holds_a_token;
use package::ForeignPackage;
use syntax::RustFile;

pub use adoption::Adoption;
pub use day::{FoundDay, FoundDays, LeftDay};
pub use planner::{MovePlan, Planner};

const DEEPEST: usize = 9;
const MOST_ENTRIES: usize = 250_000;

pub struct Repository {
    pub top: PathBuf,
    /// Every file but the hidden and the built ones, in sorted order.
    pub files: Vec<PathBuf>,
    /// The folder from which on the names in a path have a meaning.
    base: PathBuf,
    /// Where cargo is started, so that the repository's toolchain file and settings do not count.
    home: PathBuf,
    sources: RefCell<BTreeMap<PathBuf, Rc<RustFile>>>,
    packages: RefCell<BTreeMap<PathBuf, Rc<ForeignPackage>>>,
    /// The files in each crate's root folder that belong to no day.
    helpers: RefCell<BTreeMap<PathBuf, Vec<Rc<RustFile>>>>,
}

impl Repository {
    /// `home` is the root of the user's own project.
    pub fn read(dir: &Path, home: &Path) -> Result<Self> {
        let top =
            dunce::canonicalize(dir).with_context(|| format!("cannot read {}", shown(dir)))?;
        ensure!(top.is_dir(), "{} is not a folder", shown(dir));
        let entries = Cell::new(0);
        let mut files = files::walk(&top, DEEPEST, |path| {
            entries.set(entries.get() + 1);
            entries.get() <= MOST_ENTRIES && !is_built(path)
        });
        ensure!(
            entries.get() <= MOST_ENTRIES,
            "{} holds more than {MOST_ENTRIES} files; name the folder in it that has the puzzles",
            shown(dir)
        );
        // A broken link is taken along to be named. Reading a FIFO would wait for ever.
        files.retain(|path| path.is_file() || !path.exists());

        // A folder such as `inputs` belongs to the one around it. A year any further up may be
        // that of a backup.
        let project = top.ancestors().find(|dir| !path_info::is_part_of_a_layout(dir));
        let base = project.and_then(Path::parent).unwrap_or(Path::new("")).to_owned();
        let (sources, packages, helpers) = Default::default();
        Ok(Self { top, files, base, home: home.to_owned(), sources, packages, helpers })
    }

    pub fn meaning(&self, path: &Path) -> PathInfo {
        PathInfo::of(path.strip_prefix(&self.base).unwrap_or(path))
    }

    /// A path as a message shows it, which is from the top of the repository.
    pub fn shown(&self, path: &Path) -> String {
        path.strip_prefix(&self.top).unwrap_or(path).display().to_string()
    }

    /// The line of a lexeme with its place, as a message shows it.
    fn quote(&self, source: &RustFile, lexeme: &syntax::Lexeme) -> String {
        let index = source.text[..lexeme.bytes.start].matches('\n').count();
        let line = source.text.lines().nth(index).unwrap_or_default().trim();
        format!("`{line:.120}` ({}:{})", self.shown(&source.path), index + 1)
    }

    /// The files in `folder`, at any depth.
    fn files_in(&self, dir: &Path) -> &[PathBuf] {
        let start = self.files.partition_point(|path| path.as_path() < dir);
        let length = self.files[start..].partition_point(|path| path.starts_with(dir));
        &self.files[start..start + length]
    }

    /// What git ignores may hold a token, and the project would commit its copy.
    fn ensure_may_be_copied(&self, path: &Path) -> Result<()> {
        let name = self.shown(path);
        let real = dunce::canonicalize(path).with_context(|| format!("cannot read {name}"))?;
        ensure!(real.starts_with(&self.base), "it needs {name}, which is outside the repository");
        // Where the whole folder is ignored, that is by a repository around it, and says nothing.
        let is_private = is_ignored(&real) && !is_ignored(&self.top);
        let is_hidden = real.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"."));
        ensure!(
            !is_private && !is_hidden,
            "it needs {name}, which is hidden or ignored by git, and may hold a secret"
        );
        let content = files::read_bytes(&real, files::TEXT_LIMIT)?.unwrap_or_default();
        ensure!(!holds_a_token(&content), "it needs {name}, which holds a session token");
        Ok(())
    }

    fn source(&self, path: &Path) -> Result<Rc<RustFile>> {
        if let Some(source) = self.sources.borrow().get(path) {
            return Ok(Rc::clone(source));
        }
        let source = Rc::new(RustFile::read(path, &self.shown(path))?);
        self.sources.borrow_mut().insert(path.to_owned(), Rc::clone(&source));
        Ok(source)
    }

    /// The package that a file belongs to. A file with no manifest above it gets a bare one.
    fn package_of(&self, path: &Path) -> Result<Rc<ForeignPackage>> {
        let mut dirs = path.ancestors().skip(1).take_while(|f| f.starts_with(&self.base));
        let dir = dirs.find(|dir| dir.join("Cargo.toml").is_file());
        self.package_in(dir.unwrap_or(&self.top))
    }

    fn package_in(&self, dir: &Path) -> Result<Rc<ForeignPackage>> {
        if let Some(package) = self.packages.borrow().get(dir) {
            return Ok(Rc::clone(package));
        }
        self.read_package(dir)
    }

    /// Asks cargo, and remembers all members of the package's workspace.
    fn read_package(&self, dir: &Path) -> Result<Rc<ForeignPackage>> {
        if !dir.join("Cargo.toml").is_file() {
            return Ok(Rc::new(ForeignPackage::without_manifest(dir)));
        }
        let metadata =
            CargoContext::of(&self.home).metadata(dir).context("cargo cannot read its manifest")?;
        let mut packages = self.packages.borrow_mut();
        for member in &metadata.packages {
            let package = ForeignPackage::of(member, &metadata.workspace_root);
            packages.insert(package.dir.clone(), Rc::new(package));
        }
        // The root of a workspace need not be a package.
        let package = match metadata.package_in(dir) {
            Some(member) => ForeignPackage::of(member, &metadata.workspace_root),
            None => ForeignPackage::without_manifest(dir),
        };
        let package = Rc::new(package);
        packages.insert(dir.to_owned(), Rc::clone(&package));
        Ok(package)
    }

    pub fn year_of(&self, path: &Path) -> Year {
        let by_path = self.meaning(path).year;
        let mut dirs = path.ancestors().skip(1).take_while(|f| f.starts_with(&self.base));
        let setting = dirs.find_map(|dir| Some((dir, template_year(dir)?)));
        // A year's own folder inside the project outranks the setting of the whole project.
        if let (Some(by_path), Some((dir, by_config))) = (by_path, setting)
            && by_path != by_config
            && self.meaning(&dir.join("file")).year == Some(by_path)
            && path_info::year_in(&self.shown(path.strip_prefix(dir).unwrap_or(path))).is_none()
        {
            return Year::Disputed { by_path, by_config };
        }
        let by_config = setting.map(|(_, year)| year);
        match by_path.or(by_config).or_else(|| self.year_of_package(path)) {
            Some(year) => Year::Known(year),
            None => Year::Unknown,
        }
    }

    /// The year in aoc-runner's `aoc_lib! { year = 2023 }`.
    fn year_of_package(&self, path: &Path) -> Option<u16> {
        let root = self.source(self.package_of(path).ok()?.library_root()?).ok()?;
        let call = root.items.iter().find(|item| item.calls_macro("aoc_lib"))?;
        root.lexemes_of(call).iter().find_map(|lexeme| path_info::year_in(&lexeme.text))
    }
}

/// Whether a folder holds what a tool has built or installed.
fn is_built(path: &Path) -> bool {
    ["target", "node_modules", "site-packages"].iter().any(|name| path.ends_with(name))
}

fn is_rust(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "rs")
}

#[derive(Clone, Copy)]
pub enum Year {
    Known(u16),
    Unknown,
    /// A template's folder and its `.cargo/config.toml` disagree.
    Disputed {
        by_path: u16,
        by_config: u16,
    },
}

impl Year {
    /// `given` is the year of the files that do not tell theirs.
    pub fn or(self, given: Option<u16>) -> Result<u16> {
        match self {
            Self::Known(year) => Ok(year),
            Self::Unknown => given.context("its year is unknown; give --year"),
            Self::Disputed { by_path, by_config } => bail!(
                "its path says {by_path} and its .cargo/config.toml says {by_config}; correct one"
            ),
        }
    }
}

/// fspoettel's template keeps its year in cargo's settings.
fn template_year(root: &Path) -> Option<u16> {
    let Ok(Some(text)) = files::read_text(&root.join(".cargo/config.toml")) else { return None };
    let config = Document::parse(text).ok()?;
    let year = config.get("env")?.get("AOC_YEAR")?;
    year.get("value").unwrap_or(year).as_str()?.parse().ok()
}
