//! Guesses where a program looks for its input, from the file names in its source.

use std::fs;
use std::path::{Path, PathBuf};

use crate::foreign_rust::Repository;
use crate::project::layout::{normalise_path, stays_inside};
use crate::puzzle::PuzzleId;
use crate::puzzle::path_info::PathInfo;

const INPUT_ENDINGS: [&str; 5] = ["txt", "in", "input", "dat", "data"];
/// Code with one of these reads its arguments.
const ARGUMENTS: [&str; 5] = ["argv[", "ARGV", "args()", "os.Args", "args[0]"];
/// Code with one of these finds a file from its own place, wherever it is started.
const OWN_PLACE: [&str; 4] = ["__file__", "__dirname", "import.meta", "include_"];

/// All paths are from the top of the folder.
pub struct InputPlaces {
    /// The folder that the program must be started in.
    pub start: PathBuf,
    pub files: Vec<PathBuf>,
    /// Whether it seems to take the input's path as an argument.
    pub takes_a_path: bool,
}

pub fn find(repository: &Repository, source: &Path, id: &PuzzleId) -> InputPlaces {
    let code = fs::read(repository.top.join(source)).unwrap_or_default();
    let code = String::from_utf8_lossy(&code);
    let own_dir = source.parent().unwrap_or(source);
    let mut places = InputPlaces {
        start: own_dir.to_owned(),
        files: committed_inputs(repository, id),
        takes_a_path: false,
    };

    // No quote of one kind stands in a file's name, so each text between two of them is tried.
    let Some(name) = code.split(['"', '\'', '`']).skip(1).find(|text| may_name_the_input(text))
    else {
        places.takes_a_path = ARGUMENTS.iter().any(|word| code.contains(word));
        return places;
    };
    // A name with backslashes is the name of one file, where those part no folders.
    let name = name.trim_start_matches('/').replace("\\\\", "\\");
    if !OWN_PLACE.iter().any(|word| code.contains(word)) {
        places.start = start_for(&name.replace('\\', "/"), own_dir, &repository.top).to_owned();
    }
    let file = normalise_path(&places.start.join(name));
    if stays_inside(&file) && !repository.top.join(&file).is_dir() {
        // A program that names several files may open any of them.
        places.files.retain(|other| other.parent() == file.parent() && *other != file);
        places.files.insert(0, file);
    }
    places
}

fn may_name_the_input(text: &str) -> bool {
    let path = Path::new(text);
    let has_ending = INPUT_ENDINGS.iter().any(|ending| path.extension() == Some(ending.as_ref()));
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "/\\._- ".contains(c));
    let is_bare =
        path.ends_with("input") || text.starts_with("input/") || text.starts_with("inputs/");
    (has_ending || (is_bare && !text.ends_with('/')))
        && is_plain
        && !PathInfo::of(path).is_example_or_answer
}

/// The folder from which `name` leads to a file, or else to a folder that is there.
fn start_for<'a>(name: &str, own_dir: &'a Path, top: &Path) -> &'a Path {
    let leads_to =
        |test: fn(&Path) -> bool| own_dir.ancestors().find(|it| test(&top.join(it).join(name)));
    let has_dir = |file: &Path| file.parent().is_some_and(Path::is_dir);
    // A folder of inputs that git ignores mostly lies at the top.
    leads_to(Path::is_file).or(leads_to(has_dir)).unwrap_or(Path::new(""))
}

/// The author's own inputs for the day.
fn committed_inputs(repository: &Repository, id: &PuzzleId) -> Vec<PathBuf> {
    let mut inputs = Vec::new();
    for path in &repository.files {
        let PathInfo { year, day, is_example_or_answer, unrecognised_words, .. } =
            repository.path_info(path);
        let is_of_day = id
            .date()
            .is_some_and(|it| day == Some(it.day) && year.is_none_or(|year| year == it.year));
        let has_ending =
            path.extension().is_none_or(|own| INPUT_ENDINGS.iter().any(|it| own == *it));
        if is_of_day && has_ending && !is_example_or_answer && unrecognised_words.is_empty() {
            inputs.extend(path.strip_prefix(&repository.top).map(Path::to_owned));
        }
    }
    inputs
}
