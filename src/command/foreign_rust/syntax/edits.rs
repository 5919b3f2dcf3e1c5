//! Collects text replacements and applies them, preserving all other bytes.

use std::ops::Range;

#[derive(Default)]
pub struct Edits(Vec<Edit>);

struct Edit {
    bytes: Range<usize>,
    text: String,
}

impl Edits {
    pub fn replace(&mut self, bytes: Range<usize>, text: impl Into<String>) {
        self.0.push(Edit { bytes, text: text.into() });
    }

    pub fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.replace(at..at, text);
    }

    /// Applies the edits, dropping any that start inside a range that is already replaced.
    pub fn apply(mut self, original: &str) -> String {
        self.0.sort_by_key(|edit| (edit.bytes.start, !edit.bytes.is_empty()));
        let mut edited = String::new();
        let mut consumed = 0;
        for Edit { bytes, text } in self.0 {
            if bytes.start >= consumed {
                edited += &original[consumed..bytes.start];
                edited += &text;
                consumed = bytes.end;
            }
        }
        edited + &original[consumed..]
    }
}
