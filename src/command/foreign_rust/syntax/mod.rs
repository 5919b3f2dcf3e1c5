//! Parses a Rust file into lexemes (a flat list of tokens) and top-level items. Items are related
//! by name only, without type checking.

mod edits;
mod items;
mod types;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Context, Result, anyhow};

pub use crate::base::lexer::{Lexeme, closing_bracket_index, split_at_commas};
pub use edits::Edits;
pub use items::{Attribute, Item, ItemKind, Signature};
pub use types::{Aliases, TypeExpr};

use crate::base::files::{self, MIB};
use crate::base::lexer;
use crate::base::text::decode;

const SIZE_LIMIT: u64 = 4 * MIB;
/// `syn` is recursive, and needs far more than the default stack in a debug build.
const PARSER_STACK: usize = 256 << 20;

pub struct RustFile {
    pub path: PathBuf,
    pub text: String,
    pub lexemes: Vec<Lexeme>,
    /// Inner attributes, such as `#![feature(…)]`.
    pub attributes: Vec<Attribute>,
    pub items: Vec<Item>,
}

impl RustFile {
    /// `name` is how error messages refer to the file.
    pub fn read(path: &Path, name: &str) -> Result<Self> {
        let bytes =
            files::read_bytes(path, SIZE_LIMIT)?.context(format!("{name} does not exist"))?;
        let text = decode(&bytes).with_context(|| format!("cannot read {name}"))?;
        Self::parse(path, text).with_context(|| format!("{name} does not parse"))
    }

    pub fn parse(path: &Path, text: String) -> Result<Self> {
        let path = path.to_owned();
        let parser = thread::Builder::new().stack_size(PARSER_STACK).spawn(move || {
            let stream = lexer::lex(&text)?;
            let lexemes = lexer::flatten(stream.clone())?;
            let file: syn::File = syn::parse2(stream)
                .map_err(|error| anyhow!("line {}: {error}", error.span().start().line))?;
            let attributes = file.attrs.iter().map(Attribute::of).collect();
            let items = file.items.iter().map(Item::of).collect();
            Ok(Self { path, text, lexemes, attributes, items })
        })?;
        parser.join().ok().context("the parser panicked")?
    }

    pub fn lexemes_of(&self, item: &Item) -> &[Lexeme] {
        let start = self.lexemes.partition_point(|lexeme| lexeme.bytes.start < item.bytes.start);
        let end = self.lexemes.partition_point(|lexeme| lexeme.bytes.start < item.bytes.end);
        &self.lexemes[start..end]
    }

    pub fn mentions(&self, word: &str) -> bool {
        self.lexemes.iter().any(|lexeme| lexeme.text == word)
    }

    /// Returns the identifiers in `item` that may refer to other top-level items. Fields and
    /// methods are excluded.
    pub fn names_in(&self, item: &Item) -> BTreeSet<&str> {
        let mut names = BTreeSet::new();
        let mut previous_two = ["", ""];
        for lexeme in self.lexemes_of(item) {
            let is_member = match previous_two {
                [_, "." | "fn"] => true,
                [owner, "::"] => !matches!(owner, "self" | "super" | "crate"),
                _ => false,
            };
            if lexeme.is_word() && !is_member {
                names.insert(lexeme.text.as_str());
            }
            previous_two = [previous_two[1], &lexeme.text];
        }
        names
    }

    /// Returns the indices of the named items and of everything they use, transitively.
    pub fn needed_by<'a>(&'a self, mut names: BTreeSet<&'a str>) -> BTreeSet<usize> {
        let mut needed = BTreeSet::new();
        loop {
            let count = needed.len();
            for (index, item) in self.items.iter().enumerate() {
                if !needed.contains(&index) && self.defines_any(item, &names) {
                    needed.insert(index);
                    names.extend(self.names_in(item));
                }
            }
            if needed.len() == count {
                return needed;
            }
        }
    }

    fn defines_any(&self, item: &Item, names: &BTreeSet<&str>) -> bool {
        let is_listed = |name: &String| names.contains(name.as_str());
        match &item.kind {
            _ if item.is_for_tests() => false,
            ItemKind::Use { names: imported, .. } => imported.iter().any(is_listed),
            // An impl is needed unless its type or trait is defined in this file and is unused.
            ItemKind::Impl { header } => {
                header.iter().all(|word| is_listed(word) || self.item_named(word).is_none())
            }
            // Look for `static ref NAME`, as in `lazy_static!`.
            ItemKind::MacroCall { .. } => {
                let lexemes = self.lexemes_of(item);
                lexemes.windows(2).any(|pair| pair[0].text == "ref" && is_listed(&pair[1].text))
            }
            _ => is_listed(&item.name),
        }
    }

    pub fn item_named(&self, name: &str) -> Option<&Item> {
        self.items.iter().find(|item| item.name == name)
    }

    pub fn signature_of(&self, name: &str) -> Option<&Signature> {
        match &self.item_named(name)?.kind {
            ItemKind::Function(signature) => Some(signature),
            _ => None,
        }
    }

    /// Returns whether `word` names a standard type with interior mutability.
    pub fn is_cell_type(&self, word: &str) -> bool {
        let cells = ["Cell", "RefCell", "Mutex", "RwLock", "OnceCell", "OnceLock"];
        (cells.contains(&word) || word.starts_with("Atomic")) && self.item_named(word).is_none()
    }

    pub fn returns_cells(&self, function: &str) -> bool {
        let Some(signature) = self.signature_of(function) else { return false };
        let output = signature.output.to_string();
        let mut words: BTreeSet<_> = output.split(|c: char| !c.is_alphanumeric()).collect();
        words.remove("");
        for index in self.needed_by(words.clone()) {
            let item = &self.items[index];
            if matches!(item.kind, ItemKind::StructOrEnum { .. } | ItemKind::Alias(_)) {
                words.extend(self.lexemes_of(item).iter().map(|lexeme| lexeme.text.as_str()));
            }
        }
        words.iter().any(|word| self.is_cell_type(word))
    }

    /// Adds the file's type aliases, and removes those shadowed by its structs and enums.
    pub fn add_aliases(&self, aliases: &mut Aliases) {
        for item in &self.items {
            if let ItemKind::Alias(target) = &item.kind {
                aliases.insert(item.name.clone(), target.clone());
            } else if let ItemKind::StructOrEnum { .. } = item.kind {
                aliases.remove(&item.name);
            }
        }
    }

    pub fn non_test_functions(&self) -> Vec<(&Item, &Signature)> {
        let mut functions = Vec::new();
        for item in &self.items {
            if let ItemKind::Function(signature) = &item.kind
                && !item.is_for_tests()
            {
                functions.push((item, signature));
            }
        }
        functions
    }
}
