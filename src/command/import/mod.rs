//! Brings in what other tools have saved: inputs and answers, and on request the days' code.
//!
//! [`search`] finds the candidates for inputs, [`decide`] chooses among them, and
//! [`Store::import`] copies. `days.rs` moves the days in.

mod candidates;
mod days;
mod decision;
mod journal;

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Result, ensure};
use tinsel::internal::{MAIN, Params, Parts};

use crate::base::files;
use crate::base::files::shown;
use crate::cargo::Profile;
use crate::examples::confirm_passed;
use crate::foreign_rust::{FoundDay, Repository};
use crate::process::{Codebase, LoadedDay, Prints, Timeout};
use crate::project::Project;
use crate::puzzle::calendar::Calendar;
use crate::run::results::{DayResult, Verdict};
use crate::run::{Inputs, MainInput, Plan, run_day};
use crate::store::{Knowledge, Store};
use candidates::search;
use decision::decide;

pub use days::MovedDays;
pub use decision::{Choice, Skip};
pub use journal::undo_unfinished;

/// A slow day must not hold up the import. `check` waits longer.
const TIMEOUT: Duration = Duration::from_secs(10);

pub struct Import<'a> {
    pub repository: &'a Repository,
    pub project: &'a Project,
    pub store: &'a Store,
    pub calendar: Calendar,
    /// The year of the files whose path gives none.
    pub given_year: Option<u16>,
    pub wants_days: bool,
    pub is_dry_run: bool,
    /// Ctrl-C sets this, so that days which are not tried out yet can be taken back.
    pub is_interrupted: &'a AtomicBool,
}

/// What an import has done, or would do.
pub struct Report {
    pub inputs: Vec<(Choice, Imported)>,
    pub skips: Vec<Skip>,
    /// A sentence for each input that was left though it may be wanted.
    pub doubts: Vec<String>,
    /// How many files were named as inputs.
    pub candidates: usize,
    pub days: Option<MovedDays>,
}

pub enum Imported {
    Done {
        input_is_new: bool,
        new_answers: usize,
        /// A sentence for each answer that was left out because it contradicts what is stored.
        contradictions: Vec<String>,
    },
    /// The day has another input here, at this path, which was kept.
    Occupied(PathBuf),
}

impl Import<'_> {
    pub fn run(&self) -> Result<Report> {
        let candidates = search(self.repository);
        let decision = decide(&candidates, self.calendar, self.given_year);
        let mut days =
            if self.wants_days { Some(self.move_days(&decision.choices)?) } else { None };
        let day_count = days.as_ref().map_or(0, MovedDays::count);
        ensure!(
            !candidates.is_empty() || day_count > 0,
            "{} holds no input in a known layout, such as input/2022/day2.txt{}",
            shown(&self.repository.top),
            if self.wants_days { ", and no day, such as src/day02.rs" } else { "" }
        );
        let mut inputs = Vec::new();
        for choice in decision.choices {
            let imported = if self.is_dry_run {
                self.store.foresee(&choice)?
            } else {
                self.store.import(&choice)?
            };
            inputs.push((choice, imported));
        }
        if let Some(days) = &mut days {
            self.try_out(&mut days.copied)?;
        }
        let (skips, doubts) = (decision.skips, decision.doubts);
        Ok(Report { inputs, skips, doubts, candidates: candidates.len(), days })
    }

    fn ensure_not_interrupted(&self) -> Result<()> {
        ensure!(
            !self.is_interrupted.load(Relaxed),
            "the import was stopped; run it again to go on"
        );
        Ok(())
    }

    fn try_out(&self, days: &mut [Copied]) -> Result<()> {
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

impl Report {
    pub fn has_left_anything(&self) -> bool {
        !self.doubts.is_empty() || self.days.as_ref().is_some_and(MovedDays::has_failed)
    }
}

impl Store {
    /// Copies what is not here yet.
    fn import(&self, choice: &Choice) -> Result<Imported> {
        let id = choice.date.into();
        let path = self.input_path(&id);
        let _lock = self.claim(&path)?;
        let input_is_new = files::write_new(&path, &choice.bytes)?;
        let mut imported = Imported::Occupied(path);
        if matches!(self.cached(&id), Ok(Some(kept)) if kept.key() == choice.key) {
            let book = self.answers(&id);
            book.open(&choice.key)?
                .update(|known| imported = learn(known, choice, input_is_new))?;
        }
        Ok(imported)
    }

    /// What [`Self::import`] would give.
    fn foresee(&self, choice: &Choice) -> Result<Imported> {
        let id = choice.date.into();
        Ok(match self.cached(&id) {
            Ok(None) => learn(&mut Knowledge::default(), choice, true),
            Ok(Some(kept)) if kept.key() == choice.key => {
                learn(&mut self.known(&id, &kept)?, choice, false)
            }
            _ => Imported::Occupied(self.input_path(&id)),
        })
    }
}

/// Adds the answers of `choice` that are new and contradict nothing.
fn learn(known: &mut Knowledge, choice: &Choice, input_is_new: bool) -> Imported {
    let mut new_answers = 0;
    let mut contradictions = Vec::new();
    for (&part, answer) in &choice.answers {
        if let Some(reason) = known.part(part).contradicts(answer) {
            contradictions.push(format!("part {part}: {answer} was left out, as {reason}"));
        } else if known.part(part).answer.is_none() {
            known.accept(part, answer);
            new_answers += 1;
        }
    }
    Imported::Done { input_is_new, new_answers, contradictions }
}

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
