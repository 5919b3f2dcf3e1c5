//! Races several days, which share their builds and their budget.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tinsel::Part;
use tinsel::internal::Params;

use super::builds::Built;
use super::other_side::{Opponent, OtherSide};
use super::results::DayRace;
use super::setup::Setup;
use super::{load, race_day};
use crate::base::terminal;
use crate::cargo::Profile;
use crate::process::Timeout;
use crate::puzzle::PuzzleId;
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
    today: Built,
    other: Option<OtherSide>,
}

pub fn race_days(
    ids: &[PuzzleId],
    terms: &Terms,
    inputs: &mut InputFinder,
) -> Result<Vec<DayRace>> {
    // A mistake in the revision's name should show before anything is built.
    let other = match &terms.against {
        Some(name) => {
            let project = inputs.workspace.project()?;
            let opponent = Opponent::find(project, name, ids, inputs.fetcher.calendar)?;
            Some(OtherSide::build(opponent, ids, terms.profile)?)
        }
        None => None,
    };
    let series =
        Series { terms, today: Built::build(inputs.workspace, ids, terms.profile)?, other };

    let mut spent = Duration::ZERO;
    let mut days = Vec::new();
    let mut watches_load = terms.is_for_readme;
    for (index, id) in ids.iter().enumerate() {
        let days_left = (ids.len() - index) as u32;
        let budget = match terms.budget {
            Some(budget) => budget.saturating_sub(spent) / days_left,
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
        let today = self.today.builds(id)?.context("it was not built")?;
        let Some(parts) = today.checked.parts_within(*part) else { return Ok(None) };
        let input = inputs.find(id)?;
        let against = self.other.as_ref().map(|other| other.against(id)).transpose()?;
        let setup = Setup {
            today,
            against,
            commands,
            parts,
            known: &inputs.known(id, &input, params)?,
            input: &input,
            params,
            examples: &inputs.workspace.examples(id)?,
            budget,
            timeout: timeout.for_day(today.checked).unwrap_or(Duration::MAX),
        };
        Ok(Some(race_day(&setup)?))
    }
}
