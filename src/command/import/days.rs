//! Moves days into the project and builds them. What would stop other days is taken back.

use std::path::PathBuf;

use anyhow::{Result, anyhow};

use super::journal::Journal;
use super::{Choice, Import};
use super::{Copied, Proof};
use crate::build::{Broken, build};
use crate::cargo::Profile;

use crate::foreign_rust::{Adoption, FoundDay, FoundDays, LeftDay, Planner};
use crate::puzzle::PuzzleId;

#[derive(Default)]
pub struct MovedDays {
    /// The days that were copied, whether they build or not.
    pub copied: Vec<Copied>,
    /// The days that the project has code for already.
    pub kept: Vec<(PuzzleId, PathBuf)>,
    pub refused: Vec<LeftDay>,
    /// The new files, by their paths in the project.
    pub files: Vec<PathBuf>,
    /// Each new crate, with the first day that needs it.
    pub dependencies: Vec<(String, PuzzleId)>,
    /// A sentence for each thing that the user should know.
    pub notes: Vec<String>,
}

struct Mover<'a> {
    import: &'a Import<'a>,
    days: &'a FoundDays,
    /// The project's days that build, and must go on building.
    working: Vec<PuzzleId>,
    result: MovedDays,
}

impl Import<'_> {
    /// `inputs` are the repository's own.
    pub(super) fn move_days(&self, inputs: &[Choice]) -> Result<MovedDays> {
        let mut days = self.repository.days(self.calendar, self.given_year);
        for input in inputs.iter().filter(|input| !input.bytes.ends_with(b"\n")) {
            if let Some(day) = days.found.get_mut(&input.date.into()) {
                day.drop_final_newline();
            }
        }
        let written = self.project.written();
        let mut result = MovedDays::default();
        for refusal in &days.refused {
            match &refusal.id {
                Some(id) if written.contains(id) => {
                    result.kept.push((id.clone(), refusal.path.clone()))
                }
                _ => result.refused.push(refusal.clone()),
            }
        }
        let (old, new): (Vec<_>, Vec<_>) =
            days.found.values().partition(|day| written.contains(&day.id));
        result.kept.extend(old.iter().map(|day| (day.id.clone(), day.path.clone())));

        let mut mover = Mover { import: self, days: &days, working: Vec::new(), result };
        if !new.is_empty() && !self.is_dry_run {
            let broken = mover.build(&written)?;
            mover.working = written.into_iter().filter(|id| !broken.contains_key(id)).collect();
        }
        mover.add(&new)?;
        mover.result.refused.sort_by_key(|refusal| refusal.id.clone());
        Ok(mover.result)
    }
}

impl Mover<'_> {
    /// Moves days in together. If that does harm, it tries each half, down to the day at fault.
    fn add(&mut self, days: &[&FoundDay]) -> Result<()> {
        let Import { repository, project, is_dry_run, .. } = *self.import;
        let written = project.written();
        let mut planner = Planner::new(repository, self.days, &project.root)?;
        let mut planned = Vec::new();
        for &day in days.iter().filter(|day| !written.contains(&day.id)) {
            match planner.add(day) {
                Ok(()) => planned.push(day),
                Err(refusal) => self.result.refused.push(refusal),
            }
        }
        let plan = planner.finish();
        let adoption = Adoption::of(project, &plan)?;
        // A day may have brought along another one that it uses.
        let new: Vec<_> = plan.days.iter().filter(|id| !written.contains(id)).cloned().collect();
        if is_dry_run || new.is_empty() {
            self.note(&new, adoption, &Broken::new());
            return Ok(());
        }

        let all = [self.working.as_slice(), &new].concat();
        let journal = Journal::open(project, &adoption)?;
        let broken = match adoption.apply(project).and_then(|()| self.build(&all)) {
            Ok(broken) => broken,
            Err(error) => {
                return adoption.take_back(project).and_then(|()| journal.close()).and(Err(error));
            }
        };
        let Some(harm) = self.harm(&new, &adoption, &broken) else {
            self.note(&new, adoption, &broken);
            return journal.close();
        };
        adoption.take_back(project)?;
        journal.close()?;
        if let [day] = planned[..] {
            let reason = anyhow!(harm);
            self.result.refused.push(LeftDay::new(Some(day.id.clone()), &day.path, &reason));
            return Ok(());
        }
        let (front, back) = planned.split_at(planned.len() / 2);
        self.add(front)?;
        self.add(back)
    }

    /// Why the `new` days cannot stay, if they cannot.
    fn harm(&self, new: &[PuzzleId], adoption: &Adoption, broken: &Broken) -> Option<String> {
        // With no working day to show otherwise, the fault may be in what all days share.
        if self.working.is_empty() && broken.len() == new.len() && adoption.concerns_all_days() {
            let error = broken.values().next()?;
            return Some(format!(
                "it does not build, and adds code that all days would share: {error}"
            ));
        }
        let (id, error) = broken.iter().find(|(id, _)| self.working.contains(id))?;
        Some(format!("what it needs would stop {id}: {error}"))
    }

    fn build(&self, ids: &[PuzzleId]) -> Result<Broken> {
        let builds = build(self.import.project, ids, Profile::Checked)?;
        self.import.ensure_not_interrupted()?;
        Ok(builds.into_iter().flat_map(|build| build.broken).collect())
    }

    fn note(&mut self, new: &[PuzzleId], adoption: Adoption, broken: &Broken) {
        let result = &mut self.result;
        for id in new {
            let proof = match broken.get(id) {
                Some(error) => Proof::Broken(error.clone()),
                None if self.import.is_dry_run => Proof::NotBuilt,
                None => {
                    self.working.push(id.clone());
                    Proof::Unproven
                }
            };
            let day = self.days.found[id].clone();
            if day.splits_at_crlf() {
                let note =
                    format!("{id} splits at \\r\\n, and under tinsel every line ends in \\n");
                result.notes.push(note);
            }
            result.copied.push(Copied { day, proof });
        }
        result.files.extend(adoption.new_files.into_keys());
        result.dependencies.extend(adoption.new_dependencies);
        for note in adoption.notes {
            if !result.notes.contains(&note) {
                result.notes.push(note);
            }
        }
    }
}

impl MovedDays {
    pub fn count(&self) -> usize {
        self.copied.len() + self.kept.len() + self.refused.len()
    }

    pub fn has_failed(&self) -> bool {
        !self.refused.is_empty() || self.copied.iter().any(|day| day.proof.has_failed())
    }
}
