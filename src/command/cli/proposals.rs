//! Confirms or drops a day's proposed examples based on the results of a run.

use tinsel::Part;

use crate::base::terminal;
use crate::examples;
use crate::process::Codebase;
use crate::run::results::DayResult;

/// Drops the proposed values for `part` that `main` missed. The site must have accepted its answer.
pub fn drop_missed(codebase: &Codebase, result: &DayResult, part: Part) {
    let Ok(file) = codebase.examples_file(&result.id) else { return };
    for missed in result.missed_proposals.iter().filter(|missed| missed.part == part) {
        match examples::remove_wrong_proposal(&file, missed) {
            Ok(true) => terminal::note(format!(
                "dropped the proposed value {} of example {}: your accepted solution of \
                 part {part} gives a different answer",
                missed.example.expected(part).unwrap_or_default(),
                missed.number
            )),
            Ok(false) => {}
            Err(error) => terminal::warn(error.context("cannot drop a proposed example")),
        }
    }
}

/// Confirms the proposed values that passed, and drops those that the run disproved.
pub fn confirm_or_drop(codebase: &Codebase, result: &DayResult) {
    for &part in &result.accepted_parts {
        drop_missed(codebase, result, part);
    }
    if !result.passed_proposals.is_empty()
        && let Ok(file) = codebase.examples_file(&result.id)
        && let Err(error) = examples::confirm_passed(&file, &result.passed_proposals)
    {
        terminal::warn(error.context("cannot mark a proposed example as confirmed"));
    }
}
