//! Solutions that aoc-runner's attributes mark, such as `#[aoc(day1, part2, Fast)]`.

use std::rc::Rc;
use std::slice;

use anyhow::{Context, Result, ensure};
use tinsel::Part;
use tinsel::internal::MAIN;

use super::calls::{Call, File, Passing, Solver, Takes};
use crate::puzzle::PuzzleId;
use crate::repository::paths::as_part;
use crate::repository::rust::{Aliases, Item, Signature, Source};

/// A function, with the arguments of one of its attributes.
struct Marked<'a> {
    function: &'a Item,
    signature: &'a Signature,
    day: Option<u8>,
    part: Option<Part>,
    name: Option<String>,
}

/// The day of the file's first solution, if it uses aoc-runner.
pub fn day_of(source: &Source) -> Option<u8> {
    marked(source, "aoc").first()?.day
}

pub fn solvers(source: &Rc<Source>, id: &PuzzleId, aliases: &Aliases) -> Result<Vec<Solver>> {
    let file = File { source, aliases, callers: slice::from_ref(source) };
    let generators = marked(source, "aoc_generator");
    let mut solutions = marked(source, "aoc");
    // The solution with no name becomes the main one, and else the first does.
    solutions.sort_by_key(|solution| solution.name.is_some());

    let mut solvers: Vec<Solver> = Vec::new();
    for solution in solutions {
        let name = &solution.function.name;
        let is_this_day = solution.day == id.date().map(|date| date.day);
        ensure!(is_this_day, "`{name}` is marked for another day than the rest of its file");
        let part = solution.part.with_context(|| format!("`{name}` is marked for no part"))?;
        let rival = match &solution.name {
            _ if solvers.iter().all(|solver| solver.part != part) => None,
            Some(label) if label != MAIN => Some(label.clone()),
            _ => Some(name.clone()),
        };
        let parser = match generator_for(&solution, &generators) {
            Some(generator) => Some(call_on_text(&file, generator)?),
            None => None,
        };
        let function = match &parser {
            Some(parser) => call_on_parsed(&file, &solution, parser)?,
            None => call_on_text(&file, &solution)?,
        };
        let source = Rc::clone(source);
        solvers.push(Solver { part, rival, source, keeps_newline: false, parser, function });
    }
    Ok(solvers)
}

/// The generator for the solution's name, else the one for its part, else the day's.
fn generator_for<'a>(solution: &Marked, generators: &'a [Marked]) -> Option<&'a Marked<'a>> {
    let applies = |generator: &&Marked| {
        (generator.part.is_none() || generator.part == solution.part)
            && (generator.name.is_none() || generator.name == solution.name)
    };
    generators.iter().filter(applies).max_by_key(|g| (g.name.is_some(), g.part.is_some()))
}

fn call_on_text(file: &File, marked: &Marked) -> Result<Call> {
    let takes = marked.signature.parameters.first().and_then(|first| file.text_for(first));
    let takes = takes.with_context(|| format!("`{}` takes no text", marked.function.name))?;
    file.call(marked.function, marked.signature, takes)
}

fn call_on_parsed(file: &File, marked: &Marked, parser: &Call) -> Result<Call> {
    let first = marked.signature.parameters.first();
    let passing = first.and_then(|first| file.passing(&parser.gives.value, first));
    file.call(
        marked.function,
        marked.signature,
        Takes::Parsed(passing.unwrap_or(Passing::Reference)),
    )
}

fn marked<'a>(source: &'a Source, attribute: &str) -> Vec<Marked<'a>> {
    let mut all = Vec::new();
    for (function, signature) in source.functions() {
        for attribute in function.attributes.iter().filter(|a| a.name == attribute) {
            let mut words = attribute.arguments.split(',').map(str::trim);
            let day = words.next().and_then(|word| word.strip_prefix("day")?.parse().ok());
            let part = words.next().and_then(|word| as_part(word.strip_prefix("part")?));
            let name = words.next().filter(|word| !word.is_empty()).map(str::to_owned);
            all.push(Marked { function, signature, day, part, name });
        }
    }
    all
}
