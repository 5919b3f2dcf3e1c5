//! Who takes part. Every entrant first runs once with overflow checks, for its answers.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::Result;
use tinsel::Part;
use tinsel::internal::{Kind, MAIN, Parts};

use super::builds::BuiltDay;
use super::results::{Entry, Fault, FaultKind};
use super::samples::{Measured, Unranked};
use super::setup::{OpponentsDay, Setup};
use super::side::Side;
use crate::base::terminal::Spinner;
use crate::opponent;
use crate::process::{Code, LoadedDay, Reference, Solution, Solved, Solver};
use crate::run::results::Verdict;

pub struct Entrant {
    /// It has the day in the build that answers come from.
    pub solver: Solver,
    /// The day in the build that is timed.
    pub timed: LoadedDay,
    pub side: Side,
    is_first_of_side: bool,
    /// Its time cannot be split, so it races only for exactly the parts that it answers.
    pub is_one_pass: bool,
    /// The run that checked its answers. The number of rounds is planned from its times.
    pub checked: Solved,
    /// All that the checked run took, with the start of its process.
    pub checked_wall: Duration,
    pub verdicts: BTreeMap<Part, Verdict>,
    /// Why a part gets no rank.
    pub faults: BTreeMap<Part, Fault>,
}

/// Runs every solution and command once. What keeps one from entering is added to `problems`.
pub fn enter_all(setup: &Setup, problems: &mut Vec<String>) -> Result<Vec<Entrant>> {
    let _spinner = Spinner::start(format!("{}, checking answers", setup.today.checked.id));
    let mut all = enter_solutions(setup, setup.today, &Side::own())?;
    for other in &setup.opponents {
        if let Some(day) = other.built {
            for mut entrant in enter_solutions(setup, day, &Side::of(other.opponent))? {
                entrant.is_one_pass |= other.opponent.kind == opponent::Kind::Library;
                all.push(entrant);
            }
        }
    }
    let main = all.first().map(|main| main.checked.answers()).unwrap_or_default();
    let reference = &Reference { known: setup.known.answers(), main };
    for OpponentsDay { opponent, .. } in &setup.opponents {
        if let Some(solver) = opponent.program_for(setup.today.timed, setup.parts) {
            all.push(Entrant::enter(setup, solver, setup.today, Side::of(opponent), reference)?);
        }
    }
    for command in setup.commands {
        let solver = Solver::of_command(setup.today.timed, command, setup.parts);
        let side = Side::of_command(&command.name);
        all.push(Entrant::enter(setup, solver, setup.today, side, reference)?);
    }

    problems.extend(setup.today.checked.mistake_in_slow());
    let mut entrants: Vec<Entrant> = Vec::new();
    for mut entrant in all {
        entrant.is_first_of_side = entrants.iter().all(|other| other.side != entrant.side);
        let name = &entrant.solver.name;
        if entrants.iter().any(|other| other.solver.name == *name) {
            problems.push(format!("two entrants are called {name:?}; the second was left out"));
        } else {
            entrants.push(entrant);
        }
    }
    if let Some(main) = entrants.first() {
        problems.extend(main.checked.unread_params());
    }
    Ok(entrants)
}

fn enter_solutions(setup: &Setup, day: BuiltDay, side: &Side) -> Result<Vec<Entrant>> {
    let label = if side.is_own() { None } else { Some(side.name.as_str()) };
    let mut entrants = Vec::new();
    for solution in chosen(setup, day.checked) {
        let parts = setup.parts.filter(|part| solution.kind(part).is_some());
        if parts.is_none() || (solution.is_one_pass() && parts != Some(Parts::Both)) {
            continue;
        }
        let solver = Solver::of_solution(day.checked, solution, label);
        entrants.push(Entrant::enter(
            setup,
            solver,
            day,
            side.clone(),
            &Reference::known(setup.known.answers()),
        )?);
    }
    Ok(entrants)
}

/// An opponent that has none of the named solutions enters with its `main`.
fn chosen<'a>(setup: &Setup, day: &'a LoadedDay) -> Vec<&'a Solution> {
    let mut chosen = Vec::from_iter(&day.solutions);
    if setup.solutions.is_empty() {
        chosen.retain(|solution| !day.is_slow(solution) && !setup.today.checked.is_slow(solution));
    } else if chosen.iter().any(|solution| setup.solutions.contains(&solution.name)) {
        chosen.retain(|solution| setup.solutions.contains(&solution.name));
    } else {
        chosen.truncate(1);
    }
    chosen
}

impl Entrant {
    pub fn enter(
        setup: &Setup,
        solver: Solver,
        day: BuiltDay,
        side: Side,
        reference: &Reference,
    ) -> Result<Self> {
        let started = Instant::now();
        let checked = solver.solve(setup.job(), reference)?;
        let (checked_wall, timed) = (started.elapsed(), day.timed.clone());
        let is_one_pass = match &solver.code {
            Code::Solution(solution) => solution.is_one_pass(),
            Code::Command(program) => !program.runs_parts_apart(),
        };
        let (verdicts, faults) = Default::default();
        Ok(Self {
            solver,
            timed,
            side,
            is_first_of_side: false,
            is_one_pass,
            checked,
            checked_wall,
            verdicts,
            faults,
        })
    }

    pub fn is_main(&self) -> bool {
        self.side.is_own() && self.solver.name == MAIN
    }

    /// The answer that it gave in its checked run.
    pub fn answer(&self, part: Part) -> Option<&str> {
        self.checked.parts.get(&part)?.answer()
    }

    /// Whether it belongs in the race for `parts`, even if only as a failure.
    pub fn is_entered_in(&self, parts: Parts) -> bool {
        let has_attempted =
            |part| self.checked.parts.get(&part).is_some_and(|outcome| !outcome.is_unsolved());
        if self.is_one_pass {
            Parts::Both.filter(has_attempted) == Some(parts)
        } else {
            parts.iter().all(has_attempted)
        }
    }

    pub fn fault_in(&self, parts: Parts) -> Option<&Fault> {
        parts.iter().find_map(|part| self.faults.get(&part))
    }

    pub fn uses_todays_parser(&self, parts: Parts) -> bool {
        let Some(solution) = self.solver.solution() else { return false };
        self.side.is_own() && parts.iter().all(|part| solution.kind(part) == Some(Kind::Parsed))
    }

    /// Takes its times out of a race in which it has a fault, and lists it as unranked.
    pub fn set_aside_if_at_fault(&self, race: &mut Measured) {
        if self.is_entered_in(race.parts)
            && let Some(fault) = self.fault_in(race.parts)
        {
            race.timed.retain(|samples| samples.entry.name != self.solver.name);
            race.unranked.push(Unranked { entry: self.entry(race.parts), fault: fault.clone() });
        }
    }

    /// What the results of the race for `parts` say about it, apart from its times.
    pub fn entry(&self, parts: Parts) -> Entry {
        let mut verdict = Verdict::Right;
        for part in parts.iter() {
            let own = self.verdicts.get(&part).cloned().unwrap_or(Verdict::Unknown);
            if verdict == Verdict::Right || matches!(own, Verdict::Wrong(_)) {
                verdict = own;
            }
        }
        // Its right answer in the checked run is not the one that it gave under the clock.
        if let Some(Fault { kind: FaultKind::DiffersWhenTimed, reason }) = self.fault_in(parts)
            && verdict == Verdict::Right
        {
            verdict = Verdict::Wrong(reason.clone());
        }
        let answers =
            parts.iter().filter_map(|part| self.answer(part)).map(str::to_owned).collect();
        Entry {
            name: self.solver.name.clone(),
            side: self.side.clone(),
            solution: self.solver.solution().map(|solution| solution.name.clone()),
            is_first_of_side: self.is_first_of_side,
            verdict,
            answers,
        }
    }
}
