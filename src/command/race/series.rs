//! Races several days, which share their builds and their budget.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use tinsel::Part;
use tinsel::internal::{Params, Parts};

use super::builds::BuiltDays;
use super::memory::Memory;
use super::results::{Comparison, DayRace};
use super::setup::{OpponentsDay, Overtime, Setup};
use super::{load, race_day, share_of};
use crate::base::{system, terminal};
use crate::cargo::Profile;
use crate::fetch::Fetcher;
use crate::opponent::{self, NamedCommand, Opponent, SideKind};
use crate::process::{LoadedDay, Timeout, ensure_not_interrupted};
use crate::puzzle::PuzzleId;
use crate::run::{InputFinder, Memo};
use crate::store::PuzzleInput;
use crate::store::times::Conditions;

const BUDGET_PER_DAY: Duration = Duration::from_secs(5);
const BUDGET_WHILE_WATCHING: Duration = Duration::from_millis(500);

/// What the user has asked of the races of all days.
pub struct RaceOptions {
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
    /// Receives the comparison with the last race so far, before a long wait for its verdict.
    pub on_first_result: fn(&Comparison),
}

struct Series<'a> {
    options: &'a RaceOptions,
    today: BuiltDays,
    opponents: Vec<BuiltOpponent>,
    /// Only a race of one day is remembered, because other days in its program affect its time.
    is_one_day: bool,
}

struct BuiltOpponent {
    opponent: Opponent,
    days: BuiltDays,
}

pub fn race_days(
    ids: &[PuzzleId],
    options: &RaceOptions,
    inputs: &mut InputFinder,
) -> Result<Vec<DayRace>> {
    let calendar = inputs.fetcher.calendar;
    let mut opponents = Vec::new();
    for opponent in
        opponent::find_all(inputs.codebase, &options.against, &options.commands, ids, calendar)?
    {
        let load = |ids: &[PuzzleId], profile| opponent.load(ids, profile, calendar);
        let for_answers = opponent.profile_for_answers(Profile::Counted, options.profile);
        let days = BuiltDays::build(&load, ids, [for_answers, options.profile])
            .with_context(|| format!("cannot build {}", opponent.side.name))?;
        // A revision may well be older than the days.
        if opponent.side.kind != SideKind::Revision
            && let Err(error) = opponent.ensure_runnable(&days.checked, ids)
        {
            ensure!(options.against.len() + options.commands.len() > 1, error);
            terminal::warn(error.to_string().lines().next().unwrap_or_default());
        }
        opponents.push(BuiltOpponent { opponent, days });
    }
    let load = |ids: &[PuzzleId], profile| inputs.codebase.load(ids, profile);
    let today = BuiltDays::build(&load, ids, [Profile::Counted, options.profile])?;
    for name in &options.solutions {
        today.ensure_some_day_has(name)?;
    }
    let series = Series { options, today, opponents, is_one_day: ids.len() == 1 };

    let mut spent = Duration::ZERO;
    let mut days = Vec::new();
    let mut watches_load = options.is_for_readme;
    for (index, id) in ids.iter().enumerate() {
        let budget = match options.budget {
            Some(budget) => share_of(budget, budget.saturating_sub(spent), index, ids.len()),
            None if options.is_watching => BUDGET_WHILE_WATCHING,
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
        let RaceOptions { part, solutions, params, timeout, on_first_result, .. } = self.options;
        if let Some(Err(failure)) = self.today.checked.get(id) {
            bail!("it cannot run: {}", failure.message);
        }
        let today = self.today.day(id).context("it was not built")?;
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
        let overtime = match self.options.budget {
            None if self.is_one_day && self.options.is_watching => Overtime::UntilVerdict,
            None if self.is_one_day => Overtime::ForClearGaps,
            _ => Overtime::Never,
        };
        let setup = Setup {
            today,
            opponents: self.opponents.iter().map(|other| other.day(today.timed, parts)).collect(),
            solutions,
            parts,
            known: &inputs.known(id, &input, params)?,
            input: &input,
            params,
            examples: &inputs.codebase.examples(id)?,
            budget,
            overtime,
            last: last.as_ref(),
            on_first_result,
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
        if !self.is_one_day {
            return None;
        }
        let conditions = Conditions {
            machine: system::machine(),
            input: input.key(),
            params: self.options.params.iter().cloned().collect(),
            native: self.options.profile == Profile::Native,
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
    fn day(&self, own: &LoadedDay, requested: Parts) -> OpponentsDay<'_> {
        let (main, obstacle) = match self.opponent.solver(&self.days.checked, own, requested) {
            Ok(main) => (main, None),
            Err(error) => (None, Some(error.to_string())),
        };
        OpponentsDay { opponent: &self.opponent, main, built: self.days.day(&own.id), obstacle }
    }
}
