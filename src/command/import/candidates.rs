//! Finds the files that other tools' layouts name as inputs.

use std::path::{Path, PathBuf};

use toml_edit::Document;

use crate::base::files;
use crate::puzzle::calendar::FIRST_YEAR;

/// Deep enough for `.config/aocd/ACCOUNT/FILE` under a home folder's `.config`.
const DEEPEST: usize = 4;
/// A larger number in a folder's name is no year.
const LAST_YEAR: u16 = 2099;

/// A file that is named as an input, and where its answers would be.
pub struct Candidate {
    pub path: PathBuf,
    pub year: Year,
    pub day: u8,
    /// The name of aocd's folder for the account.
    pub account: Option<String>,
    pub answers: [PathBuf; 2],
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

pub fn search(top: &Path) -> Vec<Candidate> {
    let mut paths = Vec::new();
    walk(top, 1, &mut paths);
    paths.iter().filter_map(|path| recognise(path, top)).collect()
}

fn walk(folder: &Path, depth: usize, paths: &mut Vec<PathBuf>) {
    for (name, path) in files::list(folder) {
        if path.is_dir() {
            if depth < DEEPEST && name != "target" && !holds_examples(&name) {
                walk(&path, depth + 1, paths);
            }
        } else if path.is_file() || !path.exists() {
            // A broken link is taken along to be named. Reading a FIFO would wait for ever.
            paths.push(path);
        }
    }
}

/// Whether a folder has a name such as `example`, `Samples` or `test_inputs`.
fn holds_examples(name: &str) -> bool {
    let name = name.to_lowercase();
    let mut words: Vec<_> = name.split(['-', '_']).map(|word| word.trim_end_matches('s')).collect();
    words.retain(|word| !matches!(*word, "input" | "data"));
    matches!(words[..], ["example" | "sample" | "test"])
}

fn recognise(path: &Path, top: &Path) -> Option<Candidate> {
    let name = name_of(path);
    let stem = name.strip_suffix(".txt")?;
    let folder = path.parent()?;
    let folder_name = name_of(folder);
    let folder_year = folder_name.trim_start_matches("year").parse::<u16>().ok();

    let mut account = None;
    let mut answers = [1, 2].map(|part| format!("{stem}-part{part}.txt"));
    let (year, day) = if let Some(date) = stem.strip_suffix("_input") {
        // aocd
        let (year, day) = date.split_once('_')?;
        answers = ['a', 'b'].map(|part| format!("{date}{part}_answer.txt"));
        if folder_year.is_none() {
            account = Some(folder.file_name()?.to_string_lossy().into_owned());
        }
        (Year::Known(year.parse().ok()?), day)
    } else if let Some(day) = stem.strip_prefix("day") {
        // cargo-aoc, maneatingape and ictrobot
        (Year::Known(folder_year?), day)
    } else if folder_name == "inputs" {
        (year_around(folder.parent()?, top), stem)
    } else {
        return None;
    };
    Some(Candidate {
        path: path.to_owned(),
        year,
        day: day.parse().ok().filter(|&day| day > 0)?,
        account,
        answers: answers.map(|name| folder.join(name)),
    })
}

/// The year of an `inputs` folder that lies in `parent`.
fn year_around(parent: &Path, top: &Path) -> Year {
    let is_template = name_of(parent) == "data";
    let project = if is_template { parent.parent().unwrap_or(parent) } else { parent };
    // A year further up than the project and the folder searched may be that of a backup.
    let mut folders = project.ancestors().filter(|f| *f == project || f.starts_with(top));
    let by_path = folders.find_map(|folder| year_in(&name_of(folder)));
    match (by_path, parent.parent().and_then(template_year)) {
        (Some(by_path), Some(by_config)) if is_template && by_path != by_config => {
            Year::Disputed { by_path, by_config }
        }
        (Some(year), _) | (None, Some(year)) => Year::Known(year),
        (None, None) => Year::Unknown,
    }
}

/// The year in a name such as `2019` or `aoc-2019`. A name with several years gives none.
fn year_in(name: &str) -> Option<u16> {
    let numbers = name.split(|c: char| !c.is_ascii_digit()).filter_map(|text| text.parse().ok());
    let years: Vec<u16> = numbers.filter(|year| (FIRST_YEAR..=LAST_YEAR).contains(year)).collect();
    if let [year] = years[..] { Some(year) } else { None }
}

/// fspoettel's template keeps its year in cargo's settings.
fn template_year(root: &Path) -> Option<u16> {
    let config = Document::parse(files::read_text(&root.join(".cargo/config.toml")).ok()??).ok()?;
    let year = config.get("env")?.get("AOC_YEAR")?;
    year.get("value").unwrap_or(year).as_str()?.parse().ok()
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}
