//! Runs a day on every stored input, and records its answers if asked to.

use anyhow::Result;
use tinsel::internal::{MAIN, Parts};

use super::results::DayResult;
use super::{Inputs, MainInput, Memo, Plan, run_day};
use crate::base::terminal::{self, Line};
use crate::process::{Codebase, Job, LoadedDay, Reference, Solver};
use crate::puzzle::PuzzleId;
use crate::store::{Knowledge, PuzzleInput, Store};

#[derive(Clone, Copy, PartialEq)]
pub enum Recording {
    Off,
    /// An answer is stored where none is known.
    WhereUnknown,
    /// An answer also replaces a recorded one, but never one that the site has accepted.
    Replacing,
}

pub struct Check<'a> {
    pub codebase: &'a Codebase,
    pub store: &'a Store,
    pub plan: &'a Plan,
    pub recording: Recording,
}

/// One account's input, which may be unreadable.
struct AccountsInput {
    store: Store,
    input: Result<PuzzleInput>,
}

impl Check<'_> {
    /// Gives one result for each input. The examples run with the first.
    ///
    /// `others` are other people's solutions and programs, which get each input too.
    pub fn day(&self, day: &LoadedDay, others: &[Solver]) -> Result<Vec<DayResult>> {
        let mut results: Vec<DayResult> = Vec::new();
        for stored in self.inputs(&day.id) {
            let result = self.on_input(day, others, stored, results.first())?;
            results.push(result);
        }
        if let Some(first) = results.first_mut() {
            first.problems.extend(day.mistake_in_slow());
            terminal::print(Vec::from_iter(day.note_on_slow().map(Line::Note)));
        }
        if self.recording != Recording::Off && results.iter().any(DayResult::has_failed) {
            terminal::note(format!(
                "{}: answers are recorded only where nothing fails, and replaced only with --day",
                day.id
            ));
        }
        for result in &results {
            warn_of_lost_answers(result);
        }
        if results.is_empty() {
            results.push(self.without_input(day)?);
        }
        Ok(results)
    }

    /// Every account's cached input, or only the named account's. Where there is none, the sample.
    fn inputs(&self, id: &PuzzleId) -> Vec<AccountsInput> {
        let mut stores = self.store.accounts_with(id);
        if self.store.account.name().is_some() {
            stores.retain(|store| store.account == self.store.account);
        }
        let mut inputs = Vec::new();
        if stores.is_empty()
            && let Some(input) = self.codebase.sample(id).transpose()
        {
            inputs.push(AccountsInput { store: self.store.clone(), input });
        }
        for store in stores {
            if let Some(input) = store.cached(id).transpose() {
                inputs.push(AccountsInput { store, input });
            }
        }
        inputs
    }

    /// `first` is the result that holds the examples, if they have run already.
    fn on_input(
        &self,
        day: &LoadedDay,
        others: &[Solver],
        stored: AccountsInput,
        first: Option<&DayResult>,
    ) -> Result<DayResult> {
        let AccountsInput { store, input } = stored;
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

        let may_record =
            self.recording != Recording::Off && !first.is_some_and(DayResult::is_suspect);
        let mut known = store.known(&day.id, &input);
        if may_record && self.recording == Recording::Replacing {
            // An answer that is about to be replaced judges nothing.
            known = known.map(Knowledge::vouched_for);
        }
        let mut result = run_on(MainInput::Found { input: &input, known })?;
        Memo { day, input: &input }.keep(&result);
        if !others.is_empty() {
            // A damaged file of answers has failed the day already.
            let known = store.known(&day.id, &input).unwrap_or_default();
            let Plan { params, timeout, prints, .. } = self.plan;
            let (parts, timeout) = (day.parts, timeout.for_day(day));
            let reference = Reference { known: known.answers(), main: result.answers() };
            // Each input has a copy, which finds out anew whether a program reads it.
            let copies = others.to_vec();
            for mut other in copies {
                let job = Job { parts, text: &input.text, params, timeout, prints: *prints };
                let solved = other.solve_or_fall_back(job, &reference)?;
                result.add(&other.name, &solved, &known);
            }
            result.note_disagreements();
        }
        if may_record
            && !result.has_failed()
            && let Err(error) = record(&store, &input, &mut result)
        {
            result.problems.push(format!("{error:#}"));
        }
        Ok(result)
    }

    fn without_input(&self, day: &LoadedDay) -> Result<DayResult> {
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

/// Stores a result's answers as the known ones, and judges it again by those.
fn record(store: &Store, input: &PuzzleInput, result: &mut DayResult) -> Result<()> {
    let id = &result.id;
    let Some(book) = store.answers_to(id, input.source) else { return Ok(()) };
    let key = input.key();
    let book = book.open(&key)?;
    let before = book.read()?;
    let after = book.update(|known| {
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

fn warn_of_lost_answers(result: &DayResult) {
    for solved in &result.parts {
        if solved.solution == MAIN && solved.outcome.is_unsolved() && solved.expected.is_some() {
            let (id, part) = (&result.id, solved.part);
            terminal::warn(format!("{id}: part {part} has a known answer, and is unsolved"));
        }
    }
}
