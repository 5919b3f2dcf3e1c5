//! What the names in a path say: a year, a day, a part, and what kind of file it is.

use std::path::Path;

use tinsel::Part;

use super::calendar::{FIRST_YEAR, MOST_DAYS};

/// A larger number in a name is no year.
const LAST_YEAR: u16 = 2099;

/// A number after one of these words is a day.
const DAY_WORDS: &str = "day d dec december puzzle problem input in";
const PART_WORDS: &str = "part p pt";
/// Words that any layout may have, and that say nothing about whose file it is.
const LAYOUT_WORDS: &str = "actual advent aoc asset bin code data full lib main mod my of real \
    re resource solution src y year";
/// Words for files that lie beside inputs, and are none.
const BYSTANDER_WORDS: &str = "answer bench benche corpu demo description eg ex example expected \
    fixture fuzz fuzzing mini out output result sample small test testcase";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PathInfo {
    /// The last year in the path, which is the one nearest to the file.
    pub year: Option<u16>,
    /// The first day in the path.
    pub day: Option<u8>,
    pub part: Option<Part>,
    /// How many names at the end of the path follow the one that gave the day.
    pub names_below_day: usize,
    /// The names of the folders that have other words too, but for the first folder of the path.
    pub odd_dirs: Vec<String>,
    /// The other words and numbers in the file's own name.
    pub odd_words: Vec<String>,
    /// The file, or a folder on the way, is named as an example, a test or an answer.
    pub is_bystander: bool,
}

impl PathInfo {
    pub fn of(path: &Path) -> Self {
        let mut meaning = Self::default();
        let stem = path.with_extension("");
        let names: Vec<_> = stem.iter().map(|name| name.to_string_lossy()).collect();
        for (index, name) in names.iter().enumerate() {
            let had_day = meaning.day.is_some();
            let odd_words = meaning.read_name(name);
            let gave_day = meaning.day.is_some() && !had_day;
            meaning.names_below_day += usize::from(had_day);

            let bystanders = odd_words.iter().filter(|word| is_among(word, BYSTANDER_WORDS));
            let bystanders = bystanders.count();
            if index + 1 == names.len() {
                meaning.is_bystander |= bystanders > 0;
                meaning.odd_words = odd_words;
            } else if bystanders > 0 && (bystanders == odd_words.len() || index > 0 && !gave_day) {
                meaning.is_bystander = true;
            } else if index > 0 && !gave_day && !odd_words.is_empty() {
                meaning.odd_dirs.push(name.to_string());
            }
        }
        meaning
    }

    /// Takes in the name of one file or folder, and gives the words that it could not place.
    fn read_name(&mut self, name: &str) -> Vec<String> {
        let words = words_of(name);
        let years: Vec<_> = words.iter().filter_map(|word| as_year(word)).collect();
        // A name such as `2019-2021` or `backup-2023-01-05` tells nothing about a puzzle.
        let is_range_or_date = years.len() > 1 || is_calendar_date(&words);
        if is_range_or_date {
            return words;
        }
        self.year = years.first().copied().or(self.year);

        let mut odd_words = Vec::new();
        let mut previous = "";
        let mut follows_day = false;
        for word in &words {
            let may_be_day =
                previous.is_empty() || is_among(previous, DAY_WORDS) || as_year(previous).is_some();
            let day = if may_be_day { as_day(word) } else { None };
            let is_the_day = day.is_some() && (self.day.is_none() || self.day == day);
            // In a day's folder, `input2` is the input of part 2. So is `day05b` anywhere.
            let may_be_part = is_among(previous, PART_WORDS)
                || (previous == "input" && self.day.is_some() && !is_the_day)
                || (follows_day && word.len() == 1);

            if may_be_part && let Some(part) = as_part(word) {
                self.part = Some(part);
            } else if is_the_day {
                self.day = day;
            } else if as_year(word).is_none() && !is_known(word) {
                odd_words.push(word.clone());
            }
            follows_day = is_the_day;
            previous = word;
        }
        odd_words
    }
}

/// Whether a folder has a name such as `inputs`, `src` or `day05`, which no project has.
pub fn is_part_of_a_layout(dir: &Path) -> bool {
    let words = words_of(&dir.file_name().unwrap_or_default().to_string_lossy());
    let is_plain = |word: &String| {
        as_day(word).is_some() || is_among(word, "bin data day input puzzle solution src")
    };
    !words.is_empty() && words.iter().all(is_plain)
}

/// The year in a name such as `aoc-2019`.
pub fn year_in(name: &str) -> Option<u16> {
    let mut meaning = PathInfo::default();
    meaning.read_name(name);
    meaning.year
}

/// The runs of letters and the runs of digits in a name, in lower case.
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

/// Whether `word`, or its singular, is in a list that is set apart by spaces.
fn is_among(word: &str, list: &str) -> bool {
    let singular = word.strip_suffix('s').unwrap_or(word);
    list.split(' ').any(|listed| listed == word || listed == singular)
}

fn is_known(word: &str) -> bool {
    [DAY_WORDS, PART_WORDS, LAYOUT_WORDS].iter().any(|list| is_among(word, list))
}

fn is_calendar_date(words: &[String]) -> bool {
    let is_two_digits = |word: &str| word.len() == 2 && word.parse::<u8>().is_ok();
    words.windows(3).any(|date| {
        as_year(&date[0]).is_some() && is_two_digits(&date[1]) && is_two_digits(&date[2])
    })
}

fn as_year(word: &str) -> Option<u16> {
    word.parse().ok().filter(|year| (FIRST_YEAR..=LAST_YEAR).contains(year))
}

fn as_day(word: &str) -> Option<u8> {
    word.parse().ok().filter(|day| word.len() <= 2 && (1..=MOST_DAYS).contains(day))
}

pub fn as_part(word: &str) -> Option<Part> {
    match word {
        "1" | "01" | "one" | "a" => Some(Part::One),
        "2" | "02" | "two" | "b" => Some(Part::Two),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn meaning(path: &str) -> PathInfo {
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
            let meaning = meaning(path);
            assert_eq!((meaning.year, meaning.day, meaning.part), (year, day, part), "{path}");
        }
    }

    #[test]
    fn examples_and_strangers_stand_out() {
        for path in ["r/data/examples/01.txt", "r/01_example2.txt", "r/test_inputs/day01.txt"] {
            assert!(meaning(path).is_bystander, "{path}");
        }
        assert!(!meaning("my-test-repo/inputs/01.txt").is_bystander);
        assert_eq!(meaning("r/inputs/bob/2020/01.txt").odd_dirs, ["bob"]);
        assert_eq!(meaning("r/day03/input_other.txt").odd_words, ["other"]);
        assert_eq!(meaning("r/day03/input7.txt").odd_words, ["7"]);
    }
}
