//! A worker with no launcher behind it: for a debugger, a profiler or a race of whole processes.

use std::ffi::OsString;
use std::fs::File;
use std::io::Write;

use super::panics::spawn_with_deep_stack;
use super::registry::Registry;
use super::serve::read_input;
use crate::day::Result;
use crate::platform::take_streams;
use crate::protocol::{Message, Request};

/// Writes one answer a line to standard output, and a solution's own prints to standard error.
///
/// Panics are left alone, so that a debugger stops at them.
pub fn solve(registry: Registry, args: &[OsString]) -> Result<()> {
    let request = |index: usize| Request::decode(args.get(index)?.to_str()?);
    let (
        Some(Request::Solve { solution, parts, .. }),
        Some(Request::Load { day, params, length }),
        Some(path),
    ) = (request(0), request(1), args.get(2))
    else {
        return Err("these arguments are written by `tinsel run --under`".into());
    };
    let input = read_input(&mut File::open(path)?, length, &params)?.wanting(parts);

    let (_, mut output) = take_streams()?;

    let solver = spawn_with_deep_stack(move || {
        let mut solutions = registry.solutions_of(&day)?;
        let plan = solutions.plan(&solution, parts);
        if plan.needs_parse() {
            plan.parsed.parse(input, 1)?;
        }
        for &(solves, step) in &plan.steps {
            let mut answers = Vec::new();
            plan.call(step, input, 1, &mut answers)?;
            for (_, answer) in solves.iter().zip(answers).filter(|(part, _)| parts.contains(*part))
            {
                output.write_all(format!("{answer}\n").as_bytes())?;
            }
        }
        Ok(())
    })?;
    solver.join().unwrap_or_else(|_| Err("the solution panicked".into()))
}
