//! Describes how to call a day's functions, and checks that callers only print the results.

use std::ops::Range;
use std::rc::Rc;

use anyhow::{Result, ensure};
use tinsel::Part;

use super::callers::{Binding, CallSite, Caller, DayFile};
use super::format_string::changes_argument;
use super::input_flow::{CONVERSIONS, ERROR_HANDLERS, OPERATORS, is_in};
use crate::foreign_rust::syntax::{
    Aliases, Item, RustFile, Signature, TypeExpr, closing_bracket_index,
};

const INTEGERS: &str = "u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize";

/// A solver: the calls that turn a day's input into the answer to one part.
#[derive(Clone)]
pub struct PartFunction {
    pub part: Part,
    /// The name of an alternative solution. `None` for the main one.
    pub rival: Option<String>,
    pub source: Rc<RustFile>,
    pub trim: Trim,
    /// Whether tinsel saw how the input gets to the function. If not, it may be trimmed further.
    pub is_traced: bool,
    /// Whether the original code cloned the parser's result, which proves that it is `Clone`.
    pub clones_parsed: bool,
    pub parser: Option<Call>,
    pub function: Call,
    /// Why these calls may give a different answer than the original program.
    pub doubt: Option<String>,
}

/// How much the original code trimmed from the input, ordered from least to most.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trim {
    #[default]
    Nothing,
    FinalNewline,
    End,
    BothEnds,
}

#[derive(Clone, PartialEq)]
pub struct Call {
    pub name: String,
    pub first_arg: FirstArg,
    /// The arguments after the first, copied from the original call.
    pub constants: Vec<String>,
    pub returns: ReturnInfo,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FirstArg {
    /// The input text, converted by this code template. `TEXT` is the placeholder.
    Text(&'static str),
    Parsed(Passing),
    /// The fields of the parser's tuple, passed as separate references.
    TupleFields(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Passing {
    Reference,
    /// The parser already returns a reference.
    Unchanged,
    Mutable,
    Owned,
    /// The parser returns both answers as a pair, and this is the index of the wanted one.
    Field(usize),
}

#[derive(Clone, PartialEq)]
pub struct ReturnInfo {
    pub wrapping: Wrapping,
    /// The type inside any `Option` or `Result`, as written in the source.
    pub value: TypeExpr,
    /// Whether `Answer::from` accepts the value. If not, it is converted with `to_string`.
    pub is_into_answer: bool,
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

impl ReturnInfo {
    pub fn of(output: &TypeExpr, aliases: &Aliases) -> Self {
        let resolved = output.resolved(aliases);
        match (resolved.name(), resolved.nested_types().first()) {
            ("Option", Some(value)) => Self::new(Wrapping::Option, value, aliases),
            ("Result", Some(value)) => Self::new(Wrapping::Result, value, aliases),
            _ => Self::new(Wrapping::Bare, output, aliases),
        }
    }

    pub fn new(wrapping: Wrapping, value: &TypeExpr, aliases: &Aliases) -> Self {
        let name = value.normalized(aliases);
        let is_into_answer =
            INTEGERS.split(' ').chain(["String", "&str", "char"]).any(|known| known == name);
        Self { wrapping, value: value.clone(), is_into_answer }
    }
}

impl DayFile<'_> {
    /// Returns how to convert the input text to `parameter`, if that is a text type.
    pub fn text_for(&self, parameter: &TypeExpr) -> Option<FirstArg> {
        Some(FirstArg::Text(match parameter.normalized(&self.aliases).as_str() {
            "&str" | "impl AsRef<str>" => "TEXT",
            "String" => "TEXT.to_owned()",
            "&String" => "&TEXT.to_owned()",
            "&[u8]" | "impl BufRead" | "impl Read" => "TEXT.as_bytes()",
            _ => return None,
        }))
    }

    /// Like `text_for`, but also accepts a list of strings if a caller mentions `lines`.
    pub fn text_or_lines_for(&self, parameter: &TypeExpr) -> Option<FirstArg> {
        let lines = match parameter.normalized(&self.aliases).as_str() {
            "Vec<&str>" => "TEXT.lines().collect()",
            "&[&str]" | "&Vec<&str>" => "&TEXT.lines().collect::<Vec<_>>()",
            "Vec<String>" => "TEXT.lines().map(String::from).collect()",
            "&[String]" | "&Vec<String>" => "&TEXT.lines().map(String::from).collect::<Vec<_>>()",
            _ => return self.text_for(parameter),
        };
        self.caller_mentions(|word| word.ends_with("lines")).then_some(FirstArg::Text(lines))
    }

    /// Returns how to pass a parser's result to `parameter`, if the types are compatible.
    pub fn passing_for(&self, parsed: &TypeExpr, parameter: &TypeExpr) -> Option<Passing> {
        let actual = parsed.normalized(&self.aliases);
        let wanted = parameter.resolved(&self.aliases);
        let passing = match wanted {
            TypeExpr::Reference(_) if wanted.normalized(&self.aliases) == actual => {
                return Some(Passing::Unchanged);
            }
            TypeExpr::Reference(_) => Passing::Reference,
            TypeExpr::MutableReference(_) => Passing::Mutable,
            _ => {
                return (wanted.normalized(&self.aliases) == actual).then_some(Passing::Owned);
            }
        };
        // Allow deref coercion, such as from `&Vec<u8>` to `&[u8]`.
        let owner = parsed.resolved(&self.aliases);
        let inner = owner.nested_types().first().map(|inner| inner.normalized(&self.aliases));
        let coerced = match (owner, owner.name(), inner) {
            (_, "String", _) => "str".to_owned(),
            (TypeExpr::Array(..), _, Some(inner)) | (_, "Vec", Some(inner)) => format!("[{inner}]"),
            (_, "Box" | "Rc" | "Arc", Some(inner)) => inner,
            _ => actual.clone(),
        };
        let target = wanted.nested_types()[0].normalized(&self.aliases);
        (target == actual || target == coerced).then_some(passing)
    }

    pub fn call(
        &self,
        function: &Item,
        signature: &Signature,
        first_arg: FirstArg,
    ) -> Result<Call> {
        let name = function.name.clone();
        ensure!(!signature.is_unsafe_or_async, "`{name}` is unsafe or async");
        let input_count = if let FirstArg::TupleFields(count) = first_arg { count } else { 1 };
        let mut constants = Vec::new();
        if signature.parameters.len() > input_count {
            constants = self.constants_for(&name)?;
        }
        let returns = ReturnInfo::of(&signature.output, &self.aliases);
        Ok(Call { name, first_arg, constants, returns })
    }

    pub fn caller_mentions(&self, test: impl Fn(&str) -> bool) -> bool {
        self.callers.iter().flat_map(|caller| caller.lexemes).any(|lexeme| test(&lexeme.text))
    }

    /// Fails if `part` uses an included file that its caller uses too. That is the author's input.
    pub fn ensure_no_embedded_input(&self, part: &str) -> Result<()> {
        for index in self.source.needed_by([part].into()) {
            let item = &self.source.items[index];
            let mut lexemes = self.source.lexemes_of(item).iter();
            let is_used_by = |site: &CallSite| site.caller.has(0..site.end(), &item.name);
            ensure!(
                item.name == part
                    || !lexemes.any(|lexeme| is_in(&lexeme.text, "include_str include_bytes"))
                    || !self.call_sites(part).iter().any(is_used_by),
                "`{part}` uses `{}`, which holds the author's own input",
                item.name
            );
        }
        Ok(())
    }

    /// Fails if `part` prints and every call discards its result, which may then be a dummy.
    pub fn ensure_result_is_the_answer(&self, part: &str) -> Result<()> {
        let prints = self.source.needed_by([part].into()).into_iter().any(|index| {
            let mut lexemes = self.source.lexemes_of(&self.source.items[index]).iter();
            lexemes.any(|lexeme| is_in(&lexeme.text, "print println eprintln dbg"))
        });
        let sites = self.call_sites(part);
        if prints
            && sites.iter().all(is_discarded)
            && let Some(site) = sites.first()
        {
            let reason = format!("`{part}` prints, and its caller discards its result");
            return Err(self.error_at(&reason, &site.caller, site.name_index));
        }
        Ok(())
    }

    /// Fails if the caller transforms a part's result before printing it. `value` is the range of
    /// lexemes for the call, or for a variable holding its result.
    pub fn ensure_only_printed(
        &self,
        caller: &Caller,
        value: Range<usize>,
        part: &str,
    ) -> Result<()> {
        // Skip `?`, `.unwrap()` and the like, which leave the answer unchanged.
        let mut end = value.end;
        loop {
            let method = caller.text(end + 1);
            match caller.text(end) {
                "?" => end += 1,
                "." if is_in(method, CONVERSIONS) || is_in(method, ERROR_HANDLERS) => {
                    end = closing_bracket_index(caller.lexemes, end + 2) + 1;
                }
                _ => break,
            }
        }
        if prints_pair_in_reverse(caller, value.start) {
            let reason = format!("the caller of `{part}` may print its answers in the other order");
            return Err(self.error_at(&reason, caller, value.start));
        }
        let reason = format!("the caller of `{part}` does more than print its result");
        if !is_only_printed(caller, value.start..end) {
            return Err(self.error_at(&reason, caller, value.start));
        }
        // If the result is stored in a variable, check each use of that too.
        let holds_value = |binding: &Binding| {
            let is_in_a_tuple =
                caller.text(binding.value.start) == "(" && binding.value.contains(&value.start);
            is_in_a_tuple || binding.value == (value.start..end)
        };
        let statement = (0..value.start).rfind(|&index| caller.text(index) == "let");
        let binding = statement.map(|start| caller.binding_at(start)).filter(holds_value);
        let pattern = binding.map_or(0..0, |binding| binding.pattern);
        for index in end..caller.lexemes.len() {
            if caller.is_variable(index)
                && caller.binding_of(index).as_ref().is_some_and(holds_value)
            {
                self.ensure_only_printed(caller, index..index + 1, part)?;
            }
            // A format string may capture the variable, as in `{a}`.
            if pattern.clone().any(|name| changes_argument(caller.text(index), caller.text(name))) {
                return Err(self.error_at(&reason, caller, index));
            }
        }
        Ok(())
    }
}

fn is_discarded(site: &CallSite) -> bool {
    let (caller, start) = (&site.caller, site.path_start());
    let before = [2, 1].map(|distance| caller.text_before(start, distance));
    matches!(before, [_, ";" | "{" | "}"] | ["_", "="])
        && caller.text(caller.next_outside_brackets(start, &[";"])) == ";"
}

/// Returns whether the call from `name` to `close` is a statement, such as `report(answer);`.
fn is_statement(caller: &Caller, mut name: usize, close: usize) -> bool {
    while is_in(caller.text_before(name, 1), ":: .") {
        name = name.saturating_sub(2);
    }
    let signature = 0..caller.lexemes.iter().position(|lexeme| lexeme.text == "{").unwrap_or(0);
    // The `-` is the start of `->`.
    let returns_a_value = caller.has(signature.clone(), "-") && !caller.has(signature, "Result");
    is_in(caller.text_before(name, 1), "; { } >")
        && (caller.text(close + 1) == ";" || (caller.text(close + 1) == "}" && !returns_a_value))
}

/// Returns whether the value at `start` is bound as in `let (a, b) =`, and `b` is used before `a`.
fn prints_pair_in_reverse(caller: &Caller, start: usize) -> bool {
    let ["(", first, ",", second, ")", "="] =
        [6, 5, 4, 3, 2, 1].map(|distance| caller.text_before(start, distance))
    else {
        return false;
    };
    // A format string may capture the variable, as in `{a}`.
    let first_use = |name: &str| {
        (start..caller.lexemes.len()).find_map(|index| match caller.text(index) {
            text if text == name => Some((index, 0)),
            text => Some((index, text.find(&format!("{{{name}}}"))?)),
        })
    };
    first_use(second).zip(first_use(first)).is_some_and(|(second, first)| second < first)
}

/// Returns whether `name` is a macro of this file that applies an operator to an argument.
fn is_computing_macro(source: &RustFile, name: &str) -> bool {
    let Some(item) = source.item_named(name) else { return false };
    let mut windows = source.lexemes_of(item).windows(3);
    windows
        .any(|three| three[0].text == "$" && three[1].is_word() && is_in(&three[2].text, OPERATORS))
}

/// Returns whether the surrounding code only stores `value`, prints it or passes it to a call whose
/// result is unused.
fn is_only_printed(caller: &Caller, value: Range<usize>) -> bool {
    let [two_before, before] = [2, 1].map(|distance| caller.text_before(value.start, distance));
    let is_cast_to_64_bits =
        caller.text(value.end) == "as" && is_in(caller.text(value.end + 1), "u64 i64 usize");
    let stands_alone = is_in(before, "( , = { } ; > | & match return")
        && !(before == "=" && is_in(two_before, OPERATORS))
        && (is_in(caller.text(value.end), ") , ; { } = else") || is_cast_to_64_bits);

    // Find the call, if any, that has `value` as an argument.
    let close = caller.next_outside_brackets(value.end, &[]);
    let open = (0..value.start)
        .rfind(|&at| caller.text(at) == "(" && closing_bracket_index(caller.lexemes, at) == close);
    let Some(open) = open else { return stands_alone };
    let name = caller.text_before(open, 1);
    let is_converted = name.starts_with(char::is_lowercase)
        && !is_in(name, CONVERSIONS)
        && !is_in(name, "match return")
        && before != "|"
        && !is_statement(caller, open - 1, close);
    let is_computed = name == "!" && is_computing_macro(caller.source, caller.text_before(open, 2));
    stands_alone
        && !is_converted
        && !is_computed
        && !is_changed_by_format(caller, open, value.start)
}

/// Returns whether the call that opens at `open` has a format string that changes the argument at
/// `value_start`.
fn is_changed_by_format(caller: &Caller, open: usize, value_start: usize) -> bool {
    let mut arguments =
        CallSite { caller: *caller, name_index: open.saturating_sub(1) }.arguments();
    arguments.retain(|argument| argument.start <= value_start);
    let Some(format) = arguments.iter().position(|a| caller.lexemes[a.start].is_literal()) else {
        return false;
    };
    let Some((position, argument)) = arguments[format + 1..].iter().enumerate().next_back() else {
        return false;
    };
    // An argument such as `answer = part1(text)` can be referred to by position or by name.
    let keys = [&position.to_string(), caller.text(argument.start)];
    keys.iter().any(|key| changes_argument(caller.text(arguments[format].start), key))
}
