//! Finds solutions marked with aoc-runner's attributes, such as `#[aoc(day1, part2, Fast)]`.
//! A generator, marked `#[aoc_generator]`, is aoc-runner's name for a parser.

use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use tinsel::Part;
use tinsel::internal::MAIN;

use super::callers::DayFile;
use super::calls::{Call, FirstArg, PartFunction, Passing, Trim, Wrapping};
use crate::foreign_rust::is_rust;
use crate::foreign_rust::syntax::{Item, RustFile, Signature};
use crate::puzzle::PuzzleId;
use crate::puzzle::path_info::parse_part_word;

struct MarkedFunction<'a> {
    function: &'a Item,
    signature: &'a Signature,
    day: Option<u8>,
    part: Option<Part>,
    /// The attribute's third argument, such as `Fast`.
    label: Option<String>,
}

/// Returns the day of the file's first `#[aoc]` solution, if any.
pub fn day_of(source: &RustFile) -> Option<u8> {
    functions_marked(source, "aoc").first()?.day
}

/// Returns a solver for each `#[aoc]` attribute. All but one for each part become rivals.
pub fn solvers(file: &DayFile, id: &PuzzleId) -> Result<Vec<PartFunction>> {
    let source = file.source;
    ensure_no_generator_elsewhere(file)?;
    let generators = functions_marked(source, "aoc_generator");
    let mut solutions = functions_marked(source, "aoc");
    // The unlabelled solution becomes the main one. If all have labels, the first does.
    solutions.sort_by_key(|solution| solution.label.is_some());

    let mut solvers: Vec<PartFunction> = Vec::new();
    for solution in solutions {
        let function_name = &solution.function.name;
        let is_this_day = solution.day == id.date().map(|date| date.day);
        ensure!(
            is_this_day,
            "`{function_name}` is marked for a different day than the rest of its file"
        );
        let part = solution
            .part
            .with_context(|| format!("`{function_name}` has no part in its #[aoc] attribute"))?;
        let rival = match &solution.label {
            _ if solvers.iter().all(|solver| solver.part != part) => None,
            Some(label) if label != MAIN => Some(label.clone()),
            _ => Some(function_name.clone()),
        };
        let parser = match generator_for(&solution, &generators) {
            Some(generator) => Some(call_on_text(file, generator)?),
            None => None,
        };
        let mut function = match &parser {
            Some(parser) => call_on_parsed(file, &solution, parser)?,
            None => call_on_text(file, &solution)?,
        };
        // aoc-runner reports `None` as a failure, not as an unsolved part.
        if function.returns.wrapping == Wrapping::Option {
            function.returns.wrapping = Wrapping::Required;
        }
        let (source, trim, clones_parsed) = (Rc::clone(source), Trim::FinalNewline, false);
        solvers.push(PartFunction {
            is_traced: true,
            part,
            rival,
            source,
            trim,
            clones_parsed,
            parser,
            function,
            doubt: None,
        });
    }
    Ok(solvers)
}

/// A generator applies to its whole crate, but the wrapper can only call one in the day's file.
fn ensure_no_generator_elsewhere(file: &DayFile) -> Result<()> {
    let repository = file.repository;
    for path in repository.files_in(&file.package.root_dir()) {
        // A file with its own solutions for this day is an alternative version.
        if is_rust(path)
            && let Ok(other) = repository.source(path)
            && day_of(&other) != day_of(file.source)
        {
            for generator in functions_marked(&other, "aoc_generator") {
                let line = repository.quote(&other, &other.lexemes_of(generator.function)[0]);
                ensure!(
                    generator.day != day_of(file.source),
                    "its generator is in another file: {line}"
                );
            }
        }
    }
    Ok(())
}

/// Returns the most specific generator: by label, then by part, then for the whole day.
///
/// aoc-runner only sees generators that are declared before the solution.
fn generator_for<'a>(
    solution: &MarkedFunction,
    generators: &'a [MarkedFunction],
) -> Option<&'a MarkedFunction<'a>> {
    let applies = |generator: &&MarkedFunction| {
        generator.function.bytes.start < solution.function.bytes.start
            && (generator.part.is_none() || generator.part == solution.part)
            && (generator.label.is_none() || generator.label == solution.label)
    };
    generators.iter().filter(applies).max_by_key(|g| (g.label.is_some(), g.part.is_some()))
}

fn call_on_text(file: &DayFile, marked: &MarkedFunction) -> Result<Call> {
    let first_arg = marked.signature.parameters.first().and_then(|first| file.text_for(first));
    let first_arg = first_arg
        .with_context(|| format!("`{}` does not accept the input as text", marked.function.name))?;
    file.call(marked.function, marked.signature, first_arg)
}

fn call_on_parsed(file: &DayFile, marked: &MarkedFunction, parser: &Call) -> Result<Call> {
    let first = marked.signature.parameters.first();
    let passing = first.and_then(|first| file.passing_for(&parser.returns.value, first));
    let first_arg = FirstArg::Parsed(passing.unwrap_or(Passing::Reference));
    file.call(marked.function, marked.signature, first_arg)
}

fn functions_marked<'a>(source: &'a RustFile, attribute: &str) -> Vec<MarkedFunction<'a>> {
    let mut marked = Vec::new();
    for (function, signature) in source.non_test_functions() {
        for attribute in function.attributes.iter().filter(|a| a.name == attribute) {
            let mut words = attribute.arguments.split(',').map(str::trim);
            let day = words.next().and_then(|word| word.strip_prefix("day")?.parse().ok());
            let part = words.next().and_then(|word| parse_part_word(word.strip_prefix("part")?));
            let label = words.next().filter(|word| !word.is_empty()).map(str::to_owned);
            marked.push(MarkedFunction { function, signature, day, part, label });
        }
    }
    marked
}
