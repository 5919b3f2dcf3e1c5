//! The form of the real input, which shows what an example must look like.

use std::collections::BTreeSet;

use crate::base::text::one_line;

/// A text is unlike the input if more than one character in this many is of a foreign kind.
const TOLERANCE: usize = 10;

pub struct Form {
    kinds: BTreeSet<char>,
    width: usize,
    is_one_line: bool,
    has_paragraphs: bool,
}

impl Form {
    pub fn of(input: &str) -> Self {
        Self {
            kinds: input.chars().map(kind_of).collect(),
            width: input.lines().next().unwrap_or_default().len(),
            is_one_line: input.lines().count() == 1,
            has_paragraphs: input.contains("\n\n"),
        }
    }

    /// Whether `text` could be an input of the same puzzle.
    pub fn admits(&self, text: &str) -> bool {
        self.has_kinds_of(text) && (!self.is_one_line || text.lines().count() == 1)
    }

    /// Whether `text` has the input's kinds of character, and about the length of its first line.
    pub fn could_be_a_line(&self, text: &str) -> bool {
        self.has_kinds_of(text) && (self.width / 2..=self.width * 2).contains(&text.len())
    }

    /// Undoes what a page does for the eye: a caption above the input, breaks in long lines, and
    /// commas between short ones.
    pub fn restore(&self, text: &str) -> String {
        let mut lines: Vec<_> = text.lines().collect();
        if let [caption, first, ..] = lines[..]
            && caption.ends_with(':')
            && !self.kinds.contains(&':')
            && self.has_kinds_of(first)
        {
            lines = lines[1..].iter().copied().take_while(|line| !line.is_empty()).collect();
        }
        if self.is_one_line
            && let Some((_, broken)) = lines.split_last()
            && broken.iter().all(|line| line.ends_with(','))
        {
            return lines.concat() + "\n";
        }
        if !self.is_one_line && lines.len() == 1 && !self.kinds.contains(&',') {
            return lines[0].replace(", ", "\n") + "\n";
        }
        if !self.has_paragraphs && text.contains("\n\n") && text.split("\n\n").all(is_hanging) {
            return text.split("\n\n").map(|paragraph| one_line(paragraph) + "\n").collect();
        }
        lines.join("\n") + "\n"
    }

    fn has_kinds_of(&self, text: &str) -> bool {
        let foreign = text.chars().filter(|&c| c != '\n' && !self.kinds.contains(&kind_of(c)));
        foreign.count() * TOLERANCE <= text.len()
    }
}

/// All digits are of one kind, and so are all letters. Each sign is a kind of its own.
fn kind_of(c: char) -> char {
    if c.is_numeric() {
        '0'
    } else if c.is_alphabetic() {
        'a'
    } else {
        c
    }
}

/// Whether a paragraph is one long line, whose rest is indented below its start.
fn is_hanging(paragraph: &str) -> bool {
    match paragraph.split_once('\n') {
        Some((start, rest)) => {
            !start.starts_with(' ') && rest.lines().all(|line| line.starts_with(' '))
        }
        None => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_example_gets_the_form_of_the_input() {
        for (input, shown, example) in [
            ("7 80 9\n", "At first:\n1 2\n\nLater:\n3 4\n", "1 2\n"),
            ("Elf 1:\n7\n", "Elf 1:\n2\n", "Elf 1:\n2\n"),
            ("a=7,b=8\n", "a=1,b=2,\nc=3\n", "a=1,b=2,c=3\n"),
            ("7,\n8\n", "1,\n2\n", "1,\n2\n"),
            ("7\n8\n", "1, 2\n", "1\n2\n"),
            ("789\n", "12\n34\n", "12\n34\n"),
            (
                "Elf 7: Sings.\n",
                "Elf 1:\n  Hums.\n\nElf 2:\n  Naps.\n",
                "Elf 1: Hums.\nElf 2: Naps.\n",
            ),
            ("a:\n b\n\nc:\n d\n", "e:\n f\n\ng:\n h\n", "e:\n f\n\ng:\n h\n"),
        ] {
            assert_eq!(Form::of(input).restore(shown), example, "{shown:?}");
        }
    }

    #[test]
    fn a_drawing_is_no_input_but_a_rare_sign_may_be_in_one() {
        let form = Form::of("70,81\n92,13\n");
        assert!(form.admits("1,2\n-3,4\n5,6\n"));
        assert!(!form.admits("..#\n.1.\n"));
        assert!(!Form::of("789\n").admits("12\n34\n"));
    }
}
