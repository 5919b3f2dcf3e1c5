//! Brings in what other tools have saved: inputs and answers, and on request the days' code.
//!
//! [`search`] finds the candidates for inputs, [`decide`] chooses among them, and
//! [`Store::import`] copies. `repository/` plans the move of the days.

mod candidates;
mod decision;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::base::files::{self, shown};
use crate::project::{Adoption, Project};
use crate::puzzle::PuzzleId;
use crate::puzzle::calendar::Calendar;
use crate::repository::{Planner, Refusal, Repository};
use crate::store::{Knowledge, Store};
use candidates::search;
use decision::decide;
pub use decision::{Choice, Skip};

pub struct Import<'a> {
    pub repository: &'a Repository,
    pub project: &'a Project,
    pub store: &'a Store,
    pub calendar: Calendar,
    /// The year of the files whose path gives none.
    pub given_year: Option<u16>,
    pub wants_days: bool,
    pub is_dry_run: bool,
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

pub struct MovedDays {
    /// Each day with the file that it comes from.
    pub moved: Vec<(PuzzleId, PathBuf)>,
    /// The days that the project has code for already.
    pub kept: Vec<(PuzzleId, PathBuf)>,
    pub refused: Vec<Refusal>,
    pub adoption: Adoption,
}

impl Import<'_> {
    pub fn run(&self) -> Result<Report> {
        let candidates = search(self.repository);
        let mut days = if self.wants_days { Some(self.plan_days()?) } else { None };
        let day_count = days.as_ref().map_or(0, MovedDays::count);
        ensure!(
            !candidates.is_empty() || day_count > 0,
            "{} holds no input in a known layout, such as input/2022/day2.txt{}",
            shown(&self.repository.top),
            if self.wants_days { ", and no day, such as src/day02.rs" } else { "" }
        );
        if let Some(days) = &days
            && !self.is_dry_run
        {
            self.project.adopt(&days.adoption)?;
        }

        let decision = decide(&candidates, self.calendar, self.given_year);
        if let Some(days) = &mut days {
            days.note_line_ends(&decision.choices);
        }
        let mut inputs = Vec::new();
        for choice in decision.choices {
            let imported = if self.is_dry_run {
                self.store.foresee(&choice)?
            } else {
                self.store.import(&choice)?
            };
            inputs.push((choice, imported));
        }
        let (skips, doubts) = (decision.skips, decision.doubts);
        Ok(Report { inputs, skips, doubts, candidates: candidates.len(), days })
    }

    fn plan_days(&self) -> Result<MovedDays> {
        let days = self.repository.days(self.calendar, self.given_year);
        let written = self.project.written();
        let mut planner = Planner::new(self.repository, &days, &self.project.root)?;
        let mut kept = Vec::new();
        let mut refused = Vec::new();
        for refusal in &days.refused {
            match &refusal.id {
                Some(id) if written.contains(id) => kept.push((id.clone(), refusal.path.clone())),
                _ => refused.push(refusal.clone()),
            }
        }
        for day in days.found.values() {
            if written.contains(&day.id) {
                kept.push((day.id.clone(), day.path.clone()));
            } else {
                refused.extend(planner.add(day).err());
            }
        }
        refused.sort_by_key(|refusal| refusal.id.clone());
        let mut plan = planner.finish();
        let adoption = self.project.adoption_of(&plan)?;
        plan.days.retain(|id, _| !written.contains(id));
        Ok(MovedDays { moved: plan.days.into_iter().collect(), kept, refused, adoption })
    }
}

impl MovedDays {
    /// Code that relies on its own input's line ends would be wrong without a word.
    fn note_line_ends(&mut self, inputs: &[Choice]) {
        let (mut with_crlf, mut without_newline) = (Vec::new(), Vec::new());
        for (id, _) in &self.moved {
            let stem = Path::new("days").join(id.group()).join(id.stem());
            let mut files = self.adoption.new_files.iter().collect::<Vec<_>>();
            files.retain(|(path, _)| path.with_extension("").starts_with(&stem));
            let mentions = |text: &str| {
                files.iter().any(|(_, code)| String::from_utf8_lossy(code).contains(text))
            };
            if mentions(r#"split("\r\n"#) || mentions(r#"split_once("\r\n"#) {
                with_crlf.push(id.to_string());
            }
            let input = inputs.iter().find(|input| Some(input.date) == id.date());
            if mentions("text_with_newline") && input.is_some_and(|it| !it.bytes.ends_with(b"\n")) {
                without_newline.push(id.to_string());
            }
        }
        self.note_days(&with_crlf, "split at \\r\\n, and under tinsel every line ends in \\n");
        self.note_days(
            &without_newline,
            "had an input with no final newline. If one fails, change its `text_with_newline()` \
             to `text()`",
        );
    }

    fn note_days(&mut self, days: &[String], news: &str) {
        if !days.is_empty() {
            self.adoption.notes.push(format!("these days {news}: {}", days.join(", ")));
        }
    }

    fn count(&self) -> usize {
        self.moved.len() + self.kept.len() + self.refused.len()
    }
}

impl Report {
    pub fn has_left_anything(&self) -> bool {
        !self.doubts.is_empty() || self.days.as_ref().is_some_and(|days| !days.refused.is_empty())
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
