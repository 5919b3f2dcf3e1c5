//! Finds the days in a repository of Rust solutions and converts them for a tinsel project.
//!
//! 1. [`Repository::read`] lists the files. [`PathInfo`] extracts the year, day and part from each
//!    path, and `syntax/` parses a file into lexemes and items.
//! 2. [`Repository::days`] finds the function for each part, which a generated `impl Day` will
//!    call. A day has a *doubt* if its original callers do more than read, parse and print.
//! 3. A [`Planner`] lists the files and crates that a project needs for a day, and disables the
//!    code that is tied to the old runner.
//! 4. [`ProjectChanges`] writes the plan into a project. Nothing else here writes a file.

mod changes;
mod day;
mod dependency;
mod glue;
mod helpers;
mod includes;
mod libraries;
mod macros;
mod naming;
mod package;
mod planner;
mod references;
mod syntax;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use toml_edit::Document;

use crate::base::files::{self, shown};
use crate::cargo::CargoContext;
use crate::git::is_ignored;
use crate::puzzle::path_info::{self, PathInfo};
use crate::settings::contains_session_token;
use package::ForeignPackage;
use syntax::RustFile;

pub use changes::ProjectChanges;
pub use day::{FoundDay, FoundDays, SkippedDay};
pub use planner::{MovePlan, Planner};

const MAX_DEPTH: usize = 9;
const MAX_ENTRIES: usize = 250_000;
const INCLUDE_LIMIT: u64 = 256 * files::MIB;

pub struct Repository {
    /// The directory that the user named.
    pub root: PathBuf,
    /// All files except hidden ones and build output, sorted.
    pub files: Vec<PathBuf>,
    /// Only path components below this directory are searched for a year, day or part.
    search_root: PathBuf,
    /// Cargo runs here, so that it ignores the repository's toolchain file and configuration.
    cargo_dir: PathBuf,
    sources: RefCell<BTreeMap<PathBuf, Rc<RustFile>>>,
    packages: RefCell<BTreeMap<PathBuf, Rc<ForeignPackage>>>,
    /// The files that belong to no day, keyed by their crate's source directory.
    helpers: RefCell<BTreeMap<PathBuf, Vec<Rc<RustFile>>>>,
}

impl Repository {
    pub fn read(dir: &Path, own_project_root: &Path) -> Result<Self> {
        let root =
            dunce::canonicalize(dir).with_context(|| format!("cannot read {}", shown(dir)))?;
        ensure!(root.is_dir(), "{} is not a folder", shown(dir));
        let entry_count = Cell::new(0);
        let mut files = files::walk(&root, MAX_DEPTH, |path| {
            entry_count.set(entry_count.get() + 1);
            entry_count.get() <= MAX_ENTRIES && !is_build_output(path)
        });
        ensure!(
            entry_count.get() <= MAX_ENTRIES,
            "{} has more than {MAX_ENTRIES} files; pass the subfolder that contains the puzzles",
            shown(dir)
        );
        // Keep broken links so they can be reported. Drop FIFOs, which would block when read.
        files.retain(|path| path.is_file() || !path.exists());

        // Treat a directory such as `inputs` as part of its parent. Directories further up are
        // ignored, because a year in their names could be the date of a backup.
        let repository_dir = root.ancestors().find(|dir| !path_info::is_layout_dir(dir));
        let search_root = repository_dir.and_then(Path::parent).unwrap_or(Path::new("")).to_owned();
        let cargo_dir = own_project_root.to_owned();
        let (sources, packages, helpers) = Default::default();
        Ok(Self { root, files, search_root, cargo_dir, sources, packages, helpers })
    }

    pub fn path_info(&self, path: &Path) -> PathInfo {
        PathInfo::of(path.strip_prefix(&self.search_root).unwrap_or(path))
    }

    pub fn shown(&self, path: &Path) -> String {
        path.strip_prefix(&self.root).unwrap_or(path).display().to_string()
    }

    /// Formats the source line containing `lexeme`, with its file name and line number.
    fn quote(&self, source: &RustFile, lexeme: &syntax::Lexeme) -> String {
        let index = source.text[..lexeme.bytes.start].matches('\n').count();
        let line = source.text.lines().nth(index).unwrap_or_default().trim();
        format!("`{line:.120}` ({}:{})", self.shown(&source.path), index + 1)
    }

    fn dirs_above<'a>(&self, path: &'a Path) -> impl Iterator<Item = &'a Path> {
        path.ancestors().skip(1).take_while(|dir| dir.starts_with(&self.search_root))
    }

    fn files_in(&self, dir: &Path) -> &[PathBuf] {
        let start = self.files.partition_point(|path| path.as_path() < dir);
        let length = self.files[start..].partition_point(|path| path.starts_with(dir));
        &self.files[start..start + length]
    }

    /// Rejects files that may contain a secret, because the copy would be committed.
    fn ensure_safe_to_copy(&self, path: &Path) -> Result<()> {
        let name = self.shown(path);
        let real = dunce::canonicalize(path).with_context(|| format!("cannot read {name}"))?;
        ensure!(
            real.starts_with(&self.search_root),
            "it needs {name}, which is outside the repository"
        );
        // If the root itself is ignored, the rule comes from an enclosing repository and says
        // nothing about this file.
        let is_private = is_ignored(&real) && !is_ignored(&self.root);
        let is_hidden =
            real.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        ensure!(
            !is_private && !is_hidden,
            "it needs {name}, which is hidden or ignored by git, and may contain a secret"
        );
        let content = files::read_bytes(&real, files::TEXT_LIMIT)?.unwrap_or_default();
        ensure!(
            !contains_session_token(&content),
            "it needs {name}, which contains a session token"
        );
        Ok(())
    }

    /// Reads a file that code includes, unless it looks like a puzzle input.
    fn read_included(&self, path: &Path) -> Result<Vec<u8>> {
        let name = self.shown(path);
        let info = self.path_info(path);
        let is_named_as_input =
            path_info::words_of(&name).iter().any(|word| word.starts_with("input"))
                || (info.day.is_some() && info.unrecognised_words.is_empty() && !is_rust(path));
        ensure!(!is_named_as_input, "it includes {name}, which may be its author's input");
        self.ensure_safe_to_copy(path)?;
        files::read_bytes(path, INCLUDE_LIMIT)?.with_context(|| format!("{name} does not exist"))
    }

    fn source(&self, path: &Path) -> Result<Rc<RustFile>> {
        if let Some(source) = self.sources.borrow().get(path) {
            return Ok(Rc::clone(source));
        }
        let source = Rc::new(RustFile::read(path, &self.shown(path))?);
        self.sources.borrow_mut().insert(path.to_owned(), Rc::clone(&source));
        Ok(source)
    }

    /// Returns the package containing `path`, or a default one if there is no manifest.
    fn package_of(&self, path: &Path) -> Result<Rc<ForeignPackage>> {
        let dir = self.dirs_above(path).find(|dir| dir.join("Cargo.toml").is_file());
        self.package_in(dir.unwrap_or(&self.root))
    }

    fn package_in(&self, dir: &Path) -> Result<Rc<ForeignPackage>> {
        if let Some(package) = self.packages.borrow().get(dir) {
            return Ok(Rc::clone(package));
        }
        self.read_package(dir)
    }

    /// Runs `cargo metadata` and caches every member of the package's workspace.
    fn read_package(&self, dir: &Path) -> Result<Rc<ForeignPackage>> {
        if !dir.join("Cargo.toml").is_file() {
            return Ok(Rc::new(ForeignPackage::without_manifest(dir)));
        }
        let metadata = CargoContext::of(&self.cargo_dir)
            .metadata(dir)
            .context("cargo cannot read its manifest")?;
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
        let by_path = self.path_info(path).year;
        let setting = self.dirs_above(path).find_map(|dir| Some((dir, template_year(dir)?)));
        // `dir` has a cargo config that sets `AOC_YEAR`. A year in its name, or a parent's, must
        // match that. A year below it overrides it. `path_info` needs a file, hence the dummy name.
        if let (Some(by_path), Some((dir, by_config))) = (by_path, setting)
            && by_path != by_config
            && self.path_info(&dir.join("file")).year == Some(by_path)
            && path_info::year_in(&self.shown(path.strip_prefix(dir).unwrap_or(path))).is_none()
        {
            return Year::Conflicting { by_path, by_config };
        }
        let by_config = setting.map(|(_, year)| year);
        let year = by_path.or(by_config).or_else(|| self.year_in_aoc_lib(path));
        year.map_or(Year::Unknown, Year::Known)
    }

    /// Reads the year from aoc-runner's `aoc_lib! { year = 2023 }`.
    fn year_in_aoc_lib(&self, path: &Path) -> Option<u16> {
        let root = self.source(self.package_of(path).ok()?.library_root()?).ok()?;
        let call = root.items.iter().find(|item| item.calls_macro("aoc_lib"))?;
        root.lexemes_of(call).iter().find_map(|lexeme| path_info::year_in(&lexeme.text))
    }
}

fn is_build_output(path: &Path) -> bool {
    ["target", "node_modules", "site-packages"].iter().any(|name| path.ends_with(name))
}

fn is_rust(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "rs")
}

#[derive(Clone, Copy)]
pub enum Year {
    Known(u16),
    Unknown,
    /// The path and the template's `.cargo/config.toml` disagree.
    Conflicting {
        by_path: u16,
        by_config: u16,
    },
}

impl Year {
    pub fn or(self, fallback: Option<u16>) -> Result<u16> {
        match self {
            Self::Known(year) => Ok(year),
            Self::Unknown => fallback.context("its year is unknown; pass --year"),
            Self::Conflicting { by_path, by_config } => bail!(
                "its path says {by_path} and its .cargo/config.toml says {by_config}; correct one"
            ),
        }
    }
}

/// fspoettel's template sets `AOC_YEAR` in `.cargo/config.toml`.
fn template_year(root: &Path) -> Option<u16> {
    let Ok(Some(text)) = files::read_text(&root.join(".cargo/config.toml")) else { return None };
    let config = Document::parse(text).ok()?;
    let year = config.get("env")?.get("AOC_YEAR")?;
    year.get("value").unwrap_or(year).as_str()?.parse().ok()
}
