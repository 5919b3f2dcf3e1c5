//! Races several days, which share their builds and their budget.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use tinsel::Part;
use tinsel::internal::Params;

use super::builds::BuiltDays;
use super::memory::Memory;
use super::results::DayRace;
use super::setup::{OpponentsDay, Setup};
use super::{load, race_day, share_of};
use crate::base::{system, terminal};
use crate::cargo::Profile;
use crate::fetch::Fetcher;
use crate::opponent::{self, Kind, Opponent};
use crate::process::{LoadedDay, NamedCommand, Timeout, ensure_not_interrupted};
use crate::puzzle::PuzzleId;
use crate::puzzle::calendar::Calendar;
use crate::run::{InputFinder, Memo};
use crate::store::PuzzleInput;
use crate::store::times::Conditions;

const BUDGET_PER_DAY: Duration = Duration::from_secs(5);
const BUDGET_WHILE_WATCHING: Duration = Duration::from_millis(500);

/// What the user has asked of the races of all days.
pub struct Terms {
    pub part: Option<Part>,
    /// The only solutions that are to enter, if any are named.
    pub solutions: Vec<String>,
    pub params: Params,
    /// The time for all days together, once they are built.
    pub budget: Option<Duration>,
    /// The most time that any one call may take.
    pub timeout: Timeout,
    /// The profile of the build that is timed.
    pub profile: Profile,
    /// The git revisions and the folders whose solutions enter too.
    pub against: Vec<String>,
    pub commands: Vec<NamedCommand>,
    /// Whether the times go into a README, where nobody will know how they came about.
    pub is_for_readme: bool,
    /// Whether somebody waits for the result after each save.
    pub is_watching: bool,
}

struct Series<'a> {
    terms: &'a Terms,
    today: BuiltDays,
    opponents: Vec<BuiltOpponent>,
    /// Only a race of one day is remembered, as other days in its program would sway its time.
    is_remembered: bool,
}

struct BuiltOpponent {
    opponent: Opponent,
    days: BuiltDays,
}

pub fn race_days(
    ids: &[PuzzleId],
    terms: &Terms,
    inputs: &mut InputFinder,
) -> Result<Vec<DayRace>> {
    let calendar = inputs.fetcher.calendar;
    let mut opponents = Vec::new();
    for opponent in
        opponent::find_all(inputs.codebase, &terms.against, &terms.commands, ids, calendar)?
    {
        let built = BuiltOpponent::build(opponent, ids, terms.profile, calendar)?;
        match built.complaint_if_absent(ids) {
            Some(complaint) if terms.against.len() + terms.commands.len() == 1 => bail!(complaint),
            Some(complaint) => terminal::warn(complaint.lines().next().unwrap_or_default()),
            None => {}
        }
        opponents.push(built);
    }
    let load = |ids: &[PuzzleId], profile| inputs.codebase.load(ids, profile);
    let today = BuiltDays::build(&load, ids, [Profile::Counted, terms.profile])?;
    for name in &terms.solutions {
        today.ensure_some_day_has(name)?;
    }
    let series = Series { terms, today, opponents, is_remembered: ids.len() == 1 };

    let mut spent = Duration::ZERO;
    let mut days = Vec::new();
    let mut watches_load = terms.is_for_readme;
    for (index, id) in ids.iter().enumerate() {
        let budget = match terms.budget {
            Some(budget) => share_of(budget, budget.saturating_sub(spent), index, ids.len()),
            None if terms.is_watching => BUDGET_WHILE_WATCHING,
            None => BUDGET_PER_DAY,
        };
        let started = Instant::now();
        let raced = series.race(id, inputs, budget);
        ensure_not_interrupted()?;
        match raced {
            Ok(Some(day)) => days.push(day),
            Ok(None) => ensure!(ids.len() > 1, "{id} has no part 2"),
            Err(error) => days.push(DayRace::failed(id, format!("{error:#}"))),
        }
        spent += started.elapsed();
        if watches_load && load::is_busy() {
            terminal::warn(
                "other programs are keeping this machine busy, so these times may be several times \
                 too long. Race again when it is idle, before you publish the README",
            );
            watches_load = false;
        }
    }
    Ok(days)
}

impl Series<'_> {
    /// Gives `None` for a day that lacks the part or the solutions that are asked for.
    fn race(
        &self,
        id: &PuzzleId,
        inputs: &mut InputFinder,
        budget: Duration,
    ) -> Result<Option<DayRace>> {
        let Terms { part, solutions, params, timeout, commands, .. } = self.terms;
        let today = self.today.day(id)?.context("it was not built")?;
        let Some(parts) = today.checked.parts_within(*part) else { return Ok(None) };
        if !solutions.is_empty()
            && solutions.iter().all(|name| today.checked.solution(name).is_err())
        {
            return Ok(None);
        }
        let input = inputs.find(id)?;
        Memo { day: today.checked, input: &input }.forget(parts);
        let memory = self.memory_of(today.timed, &input, inputs);
        let last = memory.as_ref().and_then(Memory::last_program);
        let setup = Setup {
            today,
            opponents: self.opponents.iter().map(|opponent| opponent.day(id)).collect(),
            commands,
            solutions,
            parts,
            known: &inputs.known(id, &input, params)?,
            input: &input,
            params,
            examples: &inputs.codebase.examples(id)?,
            budget,
            longest_budget: self.terms.budget.unwrap_or(BUDGET_PER_DAY),
            last: last.as_ref(),
            is_new_version: memory.as_ref().is_some_and(Memory::is_new),
            timeout: timeout.for_day(today.checked),
        };
        let mut day = race_day(&setup)?;
        ensure_not_interrupted()?;
        if let Some(memory) = memory {
            memory.conclude(&mut day);
        }
        Ok(Some(day))
    }

    fn memory_of<'a>(
        &self,
        day: &'a LoadedDay,
        input: &PuzzleInput,
        inputs: &InputFinder<'a>,
    ) -> Option<Memory<'a>> {
        if !self.is_remembered {
            return None;
        }
        let conditions = Conditions {
            machine: system::machine(),
            input: input.key(),
            params: self.terms.params.iter().cloned().collect(),
            native: self.terms.profile == Profile::Native,
        };
        let Fetcher { store, clock, .. } = inputs.fetcher;
        Memory::open(
            inputs.codebase.project().ok()?,
            store,
            day,
            conditions,
            clock.now().timestamp(),
        )
    }
}

impl BuiltOpponent {
    fn build(
        opponent: Opponent,
        ids: &[PuzzleId],
        timed: Profile,
        calendar: Calendar,
    ) -> Result<Self> {
        let profiles = [opponent.profile_for_answers(Profile::Counted, timed), timed];
        let days =
            BuiltDays::build(&|ids, profile| opponent.load(ids, profile, calendar), ids, profiles)
                .with_context(|| format!("cannot build {}", opponent.label))?;
        Ok(Self { opponent, days })
    }

    /// What to tell of an opponent that can enter on none of the days.
    fn complaint_if_absent(&self, ids: &[PuzzleId]) -> Option<String> {
        let Opponent { label, kind, .. } = &self.opponent;
        let mut complaint = match kind {
            Kind::Revision => return None,
            Kind::Program if ids.iter().any(|id| self.opponent.has(id)) => return None,
            Kind::Program => {
                format!("{label} has none of the files that its entry names for these days")
            }
            Kind::Library => format!("the `rust` of {label} cannot run any of these days"),
            _ => format!(
                "{label} has no Rust solution that can enter; an entry in opponents.toml runs any program"
            ),
        };
        for id in ids {
            let day = self.day(id);
            if day.built.is_some() {
                return None;
            }
            complaint.extend(day.obstacle.map(|obstacle| format!("\n{id}: {obstacle}")));
        }
        Some(complaint)
    }

    fn day(&self, id: &PuzzleId) -> OpponentsDay<'_> {
        let opponent = &self.opponent;
        match self.days.day(id) {
            Ok(built) => {
                OpponentsDay { opponent, built, obstacle: opponent.absences.get(id).cloned() }
            }
            Err(error) => OpponentsDay { opponent, built: None, obstacle: Some(error.to_string()) },
        }
    }
}
