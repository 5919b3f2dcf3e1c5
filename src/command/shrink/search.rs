//! Cuts a text down for as long as a test still holds. It is a pure function of the two.

use std::collections::HashSet;

/// A cut of two or three characters is tried at every place, once the text is this short.
const SHORT_TEXT: usize = 48;

#[derive(Clone, Copy, PartialEq)]
pub enum Trial {
    ShowsFault,
    DoesNot,
    /// The search is to end with what it has.
    Stop,
}

pub struct Shrunk {
    /// The fewest whole lines of the text that show the fault, by their indices in it.
    pub lines: Vec<usize>,
    pub in_whole_lines: String,
    pub smallest: String,
    /// False if the search was stopped before nothing more could go.
    pub is_complete: bool,
}

struct Search<'a> {
    test: &'a mut dyn FnMut(&str) -> Trial,
    /// The texts that are known not to show the fault.
    in_vain: HashSet<String>,
    is_stopped: bool,
}

/// `text` must show the fault. Every text that `test` gets ends in one newline.
pub fn shrink(text: &str, test: &mut dyn FnMut(&str) -> Trial) -> Shrunk {
    let mut search = Search { test, in_vain: HashSet::new(), is_stopped: false };
    let all: Vec<_> = text.lines().collect();
    let lines = search.cut((0..all.len()).collect(), |kept| joined(kept.iter().map(|&i| all[i])));
    let in_whole_lines = joined(lines.iter().map(|&index| all[index]));

    let width_of = |line: &&str| line.chars().count();
    let is_grid = all.len() > 1 && all.iter().all(|line| width_of(line) == width_of(&all[0]));
    let mut smallest = in_whole_lines.clone();
    loop {
        let narrower =
            if is_grid { search.cut_columns(&smallest) } else { search.cut_characters(&smallest) };
        if narrower == smallest {
            return Shrunk { lines, in_whole_lines, smallest, is_complete: !search.is_stopped };
        }
        let rows = search.cut(narrower.lines().collect(), |kept| joined(kept.iter().copied()));
        smallest = joined(rows);
    }
}

impl Search<'_> {
    fn cut_columns(&mut self, text: &str) -> String {
        let rows: Vec<Vec<char>> = text.lines().map(|line| line.chars().collect()).collect();
        let text_of = |columns: &[usize]| {
            joined(rows.iter().map(|row| String::from_iter(columns.iter().map(|&x| row[x]))))
        };
        text_of(&self.cut((0..rows[0].len()).collect(), text_of))
    }

    fn cut_characters(&mut self, text: &str) -> String {
        let text_of = |characters: &[char]| joined([String::from_iter(characters)]);
        let mut characters = self.cut(text.trim_end_matches('\n').chars().collect(), text_of);
        // A number and its separator can only go together, and seldom lie where a run begins.
        if characters.len() <= SHORT_TEXT {
            for length in [3, 2] {
                self.sweep(&mut characters, length, 1, &text_of);
            }
        }
        text_of(&characters)
    }

    /// Removes runs of `pieces`, in halves and then smaller, until no single piece can go.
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

    /// Tries to remove `length` pieces at every `step`, but never all that are left.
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
            if !rest.is_empty() && self.shows_fault(text_of(&rest)) {
                *pieces = rest;
            } else {
                start += step;
            }
        }
    }

    fn shows_fault(&mut self, text: String) -> bool {
        // No input is empty, so such a text says nothing about a solution.
        if text.trim().is_empty() || self.in_vain.contains(&text) {
            return false;
        }
        let reply = (self.test)(&text);
        self.is_stopped = reply == Trial::Stop;
        // Long texts hardly ever come again, and would fill the memory.
        if reply == Trial::DoesNot && text.len() < 1 << 12 {
            self.in_vain.insert(text);
        }
        reply == Trial::ShowsFault
    }
}

/// The lines as an input, which has no empty line at its end.
fn joined(lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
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

    fn shrunk(text: &str, mut has_fault: impl FnMut(&str) -> bool) -> Shrunk {
        shrink(text, &mut |text| if has_fault(text) { Trial::ShowsFault } else { Trial::DoesNot })
    }

    #[test]
    fn the_result_shows_the_fault_and_no_single_line_of_it_can_go() {
        let mut rng = fastrand::Rng::with_seed(12);
        for _ in 0..500 {
            let width = rng.choice([0..6, 4..5]).unwrap();
            let line = |rng: &mut fastrand::Rng| {
                String::from_iter(
                    (0..rng.usize(width.clone())).map(|_| rng.choice(['a', 'é']).unwrap()),
                )
            };
            let text = joined((0..rng.usize(1..30)).map(|_| line(&mut rng)).chain(["aaaa".into()]));
            // Whether a cut shows this fault has nothing to do with any other cut.
            let scramble =
                |text: &str| text.bytes().fold(7u32, |sum, b| (sum * 31 + u32::from(b)) % 1009);
            let has_fault =
                |cut: &str| !cut.trim().is_empty() && scramble(cut) % 3 == scramble(&text) % 3;

            let result = shrunk(&text, has_fault);
            let all: Vec<_> = text.lines().collect();
            assert_eq!(result.in_whole_lines, joined(result.lines.iter().map(|&i| all[i])));
            assert!(result.is_complete);
            for found in [&result.in_whole_lines, &result.smallest] {
                assert!(has_fault(found), "{text:?} gave {found:?}");
                for index in 0..found.lines().count() {
                    let mut rest: Vec<_> = found.lines().collect();
                    rest.remove(index);
                    assert!(!has_fault(&joined(rest)), "{text:?} gave {found:?}");
                }
            }
        }
    }

    #[test]
    fn tries_for_one_guilty_line_grow_with_the_logarithm_of_the_size() {
        for (count, most_tries) in [(1 << 7, 30), (1 << 17, 50)] {
            let mut lines = vec!["harmless"; count];
            lines[count / 3] = "guilty";
            let mut tries = 0;
            let result = shrunk(&joined(lines), |text| {
                tries += 1;
                text.contains('y')
            });
            assert_eq!((result.lines, result.smallest), (vec![count / 3], "y\n".to_owned()));
            assert!(tries <= most_tries, "{tries} tries for {count} lines");
        }
    }

    #[test]
    fn a_grid_loses_whole_columns() {
        let result = shrunk("....\n.#..\n....\n...#\n", |text| text.matches('#').count() == 2);
        assert_eq!(result.in_whole_lines, ".#..\n...#\n");
        assert_eq!(result.smallest, "#.\n.#\n");
    }

    #[test]
    fn a_stopped_search_gives_the_best_so_far_and_asks_no_more() {
        let mut replies = vec![Trial::Stop, Trial::ShowsFault];
        let result = shrink("a\nb\nc\nd\n", &mut |_| replies.pop().unwrap());
        assert_eq!((result.smallest.as_str(), result.is_complete), ("c\nd\n", false));
    }
}
