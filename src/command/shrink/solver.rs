//! One side of a disagreement, and what it makes of a text.

use std::process::Stdio;
use std::time::Duration;

use anyhow::Result;
use tinsel::Part;
use tinsel::internal::{Params, Parts};

use crate::process::stopwatch::Stopwatch;
use crate::process::{Failure, FailureKind, Job, LoadedDay, Outcome, Prints};
use crate::race::printed::answers_in;

#[derive(Clone)]
pub struct Solver {
    pub name: String,
    /// A command only borrows it, to end with its worker.
    pub day: LoadedDay,
    pub code: Code,
}

#[derive(Clone)]
pub enum Code {
    /// The solution of that name.
    Solution(String),
    Command {
        line: String,
        /// The parts that the user asked about. A lone line answers the first of them.
        asked: Parts,
    },
}

impl Solver {
    pub fn solution(name: String, day: &LoadedDay, solution: &str) -> Self {
        Self { name, day: day.clone(), code: Code::Solution(solution.to_owned()) }
    }

    pub fn solve(&self, part: Part, text: &str, timeout: Duration) -> Result<Outcome> {
        let solution = match &self.code {
            Code::Solution(name) => self.day.solution(name)?,
            Code::Command { line, asked } => {
                return self.run_command(line, *asked, part, text, timeout);
            }
        };
        if solution.kind(part).is_none() {
            return Ok(Outcome::Unsolved);
        }
        let job = Job {
            day: &self.day,
            solution,
            parts: Parts::Only(part),
            text,
            params: &Params::new(),
            timeout: Some(timeout),
            prints: Prints::Discard,
        };
        Ok(job.run()?.parts.remove(&part).unwrap_or(Outcome::Unsolved))
    }

    fn run_command(
        &self,
        line: &str,
        asked: Parts,
        part: Part,
        text: &str,
        timeout: Duration,
    ) -> Result<Outcome> {
        let stopwatch = Stopwatch::new(&self.day, text, timeout)?;
        let finished = match stopwatch.run(stopwatch.command(line), Stdio::null()) {
            Ok(finished) => finished,
            Err(failure) => return Ok(Outcome::Failed(failure)),
        };
        Ok(match answers_in(&finished.output, asked, self.day.parts) {
            Ok(answers) => {
                answers.get(&part).map_or(Outcome::Unsolved, |it| Outcome::solved(it, 0))
            }
            Err(error) => Outcome::Failed(Failure::new(FailureKind::Error, error.to_string())),
        })
    }
}
