//! What lies in `days/`. A file's path is its identity.

use std::path::{Component, Path, PathBuf};

use crate::base::files::{self, shown};
use crate::puzzle::calendar::{FIRST_YEAR, MOST_DAYS};
use crate::puzzle::{Date, PuzzleId, is_module_name};

/// Ends a walk through a link that leads into some large tree.
const DEEPEST: usize = 13;
/// The lines around the block of `days/main.rs` that tinsel writes.
pub const MARKERS: [&str; 2] = ["// tinsel:begin", "// tinsel:end"];

pub struct Layout {
    pub main: PathBuf,
    /// Modules beside `main.rs`, such as `common`. They are part of every build.
    pub helpers: Vec<Module>,
    /// Modules in a year's folder or in `bonus`, in the order of their paths.
    pub modules: Vec<Module>,
    /// A sentence for each file that looks like a module and is left out, with the reason.
    pub strays: Vec<String>,
}

#[derive(PartialEq)]
pub struct Module {
    /// The folder in `days/`. It is empty for a helper beside `main.rs`.
    pub group: String,
    pub name: String,
    /// The puzzle that the module solves. It is `None` for a helper.
    pub id: Option<PuzzleId>,
    /// Its path without `.rs`, which is also the folder of its submodules.
    stem: PathBuf,
}

impl Layout {
    pub fn scan(root: &Path) -> Self {
        let days = root.join("days");
        let main = days.join("main.rs");
        let mut layout =
            Self { main, helpers: Vec::new(), modules: Vec::new(), strays: Vec::new() };
        for (name, path) in files::list(&days) {
            let is_group = name == "bonus" || year_of(&name).is_some();
            if is_group && path.is_dir() {
                for (file, path) in files::list(&path) {
                    layout.add(&name, &file, &path);
                }
            } else if name != "main.rs" {
                layout.add("", &name, &path);
            }
        }
        layout
    }

    /// Takes in one entry of a folder: as a module, as a stray, or not at all.
    fn add(&mut self, group: &str, file: &str, path: &Path) {
        let (name, extension) = match file.rsplit_once('.') {
            Some((name, extension @ ("rs" | "toml"))) => (name, extension),
            _ if path.join("mod.rs").is_file() => (file, "rs"),
            _ => return,
        };
        let id = puzzle_of(group, name);
        if let Some(id) = &id
            && id.stem() != name
        {
            self.add_stray(path, &format!("name it {}.{extension}", id.stem()));
        } else if extension == "toml" {
            // An examples file is no module, so only its name had to be checked.
        } else if id.is_none() && day_number_in(name).is_some() {
            self.add_stray(path, "a day is days/yYYYY/dayNN.rs, with NN from 01 to 25");
        } else if !is_module_name(name) {
            self.add_stray(path, "its name is not a module's, in lower case");
        } else {
            let stem = path.with_file_name(name);
            self.add_module(Module { group: group.to_owned(), name: name.to_owned(), id, stem });
        }
    }

    fn add_stray(&mut self, path: &Path, reason: &str) {
        self.strays.push(format!("{} is left out: {reason}", shown(path)));
    }

    fn add_module(&mut self, module: Module) {
        let list = if module.group.is_empty() { &mut self.helpers } else { &mut self.modules };
        // With both `x.rs` and `x/mod.rs`, the compiler has the better message.
        if !list.iter().any(|other| other.stem == module.stem) {
            list.push(module);
        }
    }

    /// The files that are part of every build.
    pub fn shared_files(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for helper in &self.helpers {
            files.extend(helper.files());
        }
        files.push(self.main.clone());
        files
    }
}

/// The year of a folder such as `y2022`.
fn year_of(group: &str) -> Option<u16> {
    let year = group.strip_prefix('y')?.parse().ok()?;
    if year >= FIRST_YEAR { Some(year) } else { None }
}

/// The number in a name that is meant for a day, such as `day02`, `Day_2` or `2`.
fn day_number_in(name: &str) -> Option<u8> {
    name.to_lowercase().trim_start_matches("day").trim_start_matches(['_', '-']).parse().ok()
}

/// The puzzle that a file of this name in this folder is meant for, even if the name is misspelt.
fn puzzle_of(group: &str, name: &str) -> Option<PuzzleId> {
    if group == "bonus" {
        return Some(PuzzleId::Bonus(name.to_owned()));
    }
    let year = year_of(group)?;
    match day_number_in(name)? {
        day @ 1..=MOST_DAYS => Some(Date { year, day }.into()),
        _ => None,
    }
}

impl Module {
    /// What selects it in `--cfg only="…"`.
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
        files.extend(files_under(&self.stem));
        files
    }

    /// Whether a file, named as the compiler names it, belongs to this module.
    pub fn owns(&self, file: &str) -> bool {
        // A `#[path]` can lead through one module's folder to a file that is not in it.
        let file = without_dots(Path::new(file)).to_string_lossy().replace('\\', "/");
        let stem = format!("days/{}/{}", self.group, self.name);
        match file.split_once(&stem) {
            Some((_, rest)) => rest.starts_with(['.', '/']),
            None => false,
        }
    }
}

/// Takes each `..` out of a path with the name before it, without looking at the disk.
pub fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => {
                plain.pop();
            }
            _ => plain.push(component),
        }
    }
    plain
}

/// Whether a path leads to something below the folder that it starts from.
pub fn stays_inside(path: &Path) -> bool {
    matches!(without_dots(path).components().next(), Some(Component::Normal(_)))
}

/// The Rust files in a folder, at any depth.
fn files_under(dir: &Path) -> Vec<PathBuf> {
    let mut paths = files::walk(dir, DEEPEST, |_| true);
    paths.retain(|path| path.extension().unwrap_or_default() == "rs");
    paths
}
