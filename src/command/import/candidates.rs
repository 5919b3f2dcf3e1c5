//! Finds the files whose paths look like puzzle inputs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::foreign_rust::{Repository, Year};
use crate::puzzle::path_info::{PathInfo, words_of, year_in};

const EXTENSIONS: [&str; 4] = ["txt", "in", "input", "dat"];
/// A file name with one of these words marks an input, wherever the day appears in its path.
const INPUT_WORDS: [&str; 7] = ["input", "inputs", "in", "data", "real", "actual", "full"];
/// These words suggest that a file named only by its day is not an input.
const NON_INPUT_WORDS: [&str; 5] = ["solution", "solutions", "problem", "problems", "code"];

pub struct Candidate {
    pub path: PathBuf,
    pub year: Year,
    pub day: u8,
    /// The account's directory name, if the file was saved by the Python tool aocd.
    pub account: Option<String>,
    /// The unrecognized directories in the path, which may be named after a person.
    pub owner_dir: String,
    /// Whether one of those directories is inside the inputs directory.
    pub is_owner_dir_in_inputs: bool,
    /// Where the answers to parts 1 and 2 would be saved.
    pub answer_paths: [PathBuf; 2],
    /// The same day's example files, which a real input must differ from.
    pub example_paths: Vec<PathBuf>,
}

pub fn search(repository: &Repository) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    let mut example_paths: BTreeMap<_, Vec<PathBuf>> = BTreeMap::new();
    for path in &repository.files {
        let extension = path.extension().map(|extension| extension.to_ascii_lowercase());
        if extension.is_some_and(|extension| !EXTENSIONS.iter().any(|known| extension == *known)) {
            continue;
        }
        let info = repository.path_info(path);
        let Some(day) = info.day else { continue };
        let date = (info.year, day);
        if info.is_example_or_answer {
            let is_example =
                ["example", "sample"].iter().any(|word| repository.shown(path).contains(word));
            example_paths.entry(date).or_default().extend(is_example.then(|| path.clone()));
        } else if is_named_as_input(path, &info) {
            candidates.push((date, candidate(repository, path, &info, day)));
        }
    }
    for (date, candidate) in &mut candidates {
        candidate.example_paths = example_paths.get(date).cloned().unwrap_or_default();
    }
    candidates.into_iter().map(|(_, candidate)| candidate).collect()
}

fn is_named_as_input(path: &Path, info: &PathInfo) -> bool {
    let name_words = words_of(&name_of(path));
    let dir_words = words_of(&name_of(path.parent().unwrap_or(path)));
    let has_any =
        |words: &[String], list: &[&str]| words.iter().any(|word| list.contains(&word.as_str()));
    if !info.unrecognised_words.is_empty() || has_any(&name_words, &NON_INPUT_WORDS) {
        return false;
    }
    if has_any(&name_words, &INPUT_WORDS) {
        return true;
    }
    // With no extension, a file such as `day01/day01` is more often a program.
    let is_text = path.extension().is_some() || has_any(&dir_words, &INPUT_WORDS);
    let has_day = name_words.iter().any(|word| word.parse().ok() == info.day);
    is_text && has_day && info.part.is_none() && !has_any(&dir_words, &NON_INPUT_WORDS)
}

fn candidate(repository: &Repository, path: &Path, info: &PathInfo, day: u8) -> Candidate {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let dir = name_of(path.parent().unwrap_or(path));
    // aocd keeps `2022_02_input.txt` in a folder for each account.
    let aocd_date = stem.strip_suffix("_input").filter(|date| year_in(date).is_some());
    let answer_paths = match aocd_date {
        Some(date) => ["a", "b"].map(|part| format!("{date}{part}_answer.txt")),
        None => [1, 2].map(|part| format!("{stem}-part{part}.txt")),
    };
    let is_account = aocd_date.is_some() && dir.trim_start_matches("year").parse::<u16>().is_err();
    let mut below_inputs = path.iter().skip_while(|name| *name != "input" && *name != "inputs");
    Candidate {
        path: path.to_owned(),
        year: repository.year_of(path),
        day,
        account: is_account.then_some(dir),
        owner_dir: info.unrecognised_dirs.join("/"),
        is_owner_dir_in_inputs: below_inputs
            .any(|name| info.unrecognised_dirs.iter().any(|dir| name == dir.as_str())),
        answer_paths: answer_paths.map(|name| path.with_file_name(name)),
        example_paths: Vec::new(),
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
