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
    code: Code,
    /// A friend's program, for when calling their functions does not give the expected answers.
    pub fallback: Option<Box<Solver>>,
    /// The first run of somebody else's code decides this.
    final_newline: OnceCell<FinalNewline>,
}

#[derive(Clone)]
enum Code {
    Solution(Solution),
    Command(External),
}

/// Many people save their inputs without a final newline, and their code relies on that.
#[derive(Clone, Copy, PartialEq)]
enum FinalNewline {
    Keep,
    Strip,
}

impl Solver {
    pub fn of_solution(name: String, day: &LoadedDay, solution: &Solution) -> Self {
        let final_newline =
            if day.program.is_foreign { OnceCell::new() } else { FinalNewline::Keep.into() };
        let code = Code::Solution(solution.clone());
        Self { name, day: day.clone(), code, fallback: None, final_newline }
    }

    pub fn of_program(name: String, day: &LoadedDay, program: External) -> Self {
        let code = Code::Command(program);
        Self { name, day: day.clone(), code, fallback: None, final_newline: OnceCell::new() }
    }

    /// How many processes it starts to solve `parts`. A solution is called, and starts none.
    pub fn process_count(&self, parts: Parts) -> usize {
        match &self.code {
            Code::Solution(_) => 0,
            Code::Command(program) => program.runs.len().min(parts.iter().count()),
        }
    }

    /// Whether it has only one time for both parts.
    pub fn is_one_pass(&self) -> bool {
        match &self.code {
            Code::Solution(solution) => solution.is_one_pass(),
            Code::Command(program) => !program.runs_parts_apart(),
        }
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

    /// Like [`Self::solve`], but switches to the fallback if the answers are not the expected ones.
    ///
    /// The author's own program has the last word on what their answers are.
    pub fn solve_or_fall_back(&mut self, job: Job, reference: &Reference) -> Result<Solved> {
        let solved = self.solve(job, reference)?;
        let answers = solved.answers();
        let is_expected = |part| match reference.answer(part) {
            Some(expected) => answers.get(&part).is_some_and(|answer| answer == expected),
            None => true,
        };
        if (solved.has_failed() || !job.parts.iter().all(is_expected))
            && let Some(fallback) = self.fallback.take()
        {
            let by_program = fallback.solve(job, reference)?;
            if !by_program.has_failed() && by_program.answers().len() >= answers.len() {
                *self = *fallback;
                return Ok(by_program);
            }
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
