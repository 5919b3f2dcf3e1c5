//! The last answer of each slow part, so that `submit` need not compute what is on the screen.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tinsel::Part;
use tinsel::internal::{MAIN, Parts};

use super::results::DayResult;
use crate::base::files;
use crate::base::versioned::{self, FORMAT_VERSION};
use crate::process::{LoadedDay, Outcome};
use crate::settings::cache_dir;
use crate::store::PuzzleInput;

const SLOW_NS: u64 = 1_000_000_000;

/// A program and an input, which is run with no parameters.
pub struct Memo<'a> {
    pub day: &'a LoadedDay,
    pub input: &'a PuzzleInput,
}

#[derive(Deserialize, Serialize)]
struct MemoFile {
    version: i64,
    /// The fingerprint of the whole program that gave the answer.
    program: String,
    answer: String,
    ns: u64,
}

impl Memo<'_> {
    /// Each run of a part replaces what was remembered, even one that is quick or that fails.
    ///
    /// Nothing is lost if this fails, because the answer can be computed again.
    pub fn keep(&self, result: &DayResult) {
        for ran in result.parts.iter().filter(|ran| ran.solution == MAIN) {
            self.forget(Parts::Only(ran.part));
            if let Outcome::Solved { reading, ns } = &ran.outcome
                && ns + result.parse_ns.unwrap_or(0) > SLOW_NS
            {
                let answer = reading.picture.as_ref().unwrap_or(&reading.text);
                let _ = self.store(ran.part, answer, *ns);
            }
        }
    }

    /// For a command that runs `parts` without remembering them, and may show other answers.
    pub fn forget(&self, parts: Parts) {
        for part in parts.iter() {
            if let Ok(path) = self.path(part) {
                let _ = fs::remove_file(path);
            }
        }
    }

    pub fn recall(&self, part: Part) -> Option<Outcome> {
        let path = self.path(part).ok()?;
        let stored: MemoFile = versioned::parse(&path, &files::read_text(&path).ok()??).ok()?;
        (stored.program == self.program().ok()?).then(|| Outcome::solved(&stored.answer, stored.ns))
    }

    fn store(&self, part: Part, answer: &str, ns: u64) -> Result<()> {
        let (program, answer) = (self.program()?, answer.to_owned());
        let stored = MemoFile { version: FORMAT_VERSION, program, answer, ns };
        files::write_private(&self.path(part)?, &toml_edit::ser::to_string(&stored)?)
    }

    fn program(&self) -> Result<String> {
        Ok(files::fingerprint([fs::read(&self.day.program.path)?]))
    }

    fn path(&self, part: Part) -> Result<PathBuf> {
        let name = files::fingerprint([self.day.id.key(), part.to_string(), self.input.key()]);
        Ok(cache_dir()?.join("answers").join(name + ".toml"))
    }
}
