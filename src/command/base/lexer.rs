//! Lexes Rust source into a flat list of tokens, with brackets as ordinary tokens.

use std::ops::Range;

use anyhow::{Result, anyhow, bail};
use proc_macro2::{Delimiter, LexError, Spacing, TokenStream, TokenTree};

/// These limits are far above real code, and keep a recursive parser from overflowing its stack.
const MAX_DEPTH: usize = 100;
const MAX_RUN_LENGTH: usize = 3000;

pub struct Lexeme {
    /// `::` and `..` are one lexeme each.
    pub text: String,
    pub bytes: Range<usize>,
}

impl Lexeme {
    pub fn is_word(&self) -> bool {
        self.text.starts_with(|c: char| c.is_alphabetic() || c == '_') && !self.is_literal()
    }

    pub fn is_literal(&self) -> bool {
        let is_quoted = self.text.len() > 1 && self.text.contains(['"', '\'']);
        is_quoted || self.text.starts_with(|c: char| c.is_ascii_digit())
    }

    /// Returns the change in bracket depth.
    pub fn nesting(&self) -> isize {
        match self.text.as_str() {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }
}

pub fn lex(text: &str) -> Result<TokenStream> {
    text.parse().map_err(|error: LexError| {
        anyhow!("line {}: unmatched bracket, quote or comment", error.span().start().line)
    })
}

/// Returns the identifiers and keywords in `text`, skipping comments and strings.
pub fn words_in(text: &str) -> Result<Vec<String>> {
    let lexemes = flatten(lex(text)?)?;
    Ok(lexemes.into_iter().filter(Lexeme::is_word).map(|lexeme| lexeme.text).collect())
}

pub fn flatten(stream: TokenStream) -> Result<Vec<Lexeme>> {
    let mut lexemes = Vec::new();
    append(stream, 0, 0, &mut lexemes)?;
    Ok(lexemes)
}

/// Flattens `stream` into `lexemes`. A run is the number of tokens since the current item,
/// statement or list element began, which bounds a parser's recursion. Runs inside brackets start
/// from `outer_run`, the count at the opening bracket.
fn append(
    stream: TokenStream,
    depth: usize,
    outer_run: usize,
    lexemes: &mut Vec<Lexeme>,
) -> Result<()> {
    let mut run = outer_run;
    // After `<` or `|`, a comma may separate generics or closure parameters, so the run goes on.
    let mut may_be_in_params = false;
    let mut may_join_next = false;
    for tree in stream {
        if starts_new_run(lexemes, &tree, may_be_in_params) {
            run = outer_run;
            may_be_in_params = false;
        }
        run += 1;
        if depth > MAX_DEPTH || run > MAX_RUN_LENGTH {
            bail!("line {}: the code is nested too deeply", tree.span().start().line);
        }
        if let TokenTree::Group(group) = &tree {
            let [open, close] = match group.delimiter() {
                Delimiter::Brace => ["{", "}"],
                Delimiter::Bracket => ["[", "]"],
                Delimiter::Parenthesis | Delimiter::None => ["(", ")"],
            };
            lexemes.push(Lexeme { text: open.to_owned(), bytes: group.span_open().byte_range() });
            append(group.stream(), depth + 1, run, lexemes)?;
            lexemes.push(Lexeme { text: close.to_owned(), bytes: group.span_close().byte_range() });
            may_join_next = false;
            continue;
        }

        let lexeme = Lexeme { text: tree.to_string(), bytes: tree.span().byte_range() };
        may_be_in_params |= matches!(lexeme.text.as_str(), "<" | "|");
        match lexemes.last_mut() {
            Some(last) if may_join_next && last.text == lexeme.text => {
                last.text += &lexeme.text;
                last.bytes.end = lexeme.bytes.end;
            }
            _ => lexemes.push(lexeme),
        }
        may_join_next = matches!(&tree, TokenTree::Punct(punct)
            if punct.spacing() == Spacing::Joint && matches!(punct.as_char(), ':' | '.'));
    }
    Ok(())
}

/// Whether `next` starts an item, a statement, a match arm's body or a list element.
fn starts_new_run(before: &[Lexeme], next: &TokenTree, may_be_in_params: bool) -> bool {
    let [.., previous, last] = before else { return false };
    match (last.text.as_str(), next) {
        (";", _) => true,
        (",", _) => !may_be_in_params,
        (">", _) => previous.text == "=" && previous.bytes.end == last.bytes.start,
        ("}", TokenTree::Ident(word)) => word != "else" && word != "as" && word != "in",
        ("}", TokenTree::Punct(mark)) => mark.as_char() == '#',
        _ => false,
    }
}

/// Returns `lexemes.len()` if the bracket at `open` is never closed.
pub fn closing_bracket_index(lexemes: &[Lexeme], open: usize) -> usize {
    let mut depth = 0;
    for (index, lexeme) in lexemes.iter().enumerate().skip(open) {
        depth += lexeme.nesting();
        if depth == 0 {
            return index;
        }
    }
    lexemes.len()
}

/// Returns the comma-separated elements inside the bracket at `open`.
pub fn split_at_commas(lexemes: &[Lexeme], open: usize) -> Vec<&[Lexeme]> {
    let mut depth = 0;
    let entries = lexemes[open + 1..closing_bracket_index(lexemes, open)].split(move |lexeme| {
        depth += lexeme.nesting();
        depth == 0 && lexeme.text == ","
    });
    entries.filter(|entry| !entry.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_accepted(text: &str) -> bool {
        flatten(lex(text).unwrap()).is_ok()
    }

    #[test]
    fn words_skip_comments_and_strings() {
        let source = r##"use a::b; // day01
            /* day02 */ '"' c "day03 \" day04" r#"day05 " day06"# r"\" d"##;
        assert_eq!(words_in(source).unwrap(), ["use", "a", "b", "c", "d"]);
    }

    #[test]
    fn rejects_deep_nesting_but_accepts_long_code() {
        for piece in ["fn()->", "A<B,", "|a,b|", "#[a]-", "impl Fn()->", "if a {} else ", "-"] {
            assert!(!is_accepted(&piece.repeat(4000)), "{piece}");
        }
        let in_brackets = format!("{}(", "-".repeat(2000)).repeat(50) + &")".repeat(50);
        assert!(!is_accepted(&in_brackets));
        for piece in ["1,", "fn f() {} ", "#[test] fn f() {} ", "a < b;", "1 | 2 => 3,"] {
            assert!(is_accepted(&piece.repeat(4000)), "{piece}");
        }
    }
}
