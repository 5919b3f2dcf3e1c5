//! Guesses which files of a folder are the days' programs, from paths that differ only in the day.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use tinsel::Part;

use crate::foreign_rust::Repository;
use crate::process::Placeholders;
use crate::puzzle::PuzzleId;
use crate::puzzle::path_info::PathInfo;

/// How the paths of two parts' programs differ.
const PART_NAMES: [(&str, &str); 3] = [("1", "2"), ("one", "two"), ("a", "b")];
/// A file with one of these is more likely to be a program than a helper.
const PRINTING: [&str; 6] = ["print", "Print", "console.log", "cout", "puts", "echo"];

/// The files whose paths fit one pattern.
#[derive(Clone)]
pub struct Family {
    pub pattern: String,
    /// The day of the file that stands for them all.
    pub id: PuzzleId,
    /// That file, from the top of the folder.
    pub path: PathBuf,
    meaning: PathInfo,
    size: usize,
}

/// The one family that is likeliest to solve `ids`, or one for each part.
pub fn choose(
    repository: &Repository,
    ids: &[PuzzleId],
    may_be_a_program: fn(&Path) -> bool,
) -> Option<Vec<Family>> {
    let top = &repository.top;
    let days_in = |family: &Family| {
        let has = |id: &&PuzzleId| top.join(Placeholders::of(id).fill(&family.pattern)).is_file();
        ids.iter().filter(has).count()
    };
    let mut families = all_in(repository, ids, may_be_a_program);
    families.retain(|family| days_in(family) > 0);
    families.sort_by_cached_key(|family| {
        let code = fs::read_to_string(top.join(&family.path)).unwrap_or_default();
        let prints = PRINTING.iter().any(|word| code.contains(word));
        let merits = (days_in(family), family.meaning.year.is_some(), prints, family.size);
        (Reverse(merits), family.meaning.odd_words.len(), family.pattern.len())
    });

    let best = families.first()?;
    for other in &families {
        if are_the_two_parts(&best.pattern, &other.pattern) {
            return Some(vec![best.clone(), other.clone()]);
        } else if are_the_two_parts(&other.pattern, &best.pattern) {
            return Some(vec![other.clone(), best.clone()]);
        }
    }
    let best_of = |part| families.iter().find(|family| family.meaning.part == part).cloned();
    Some(match (best_of(None), best_of(Some(Part::One)), best_of(Some(Part::Two))) {
        (Some(whole), _, Some(second)) if days_in(&whole) > days_in(&second) => vec![whole],
        (_, Some(first), Some(second)) | (Some(first), None, Some(second)) => vec![first, second],
        (whole, first, second) => vec![whole.or(first).or(second)?],
    })
}

/// Days that are not asked for count too, since only they show that a 2 on day 2 is the part.
fn all_in(
    repository: &Repository,
    ids: &[PuzzleId],
    may_be_a_program: fn(&Path) -> bool,
) -> Vec<Family> {
    let mut years: Vec<_> = ids.iter().filter_map(PuzzleId::year).collect();
    years.dedup();
    let mut families: BTreeMap<String, Family> = BTreeMap::new();
    for path in &repository.files {
        let meaning = repository.meaning(path);
        let Some(day) = meaning.day else { continue };
        if meaning.is_bystander || !may_be_a_program(path) {
            continue;
        }
        let Ok(path) = path.strip_prefix(&repository.top) else { continue };
        for year in years.iter().filter(|&&year| meaning.year.is_none_or(|it| it == year)) {
            let Some(id) = PuzzleId::from_key(&format!("{year}/{day}")) else { continue };
            // From day 10 on, a path does not show whether the first days have a leading zero.
            let mut patterns = [true, false].map(|it| pattern_of(path, &id, it)).to_vec();
            patterns.dedup();
            for pattern in patterns {
                let (id, path, meaning) = (id.clone(), path.to_owned(), meaning.clone());
                let new = Family { pattern: pattern.clone(), id, path, meaning, size: 0 };
                let family = families.entry(pattern).or_insert(new.clone());
                family.size += 1;
                if !ids.contains(&family.id) {
                    *family = Family { size: family.size, ..new };
                }
            }
        }
    }
    families.into_values().collect()
}

fn are_the_two_parts(first: &str, second: &str) -> bool {
    PART_NAMES.iter().any(|(one, two)| {
        let replaced = |at: usize| [&first[..at], two, &first[at + one.len()..]].concat();
        first.match_indices(one).any(|(at, _)| replaced(at) == second)
    })
}

/// The path with a placeholder for each number that is the year or the day of `id`.
pub fn pattern_of(path: &Path, id: &PuzzleId, is_padded: bool) -> String {
    let text = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let placeholders = Placeholders::of(id);
    let names = if is_padded { ["{year}", "{dd}", "{day}"] } else { ["{year}", "{day}", "{dd}"] };
    let chars: Vec<_> = text.chars().collect();
    let mut pattern = String::new();
    for run in chars.chunk_by(|one, next| one.is_ascii_digit() == next.is_ascii_digit()) {
        let run = String::from_iter(run);
        let before = pattern.trim_end_matches(['_', '-', ' ']).to_lowercase();
        let is_a_part =
            before.ends_with("part") || before.ends_with("/p") || before.ends_with("_p");
        let name = names.into_iter().find(|name| !is_a_part && placeholders.fill(name) == run);
        pattern += name.unwrap_or(&run);
    }
    pattern
}
