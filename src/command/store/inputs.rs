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
use crate::puzzle::{Date, PuzzleId};
use crate::site::Site;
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
    /// Normalised.
    pub text: String,
    pub source: Source,
    /// Its file, for messages.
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
    pub fn new(bytes: Vec<u8>, source: Source, place: String) -> Result<Self> {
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
            return Self::new(bytes.context("cannot read standard input")?, Source::Stdin, place);
        }
        let bytes = files::read_bytes(path, INPUT_LIMIT)?;
        let bytes = bytes.with_context(|| format!("there is no file {}", shown(path)))?;
        Self::new(bytes, Source::File, shown(path))
    }

    /// What its answers are stored under. Line ends and encoding make no difference.
    pub fn key(&self) -> String {
        files::fingerprint([&self.text])
    }

    /// Whether the site gives this very input to the token's account. Nothing is stored.
    pub(super) fn belongs_to_token(&self, site: &Site, date: Date) -> Result<bool> {
        if self.source == Source::Download {
            return Ok(true);
        }
        let (_, theirs) = request(site, date)?;
        Ok(theirs.text == self.text)
    }

    /// What to say when this input turns out not to belong to the token's account.
    pub(super) fn mismatch(&self, site: &Site) -> Result<String> {
        Ok(format!(
            "the token from {} gets another input than {}. If it is another account's token, \
             use it with --account NAME; if the file is wrong, `tinsel fetch --refresh` replaces it",
            site.required_credentials()?.source,
            self.place
        ))
    }
}

/// The line on which a conflict begins. Real inputs have rows of `<`, so it takes all three markers.
fn merge_conflict_in(text: &str) -> Option<usize> {
    let (before, after) = text.split_once("\n=======\n")?;
    let start = before.rfind("<<<<<<< ")?;
    let starts_a_line = start == 0 || before[..start].ends_with('\n');
    let is_closed = after.lines().any(|line| line.starts_with(">>>>>>> "));
    (starts_a_line && is_closed).then(|| line_after(&before.as_bytes()[..start]))
}

impl Store {
    pub fn cached(&self, id: &PuzzleId) -> Result<Option<PuzzleInput>> {
        let path = self.input_path(id);
        // An input behind a broken link is not a missing input, for which the sample stands in.
        files::ensure_no_broken_link(&path)?;
        let Some(bytes) = files::read_bytes(&path, INPUT_LIMIT)? else { return Ok(None) };
        match PuzzleInput::new(bytes, Source::Cache, shown(&path)) {
            // A download would put plain text where the user keeps it encrypted or elsewhere.
            Err(error) if error.is::<StandIn>() => Err(error),
            Err(error) if id.date().is_some() => {
                let flags = id.flags() + &self.account.flag();
                bail!("{error:#}. `tinsel fetch {flags} --refresh` fetches it again")
            }
            input => input.map(Some),
        }
    }

    /// The cached input, else the site's.
    pub fn cached_or_downloaded(&self, site: &Site, date: Date) -> Result<PuzzleInput> {
        self.cached(&date.into())?.map_or_else(|| self.download(site, date, false), Ok)
    }

    /// Of several processes that ask at once, one makes the request and the rest read its file.
    pub fn download(&self, site: &Site, date: Date, refresh: bool) -> Result<PuzzleInput> {
        site.ensure_open(date)?;
        site.required_credentials()?;
        let path = self.input_path(&date.into());
        let _lock = self.claim(&path)?;
        if !refresh && let Some(input) = self.cached(&date.into())? {
            return Ok(input);
        }
        files::ensure_writable(&path)?;
        let (bytes, input) = request(site, date)?;
        files::write(&path, bytes)?;
        Ok(PuzzleInput { place: shown(&path), ..input })
    }
}

/// The site's input as it was sent, and as a day sees it.
fn request(site: &Site, date: Date) -> Result<(Vec<u8>, PuzzleInput)> {
    let bytes = site.input(date).with_context(|| format!("cannot fetch the input of {date}"))?;
    let input = PuzzleInput::new(bytes.clone(), Source::Download, "the site's reply".to_owned())?;
    Ok((bytes, input))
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
            let input = PuzzleInput::new(text.into(), Source::File, String::new());
            assert_eq!(input.unwrap().text, text);
        }
    }
}
