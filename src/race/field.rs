//! Who may race. Every entrant runs once with checks on, and only right answers get a rank.

use std::collections::BTreeMap;
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::Result;
use tinsel::Part;
use tinsel::internal::{MAIN, Params, Parts};

use super::built::Builds;
use super::meeting::Meeting;
use crate::base::terminal::Spinner;
use crate::runner::process::{Stopwatch, command_line};
use crate::runner::results::{Outcome, Status, Verdict, disagreement};
use crate::runner::{Job, Prints, Solution, Solved};

#[derive(Clone, Copy)]
pub enum Contender<'a> {
    Solution { builds: Builds<'a>, solution: &'a Solution, revision: Option<&'a str> },
    Command(&'a str),
}

pub struct Entrant<'a> {
    pub name: String,
    pub contender: Contender<'a>,
    /// The checked run, which is also the pilot for the number of rounds.
    pub trial: Solved,
    pub wall: Duration,
    pub verdicts: BTreeMap<Part, Verdict>,
    /// Why a part gets no rank.
    pub faults: BTreeMap<Part, String>,
}

pub struct Field<'a> {
    pub entrants: Vec<Entrant<'a>>,
    pub problems: Vec<String>,
    /// Only where another program is entered.
    pub stopwatch: Option<Stopwatch>,
}

impl<'a> Field<'a> {
    pub fn qualify(meeting: &Meeting<'a>) -> Result<Self> {
        let _spinner = Spinner::start(format!("{}, checking answers", meeting.today.checked.id));
        let mut field = Self { entrants: Vec::new(), problems: Vec::new(), stopwatch: None };
        let past = meeting.past.map(|(revision, builds)| (Some(revision), builds));
        for (revision, builds) in [(None, meeting.today)].into_iter().chain(past) {
            for solution in &builds.checked.solutions {
                let Some(parts) = meeting.parts.filter(|part| solution.kind(part).is_some()) else {
                    continue;
                };
                if solution.is_one_pass() && parts != Parts::Both {
                    continue;
                }
                let name = revision.map_or(solution.name.clone(), |revision| {
                    format!("{}@{revision}", solution.name)
                });
                let started = Instant::now();
                let trial = checked_run(
                    meeting,
                    builds,
                    solution,
                    parts,
                    &meeting.input.text,
                    meeting.params,
                )?;
                field.enter(
                    name,
                    Contender::Solution { builds, solution, revision },
                    trial,
                    started,
                );
            }
        }
        // Each gets its own, which takes along whatever a command that timed out has left running.
        let stopwatch =
            || Stopwatch::new(meeting.today.timed, &meeting.input.text, meeting.timeout);
        for (name, line) in meeting.commands {
            let (stopwatch, started) = (stopwatch()?, Instant::now());
            let trial = read_answers(stopwatch.run(command_line(line), Stdio::inherit()), meeting);
            field.enter(name.clone(), Contender::Command(line), trial, started);
        }
        field.stopwatch = meeting.commands.first().map(|_| stopwatch()).transpose()?;
        field.problems.extend(field.entrants.first().and_then(|main| main.trial.unread_params()));
        for part in meeting.parts.iter() {
            field.judge(meeting, part)?;
        }
        Ok(field)
    }

    fn enter(&mut self, name: String, contender: Contender<'a>, trial: Solved, started: Instant) {
        if self.entrants.iter().any(|other| other.name == name) {
            return self
                .problems
                .push(format!("two entrants are called {name:?}; the second was left out"));
        }
        let (verdicts, faults) = Default::default();
        self.entrants.push(Entrant {
            name,
            contender,
            trial,
            wall: started.elapsed(),
            verdicts,
            faults,
        });
    }

    /// A known answer decides. Else the examples do, and else a majority that has `main` in it.
    fn judge(&mut self, meeting: &Meeting, part: Part) -> Result<()> {
        for entrant in &mut self.entrants {
            let Some(outcome) = entrant.trial.parts.get(&part) else { continue };
            let verdict = Verdict::given(meeting.known.part(part), outcome);
            let fault = match (&verdict, outcome.answer()) {
                (Verdict::Wrong(reason), Some(answer)) => {
                    Some(format!("it answers {answer}; {reason}"))
                }
                _ => outcome.error.clone(),
            };
            entrant.faults.extend(fault.map(|fault| (part, fault)));
            entrant.verdicts.insert(part, verdict);
        }
        let Some(dispute) = disagreement(part, &self.open_answers(part)) else { return Ok(()) };
        self.problems.push(dispute);
        for entrant in
            self.entrants.iter_mut().filter(|entrant| entrant.open_answer(part).is_some())
        {
            if let Some(number) = failed_example(meeting, entrant, part)? {
                entrant.faults.insert(part, format!("it fails example {number}"));
            }
        }

        let answers = self.open_answers(part);
        let support = |claim: &str| answers.iter().filter(|(_, answer)| *answer == claim).count();
        let trusted = answers.iter().find(|&&(name, answer)| {
            support(answer) == answers.len()
                || (name == MAIN && 2 * support(answer) > answers.len())
        });
        let trusted = trusted.map(|(_, answer)| (*answer).to_owned());
        for entrant in &mut self.entrants {
            let fault = match (entrant.open_answer(part), &trusted) {
                (Some(answer), Some(trusted)) if answer != trusted => {
                    format!("it answers {answer}, and most answer {trusted}")
                }
                (Some(answer), None) => {
                    format!("it answers {answer}, and nothing shows who is right")
                }
                _ => continue,
            };
            entrant.faults.insert(part, fault);
        }
        Ok(())
    }

    fn open_answers(&self, part: Part) -> Vec<(&str, &str)> {
        self.entrants
            .iter()
            .filter_map(|entrant| Some((entrant.name.as_str(), entrant.open_answer(part)?)))
            .collect()
    }

    /// The entrants of the race for `parts`, with those that failed in it.
    pub fn entered_in(&self, parts: Parts) -> Vec<&Entrant<'a>> {
        let is_entered = |entrant: &&Entrant| {
            let attempted = Parts::Both.filter(|part| {
                entrant.trial.parts.get(&part).is_some_and(|o| o.status != Status::Unsolved)
            });
            match entrant.contender {
                Contender::Solution { solution, .. } if !solution.is_one_pass() => attempted
                    .is_some_and(|attempted| parts.iter().all(|part| attempted.contains(part))),
                // Its time cannot be split.
                _ => attempted == Some(parts),
            }
        };
        self.entrants.iter().filter(is_entered).collect()
    }
}

impl Entrant<'_> {
    /// Its answer, unless that has been found wrong.
    fn open_answer(&self, part: Part) -> Option<&str> {
        self.trial.parts.get(&part).filter(|_| !self.faults.contains_key(&part))?.answer()
    }
}

fn checked_run(
    meeting: &Meeting,
    builds: Builds,
    solution: &Solution,
    parts: Parts,
    text: &str,
    params: &Params,
) -> Result<Solved> {
    let timeout = Some(meeting.timeout);
    Job { day: builds.checked, solution, parts, text, params, timeout, prints: Prints::Hide }
        .run(&mut |_| ())
}

fn failed_example(meeting: &Meeting, entrant: &Entrant, part: Part) -> Result<Option<usize>> {
    let Contender::Solution { builds, solution, .. } = entrant.contender else { return Ok(None) };
    for (example, number) in meeting.examples.iter().zip(1..) {
        let needed = if solution.is_one_pass() { Parts::Both } else { Parts::Only(part) };
        if needed.iter().all(|part| example.expected(part).is_some()) && !example.is_proposed(part)
        {
            let solved = checked_run(
                meeting,
                builds,
                solution,
                Parts::Only(part),
                &example.input(),
                &example.params(),
            )?;
            if solved.parts[&part].answer() != example.expected(part).as_deref() {
                return Ok(Some(number));
            }
        }
    }
    Ok(None)
}

/// A program prints one answer a line: for each part of the day, or for those being raced.
fn read_answers(run: Result<(u64, String), Outcome>, meeting: &Meeting) -> Solved {
    let mut solved = Solved::default();
    let outcomes = run.and_then(|(mut ns, output)| {
        let lines: Vec<_> = output.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        let parts = if lines.len() == 1 { meeting.parts } else { meeting.today.checked.parts };
        if lines.is_empty() || lines.len() > parts.iter().count() {
            let complaint =
                format!("it printed {} lines, and should print one answer a line", lines.len());
            return Err(Outcome::failed(Status::Error, complaint));
        }
        let raced = parts.iter().zip(lines).filter(|(part, _)| meeting.parts.contains(*part));
        Ok(raced
            .map(|(part, line)| (part, Outcome::answered(Some(line), std::mem::take(&mut ns))))
            .collect())
    });
    solved.parts = outcomes.unwrap_or_else(|failure| {
        meeting.parts.iter().map(|part| (part, failure.clone())).collect()
    });
    solved
}
