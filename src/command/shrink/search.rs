//! Minimises a text that reproduces a bug (delta debugging). It removes lines first, then
//! alternates between characters (or a grid's columns) and lines until nothing more can go.

use std::collections::HashSet;

/// At this length or less, also try removing two or three characters at every offset.
const SHORT_TEXT: usize = 48;

#[derive(Clone, Copy, PartialEq)]
pub enum Trial {
    Reproduces,
    Passes,
    /// End the search with the best result so far.
    Stop,
}

pub struct Shrunk {
    /// The indices of a minimal set of whole lines that reproduces the bug.
    pub lines: Vec<usize>,
    pub in_whole_lines: String,
    pub smallest: String,
    /// False if the search was stopped early.
    pub is_complete: bool,
}

struct Search<'a> {
    test: &'a mut dyn FnMut(&str) -> Trial,
    known_passing: HashSet<String>,
    is_stopped: bool,
}

/// `text` must reproduce the bug. Every text passed to `test` ends in exactly one newline.
pub fn shrink(text: &str, test: &mut dyn FnMut(&str) -> Trial) -> Shrunk {
    let mut search = Search { test, known_passing: HashSet::new(), is_stopped: false };
    let all_lines: Vec<_> = text.lines().collect();
    let lines = search
        .cut((0..all_lines.len()).collect(), |kept| join_lines(kept.iter().map(|&i| all_lines[i])));
    let in_whole_lines = join_lines(lines.iter().map(|&index| all_lines[index]));

    let width_of = |line: &&str| line.chars().count();
    let is_grid = all_lines.len() > 1
        && all_lines.iter().all(|line| width_of(line) == width_of(&all_lines[0]));
    let mut smallest = in_whole_lines.clone();
    loop {
        let narrower =
            if is_grid { search.cut_columns(&smallest) } else { search.cut_characters(&smallest) };
        if narrower == smallest {
            return Shrunk { lines, in_whole_lines, smallest, is_complete: !search.is_stopped };
        }
        let rows = search.cut(narrower.lines().collect(), |kept| join_lines(kept.iter().copied()));
        smallest = join_lines(rows);
    }
}

impl Search<'_> {
    fn cut_columns(&mut self, text: &str) -> String {
        let rows: Vec<Vec<char>> = text.lines().map(|line| line.chars().collect()).collect();
        let text_of = |columns: &[usize]| {
            join_lines(rows.iter().map(|row| columns.iter().map(|&x| row[x]).collect::<String>()))
        };
        text_of(&self.cut((0..rows[0].len()).collect(), text_of))
    }

    fn cut_characters(&mut self, text: &str) -> String {
        let text_of = |characters: &[char]| join_lines([characters.iter().collect::<String>()]);
        let mut characters = self.cut(text.trim_end_matches('\n').chars().collect(), text_of);
        // A number and its separator must be removed together, and rarely align with a chunk.
        if characters.len() <= SHORT_TEXT {
            for length in [3, 2] {
                self.sweep(&mut characters, length, 1, &text_of);
            }
        }
        text_of(&characters)
    }

    /// Removes ever smaller chunks of `pieces`, until no single piece can be removed.
    fn cut<T: Clone>(&mut self, mut pieces: Vec<T>, text_of: impl Fn(&[T]) -> String) -> Vec<T> {
        let mut length = pieces.len();
        loop {
            length = length.min(pieces.len()).div_ceil(2).max(1);
            let before = pieces.len();
            self.sweep(&mut pieces, length, length, &text_of);
            if self.is_stopped || (length == 1 && pieces.len() == before) {
                return pieces;
            }
        }
    }

    /// Tries removing `length` pieces at every `step`, but always leaves at least one.
    fn sweep<T: Clone>(
        &mut self,
        pieces: &mut Vec<T>,
        length: usize,
        step: usize,
        text_of: &impl Fn(&[T]) -> String,
    ) {
        let mut start = 0;
        while start < pieces.len() && !self.is_stopped {
            let end = pieces.len().min(start + length);
            let rest = [&pieces[..start], &pieces[end..]].concat();
            if !rest.is_empty() && self.reproduces(text_of(&rest)) {
                *pieces = rest;
            } else {
                start += step;
            }
        }
    }

    fn reproduces(&mut self, text: String) -> bool {
        // Real inputs are never empty, so a failure on an empty one means nothing.
        if text.trim().is_empty() || self.known_passing.contains(&text) {
            return false;
        }
        let trial = (self.test)(&text);
        self.is_stopped = trial == Trial::Stop;
        // Long texts rarely recur, so caching them would waste memory.
        if trial == Trial::Passes && text.len() < 1 << 12 {
            self.known_passing.insert(text);
        }
        trial == Trial::Reproduces
    }
}

/// The result ends in exactly one newline.
fn join_lines(lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut text = String::new();
    for line in lines {
        text += line.as_ref();
        text.push('\n');
    }
    text.truncate(text.trim_end_matches('\n').len());
    text + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shrunk(text: &str, mut has_bug: impl FnMut(&str) -> bool) -> Shrunk {
        shrink(text, &mut |text| if has_bug(text) { Trial::Reproduces } else { Trial::Passes })
    }

    #[test]
    fn result_reproduces_the_bug_and_no_line_can_be_removed() {
        let mut rng = fastrand::Rng::with_seed(12);
        for _ in 0..500 {
            let width = rng.choice([0..6, 4..5]).unwrap();
            let line = |rng: &mut fastrand::Rng| {
                (0..rng.usize(width.clone()))
                    .map(|_| rng.choice(['a', 'é']).unwrap())
                    .collect::<String>()
            };
            let text =
                join_lines((0..rng.usize(1..30)).map(|_| line(&mut rng)).chain(["aaaa".into()]));
            // A pseudo-random test, so that one cut's result says nothing about another's.
            let hash =
                |text: &str| text.bytes().fold(7u32, |sum, b| (sum * 31 + u32::from(b)) % 1009);
            let has_bug = |cut: &str| !cut.trim().is_empty() && hash(cut) % 3 == hash(&text) % 3;

            let result = shrunk(&text, has_bug);
            let all_lines: Vec<_> = text.lines().collect();
            assert_eq!(
                result.in_whole_lines,
                join_lines(result.lines.iter().map(|&i| all_lines[i]))
            );
            assert!(result.is_complete);
            for found in [&result.in_whole_lines, &result.smallest] {
                assert!(has_bug(found), "{text:?} gave {found:?}");
                for index in 0..found.lines().count() {
                    let mut rest: Vec<_> = found.lines().collect();
                    rest.remove(index);
                    assert!(!has_bug(&join_lines(rest)), "{text:?} gave {found:?}");
                }
            }
        }
    }

    #[test]
    fn finds_one_bad_line_in_logarithmic_tries() {
        for (count, max_tries) in [(1 << 7, 30), (1 << 17, 50)] {
            let mut lines = vec!["harmless"; count];
            lines[count / 3] = "guilty";
            let mut tries = 0;
            let result = shrunk(&join_lines(lines), |text| {
                tries += 1;
                text.contains('y')
            });
            assert_eq!((result.lines, result.smallest), (vec![count / 3], "y\n".to_owned()));
            assert!(tries <= max_tries, "{tries} tries for {count} lines");
        }
    }

    #[test]
    fn removes_whole_columns_from_a_grid() {
        let result = shrunk("....\n.#..\n....\n...#\n", |text| text.matches('#').count() == 2);
        assert_eq!(result.in_whole_lines, ".#..\n...#\n");
        assert_eq!(result.smallest, "#.\n.#\n");
    }

    #[test]
    fn stopping_returns_the_best_result_so_far() {
        let mut trials = vec![Trial::Stop, Trial::Reproduces];
        let result = shrink("a\nb\nc\nd\n", &mut |_| trials.pop().unwrap());
        assert_eq!((result.smallest.as_str(), result.is_complete), ("c\nd\n", false));
    }
}
