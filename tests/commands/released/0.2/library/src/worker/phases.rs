//! One run of a solution, phase by phase.

use std::io::Write;

use super::panics::contain;
use super::solutions::Runnable;
use super::timing::{clocked, warm_up};
use crate::day::{Input, Parts, UNSET_PARAMS};
use crate::protocol::Record;

/// Reports each phase as it ends, so that a crash can be pinned on the next phase.
pub fn solve(runnable: Runnable, input: Input, parts: Parts, report: &mut dyn FnMut(Record)) {
    // What a solution has printed must be out before the record of its phase.
    let mut report = |record| {
        let _ = std::io::stdout().flush();
        report(record);
    };
    let mut answers = Vec::with_capacity(2);
    runnable.parsed.reset(1);
    let unset_params = UNSET_PARAMS.get_or_init(Default::default);
    warm_up(input);

    if runnable.needs_parse() {
        match contain(&mut || clocked(|| runnable.parsed.parse(input, 1))) {
            Ok(ns) => report(Record::Parsed { ns }),
            Err(failure) => {
                report(failure);
                return;
            }
        }
    }
    for &(solves, step) in &runnable.steps {
        answers.clear();
        match contain(&mut || clocked(|| runnable.call(step, input, 1, &mut answers))) {
            Ok(mut ns) => {
                for (part, answer) in solves.iter().zip(&answers) {
                    if parts.contains(part) {
                        report(Record::Solved { part, ns, answer: answer.solved_text() });
                        // One pass has one time, which goes to the first of its parts.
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
