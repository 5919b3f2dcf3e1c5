//! Reads the answers in what another program has printed.
//!
//! Labels decide where there are any. Otherwise the expected answers must stand in the output as
//! whole words, in order. If they do not, a wrong answer is only taken from an output that plainly
//! holds one value for each part.

#[cfg(test)]
mod tests;
mod words;

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use tinsel::Part;
use tinsel::internal::Parts;

use crate::puzzle::letters::Reading;
use words::{Role, Word, words_in};

/// This many of its last lines are shown of an output that cannot be read.
const LINES_SHOWN: usize = 3;
/// The site's smaller font has letters of this many rows.
const SHORTEST_PICTURE: usize = 6;

pub type Answers = BTreeMap<Part, String>;

/// `asked` are the parts that are wanted, and `all` are those that the program may answer.
pub fn answers_in(output: &str, asked: Parts, all: Parts, expected: &Answers) -> Result<Answers> {
    let output = console::strip_ansi_codes(output);
    let lines = with_pictures_read(&output);
    ensure!(!lines.is_empty(), "it printed nothing");
    let words: Vec<_> = lines.iter().map(|line| words_in(line)).collect();

    let mut answers = labelled_answers(&words, expected)?;
    let mut missing = expected.clone();
    missing.retain(|part, _| !answers.contains_key(part));
    // A labelled line has spoken for its own part, so no other part's answer is sought in it.
    let is_spoken_for =
        |word: &Word| matches!(word.role, Role::Label(part) if answers.contains_key(&part));
    let mut plain: Vec<_> = words
        .iter()
        .filter(|line| !line.iter().any(is_spoken_for))
        .map(|line| plain_words(line))
        .collect();
    plain.retain(|line| !line.is_empty());

    if !missing.is_empty() && stand_in_order(&plain.concat(), &missing) {
        answers.extend(missing);
    } else if answers.is_empty() {
        let Some(values) = values_by_place(&plain, asked, all, expected) else {
            let last = lines[lines.len().saturating_sub(LINES_SHOWN)..].join(" / ");
            bail!(
                "its output cannot be read, as nothing tells which words are its answers; a label \
                 such as `Part 1: 123` would. It ends with: {last:.300}"
            );
        };
        answers = values;
    }
    Ok(answers)
}

/// The lines that are not empty, with each picture replaced by the letters that it spells.
fn with_pictures_read(output: &str) -> Vec<String> {
    let is_drawn = |line: &str| {
        let mut kinds: Vec<_> = line.chars().collect();
        kinds.sort_unstable();
        kinds.dedup();
        kinds.len() <= 3 && !line.contains(':')
    };
    let all: Vec<_> = output.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
    let mut lines = Vec::new();
    for block in all.chunk_by(|one, next| is_drawn(one) && is_drawn(next)) {
        // The short answer to part 1 may stand just above the picture, and look as if it were drawn.
        let letters_from = |start: usize| {
            let rows = block.get(start..).filter(|rows| rows.len() >= SHORTEST_PICTURE)?;
            Some(Reading::of(&rows.join("\n")).text).filter(|text| !text.contains('\n'))
        };
        match (letters_from(0), letters_from(1)) {
            (Some(letters), _) => lines.push(letters),
            (None, Some(letters)) => lines.extend([block[0].to_owned(), letters]),
            (None, None) => lines.extend(block.iter().map(|line| line.to_string())),
        }
    }
    lines
}

fn plain_words<'a>(words: &[Word<'a>]) -> Vec<Word<'a>> {
    words.iter().copied().filter(|word| word.role == Role::Plain).collect()
}

fn is_label(word: &Word) -> bool {
    matches!(word.role, Role::Label(_))
}

fn labelled_answers(lines: &[Vec<Word>], expected: &Answers) -> Result<Answers> {
    let mut answers = Answers::new();
    for (number, line) in lines.iter().enumerate() {
        for (place, word) in line.iter().enumerate() {
            let Role::Label(part) = word.role else { continue };
            let expected = expected.get(&part).map(String::as_str);
            if let Some(answer) = answer_at_label(line, place, &lines[number + 1..], expected) {
                let earlier = answers.insert(part, answer.to_owned());
                ensure!(
                    earlier.is_none_or(|it| it == answer),
                    "it printed two answers to part {part}"
                );
            }
        }
    }
    Ok(answers)
}

/// The answer follows the label, or else comes before it, or else is on the line below.
fn answer_at_label<'a>(
    line: &[Word<'a>],
    place: usize,
    below: &[Vec<Word<'a>>],
    expected: Option<&str>,
) -> Option<&'a str> {
    let before = line[..place].rsplit(is_label).next()?;
    let after = line[place + 1..].split(is_label).next()?;
    let mut heading = after.iter().take_while(|word| !word.follows_a_colon && !word.is_number());
    let is_only_label = line.iter().filter(|word| is_label(word)).count() == 1;
    let is_timed = after.iter().any(|word| word.role == Role::Noise);
    if before.iter().any(Word::is_about_an_example)
        || heading.any(|word| word.is_about_time() || word.is_about_an_example())
        || (is_only_label && before.iter().any(Word::is_about_time))
    {
        return None;
    }
    if let Some(value) = value_among(after, expected, true) {
        return Some(value);
    }
    if !is_only_label || is_timed {
        return None;
    }
    if before.iter().any(|word| word.role == Role::Plain && word.is_number()) {
        return value_among(before, expected, false);
    }
    let next_line = below.iter().find(|line| !line.is_empty())?;
    if next_line.iter().any(is_label) { None } else { value_among(next_line, expected, false) }
}

/// The one value in a few words, if it is clear which that is.
fn value_among<'a>(
    words: &[Word<'a>],
    expected: Option<&str>,
    follows_label: bool,
) -> Option<&'a str> {
    let words = plain_words(words);
    let first = words.first()?;
    let numbers: Vec<_> = words.iter().filter(|word| word.is_number()).collect();
    let wants_a_number = expected.is_some_and(|text| words_in(text).iter().all(Word::is_number));
    let is_stated = follows_label && first.follows_a_colon;
    let is_whole = words[1..]
        .iter()
        .all(|word| word.is_about_time() || ["in", "expected"].contains(&word.text))
        || words.get(1).is_some_and(|word| word.text == "expected");

    if first.is_number() && (follows_label || numbers.len() == 1) {
        return Some(first.text);
    }
    if is_whole && (is_stated || !follows_label) && !wants_a_number {
        return Some(first.text);
    }
    if let Some(value) = words.iter().find(|word| word.follows_a_colon && word.is_number()) {
        return Some(value.text);
    }
    if let Some(word) = words.iter().find(|word| Some(word.text) == expected) {
        return Some(word.text);
    }
    match numbers[..] {
        [number] if wants_a_number || expected.is_none() => Some(number.text),
        _ => None,
    }
}

fn stand_in_order(words: &[Word], expected: &Answers) -> bool {
    // Two answers may be joined by nothing but a comma.
    let joined = Vec::from_iter(expected.values().cloned()).join(",");
    let mut rest = words.iter();
    words.iter().any(|word| word.text == joined)
        || expected.values().all(|answer| rest.any(|word| word.text == answer))
}

/// The answers of an output with no labels, if it has as many values as there are parts.
fn values_by_place(
    lines: &[Vec<Word>],
    asked: Parts,
    all: Parts,
    expected: &Answers,
) -> Option<Answers> {
    let mut values = Vec::new();
    for line in lines {
        match line[..] {
            [word] | [.., word @ Word { follows_a_colon: true, .. }] => values.push(word.text),
            _ => break,
        }
    }
    let numbers: Vec<_> =
        lines.iter().flatten().filter(|word| word.is_number()).map(|word| word.text).collect();
    let has_only_values =
        values.len() == lines.len() && numbers.iter().all(|it| values.contains(it));
    let expects_text = expected.values().any(|text| !words_in(text).iter().all(Word::is_number));
    if !has_only_values || (!expected.is_empty() && !expects_text) {
        if expects_text {
            return None;
        }
        values = numbers;
    }

    let parts = match values[..] {
        // Many programs answer only the part that was solved last.
        [lone] if expected.get(&Part::Two).is_some_and(|it| it == lone) => Parts::Only(Part::Two),
        [_] => asked,
        [_, _] if all == Parts::Both => all,
        _ => return None,
    };
    let answers: Answers = parts.iter().zip(values.iter().map(|it| it.to_string())).collect();
    // An expected answer in another part's place shows that some value is no answer at all.
    let is_misplaced = |(part, answer): (&Part, &String)| {
        answers.get(part).is_some_and(|it| it != answer) && values.contains(&answer.as_str())
    };
    if expected.iter().any(is_misplaced) { None } else { Some(answers) }
}
