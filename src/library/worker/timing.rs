//! The clock, and the calls that a race makes under it.

use std::hint::black_box;
use std::sync::Once;
use std::time::Instant;

use super::heap::{self, Tally};
use super::solutions::Runnable;
use crate::day::{Answer, Input, Part, Result};
use crate::platform::touch_code_pages;
use crate::protocol::Record;

/// How many nanoseconds `work` takes.
#[inline]
pub fn clocked(work: impl FnOnce() -> Result<()>) -> Result<u64> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed().as_nanos() as u64)
}

/// Pays the costs of a new process that are no property of a solution, without running one.
pub fn warm_up(input: Input) {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        touch_code_pages();
        // The first pages of the stack are mapped by writing to them.
        black_box(&[0u8; 16 << 10].map(black_box));
        // A day that has just read its input has it in this core's cache.
        black_box(input.bytes().iter().step_by(64).take(1 << 14).fold(0, |all, byte| all ^ byte));
    });
}

/// How many nanoseconds the clock shows for no work at all.
fn clock_cost() -> u64 {
    let mut least = u64::MAX;
    for _ in 0..16 {
        let ns = clocked(|| Ok(())).unwrap_or(0);
        least = least.min(ns);
    }
    least
}

/// Times batches of calls, and reports each different answer that they gave.
///
/// Answers are compared and dropped off the clock, and so are parsed values.
pub fn time(
    runnable: &mut Runnable,
    input: Input,
    calls: usize,
    batches: usize,
) -> Result<Vec<Record>> {
    let mut records = Vec::with_capacity(batches);
    // The lists of answers are filled once, so that their pages are mapped before the clock starts.
    let mut answers_by_step = vec![vec![Answer::Unsolved; 2 * calls]; runnable.steps.len()];
    let mut reported = Vec::new();
    let needs_parse = runnable.needs_parse();
    warm_up(input);
    let cost = clock_cost();

    for _ in 0..batches {
        for answers in &mut answers_by_step {
            answers.clear();
        }
        runnable.parsed.reset(calls);
        let parse_ns =
            if needs_parse { clocked(|| runnable.parsed.parse(input, calls))? } else { 0 };
        let mut part_ns = [0; 2];
        for ((solves, step), answers) in runnable.steps.iter().zip(&mut answers_by_step) {
            let index = if solves.contains(Part::One) { 0 } else { 1 };
            part_ns[index] = clocked(|| runnable.call(step, input, calls, answers))?;
        }
        let [part1_ns, part2_ns] = part_ns.map(|ns| ns.saturating_sub(cost));
        records.push(Record::Timed { parse_ns: parse_ns.saturating_sub(cost), part1_ns, part2_ns });

        for ((solves, _), answers) in runnable.steps.iter().zip(&answers_by_step) {
            // A step that solves both parts leaves their answers in turn.
            for (part, answer) in solves.iter().cycle().zip(answers) {
                let is_known =
                    reported.iter().any(|(its_part, known)| *its_part == part && known == answer);
                if !is_known {
                    reported.push((part, answer.clone()));
                    records.push(Record::Answered { part, answer: answer.solved_text() });
                }
            }
        }
    }
    Ok(records)
}

/// Counts the allocations of one call. `None` means that this build cannot count.
pub fn count(runnable: &mut Runnable, input: Input, scope: Counted) -> Result<Option<Tally>> {
    let mut answers = Vec::with_capacity(2);
    runnable.parsed.reset(1);
    if !heap::is_installed() {
        return Ok(None);
    }
    let mut counter = heap::Counter::start();
    if runnable.needs_parse() {
        runnable.parsed.parse(input, 1)?;
    }
    if scope == Counted::SolveOnly {
        counter.restart();
    }
    for (_, step) in &runnable.steps {
        runnable.call(step, input, 1, &mut answers)?;
    }
    Ok(Some(counter.read()))
}

/// Which phases have their allocations counted.
#[derive(Clone, Copy, PartialEq)]
pub enum Counted {
    ParseAndSolve,
    SolveOnly,
}
