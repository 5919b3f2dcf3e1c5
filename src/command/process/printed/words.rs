//! Cuts a line that a program has printed into words, and tells what each may be.

use tinsel::Part;

use crate::foreign_rust::paths::{as_part, words_of};

const PART_WORDS: [&str; 4] = ["part", "p", "pt", "star"];
/// A number after one of these counts something else than an answer.
const COUNTED: [&str; 7] = ["day", "year", "puzzle", "task", "problem", "step", "aoc"];
const UNITS: [&str; 14] = [
    "ns",
    "us",
    "µs",
    "μs",
    "ms",
    "s",
    "sec",
    "secs",
    "second",
    "seconds",
    "nanoseconds",
    "microseconds",
    "milliseconds",
    "millis",
];
const TIME_WORDS: [&str; 6] = ["time", "runtime", "took", "elapsed", "duration", "timing"];
const EXAMPLE_WORDS: [&str; 3] = ["example", "sample", "test"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// It may be an answer, or a word of a sentence.
    Plain,
    /// It ends a label such as `Part 1` or `p2`.
    Label(Part),
    /// It belongs to a label, a time or a date, and so is no answer.
    Noise,
}

#[derive(Clone, Copy, Debug)]
pub struct Word<'a> {
    pub text: &'a str,
    pub role: Role,
    /// Whether it follows `:`, `=` or an arrow, as a value does.
    pub follows_a_colon: bool,
}

impl Word<'_> {
    /// A list such as `3,1,2` counts too.
    pub fn is_number(&self) -> bool {
        let digits = self.text.strip_prefix('-').unwrap_or(self.text);
        !digits.is_empty() && digits.chars().all(|c| c.is_ascii_digit() || c == '.' || c == ',')
    }

    pub fn is_about_time(&self) -> bool {
        self.is_among(&TIME_WORDS)
    }

    pub fn is_about_an_example(&self) -> bool {
        self.is_among(&EXAMPLE_WORDS)
    }

    fn is_among(&self, list: &[&str]) -> bool {
        list.contains(&self.text.to_lowercase().as_str())
    }
}

pub fn words_in(line: &str) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    let mut follows_a_colon = false;
    for piece in line.split_inclusive(is_separator) {
        let body = piece.trim_end_matches(is_separator);
        for text in split_at_equals(body) {
            follows_a_colon |= text == "=" || text.ends_with('-');
            let text = text.trim_end_matches([',', '.']).trim_start_matches(',');
            if text.contains(char::is_alphanumeric) {
                words.push(Word { text, role: Role::Plain, follows_a_colon });
                follows_a_colon = false;
            }
        }
        follows_a_colon |= piece.ends_with([':', '→']);
    }
    for index in 0..words.len() {
        assign_role(&mut words, index);
    }
    words
}

fn is_separator(c: char) -> bool {
    !c.is_alphanumeric() && !"_-=.,".contains(c)
}

/// Parts `p1=15`, but leaves an answer such as `2=-1=0` whole.
fn split_at_equals(piece: &str) -> Vec<&str> {
    match piece.split_once('=') {
        Some((name, value)) if !piece.chars().all(|c| "012=-".contains(c)) => {
            vec![name, "=", value]
        }
        _ => vec![piece],
    }
}

fn assign_role(words: &mut [Word], index: usize) {
    let word = words[index];
    let pieces = words_of(word.text);
    let pieces: Vec<_> = pieces.iter().map(String::as_str).collect();
    let previous = if index == 0 || word.follows_a_colon { None } else { Some(words[index - 1]) };

    if let Some(part) = part_in_one_word(&pieces) {
        words[index].role = Role::Label(part);
    } else if previous.is_some_and(|it| it.is_among(&PART_WORDS))
        && let Some(part) = as_part(&word.text.to_lowercase())
    {
        words[index - 1].role = Role::Noise;
        words[index].role = Role::Label(part);
    } else if word.is_among(&UNITS) && previous.is_some_and(|it| it.is_number()) {
        words[index - 1].role = Role::Noise;
        words[index].role = Role::Noise;
    } else if word.is_number() {
        let is_counted = previous.is_some_and(|it| it.is_among(&COUNTED));
        let is_a_time = index > 0 && words[index - 1].is_about_time();
        // In `1: 15` and in `Answer 2: 12`, the first number names a part.
        let is_a_name = matches!(word.text, "1" | "2")
            && !word.follows_a_colon
            && words.get(index + 1).is_some_and(|next| next.follows_a_colon);
        if is_counted || is_a_time || is_a_name {
            words[index].role = Role::Noise;
        }
    } else if word.text.starts_with(char::is_numeric)
        && pieces.last().is_some_and(|it| UNITS.contains(it))
    {
        words[index].role = Role::Noise;
    }
}

/// The part in a word such as `p1`, `part_two` or `partOne`.
fn part_in_one_word(pieces: &[&str]) -> Option<Part> {
    match pieces {
        [.., name, number] | [name, number, _] if PART_WORDS.contains(name) => as_part(number),
        [word] => as_part(word.strip_prefix("part")?),
        _ => None,
    }
}
