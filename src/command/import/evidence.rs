//! Runs each moved day on what has a known answer, to see whether that bears it out.

use std::time::Duration;

use anyhow::Result;
use tinsel::internal::{MAIN, Params, Parts};

use super::Import;
use crate::cargo::Profile;
use crate::examples::confirm_passed;
use crate::foreign_rust::FoundDay;
use crate::process::{Codebase, LoadedDay, Prints, Timeout};
use crate::run::results::{DayResult, Verdict};
use crate::run::{Inputs, MainInput, Plan, run_day};

/// A slow day must not hold up the import. `check` waits longer.
const TIMEOUT: Duration = Duration::from_secs(10);

pub struct Copied {
    pub day: FoundDay,
    pub proof: Proof,
}

/// What is known of a day that was copied.
#[derive(Clone, PartialEq)]
pub enum Proof {
    /// A dry run builds nothing.
    NotBuilt,
    /// It holds the compiler's first error.
    Broken(String),
    Unproven,
    PassesAnExample,
    GivesAKnownAnswer,
    /// An example disagrees or a part fails, which may be no fault of the day's.
    InDoubt(String),
    /// It gives another answer than the known one.
    Wrong(String),
}

impl Import<'_> {
    pub(super) fn try_out(&self, days: &mut [Copied]) -> Result<()> {
        let mut days: Vec<_> = days.iter_mut().filter(|it| it.proof == Proof::Unproven).collect();
        let ids: Vec<_> = days.iter().map(|copied| copied.day.id.clone()).collect();
        let mut project = self.project.clone();
        project.is_foreign = true;
        let codebase = Codebase::Project(project, self.calendar);
        let loaded = codebase.load(&ids, Profile::Checked)?;
        for Copied { day, proof } in &mut days {
            self.ensure_not_interrupted()?;
            *proof = match &loaded[&day.id] {
                Ok(day) => Proof::after(&self.run_on_known(&codebase, day)?),
                Err(failure) => Proof::Broken(failure.message.clone()),
            };
        }
        Ok(())
    }

    fn run_on_known(&self, codebase: &Codebase, day: &LoadedDay) -> Result<DayResult> {
        let plan = Plan {
            solution: Some(MAIN.to_owned()),
            part: None,
            timeout: Timeout { given: None, usual: Some(TIMEOUT) },
            params: Params::new(),
            prints: Prints::Hide,
        };
        let input = self.store.cached(&day.id).unwrap_or(None);
        let mut main = MainInput::None;
        if let Some(input) = &input
            && let Ok(known) = self.store.known(&day.id, input)
            && Parts::Both.iter().any(|part| known.part(part).answer.is_some())
        {
            main = MainInput::Found { input, known: Ok(known) };
        }
        let (examples, account) = (codebase.examples(&day.id), self.store.account.clone());
        let result = run_day(day, &plan, Inputs { examples, main, account }, &mut |_| ())?;
        if !result.passed_proposals.is_empty() {
            let file = self.project.root.join(day.id.examples_path());
            confirm_passed(&file, &result.passed_proposals)?;
        }
        Ok(result)
    }
}

impl Proof {
    fn after(result: &DayResult) -> Self {
        for solved in &result.parts {
            if let (Verdict::Wrong(reason), Some(answer)) =
                (&solved.verdict, solved.outcome.answer())
            {
                return Self::Wrong(format!("part {} gives {answer}: {reason}", solved.part));
            }
            if let Some(failure) = solved.outcome.failure() {
                return Self::InDoubt(format!("part {} fails: {}", solved.part, failure.message));
            }
        }
        if result.parts.iter().any(|solved| solved.verdict == Verdict::Right) {
            Self::GivesAKnownAnswer
        } else if let Some(example) = result.first_mismatch() {
            Self::InDoubt(example.mismatch())
        } else if result.examples.iter().any(|example| example.result.verdict == Verdict::Right) {
            Self::PassesAnExample
        } else {
            Self::Unproven
        }
    }

    pub fn has_failed(&self) -> bool {
        matches!(self, Self::Broken(_) | Self::Wrong(_))
    }
}
