//! One run of a solution, phase by phase.

use std::io::Write;

use super::panics::contain;
use super::solutions::Plan;
use super::timing::{clocked, warm_up};
use crate::day::{Input, Parts};
use crate::protocol::Record;

/// Reports each phase as it ends, so that a crash can be pinned on the next one.
pub fn solve(plan: Plan, input: Input, parts: Parts, report: &mut dyn FnMut(Record)) {
    let mut report = |record| {
        let _ = std::io::stdout().flush();
        report(record);
    };
    let mut answers = Vec::with_capacity(2);
    plan.parsed.reset(1);
    warm_up(input);

    if plan.needs_parse() {
        match contain(&mut || clocked(|| plan.parsed.parse(input, 1))) {
            Ok(ns) => report(Record::Parsed { ns }),
            Err(failure) => return report(failure),
        }
    }
    for &(solves, step) in &plan.steps {
        answers.clear();
        match contain(&mut || clocked(|| plan.call(step, input, 1, &mut answers))) {
            Ok(mut ns) => {
                for (part, answer) in solves.iter().zip(&answers) {
                    if parts.contains(part) {
                        let answer = answer.solved_text();
                        // One pass has one time, which goes to the first of its parts.
                        report(Record::Solved { part, ns: std::mem::take(&mut ns), answer });
                    }
                }
            }
            Err(failure) => report(failure),
        }
    }
    for name in input.unread_params() {
        report(Record::UnreadParam { name: name.to_owned() });
    }
}
