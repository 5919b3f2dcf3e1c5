//! How a function is called: what it takes, and what is made of its result.

use std::rc::Rc;

use anyhow::{Result, ensure};
use tinsel::Part;

use super::callers::DayFile;
use crate::foreign_rust::syntax::{Aliases, Item, RustFile, Signature, Type};

const INTEGERS: &str = "u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize";

/// The way from a day's input to the answer of one part.
#[derive(Clone)]
pub struct PartFunction {
    pub part: Part,
    /// The name of an alternative. The part's main solution has none.
    pub rival: Option<String>,
    pub source: Rc<RustFile>,
    pub text: Text,
    /// Whether the old runner cloned the parser's result, which shows that it can be cloned.
    pub clones_parsed: bool,
    pub parser: Option<Call>,
    pub function: Call,
}

/// What the old runner left of the ends of the text, from the most to the least.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Text {
    #[default]
    Whole,
    WithoutNewline,
    TrimmedAtEnd,
    Trimmed,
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
    /// `None` means that the part is not solved yet.
    Option,
    /// An `Option` whose `None` is a failure.
    Required,
    Result,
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

impl DayFile<'_> {
    /// How the text becomes a parameter's type, if that is a type for text.
    pub fn text_for(&self, parameter: &Type) -> Option<Takes> {
        Some(Takes::Text(match parameter.key(&self.aliases).as_str() {
            "&str" | "impl AsRef<str>" => "TEXT",
            "String" => "TEXT.to_owned()",
            "&String" => "&TEXT.to_owned()",
            "&[u8]" | "impl BufRead" | "impl Read" => "TEXT.as_bytes()",
            _ => return None,
        }))
    }

    /// As `text_for`, and a list of strings is the lines, where the old runner speaks of lines.
    pub fn text_or_lines_for(&self, parameter: &Type) -> Option<Takes> {
        let lines = match parameter.key(&self.aliases).as_str() {
            "Vec<&str>" => "TEXT.lines().collect()",
            "&[&str]" | "&Vec<&str>" => "&TEXT.lines().collect::<Vec<_>>()",
            "Vec<String>" => "TEXT.lines().map(String::from).collect()",
            "&[String]" | "&Vec<String>" => "&TEXT.lines().map(String::from).collect::<Vec<_>>()",
            _ => return self.text_for(parameter),
        };
        self.caller_mentions(|word| word.ends_with("lines")).then_some(Takes::Text(lines))
    }

    /// How a parser's result is passed to a parameter, if the two types join up.
    pub fn passing(&self, parsed: &Type, parameter: &Type) -> Option<Passing> {
        let given = parsed.key(&self.aliases);
        let wanted = parameter.resolved(&self.aliases);
        let passing = match wanted {
            Type::Reference(_) if wanted.key(&self.aliases) == given => {
                return Some(Passing::AsItIs);
            }
            Type::Reference(_) => Passing::Reference,
            Type::MutableReference(_) => Passing::Mutable,
            _ => return (wanted.key(&self.aliases) == given).then_some(Passing::Owned),
        };
        // A reference is coerced, as from `&Vec<u8>` to `&[u8]`.
        let owner = parsed.resolved(&self.aliases);
        let inner = owner.members().first().map(|inner| inner.key(&self.aliases));
        let coerced = match (owner, owner.name(), inner) {
            (_, "String", _) => "str".to_owned(),
            (Type::Array(..), _, Some(inner)) | (_, "Vec", Some(inner)) => format!("[{inner}]"),
            (_, "Box" | "Rc" | "Arc", Some(inner)) => inner,
            _ => given.clone(),
        };
        let target = wanted.members()[0].key(&self.aliases);
        (target == given || target == coerced).then_some(passing)
    }

    pub fn call(&self, function: &Item, signature: &Signature, takes: Takes) -> Result<Call> {
        let name = function.name.clone();
        ensure!(!signature.is_unsafe_or_async, "`{name}` is unsafe or async");
        let taken = if let Takes::Members(count) = takes { count } else { 1 };
        let mut constants = Vec::new();
        if signature.parameters.len() > taken {
            constants = self.constants_for(&name)?;
        }
        Ok(Call { name, takes, constants, gives: Gives::of(&signature.output, &self.aliases) })
    }

    pub fn caller_mentions(&self, test: impl Fn(&str) -> bool) -> bool {
        self.callers.iter().flat_map(|caller| caller.lexemes).any(|lexeme| test(&lexeme.text))
    }
}
