//! Who takes part. Every entrant first runs once with overflow checks, for its answers.

use std::collections::BTreeMap;
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::Result;
use tinsel::Part;
use tinsel::internal::{Kind, Params, Parts};

use super::builds::Builds;
use super::printed;
use super::results::{Entry, Fault, FaultKind, Side};
use super::setup::Setup;
use crate::base::terminal::Spinner;
use crate::process::stopwatch::{Finished, Stopwatch};
use crate::process::{Failure, FailureKind, Outcome};
use crate::process::{Job, Prints, Solution, Solved};
use crate::run::results::Verdict;

pub struct Entrant<'a> {
    pub name: String,
    pub side: Side,
    pub code: Code<'a>,
    /// The run that checked its answers. The number of rounds is planned from its times.
    pub checked: Solved,
    /// All that the checked run took, with the start of its process.
    pub checked_wall: Duration,
    pub verdicts: BTreeMap<Part, Verdict>,
    /// Why a part gets no rank.
    pub faults: BTreeMap<Part, Fault>,
}

#[derive(Clone, Copy)]
pub enum Code<'a> {
    Solution { builds: Builds<'a>, solution: &'a Solution },
    Command(&'a str),
}

/// Runs every solution and command once. What keeps one from entering is added to `problems`.
pub fn enter_all<'a>(setup: &Setup<'a>, problems: &mut Vec<String>) -> Result<Vec<Entrant<'a>>> {
    let _spinner = Spinner::start(format!("{}, checking answers", setup.today.checked.id));
    let mut all = enter_solutions(setup, setup.today, None)?;
    if let Some(against) = setup.against
        && let Some(builds) = against.builds
    {
        all.extend(enter_solutions(setup, builds, Some(against.label))?);
    }
    for (name, line) in setup.commands {
        all.push(enter_command(setup, name, line)?);
    }

    let mut entrants: Vec<Entrant> = Vec::new();
    for entrant in all {
        let name = &entrant.name;
        if entrants.iter().any(|other| other.name == *name) {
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

/// `label` is that of the other side of `--against`, and `None` for today's code.
fn enter_solutions<'a>(
    setup: &Setup,
    builds: Builds<'a>,
    label: Option<&str>,
) -> Result<Vec<Entrant<'a>>> {
    let mut entrants = Vec::new();
    for solution in &builds.checked.solutions {
        let Some(parts) = setup.parts.filter(|part| solution.kind(part).is_some()) else {
            continue;
        };
        if solution.is_one_pass() && parts != Parts::Both {
            continue;
        }
        let own_name = solution.name.clone();
        let (name, side) = match label {
            Some(label) => (format!("{own_name}@{label}"), Side::Against { solution: own_name }),
            None => (own_name, Side::Today),
        };
        let started = Instant::now();
        let checked = run_checked(setup, builds, solution, parts, &setup.input.text, setup.params)?;
        let code = Code::Solution { builds, solution };
        entrants.push(Entrant::new(name, side, code, checked, started.elapsed()));
    }
    Ok(entrants)
}

fn enter_command<'a>(setup: &Setup, name: &str, line: &'a str) -> Result<Entrant<'a>> {
    // Each gets its own, which takes along whatever a command that timed out has left running.
    let stopwatch = Stopwatch::new(setup.today.timed, &setup.input.text, setup.timeout)?;
    let started = Instant::now();
    let run = stopwatch.run(stopwatch.command(line), Stdio::inherit());
    let mut checked = Solved::default();
    match run.and_then(|finished| answers_of_command(&finished, setup)) {
        Ok(outcomes) => checked.parts = outcomes,
        Err(failure) => checked.fail(setup.parts, &failure),
    }
    let code = Code::Command(line);
    Ok(Entrant::new(name.to_owned(), Side::Command, code, checked, started.elapsed()))
}

pub fn run_checked(
    setup: &Setup,
    builds: Builds,
    solution: &Solution,
    parts: Parts,
    text: &str,
    params: &Params,
) -> Result<Solved> {
    let timeout = Some(setup.timeout);
    Job { day: builds.checked, solution, parts, text, params, timeout, prints: Prints::Hide }.run()
}

pub fn answers_of_command(
    finished: &Finished,
    setup: &Setup,
) -> Result<BTreeMap<Part, Outcome>, Failure> {
    let answers = printed::answers_in(&finished.output, setup.parts, setup.today.checked.parts)
        .map_err(|complaint| Failure::new(FailureKind::Error, complaint.to_string()))?;
    let mut outcomes = BTreeMap::new();
    for (part, answer) in answers {
        if setup.parts.contains(part) {
            // The process has one time, which goes to the first of its parts.
            let ns = if outcomes.is_empty() { finished.ns } else { 0 };
            outcomes.insert(part, Outcome::solved(&answer, ns));
        }
    }
    Ok(outcomes)
}

impl<'a> Entrant<'a> {
    fn new(name: String, side: Side, code: Code<'a>, checked: Solved, wall: Duration) -> Self {
        let (verdicts, faults) = (BTreeMap::new(), BTreeMap::new());
        Self { name, side, code, checked, checked_wall: wall, verdicts, faults }
    }

    /// The answer that it gave in its checked run.
    pub fn answer(&self, part: Part) -> Option<&str> {
        self.checked.parts.get(&part)?.answer()
    }

    /// Whether it belongs in the race for `parts`, even if only as a failure.
    pub fn is_entered_in(&self, parts: Parts) -> bool {
        let has_attempted =
            |part| self.checked.parts.get(&part).is_some_and(|outcome| !outcome.is_unsolved());
        match self.code {
            Code::Solution { solution, .. } if !solution.is_one_pass() => {
                parts.iter().all(has_attempted)
            }
            // Its time cannot be split, so it races only for exactly the parts that it answers.
            _ => Parts::Both.filter(has_attempted) == Some(parts),
        }
    }

    pub fn fault_in(&self, parts: Parts) -> Option<&Fault> {
        parts.iter().find_map(|part| self.faults.get(&part))
    }

    pub fn uses_todays_parser(&self, parts: Parts) -> bool {
        match self.code {
            Code::Solution { solution, .. } if self.side == Side::Today => {
                parts.iter().all(|part| solution.kind(part) == Some(Kind::Parsed))
            }
            _ => false,
        }
    }

    pub fn has_first_library(&self) -> bool {
        matches!(self.code, Code::Solution { builds, .. } if builds.timed.has_first_library())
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
        Entry { name: self.name.clone(), side: self.side.clone(), verdict, answers }
    }
}
