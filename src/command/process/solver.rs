//! A solution or another program, as one thing that turns a text into answers.

use std::process::Stdio;

use anyhow::Result;
use tinsel::internal::Parts;

use super::connection::Prints;
use super::day::{LoadedDay, Solution};
use super::job::{Job, Solved};
use super::outcome::{Failure, FailureKind, Outcome};
use super::printed;
use super::stopwatch::{Finished, Stopwatch};

#[derive(Clone)]
pub struct Solver {
    pub name: String,
    /// A command only borrows it, to end with its worker.
    pub day: LoadedDay,
    pub code: Code,
}

#[derive(Clone)]
pub enum Code {
    Solution(Solution),
    Command {
        line: String,
        /// The parts that the user asked about. A lone line answers the first of them.
        asked: Parts,
    },
}

impl Solver {
    /// `label` is that of the opponent whose day it is, if it is not the user's own.
    pub fn of_solution(day: &LoadedDay, solution: &Solution, label: Option<&str>) -> Self {
        let name = match label {
            Some(label) => format!("{}@{label}", solution.name),
            None => solution.name.clone(),
        };
        Self { name, day: day.clone(), code: Code::Solution(solution.clone()) }
    }

    pub fn of_command(day: &LoadedDay, name: &str, line: &str, asked: Parts) -> Self {
        let code = Code::Command { line: line.to_owned(), asked };
        Self { name: name.to_owned(), day: day.clone(), code }
    }

    /// `None` for a command.
    pub fn solution(&self) -> Option<&Solution> {
        match &self.code {
            Code::Solution(solution) => Some(solution),
            Code::Command { .. } => None,
        }
    }

    /// Runs those of the job's parts that it has.
    pub fn solve(&self, job: Job) -> Result<Solved> {
        let line = match &self.code {
            Code::Command { line, .. } => line,
            Code::Solution(solution) => {
                return match job.parts.filter(|part| solution.kind(part).is_some()) {
                    Some(parts) => Job { parts, ..job }.run(&self.day, solution),
                    None => Ok(Solved::default()),
                };
            }
        };
        // Each run gets its own, which takes along whatever a command has left running.
        let stopwatch = Stopwatch::new(&self.day, job.text, job.timeout)?;
        let errors = if job.prints == Prints::Discard { Stdio::null() } else { Stdio::inherit() };
        let run = stopwatch.run(stopwatch.command(line), errors);
        match run.and_then(|finished| self.answers_of(&finished)) {
            Ok(solved) => Ok(solved),
            Err(failure) => {
                let mut solved = Solved::default();
                solved.fail(job.parts, &failure);
                Ok(solved)
            }
        }
    }

    /// Reads what a command has printed.
    pub fn answers_of(&self, finished: &Finished) -> Result<Solved, Failure> {
        let mut solved = Solved::default();
        let Code::Command { asked, .. } = self.code else { return Ok(solved) };
        let answers =
            printed::answers_in(&finished.output, asked, self.day.parts, &printed::Answers::new())
                .map_err(|complaint| Failure::new(FailureKind::Error, complaint.to_string()))?;
        for (part, answer) in answers.into_iter().filter(|(part, _)| asked.contains(*part)) {
            // The process has one time, which goes to the first of its parts.
            let ns = if solved.parts.is_empty() { finished.ns } else { 0 };
            solved.parts.insert(part, Outcome::solved(&answer, ns));
        }
        Ok(solved)
    }
}
