//! Caches the last answer of each slow part, so that `submit` does not have to recompute it.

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

const MIN_CACHED_NS: u64 = 1_000_000_000;

/// The cached answers of one worker binary on one input, run without parameters.
pub struct AnswerCache<'a> {
    pub day: &'a LoadedDay,
    pub input: &'a PuzzleInput,
}

#[derive(Deserialize, Serialize)]
struct CacheEntry {
    version: i64,
    /// A hash of the worker binary that produced the answer.
    program: String,
    answer: String,
    ns: u64,
}

impl AnswerCache<'_> {
    /// Replaces the cached answer of each part that ran. A fast or failed part clears its entry.
    ///
    /// Errors are ignored, because the answer can be recomputed.
    pub fn update(&self, result: &DayResult) {
        for part_result in result.parts.iter().filter(|part_result| part_result.solution == MAIN) {
            self.forget(Parts::Only(part_result.part));
            if let Outcome::Solved { reading, ns } = &part_result.outcome
                && ns + result.parse_ns.unwrap_or(0) > MIN_CACHED_NS
            {
                let answer = reading.picture.as_ref().unwrap_or(&reading.text);
                let _ = self.store(part_result.part, answer, *ns);
            }
        }
    }

    /// For commands that run `parts` without caching them, and may show different answers.
    pub fn forget(&self, parts: Parts) {
        for part in parts.iter() {
            if let Ok(path) = self.path(part) {
                let _ = fs::remove_file(path);
            }
        }
    }

    pub fn get(&self, part: Part) -> Option<Outcome> {
        let path = self.path(part).ok()?;
        let stored: CacheEntry = versioned::parse(&path, &files::read_text(&path).ok()??).ok()?;
        (stored.program == self.program_hash().ok()?)
            .then(|| Outcome::solved(&stored.answer, stored.ns))
    }

    fn store(&self, part: Part, answer: &str, ns: u64) -> Result<()> {
        let (program, answer) = (self.program_hash()?, answer.to_owned());
        let stored = CacheEntry { version: FORMAT_VERSION, program, answer, ns };
        files::write_private(&self.path(part)?, &toml_edit::ser::to_string(&stored)?)
    }

    fn program_hash(&self) -> Result<String> {
        Ok(files::fingerprint([fs::read(&self.day.program.path)?]))
    }

    fn path(&self, part: Part) -> Result<PathBuf> {
        let name = files::fingerprint([self.day.id.key(), part.to_string(), self.input.key()]);
        Ok(cache_dir()?.join("answers").join(name + ".toml"))
    }
}
