//! Solves a day with no launcher attached, for a debugger or a profiler.
//!
//! The work comes as a script: the launcher's greeting, and then the same requests that it would
//! send over a pipe. Panics are not caught, so a debugger stops at them.

use std::ffi::OsString;
use std::io::{BufRead, Read, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::handover::{ask_for_script, exit_with_error};
use super::panics::spawn_with_large_stack;
use super::registry::Registry;
use super::serve::read_job;
use super::solutions::RunnableSolution;
use crate::day::{Answer, Input, Part, Parts, Result};
use crate::platform::{Streams, take_streams};
use crate::protocol::{Message, PROTOCOL_VERSION, Record, Request, STANDALONE_FLAG};

const FLAGS_WITH_VALUES: [&str; 11] =
    ["--day", "-d", "--year", "-y", "--part", "-p", "--input", "-i", "--param", "--solution", "-s"];

/// Whether all arguments are among those that an editor's Debug button may pass.
pub fn are_debug_arguments(args: &[OsString]) -> bool {
    let mut args = args.iter().map(|arg| arg.to_string_lossy());
    while let Some(arg) = args.next() {
        // A value may be attached, as in `--day=1` or `-d1`.
        let flag = if arg.starts_with("--") { arg.split('=').next() } else { arg.get(..2) };
        let flag = flag.unwrap_or_default();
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
        run_script(registry, &script, Duration::ZERO, &mut |part, answer| {
            Ok(writeln!(std::io::stdout(), "part {part}: {answer}")?)
        })
    })
}

/// Runs the script of `tinsel run --under`. Answers go to stdout, and the day's prints to stderr.
pub fn run_file(registry: Registry, args: &[OsString]) -> Result<()> {
    let path = args.first().ok_or("use `tinsel run --under` to start this program")?;
    let repeat_for = match args.get(1) {
        Some(seconds) => Duration::try_from_secs_f64(seconds.to_string_lossy().parse()?)?,
        None => Duration::ZERO,
    };
    let Streams { mut input, mut output } = take_streams()?;
    let mut script = Vec::new();
    if path == "-" {
        input.read_to_end(&mut script)?;
    } else {
        script = std::fs::read(path)?;
    }
    on_large_stack(move || {
        run_script(registry, &script, repeat_for, &mut |_, answer| {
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
    mut script: &[u8],
    repeat_for: Duration,
    show: &mut ShowAnswer,
) -> Result<()> {
    let mut greeting = String::new();
    script.read_line(&mut greeting)?;
    let record = Record::decode(greeting.trim_end_matches('\n'));
    if !matches!(record, Some(Record::Hello { version: PROTOCOL_VERSION, .. })) {
        exit_with_error("this build does not match the `tinsel` command; build it again");
    }
    let mut is_first_input = true;
    while let (before, Some(load), Some(solve)) =
        (script, read_job(&mut script), read_job(&mut script))
    {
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
        let mut answers = String::new();
        solve_once(&mut runnable, input, parts, &mut |part, answer| {
            answers += &format!("{answer}\n");
            show(part, answer)
        })?;
        for name in input.unread_params() {
            eprintln!("warning: this run did not read the parameter {name}");
        }
        if !is_first_input {
            let requests = &before[..before.len() - script.len()];
            check_in_new_process(&[greeting.as_bytes(), requests].concat(), &answers)?;
        }
        is_first_input = false;
        while started.elapsed() < repeat_for {
            solve_once(&mut runnable, input, parts, &mut |_, _| Ok(()))?;
        }
    }
    Ok(())
}

/// Examples share this process so that breakpoints work. Exits if that has changed an answer.
fn check_in_new_process(script: &[u8], answers: &str) -> Result<()> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args([STANDALONE_FLAG, "-"]).stdin(Stdio::piped());
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    child.stdin.take().ok_or("no pipe to the new process")?.write_all(script)?;
    if child.wait_with_output()?.stdout != answers.as_bytes() {
        exit_with_error(
            "this example has a different result in a process of its own, probably because a \
             `static` kept values from an earlier example; debug it alone with --input FILE",
        );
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
