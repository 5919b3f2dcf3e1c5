//! Loads, validates and normalises puzzle inputs from any source.

use std::fmt;
use std::io;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Serialize;
use tinsel::internal::normalise;

use crate::base::files::{self, MIB, shown};
use crate::base::text::{decode, line_number_after};
use crate::site::refusal::Refusal;

pub const INPUT_LIMIT: u64 = 1024 * MIB;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Cache,
    Download,
    File,
    Stdin,
    Sample,
    Example,
}

pub struct PuzzleInput {
    /// The normalised text, as a day receives it.
    pub text: String,
    pub source: Source,
    /// The file name or other origin, for use in messages.
    pub place: String,
}

/// The error for text that is definitely not an input, as opposed to text that cannot be read.
#[derive(Debug)]
pub struct NoInput(String);

impl fmt::Display for NoInput {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl PuzzleInput {
    pub fn new(bytes: &[u8], source: Source, place: String) -> Result<Self> {
        let text = normalise(decode(bytes).with_context(|| format!("cannot read {place}"))?);
        if text.trim().is_empty() {
            bail!(NoInput(format!("{place} is empty")));
        }
        if let Some(refusal) = Refusal::find_in(&text) {
            bail!(NoInput(format!("{place} contains {refusal} from the site, not an input")));
        }
        if let Some(line) = find_merge_conflict(&text) {
            bail!("{place} has a merge conflict at line {line}; keep one side of it");
        }
        Ok(Self { text, source, place })
    }

    /// Reads the argument of `--input`: a file, or `-` for stdin.
    pub fn given(path: &Path) -> Result<Self> {
        if path == "-" {
            let bytes = files::read_at_most(io::stdin(), 0, INPUT_LIMIT);
            let place = "standard input".to_owned();
            return Self::new(&bytes.context("cannot read standard input")?, Source::Stdin, place);
        }
        let bytes = files::read_bytes(path, INPUT_LIMIT)?;
        let bytes = bytes.with_context(|| format!("there is no file {}", shown(path)))?;
        Self::new(&bytes, Source::File, shown(path))
    }

    /// Returns the hash of the normalised text, which identifies this input in an answers file.
    pub fn key(&self) -> String {
        files::fingerprint([&self.text])
    }
}

/// Returns the line where a merge conflict starts. Real inputs can have rows of `<`, so all three
/// markers are required.
fn find_merge_conflict(text: &str) -> Option<usize> {
    let (before, after) = text.split_once("\n=======\n")?;
    let start = before.rfind("<<<<<<< ")?;
    let starts_a_line = start == 0 || before[..start].ends_with('\n');
    let is_closed = after.lines().any(|line| line.starts_with(">>>>>>> "));
    if starts_a_line && is_closed {
        Some(line_number_after(&before.as_bytes()[..start]))
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn accepts_inputs_that_resemble_a_pointer_or_a_conflict() {
        for text in [
            "<<<<<<<\n=======\n>>>>>>>\n",
            "<<<<<<< a\n>>>>>>> b\n",
            "a <<<<<<< b\n=======\n>>>>>>> c\n",
            "version 1\noid 2\nsize 3\n",
            "/annex\n",
            "-----\n",
            "{\"data\": [1]}\n",
        ] {
            let input = PuzzleInput::new(text.as_bytes(), Source::File, String::new());
            assert_eq!(input.unwrap().text, text);
        }
    }
}
