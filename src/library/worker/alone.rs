//! Runs a day without a launcher, for a debugger or profiler.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Write;
use std::time::{Duration, Instant};

use super::panics::spawn_with_large_stack;
use super::registry::Registry;
use super::serve::read_input;
use super::solutions::RunnableSolution;
use crate::day::{Input, Parts, Result};
use crate::platform::take_streams;
use crate::protocol::{Message, Request};

const BAD_ARGUMENTS: &str = "invalid arguments; use `tinsel run --under` to start this program";

/// Writes one answer per line to stdout. The solution's own prints go to stderr.
///
/// Panics are not caught, so a debugger stops at them.
pub fn solve(registry: Registry, args: &[OsString]) -> Result<()> {
    let [solve, load, path, rest @ ..] = args else {
        return Err(BAD_ARGUMENTS.into());
    };
    let Some(Request::Solve { solution, parts, .. }) = decode_request(solve) else {
        return Err(BAD_ARGUMENTS.into());
    };
    let Some(Request::Load { day, params, length }) = decode_request(load) else {
        return Err(BAD_ARGUMENTS.into());
    };
    let repeat_for = match rest.first() {
        Some(seconds) => Duration::try_from_secs_f64(seconds.to_string_lossy().parse()?)?,
        None => Duration::ZERO,
    };
    let input = read_input(&mut File::open(path)?, length, &params)?.with_wanted_parts(parts);
    let mut output = take_streams()?.output;

    let solver = spawn_with_large_stack(move || {
        let mut solutions = registry.solutions_of(&day)?;
        let mut runnable = solutions.runnable(&solution, parts);
        let started = Instant::now();
        write_answers(&mut runnable, input, parts, &mut output)?;
        while started.elapsed() < repeat_for {
            runnable.parsed.reset(1);
            solve_again(&mut runnable, input)?;
        }
        Ok(())
    })?;
    match solver.join() {
        Ok(outcome) => outcome,
        Err(_) => Err("the solution panicked".into()),
    }
}

fn decode_request(argument: &OsStr) -> Option<Request> {
    Request::decode(argument.to_str()?)
}

fn write_answers(
    runnable: &mut RunnableSolution,
    input: Input,
    parts: Parts,
    output: &mut File,
) -> Result<()> {
    if runnable.needs_parse() {
        runnable.parsed.parse(input, 1)?;
    }
    for &(solves, step) in &runnable.steps {
        let mut answers = Vec::new();
        runnable.call(step, input, 1, &mut answers)?;
        for (part, answer) in solves.iter().zip(answers) {
            if parts.contains(part) {
                output.write_all(format!("{answer}\n").as_bytes())?;
            }
        }
    }
    Ok(())
}

fn solve_again(runnable: &mut RunnableSolution, input: Input) -> Result<()> {
    if runnable.needs_parse() {
        runnable.parsed.parse(input, 1)?;
    }
    let mut answers = Vec::new();
    for (_, step) in &runnable.steps {
        runnable.call(step, input, 1, &mut answers)?;
    }
    Ok(())
}
