//! Guesses which files are the days' programs, by grouping paths that differ only in the day.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use tinsel::Part;

use super::languages::{Language, read_source};
use crate::foreign_rust::Repository;
use crate::process::Placeholders;
use crate::puzzle::PuzzleId;
use crate::puzzle::calendar::MAX_DAYS;
use crate::puzzle::path_info::PathInfo;

/// The ways that a path can name parts 1 and 2.
const PART_NAMES: [(&str, &str); 3] = [("1", "2"), ("one", "two"), ("a", "b")];
/// A file containing one of these is more likely to be a program than a helper module.
const PRINT_KEYWORDS: [&str; 6] = ["print", "Print", "console.log", "cout", "puts", "echo"];

/// The files whose paths match one pattern, such as `day{dd}/main.py`.
#[derive(Clone)]
pub struct Family {
    pub pattern: String,
    /// The day of one representative file.
    pub id: PuzzleId,
    /// The representative file, relative to the repository root.
    pub path: PathBuf,
    info: PathInfo,
    file_count: usize,
}

impl Family {
    /// Returns the same family, represented by the first of `ids` that it has a file for.
    pub fn for_first_of(&self, ids: &[PuzzleId], top: &Path) -> Self {
        for id in ids {
            let path = PathBuf::from(Placeholders::of(id).fill(&self.pattern));
            if top.join(&path).is_file() {
                return Self { id: id.clone(), path, ..self.clone() };
            }
        }
        self.clone()
    }

    /// Returns every pattern that `path` could be an instance of.
    pub fn patterns_for(&self, path: &Path) -> Vec<String> {
        // From day 10 on, a path does not show whether days are zero-padded.
        let mut patterns = [true, false].map(|padded| self.pattern_for(path, padded)).to_vec();
        patterns.dedup();
        // On days 1 and 2, a second number, as in `day01/input1.txt`, may be the part.
        for pattern in patterns.clone() {
            if let day @ ("1" | "2") = self.id.day().as_str()
                && let Some((before, after)) = pattern.rsplit_once("{day}")
                && (before.contains("{day}") || before.contains("{dd}"))
                && !before.to_lowercase().ends_with("day")
            {
                patterns.push(format!("{before}{day}{after}"));
            }
        }
        patterns
    }

    /// Like [`pattern_of`], but keeps the family's own pattern for the directories that `path`
    /// shares with it. In `02/2/input.txt`, that shows the second 2 to be the part.
    fn pattern_for(&self, path: &Path, is_padded: bool) -> String {
        let shared = path.iter().zip(&self.path).take_while(|(one, other)| one == other).count();
        let guessed = pattern_of(path, &self.id, is_padded);
        let names = self.pattern.split('/').take(shared).chain(guessed.split('/').skip(shared));
        names.collect::<Vec<_>>().join("/")
    }

    pub fn is_padded(&self) -> bool {
        self.pattern.contains("{dd}")
    }
}

/// Returns the family most likely to solve `ids`, or one family for each part.
pub fn choose(repository: &Repository, ids: &[PuzzleId]) -> Option<Vec<Family>> {
    let top = &repository.root;
    let days_covered = |family: &Family| {
        let has = |id: &&PuzzleId| top.join(Placeholders::of(id).fill(&family.pattern)).is_file();
        ids.iter().filter(has).count()
    };
    let mut families = find_families(repository, ids);
    families.retain(|family| days_covered(family) > 0);
    let prints = |family: &Family| {
        let code = read_source(&top.join(&family.path));
        PRINT_KEYWORDS.iter().any(|word| code.contains(word))
    };
    families.sort_by_cached_key(|family| {
        let score =
            (days_covered(family), family.info.year.is_some(), prints(family), family.file_count);
        (Reverse(score), family.info.unrecognised_words.len(), family.pattern.len())
    });

    // Files for each part may be mere modules of a program that prints both answers.
    if prints(families.first()?) && families[0].info.part.is_none() {
        families.retain(prints);
    }
    let best = families.first()?;
    for other in &families {
        if differ_only_in_part(&best.pattern, &other.pattern) {
            return Some(vec![best.clone(), other.clone()]);
        } else if differ_only_in_part(&other.pattern, &best.pattern) {
            return Some(vec![other.clone(), best.clone()]);
        }
    }
    // No two patterns form a pair, so use the part that each path names, if any.
    let best_of = |part| families.iter().find(|family| family.info.part == part).cloned();
    Some(match (best_of(None), best_of(Some(Part::One)), best_of(Some(Part::Two))) {
        (Some(whole), _, Some(second)) if days_covered(&whole) > days_covered(&second) => {
            vec![whole]
        }
        (_, Some(first), Some(second)) | (Some(first), None, Some(second)) => {
            vec![first, second]
        }
        (whole, first, second) => vec![whole.or(first).or(second)?],
    })
}

/// Groups all files, even those of days outside `ids`. In `day2/2.py` the last 2 could be the day
/// or the part, and only other days' files show which.
fn find_families(repository: &Repository, ids: &[PuzzleId]) -> Vec<Family> {
    let mut years: Vec<_> = ids.iter().filter_map(PuzzleId::year).collect();
    years.dedup();
    let mut families: BTreeMap<String, Family> = BTreeMap::new();
    for path in &repository.files {
        let info = repository.path_info(path);
        let Ok(path) = path.strip_prefix(&repository.root) else { continue };
        if PathInfo::of(path).is_example_or_answer
            || Language::of(&repository.root.join(path)).is_none()
        {
            continue;
        }
        let Some(day) = info.day.or(last_day_number(path)) else { continue };
        for year in years.iter().filter(|&&year| info.year.is_none_or(|named| named == year)) {
            let Some(id) = PuzzleId::from_key(&format!("{year}/{day}")) else { continue };
            // From day 10 on, a path does not show whether single-digit days are zero-padded.
            let mut patterns = [true, false].map(|padded| pattern_of(path, &id, padded)).to_vec();
            patterns.dedup();
            for pattern in patterns {
                let (id, path, info) = (id.clone(), path.to_owned(), info.clone());
                let new = Family { pattern: pattern.clone(), id, path, info, file_count: 0 };
                let family = families.entry(pattern).or_insert(new.clone());
                family.file_count += 1;
                if !ids.contains(&family.id) {
                    *family = Family { file_count: family.file_count, ..new };
                }
            }
        }
    }
    families.into_values().collect()
}

/// Finds the day in a name such as `advent02` or `p002`, which is unusual but shows a number.
fn last_day_number(path: &Path) -> Option<u8> {
    let numbers = path.to_str()?.rsplit(|c: char| !c.is_ascii_digit());
    let padded = numbers.filter(|digits| digits.len() > 1);
    padded.filter_map(|digits| digits.parse().ok()).find(|day| (1..=MAX_DAYS).contains(day))
}

fn differ_only_in_part(first: &str, second: &str) -> bool {
    PART_NAMES.iter().any(|(one, two)| {
        let replaced = |at: usize| [&first[..at], two, &first[at + one.len()..]].concat();
        first.match_indices(one).any(|(at, _)| replaced(at) == second)
    })
}

/// Replaces each number in `path` that is the year or day of `id` with a placeholder.
pub fn pattern_of(path: &Path, id: &PuzzleId, is_padded: bool) -> String {
    let text = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let placeholders = Placeholders::of(id);
    let names = if is_padded {
        ["{year}", "{dd}", "{day}", "0{dd}"]
    } else {
        ["{year}", "{day}", "{dd}", "0{dd}"]
    };
    let chars: Vec<_> = text.chars().collect();
    let mut pattern = String::new();
    for chunk in chars.chunk_by(|one, next| one.is_ascii_digit() == next.is_ascii_digit()) {
        let chunk = chunk.iter().collect::<String>();
        let before = pattern.trim_end_matches(['_', '-', ' ']).to_lowercase();
        let is_part = before.ends_with("part")
            || (chunk.len() == 1 && ["/p", "_p", "}p"].iter().any(|end| before.ends_with(end)));
        let name = names.into_iter().find(|name| !is_part && placeholders.fill(name) == chunk);
        pattern += name.unwrap_or(&chunk);
    }
    pattern
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn part_number_in_an_input_path_is_not_taken_for_the_day() {
        let (id, path) = (PuzzleId::from_key("2021/2").unwrap(), PathBuf::from("02/2/main.py"));
        let pattern = "{dd}/2/main.py".to_owned();
        let family = Family { pattern, id, path, info: PathInfo::default(), file_count: 1 };
        let patterns = |path| family.patterns_for(Path::new(path));
        assert_eq!(patterns("02/2/in02.txt"), ["{dd}/2/in{dd}.txt"]);
        assert_eq!(patterns("02/in2.txt"), ["{dd}/in{day}.txt", "{dd}/in2.txt"]);
        assert_eq!(patterns("inputs/2.txt"), ["inputs/{day}.txt"]);
    }
}
