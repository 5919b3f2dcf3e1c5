//! A common interface for running a solution or an external program on an input.

use std::cell::OnceCell;
use std::{fs, mem};

use anyhow::Result;
use tinsel::internal::{MAIN, Parts};

use super::day::{LoadedDay, Solution};
use super::external::ExternalProgram;
use super::job::{Job, Solved};
use super::outcome::{Failure, FailureKind, Outcome};
use super::output::{Answers, Reference};
use crate::base::files;

#[derive(Clone)]
pub struct Solver {
    pub name: String,
    /// For an external program, this is the user's day, whose worker provides the process group.
    pub day: LoadedDay,
    code: Code,
    /// An opponent's program, used if calling their functions does not give the expected answers.
    pub fallback: Option<Box<Solver>>,
    /// Why tinsel's call may not give the program's answer. If set, only a known answer counts.
    pub doubt: Option<String>,
    /// Set if the opponent's caller is unknown, to test for a newline bug that both days share.
    pub users_day: Option<LoadedDay>,
    /// Whether the input keeps its final newline. For other people's code, the first run decides.
    final_newline: OnceCell<FinalNewline>,
}

#[derive(Clone)]
enum Code {
    Solution(Solution),
    External(ExternalProgram),
}

/// Many people save their inputs without a final newline, and their code relies on that.
#[derive(Clone, Copy, PartialEq)]
enum FinalNewline {
    Keep,
    Strip,
}

impl Solver {
    pub fn from_solution(name: String, day: &LoadedDay, solution: &Solution) -> Self {
        let solver = Self::new(name, day, Code::Solution(solution.clone()));
        if !day.program.is_foreign {
            solver.final_newline.get_or_init(|| FinalNewline::Keep);
        }
        solver
    }

    pub fn from_program(name: String, day: &LoadedDay, program: ExternalProgram) -> Self {
        Self::new(name, day, Code::External(program))
    }

    fn new(name: String, day: &LoadedDay, code: Code) -> Self {
        Self {
            name,
            day: day.clone(),
            code,
            fallback: None,
            doubt: None,
            users_day: None,
            final_newline: OnceCell::new(),
        }
    }

    /// Returns how many processes are spawned to solve `parts`, not counting workers.
    pub fn process_count(&self, parts: Parts) -> usize {
        match &self.code {
            Code::Solution(_) => 0,
            Code::External(program) => program.runs.len().min(parts.iter().count()),
        }
    }

    pub fn is_one_pass(&self) -> bool {
        match &self.code {
            Code::Solution(solution) => solution.is_one_pass(),
            Code::External(program) => !program.has_command_per_part(),
        }
    }

    pub fn solution(&self) -> Option<&Solution> {
        match &self.code {
            Code::Solution(solution) => Some(solution),
            Code::External(_) => None,
        }
    }

    /// Identifies the files and settings of an entry's program. `None` for any other code.
    pub fn entry_version(&self) -> Option<String> {
        let Code::External(program) = &self.code else { return None };
        let copy = program.program_dir.as_ref()?.copy.borrow();
        Some(format!("{:?}", (copy.version(), &program.runs, &program.patterns, self.day.parts)))
    }

    pub fn prepare_input<'a>(&self, text: &'a str) -> &'a str {
        self.final_newline.get().unwrap_or(&FinalNewline::Keep).apply(text)
    }

    /// Runs the job, skipping parts that this solver does not implement.
    pub fn solve(&self, job: Job, reference: &Reference) -> Result<Solved> {
        match self.final_newline.get() {
            Some(newline) => self.run(Job { text: newline.apply(job.text), ..job }, reference),
            None => self.run_with_retry(job, reference),
        }
    }

    /// Like [`Self::solve`], but fails a program's answer if it was not computed from the input.
    fn solve_from_input(&self, job: Job, reference: &Reference) -> Result<Solved> {
        let mut solved = self.solve(job, reference)?;
        if let Code::External(program) = &self.code {
            let job = Job { text: self.prepare_input(job.text), ..job };
            program.fail_if_input_is_ignored(&self.day, job, reference, &mut solved)?;
        }
        Ok(solved)
    }

    /// Like [`Self::solve`], but switches to the fallback if the answers are not the expected ones,
    /// because tinsel may have called the opponent's functions wrongly.
    pub fn solve_or_fall_back(&mut self, job: Job, reference: &Reference) -> Result<Solved> {
        let mut solved = self.solve_from_input(job, reference)?;
        let answers = solved.answers();
        if self.shares_newline_bug(&answers, job, reference)? {
            let doubt = "the answer changes if their caller trims the input";
            self.doubt.get_or_insert(doubt.to_owned());
        }
        let has_doubt = self.doubt.is_some();
        let is_expected = |part| match reference.answer(part) {
            // The step that tinsel's call leaves out may be the one that the user forgot too.
            _ if has_doubt && !reference.known.contains_key(&part) => !answers.contains_key(&part),
            Some(expected) => answers.get(&part).is_some_and(|answer| answer == expected),
            None => true,
        };
        let mut advice = "To run the whole program, add an entry to opponents.toml".to_owned();
        if (solved.has_failed() || !job.parts.iter().all(is_expected))
            && let Some(fallback) = self.fallback.take()
        {
            let fallback_result = fallback.solve_from_input(job, reference)?;
            if !fallback_result.has_failed() && fallback_result.answers().len() >= answers.len() {
                *self = *fallback;
                return Ok(fallback_result);
            }
            if let Some(failure) = fallback_result.parts.values().find_map(Outcome::failure) {
                advice = format!("Its entry in opponents.toml failed too: {}", failure.message);
            }
        }
        if let Some(doubt) = &self.doubt {
            for (&part, outcome) in &mut solved.parts {
                if !is_expected(part) && !outcome.is_unsolved() {
                    let message = format!(
                        "tinsel's call may differ from theirs, because {doubt}, and no known answer \
                         confirms the result. {advice}"
                    );
                    *outcome = Outcome::Failed(Failure::new(FailureKind::Error, message));
                }
            }
        }
        Ok(solved)
    }

    /// Whether unconfirmed `answers` agree with `main`, and both change in the same way without the
    /// final newline. The opponent's own caller may trim it, and so get the right answer.
    fn shares_newline_bug(
        &self,
        answers: &Answers,
        job: Job,
        reference: &Reference,
    ) -> Result<bool> {
        let Some(users_day) = &self.users_day else { return Ok(false) };
        let are_known = answers.keys().all(|part| reference.known.contains_key(part));
        if are_known || reference.disputes(answers) {
            return Ok(false);
        }
        let job = Job { text: FinalNewline::Strip.apply(job.text), ..job };
        let trimmed = self.run(job, reference)?;
        if contradicts(&trimmed, &reference.known) || !contradicts(&trimmed, answers) {
            return Ok(false);
        }
        let main_answers = job.run(users_day, users_day.solution(MAIN)?)?.answers();
        Ok(!contradicts(&trimmed, &main_answers))
    }

    /// Like [`Self::solve_or_fall_back`], for answers that will be judged.
    pub fn solve_for_verdict(&mut self, job: Job, reference: &Reference) -> Result<Solved> {
        let mut solved = self.solve_or_fall_back(job, reference)?;
        fail_parts_that_depend_on_newline(&mut solved, reference);
        fail_placeholders_for_pictures(&mut solved, reference);
        Ok(solved)
    }

    /// Runs the job. After a crash or an unexpected answer, retries with the input's final newline
    /// toggled.
    ///
    /// Agreeing with the user's `main` solution is no reason to prefer the retry: without the
    /// newline, a correct program might skip the last line and so confirm a wrong answer.
    fn run_with_retry(&self, job: Job, reference: &Reference) -> Result<Solved> {
        let marker = match &self.code {
            Code::External(program) => program.newline_marker(&self.day, job.text),
            Code::Solution(_) => None,
        };
        let (mut newline, other_newline) = if marker.as_ref().is_some_and(|path| path.exists()) {
            (FinalNewline::Strip, FinalNewline::Keep)
        } else {
            (FinalNewline::Keep, FinalNewline::Strip)
        };
        let mut solved = self.run(Job { text: newline.apply(job.text), ..job }, reference)?;
        if has_crashed(&solved)
            || contradicts(&solved, &reference.known)
            || reference.disputes(&solved.answers())
        {
            let mut retry =
                self.run(Job { text: other_newline.apply(job.text), ..job }, reference)?;
            if is_improvement(&retry, &solved, &reference.known) {
                newline = other_newline;
                mem::swap(&mut solved, &mut retry);
                match marker {
                    Some(path) if newline == FinalNewline::Strip => files::write(&path, "")?,
                    Some(path) => fs::remove_file(path)?,
                    None => {}
                }
            }
            solved.with_other_newline = retry.answers();
        }
        self.final_newline.get_or_init(|| newline);
        Ok(solved)
    }

    fn run(&self, job: Job, reference: &Reference) -> Result<Solved> {
        match &self.code {
            Code::External(program) => program.solve(&self.day, job, reference),
            Code::Solution(solution) => {
                match job.parts.filter(|part| solution.kind(part).is_some()) {
                    Some(parts) => {
                        let label = format!("{}, running {}", self.day.id, self.name);
                        Job { parts, ..job }.run_labelled(&label, &self.day, solution, &mut |_| ())
                    }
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

/// Withdraws each answer that disagrees with `main`, but agreed with the final newline toggled.
fn fail_parts_that_depend_on_newline(solved: &mut Solved, reference: &Reference) {
    for (part, answer) in solved.answers() {
        if let Some(main) = reference.main.get(&part)
            && !reference.known.contains_key(&part)
            && *main != answer
            && solved.with_other_newline.get(&part) == Some(main)
        {
            let message = format!(
                "it answers {answer} where main answers {main}, but that depends on the input's \
                 final newline, and no known answer shows which is right"
            );
            solved.fail(Parts::Only(part), &Failure::new(FailureKind::Error, message));
        }
    }
}

/// Many people print a picture and return 0 or "see above", which is not a wrong answer.
fn fail_placeholders_for_pictures(solved: &mut Solved, reference: &Reference) {
    let is_letters = |text: &str| text.bytes().all(|byte| byte.is_ascii_uppercase());
    for (part, answer) in solved.answers() {
        if reference.answer(part).is_some_and(is_letters)
            && (answer.is_empty() || !is_letters(&answer))
            && !answer.contains('\n')
        {
            let message =
                format!("it answers {answer} instead of letters, so it may only print the picture");
            solved.fail(Parts::Only(part), &Failure::new(FailureKind::Error, message));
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

/// Whether to prefer the retry. It may change an answer only if a known answer confirms it.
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
