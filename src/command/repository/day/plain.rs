//! Solutions that are plain functions, which are known by their names and their types.

use std::collections::BTreeSet;
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use tinsel::Part;

use super::calls::{Call, File, Gives, Passing, Solver, Takes, Wrapping};
use crate::repository::paths::{as_part, words_of};
use crate::repository::rust::{Item, Signature, Type};

/// The words that the name of a part's function may have around its number. The best come first.
const NAME_WORDS: [&str; 12] = [
    "part", "p", "pt", "puzzle", "star", "problem", "task", "solution", "solve", "process", "run",
    "day",
];
/// The names of a function that solves whatever its file is about.
const GENERAL_NAMES: [&str; 5] = ["solve", "process", "solution", "answer", "run"];
const PARSER_NAMES: [&str; 4] = ["parse", "parse_input", "generator", "input_generator"];

type Function<'a> = (&'a Item, &'a Signature);

/// `file_part` is the part that the file's path names, if it names one.
pub fn solvers(file: &File, file_part: Option<Part>) -> Result<Vec<Solver>> {
    let mut solvers = Vec::new();
    if let Some(part) = file_part {
        if let Some(function) = function_of_file(file, part) {
            solvers.push(solver(file, part, function)?);
        }
        return Ok(solvers);
    }
    for part in [Part::One, Part::Two] {
        if let Some(function) = function_named_for(file, part) {
            solvers.push(solver(file, part, function)?);
        }
    }
    if solvers.is_empty() { solvers_of_a_pair(file) } else { Ok(solvers) }
}

/// The part that a name such as `part1`, `solve_part_two`, `p2` or `first_star` is for.
fn part_named(name: &str) -> Option<Part> {
    let mut words = words_of(name);
    let count = words.len();
    words.retain(|word| !NAME_WORDS.contains(&word.as_str()));
    match &words[..] {
        [word] if word == "first" => Some(Part::One),
        [word] if word == "second" => Some(Part::Two),
        [word] if count > 1 && !name.starts_with("day") => as_part(word),
        _ => None,
    }
}

fn function_named_for<'a>(file: &'a File, part: Part) -> Option<Function<'a>> {
    let mut functions = file.source.functions();
    functions.retain(|(function, _)| part_named(&function.name) == Some(part));
    // Of `part1` and the `solve_p1` that it calls, the outer one counts, unless it only prints.
    let rank = |(function, signature): &Function| {
        let first_word = words_of(&function.name).remove(0);
        let position = NAME_WORDS.iter().position(|word| *word == first_word);
        (!has_input_and_output(signature), position.unwrap_or(NAME_WORDS.len()))
    };
    functions.into_iter().min_by_key(rank)
}

/// In a file for one part, the function may have any name, even that of the other part.
fn function_of_file<'a>(file: &'a File, part: Part) -> Option<Function<'a>> {
    if let Some(function) = function_named_for(file, part) {
        return Some(function);
    }
    let mut functions = file.source.functions();
    functions.retain(|(function, signature)| {
        let is_general = GENERAL_NAMES.contains(&function.name.as_str());
        let is_misnamed = part_named(&function.name).is_some()
            && file.main_mentions(|word| word == function.name);
        has_input_and_output(signature) && (is_general || is_misnamed)
    });
    let all = functions.clone();
    functions.retain(|(inner, _)| !all.iter().any(|(outer, _)| calls(file, outer, inner)));
    if let [function] = functions[..] { Some(function) } else { None }
}

/// A `solve` that gives a pair gives both answers.
fn solvers_of_a_pair(file: &File) -> Result<Vec<Solver>> {
    let mut solvers = Vec::new();
    for (function, signature) in file.source.functions() {
        let gives = Gives::of(&signature.output, file.aliases);
        if let Type::Tuple(pair) = gives.value.resolved(file.aliases)
            && pair.len() == 2
            && solvers.is_empty()
            && GENERAL_NAMES.contains(&function.name.as_str())
            && let [parameter] = &signature.parameters[..]
            && let Some(takes) = file.text_for(parameter)
        {
            let both = file.call(function, signature, takes)?;
            for (index, part) in [Part::One, Part::Two].into_iter().enumerate() {
                let member = Call {
                    name: String::new(),
                    takes: Takes::Parsed(Passing::Member(index)),
                    constants: Vec::new(),
                    gives: Gives::of(&pair[index], file.aliases),
                };
                solvers.push(assemble(file, part, Some(both.clone()), member));
            }
        }
    }
    Ok(solvers)
}

fn solver(file: &File, part: Part, (function, signature): Function) -> Result<Solver> {
    let name = &function.name;
    let parameter = signature.parameters.first();
    let parameter = parameter.with_context(|| format!("`{name}` reads its input by itself"))?;
    let answer = Gives::of(&signature.output, file.aliases).value;
    match answer.resolved(file.aliases) {
        Type::Tuple(members) if members.is_empty() => bail!("`{name}` gives no answer back"),
        Type::Tuple(_) => bail!("`{name}` gives a tuple, and not one answer"),
        _ => {}
    }

    let (parser, takes) = match parser_for(file, (function, signature))? {
        Some((parser, takes)) => (Some(parser), takes),
        None => match file.text_or_lines_for(parameter) {
            Some(takes) => (None, takes),
            None => {
                let wanted = parameter.key(file.aliases);
                bail!("`{name}` takes `{wanted}`, and no function makes that from the text")
            }
        },
    };
    Ok(assemble(file, part, parser, file.call(function, signature, takes)?))
}

/// The parser whose result `function` takes, and the way in which it takes it.
fn parser_for(file: &File, (function, signature): Function) -> Result<Option<(Call, Takes)>> {
    let takes_text = file.text_for(&signature.parameters[0]).is_some();
    let mut parsers = Vec::new();
    for (parser, parser_signature) in file.source.functions() {
        let Some(first) = parser_signature.parameters.first() else { continue };
        let Some(text) = file.text_or_lines_for(first) else { continue };
        let is_named_so = PARSER_NAMES.contains(&parser.name.as_str());
        // A part that takes text and calls the parser itself must not get parsed text.
        let is_ruled_out = part_named(&parser.name).is_some()
            || (takes_text && (!is_named_so || is_called_by_a_part(file, parser)));
        if !is_ruled_out
            && parser.name != function.name
            && let Ok(mut call) = file.call(parser, parser_signature, text)
            && let Some(takes) = join(file, &mut call, parser_signature, &signature.parameters)
        {
            let rank = (!file.main_mentions(|word| word == parser.name), !is_named_so);
            parsers.push((rank, call, takes));
        }
    }
    parsers.sort_by_key(|(rank, ..)| *rank);
    if let [(best, one, _), (next, other, _), ..] = &parsers[..] {
        let (one, other, name) = (&one.name, &other.name, &function.name);
        ensure!(best != next, "both `{one}` and `{other}` could be the parser for `{name}`");
    }
    Ok(parsers.into_iter().next().map(|(_, call, takes)| (call, takes)))
}

/// How `parameters` take what a parser gives, which may be with or without its `Option`.
fn join(file: &File, parser: &mut Call, signature: &Signature, wanted: &[Type]) -> Option<Takes> {
    if let Some(passing) = file.passing(&parser.gives.value, &wanted[0]) {
        return Some(Takes::Parsed(passing));
    }
    if let Some(passing) = file.passing(&signature.output, &wanted[0]) {
        parser.gives = Gives::new(Wrapping::Bare, &signature.output, file.aliases);
        return Some(Takes::Parsed(passing));
    }
    let Type::Tuple(members) = parser.gives.value.resolved(file.aliases) else { return None };
    let keys: BTreeSet<_> = members.iter().map(|member| member.key(file.aliases)).collect();
    // Members of one type could be meant in either order.
    let is_unambiguous = members.len() == wanted.len() && keys.len() == members.len();
    let fits = |(member, parameter)| file.passing(member, parameter) == Some(Passing::Reference);
    (is_unambiguous && members.iter().zip(wanted).all(fits))
        .then_some(Takes::Members(members.len()))
}

fn assemble(file: &File, part: Part, parser: Option<Call>, function: Call) -> Solver {
    let keeps_newline = !file.main_mentions(|word| matches!(word, "trim" | "trim_end"));
    Solver { part, rival: None, source: Rc::clone(file.source), keeps_newline, parser, function }
}

fn has_input_and_output(signature: &Signature) -> bool {
    !signature.parameters.is_empty() && signature.output != Type::Tuple(Vec::new())
}

fn is_called_by_a_part(file: &File, parser: &Item) -> bool {
    let functions = file.source.functions();
    functions.iter().any(|(function, _)| {
        let is_a_part = part_named(&function.name).is_some()
            || (GENERAL_NAMES.contains(&function.name.as_str()) && function.name != "run");
        is_a_part && calls(file, function, parser)
    })
}

/// Whether `outer` calls `inner`, directly or not.
fn calls(file: &File, outer: &Item, inner: &Item) -> bool {
    let needed = file.source.needed_by(BTreeSet::from([outer.name.as_str()]));
    outer.name != inner.name && needed.iter().any(|&i| file.source.items[i].name == inner.name)
}
