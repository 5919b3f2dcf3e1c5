//! Scans `days/` for modules. A file's path determines which puzzle it solves.

use std::path::{Component, Path, PathBuf};

use crate::base::files::{self, shown};
use crate::puzzle::calendar::{FIRST_YEAR, MAX_DAYS};
use crate::puzzle::{Date, PuzzleId, is_module_name};

/// Limits the walk in case a symlink leads into a large tree.
const MAX_DEPTH: usize = 13;
/// The lines around the generated block of `days/main.rs`.
pub const MARKERS: [&str; 2] = ["// tinsel:begin", "// tinsel:end"];

pub struct Layout {
    pub main: PathBuf,
    /// Modules beside `main.rs`, such as `common`. They are part of every build.
    pub helpers: Vec<Module>,
    /// Modules in a year's directory or in `bonus`, sorted by path.
    pub modules: Vec<Module>,
    /// A warning for each file that looks like a module but was skipped.
    pub skipped: Vec<String>,
}

#[derive(PartialEq)]
pub struct Module {
    /// Its directory in `days/`, such as `y2022` or `bonus`. Empty if it is beside `main.rs`.
    pub group: String,
    pub name: String,
    /// `None` if the module is not a day.
    pub id: Option<PuzzleId>,
    /// The path without `.rs`, which is also the directory of its submodules.
    stem: PathBuf,
}

impl Layout {
    pub fn scan(root: &Path) -> Self {
        let days = root.join("days");
        let main = days.join("main.rs");
        let mut layout =
            Self { main, helpers: Vec::new(), modules: Vec::new(), skipped: Vec::new() };
        for (name, path) in files::list(&days) {
            let is_group = name == "bonus" || year_of(&name).is_some();
            if is_group && path.is_dir() {
                for (file, path) in files::list(&path) {
                    layout.add_entry(&name, &file, &path);
                }
            } else if name != "main.rs" {
                layout.add_entry("", &name, &path);
            }
        }
        layout
    }

    /// Adds a directory entry as a module, warns about it, or ignores it.
    fn add_entry(&mut self, group: &str, file: &str, path: &Path) {
        let (name, extension) = match file.rsplit_once('.') {
            Some((name, extension @ ("rs" | "toml"))) => (name, extension),
            _ if path.join("mod.rs").is_file() => (file, "rs"),
            _ => return,
        };
        let id = puzzle_of(group, name);
        if let Some(id) = &id
            && id.stem() != name
        {
            self.skip(path, &format!("name it {}.{extension}", id.stem()));
        } else if extension == "toml" {
            // An examples file is not a module, so only its name is checked.
        } else if id.is_none() && day_number_in(name).is_some() {
            self.skip(path, "a day's path must be days/yYYYY/dayNN.rs, with NN from 01 to 25");
        } else if !is_module_name(name) {
            self.skip(path, "its name must be a lower-case Rust module name");
        } else {
            let stem = path.with_file_name(name);
            self.add_module(Module { group: group.to_owned(), name: name.to_owned(), id, stem });
        }
    }

    fn skip(&mut self, path: &Path, reason: &str) {
        self.skipped.push(format!("{} is left out: {reason}", shown(path)));
    }

    fn add_module(&mut self, module: Module) {
        let list = if module.group.is_empty() { &mut self.helpers } else { &mut self.modules };
        // If both `x.rs` and `x/mod.rs` exist, let rustc report it.
        if !list.iter().any(|other| other.stem == module.stem) {
            list.push(module);
        }
    }

    pub fn shared_files(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for helper in &self.helpers {
            files.extend(helper.files());
        }
        files.push(self.main.clone());
        files
    }
}

fn year_of(dir_name: &str) -> Option<u16> {
    let year = dir_name.strip_prefix('y')?.parse().ok()?;
    if year >= FIRST_YEAR { Some(year) } else { None }
}

/// Parses the number from a day-like name, such as `day02`, `Day_2` or `2`.
fn day_number_in(name: &str) -> Option<u8> {
    name.to_lowercase().trim_start_matches("day").trim_start_matches(['_', '-']).parse().ok()
}

/// Returns the puzzle that a file is meant for, even if its name is not in the standard form.
fn puzzle_of(group: &str, name: &str) -> Option<PuzzleId> {
    if group == "bonus" {
        return Some(PuzzleId::Bonus(name.to_owned()));
    }
    let year = year_of(group)?;
    match day_number_in(name)? {
        day @ 1..=MAX_DAYS => Some(Date { year, day }.into()),
        _ => None,
    }
}

impl Module {
    /// Returns the value that selects this module in `--cfg only="…"`.
    pub fn key(&self) -> String {
        match &self.id {
            Some(id) => id.key(),
            None => format!("{}/{}", self.group, self.name),
        }
    }

    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        let own_file = self.stem.with_extension("rs");
        if own_file.is_file() {
            files.push(own_file);
        }
        files.extend(rust_files_under(&self.stem));
        files
    }

    /// Whether `file`, a path reported by rustc, belongs to this module.
    pub fn owns(&self, file: &str) -> bool {
        // A `#[path]` can pass through one module's directory and leave it again with `..`.
        let file = normalise_path(Path::new(file)).to_string_lossy().replace('\\', "/");
        let stem = format!("days/{}/{}", self.group, self.name);
        match file.split_once(&stem) {
            Some((_, rest)) => rest.starts_with(['.', '/']),
            None => false,
        }
    }
}

/// Resolves `.` and `..` lexically, without touching the file system.
pub fn normalise_path(path: &Path) -> PathBuf {
    let mut normalised = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normalised.file_name().is_some() => {
                normalised.pop();
            }
            _ => normalised.push(component),
        }
    }
    normalised
}

/// Whether a relative path stays strictly inside its base directory.
pub fn stays_inside(path: &Path) -> bool {
    matches!(normalise_path(path).components().next(), Some(Component::Normal(_)))
}

fn rust_files_under(dir: &Path) -> Vec<PathBuf> {
    let mut paths = files::walk(dir, MAX_DEPTH, |_| true);
    paths.retain(|path| path.extension().unwrap_or_default() == "rs");
    paths
}
