//! Finds the files that code includes.

use std::path::PathBuf;

use super::package::ForeignPackage;
use super::syntax::{Lexeme, RustFile, split_at_commas};

const INCLUDE_MACROS: [&str; 3] = ["include", "include_str", "include_bytes"];

/// Returns the argument of each `include!`, `include_str!` and `include_bytes!`.
pub fn arguments_in(lexemes: &[Lexeme]) -> Vec<&[Lexeme]> {
    let mut arguments = Vec::new();
    for (index, window) in lexemes.windows(3).enumerate() {
        if INCLUDE_MACROS.contains(&window[0].text.as_str())
            && window[1].text == "!"
            && window[2].nesting() > 0
        {
            arguments.extend(split_at_commas(lexemes, index + 2));
        }
    }
    // If the path is a macro parameter, the macro's caller is what includes the file.
    arguments.retain(|argument| argument.iter().all(|lexeme| lexeme.text != "$"));
    arguments
}

/// Resolves an argument made of string literals and `env!("CARGO_MANIFEST_DIR")`.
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
