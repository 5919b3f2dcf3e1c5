//! How a function is called: what it takes, and what is made of its result.

use std::ops::Range;
use std::rc::Rc;

use anyhow::{Result, ensure};
use tinsel::Part;

use super::callers::{Binding, Caller, DayFile};
use super::supply::{CHECKS, CONVERSIONS, OPERATORS, is_in};
use crate::foreign_rust::syntax::{Aliases, Item, RustFile, Signature, Type, closing_of};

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

    /// `value` is the call of a part, or a variable that holds its result.
    pub fn ensure_only_shown(
        &self,
        caller: &Caller,
        value: Range<usize>,
        part: &str,
    ) -> Result<()> {
        let mut end = value.end;
        loop {
            let method = caller.text(end + 1);
            match caller.text(end) {
                "?" => end += 1,
                "." if is_in(method, CONVERSIONS) || is_in(method, CHECKS) => {
                    end = closing_of(caller.lexemes, end + 2) + 1;
                }
                _ => break,
            }
        }
        if !only_shows(caller, value.start..end) {
            let what = format!("its caller does more with what `{part}` gives");
            return Err(self.objection(&what, caller, value.start));
        }
        for index in (end..caller.lexemes.len()).filter(|&index| caller.is_variable(index)) {
            let holds_it = |it: Binding| {
                let is_in_a_tuple =
                    caller.text(it.value.start) == "(" && it.value.contains(&value.start);
                is_in_a_tuple || it.value == (value.start..end)
            };
            if caller.binding_of(index).is_some_and(holds_it) {
                self.ensure_only_shown(caller, index..index + 1, part)?;
            }
        }
        Ok(())
    }
}

/// Whether the result of the call from `name` to `close` is discarded, as in `report(answer);`.
fn is_statement(caller: &Caller, mut name: usize, close: usize) -> bool {
    while is_in(caller.text_before(name, 1), ":: .") {
        name = name.saturating_sub(2);
    }
    let signature = 0..caller.lexemes.iter().position(|lexeme| lexeme.text == "{").unwrap_or(0);
    let returns_a_value = caller.has(signature.clone(), "-") && !caller.has(signature, "Result");
    is_in(caller.text_before(name, 1), "; { } >")
        && (caller.text(close + 1) == ";" || (caller.text(close + 1) == "}" && !returns_a_value))
}

/// Whether the code right around a value only keeps it, prints it or hands it to a statement.
fn only_shows(caller: &Caller, value: Range<usize>) -> bool {
    let [outer, before] = [2, 1].map(|distance| caller.text_before(value.start, distance));
    let is_widened =
        caller.text(value.end) == "as" && is_in(caller.text(value.end + 1), "u64 i64 usize");
    let stands_alone = is_in(before, "( , = { } ; > | & match return")
        && !(before == "=" && is_in(outer, OPERATORS))
        && (is_in(caller.text(value.end), ") , ; { } = else") || is_widened);

    let close = caller.next_outside_brackets(value.end, &[]);
    let open = (0..value.start)
        .rfind(|&at| caller.text(at) == "(" && closing_of(caller.lexemes, at) == close);
    let Some(open) = open else { return stands_alone };
    let name = caller.text_before(open, 1);
    let is_converted = name.starts_with(char::is_lowercase)
        && !is_in(name, CONVERSIONS)
        && !is_in(name, "match return")
        && before != "|"
        && !is_statement(caller, open - 1, close);
    let is_in_another_base =
        [":x}", ":X}", ":b}", ":o}"].iter().any(|it| caller.text(open + 1).contains(it));
    stands_alone && !is_converted && !is_in_another_base
}
