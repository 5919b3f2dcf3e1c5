//! Finds the files that code includes, and tells a table from its author's input.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Repository;
use super::package::ForeignPackage;
use super::syntax::{Lexeme, RustFile, split_at_commas};
use crate::base::files::{self, MIB};
use crate::puzzle::path_info::words_of;

const MACROS: [&str; 3] = ["include", "include_str", "include_bytes"];
const SIZE_LIMIT: u64 = 256 * MIB;

/// The argument of each `include!` and its kin.
pub fn arguments_in(lexemes: &[Lexeme]) -> Vec<&[Lexeme]> {
    let mut arguments = Vec::new();
    for (index, three) in lexemes.windows(3).enumerate() {
        if MACROS.contains(&three[0].text.as_str())
            && three[1].text == "!"
            && three[2].nesting() > 0
        {
            arguments.extend(split_at_commas(lexemes, index + 2));
        }
    }
    // Where the path is a macro's parameter, it is the macro's caller that includes a file.
    arguments.retain(|argument| argument.iter().all(|lexeme| lexeme.text != "$"));
    arguments
}

/// The file that an argument names: by a string, or by strings and the package's folder.
pub fn file_named_by(
    argument: &[Lexeme],
    source: &RustFile,
    package: &ForeignPackage,
) -> Option<PathBuf> {
    let mut name = String::new();
    for (index, lexeme) in argument.iter().enumerate() {
        if lexeme.text == "\"CARGO_MANIFEST_DIR\"" {
            name += package.dir.to_str()?;
        } else if lexeme.is_literal() && (index < 3 || argument[index - 3].text != "env") {
            name += &syn::parse_str::<syn::LitStr>(&lexeme.text).ok()?.value();
        } else if lexeme.is_literal()
            || (lexeme.is_word() && !matches!(&*lexeme.text, "concat" | "env"))
        {
            return None;
        }
    }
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
