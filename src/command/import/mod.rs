//! Imports inputs, answers and optionally code from a repository or another tool's directory.
//!
//! [`search`] finds candidate inputs, [`decide`] chooses among them, and [`Import::run`] copies
//! them. `days.rs` imports the code.

mod candidates;
mod days;
mod decision;
mod journal;
mod trimming;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Result, ensure};
use tinsel::internal::{MAIN, Params, Parts};

use crate::base::files::{self, shown};
use crate::cargo::Profile;
use crate::examples::confirm_passed;
use crate::foreign_rust::{FoundDay, Repository};
use crate::process::{Codebase, LoadedDay, Prints, Timeout};
use crate::project::Project;
use crate::puzzle::calendar::Calendar;
use crate::run::results::{DayResult, Verdict};
use crate::run::{Inputs, MainInput, Plan, run_day};
use crate::store::{Store, StoredAnswers};
use candidates::search;
use decision::decide;
use trimming::TrimComparison;

pub use days::ImportedDays;
pub use decision::{ChosenInput, SkippedFile};
pub use journal::undo_unfinished;

/// Keeps a slow day from holding up the import. `check` allows more time.
const TIMEOUT: Duration = Duration::from_secs(10);

pub struct Import<'a> {
    pub repository: &'a Repository,
    pub project: &'a Project,
    pub store: &'a Store,
    pub calendar: Calendar,
    /// The `--year` argument, used for files whose year cannot be detected.
    pub given_year: Option<u16>,
    pub wants_days: bool,
    pub is_dry_run: bool,
    /// Set by Ctrl-C, so that days that haven't been built yet can be rolled back.
    pub is_interrupted: &'a AtomicBool,
}

/// What an import did, or would do in a dry run.
pub struct Report {
    pub inputs: Vec<(ChosenInput, InputOutcome)>,
    pub skips: Vec<SkippedFile>,
    /// An error message for each input that was skipped but may be wanted.
    pub errors: Vec<String>,
    /// The number of files whose names look like inputs.
    pub candidates: usize,
    pub days: Option<ImportedDays>,
}

pub enum InputOutcome {
    Done {
        input_is_new: bool,
        new_answers: usize,
        /// A message for each answer that was skipped because it contradicts the stored data.
        contradictions: Vec<String>,
    },
    /// A different input is already stored at this path, and was kept.
    Occupied(PathBuf),
}

impl Import<'_> {
    pub fn run(&self) -> Result<Report> {
        let candidates = search(self.repository);
        let decision = decide(&candidates, self.calendar, self.given_year);
        let mut days =
            if self.wants_days { Some(self.import_days(&decision.choices)?) } else { None };
        let day_count = days.as_ref().map_or(0, ImportedDays::count);
        ensure!(
            !candidates.is_empty() || day_count > 0,
            "{} contains no input in a known layout, such as input/2022/day2.txt{}",
            shown(&self.repository.root),
            if self.wants_days { ", and no day, such as src/day02.rs" } else { "" }
        );
        let mut inputs = Vec::new();
        for choice in decision.choices {
            let outcome = if self.is_dry_run {
                self.preview_input(&choice)?
            } else {
                self.import_input(&choice)?
            };
            inputs.push((choice, outcome));
        }
        if let Some(days) = &mut days {
            let built =
                days.copied.iter_mut().filter(|day| day.verification == Verification::Unproven);
            self.verify_days(built.collect(), &days.files)?;
        }
        let (skips, errors) = (decision.skips, decision.errors);
        Ok(Report { inputs, skips, errors, candidates: candidates.len(), days })
    }

    /// Stores the input and answers. Nothing that is already stored is replaced.
    fn import_input(&self, choice: &ChosenInput) -> Result<InputOutcome> {
        let id = choice.date.into();
        let path = self.store.input_path(&id);
        let _lock = self.store.lock_for_writing(&path)?;
        let input_is_new = files::write_new(&path, &choice.bytes)?;
        let mut outcome = InputOutcome::Occupied(path);
        if matches!(self.store.cached(&id), Ok(Some(stored)) if stored.key() == choice.hash) {
            self.store
                .answers(&id)
                .open(&choice.hash)?
                .update(|known| outcome = merge_answers(known, choice, input_is_new))?;
        }
        Ok(outcome)
    }

    fn preview_input(&self, choice: &ChosenInput) -> Result<InputOutcome> {
        let id = choice.date.into();
        Ok(match self.store.cached(&id) {
            Ok(None) => merge_answers(&mut StoredAnswers::default(), choice, true),
            Ok(Some(stored)) if stored.key() == choice.hash => {
                merge_answers(&mut self.store.known(&id, &stored)?, choice, false)
            }
            _ => InputOutcome::Occupied(self.store.input_path(&id)),
        })
    }

    fn ensure_not_interrupted(&self) -> Result<()> {
        ensure!(
            !self.is_interrupted.load(Relaxed),
            "the import was interrupted; run it again to continue"
        );
        Ok(())
    }

    fn verify_days(&self, days: Vec<&mut CopiedDay>, new_files: &[PathBuf]) -> Result<()> {
        let ids: Vec<_> = days.iter().map(|copied| copied.day.id.clone()).collect();
        let mut project = self.project.clone();
        project.is_foreign = true;
        let codebase = Codebase::Project(project, self.calendar);
        let loaded = codebase.load(&ids, Profile::Checked)?;
        let mut rewritten = Vec::new();
        for copied in days {
            self.ensure_not_interrupted()?;
            let day = match &loaded[&copied.day.id] {
                Ok(day) => day,
                Err(failure) => {
                    copied.verification = Verification::Broken(failure.message.clone());
                    continue;
                }
            };
            let result = self.run_with_known_answers(&codebase, day)?;
            copied.verification = Verification::from_result(&result);
            if !copied.day.is_traced()
                && let Some(comparison) = TrimComparison::run(self.store, day, &result)?
            {
                if copied.day.assumes_final_newline() && comparison.disproves_final_newline() {
                    self.drop_final_newline(&mut copied.day, new_files)?;
                    rewritten.push(copied);
                } else if !copied.verification.has_failed()
                    && let Some(doubt) = comparison.doubt()
                {
                    copied.verification = Verification::InDoubt(doubt);
                }
            }
        }
        if rewritten.is_empty() { Ok(()) } else { self.verify_days(rewritten, new_files) }
    }

    fn drop_final_newline(&self, day: &mut FoundDay, new_files: &[PathBuf]) -> Result<()> {
        day.drop_final_newline();
        let stem = Path::new("days").join(day.id.group()).join(day.id.stem());
        for file in new_files.iter().filter(|file| file.with_extension("").starts_with(&stem)) {
            let path = self.project.root.join(file);
            if file.extension() == Some("rs".as_ref())
                && let Some(code) = files::read_text(&path)?
            {
                files::write(&path, FoundDay::without_final_newline(&code))?;
            }
        }
        Ok(())
    }

    fn run_with_known_answers(&self, codebase: &Codebase, day: &LoadedDay) -> Result<DayResult> {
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
    pub fn has_problems(&self) -> bool {
        !self.errors.is_empty() || self.days.as_ref().is_some_and(ImportedDays::has_failed)
    }
}

/// Adds the answers in `choice` that are new and don't contradict `known`.
fn merge_answers(
    known: &mut StoredAnswers,
    choice: &ChosenInput,
    input_is_new: bool,
) -> InputOutcome {
    let mut new_answers = 0;
    let mut contradictions = Vec::new();
    for (&part, answer) in &choice.answers {
        if let Some(reason) = known.part(part).contradicts(answer) {
            contradictions
                .push(format!("part {part}: {answer} was not imported, because {reason}"));
        } else if known.part(part).answer.is_none() {
            known.accept(part, answer);
            new_answers += 1;
        }
    }
    InputOutcome::Done { input_is_new, new_answers, contradictions }
}

pub struct CopiedDay {
    pub day: FoundDay,
    pub verification: Verification,
}

/// The result of building and running an imported day.
#[derive(Clone, PartialEq)]
pub enum Verification {
    /// A dry run builds nothing.
    NotBuilt,
    /// Holds the first compiler error.
    Broken(String),
    /// The day builds, but no example or known answer has confirmed it.
    Unproven,
    PassesAnExample,
    GivesAKnownAnswer,
    /// An example or a part failed, which may not be the day's fault, or an answer depends on
    /// trimming that tinsel could not see.
    InDoubt(String),
    Wrong(String),
}

impl Verification {
    fn from_result(result: &DayResult) -> Self {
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
