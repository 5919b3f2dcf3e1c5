//! Inputs from every source, checked and normalised in one way.

use std::fmt;
use std::io;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Serialize;
use tinsel::internal::normalise;

use super::Store;
use crate::base::files::{self, MIB, shown};
use crate::base::text::{StandIn, decode, line_after};
use crate::puzzle::PuzzleId;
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
    /// The text is normalised, as a day sees it.
    pub text: String,
    pub source: Source,
    /// The name of its file, as messages give it.
    pub place: String,
}

/// The error for a text that certainly holds no input, unlike one that only cannot be read.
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
            bail!(NoInput(format!("{place} holds {refusal} from the site, not an input")));
        }
        if let Some(line) = merge_conflict_in(&text) {
            bail!("{place} has a merge conflict at line {line}; keep one side of it");
        }
        Ok(Self { text, source, place })
    }

    /// The value of `--input`: a file, or `-`.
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

    /// The fingerprint that its answers are stored under. Line ends and encoding make no difference.
    pub fn key(&self) -> String {
        files::fingerprint([&self.text])
    }
}

/// The line on which a conflict begins. Real inputs have rows of `<`, so all three markers must
/// be there.
fn merge_conflict_in(text: &str) -> Option<usize> {
    let (before, after) = text.split_once("\n=======\n")?;
    let start = before.rfind("<<<<<<< ")?;
    let starts_a_line = start == 0 || before[..start].ends_with('\n');
    let is_closed = after.lines().any(|line| line.starts_with(">>>>>>> "));
    if starts_a_line && is_closed { Some(line_after(&before.as_bytes()[..start])) } else { None }
}

impl Store {
    pub fn cached(&self, id: &PuzzleId) -> Result<Option<PuzzleInput>> {
        let path = self.input_path(id);
        // An input behind a broken link is not a missing input, for which the sample stands in.
        files::ensure_no_broken_link(&path)?;
        let Some(bytes) = files::read_bytes(&path, INPUT_LIMIT)? else { return Ok(None) };
        match PuzzleInput::new(&bytes, Source::Cache, shown(&path)) {
            Ok(input) => Ok(Some(input)),
            // A download would put plain text where the user keeps it encrypted or elsewhere.
            Err(error) if error.is::<StandIn>() => Err(error),
            Err(error) if id.date().is_some() => {
                let flags = id.flags() + &self.account.flag();
                bail!("{error:#}. `tinsel fetch {flags} --refresh` fetches it again")
            }
            Err(error) => Err(error),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inputs_that_resemble_a_pointer_or_a_conflict_are_inputs() {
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
