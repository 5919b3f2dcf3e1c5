//! What lies in `days/`. A file's path is its identity.

use std::path::{Component, Path, PathBuf};

use crate::base::files::{list, shown};
use crate::puzzle::calendar::{FIRST_YEAR, MOST_DAYS};
use crate::puzzle::{Date, PuzzleId, is_module_name};

/// Ends a walk through links that lead in a circle.
const DEEPEST: usize = 12;
/// Around the block of `days/main.rs` that tinsel writes.
pub const MARKERS: [&str; 2] = ["// tinsel:begin", "// tinsel:end"];

pub struct Layout {
    pub main: PathBuf,
    /// Modules beside `main.rs`, such as `common`. They are part of every build.
    pub helpers: Vec<Module>,
    /// Modules in a year's folder or in `bonus`, in the order of their paths.
    pub modules: Vec<Module>,
    pub strays: Vec<String>,
}

pub struct Module {
    /// The folder in `days/`. Empty for a helper beside `main.rs`.
    pub group: String,
    pub name: String,
    /// `None` for a helper.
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
        for (name, path) in list(&days) {
            let year = name.strip_prefix('y').and_then(|year| year.parse().ok());
            if path.is_dir()
                && (name == "bonus" || year.is_some_and(|year: u16| year >= FIRST_YEAR))
            {
                list(&path)
                    .into_iter()
                    .for_each(|(file, path)| layout.add(&name, year, &file, &path));
            } else if name != "main.rs" {
                layout.add("", None, &name, &path);
            }
        }
        layout
    }

    fn add(&mut self, group: &str, year: Option<u16>, file: &str, path: &Path) {
        let (name, extension) = match file.rsplit_once('.') {
            Some((name, extension @ ("rs" | "toml"))) => (name, extension),
            _ if path.join("mod.rs").is_file() => (file, "rs"),
            _ => return,
        };
        let number = name
            .to_lowercase()
            .trim_start_matches("day")
            .trim_start_matches(['_', '-'])
            .parse()
            .ok();
        let id = match (year, number) {
            (Some(year), Some(day @ 1..=MOST_DAYS)) => Some(Date { year, day }.into()),
            _ => (group == "bonus").then(|| PuzzleId::Bonus(name.to_owned())),
        };
        let fault = match (&id, number) {
            (Some(id), _) if id.stem() != name => format!("name it {}.{extension}", id.stem()),
            _ if extension == "toml" => return,
            (None, Some(_)) => "a day is days/yYYYY/dayNN.rs, with NN from 01 to 25".to_owned(),
            _ if !is_module_name(name) => "its name is not a module's, in lower case".to_owned(),
            _ => {
                let list = if group.is_empty() { &mut self.helpers } else { &mut self.modules };
                // With both `x.rs` and `x/mod.rs`, the compiler has the better message.
                if !list.iter().any(|other| other.group == group && other.name == name) {
                    let stem = path.with_file_name(name);
                    list.push(Module { group: group.to_owned(), name: name.to_owned(), id, stem });
                }
                return;
            }
        };
        self.strays.push(format!("{} is left out: {fault}", shown(path)));
    }

    /// The files in `days/` that a build of `modules` is made from.
    pub fn files_of(&self, modules: &[&Module]) -> Vec<PathBuf> {
        let mut files = self.shared_files();
        for module in modules {
            files.extend(module.files());
        }
        files
    }

    /// The files that are part of every build.
    pub fn shared_files(&self) -> Vec<PathBuf> {
        self.helpers.iter().flat_map(Module::files).chain([self.main.clone()]).collect()
    }
}

impl Module {
    /// What selects it in `--cfg only="…"`.
    pub fn key(&self) -> String {
        self.id.as_ref().map_or_else(|| format!("{}/{}", self.group, self.name), PuzzleId::key)
    }

    pub fn files(&self) -> Vec<PathBuf> {
        let file = Some(self.stem.with_extension("rs")).filter(|file| file.is_file());
        file.into_iter().chain(files_under(&self.stem)).collect()
    }

    /// Whether a file, named as the compiler names it, belongs to this module.
    pub fn owns(&self, file: &str) -> bool {
        // A `#[path]` can lead through one module's folder to a file that is not in it.
        let file = without_dots(Path::new(file)).to_string_lossy().replace('\\', "/");
        let stem = format!("days/{}/{}", self.group, self.name);
        file.split_once(&stem).is_some_and(|(_, rest)| rest.starts_with(['.', '/']))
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

/// The Rust files in a folder, at any depth.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    fn walk(folder: &Path, depth: usize) -> Vec<PathBuf> {
        let of_entry = |(name, path): (String, PathBuf)| match name.ends_with(".rs") {
            true => vec![path],
            false if depth < DEEPEST => walk(&path, depth + 1),
            false => Vec::new(),
        };
        list(folder).into_iter().flat_map(of_entry).collect()
    }
    walk(folder, 0)
}
