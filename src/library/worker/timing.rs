//! Times a solution's calls and counts its allocations.

use std::hint::black_box;
use std::sync::Once;
use std::time::Instant;

use super::heap::{self, AllocationStats};
use super::solutions::RunnableSolution;
use crate::day::{Answer, Input, Part, Result};
use crate::platform::touch_code_pages;
use crate::protocol::Record;

/// Two are enough to show that an answer changes, and searching many would take too long.
const MAX_DISTINCT_ANSWERS: usize = 16;

#[inline]
pub fn measure_ns(work: impl FnOnce() -> Result<()>) -> Result<u64> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed().as_nanos() as u64)
}

/// Pays a new process's one-off costs, which are unrelated to the solution, before timing starts.
pub fn warm_up(input: Input) {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        touch_code_pages();
        // Write to the first pages of the stack so that they are mapped.
        black_box(&[0u8; 16 << 10].map(black_box));
        // Load the input into this core's cache, as if the day had just read it.
        black_box(input.bytes().iter().step_by(64).take(1 << 14).fold(0, |all, byte| all ^ byte));
    });
}

/// Returns the nanoseconds measured for an empty closure.
fn clock_overhead_ns() -> u64 {
    let mut min_ns = u64::MAX;
    for _ in 0..16 {
        let ns = measure_ns(|| Ok(())).unwrap_or(0);
        min_ns = min_ns.min(ns);
    }
    min_ns
}

/// Times batches of calls, and reports each distinct answer.
///
/// Comparing answers, and dropping answers and parsed values, is not timed.
pub fn time(
    runnable: &mut RunnableSolution,
    input: Input,
    calls: usize,
    batches: usize,
) -> Result<Vec<Record>> {
    let mut records = Vec::with_capacity(batches);
    // Fill the vectors once so that their pages are mapped before timing starts.
    let mut answers_by_step = vec![vec![Answer::Unsolved; 2 * calls]; runnable.steps.len()];
    let mut reported = Vec::new();
    let needs_parse = runnable.needs_parse();
    warm_up(input);
    let overhead = clock_overhead_ns();

    for _ in 0..batches {
        for answers in &mut answers_by_step {
            answers.clear();
        }
        runnable.parsed.reset(calls);
        let parse_ns =
            if needs_parse { measure_ns(|| runnable.parsed.parse(input, calls))? } else { 0 };
        let mut part_ns = [0; 2];
        for ((solves, step), answers) in runnable.steps.iter().zip(&mut answers_by_step) {
            let index = if solves.contains(Part::One) { 0 } else { 1 };
            part_ns[index] = measure_ns(|| runnable.call(step, input, calls, answers))?;
        }
        let [part1_ns, part2_ns] = part_ns.map(|ns| ns.saturating_sub(overhead));
        records.push(Record::Timed {
            parse_ns: parse_ns.saturating_sub(overhead),
            part1_ns,
            part2_ns,
        });

        for ((solves, _), answers) in runnable.steps.iter().zip(&answers_by_step) {
            // A step that solves both parts pushes their answers alternately.
            for (part, answer) in solves.iter().cycle().zip(answers) {
                let is_known = reported
                    .iter()
                    .any(|(known_part, known)| *known_part == part && known == answer);
                if !is_known && reported.len() < MAX_DISTINCT_ANSWERS {
                    reported.push((part, answer.clone()));
                    records.push(Record::Answered { part, answer: answer.solved_text() });
                }
            }
        }
    }
    Ok(records)
}

/// Counts the allocations of one call. Returns `None` if this build cannot count them.
pub fn count(
    runnable: &mut RunnableSolution,
    input: Input,
    scope: CountScope,
) -> Result<Option<AllocationStats>> {
    let mut answers = Vec::with_capacity(2);
    runnable.parsed.reset(1);
    if !heap::is_installed() {
        return Ok(None);
    }
    let mut counter = heap::AllocationCounter::start();
    if runnable.needs_parse() {
        runnable.parsed.parse(input, 1)?;
    }
    if scope == CountScope::SolveOnly {
        counter.restart();
    }
    for (_, step) in &runnable.steps {
        runnable.call(step, input, 1, &mut answers)?;
    }
    Ok(Some(counter.read()))
}

#[derive(Clone, Copy, PartialEq)]
pub enum CountScope {
    ParseAndSolve,
    SolveOnly,
}
