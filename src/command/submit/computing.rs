//! Gets the answer that today's code gives.

use anyhow::Result;
use tinsel::internal::{MAIN, Params};

use super::doubts::Question;
use crate::base::terminal;
use crate::cargo::Profile;
use crate::process::{Prints, Timeout};
use crate::run::results::DayResult;
use crate::run::{Inputs, MainInput, Memo, Plan, proposals, run_day};
use crate::store::Store;

/// Runs the examples, and then the input unless the very same program has answered that before.
pub fn compute(
    question: &Question,
    solution: &str,
    store: &Store,
    prints: Prints,
    show: &mut dyn FnMut(&DayResult),
) -> Result<DayResult> {
    let Question { codebase, id, part, input } = question;
    let day = codebase.load_one(id, Profile::Checked)?;
    let plan = Plan {
        solution: Some(solution.to_owned()),
        part: Some(*part),
        timeout: Timeout { given: None, usual: None },
        params: Params::new(),
        prints,
    };
    let memo = Memo { day: &day, input };
    let recalled = if solution == MAIN { memo.recall(*part) } else { None };
    let main = match recalled {
        Some(_) => MainInput::None,
        None => MainInput::Found { input, known: store.known(id, input) },
    };
    let inputs = Inputs { examples: codebase.examples(id), main, account: store.account.clone() };
    let mut result = run_day(&day, &plan, inputs, show)?;
    if let Some(outcome) = recalled {
        terminal::note(format!(
            "part {part} was not computed again: its build and input are as in an earlier run"
        ));
        result.add_recalled(*part, outcome, input);
    } else {
        memo.keep(&result);
    }
    proposals::settle(codebase, &result);
    Ok(result)
}
