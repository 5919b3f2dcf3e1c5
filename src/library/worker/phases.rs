//! Runs a solution once and reports each phase: parsing, part 1 and part 2.

use std::io::Write;

use super::panics::catch_failure;
use super::solutions::RunnableSolution;
use super::timing::{measure_ns, warm_up};
use crate::day::{Input, Parts, UNSET_PARAMS};
use crate::protocol::Record;

/// Reports each phase as it finishes, so a crash can be attributed to the next phase.
pub fn solve(
    runnable: RunnableSolution,
    input: Input,
    parts: Parts,
    report: &mut dyn FnMut(Record),
) {
    // Flush the solution's prints before sending the phase's record.
    let mut report = |record| {
        let _ = std::io::stdout().flush();
        report(record);
    };
    let mut answers = Vec::with_capacity(2);
    runnable.parsed.reset(1);
    let unset_params = UNSET_PARAMS.get_or_init(Default::default);
    warm_up(input);

    if runnable.needs_parse() {
        match catch_failure(&mut || measure_ns(|| runnable.parsed.parse(input, 1))) {
            Ok(ns) => report(Record::Parsed { ns }),
            Err(failure) => {
                report(failure);
                return;
            }
        }
    }
    for &(solves, step) in &runnable.steps {
        answers.clear();
        match catch_failure(&mut || measure_ns(|| runnable.call(step, input, 1, &mut answers))) {
            Ok(mut ns) => {
                for (part, answer) in solves.iter().zip(&answers) {
                    if parts.contains(part) {
                        report(Record::Solved { part, ns, answer: answer.solved_text() });
                        // A one-pass solution's time counts towards its first part.
                        ns = 0;
                    }
                }
            }
            Err(failure) => report(failure),
        }
    }
    for name in input.unread_params() {
        report(Record::UnreadParam { name: name.to_owned() });
    }
    for name in unset_params.lock().map(|names| names.clone()).unwrap_or_default() {
        report(Record::UnsetParam { name });
    }
}
