//! A solution or another program, as one thing that turns a text into answers.

use anyhow::Result;
use tinsel::internal::Parts;

use super::day::{LoadedDay, Solution};
use super::external::External;
use super::job::{Job, Solved};
use super::printed::Answers;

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
    Command(External),
}

/// A program that `--with` enters.
#[derive(Clone)]
pub struct NamedCommand {
    pub name: String,
    pub line: String,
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

    pub fn of_command(day: &LoadedDay, command: &NamedCommand, asked: Parts) -> Self {
        let code = Code::Command(External::new(vec![command.line.clone()], None, asked));
        Self { name: command.name.clone(), day: day.clone(), code }
    }

    /// `None` for a command.
    pub fn solution(&self) -> Option<&Solution> {
        match &self.code {
            Code::Solution(solution) => Some(solution),
            Code::Command(_) => None,
        }
    }

    /// Runs those of the job's parts that it has.
    ///
    /// `expected` helps to find the answers in what a command prints, and may be empty.
    pub fn solve(&self, job: Job, expected: &Answers) -> Result<Solved> {
        match &self.code {
            Code::Command(program) => program.solve(&self.day, job, expected),
            Code::Solution(solution) => {
                match job.parts.filter(|part| solution.kind(part).is_some()) {
                    Some(parts) => Job { parts, ..job }.run(&self.day, solution),
                    None => Ok(Solved::default()),
                }
            }
        }
    }
}
