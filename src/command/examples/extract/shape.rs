//! Summarises the shape of the real input, in order to recognise and reformat examples.

use std::collections::BTreeSet;

use crate::base::text::one_line;

/// At most one character in this many may belong to a class that the real input lacks.
const CHARS_PER_MISMATCH: usize = 10;

pub struct InputShape {
    char_classes: BTreeSet<char>,
    first_line_len: usize,
    is_one_line: bool,
    has_paragraphs: bool,
}

impl InputShape {
    pub fn of(input: &str) -> Self {
        Self {
            char_classes: input.chars().map(char_class).collect(),
            first_line_len: input.lines().next().unwrap_or_default().len(),
            is_one_line: input.lines().count() == 1,
            has_paragraphs: input.contains("\n\n"),
        }
    }

    /// Whether `text` could be an input of the same puzzle.
    pub fn resembles(&self, text: &str) -> bool {
        self.has_similar_chars(text) && (!self.is_one_line || text.lines().count() == 1)
    }

    /// Whether `text` has the input's character classes, and roughly the length of its first line.
    pub fn could_be_a_line(&self, text: &str) -> bool {
        self.has_similar_chars(text)
            && (self.first_line_len / 2..=self.first_line_len * 2).contains(&text.len())
    }

    /// Undoes the page's formatting of an example: a caption above it, wrapped long lines, and
    /// short lines joined by commas.
    pub fn reformat(&self, text: &str) -> String {
        let mut lines: Vec<_> = text.lines().collect();
        if let [caption, first, ..] = lines[..]
            && caption.ends_with(':')
            && !self.char_classes.contains(&':')
            && self.has_similar_chars(first)
        {
            lines = lines[1..].iter().copied().take_while(|line| !line.is_empty()).collect();
        }
        if self.is_one_line
            && let Some((_, wrapped)) = lines.split_last()
            && wrapped.iter().all(|line| line.ends_with(','))
        {
            return lines.concat() + "\n";
        }
        if !self.is_one_line && lines.len() == 1 && !self.char_classes.contains(&',') {
            return lines[0].replace(", ", "\n") + "\n";
        }
        if !self.has_paragraphs && text.contains("\n\n") && text.split("\n\n").all(is_wrapped_line)
        {
            return text.split("\n\n").map(|paragraph| one_line(paragraph) + "\n").collect();
        }
        lines.join("\n") + "\n"
    }

    fn has_similar_chars(&self, text: &str) -> bool {
        let mismatches =
            text.chars().filter(|&c| c != '\n' && !self.char_classes.contains(&char_class(c)));
        mismatches.count() * CHARS_PER_MISMATCH <= text.len()
    }
}

/// Maps all digits to one class, and all letters to another. Any other character is its own class.
fn char_class(c: char) -> char {
    if c.is_numeric() {
        '0'
    } else if c.is_alphabetic() {
        'a'
    } else {
        c
    }
}

/// Whether a paragraph is one long line, wrapped with a hanging indent.
fn is_wrapped_line(paragraph: &str) -> bool {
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
    fn reformats_an_example_to_match_the_input() {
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
            assert_eq!(InputShape::of(input).reformat(shown), example, "{shown:?}");
        }
    }

    #[test]
    fn rejects_drawings_but_tolerates_rare_characters() {
        let shape = InputShape::of("70,81\n92,13\n");
        assert!(shape.resembles("1,2\n-3,4\n5,6\n"));
        assert!(!shape.resembles("..#\n.1.\n"));
        assert!(!InputShape::of("789\n").resembles("12\n34\n"));
    }
}
