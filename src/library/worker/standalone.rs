//! Solves a day with no launcher attached, for a debugger or a profiler.
//!
//! The work comes as a script: the launcher's greeting, and then the same requests that it would
//! send over a pipe. Panics are not caught, so a debugger stops at them.

use std::ffi::OsString;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::time::{Duration, Instant};

use super::handover::{ask_for_script, exit_with_error};
use super::panics::spawn_with_large_stack;
use super::registry::Registry;
use super::serve::read_job;
use super::solutions::RunnableSolution;
use crate::day::{Answer, Input, Part, Parts, Result};
use crate::platform::take_streams;
use crate::protocol::{Message, PROTOCOL_VERSION, Record, Request};

const FLAGS_WITH_VALUES: [&str; 11] =
    ["--day", "-d", "--year", "-y", "--part", "-p", "--input", "-i", "--param", "--solution", "-s"];

/// Whether all arguments are among those that an editor's Debug button may pass.
pub fn are_debug_arguments(args: &[OsString]) -> bool {
    let mut args = args.iter().map(|arg| arg.to_string_lossy());
    while let Some(arg) = args.next() {
        let flag = arg.split('=').next().unwrap_or_default();
        if FLAGS_WITH_VALUES.contains(&&*arg) {
            args.next();
        } else if !FLAGS_WITH_VALUES.contains(&flag) && arg != "--example" && arg != "-e" {
            return false;
        }
    }
    true
}

/// Solves the day that `args` select in this process.
pub fn debug(registry: Registry, args: &[OsString]) -> Result<()> {
    let script = ask_for_script(args, !registry.bundle.is_empty());
    on_large_stack(move || {
        run_script(registry, &mut script.as_slice(), Duration::ZERO, &mut |part, answer| {
            Ok(writeln!(std::io::stdout(), "part {part}: {answer}")?)
        })
    })
}

/// Runs the script of `tinsel run --under`. Answers go to stdout, and the day's prints to stderr.
pub fn run_file(registry: Registry, args: &[OsString]) -> Result<()> {
    let path = args.first().ok_or("use `tinsel run --under` to start this program")?;
    let mut script = BufReader::new(File::open(path)?);
    let repeat_for = match args.get(1) {
        Some(seconds) => Duration::try_from_secs_f64(seconds.to_string_lossy().parse()?)?,
        None => Duration::ZERO,
    };
    let mut output = take_streams()?.output;
    on_large_stack(move || {
        run_script(registry, &mut script, repeat_for, &mut |_, answer| {
            Ok(writeln!(output, "{answer}")?)
        })
    })
}

fn on_large_stack(work: impl FnOnce() -> Result<()> + Send + 'static) -> Result<()> {
    spawn_with_large_stack(work)?.join().unwrap_or(Err("the solution panicked".into()))
}

type ShowAnswer<'a> = dyn FnMut(Part, &Answer) -> Result<()> + 'a;

fn run_script(
    registry: Registry,
    script: &mut dyn BufRead,
    repeat_for: Duration,
    show: &mut ShowAnswer,
) -> Result<()> {
    let mut greeting = String::new();
    script.read_line(&mut greeting)?;
    let greeting = Record::decode(greeting.trim_end_matches('\n'));
    if !matches!(greeting, Some(Record::Hello { version: PROTOCOL_VERSION, .. })) {
        exit_with_error("this build does not match the `tinsel` command; build it again");
    }
    while let (Some(load), Some(solve)) = (read_job(script), read_job(script)) {
        let (Request::Load { day, .. }, Some(input), Request::Solve { solution, parts, .. }) =
            (load.request, load.input, solve.request)
        else {
            return Err("the script is invalid".into());
        };
        let mut solutions = registry.solutions_of(&day)?;
        let mut runnable = solutions.runnable(&solution, parts);
        if runnable.steps.is_empty() {
            exit_with_error(&format!("this day has no solution {solution:?} for that part"));
        }
        let (input, started) = (input.with_wanted_parts(parts), Instant::now());
        solve_once(&mut runnable, input, parts, show)?;
        while started.elapsed() < repeat_for {
            solve_once(&mut runnable, input, parts, &mut |_, _| Ok(()))?;
        }
    }
    Ok(())
}

fn solve_once(
    runnable: &mut RunnableSolution,
    input: Input,
    parts: Parts,
    show: &mut ShowAnswer,
) -> Result<()> {
    runnable.parsed.reset(1);
    if runnable.needs_parse() {
        runnable.parsed.parse(input, 1)?;
    }
    for &(solves, step) in &runnable.steps {
        let mut answers = Vec::new();
        runnable.call(step, input, 1, &mut answers)?;
        for (part, answer) in solves.iter().zip(answers) {
            if parts.contains(part) {
                show(part, &answer)?;
            }
        }
    }
    Ok(())
}
