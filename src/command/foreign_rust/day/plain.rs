//! Solutions that are plain functions, which are known by their names and their types.

use std::collections::BTreeSet;
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use tinsel::Part;

use super::callers::DayFile;
use super::calls::{Call, Gives, PartFunction, Passing, Takes, Text, Wrapping};
use super::supply::Supply;
use crate::foreign_rust::syntax::{Item, RustFile, Signature, Type};
use crate::puzzle::path_info::{as_part, words_of};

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
pub fn solvers(mut file: DayFile, file_part: Option<Part>) -> Result<Vec<PartFunction>> {
    let source = &**file.source;
    let mut functions = Vec::new();
    for part in [Part::One, Part::Two] {
        let function = match file_part {
            None => function_named_for(source, part),
            Some(named) if named == part => function_of_file(source, part),
            Some(_) => None,
        };
        functions.extend(function.map(|function| (part, function)));
    }
    if functions.is_empty() && file_part.is_none() {
        return solvers_of_a_pair(file);
    }
    let names: Vec<_> = functions.iter().map(|(_, (item, _))| item.name.as_str()).collect();
    file.find_callers(&names);

    let mut solvers = Vec::new();
    for (part, function) in functions {
        solvers.push(solver(&file, part, function)?);
    }
    if let (None, [found]) = (file_part, &solvers[..]) {
        solvers.extend(other_part(&file, found)?);
    }
    Ok(solvers)
}

/// Half a day must not pass for the whole, so what else its callers call must be accounted for.
fn other_part(file: &DayFile, found: &PartFunction) -> Result<Option<PartFunction>> {
    let part = if found.part == Part::One { Part::Two } else { Part::One };
    let mut others = Vec::new();
    for (function, signature) in file.source.functions() {
        let name = &function.name;
        let words = words_of(name);
        let is_named_so = words.windows(2).any(|two| part_named(&two.join("_")) == Some(part));
        let is_known = *name == found.function.name
            || found.parser.as_ref().is_some_and(|parser| parser.name == *name);
        let is_alike = file.source.signature_of(&found.function.name).is_some_and(|known| {
            has_input_and_output(signature) && known.parameters[0] == signature.parameters[0]
        });
        let mut sites = file.sites_of(name);
        sites.retain(|site| site.caller.has(0..site.caller.lexemes.len(), &found.function.name));
        let reads = file.source.lexemes_of(function).iter().any(|it| it.text == "read_to_string");
        if !is_known
            && (is_named_so || (is_alike && !reads))
            && let Some(site) = sites.pop()
        {
            others.push(((function, signature), is_named_so, site));
        }
    }
    match &others[..] {
        [] => Ok(None),
        [(function, true, _)] => Ok(Some(solver(file, part, *function)?)),
        [(_, _, site), ..] => {
            let what = format!("no name shows which function solves part {part}");
            Err(file.objection(&what, &site.caller, site.at))
        }
    }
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

fn function_named_for(source: &RustFile, part: Part) -> Option<Function<'_>> {
    let mut functions = source.functions();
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
fn function_of_file(source: &RustFile, part: Part) -> Option<Function<'_>> {
    if let Some(function) = function_named_for(source, part) {
        return Some(function);
    }
    let of_main = source.item_named("main").map(|main| source.names_in(main)).unwrap_or_default();
    let mut functions = source.functions();
    functions.retain(|(function, signature)| {
        let is_general = GENERAL_NAMES.contains(&function.name.as_str());
        let is_misnamed =
            part_named(&function.name).is_some() && of_main.contains(function.name.as_str());
        has_input_and_output(signature) && (is_general || is_misnamed)
    });
    let all = functions.clone();
    functions.retain(|(inner, _)| !all.iter().any(|(outer, _)| calls(source, outer, inner)));
    if let [function] = functions[..] { Some(function) } else { None }
}

/// A `solve` that gives a pair gives both answers. So does a `main` that an attribute calls.
fn solvers_of_a_pair(mut file: DayFile) -> Result<Vec<PartFunction>> {
    let mut solvers = Vec::new();
    let source = &**file.source;
    for (function, signature) in source.functions() {
        let gives = Gives::of(&signature.output, &file.aliases);
        if let Type::Tuple(pair) = gives.value.resolved(&file.aliases).clone()
            && pair.len() == 2
            && solvers.is_empty()
            && (GENERAL_NAMES.contains(&function.name.as_str()) || function.name == "main")
            && let [parameter] = &signature.parameters[..]
            && let Some(takes) = file.text_for(parameter)
        {
            file.find_callers(&[&function.name]);
            let mut supply = file.supply_of(&function.name, 1)?.unwrap_or_default();
            if let Some(parser) = &supply.parser {
                bail!("`{}` gets what `{parser}` has made of the text", function.name);
            }
            if function.name == "main" {
                supply.text = text_under_an_attribute(&file);
            }
            let both = file.call(function, signature, takes)?;
            for (index, part) in [Part::One, Part::Two].into_iter().enumerate() {
                let member = Call {
                    name: String::new(),
                    takes: Takes::Parsed(Passing::Member(index)),
                    constants: Vec::new(),
                    gives: Gives::of(&pair[index], &file.aliases),
                };
                solvers.push(assemble(&file, part, &supply, Some(both.clone()), member));
            }
        }
    }
    Ok(solvers)
}

/// The macro that wrote the call is in the package's library, where a `trim` would show.
fn text_under_an_attribute(file: &DayFile) -> Text {
    let mut roots = file.helpers.iter();
    match roots.find(|helper| file.package.library_root() == Some(&helper.path)) {
        Some(library) if library.mentions("trim") => Text::Trimmed,
        Some(library) if library.mentions("trim_end") => Text::TrimmedAtEnd,
        _ => Text::Whole,
    }
}

fn solver(file: &DayFile, part: Part, (function, signature): Function) -> Result<PartFunction> {
    let name = &function.name;
    let parameter = signature.parameters.first();
    let parameter = parameter.with_context(|| format!("`{name}` reads its input by itself"))?;
    let answer = Gives::of(&signature.output, &file.aliases).value;
    match answer.resolved(&file.aliases) {
        Type::Tuple(members) if members.is_empty() => bail!("`{name}` gives no answer back"),
        Type::Tuple(_) => bail!("`{name}` gives a tuple, and not one answer"),
        _ => {}
    }

    let supply = file.supply_of(name, 1)?;
    let parser = match &supply {
        Some(Supply { parser: Some(parser), .. }) => {
            Some(parser_named(file, parser, (function, signature))?)
        }
        Some(_) => None,
        None => parser_by_type(file, (function, signature))?,
    };
    let (parser, takes) = match parser {
        Some((parser, takes)) => (Some(parser), takes),
        None => match file.text_or_lines_for(parameter) {
            Some(takes) => (None, takes),
            None => {
                let wanted = parameter.key(&file.aliases);
                bail!("`{name}` takes `{wanted}`, and no function makes that from the text")
            }
        },
    };
    if let Takes::Members(count) = takes {
        file.supply_of(name, count)?;
    }
    let call = file.call(function, signature, takes)?;
    Ok(assemble(file, part, &supply.unwrap_or_default(), parser, call))
}

/// The call of the parser that the day's own code uses, and the way in which `function` takes it.
fn parser_named(file: &DayFile, name: &str, (function, wanted): Function) -> Result<(Call, Takes)> {
    if let Some(parser) = file.source.item_named(name)
        && let Some(signature) = file.source.signature_of(name)
        && let Some(text) = signature.parameters.first().and_then(|it| file.text_or_lines_for(it))
    {
        let mut call = file.call(parser, signature, text)?;
        if let Some(takes) = join(file, &mut call, signature, &wanted.parameters) {
            return Ok((call, takes));
        }
    }
    let site = file.sites_of(&function.name).remove(0);
    let what = format!("`{}` does not take just what `{name}` makes of the text", function.name);
    Err(file.objection(&what, &site.caller, site.at))
}

/// Where no call is in sight, as behind a macro, the parser is the function whose result fits.
fn parser_by_type(
    file: &DayFile,
    (function, signature): Function,
) -> Result<Option<(Call, Takes)>> {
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
            let rank = (!file.caller_mentions(|word| word == parser.name), !is_named_so);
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
fn join(
    file: &DayFile,
    parser: &mut Call,
    signature: &Signature,
    wanted: &[Type],
) -> Option<Takes> {
    if let Some(passing) = file.passing(&parser.gives.value, &wanted[0]) {
        return Some(Takes::Parsed(passing));
    }
    if let Some(passing) = file.passing(&signature.output, &wanted[0]) {
        parser.gives = Gives::new(Wrapping::Bare, &signature.output, &file.aliases);
        return Some(Takes::Parsed(passing));
    }
    let Type::Tuple(members) = parser.gives.value.resolved(&file.aliases) else { return None };
    let keys: BTreeSet<_> = members.iter().map(|member| member.key(&file.aliases)).collect();
    // Members of one type could be meant in either order.
    let is_unambiguous = members.len() == wanted.len() && keys.len() == members.len();
    let fits = |(member, parameter)| file.passing(member, parameter) == Some(Passing::Reference);
    (is_unambiguous && members.iter().zip(wanted).all(fits))
        .then_some(Takes::Members(members.len()))
}

fn assemble(
    file: &DayFile,
    part: Part,
    supply: &Supply,
    parser: Option<Call>,
    function: Call,
) -> PartFunction {
    let (source, text, clones_parsed) = (Rc::clone(file.source), supply.text, supply.is_cloned);
    PartFunction { part, rival: None, source, text, clones_parsed, parser, function }
}

fn has_input_and_output(signature: &Signature) -> bool {
    !signature.parameters.is_empty() && signature.output != Type::Tuple(Vec::new())
}

fn is_called_by_a_part(file: &DayFile, parser: &Item) -> bool {
    let functions = file.source.functions();
    functions.iter().any(|(function, _)| {
        let is_a_part = part_named(&function.name).is_some()
            || (GENERAL_NAMES.contains(&function.name.as_str()) && function.name != "run");
        is_a_part && calls(file.source, function, parser)
    })
}

/// Whether `outer` calls `inner`, directly or not.
fn calls(source: &RustFile, outer: &Item, inner: &Item) -> bool {
    let needed = source.needed_by(BTreeSet::from([outer.name.as_str()]));
    outer.name != inner.name && needed.iter().any(|&i| source.items[i].name == inner.name)
}
