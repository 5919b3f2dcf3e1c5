//! Copies days into the project and builds them, rolling back any that break other days.

use std::path::PathBuf;

use anyhow::{Result, anyhow};

use super::journal::Journal;
use super::{ChosenInput, CopiedDay, Import, Verification};
use crate::build::{Broken, build};
use crate::cargo::Profile;
use crate::foreign_rust::{FoundDay, FoundDays, Planner, ProjectChanges, SkippedDay};
use crate::puzzle::PuzzleId;

#[derive(Default)]
pub struct ImportedDays {
    /// The days that were copied, whether they build or not.
    pub copied: Vec<CopiedDay>,
    /// The days that the project already has.
    pub already_present: Vec<(PuzzleId, PathBuf)>,
    pub skipped: Vec<SkippedDay>,
    /// The new files, as project-relative paths.
    pub files: Vec<PathBuf>,
    /// Each new crate, with the first day that needs it.
    pub dependencies: Vec<(String, PuzzleId)>,
    pub notes: Vec<String>,
}

struct DayImporter<'a> {
    import: &'a Import<'a>,
    days: &'a FoundDays,
    /// The project's days that build, and must still build afterwards.
    working: Vec<PuzzleId>,
    result: ImportedDays,
}

impl Import<'_> {
    pub(super) fn import_days(&self, inputs: &[ChosenInput]) -> Result<ImportedDays> {
        let mut days = self.repository.days(self.calendar, self.given_year);
        // Skip days whose original caller does more than read, parse and print, because the
        // generated call could give a different answer.
        for (id, day) in days.found.extract_if(.., |_, day| day.doubt().is_some()) {
            let reason = day.doubt().unwrap_or_default().to_owned();
            days.skipped.push(SkippedDay { id: Some(id), path: day.path, reason });
        }
        // If the author's input has no final newline, their code may not expect one.
        for input in inputs.iter().filter(|input| !input.bytes.ends_with(b"\n")) {
            if let Some(day) = days.found.get_mut(&input.date.into()) {
                day.drop_final_newline();
            }
        }
        let existing = self.project.written();
        let mut result = ImportedDays::default();
        for skipped in &days.skipped {
            match &skipped.id {
                Some(id) if existing.contains(id) => {
                    result.already_present.push((id.clone(), skipped.path.clone()))
                }
                _ => result.skipped.push(skipped.clone()),
            }
        }
        let (already_present, new): (Vec<_>, Vec<_>) =
            days.found.values().partition(|day| existing.contains(&day.id));
        result
            .already_present
            .extend(already_present.iter().map(|day| (day.id.clone(), day.path.clone())));

        let mut importer = DayImporter { import: self, days: &days, working: Vec::new(), result };
        if !new.is_empty() && !self.is_dry_run {
            let broken = importer.build(&existing)?;
            importer.working = existing.into_iter().filter(|id| !broken.contains_key(id)).collect();
        }
        importer.add(&new)?;
        importer.result.skipped.sort_by_key(|skipped| skipped.id.clone());
        Ok(importer.result)
    }
}

impl DayImporter<'_> {
    /// Imports `days` together. If that breaks the project, bisects to find the day at fault.
    fn add(&mut self, days: &[&FoundDay]) -> Result<()> {
        let Import { repository, project, is_dry_run, .. } = *self.import;
        let existing = project.written();
        let mut planner = Planner::new(repository, self.days, &project.root)?;
        let mut planned = Vec::new();
        for &day in days.iter().filter(|day| !existing.contains(&day.id)) {
            match planner.add(day) {
                Ok(()) => planned.push(day),
                Err(skipped) => self.result.skipped.push(skipped),
            }
        }
        let plan = planner.finish();
        let changes = ProjectChanges::of(project, &plan)?;
        // The plan may include other days that these depend on.
        let new: Vec<_> = plan.days.iter().filter(|id| !existing.contains(id)).cloned().collect();
        if is_dry_run || new.is_empty() {
            self.record(&new, changes, &Broken::new());
            return Ok(());
        }

        let to_build = [self.working.as_slice(), &new].concat();
        let journal = Journal::open(project, &changes)?;
        let broken = match changes.apply(project).and_then(|()| self.build(&to_build)) {
            Ok(broken) => broken,
            Err(error) => {
                return changes.undo(project).and_then(|()| journal.close()).and(Err(error));
            }
        };
        let Some(reason) = self.rollback_reason(&new, &changes, &broken) else {
            self.record(&new, changes, &broken);
            return journal.close();
        };
        changes.undo(project)?;
        journal.close()?;
        if let [day] = planned[..] {
            let error = anyhow!(reason);
            self.result.skipped.push(SkippedDay::new(Some(day.id.clone()), &day.path, &error));
            return Ok(());
        }
        let (front, back) = planned.split_at(planned.len() / 2);
        self.add(front)?;
        self.add(back)
    }

    fn rollback_reason(
        &self,
        new: &[PuzzleId],
        changes: &ProjectChanges,
        broken: &Broken,
    ) -> Option<String> {
        // With no working day to compare against, the fault may be in code that all days share.
        if self.working.is_empty() && broken.len() == new.len() && changes.affects_all_days() {
            let error = broken.values().next()?;
            return Some(format!(
                "it does not build, and adds code that all days would share: {error}"
            ));
        }
        let (id, error) = broken.iter().find(|(id, _)| self.working.contains(id))?;
        Some(format!("its helpers or dependencies would break {id}: {error}"))
    }

    fn build(&self, ids: &[PuzzleId]) -> Result<Broken> {
        let builds = build(self.import.project, ids, Profile::Checked)?;
        self.import.ensure_not_interrupted()?;
        Ok(builds.into_iter().flat_map(|build| build.broken).collect())
    }

    fn record(&mut self, new: &[PuzzleId], changes: ProjectChanges, broken: &Broken) {
        let result = &mut self.result;
        for id in new {
            let verification = match broken.get(id) {
                Some(error) => Verification::Broken(error.clone()),
                None if self.import.is_dry_run => Verification::NotBuilt,
                None => {
                    self.working.push(id.clone());
                    Verification::Unproven
                }
            };
            let day = self.days.found[id].clone();
            if day.splits_at_crlf() {
                let note =
                    format!("{id} splits at \\r\\n, but tinsel converts line endings to \\n");
                result.notes.push(note);
            }
            if let Some(line) = day.cfg_test_line(self.import.repository) {
                result.notes.push(format!(
                    "{id} uses `cfg!(test)`, which is false when tinsel runs an example: {line}. \
                     Use `input.param` for a value that differs in the example"
                ));
            }
            result.copied.push(CopiedDay { day, verification });
        }
        result.files.extend(changes.new_files.into_keys());
        result.dependencies.extend(changes.new_dependencies);
        for note in changes.notes {
            if !result.notes.contains(&note) {
                result.notes.push(note);
            }
        }
    }
}

impl ImportedDays {
    pub fn count(&self) -> usize {
        self.copied.len() + self.already_present.len() + self.skipped.len()
    }

    pub fn has_failed(&self) -> bool {
        !self.skipped.is_empty() || self.copied.iter().any(|day| day.verification.has_failed())
    }
}
