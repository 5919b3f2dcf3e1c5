//! A solution or another program, as one thing that turns a text into answers.

use std::cell::OnceCell;

use anyhow::Result;
use tinsel::internal::Parts;

use super::day::{LoadedDay, Solution};
use super::external::External;
use super::job::{Job, Solved};
use super::outcome::{FailureKind, Outcome};
use super::output::{Answers, Reference};
use crate::base::files;

#[derive(Clone)]
pub struct Solver {
    pub name: String,
    /// A command only borrows it, to end with its worker.
    pub day: LoadedDay,
    pub code: Code,
    /// The first run of somebody else's code decides this.
    final_newline: OnceCell<FinalNewline>,
}

#[derive(Clone)]
pub enum Code {
    Solution(Solution),
    Command(External),
}

/// Many people save their inputs without a final newline, and their code relies on that.
#[derive(Clone, Copy, PartialEq)]
enum FinalNewline {
    Keep,
    Strip,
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
        let final_newline =
            if day.program.is_foreign { OnceCell::new() } else { FinalNewline::Keep.into() };
        Self { name, day: day.clone(), code: Code::Solution(solution.clone()), final_newline }
    }

    pub fn of_program(name: String, day: &LoadedDay, program: External) -> Self {
        Self {
            name,
            day: day.clone(),
            code: Code::Command(program),
            final_newline: OnceCell::new(),
        }
    }

    pub fn of_command(day: &LoadedDay, command: &NamedCommand, requested: Parts) -> Self {
        let runs = vec![command.line.clone()];
        let program = External { runs, patterns: Vec::new(), workplace: None, requested };
        Self::of_program(command.name.clone(), day, program)
    }

    /// `None` for a command.
    pub fn solution(&self) -> Option<&Solution> {
        match &self.code {
            Code::Solution(solution) => Some(solution),
            Code::Command(_) => None,
        }
    }

    /// The input in the form that this code needs.
    pub fn prepare_input<'a>(&self, text: &'a str) -> &'a str {
        self.final_newline.get().unwrap_or(&FinalNewline::Keep).apply(text)
    }

    /// Runs those of the job's parts that it has.
    pub fn solve(&self, job: Job, reference: &Reference) -> Result<Solved> {
        let is_first_run = self.final_newline.get().is_none();
        if !is_first_run {
            return self.run(Job { text: self.prepare_input(job.text), ..job }, reference);
        }
        let mut solved = self.run_with_retry(job, reference)?;
        if let Code::Command(program) = &self.code {
            let job = Job { text: self.prepare_input(job.text), ..job };
            program.check_reads_input(&self.day, job, reference, &mut solved)?;
        }
        Ok(solved)
    }

    /// Tries the other form of the input after a crash, or a contradiction of a known answer.
    ///
    /// A disagreement with `main` is no reason, because a correct program that loses its last line
    /// could then confirm a wrong answer.
    fn run_with_retry(&self, job: Job, reference: &Reference) -> Result<Solved> {
        let marker = match &self.code {
            Code::Command(program) => program.newline_marker(&self.day, job.text),
            Code::Solution(_) => None,
        };
        let (mut form, other_form) = if marker.as_ref().is_some_and(|path| path.exists()) {
            (FinalNewline::Strip, FinalNewline::Keep)
        } else {
            (FinalNewline::Keep, FinalNewline::Strip)
        };
        let mut solved = self.run(Job { text: form.apply(job.text), ..job }, reference)?;
        if has_crashed(&solved) || contradicts(&solved, &reference.known) {
            let retry = self.run(Job { text: other_form.apply(job.text), ..job }, reference)?;
            if is_improvement(&retry, &solved, &reference.known) {
                (form, solved) = (other_form, retry);
                match marker {
                    Some(path) if form == FinalNewline::Strip => files::write(&path, "")?,
                    Some(path) => std::fs::remove_file(path)?,
                    None => {}
                }
            }
        }
        self.final_newline.get_or_init(|| form);
        Ok(solved)
    }

    fn run(&self, job: Job, reference: &Reference) -> Result<Solved> {
        match &self.code {
            Code::Command(program) => program.solve(&self.day, job, reference),
            Code::Solution(solution) => {
                match job.parts.filter(|part| solution.kind(part).is_some()) {
                    Some(parts) => Job { parts, ..job }.run(&self.day, solution),
                    None => Ok(Solved::default()),
                }
            }
        }
    }
}

impl FinalNewline {
    fn apply(self, text: &str) -> &str {
        match self {
            Self::Keep => text,
            Self::Strip => text.strip_suffix('\n').unwrap_or(text),
        }
    }
}

fn has_crashed(solved: &Solved) -> bool {
    let mut failures = solved.parts.values().filter_map(Outcome::failure);
    failures.any(|failure| {
        matches!(failure.kind, FailureKind::Error | FailureKind::Panic | FailureKind::Crash)
    })
}

fn contradicts(solved: &Solved, known: &Answers) -> bool {
    known.iter().any(|(part, known)| match solved.parts.get(part) {
        Some(Outcome::Solved { reading, .. }) => reading.text != *known,
        Some(Outcome::Failed(failure)) => failure.kind == FailureKind::Unreadable,
        _ => false,
    })
}

/// Only a known answer lets a retry replace an answer that the first run gave.
fn is_improvement(retry: &Solved, first: &Solved, known: &Answers) -> bool {
    let (new, old) = (retry.answers(), first.answers());
    if contradicts(first, known) {
        let confirmed = |answers: &Answers| {
            known.iter().filter(|&(part, known)| answers.get(part) == Some(known)).count()
        };
        return confirmed(&new) > confirmed(&old);
    }
    new.len() > old.len() && old.iter().all(|(part, answer)| new.get(part) == Some(answer))
}
