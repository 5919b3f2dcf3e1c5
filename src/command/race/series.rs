//! Races several days, which share their builds and their budget.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use tinsel::Part;
use tinsel::internal::Params;

use super::builds::BuiltDays;
use super::results::DayRace;
use super::setup::{OpponentsDay, Setup};
use super::{load, race_day, share_of};
use crate::base::terminal;
use crate::cargo::Profile;
use crate::opponent::Opponent;
use crate::process::Timeout;
use crate::puzzle::PuzzleId;
use crate::puzzle::calendar::Calendar;
use crate::run::InputFinder;

const BUDGET_PER_DAY: Duration = Duration::from_secs(5);

/// What the user has asked of the races of all days.
pub struct Terms {
    pub part: Option<Part>,
    pub params: Params,
    /// The time for all days together, once they are built.
    pub budget: Option<Duration>,
    /// The most time that any one call may take.
    pub timeout: Timeout,
    /// The profile of the build that is timed.
    pub profile: Profile,
    /// A git revision or a folder whose solutions enter too.
    pub against: Option<String>,
    /// Other programs, as names and command lines.
    pub commands: Vec<(String, String)>,
    /// Whether the times go into a README, where nobody will know how they came about.
    pub is_for_readme: bool,
}

struct Series<'a> {
    terms: &'a Terms,
    today: BuiltDays,
    other: Option<BuiltOpponent>,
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
    // A mistake in the revision's name should show before anything is built.
    let other = match &terms.against {
        Some(name) => {
            let project = inputs.codebase.project()?;
            let calendar = inputs.fetcher.calendar;
            let opponent = Opponent::find(project, name, ids, calendar)?;
            Some(BuiltOpponent::build(opponent, ids, terms.profile, calendar)?)
        }
        None => None,
    };
    let load = |ids: &[PuzzleId], profile| inputs.codebase.load(ids, profile);
    let today = BuiltDays::build(&load, ids, [Profile::Counted, terms.profile])?;
    let series = Series { terms, today, other };

    let mut spent = Duration::ZERO;
    let mut days = Vec::new();
    let mut watches_load = terms.is_for_readme;
    for (index, id) in ids.iter().enumerate() {
        let budget = match terms.budget {
            Some(budget) => share_of(budget, budget.saturating_sub(spent), index, ids.len()),
            None => BUDGET_PER_DAY,
        };
        let started = Instant::now();
        match series.race(id, inputs, budget) {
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
    /// Gives `None` for a day that does not have the part that is asked for.
    fn race(
        &self,
        id: &PuzzleId,
        inputs: &mut InputFinder,
        budget: Duration,
    ) -> Result<Option<DayRace>> {
        let Terms { part, params, timeout, commands, .. } = self.terms;
        let today = self.today.day(id)?.context("it was not built")?;
        let Some(parts) = today.checked.parts_within(*part) else { return Ok(None) };
        let input = inputs.find(id)?;
        let against = self.other.as_ref().map(|other| other.day(id)).transpose()?;
        let setup = Setup {
            today,
            against,
            commands,
            parts,
            known: &inputs.known(id, &input, params)?,
            input: &input,
            params,
            examples: &inputs.codebase.examples(id)?,
            budget,
            timeout: timeout.for_day(today.checked),
        };
        Ok(Some(race_day(&setup)?))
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
        let built = Self { opponent, days };
        if !built.opponent.is_folder() {
            return Ok(built);
        }
        let mut reasons = String::new();
        for id in ids {
            match built.day(id)?.built {
                Ok(_) => return Ok(built),
                Err(reason) => reasons += &format!("\n{id}: {reason}"),
            }
        }
        let label = &built.opponent.label;
        bail!("{label} has no Rust solution that can enter; --with enters any program{reasons}")
    }

    fn day(&self, id: &PuzzleId) -> Result<OpponentsDay<'_>> {
        let Opponent { label, absences, .. } = &self.opponent;
        let built = match self.days.day(id) {
            Ok(Some(day)) => Ok(day),
            Ok(None) => {
                Err(absences.get(id).cloned().unwrap_or(format!("{label} does not have it")))
            }
            Err(error) if self.opponent.is_folder() => Err(error.to_string()),
            Err(error) => return Err(error.context(format!("at {label}"))),
        };
        Ok(OpponentsDay { opponent: &self.opponent, built })
    }
}
