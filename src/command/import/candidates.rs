//! Finds the files whose paths say that they are inputs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::foreign_rust::{Repository, Year};
use crate::puzzle::path_info::{PathInfo, words_of, year_in};

const EXTENSIONS: [&str; 4] = ["txt", "in", "input", "dat"];
/// A name with one of these words is an input's, in any folder that gives its day.
const INPUT_WORDS: [&str; 7] = ["input", "inputs", "in", "data", "real", "actual", "full"];
/// With one of these words, a file that is named by its day alone may be anything.
const DOUBTFUL_WORDS: [&str; 5] = ["solution", "solutions", "problem", "problems", "code"];

/// A file that is named as an input, and where its answers would be.
pub struct FoundInput {
    pub path: PathBuf,
    pub year: Year,
    pub day: u8,
    /// The name of aocd's folder for the account.
    pub account: Option<String>,
    /// The folders on its way that no layout explains, and that may be named after a person.
    pub shelf: String,
    /// Whether such a folder lies inside the folder of inputs.
    pub is_shelved_among_inputs: bool,
    /// The files that would hold the answers to part 1 and part 2.
    pub answers: [PathBuf; 2],
    /// The files that are named as examples of the same day.
    pub examples: Vec<PathBuf>,
}

pub fn search(repository: &Repository) -> Vec<FoundInput> {
    let mut candidates = Vec::new();
    let mut examples: BTreeMap<_, Vec<PathBuf>> = BTreeMap::new();
    for path in &repository.files {
        let extension = path.extension().map(|extension| extension.to_ascii_lowercase());
        if extension.is_some_and(|extension| !EXTENSIONS.iter().any(|known| extension == *known)) {
            continue;
        }
        let meaning = repository.meaning(path);
        let Some(day) = meaning.day else { continue };
        let key = (meaning.year, day);
        if meaning.is_bystander {
            let is_example =
                ["example", "sample"].iter().any(|word| repository.shown(path).contains(word));
            examples.entry(key).or_default().extend(is_example.then(|| path.clone()));
        } else if is_named_as_input(path, &meaning) {
            candidates.push((key, candidate(repository, path, &meaning, day)));
        }
    }
    for (key, candidate) in &mut candidates {
        candidate.examples = examples.get(key).cloned().unwrap_or_default();
    }
    candidates.into_iter().map(|(_, candidate)| candidate).collect()
}

fn is_named_as_input(path: &Path, meaning: &PathInfo) -> bool {
    let own_words = words_of(&name_of(path));
    let dir_words = words_of(&name_of(path.parent().unwrap_or(path)));
    let has_any =
        |words: &[String], list: &[&str]| words.iter().any(|w| list.contains(&w.as_str()));
    if !meaning.odd_words.is_empty() || has_any(&own_words, &DOUBTFUL_WORDS) {
        return false;
    }
    if has_any(&own_words, &INPUT_WORDS) {
        return true;
    }
    // With no extension, a file such as `day01/day01` is more often a program.
    let is_text = path.extension().is_some() || has_any(&dir_words, &INPUT_WORDS);
    let has_day = own_words.iter().any(|word| word.parse().ok() == meaning.day);
    is_text && has_day && meaning.part.is_none() && !has_any(&dir_words, &DOUBTFUL_WORDS)
}

fn candidate(repository: &Repository, path: &Path, meaning: &PathInfo, day: u8) -> FoundInput {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let dir = name_of(path.parent().unwrap_or(path));
    // aocd keeps `2022_02_input.txt` in a folder for each account.
    let aocd_date = stem.strip_suffix("_input").filter(|date| year_in(date).is_some());
    let answers = match aocd_date {
        Some(date) => ["a", "b"].map(|part| format!("{date}{part}_answer.txt")),
        None => [1, 2].map(|part| format!("{stem}-part{part}.txt")),
    };
    let is_account = aocd_date.is_some() && dir.trim_start_matches("year").parse::<u16>().is_err();
    let mut below_inputs = path.iter().skip_while(|name| *name != "input" && *name != "inputs");
    FoundInput {
        path: path.to_owned(),
        year: repository.year_of(path),
        day,
        account: is_account.then_some(dir),
        shelf: meaning.odd_dirs.join("/"),
        is_shelved_among_inputs: below_inputs
            .any(|name| meaning.odd_dirs.iter().any(|f| name == f.as_str())),
        answers: answers.map(|name| path.with_file_name(name)),
        examples: Vec::new(),
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
