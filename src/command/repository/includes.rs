//! Finds the files that code includes, and tells a table from its author's input.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Repository;
use super::paths::words_of;
use super::rust::{Source, Token};
use crate::base::files::{self, MIB};

const MACROS: [&str; 3] = ["include", "include_str", "include_bytes"];
const SIZE_LIMIT: u64 = 256 * MIB;

/// The first token of the argument of each `include!` and its kin.
pub fn arguments_in(tokens: &[Token]) -> Vec<&Token> {
    let mut arguments = Vec::new();
    for four in tokens.windows(4) {
        // Where the path is a macro's parameter, it is the macro's caller that includes a file.
        if MACROS.contains(&four[0].text.as_str()) && four[1].text == "!" && four[3].text != "$" {
            arguments.push(&four[3]);
        }
    }
    arguments
}

/// The file that a string in `source` names.
pub fn file_named_by(source: &Source, argument: &Token) -> Option<PathBuf> {
    let name = syn::parse_str::<syn::LitStr>(&argument.text).ok()?.value();
    let path = source.path.parent()?.join(name);
    Some(dunce::canonicalize(&path).unwrap_or(path))
}

impl Repository {
    /// The content of a file that code includes, if it may go into a project.
    pub(super) fn included(&self, path: &Path) -> Result<Vec<u8>> {
        let name = self.shown(path);
        let meaning = self.meaning(path);
        let is_named_as_input = words_of(&name).iter().any(|word| word.starts_with("input"))
            || (meaning.day.is_some() && meaning.odd_words.is_empty() && !super::is_rust(path));
        ensure!(!is_named_as_input, "it includes {name}, which may be its author's input");
        self.ensure_may_be_copied(path)?;
        files::read_bytes(path, SIZE_LIMIT)?.with_context(|| format!("{name} is gone"))
    }
}
