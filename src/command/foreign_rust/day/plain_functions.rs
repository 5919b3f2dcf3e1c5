//! Finds solutions that have no attributes. A part's function is recognized by its name, and its
//! parser by tracing the argument at a call, or else by its return type.

use std::collections::BTreeSet;
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use tinsel::Part;

use super::callers::{CallSite, DayFile};
use super::calls::{Call, FirstArg, PartFunction, Passing, ReturnInfo, Trim, Wrapping};
use super::input_flow::InputPrep;
use crate::foreign_rust::syntax::{Item, RustFile, Signature, TypeExpr};
use crate::puzzle::path_info::{parse_part_word, words_of};

/// Words that may surround the number in the name of a part's function, in order of preference.
const NAME_WORDS: [&str; 12] = [
    "part", "p", "pt", "puzzle", "star", "problem", "task", "solution", "solve", "process", "run",
    "day",
];
const GENERIC_NAMES: [&str; 5] = ["solve", "process", "solution", "answer", "run"];
const PARSER_NAMES: [&str; 4] = ["parse", "parse_input", "generator", "input_generator"];

type Function<'a> = (&'a Item, &'a Signature);

/// `file_part` is the part named in the file's path, if any.
pub fn solvers(file: &mut DayFile, file_part: Option<Part>) -> Result<Vec<PartFunction>> {
    let source = &**file.source;
    let mut functions = Vec::new();
    for part in [Part::One, Part::Two] {
        let function = match file_part {
            None => function_named_for(source, part),
            Some(named) if named == part => function_in_part_file(source, part),
            Some(_) => None,
        };
        functions.extend(function.map(|function| (part, function)));
    }
    if functions.is_empty() && file_part.is_none() {
        return solvers_from_pair(file);
    }
    let names: Vec<_> = functions.iter().map(|(_, (item, _))| item.name.as_str()).collect();
    file.find_callers(&names);

    let mut solvers = Vec::new();
    for (part, function) in functions {
        solvers.push(solver_for(file, part, function)?);
    }
    if let (None, [found]) = (file_part, &solvers[..]) {
        solvers.extend(find_missing_part(file, found)?);
    }
    if let [one, two] = &mut solvers[..]
        && let Err(doubt) = ensure_called_alike(file, one, two)
    {
        two.doubt.get_or_insert(doubt.to_string());
    }
    Ok(solvers)
}

/// Fails if the callers use another function in place of a part's, or give the parts different
/// inputs.
fn ensure_called_alike(file: &DayFile, one: &PartFunction, two: &PartFunction) -> Result<()> {
    for (solver, other) in [(one, two), (two, one)] {
        let name = &solver.function.name;
        if file.call_sites(name).is_empty()
            && let Some(((used, _), _, site)) = candidates_beside(file, other).first()
        {
            let reason = format!("its caller uses `{}`, and not `{name}`", used.name);
            return Err(file.error_at(&reason, &site.caller, site.name_index));
        }
    }
    let names = [&one.function.name, &two.function.name];
    let [first, second] = names.map(|name| file.trace_input(name, 1).unwrap_or_default().origins);
    if !first.is_empty() && !second.is_empty() && first.is_disjoint(&second) {
        let site = file.call_sites(names[1]).remove(0);
        let reason = format!("`{}` and `{}` are given different inputs", names[0], names[1]);
        return Err(file.error_at(&reason, &site.caller, site.name_index));
    }
    Ok(())
}

/// Looks for the missing part among the other functions that the callers use, so that a day is not
/// imported with a part silently dropped.
fn find_missing_part(file: &DayFile, found: &PartFunction) -> Result<Option<PartFunction>> {
    let part = other_part(found);
    match &candidates_beside(file, found)[..] {
        [] => Ok(None),
        [(function, true, _)] => Ok(Some(solver_for(file, part, *function)?)),
        [(_, _, site), ..] => {
            let reason = format!("it is unclear which function solves part {part}");
            Err(file.error_at(&reason, &site.caller, site.name_index))
        }
    }
}

fn other_part(solver: &PartFunction) -> Part {
    if solver.part == Part::One { Part::Two } else { Part::One }
}

/// Returns the called functions that could solve the part that `found` doesn't, each with whether
/// its name says so, and a call.
fn candidates_beside<'a>(
    file: &DayFile<'a>,
    found: &PartFunction,
) -> Vec<(Function<'a>, bool, CallSite<'a>)> {
    let part = other_part(found);
    let mut candidates = Vec::new();
    for (function, signature) in file.source.non_test_functions() {
        let name = &function.name;
        let words = words_of(name);
        let name_matches = words.windows(2).any(|pair| part_named(&pair.join("_")) == Some(part));
        let is_known = *name == found.function.name
            || found.parser.as_ref().is_some_and(|parser| parser.name == *name);
        let has_same_parameter =
            file.source.signature_of(&found.function.name).is_some_and(|known| {
                has_input_and_output(signature) && known.parameters[0] == signature.parameters[0]
            });
        let mut sites = file.call_sites(name);
        sites.retain(|site| {
            name_matches || site.caller.has(0..site.caller.lexemes.len(), &found.function.name)
        });
        let reads_a_file =
            file.source.lexemes_of(function).iter().any(|word| word.text == "read_to_string");
        if !is_known
            && (name_matches || (has_same_parameter && !reads_a_file))
            && let Some(site) = sites.pop()
        {
            candidates.push(((function, signature), name_matches, site));
        }
    }
    candidates
}

/// Returns the part for a name such as `part1`, `solve_part_two`, `p2` or `first_star`.
fn part_named(name: &str) -> Option<Part> {
    let mut words = words_of(name);
    let count = words.len();
    words.retain(|word| !NAME_WORDS.contains(&word.as_str()));
    match &words[..] {
        [word] if word == "first" => Some(Part::One),
        [word] if word == "second" => Some(Part::Two),
        [word] if count > 1 && !name.starts_with("day") => parse_part_word(word),
        _ => None,
    }
}

fn function_named_for(source: &RustFile, part: Part) -> Option<Function<'_>> {
    let mut functions = source.non_test_functions();
    functions.retain(|(function, _)| part_named(&function.name) == Some(part));
    // If `part1` calls `solve_p1`, prefer `part1`, unless it only prints.
    let rank = |(function, signature): &Function| {
        let first_word = words_of(&function.name).remove(0);
        let position = NAME_WORDS.iter().position(|word| *word == first_word);
        (!has_input_and_output(signature), position.unwrap_or(NAME_WORDS.len()))
    };
    functions.into_iter().min_by_key(rank)
}

/// In a single-part file, the function may have a generic name or even the other part's name.
fn function_in_part_file(source: &RustFile, part: Part) -> Option<Function<'_>> {
    if let Some(function) = function_named_for(source, part) {
        return Some(function);
    }
    let used_by_main =
        source.item_named("main").map(|main| source.names_in(main)).unwrap_or_default();
    let mut functions = source.non_test_functions();
    functions.retain(|(function, signature)| {
        let is_generic = GENERIC_NAMES.contains(&function.name.as_str());
        let is_misnamed =
            part_named(&function.name).is_some() && used_by_main.contains(function.name.as_str());
        has_input_and_output(signature) && (is_generic || is_misnamed)
    });
    // Keep only the outermost function.
    let all = functions.clone();
    functions.retain(|(inner, _)| !all.iter().any(|(outer, _)| calls(source, outer, inner)));
    if let [function] = functions[..] { Some(function) } else { None }
}

/// Finds a `solve`, or a `main` called by an attribute macro, that returns both answers as a pair.
fn solvers_from_pair(file: &mut DayFile) -> Result<Vec<PartFunction>> {
    let mut solvers = Vec::new();
    let source = &**file.source;
    for (function, signature) in source.non_test_functions() {
        let returns = ReturnInfo::of(&signature.output, &file.aliases);
        if let TypeExpr::Tuple(pair) = returns.value.resolved(&file.aliases).clone()
            && pair.len() == 2
            && solvers.is_empty()
            && (GENERIC_NAMES.contains(&function.name.as_str()) || function.name == "main")
            && let [parameter] = &signature.parameters[..]
            && let Some(first_arg) = file.text_for(parameter)
        {
            file.find_callers(&[&function.name]);
            let mut prep = file.trace_input(&function.name, 1).unwrap_or_default();
            if let Some(parser) = &prep.parser {
                bail!("`{}` is passed the result of `{parser}`, not the text", function.name);
            }
            if function.name == "main" {
                prep.trim = trim_by_attribute_macro(file);
            }
            let pair_call = file.call(function, signature, first_arg)?;
            for (index, part) in [Part::One, Part::Two].into_iter().enumerate() {
                let member = Call {
                    name: String::new(),
                    first_arg: FirstArg::Parsed(Passing::Field(index)),
                    constants: Vec::new(),
                    returns: ReturnInfo::of(&pair[index], &file.aliases),
                };
                solvers.push(part_function(file, part, &prep, Some(pair_call.clone()), member));
            }
        }
    }
    Ok(solvers)
}

/// Guesses how an attribute macro trims the input, by searching the library that defines it.
fn trim_by_attribute_macro(file: &DayFile) -> Trim {
    match file.helpers.iter().find(|helper| file.package.library_root() == Some(&helper.path)) {
        Some(library) if library.mentions("trim") => Trim::BothEnds,
        Some(library) if library.mentions("trim_end") => Trim::End,
        _ => Trim::Nothing,
    }
}

fn solver_for(file: &DayFile, part: Part, (function, signature): Function) -> Result<PartFunction> {
    let name = &function.name;
    let parameter = signature.parameters.first();
    let parameter =
        parameter.with_context(|| format!("`{name}` has no parameter for the input"))?;
    let answer = ReturnInfo::of(&signature.output, &file.aliases).value;
    match answer.resolved(&file.aliases) {
        TypeExpr::Tuple(members) if members.is_empty() => bail!("`{name}` returns nothing"),
        TypeExpr::Tuple(_) => bail!("`{name}` returns a tuple instead of one answer"),
        _ => {}
    }

    let prep = file.trace_input(name, 1);
    let parser = match &prep {
        Some(InputPrep { parser: Some(parser), .. }) => {
            Some(parser_named(file, parser, (function, signature))?)
        }
        Some(_) => None,
        None => parser_by_type(file, (function, signature))?,
    };
    let (parser, first_arg) = match parser {
        Some((parser, first_arg)) => (Some(parser), first_arg),
        None => match file.text_or_lines_for(parameter) {
            Some(first_arg) => (None, first_arg),
            None => {
                let wanted = parameter.normalized(&file.aliases);
                bail!("`{name}` takes `{wanted}`, and no parser returns that type")
            }
        },
    };
    if let FirstArg::TupleFields(count) = first_arg {
        file.trace_input(name, count);
    }
    let call = file.call(function, signature, first_arg)?;
    Ok(part_function(file, part, &prep.unwrap_or_default(), parser, call))
}

/// Returns the call to the parser `name`, and how its result is passed to `function`.
fn parser_named(
    file: &DayFile,
    name: &str,
    (function, wanted): Function,
) -> Result<(Call, FirstArg)> {
    if let Some(parser) = file.source.item_named(name)
        && let Some(signature) = file.source.signature_of(name)
        && let Some(text) = signature.parameters.first().and_then(|ty| file.text_or_lines_for(ty))
    {
        let mut call = file.call(parser, signature, text)?;
        if let Some(first_arg) = match_parameters(file, &mut call, signature, &wanted.parameters) {
            return Ok((call, first_arg));
        }
    }
    let site = file.call_sites(&function.name).remove(0);
    let reason = format!("`{}` does not accept the result of `{name}` directly", function.name);
    Err(file.error_at(&reason, &site.caller, site.name_index))
}

/// Picks the parser by its return type. Used if no call is visible, as when a macro makes it.
fn parser_by_type(
    file: &DayFile,
    (function, signature): Function,
) -> Result<Option<(Call, FirstArg)>> {
    let takes_text = file.text_for(&signature.parameters[0]).is_some();
    let mut parsers = Vec::new();
    for (parser, parser_signature) in file.source.non_test_functions() {
        let Some(first) = parser_signature.parameters.first() else { continue };
        let Some(text) = file.text_or_lines_for(first) else { continue };
        let name_matches = PARSER_NAMES.contains(&parser.name.as_str());
        // A part that accepts text and calls the parser itself must not be given parsed input.
        let is_ruled_out = part_named(&parser.name).is_some()
            || (takes_text && (!name_matches || is_called_by_a_part(file, parser)));
        if !is_ruled_out
            && parser.name != function.name
            && let Ok(mut call) = file.call(parser, parser_signature, text)
            && let Some(first_arg) =
                match_parameters(file, &mut call, parser_signature, &signature.parameters)
        {
            let rank = (!file.caller_mentions(|word| word == parser.name), !name_matches);
            parsers.push((rank, call, first_arg));
        }
    }
    parsers.sort_by_key(|(rank, ..)| *rank);
    if let [(best, one, _), (next, other, _), ..] = &parsers[..] {
        let (one, other, name) = (&one.name, &other.name, &function.name);
        ensure!(best != next, "both `{one}` and `{other}` could be the parser for `{name}`");
    }
    Ok(parsers.into_iter().next().map(|(_, call, first_arg)| (call, first_arg)))
}

/// Returns how to pass the parser's result to the `wanted` parameters, either unwrapped or still in
/// its `Option` or `Result`.
fn match_parameters(
    file: &DayFile,
    parser: &mut Call,
    signature: &Signature,
    wanted: &[TypeExpr],
) -> Option<FirstArg> {
    if let Some(passing) = file.passing_for(&parser.returns.value, &wanted[0]) {
        return Some(FirstArg::Parsed(passing));
    }
    if let Some(passing) = file.passing_for(&signature.output, &wanted[0]) {
        parser.returns = ReturnInfo::new(Wrapping::Bare, &signature.output, &file.aliases);
        return Some(FirstArg::Parsed(passing));
    }
    let TypeExpr::Tuple(members) = parser.returns.value.resolved(&file.aliases) else {
        return None;
    };
    let types: BTreeSet<_> =
        members.iter().map(|member| member.normalized(&file.aliases)).collect();
    // Fields of the same type could be passed in either order.
    let is_unambiguous = members.len() == wanted.len() && types.len() == members.len();
    let fits = |(member, param)| file.passing_for(member, param) == Some(Passing::Reference);
    (is_unambiguous && members.iter().zip(wanted).all(fits))
        .then_some(FirstArg::TupleFields(members.len()))
}

fn part_function(
    file: &DayFile,
    part: Part,
    prep: &InputPrep,
    parser: Option<Call>,
    function: Call,
) -> PartFunction {
    PartFunction {
        part,
        rival: None,
        source: Rc::clone(file.source),
        trim: prep.trim,
        is_traced: prep.is_traced,
        clones_parsed: prep.is_cloned,
        parser,
        function,
        doubt: file.doubt.get().cloned(),
    }
}

fn has_input_and_output(signature: &Signature) -> bool {
    !signature.parameters.is_empty() && signature.output != TypeExpr::Tuple(Vec::new())
}

fn is_called_by_a_part(file: &DayFile, parser: &Item) -> bool {
    let functions = file.source.non_test_functions();
    functions.iter().any(|(function, _)| {
        let is_a_part = part_named(&function.name).is_some()
            || (GENERIC_NAMES.contains(&function.name.as_str()) && function.name != "run");
        is_a_part && calls(file.source, function, parser)
    })
}

/// Includes indirect calls.
fn calls(source: &RustFile, outer: &Item, inner: &Item) -> bool {
    let needed = source.needed_by(BTreeSet::from([outer.name.as_str()]));
    outer.name != inner.name && needed.iter().any(|&i| source.items[i].name == inner.name)
}
