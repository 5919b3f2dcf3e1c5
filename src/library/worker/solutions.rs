//! Type-erased solutions, which keep the code generated for each day small.

use std::hint::black_box;

use crate::day::{Answer, Day, Input, NamedStep, OnParsed, Part, Parts, Result, Rivals, Step};
use crate::protocol::{MAIN, Record, SolutionKind};

pub struct Solutions {
    steps: Vec<NamedStep>,
    parsed: Box<dyn ParsedValues>,
}

/// The functions of one solution for some parts, ready to be called.
pub struct RunnableSolution<'a> {
    /// Each step and the parts that it solves.
    pub steps: Vec<(Parts, &'a Step)>,
    pub parsed: &'a mut dyn ParsedValues,
}

/// A batch of parsed values. Each call gets its own, so no call benefits from anything that another
/// call cached in the value.
pub trait ParsedValues {
    /// Drops the values and reserves space for `count`. Call this before timing starts.
    fn reset(&mut self, count: usize);
    fn parse(&mut self, input: Input, count: usize) -> Result<()>;
    fn solve(&self, function: usize, answers: &mut Vec<Answer>) -> Result<()>;
}

struct Batch<D> {
    values: Vec<D>,
    functions: Vec<OnParsed<D>>,
}

impl<D: Day> ParsedValues for Batch<D> {
    fn reset(&mut self, count: usize) {
        self.values.clear();
        self.values.reserve(count);
    }

    fn parse(&mut self, input: Input, count: usize) -> Result<()> {
        for _ in 0..count {
            self.values.push(D::parse(black_box(input))?);
            black_box(self.values.as_ptr());
        }
        Ok(())
    }

    fn solve(&self, function: usize, answers: &mut Vec<Answer>) -> Result<()> {
        self.functions[function](&self.values, answers)
    }
}

impl Solutions {
    pub fn of<D: Day>() -> Result<Self> {
        let mut rivals = Rivals::new();
        rivals.parsed(Part::One, MAIN, D::part1);
        rivals.parsed(Part::Two, MAIN, D::part2);
        D::rivals(&mut rivals);
        let parsed = Box::new(Batch { values: Vec::new(), functions: rivals.on_parsed });
        validate_names(&rivals.steps)?;
        Ok(Self { steps: rivals.steps, parsed })
    }

    pub fn describe(&self) -> Vec<Record> {
        let mut records = Vec::new();
        for NamedStep { name, solves, step } in &self.steps {
            let kind = match step {
                Step::Parsed(_) => SolutionKind::Parsed,
                Step::Raw(_) => SolutionKind::Raw,
                Step::OnePass(_) => SolutionKind::OnePass,
            };
            for part in solves.iter() {
                records.push(Record::Solution { name: name.clone(), part, kind });
            }
        }
        records
    }

    /// Returns the steps of `solution` that solve any of `parts`, part 1 first.
    pub fn runnable(&mut self, solution: &str, parts: Parts) -> RunnableSolution<'_> {
        let mut steps = Vec::new();
        for NamedStep { name, solves, step } in &self.steps {
            if name == solution && solves.overlaps(parts) {
                let position = if solves.contains(Part::One) { 0 } else { steps.len() };
                steps.insert(position, (*solves, step));
            }
        }
        RunnableSolution { steps, parsed: &mut *self.parsed }
    }
}

fn validate_names(steps: &[NamedStep]) -> Result<()> {
    for (index, NamedStep { name, solves, .. }) in steps.iter().enumerate() {
        if name.trim().is_empty() {
            return Err("a rival has an empty name".into());
        }
        for earlier in &steps[..index] {
            if earlier.name == *name && earlier.solves.overlaps(*solves) {
                return Err(format!("two solutions to one part are called {name:?}").into());
            }
        }
    }
    Ok(())
}

impl RunnableSolution<'_> {
    pub fn needs_parse(&self) -> bool {
        self.steps.iter().any(|(_, step)| matches!(step, Step::Parsed(_)))
    }

    /// Calls a step `count` times. A step that uses parsed values needs exactly `count` of them.
    pub fn call(
        &self,
        step: &Step,
        input: Input,
        count: usize,
        answers: &mut Vec<Answer>,
    ) -> Result<()> {
        match step {
            Step::Parsed(function) => self.parsed.solve(*function, answers),
            Step::Raw(solve) | Step::OnePass(solve) => solve(input, count, answers),
        }
    }
}
