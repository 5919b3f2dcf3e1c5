//! Runs a day on every stored input, and optionally records its answers.

use anyhow::Result;
use tinsel::internal::{MAIN, Parts};

use super::results::DayResult;
use super::{AnswerCache, Inputs, MainInput, Plan, run_day};
use crate::base::terminal;
use crate::process::{Codebase, Job, LoadedDay, Reference, Solver};
use crate::puzzle::PuzzleId;
use crate::store::{PuzzleInput, Store, StoredAnswers};

#[derive(Clone, Copy, PartialEq)]
pub enum Recording {
    Off,
    /// Record an answer only if none is known.
    IfUnknown,
    /// Also replace recorded answers, but never one that the site has accepted.
    Overwrite,
}

pub struct Check<'a> {
    pub codebase: &'a Codebase,
    pub store: &'a Store,
    pub plan: &'a Plan,
    pub recording: Recording,
}

struct AccountInput {
    store: Store,
    input: Result<PuzzleInput>,
}

impl Check<'_> {
    /// Returns one result per input. The examples run with the first input only.
    ///
    /// `others` are opponents' solutions and programs, which also run on each input.
    pub fn day(&self, day: &LoadedDay, others: &[Solver]) -> Result<Vec<DayResult>> {
        let mut results: Vec<DayResult> = Vec::new();
        for stored in self.inputs(&day.id) {
            let result = self.check_input(day, others, stored, results.first())?;
            results.push(result);
        }
        if let Some(first) = results.first_mut() {
            first.problems.extend(day.slow_setting_error());
            if let Some(note) = day.skipped_rivals_note() {
                terminal::note(note);
            }
        }
        if self.recording != Recording::Off && results.iter().any(DayResult::has_failed) {
            let mut note = format!("{}: answers are recorded only if nothing fails", day.id);
            if self.recording == Recording::IfUnknown {
                note += "; to replace old ones, add --day";
            }
            terminal::note(note);
        }
        for result in &results {
            warn_if_now_unsolved(result);
        }
        if results.is_empty() {
            results.push(self.check_examples_only(day)?);
        }
        Ok(results)
    }

    /// Returns every account's cached input, or only that of `--account`, or else the sample.
    fn inputs(&self, id: &PuzzleId) -> Vec<AccountInput> {
        let mut stores = self.store.accounts_with(id);
        if self.store.account.name().is_some() {
            stores.retain(|store| store.account == self.store.account);
        }
        let mut inputs = Vec::new();
        if stores.is_empty()
            && let Some(input) = self.codebase.sample(id).transpose()
        {
            inputs.push(AccountInput { store: self.store.clone(), input });
        }
        for store in stores {
            if let Some(input) = store.cached(id).transpose() {
                inputs.push(AccountInput { store, input });
            }
        }
        inputs
    }

    /// `first` is the first input's result, which includes the examples.
    fn check_input(
        &self,
        day: &LoadedDay,
        others: &[Solver],
        stored: AccountInput,
        first: Option<&DayResult>,
    ) -> Result<DayResult> {
        let AccountInput { store, input } = stored;
        let examples =
            if first.is_none() { self.codebase.examples(&day.id) } else { Ok(Vec::new()) };
        let run_on = |main| {
            let inputs = Inputs { examples, main, account: store.account.clone() };
            run_day(day, self.plan, inputs, &mut |_| ())
        };
        let input = match input {
            Ok(input) => input,
            Err(reason) => return run_on(MainInput::Missing(reason)),
        };

        let may_record = self.recording != Recording::Off
            && !first.is_some_and(DayResult::has_problem_or_failed_example);
        let mut known = store.known(&day.id, &input);
        if may_record && self.recording == Recording::Overwrite {
            // Don't check against answers that are about to be replaced.
            known = known.map(StoredAnswers::accepted_only);
        }
        let mut result = run_on(MainInput::Found { input: &input, known })?;
        AnswerCache { day, input: &input }.update(&result);
        if !others.is_empty() {
            // An invalid answers file has already been reported.
            let known = store.known(&day.id, &input).unwrap_or_default();
            let Plan { params, timeout, prints, .. } = self.plan;
            let (parts, timeout) = (day.parts, timeout.for_day(day));
            let reference = Reference { known: known.answers(), main: result.answers() };
            // Clone the solvers, so that each input detects afresh whether a program reads it.
            let copies = others.to_vec();
            for mut other in copies {
                let job = Job { parts, text: &input.text, params, timeout, prints: *prints };
                let solved = other.solve_for_verdict(job, &reference)?;
                result.add(&other.name, &solved, &known);
            }
            result.report_disagreements();
        }
        if may_record
            && !result.has_failed()
            && let Err(error) = record(&store, &input, &mut result)
        {
            result.problems.push(format!("{error:#}"));
        }
        Ok(result)
    }

    fn check_examples_only(&self, day: &LoadedDay) -> Result<DayResult> {
        let id = &day.id;
        if self.store.answers(id).exists() {
            terminal::note(format!(
                "{id}: its input is missing, so its known answers were not checked"
            ));
        }
        let examples = self.codebase.examples(id);
        let inputs = Inputs { examples, main: MainInput::None, account: Default::default() };
        run_day(day, self.plan, inputs, &mut |_| ())
    }
}

/// Records the answers in `result` as known, then updates its verdicts.
fn record(store: &Store, input: &PuzzleInput, result: &mut DayResult) -> Result<()> {
    let id = &result.id;
    let Some(answers) = store.answers_file_for(id, input.source) else { return Ok(()) };
    let key = input.key();
    let answers = answers.open(&key)?;
    let before = answers.read()?;
    let after = answers.update(|known| {
        for solved in &result.parts {
            let part = solved.part;
            match solved.outcome.answer() {
                Some(answer) if answer.trim().is_empty() => {
                    terminal::note(format!("{id}, part {part}: an empty answer is not recorded"));
                }
                Some(answer) => known.record(part, answer),
                None => {}
            }
        }
    })?;

    for part in Parts::Both.iter() {
        match (&before.part(part).answer, &after.part(part).answer) {
            (None, Some(new)) => terminal::note(format!("{id}, part {part}: recorded {new}")),
            (Some(old), Some(new)) if old != new => {
                terminal::note(format!("{id}, part {part}: recorded {new} in place of {old}"));
            }
            _ => {}
        }
    }
    for solved in &mut result.parts {
        solved.judge(after.part(solved.part));
    }
    Ok(())
}

fn warn_if_now_unsolved(result: &DayResult) {
    for solved in &result.parts {
        if solved.solution == MAIN && solved.outcome.is_unsolved() && solved.expected.is_some() {
            let (id, part) = (&result.id, solved.part);
            terminal::warn(format!("{id}: part {part} has a known answer, but is now unsolved"));
        }
    }
}
