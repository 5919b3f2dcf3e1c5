//! Races several days, which share their builds and their budget.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use tinsel::Part;
use tinsel::internal::{Params, Parts};

use super::builds::BuiltDays;
use super::history::RaceRecorder;
use super::results::{Comparison, DayRace};
use super::setup::{OpponentDay, Overtime, Setup};
use super::{machine_load, next_time_share, race_day};
use crate::base::{system, terminal};
use crate::cargo::Profile;
use crate::fetch::Fetcher;
use crate::opponent::{self, NamedCommand, Opponent, SideKind};
use crate::process::{LoadedDay, Timeout, ensure_not_interrupted};
use crate::puzzle::PuzzleId;
use crate::run::{AnswerCache, InputFinder};
use crate::store::PuzzleInput;
use crate::store::times::Conditions;

const BUDGET_PER_DAY: Duration = Duration::from_secs(5);
const BUDGET_WHILE_WATCHING: Duration = Duration::from_millis(500);

pub struct RaceOptions {
    pub part: Option<Part>,
    /// The solutions to enter. Empty means all except the slow ones.
    pub solutions: Vec<String>,
    pub params: Params,
    /// The time for all days together, once they are built.
    pub budget: Option<Duration>,
    /// Applies to each call.
    pub timeout: Timeout,
    /// Applies to the timed build.
    pub profile: Profile,
    pub against: Vec<String>,
    pub commands: Vec<NamedCommand>,
    /// Whether the times will be published in a README, which warrants a check of machine load.
    pub is_for_readme: bool,
    /// Whether the race runs in watch mode, where the user waits for it after each save.
    pub is_watching: bool,
    /// Whether a slow program's saved time may replace running it. Not with `--fail-if-slower`.
    pub uses_saved_times: bool,
    /// Shows a provisional comparison with the previous race while sampling continues.
    pub on_interim_result: fn(&Comparison),
}

struct Series<'a> {
    options: &'a RaceOptions,
    own: BuiltDays,
    opponents: Vec<BuiltOpponent>,
    /// Only single-day races are saved, because other days in the same program affect the times.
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
    for opponent in opponent::resolve_opponents(
        inputs.codebase,
        &options.against,
        &options.commands,
        ids,
        calendar,
        &mut |id| inputs.peek_text(id),
    )? {
        let load = |ids: &[PuzzleId], profile| opponent.load(ids, profile, calendar);
        let for_answers = opponent.profile_for_answers(Profile::Counted, options.profile);
        let days = BuiltDays::build(&load, ids, [for_answers, options.profile])
            .with_context(|| format!("cannot build {}", opponent.side.name))?;
        // A revision may predate the requested days.
        if opponent.side.kind != SideKind::Revision
            && let Err(error) = opponent.ensure_runnable(&days.checked, ids)
        {
            ensure!(options.against.len() + options.commands.len() > 1, error);
            terminal::warn(error.to_string().lines().next().unwrap_or_default());
        }
        opponents.push(BuiltOpponent { opponent, days });
    }
    let load = |ids: &[PuzzleId], profile| inputs.codebase.load(ids, profile);
    let own = BuiltDays::build(&load, ids, [Profile::Counted, options.profile])?;
    for name in &options.solutions {
        own.ensure_some_day_has(name)?;
    }
    let series = Series { options, own, opponents, is_one_day: ids.len() == 1 };

    let mut spent = Duration::ZERO;
    let mut days = Vec::new();
    let mut should_check_load = options.is_for_readme;
    for (index, id) in ids.iter().enumerate() {
        let budget = match options.budget {
            Some(budget) => next_time_share(budget, budget.saturating_sub(spent), index, ids.len()),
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
        if should_check_load && machine_load::is_busy() {
            terminal::warn(
                "other programs are keeping this machine busy, so these times may be far too high; \
                 race again when it is idle before you publish the README",
            );
            should_check_load = false;
        }
    }
    Ok(days)
}

impl Series<'_> {
    /// Returns `None` if the day lacks the requested part or solutions.
    fn race(
        &self,
        id: &PuzzleId,
        inputs: &mut InputFinder,
        budget: Duration,
    ) -> Result<Option<DayRace>> {
        let RaceOptions { part, solutions, params, timeout, on_interim_result, .. } = self.options;
        if let Some(Err(failure)) = self.own.checked.get(id) {
            bail!("the day cannot run: {}", failure.message);
        }
        let own = self.own.day(id).context("the day was not built")?;
        let Some(parts) = own.checked.parts_to_run(*part) else { return Ok(None) };
        if !solutions.is_empty() && solutions.iter().all(|name| own.checked.solution(name).is_err())
        {
            return Ok(None);
        }
        let input = inputs.find(id)?;
        AnswerCache { day: own.checked, input: &input }.forget(parts);
        let recorder = self.open_recorder(own.timed, &input, inputs);
        let last = recorder.as_ref().and_then(RaceRecorder::last_program);
        let overtime = match self.options.budget {
            None if self.is_one_day && self.options.is_watching => Overtime::UntilVerdict,
            None if self.is_one_day => Overtime::ForClearGaps,
            _ => Overtime::Never,
        };
        let setup = Setup {
            own,
            opponents: self.opponents.iter().map(|other| other.day(own.timed, parts)).collect(),
            solutions,
            parts,
            known: &inputs.known(id, &input, params)?,
            input: &input,
            params,
            examples: &inputs.codebase.examples(id)?,
            budget,
            overtime,
            uses_saved_times: self.options.uses_saved_times,
            last: last.as_ref(),
            on_interim_result,
            timeout: timeout.for_day(own.checked),
        };
        let mut day = race_day(&setup)?;
        ensure_not_interrupted()?;
        if let Some(recorder) = recorder {
            recorder.compare_and_save(&mut day);
        }
        Ok(Some(day))
    }

    fn open_recorder<'a>(
        &self,
        day: &'a LoadedDay,
        input: &PuzzleInput,
        inputs: &InputFinder<'a>,
    ) -> Option<RaceRecorder<'a>> {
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
        RaceRecorder::open(
            inputs.codebase.project().ok()?,
            store,
            day,
            conditions,
            clock.now().timestamp(),
        )
    }
}

impl BuiltOpponent {
    fn day(&self, own: &LoadedDay, requested: Parts) -> OpponentDay<'_> {
        let (main, skip_reason) = match self.opponent.solver(&self.days.checked, own, requested) {
            Ok(main) => (main, None),
            Err(error) => (None, Some(error.to_string())),
        };
        OpponentDay { opponent: &self.opponent, main, built: self.days.day(&own.id), skip_reason }
    }
}
