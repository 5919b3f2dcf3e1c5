//! Collects a race's entrants (solutions and external programs), and runs each once to get its
//! answers. This is the "checked run". An entrant's side is its owner: the user or an opponent.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::Result;
use tinsel::Part;
use tinsel::internal::{MAIN, Parts, SolutionKind};

use super::builds::BuiltDay;
use super::results::{EntrantInfo, Fault, FaultKind, Unranked};
use super::samples::Measured;
use super::setup::{OpponentDay, Setup};
use super::slow_programs;
use crate::base::terminal::Spinner;
use crate::opponent::Side;
use crate::process::{LoadedDay, Reference, Solution, Solved, Solver};
use crate::run::results::Verdict;

#[derive(Clone)]
pub struct Entrant {
    /// Runs the checked build.
    pub solver: Solver,
    pub timed: LoadedDay,
    pub side: Side,
    pub label: String,
    /// Whether it is its side's first entrant, usually `main`.
    pub is_representative: bool,
    /// Whether it has a single time for all the parts it solves. If so, it enters only that race.
    pub is_one_pass: bool,
    /// The number of rounds is planned from the times of this run.
    pub checked: Solved,
    /// Whether `checked` comes from an earlier race. If so, the entrant is never run.
    pub is_saved: bool,
    /// Includes process start-up.
    pub checked_wall: Duration,
    pub timeout: Option<Duration>,
    /// Whether a second call in one process failed. If so, it is ranked but has no hot time.
    pub fails_when_called_again: bool,
    pub verdicts: BTreeMap<Part, Verdict>,
    pub faults: BTreeMap<Part, Fault>,
}

/// Runs every solution and program once, and also returns the answers that opponents were expected
/// to give. Non-fatal errors are added to `problems`.
pub fn enter_all(setup: &Setup, problems: &mut Vec<String>) -> Result<(Vec<Entrant>, Reference)> {
    let mut reference = Reference::known(setup.known.answers());
    let mut all = Vec::new();
    for solver in solvers(setup, setup.own, &Side::own()) {
        all.push(Entrant::enter(setup, solver, setup.own, Side::own(), &reference)?);
    }
    if let Some(main) = all.first() {
        reference.main = main.checked.answers();
        problems.extend(main.checked.unread_params());
    }
    for OpponentDay { opponent, main, built, .. } in &setup.opponents {
        let Some(main) = main else { continue };
        let side = &opponent.side;
        let theirs = built.map_or(vec![main.clone()], |day| solvers(setup, day, side));
        for solver in theirs {
            // Use the opponent's own `main` solver, which can fall back to running their program.
            let solver = if solver.name == main.name { main.clone() } else { solver };
            let day = built.unwrap_or(setup.own);
            let mut entrant = Entrant::enter(setup, solver, day, side.clone(), &reference)?;
            entrant.is_one_pass |= opponent.is_expression;
            all.push(entrant);
        }
    }

    problems.extend(setup.own.checked.slow_setting_error());
    let mut entrants: Vec<Entrant> = Vec::new();
    for mut entrant in all {
        entrant.is_representative = entrants.iter().all(|other| other.side != entrant.side);
        let name = &entrant.solver.name;
        if entrants.iter().any(|other| other.label == entrant.label) {
            entrant.label = name.clone();
        }
        if entrants.iter().any(|other| other.solver.name == *name) {
            problems.push(format!("two entrants are called {name:?}; the second was skipped"));
        } else {
            entrants.push(entrant);
        }
    }
    Ok((entrants, reference))
}

fn solvers(setup: &Setup, day: BuiltDay, side: &Side) -> Vec<Solver> {
    let mut solvers = Vec::new();
    for solution in selected_solutions(setup, day.checked) {
        let parts = setup.parts.filter(|part| solution.kind(part).is_some());
        if parts.is_some() && (!solution.is_one_pass() || parts == Some(Parts::Both)) {
            solvers.push(Solver::from_solution(
                side.qualify(&solution.name),
                day.checked,
                solution,
            ));
        }
    }
    solvers
}

/// Applies `--solution`. An opponent with none of the named solutions enters with its `main`.
fn selected_solutions<'a>(setup: &Setup, day: &'a LoadedDay) -> Vec<&'a Solution> {
    let mut chosen: Vec<_> = day.solutions.iter().collect();
    if setup.solutions.is_empty() {
        chosen.retain(|solution| !day.is_slow(solution) && !setup.own.checked.is_slow(solution));
    } else if chosen.iter().any(|solution| setup.solutions.contains(&solution.name)) {
        chosen.retain(|solution| setup.solutions.contains(&solution.name));
    } else {
        chosen.truncate(1);
    }
    chosen
}

impl Entrant {
    fn enter(
        setup: &Setup,
        mut solver: Solver,
        day: BuiltDay,
        side: Side,
        reference: &Reference,
    ) -> Result<Self> {
        let label = side.label(solver.solution().map_or(MAIN, |solution| &solution.name));
        let _spinner = Spinner::start(format!("{}, checking {label}", day.checked.id));
        let started = Instant::now();
        let program = solver.fallback.as_deref().unwrap_or(&solver);
        let saved = slow_programs::load(setup, program, reference);
        let is_saved = saved.is_some();
        let checked = match saved {
            Some(saved) => {
                solver = program.clone();
                saved
            }
            None => solver.solve_for_verdict(setup.job(), reference)?,
        };
        Ok(Self {
            checked_wall: started.elapsed(),
            timed: day.timed.clone(),
            label,
            is_representative: false,
            is_one_pass: solver.is_one_pass(),
            solver,
            side,
            checked,
            is_saved,
            timeout: setup.timeout,
            fails_when_called_again: false,
            verdicts: BTreeMap::new(),
            faults: BTreeMap::new(),
        })
    }

    pub fn is_main(&self) -> bool {
        self.side.is_own() && self.solver.name == MAIN
    }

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

    pub fn uses_own_parser(&self, parts: Parts) -> bool {
        let Some(solution) = self.solver.solution() else { return false };
        self.side.is_own()
            && parts.iter().all(|part| solution.kind(part) == Some(SolutionKind::Parsed))
    }

    /// Moves the entrant from `race.timed` to `race.unranked` if it has a fault in that race.
    pub fn unrank_if_faulty(&self, race: &mut Measured) {
        if self.is_entered_in(race.parts)
            && let Some(fault) = self.fault_in(race.parts)
        {
            race.timed.retain(|samples| samples.entrant.name != self.solver.name);
            race.unranked.push(Unranked { entrant: self.info(race.parts), fault: fault.clone() });
        }
    }

    pub fn info(&self, parts: Parts) -> EntrantInfo {
        let mut verdict = Verdict::Right;
        for part in parts.iter() {
            let part_verdict = self.verdicts.get(&part).cloned().unwrap_or(Verdict::Unknown);
            if verdict == Verdict::Right || matches!(part_verdict, Verdict::Wrong(_)) {
                verdict = part_verdict;
            }
        }
        // The checked run was right, but a timed run gave a different answer.
        if let Some(Fault { kind: FaultKind::DiffersWhenTimed, reason }) = self.fault_in(parts)
            && verdict == Verdict::Right
        {
            verdict = Verdict::Wrong(reason.clone());
        }
        let answers =
            parts.iter().filter_map(|part| self.answer(part)).map(str::to_owned).collect();
        EntrantInfo {
            name: self.solver.name.clone(),
            label: self.label.clone(),
            side: self.side.clone(),
            solution: self.solver.solution().map(|solution| solution.name.clone()),
            is_representative: self.is_representative,
            is_one_pass: self.is_one_pass,
            is_saved: self.is_saved,
            verdict,
            answers,
        }
    }
}
