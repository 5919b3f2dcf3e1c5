//! How a function is called: what it takes, and what is made of its result.

use std::rc::Rc;

use anyhow::{Result, bail, ensure};
use tinsel::Part;

use crate::repository::rust::{
    Aliases, Item, Kind, Signature, Source, Token, Type, split_at_commas,
};

const INTEGERS: &str = "u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize";

/// The way from a day's input to the answer of one part.
pub struct Solver {
    pub part: Part,
    /// The name of an alternative. The part's main solution has none.
    pub rival: Option<String>,
    pub source: Rc<Source>,
    /// Whether the old runner left the final newline on the text.
    pub keeps_newline: bool,
    pub parser: Option<Call>,
    pub function: Call,
}

#[derive(Clone, PartialEq)]
pub struct Call {
    pub name: String,
    pub takes: Takes,
    /// The arguments after the first, as the day's `main` gives them.
    pub constants: Vec<String>,
    pub gives: Gives,
}

/// The first argument of a function.
#[derive(Clone, Copy, PartialEq)]
pub enum Takes {
    /// The text, in the form that this code makes of a `TEXT`.
    Text(&'static str),
    Parsed(Passing),
    /// The members of the parser's pair or triple, each by reference.
    Members(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Passing {
    Reference,
    /// The parser's result is a reference already.
    AsItIs,
    Mutable,
    Owned,
    /// The function's result has both answers, and this is the index of the one that is wanted.
    Member(usize),
}

#[derive(Clone, PartialEq)]
pub struct Gives {
    pub wrapping: Wrapping,
    /// The type inside the wrapping, as the file writes it.
    pub value: Type,
    /// Whether `Answer::from` takes the value. Any other one is printed.
    pub is_answer: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Wrapping {
    Bare,
    Option,
    Result,
}

/// A file with solutions, and what it takes to understand it.
pub struct File<'a> {
    pub source: &'a Rc<Source>,
    pub aliases: &'a Aliases,
    /// The files whose `main` may call the solutions.
    pub callers: &'a [Rc<Source>],
}

impl Gives {
    pub fn of(output: &Type, aliases: &Aliases) -> Self {
        let resolved = output.resolved(aliases);
        match (resolved.name(), resolved.members().first()) {
            ("Option", Some(value)) => Self::new(Wrapping::Option, value, aliases),
            ("Result", Some(value)) => Self::new(Wrapping::Result, value, aliases),
            _ => Self::new(Wrapping::Bare, output, aliases),
        }
    }

    pub fn new(wrapping: Wrapping, value: &Type, aliases: &Aliases) -> Self {
        let key = value.key(aliases);
        let is_answer = INTEGERS.split(' ').chain(["String", "&str", "char"]).any(|k| k == key);
        Self { wrapping, value: value.clone(), is_answer }
    }
}

impl File<'_> {
    /// How the text becomes a parameter's type, if that is a type for text.
    pub fn text_for(&self, parameter: &Type) -> Option<Takes> {
        Some(Takes::Text(match parameter.key(self.aliases).as_str() {
            "&str" | "impl AsRef<str>" => "TEXT",
            "String" => "TEXT.to_owned()",
            "&String" => "&TEXT.to_owned()",
            "&[u8]" | "impl BufRead" | "impl Read" => "TEXT.as_bytes()",
            _ => return None,
        }))
    }

    /// As `text_for`, and a list of strings is the lines, where the old runner speaks of lines.
    pub fn text_or_lines_for(&self, parameter: &Type) -> Option<Takes> {
        let lines = match parameter.key(self.aliases).as_str() {
            "Vec<&str>" => "TEXT.lines().collect()",
            "&[&str]" | "&Vec<&str>" => "&TEXT.lines().collect::<Vec<_>>()",
            "Vec<String>" => "TEXT.lines().map(String::from).collect()",
            "&[String]" | "&Vec<String>" => "&TEXT.lines().map(String::from).collect::<Vec<_>>()",
            _ => return self.text_for(parameter),
        };
        self.main_mentions(|word| word.ends_with("lines")).then_some(Takes::Text(lines))
    }

    /// How a parser's result is passed to a parameter, if the two types join up.
    pub fn passing(&self, parsed: &Type, parameter: &Type) -> Option<Passing> {
        let given = parsed.key(self.aliases);
        let wanted = parameter.resolved(self.aliases);
        let passing = match wanted {
            Type::Reference(_) if wanted.key(self.aliases) == given => {
                return Some(Passing::AsItIs);
            }
            Type::Reference(_) => Passing::Reference,
            Type::MutableReference(_) => Passing::Mutable,
            _ => return (wanted.key(self.aliases) == given).then_some(Passing::Owned),
        };
        // A reference is coerced, as from `&Vec<u8>` to `&[u8]`.
        let owner = parsed.resolved(self.aliases);
        let inner = owner.members().first().map(|inner| inner.key(self.aliases));
        let coerced = match (owner, owner.name(), inner) {
            (_, "String", _) => "str".to_owned(),
            (Type::Array(..), _, Some(inner)) | (_, "Vec", Some(inner)) => format!("[{inner}]"),
            (_, "Box" | "Rc" | "Arc", Some(inner)) => inner,
            _ => given.clone(),
        };
        let target = wanted.members()[0].key(self.aliases);
        (target == given || target == coerced).then_some(passing)
    }

    pub fn call(&self, function: &Item, signature: &Signature, takes: Takes) -> Result<Call> {
        let name = function.name.clone();
        ensure!(!signature.is_unsafe_or_async, "`{name}` is unsafe or async");
        ensure!(!self.is_mapped(&name), "`main` calls `{name}` on pieces of the input");
        let taken = if let Takes::Members(count) = takes { count } else { 1 };
        let mut constants = Vec::new();
        if signature.parameters.len() > taken {
            constants = self.constants_for(&name, signature.parameters.len())?;
        }
        Ok(Call { name, takes, constants, gives: Gives::of(&signature.output, self.aliases) })
    }

    /// The arguments after the first, where `main` calls the function with constants, and only so.
    fn constants_for(&self, name: &str, count: usize) -> Result<Vec<String>> {
        let mut calls = Vec::new();
        for (caller, tokens) in self.mains() {
            for open in 1..tokens.len() {
                if tokens[open].text == "(" && self.is_named_last(&tokens[..open], name) {
                    let arguments = split_at_commas(tokens, open).into_iter().skip(1);
                    let constants = arguments.map(|argument| self.constant(caller, argument));
                    calls.push(constants.collect::<Option<Vec<_>>>());
                }
            }
        }
        calls.dedup();
        match &calls[..] {
            [Some(constants)] if constants.len() + 1 == count => Ok(constants.clone()),
            _ => bail!("`{name}` takes more than the input, and `main` gives it no constants"),
        }
    }

    /// Whether `main` has a function in `lines().map(part1)`, or in a closure there.
    fn is_mapped(&self, name: &str) -> bool {
        let mut triples = self.mains().into_iter().flat_map(|(_, tokens)| tokens.windows(3));
        triples.any(|three| {
            let is_passed = three[0].text.ends_with("map") && three[1].text == "(";
            let is_in_closure = three[1].text == "|" && three[0].is_word();
            three[2].text == name && (is_passed || is_in_closure)
        })
    }

    /// Whether `tokens` end in the name of this file's function, and not of another file's.
    fn is_named_last(&self, tokens: &[Token], name: &str) -> bool {
        match tokens {
            [.., module, colons, last] if colons.text == "::" => {
                last.text == name && self.source.path.with_extension("").ends_with(&module.text)
            }
            [.., last] => last.text == name,
            [] => false,
        }
    }

    /// The text of an argument that is made of literals and of the file's own constants.
    fn constant(&self, caller: &Source, argument: &[Token]) -> Option<String> {
        for token in argument.iter().filter(|token| token.is_word()) {
            let is_own = self.source.item_named(&token.text).is_some_and(|item| {
                matches!(item.kind, Kind::Other) && caller.path == self.source.path
            });
            if !is_own && !matches!(token.text.as_str(), "true" | "false") {
                return None;
            }
        }
        Some(caller.text[argument.first()?.bytes.start..argument.last()?.bytes.end].to_owned())
    }

    pub fn main_mentions(&self, test: impl Fn(&str) -> bool) -> bool {
        let mut tokens = self.mains().into_iter().flat_map(|(_, tokens)| tokens);
        tokens.any(|token| test(&token.text))
    }

    /// The tokens of the functions that drove the day before.
    fn mains(&self) -> Vec<(&Source, &[Token])> {
        let mut mains = Vec::new();
        for caller in self.callers {
            for (function, _) in caller.functions() {
                if matches!(function.name.as_str(), "main" | "run") {
                    mains.push((&**caller, caller.tokens_of(function)));
                }
            }
        }
        mains
    }
}
