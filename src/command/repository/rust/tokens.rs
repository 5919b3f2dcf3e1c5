//! The tokens of a file in one flat list, with brackets as tokens of their own.

use std::ops::Range;

use anyhow::{Result, anyhow, bail};
use proc_macro2::{Delimiter, LexError, Spacing, TokenStream, TokenTree};

/// No real code nests deeper, or has a longer expression. Either would overflow the parser's stack.
const DEEPEST: usize = 100;
const LONGEST_RUN: usize = 3000;

pub struct Token {
    /// `::` and `..` are one token each.
    pub text: String,
    pub bytes: Range<usize>,
}

impl Token {
    pub fn is_word(&self) -> bool {
        self.text.starts_with(|c: char| c.is_alphabetic() || c == '_') && !self.is_literal()
    }

    pub fn is_literal(&self) -> bool {
        let is_quoted = self.text.len() > 1 && self.text.contains(['"', '\'']);
        is_quoted || self.text.starts_with(|c: char| c.is_ascii_digit())
    }

    /// How it changes the depth of brackets.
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
        anyhow!("line {}: a bracket, quote or comment has no partner", error.span().start().line)
    })
}

pub fn flatten(stream: TokenStream) -> Result<Vec<Token>> {
    let mut tokens = Vec::new();
    append(stream, 0, &mut tokens)?;
    Ok(tokens)
}

fn append(stream: TokenStream, depth: usize, tokens: &mut Vec<Token>) -> Result<()> {
    let mut run = 0;
    let mut is_joined = false;
    for tree in stream {
        run += 1;
        if depth > DEEPEST || run > LONGEST_RUN {
            bail!("line {}: it is nested too deeply", tree.span().start().line);
        }
        if let TokenTree::Group(group) = &tree {
            let [open, close] = match group.delimiter() {
                Delimiter::Brace => ["{", "}"],
                Delimiter::Bracket => ["[", "]"],
                Delimiter::Parenthesis | Delimiter::None => ["(", ")"],
            };
            tokens.push(Token { text: open.to_owned(), bytes: group.span_open().byte_range() });
            append(group.stream(), depth + 1, tokens)?;
            tokens.push(Token { text: close.to_owned(), bytes: group.span_close().byte_range() });
            is_joined = false;
            continue;
        }

        let token = Token { text: tree.to_string(), bytes: tree.span().byte_range() };
        if matches!(token.text.as_str(), "," | ";" | "#" | "fn" | "impl") {
            run = 0;
        }
        match tokens.last_mut() {
            Some(last) if is_joined && last.text == token.text => {
                last.text += &token.text;
                last.bytes.end = token.bytes.end;
            }
            _ => tokens.push(token),
        }
        is_joined = matches!(&tree, TokenTree::Punct(punct)
            if punct.spacing() == Spacing::Joint && matches!(punct.as_char(), ':' | '.'));
    }
    Ok(())
}

/// The index of the bracket that closes the one at `open`.
pub fn closing_of(tokens: &[Token], open: usize) -> usize {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate().skip(open) {
        depth += token.nesting();
        if depth == 0 {
            return index;
        }
    }
    tokens.len()
}

/// The entries of the list that the bracket at `open` begins.
pub fn split_at_commas(tokens: &[Token], open: usize) -> Vec<&[Token]> {
    let mut depth = 0;
    let entries = tokens[open + 1..closing_of(tokens, open)].split(move |token| {
        depth += token.nesting();
        depth == 0 && token.text == ","
    });
    entries.filter(|entry| !entry.is_empty()).collect()
}
