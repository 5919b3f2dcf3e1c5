//! Writes the `impl Day` that calls a day's own functions.
//!
//! It names tinsel's types by their full paths, as many days have an `Input` or a `Result` too.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use tinsel::Part;

use super::FoundDay;
use super::calls::{Call, Gives, PartFunction, Passing, Takes, Text, Wrapping};
use crate::foreign_rust::syntax::{ItemKind, RustFile, Type};

const ANSWER: &str = "tinsel::Result<tinsel::Answer>";

impl FoundDay {
    /// The code for the end of `top`, which is `None` for a new file. It declares the type `name`.
    ///
    /// `modules` has the path from there to each other file that solves a part.
    pub(in crate::foreign_rust) fn wrapper(
        &self,
        name: &str,
        top: Option<&RustFile>,
        modules: &BTreeMap<PathBuf, String>,
    ) -> String {
        let ok = top.map_or("Ok", ok_in);
        let shared = self.shared_parser();
        let (field, value) = match shared {
            Some(parser) => (parser.gives.value.to_string(), parsing(&self.solvers[0], "input")),
            None => ("tinsel::Input".to_owned(), "input".to_owned()),
        };
        let title = top.and_then(title_in).unwrap_or(format!("Day {}", self.id.day()));
        let mut code = format!(
            "pub struct {name}({field});\n\n\
             impl tinsel::Day for {name} {{\n    \
                 const TITLE: &'static str = {title:?};\n\n    \
                 fn parse(input: tinsel::Input) -> tinsel::Result<Self> {{\n        \
                     {ok}(Self({value}))\n    \
                 }}\n"
        );

        for part in [Part::One, Part::Two] {
            let main = self.solvers.iter().find(|s| s.part == part && s.rival.is_none());
            let body = match main {
                Some(solver) => match modules.get(&solver.source.path) {
                    Some(module) => format!("{module}::answer{part}(self.0)"),
                    None if shared.is_some() => answering(solver, &lent(solver, "self.0")),
                    None => answering_from_input(solver, "self.0"),
                },
                None if part == Part::One => format!("{ok}(tinsel::Answer::Unsolved)"),
                None => continue,
            };
            code += &format!("\n    fn part{part}(&self) -> {ANSWER} {{\n        {body}\n    }}\n");
        }
        code + &self.rivals(shared) + "}\n"
    }

    /// The code for the end of a file below the top one, whose functions may be private.
    pub(in crate::foreign_rust) fn adapters(&self, path: &Path) -> String {
        let mut code = Vec::new();
        for solver in self.solvers.iter().filter(|s| s.source.path == path && s.rival.is_none()) {
            let (part, body) = (solver.part, answering_from_input(solver, "input"));
            code.push(format!(
                "pub fn answer{part}(input: tinsel::Input) -> {ANSWER} {{\n    {body}\n}}\n"
            ));
        }
        code.join("\n")
    }

    /// The calls that the wrapper makes, as in `part1(&parse(input.text()))`.
    pub fn calls(&self) -> String {
        let mut calls = Vec::new();
        for solver in self.solvers.iter().filter(|solver| solver.rival.is_none()) {
            let mut argument = text(solver, "input");
            if let Some(parser) = &solver.parser {
                argument = calling(parser, &argument);
            }
            calls.push(format!("`{}`", calling(&solver.function, &argument)));
        }
        calls.join(" and ")
    }

    /// Whether the wrapper runs one parser twice for the two parts.
    pub fn parses_twice(&self) -> bool {
        let mains: Vec<_> = self.solvers.iter().filter(|solver| solver.rival.is_none()).collect();
        let [one, two] = mains[..] else { return false };
        let is_the_same = one.parser == two.parser && one.source.path == two.source.path;
        one.parser.is_some() && is_the_same && self.shared_parser().is_none()
    }

    /// The part that no function was found for, if there is one.
    pub fn missing_part(&self) -> Option<Part> {
        let is_missing = |part: &Part| self.solvers.iter().all(|solver| solver.part != *part);
        [Part::One, Part::Two].into_iter().find(|part| !self.solvers.is_empty() && is_missing(part))
    }

    fn rivals(&self, shared: Option<&Call>) -> String {
        let mut lines = String::new();
        for solver in &self.solvers {
            let Some(name) = &solver.rival else { continue };
            let part = format!("tinsel::Part::{:?}", solver.part);
            let entry = if shared.is_some() && shared == solver.parser.as_ref() {
                format!(
                    "parsed({part}, {name:?}, |day| {})",
                    answering(solver, &lent(solver, "day.0"))
                )
            } else {
                format!("raw({part}, {name:?}, |input| {})", answering_from_input(solver, "input"))
            };
            lines += &format!("        rivals.{entry};\n");
        }
        if lines.is_empty() {
            return lines;
        }
        format!("\n    fn rivals(rivals: &mut tinsel::Rivals<Self>) {{\n{lines}    }}\n")
    }

    /// The parser whose result can be kept for both parts. Without one, each part parses anew.
    fn shared_parser(&self) -> Option<&Call> {
        let first = self.solvers.first()?;
        let parser = first.parser.as_ref()?;
        let can_be_cloned = self.solvers.iter().any(|solver| solver.clones_parsed);
        for solver in self.solvers.iter().filter(|solver| solver.rival.is_none()) {
            let is_alike = solver.parser.as_ref() == Some(parser)
                && solver.text == first.text
                && solver.source.path == first.source.path;
            if !is_alike || (uses_up(solver) && !can_be_cloned) {
                return None;
            }
        }
        // Through a `RefCell`, one part could change what the other starts from.
        let may_change = first.source.gives_cells(&parser.name);
        let value = &parser.gives.value;
        let lends_a_copy = matches!(parser.takes, Takes::Text(code) if code.starts_with('&'));
        let borrows =
            |t: &Type| matches!(t, Type::Reference(_) | Type::Named { lifetimes: 1.., .. });
        let is_unfit = may_change
            || (lends_a_copy && value.contains(&borrows))
            || value.contains(&|inner| cannot_be_written(inner, &first.source));
        if is_unfit { None } else { Some(parser) }
    }
}

fn uses_up(solver: &PartFunction) -> bool {
    matches!(solver.function.takes, Takes::Parsed(Passing::Mutable | Passing::Owned))
}

/// The parsed value that both parts share, or a copy for a part that uses it up.
fn lent(solver: &PartFunction, shared: &str) -> String {
    if uses_up(solver) { format!("{shared}.clone()") } else { shared.to_owned() }
}

/// Whether a type is `impl Trait`, or leaves out a lifetime that a struct's field must name.
fn cannot_be_written(written: &Type, source: &RustFile) -> bool {
    match (written, source.item_named(written.name())) {
        (Type::Other(text), _) => text.starts_with("impl") || text.contains('\''),
        (Type::Named { lifetimes: 0, .. }, Some(item)) => match item.kind {
            ItemKind::Type { borrows } => borrows,
            _ => source
                .lexemes_of(item)
                .windows(2)
                .any(|two| two[0].text == "<" && two[1].text == "'"),
        },
        _ => false,
    }
}

/// The expression that gives a part's answer from the `tinsel::Input` called `input`.
fn answering_from_input(solver: &PartFunction, input: &str) -> String {
    match solver.parser {
        Some(_) => answering(solver, &parsing(solver, input)),
        None => answering(solver, &text(solver, input)),
    }
}

/// The expression for a part's answer. `argument` is the text or the parsed value.
fn answering(solver: &PartFunction, argument: &str) -> String {
    let Gives { wrapping, is_answer, .. } = solver.function.gives;
    let call = calling(&solver.function, argument);
    let into = if is_answer { "into()" } else { "to_string().into()" };
    let answer = match wrapping {
        Wrapping::Bare => format!("{call}.{into}"),
        Wrapping::Option => format!("{call}.map_or(tinsel::Answer::Unsolved, |it| it.{into})"),
        Wrapping::Required => format!("{call}.ok_or(\"it gave None\")?.{into}"),
        Wrapping::Result => format!("{call}{OR_FAIL}.{into}"),
    };
    format!("{}({answer})", ok_in(&solver.source))
}

/// A day's own error may have nothing but `Debug`.
const OR_FAIL: &str = r#".map_err(|error| format!("{:?}", error))?"#;

fn parsing(solver: &PartFunction, input: &str) -> String {
    let Some(parser) = &solver.parser else { return input.to_owned() };
    let call = calling(parser, &text(solver, input));
    match parser.gives.wrapping {
        Wrapping::Bare => call,
        Wrapping::Option | Wrapping::Required => {
            format!("{call}.ok_or(\"{} gave None\")?", parser.name)
        }
        Wrapping::Result => format!("{call}{OR_FAIL}"),
    }
}

fn calling(call: &Call, argument: &str) -> String {
    let mut arguments = match call.takes {
        Takes::Text(code) => vec![code.replace("TEXT", argument)],
        Takes::Parsed(Passing::Reference) => vec![format!("&{argument}")],
        Takes::Parsed(Passing::Mutable) => vec![format!("&mut {argument}")],
        Takes::Parsed(Passing::AsItIs | Passing::Owned) => vec![argument.to_owned()],
        Takes::Parsed(Passing::Member(index)) => return format!("{argument}.{index}.clone()"),
        Takes::Members(count) => (0..count).map(|index| format!("&{argument}.{index}")).collect(),
    };
    arguments.extend(call.constants.iter().cloned());
    format!("{}({})", call.name, arguments.join(", "))
}

fn text(solver: &PartFunction, input: &str) -> String {
    match solver.text {
        Text::Whole => format!("{input}.text_with_newline()"),
        Text::WithoutNewline => format!("{input}.text()"),
        Text::TrimmedAtEnd => format!("{input}.text().trim_end()"),
        Text::Trimmed => format!("{input}.text().trim()"),
    }
}

/// A file that imports anyhow's `Ok` hides the usual one.
fn ok_in(source: &RustFile) -> &'static str {
    let imports_ok = |kind: &ItemKind| match kind {
        ItemKind::Use { names, has_glob } => {
            names.iter().any(|name| name == "Ok") || (*has_glob && source.mentions("anyhow"))
        }
        _ => false,
    };
    if source.items.iter().any(|item| imports_ok(&item.kind)) { "tinsel::Result::Ok" } else { "Ok" }
}

/// The title in a first line such as `//! # Rock Paper Scissors`.
fn title_in(source: &RustFile) -> Option<String> {
    Some(source.text.lines().next()?.strip_prefix("//! # ")?.trim().to_owned())
}
