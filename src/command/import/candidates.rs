//! Finds the files that other tools' layouts name as inputs.

use std::path::{Path, PathBuf};

use toml_edit::Document;

use crate::base::files;
use crate::puzzle::calendar::FIRST_YEAR;

/// The search goes deep enough for `.config/aocd/ACCOUNT/FILE` under a home folder's `.config`.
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
    /// The files that would hold the answers to part 1 and part 2.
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
    let mut candidates = Vec::new();
    for path in files::walk(top, DEEPEST, may_hold_inputs) {
        // A broken link is taken along to be named. Reading a FIFO would wait for ever.
        if path.is_file() || !path.exists() {
            candidates.extend(recognise(&path, top));
        }
    }
    candidates
}

fn may_hold_inputs(path: &Path) -> bool {
    !path.ends_with("target") && !holds_examples(&name_of(path))
}

/// Whether a folder's name, in lower case, is one such as `example`, `samples` or `test_inputs`.
fn holds_examples(name: &str) -> bool {
    let mut words = Vec::new();
    for word in name.split(['-', '_']) {
        let singular = word.trim_end_matches('s');
        if !matches!(singular, "input" | "data") {
            words.push(singular);
        }
    }
    matches!(words[..], ["example" | "sample" | "test"])
}

fn recognise(path: &Path, top: &Path) -> Option<Candidate> {
    let name = name_of(path);
    let stem = name.strip_suffix(".txt")?;
    let folder = path.parent()?;
    if let Some(date) = stem.strip_suffix("_input") {
        return recognise_aocd(path, folder, date);
    }
    let (year, day) = if let Some(day) = stem.strip_prefix("day") {
        // cargo-aoc, maneatingape and ictrobot keep `day2.txt` in a folder that is
        // named by its year.
        (Year::Known(year_of_folder(folder)?), day)
    } else if name_of(folder) == "inputs" {
        // Templates keep `inputs/02.txt`.
        (year_around(folder.parent()?, top), stem)
    } else {
        return None;
    };
    Some(Candidate {
        path: path.to_owned(),
        year,
        day: parse_day(day)?,
        account: None,
        answers: [
            folder.join(format!("{stem}-part1.txt")),
            folder.join(format!("{stem}-part2.txt")),
        ],
    })
}

/// aocd keeps `2022_02_input.txt` in a folder for each account. `date` is the `2022_02` in there.
fn recognise_aocd(path: &Path, folder: &Path, date: &str) -> Option<Candidate> {
    let (year, day) = date.split_once('_')?;
    let account = match year_of_folder(folder) {
        Some(_) => None,
        None => Some(folder.file_name()?.to_string_lossy().into_owned()),
    };
    Some(Candidate {
        path: path.to_owned(),
        year: Year::Known(year.parse().ok()?),
        day: parse_day(day)?,
        account,
        answers: [
            folder.join(format!("{date}a_answer.txt")),
            folder.join(format!("{date}b_answer.txt")),
        ],
    })
}

fn parse_day(text: &str) -> Option<u8> {
    match text.parse() {
        Ok(day @ 1..) => Some(day),
        _ => None,
    }
}

/// The year of a folder that is called `2022` or `year2022`.
fn year_of_folder(folder: &Path) -> Option<u16> {
    name_of(folder).trim_start_matches("year").parse().ok()
}

/// The year of an `inputs` folder that lies in `parent`.
fn year_around(parent: &Path, top: &Path) -> Year {
    let is_template = name_of(parent) == "data";
    let project = if is_template { parent.parent().unwrap_or(parent) } else { parent };
    let by_path = year_in_path(project, top);
    let by_config = parent.parent().and_then(template_year);
    match (by_path, by_config) {
        (Some(by_path), Some(by_config)) if is_template && by_path != by_config => {
            Year::Disputed { by_path, by_config }
        }
        (Some(year), _) | (None, Some(year)) => Year::Known(year),
        (None, None) => Year::Unknown,
    }
}

/// The year in the name of the project's folder, or of the nearest folder above it that has one.
fn year_in_path(project: &Path, top: &Path) -> Option<u16> {
    for folder in project.ancestors() {
        // A year further up than the project and the folder searched may be that of a backup.
        let is_in_reach = folder == project || folder.starts_with(top);
        if is_in_reach && let Some(year) = year_in(&name_of(folder)) {
            return Some(year);
        }
    }
    None
}

/// The year in a name such as `2019` or `aoc-2019`. A name with several years gives none.
fn year_in(name: &str) -> Option<u16> {
    let mut years = Vec::new();
    for digits in name.split(|c: char| !c.is_ascii_digit()) {
        if let Ok(year @ FIRST_YEAR..=LAST_YEAR) = digits.parse() {
            years.push(year);
        }
    }
    if let [year] = years[..] { Some(year) } else { None }
}

/// fspoettel's template keeps its year in cargo's settings.
fn template_year(root: &Path) -> Option<u16> {
    let Ok(Some(text)) = files::read_text(&root.join(".cargo/config.toml")) else { return None };
    let config = Document::parse(text).ok()?;
    let year = config.get("env")?.get("AOC_YEAR")?;
    year.get("value").unwrap_or(year).as_str()?.parse().ok()
}

/// The name of a file or folder, in lower case.
fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}
