//! The clock, and the calls that a race makes under it.

use std::hint::black_box;
use std::sync::Once;
use std::time::Instant;

use super::heap;
use super::solutions::Plan;
use crate::day::{Answer, Input, Result};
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
        black_box(&[0u8; 16 << 10].map(black_box));
        // A day that has just read its input has it in this core's cache.
        black_box(input.bytes().iter().step_by(64).take(1 << 14).fold(0, |all, byte| all ^ byte));
    });
}

/// What reading the clock twice costs.
fn clock_cost() -> u64 {
    (0..16).filter_map(|_| clocked(|| Ok(())).ok()).min().unwrap_or(0)
}

/// Times batches of calls, and reports each different answer that they gave.
///
/// Answers are compared and dropped off the clock, and so are parsed values.
pub fn time(plan: &mut Plan, input: Input, calls: usize, batches: usize) -> Result<Vec<Record>> {
    let mut records = Vec::with_capacity(batches);
    // Filled once, so that their pages are mapped before the clock starts.
    let mut answers_by_step = vec![vec![Answer::Unsolved; 2 * calls]; plan.steps.len()];
    let mut reported = Vec::new();
    let needs_parse = plan.needs_parse();
    warm_up(input);
    let cost = clock_cost();

    for _ in 0..batches {
        for answers in &mut answers_by_step {
            answers.clear();
        }
        plan.parsed.reset(calls);
        let parse_ns = if needs_parse { clocked(|| plan.parsed.parse(input, calls))? } else { 0 };
        let solve_ns = clocked(|| {
            for ((_, step), answers) in plan.steps.iter().zip(&mut answers_by_step) {
                plan.call(step, input, calls, answers)?;
            }
            Ok(())
        })?;
        records.push(Record::Timed {
            parse_ns: parse_ns.saturating_sub(cost),
            solve_ns: solve_ns.saturating_sub(cost),
        });

        for ((solves, _), answers) in plan.steps.iter().zip(&answers_by_step) {
            // A step that solves both parts leaves their answers in turn.
            for (part, answer) in solves.iter().cycle().zip(answers) {
                if !reported.iter().any(|(its_part, known)| *its_part == part && known == answer) {
                    reported.push((part, answer.clone()));
                    records.push(Record::Answered { part, answer: answer.solved_text() });
                }
            }
        }
    }
    Ok(records)
}

/// Counts one call's allocations, if this build has the counting allocator.
pub fn count(plan: &mut Plan, input: Input, with_parse: bool) -> Result<Vec<Record>> {
    let mut answers = Vec::with_capacity(2);
    plan.parsed.reset(1);
    if !heap::is_installed() {
        return Ok(Vec::new());
    }
    let mut counter = heap::Counter::start();
    if plan.needs_parse() {
        plan.parsed.parse(input, 1)?;
    }
    if !with_parse {
        counter.restart();
    }
    plan.steps.iter().try_for_each(|(_, step)| plan.call(step, input, 1, &mut answers))?;
    let (allocations, peak_bytes) = counter.read();
    Ok(vec![Record::Counted { allocations, peak_bytes }])
}
