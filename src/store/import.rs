//! Brings in the inputs and answers that other tools have saved.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use tinsel::Part;
use toml_edit::Document;

use super::inputs::INPUT_LIMIT;
use super::{PuzzleInput, Source, Store};
use crate::base::files::{self, shown};
use crate::puzzle::Date;
use crate::puzzle::letters::Reading;

/// Deep enough for `.config/aocd/ACCOUNT/FILE` under a home folder's `.config`.
const DEEPEST: usize = 4;

/// Another tool's input, and where its answers would be.
pub struct Find {
    pub path: PathBuf,
    /// `None` where the layout does not say.
    pub year: Option<u16>,
    pub day: u8,
    answers: [PathBuf; 2],
}

pub struct Imported {
    pub input_is_new: bool,
    pub new_answers: usize,
}

pub fn search(folder: &Path) -> Vec<Find> {
    fn walk(folder: &Path, depth: usize, finds: &mut Vec<Find>) {
        for (name, path) in files::list(folder) {
            if !path.is_dir() {
                finds.extend(recognise(&path));
            } else if depth < DEEPEST && !["target", "examples", "samples"].contains(&name.as_str())
            {
                walk(&path, depth + 1, finds);
            }
        }
    }
    let mut finds = Vec::new();
    walk(folder, 1, &mut finds);
    finds
}

fn recognise(path: &Path) -> Option<Find> {
    let name = path.file_name()?.to_str()?.to_lowercase();
    let stem = name.strip_suffix(".txt")?;
    let folder = path.parent()?;
    let folder_name = folder.file_name()?.to_str()?.to_lowercase();
    let find = |year, day: &str, answers: [String; 2]| {
        let answers = answers.map(|name| folder.join(name));
        Some(Find {
            path: path.to_owned(),
            year,
            day: day.parse().ok().filter(|&day| day > 0)?,
            answers,
        })
    };
    let beside = [1, 2].map(|part| format!("{stem}-part{part}.txt"));

    if let Some(date) = stem.strip_suffix("_input") {
        // aocd
        let (year, day) = date.split_once('_')?;
        find(
            Some(year.parse().ok()?),
            day,
            ['a', 'b'].map(|part| format!("{date}{part}_answer.txt")),
        )
    } else if let Some(day) = stem.strip_prefix("day") {
        // cargo-aoc, maneatingape and ictrobot
        find(Some(folder_name.trim_start_matches("year").parse().ok()?), day, beside)
    } else if folder_name == "inputs" {
        find(template_year(folder.parent()?.parent()?), stem, beside)
    } else {
        None
    }
}

/// fspoettel's template keeps its year in cargo's settings.
fn template_year(root: &Path) -> Option<u16> {
    let config = Document::parse(files::read_text(&root.join(".cargo/config.toml")).ok()??).ok()?;
    let year = config.get("env")?.get("AOC_YEAR")?;
    year.get("value").unwrap_or(year).as_str()?.parse().ok()
}

impl Find {
    fn read(&self) -> Result<(Vec<u8>, PuzzleInput)> {
        let bytes = files::read_bytes(&self.path, INPUT_LIMIT)?.context("it is a broken link")?;
        Ok((bytes.clone(), PuzzleInput::new(bytes, Source::File, "it".to_owned())?))
    }
}

impl Store {
    /// Copies what is not here yet. The inner error says why the file was skipped.
    pub fn import(&self, find: &Find, date: Date) -> Result<Result<Imported>> {
        let id = date.into();
        let (bytes, input) = match find.read() {
            Ok(read) => read,
            Err(reason) => return Ok(Err(reason)),
        };
        let path = self.input_path(&id);
        let _lock = self.claim(&path)?;
        let input_is_new = files::write_new(&path, bytes)?;
        if !self.cached(&id).is_ok_and(|kept| kept.is_some_and(|kept| kept.text == input.text)) {
            let taken = shown(&path);
            return Ok(Err(anyhow!("{taken} holds another input; --account NAME keeps both")));
        }

        let (book, key) = (self.answers(&id), input.key());
        let mut new_answers = 0;
        for (part, path) in [Part::One, Part::Two].into_iter().zip(&find.answers) {
            let answer = Reading::of(&files::read_text(path)?.unwrap_or_default()).text;
            if !answer.is_empty() && book.about(&key)?.part(part).answer.is_none() {
                book.open(&key)?.update(|known| known.accept(part, &answer))?;
                new_answers += 1;
            }
        }
        Ok(Ok(Imported { input_is_new, new_answers }))
    }
}
