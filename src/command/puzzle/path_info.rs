//! Infers the year, day, part and kind of a file from its path.

use std::path::Path;

use tinsel::Part;

use super::calendar::{FIRST_YEAR, MAX_DAYS};

const LAST_YEAR: u16 = 2099;

/// A number after one of these words is a day.
const DAY_WORDS: &str = "day d dec december puzzle problem input in";
const PART_WORDS: &str = "part p pt";
/// Generic words that say nothing about whose file it is.
const LAYOUT_WORDS: &str = "actual advent aoc asset bin code data full lib main mod my of real \
    re resource solution src y year";
/// Words that mark a file as something other than a real input. A final `s` is ignored, so `benche`
/// matches `benches` and `corpu` matches `corpus`.
const NON_INPUT_WORDS: &str = "answer bench benche corpu demo description eg ex example expected \
    fixture fuzz fuzzing mini out output result sample small test testcase";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PathInfo {
    /// The last year in the path, which is the one nearest to the file.
    pub year: Option<u16>,
    /// The first day in the path.
    pub day: Option<u8>,
    pub part: Option<Part>,
    /// The number of path components after the one that contains the day.
    pub depth_below_day: usize,
    /// The directories whose names contain unrecognised words, except the first in the path.
    pub unrecognised_dirs: Vec<String>,
    /// The unrecognised words and numbers in the file name.
    pub unrecognised_words: Vec<String>,
    /// Whether the file or one of its directories is named like an example, a test or an answer.
    pub is_example_or_answer: bool,
}

impl PathInfo {
    pub fn of(path: &Path) -> Self {
        let mut info = Self::default();
        let stem = path.with_extension("");
        let names: Vec<_> = stem.iter().map(|name| name.to_string_lossy()).collect();
        for (index, name) in names.iter().enumerate() {
            let had_day = info.day.is_some();
            let unrecognised_words = info.parse_component(name);
            let has_the_day = info.day.is_some() && !had_day;
            info.depth_below_day += usize::from(had_day);

            let non_input_count =
                unrecognised_words.iter().filter(|word| is_listed(word, NON_INPUT_WORDS)).count();
            // The repository and a day's directory have free-form names, such as `my-test-repo`.
            let is_free_form = index == 0 || has_the_day;
            if index + 1 == names.len() {
                info.is_example_or_answer |= non_input_count > 0;
                info.unrecognised_words = unrecognised_words;
            } else if non_input_count > 0
                && (non_input_count == unrecognised_words.len() || !is_free_form)
            {
                info.is_example_or_answer = true;
            } else if !is_free_form && !unrecognised_words.is_empty() {
                info.unrecognised_dirs.push(name.to_string());
            }
        }
        info
    }

    /// Updates `self` from one path component, and returns the words that were not recognised.
    fn parse_component(&mut self, name: &str) -> Vec<String> {
        let words = words_of(name);
        let years: Vec<_> = words.iter().filter_map(|word| parse_year(word)).collect();
        // A name such as `2019-2021` or `backup-2023-01-05` does not identify a puzzle.
        let is_range_or_date = years.len() > 1 || is_calendar_date(&words);
        if is_range_or_date {
            return words;
        }
        self.year = years.first().copied().or(self.year);

        let mut unrecognised_words = Vec::new();
        let mut previous = "";
        let mut follows_day = false;
        for word in &words {
            let may_be_day = previous.is_empty()
                || is_listed(previous, DAY_WORDS)
                || parse_year(previous).is_some();
            let day = if may_be_day { parse_day(word) } else { None };
            let is_the_day = day.is_some() && (self.day.is_none() || self.day == day);
            // `input2` inside a day's directory means part 2, and so does `day05b` anywhere.
            let may_be_part = is_listed(previous, PART_WORDS)
                || (previous == "input" && self.day.is_some() && !is_the_day)
                || (follows_day && word.len() == 1);

            if may_be_part && let Some(part) = parse_part_word(word) {
                self.part = Some(part);
            } else if is_the_day {
                self.day = day;
            } else if parse_year(word).is_none() && !is_known_word(word) {
                unrecognised_words.push(word.clone());
            }
            follows_day = is_the_day;
            previous = word;
        }
        unrecognised_words
    }
}

/// Whether `dir` has a name such as `inputs`, `src` or `day05`, and so is not a project root.
pub fn is_layout_dir(dir: &Path) -> bool {
    let words = words_of(&dir.file_name().unwrap_or_default().to_string_lossy());
    let is_layout_word = |word: &String| {
        parse_day(word).is_some() || is_listed(word, "bin data day input puzzle solution src")
    };
    !words.is_empty() && words.iter().all(is_layout_word)
}

pub fn year_in(name: &str) -> Option<u16> {
    let mut info = PathInfo::default();
    info.parse_component(name);
    info.year
}

/// Splits a name into lowercase runs of letters and runs of digits.
pub fn words_of(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    for c in name.chars() {
        let continues = previous.is_alphanumeric() && previous.is_numeric() == c.is_numeric();
        match words.last_mut() {
            _ if !c.is_alphanumeric() => {}
            Some(word) if continues => word.extend(c.to_lowercase()),
            _ => words.push(c.to_lowercase().collect()),
        }
        previous = c;
    }
    words
}

/// Whether `word` or its singular is in the space-separated `list`.
fn is_listed(word: &str, list: &str) -> bool {
    let singular = word.strip_suffix('s').unwrap_or(word);
    list.split(' ').any(|listed| listed == word || listed == singular)
}

fn is_known_word(word: &str) -> bool {
    [DAY_WORDS, PART_WORDS, LAYOUT_WORDS].iter().any(|list| is_listed(word, list))
}

fn is_calendar_date(words: &[String]) -> bool {
    let is_two_digits = |word: &str| word.len() == 2 && word.parse::<u8>().is_ok();
    words.windows(3).any(|date| {
        parse_year(&date[0]).is_some() && is_two_digits(&date[1]) && is_two_digits(&date[2])
    })
}

fn parse_year(word: &str) -> Option<u16> {
    word.parse().ok().filter(|year| (FIRST_YEAR..=LAST_YEAR).contains(year))
}

fn parse_day(word: &str) -> Option<u8> {
    word.parse().ok().filter(|day| word.len() <= 2 && (1..=MAX_DAYS).contains(day))
}

pub fn parse_part_word(word: &str) -> Option<Part> {
    match word {
        "1" | "01" | "one" | "a" => Some(Part::One),
        "2" | "02" | "two" | "b" => Some(Part::Two),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn info(path: &str) -> PathInfo {
        PathInfo::of(Path::new(path))
    }

    #[test]
    fn year_day_and_part_are_read_from_any_layout() {
        for (path, year, day, part) in [
            ("aoc-2021/input/01.txt", Some(2021), Some(1), None),
            ("aoc-2022/2021/inputs/07.in", Some(2021), Some(7), None),
            ("repo/day6_tuning_trouble/input.txt", None, Some(6), None),
            ("repo/day-09/src/bin/part2.rs", None, Some(9), Some(Part::Two)),
            ("repo/day-09/input-1.txt", None, Some(9), Some(Part::One)),
            ("repo/src/year2019/Day25b.rs", Some(2019), Some(25), Some(Part::Two)),
            ("aocd/me/2020_11_input.txt", Some(2020), Some(11), None),
            ("aoc-2015-2019/src/md5.rs", None, None, None),
            ("backup-2023-01-05/input.txt", None, None, None),
            ("aoc22/src/day26.rs", None, None, None),
        ] {
            let info = info(path);
            assert_eq!((info.year, info.day, info.part), (year, day, part), "{path}");
        }
    }

    #[test]
    fn flags_examples_and_unrecognised_names() {
        for path in ["r/data/examples/01.txt", "r/01_example2.txt", "r/test_inputs/day01.txt"] {
            assert!(info(path).is_example_or_answer, "{path}");
        }
        assert!(!info("my-test-repo/inputs/01.txt").is_example_or_answer);
        assert_eq!(info("r/inputs/bob/2020/01.txt").unrecognised_dirs, ["bob"]);
        assert_eq!(info("r/day03/input_other.txt").unrecognised_words, ["other"]);
        assert_eq!(info("r/day03/input7.txt").unrecognised_words, ["7"]);
    }
}
