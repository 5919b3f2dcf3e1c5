//! Generates the wrapper: an `impl Day` that calls a day's original functions, its solvers.
//!
//! The code uses full paths for tinsel's types, because many days define their own `Input` or
//! `Result`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use tinsel::Part;

use super::FoundDay;
use super::calls::{Call, FirstArg, PartFunction, Passing, ReturnInfo, Trim, Wrapping};
use crate::foreign_rust::syntax::{ItemKind, RustFile, TypeExpr};

const ANSWER: &str = "tinsel::Result<tinsel::Answer>";

impl FoundDay {
    /// Returns the code that declares the type `name`, to append to `file` (`None` if it is new).
    ///
    /// `modules` maps each other file that solves a part to its module path relative to `file`.
    pub(in crate::foreign_rust) fn wrapper(
        &self,
        name: &str,
        file: Option<&RustFile>,
        modules: &BTreeMap<PathBuf, String>,
    ) -> String {
        let ok = file.map_or("Ok", ok_path);
        let shared = self.shared_parser();
        let (field, value) = match shared {
            Some(parser) => {
                (parser.returns.value.to_string(), parse_expr(&self.solvers[0], "input"))
            }
            None => ("tinsel::Input".to_owned(), "input".to_owned()),
        };
        let title = file.and_then(title_in).unwrap_or(format!("Day {}", self.id.day()));
        let mut code = format!(
            "pub struct {name}({field});\n\n\
             impl tinsel::Day for {name} {{\n    \
                 const TITLE: &'static str = {title:?};\n\n    \
                 fn parse(input: tinsel::Input) -> tinsel::Result<Self> {{\n        \
                     {ok}(Self({value}))\n    \
                 }}\n"
        );

        for part in [Part::One, Part::Two] {
            let main = self.main_solvers().find(|solver| solver.part == part);
            let body = match main {
                Some(solver) => match modules.get(&solver.source.path) {
                    Some(module) => format!("{module}::answer{part}(self.0)"),
                    None if shared.is_some() => answer_expr(solver, &shared_arg(solver, "self.0")),
                    None => answer_from_input(solver, "self.0"),
                },
                None if part == Part::One => format!("{ok}(tinsel::Answer::Unsolved)"),
                None => continue,
            };
            code += &format!("\n    fn part{part}(&self) -> {ANSWER} {{\n        {body}\n    }}\n");
        }
        code + &self.rivals(shared) + "}\n"
    }

    /// Returns public entry points to append to a submodule, whose own functions may be private.
    pub(in crate::foreign_rust) fn adapters(&self, path: &Path) -> String {
        let mut code = Vec::new();
        for solver in self.main_solvers().filter(|solver| solver.source.path == path) {
            let (part, body) = (solver.part, answer_from_input(solver, "input"));
            code.push(format!(
                "pub fn answer{part}(input: tinsel::Input) -> {ANSWER} {{\n    {body}\n}}\n"
            ));
        }
        code.join("\n")
    }

    /// Describes the wrapper's calls for the user, such as `part1(&parse(input.text()))`.
    pub fn calls(&self) -> String {
        let mut calls = Vec::new();
        for solver in self.main_solvers() {
            let mut argument = text_expr(solver, "input");
            if let Some(parser) = &solver.parser {
                argument = call_expr(parser, &argument);
            }
            calls.push(format!("`{}`", call_expr(&solver.function, &argument)));
        }
        calls.join(" and ")
    }

    /// Applies [`Self::drop_final_newline`] to code that already has a wrapper.
    pub fn without_final_newline(code: &str) -> String {
        code.replace(".text_with_newline()", ".text()")
    }

    pub fn parses_twice(&self) -> bool {
        let [one, two] = self.main_solvers().collect::<Vec<_>>()[..] else { return false };
        let has_same_parser = one.parser == two.parser && one.source.path == two.source.path;
        one.parser.is_some() && has_same_parser && self.shared_parser().is_none()
    }

    pub fn missing_part(&self) -> Option<Part> {
        let is_missing = |part: &Part| self.solvers.iter().all(|solver| solver.part != *part);
        [Part::One, Part::Two].into_iter().find(|part| !self.solvers.is_empty() && is_missing(part))
    }

    fn main_solvers(&self) -> impl Iterator<Item = &PartFunction> {
        self.solvers.iter().filter(|solver| solver.rival.is_none())
    }

    fn rivals(&self, shared: Option<&Call>) -> String {
        let mut lines = String::new();
        for solver in &self.solvers {
            let Some(name) = &solver.rival else { continue };
            let part = format!("tinsel::Part::{:?}", solver.part);
            let entry = if shared.is_some() && shared == solver.parser.as_ref() {
                format!(
                    "parsed({part}, {name:?}, |day| {})",
                    answer_expr(solver, &shared_arg(solver, "day.0"))
                )
            } else {
                format!("raw({part}, {name:?}, |input| {})", answer_from_input(solver, "input"))
            };
            lines += &format!("        rivals.{entry};\n");
        }
        if lines.is_empty() {
            return lines;
        }
        format!("\n    fn rivals(rivals: &mut tinsel::Rivals<Self>) {{\n{lines}    }}\n")
    }

    /// Returns the parser whose result both parts can share. Without one, each part parses again.
    fn shared_parser(&self) -> Option<&Call> {
        let first = self.solvers.first()?;
        let parser = first.parser.as_ref()?;
        let can_be_cloned = self.solvers.iter().any(|solver| solver.clones_parsed);
        for solver in self.main_solvers() {
            let parses_alike = solver.parser.as_ref() == Some(parser)
                && solver.trim == first.trim
                && solver.source.path == first.source.path;
            if !parses_alike || (needs_own_copy(solver) && !can_be_cloned) {
                return None;
            }
        }
        // With interior mutability, one part could change the other's input.
        let may_change = first.source.returns_cells(&parser.name);
        let value = &parser.returns.value;
        let borrows_temporary =
            matches!(parser.first_arg, FirstArg::Text(code) if code.starts_with('&'));
        let borrows = |t: &TypeExpr| {
            matches!(t, TypeExpr::Reference(_) | TypeExpr::Named { lifetimes: 1.., .. })
        };
        let cannot_share = may_change
            || (borrows_temporary && value.contains(&borrows))
            || value.contains(&|inner| is_invalid_field_type(inner, &first.source));
        if cannot_share { None } else { Some(parser) }
    }
}

fn needs_own_copy(solver: &PartFunction) -> bool {
    matches!(solver.function.first_arg, FirstArg::Parsed(Passing::Mutable | Passing::Owned))
}

/// Clones the shared parsed value if the part consumes or mutates it.
fn shared_arg(solver: &PartFunction, shared: &str) -> String {
    if needs_own_copy(solver) { format!("{shared}.clone()") } else { shared.to_owned() }
}

/// Returns whether a type can't be a struct field, such as `impl Trait` or an elided lifetime.
fn is_invalid_field_type(ty: &TypeExpr, source: &RustFile) -> bool {
    match (ty, source.item_named(ty.name())) {
        (TypeExpr::Other(text), _) => text.starts_with("impl") || text.contains('\''),
        (TypeExpr::Named { lifetimes: 0, .. }, Some(item)) => match item.kind {
            ItemKind::StructOrEnum { has_lifetime } => has_lifetime,
            _ => {
                let mut pairs = source.lexemes_of(item).windows(2);
                pairs.any(|pair| pair[0].text == "<" && pair[1].text == "'")
            }
        },
        _ => false,
    }
}

fn answer_from_input(solver: &PartFunction, input: &str) -> String {
    match solver.parser {
        Some(_) => answer_expr(solver, &parse_expr(solver, input)),
        None => answer_expr(solver, &text_expr(solver, input)),
    }
}

/// Returns the expression for a part's answer. `argument` is the text or the parsed value.
fn answer_expr(solver: &PartFunction, argument: &str) -> String {
    let ReturnInfo { wrapping, is_into_answer, .. } = solver.function.returns;
    let call = call_expr(&solver.function, argument);
    let into = if is_into_answer { "into()" } else { "to_string().into()" };
    let answer = match wrapping {
        Wrapping::Bare => format!("{call}.{into}"),
        Wrapping::Option => format!("{call}.map_or(tinsel::Answer::Unsolved, |it| it.{into})"),
        Wrapping::Required => format!("{call}.ok_or(\"it gave None\")?.{into}"),
        Wrapping::Result => format!("{call}{PROPAGATE_ERROR}.{into}"),
    };
    format!("{}({answer})", ok_path(&solver.source))
}

/// Formats the error with `Debug`, because a day's error type may implement nothing else.
const PROPAGATE_ERROR: &str = r#".map_err(|error| format!("{:?}", error))?"#;

fn parse_expr(solver: &PartFunction, input: &str) -> String {
    let Some(parser) = &solver.parser else { return input.to_owned() };
    let call = call_expr(parser, &text_expr(solver, input));
    match parser.returns.wrapping {
        Wrapping::Bare => call,
        Wrapping::Option | Wrapping::Required => {
            format!("{call}.ok_or(\"{} gave None\")?", parser.name)
        }
        Wrapping::Result => format!("{call}{PROPAGATE_ERROR}"),
    }
}

fn call_expr(call: &Call, argument: &str) -> String {
    let mut arguments = match call.first_arg {
        FirstArg::Text(code) => vec![code.replace("TEXT", argument)],
        FirstArg::Parsed(Passing::Reference) => vec![format!("&{argument}")],
        FirstArg::Parsed(Passing::Mutable) => vec![format!("&mut {argument}")],
        FirstArg::Parsed(Passing::Unchanged | Passing::Owned) => vec![argument.to_owned()],
        FirstArg::Parsed(Passing::Field(index)) => {
            return format!("{argument}.{index}.clone()");
        }
        FirstArg::TupleFields(count) => {
            (0..count).map(|index| format!("&{argument}.{index}")).collect()
        }
    };
    arguments.extend(call.constants.iter().cloned());
    format!("{}({})", call.name, arguments.join(", "))
}

fn text_expr(solver: &PartFunction, input: &str) -> String {
    match solver.trim {
        Trim::Nothing => format!("{input}.text_with_newline()"),
        Trim::FinalNewline => format!("{input}.text()"),
        Trim::End => format!("{input}.text().trim_end()"),
        Trim::BothEnds => format!("{input}.text().trim()"),
    }
}

/// Returns the path to use for `Ok`, which an import of anyhow's `Ok` can shadow.
fn ok_path(source: &RustFile) -> &'static str {
    let imports_ok = |kind: &ItemKind| match kind {
        ItemKind::Use { names, has_glob } => {
            names.iter().any(|name| name == "Ok") || (*has_glob && source.mentions("anyhow"))
        }
        _ => false,
    };
    if source.items.iter().any(|item| imports_ok(&item.kind)) { "tinsel::Result::Ok" } else { "Ok" }
}

/// Extracts the title from a first line such as `//! # Rock Paper Scissors`.
fn title_in(source: &RustFile) -> Option<String> {
    Some(source.text.lines().next()?.strip_prefix("//! # ")?.trim().to_owned())
}
