//! Runs a day's solutions on its examples and on an input, and judges their answers.

use std::time::Duration;

use anyhow::Result;
use tinsel::Part;
use tinsel::internal::{MAIN, Params, Parts};

use super::catalog::{LoadedDay, Solution};
use super::results::{
    Claim, DayResult, ExampleResult, Origin, Outcome, PartResult, Status, Verdict, disagreement,
};
use super::solve::{Job, Solved};
use super::worker::Prints;
use super::workspace::Workspace;
use crate::base::terminal;
use crate::examples::Editor;
use crate::examples::Example;
use crate::puzzle::PuzzleId;
use crate::puzzle::calendar::Calendar;
use crate::store::{Knowledge, PuzzleInput, Source};

/// A wrong guess at an example can send a right solution into an endless loop.
const PROPOSAL_TIMEOUT: Duration = Duration::from_secs(10);

/// What to run of each day.
#[derive(Clone, Copy)]
pub struct Plan<'a> {
    /// `None` for all of them.
    pub solution: Option<&'a str>,
    pub part: Option<Part>,
    pub timeout: Option<Duration>,
}

pub struct Evaluation<'a> {
    day: &'a LoadedDay,
    plan: Plan<'a>,
    /// Each with the parts that it is to run.
    solutions: Vec<(&'a Solution, Parts)>,
    /// The number of each example whose proposed value `main` arrived at, with the part.
    passed_proposals: Vec<(usize, Part)>,
    pub result: DayResult,
}

impl Plan<'_> {
    /// The result of a day that cannot run at all.
    pub fn unrunnable(&self, id: &PuzzleId, calendar: Calendar, outcome: &Outcome) -> DayResult {
        let mut result = DayResult::new(id.clone(), None);
        let parts = self.part.map_or(calendar.parts_of(id, 2), Parts::Only);
        result.parts.extend(
            parts.iter().map(|part| unjudged(part, self.solution.unwrap_or(MAIN), outcome)),
        );
        result
    }
}

impl<'a> Evaluation<'a> {
    pub fn new(day: &'a LoadedDay, plan: Plan<'a>) -> Self {
        let mut result = DayResult::new(day.id.clone(), Some(day.title.clone()));
        if let Some(Err(error)) = plan.solution.map(|name| day.solution(name)) {
            result.problems.push(error.to_string());
        }
        let chosen = day
            .solutions
            .iter()
            .filter(|solution| plan.solution.is_none_or(|name| name == solution.name));
        let with_parts = |solution: &'a Solution| {
            Some((
                solution,
                day.parts_within(plan.part)?.filter(|part| solution.kind(part).is_some())?,
            ))
        };
        let solutions: Vec<_> = chosen.filter_map(with_parts).collect();
        if solutions.is_empty() && result.problems.is_empty() {
            let who = plan.solution.filter(|&name| name != MAIN).unwrap_or("this day");
            result.problems.push(format!("{who} has no part {}", plan.part.unwrap_or(Part::Two)));
        }
        Self { day, plan, solutions, passed_proposals: Vec::new(), result }
    }

    pub fn has_work(&self) -> bool {
        !self.solutions.is_empty()
    }

    /// Runs the examples, and confirms each proposed value that `main` arrives at.
    pub fn run_examples(
        &mut self,
        workspace: &Workspace,
        overrides: &Params,
        prints: Prints,
    ) -> Result<()> {
        let examples = self.or_problem(workspace.examples(&self.day.id));
        for (example, number) in examples.iter().zip(1..) {
            for (solution, parts) in self.solutions.clone() {
                // A proposed value runs apart, so that it cannot take a confirmed one down with it.
                for is_proposed in [false, true] {
                    if let Some(parts) =
                        parts.filter(|part| example.is_proposed(part) == is_proposed)
                    {
                        self.run_example(example, number, (solution, parts), overrides, prints)?;
                    }
                }
            }
        }
        // A value that passes only with other parameters would fail every later run.
        if overrides.is_empty()
            && let Err(error) = self.confirm_proposals(workspace, &examples)
        {
            terminal::warn(error.context("cannot mark a proposed example as confirmed"));
        }
        Ok(())
    }

    fn run_example(
        &mut self,
        example: &Example,
        number: usize,
        (solution, parts): (&Solution, Parts),
        overrides: &Params,
        prints: Prints,
    ) -> Result<()> {
        let has_value = |part| example.expected(part).is_some();
        let Some(parts) = parts.filter(has_value) else { return Ok(()) };
        let is_confirmed = |part| has_value(part) && !example.is_proposed(part);
        if solution.is_one_pass() && !self.day.parts.iter().all(is_confirmed) {
            return Ok(());
        }
        let mut params = example.params();
        params.retain(|(name, _)| overrides.iter().all(|(overridden, _)| overridden != name));
        params.extend_from_slice(overrides);
        let is_guess = parts.iter().all(|part| example.is_proposed(part));
        let timeout =
            self.plan.timeout.into_iter().chain(is_guess.then_some(PROPOSAL_TIMEOUT)).min();

        let job = Job {
            day: self.day,
            solution,
            parts,
            text: &example.input(),
            params: &params,
            timeout,
            prints,
        };
        let solved = job.run(&mut |_| ())?;
        // A part that was left out or is unsolved, or another solution, may be what
        // reads a parameter.
        let is_whole = solved.parts.values().all(|outcome| outcome.status == Status::Solved);
        let ran_all =
            is_whole && solution.name == MAIN && self.day.parts.filter(has_value) == Some(parts);
        if let Some(complaint) = solved.unread_params().filter(|_| ran_all && !is_guess) {
            self.result.problems.push(format!("example {number}: {complaint}"));
        }
        for (&part, outcome) in &solved.parts {
            let expected = example.expected(part);
            let verdict = Verdict::against(expected.as_deref(), outcome);
            // Once it is confirmed, an example with a parameter that nothing reads fails the day.
            let may_confirm = is_guess && solution.name == MAIN && solved.unread_params().is_none();
            if may_confirm && verdict == Verdict::Right {
                self.passed_proposals.push((number, part));
            }
            let result =
                PartResult { verdict, expected, ..unjudged(part, &solution.name, outcome) };
            self.result.examples.push(ExampleResult {
                number,
                is_proposed: example.is_proposed(part),
                result,
            });
        }
        Ok(())
    }

    /// Goes by content, because the user may have changed the file since its examples were read.
    fn confirm_proposals(&mut self, workspace: &Workspace, examples: &[Example]) -> Result<()> {
        if self.passed_proposals.is_empty() {
            return Ok(());
        }
        let Ok(project) = workspace.project() else { return Ok(()) };
        let mut editor = Editor::open(&project.root.join(self.day.id.examples_path()))?;
        for &(number, part) in &self.passed_proposals {
            editor.confirm_as_run(&examples[number - 1], part)?;
        }
        editor.save()?;
        for example in &mut self.result.examples {
            if self.passed_proposals.contains(&(example.number, example.result.part)) {
                example.is_proposed = false;
            }
        }
        Ok(())
    }

    /// `on_idle` gets the result so far whenever a phase takes a while.
    pub fn run_input(
        &mut self,
        input: &PuzzleInput,
        known: Result<Knowledge>,
        params: &Params,
        prints: Prints,
        on_idle: &mut dyn FnMut(&DayResult),
    ) -> Result<()> {
        let known = &self.or_problem(known);
        self.result.origin = Some(input.into());
        on_idle(&self.result);
        for &(solution, parts) in &self.solutions {
            let job = Job {
                day: self.day,
                solution,
                parts,
                text: &input.text,
                params,
                timeout: self.plan.timeout,
                prints,
            };
            let before = &self.result;
            let solved =
                job.run(&mut |so_far| on_idle(&judged(before.clone(), solution, so_far, known)))?;
            self.result = judged(before.clone(), solution, &solved, known);
            self.result.problems.extend(solved.unread_params());
        }
        self.compare_solutions();
        Ok(())
    }

    /// For a run with no other input: the first example of each part stands in for it.
    pub fn end_with_examples(&mut self) {
        let first_of = |part| {
            self.result
                .examples
                .iter()
                .find(|example| example.result.part == part && !example.is_proposed)
        };
        self.result.parts = self
            .day
            .parts
            .iter()
            .filter_map(first_of)
            .map(|example| example.result.clone())
            .collect();
        self.result.origin =
            Some(Origin { source: Source::Example, place: self.day.id.examples_path() });
    }

    /// A damaged file fails the day, but does not keep it from running.
    fn or_problem<T: Default>(&mut self, read: Result<T>) -> T {
        read.unwrap_or_else(|error| {
            self.result.problems.push(format!("{error:#}"));
            T::default()
        })
    }

    pub fn lacks_input(&mut self, reason: &anyhow::Error) {
        let outcome = Outcome::failed(Status::NoInput, format!("{reason:#}"));
        for (solution, parts) in self.solutions.iter().take(1) {
            self.result
                .parts
                .extend(parts.iter().map(|part| unjudged(part, &solution.name, &outcome)));
        }
    }

    /// Where no answer is known, a disagreement is all that can be said.
    fn compare_solutions(&mut self) {
        for part in self.day.parts.iter() {
            let open = self
                .result
                .parts
                .iter()
                .filter(|result| result.part == part && result.verdict == Verdict::Unknown);
            let answers: Vec<_> = open
                .filter_map(|result| {
                    Some(Claim { solution: &result.solution, answer: result.outcome.answer()? })
                })
                .collect();
            self.result.problems.extend(disagreement(part, &answers));
        }
    }
}

fn unjudged(part: Part, solution: &str, outcome: &Outcome) -> PartResult {
    PartResult {
        part,
        solution: solution.to_owned(),
        outcome: outcome.clone(),
        verdict: Verdict::Unknown,
        expected: None,
    }
}

fn judged(
    mut result: DayResult,
    solution: &Solution,
    solved: &Solved,
    known: &Knowledge,
) -> DayResult {
    if result.parts.is_empty() {
        result.parse_ns = solved.parse_ns;
    }
    for (&part, outcome) in &solved.parts {
        let mut part = unjudged(part, &solution.name, outcome);
        part.judge(known.part(part.part));
        result.parts.push(part);
    }
    result
}
