//! A day's solutions with its type erased, so that little code is compiled for each day.

use std::hint::black_box;
use std::mem::forget;

use crate::day::{Answer, Day, Input, ParsedFn, Part, Parts, Result, Rivals, Step};
use crate::protocol::{Kind, MAIN};

pub struct Solutions {
    steps: Vec<(String, Parts, Step)>,
    parsed: Box<dyn ParsedValues>,
}

/// The functions of one solution for some parts, ready to be called.
pub struct Plan<'a> {
    pub steps: Vec<(Parts, &'a Step)>,
    pub parsed: &'a mut dyn ParsedValues,
}

/// A batch of parsed values. Each call gets its own, so that none profits from another's memo.
pub trait ParsedValues {
    /// Drops the values and makes room for `count`, which is work to keep off the clock.
    fn reset(&mut self, count: usize);
    fn parse(&mut self, input: Input, count: usize) -> Result<()>;
    fn solve(&self, function: usize, answers: &mut Vec<Answer>) -> Result<()>;
}

struct Batch<D> {
    values: Vec<D>,
    functions: Vec<ParsedFn<D>>,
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
        // A call through a box is as opaque to the optimiser as `black_box`.
        let function = &self.functions[function];
        let values = &self.values[..];
        call_each(values.len(), answers, |index| function(&values[index]))
    }
}

impl Solutions {
    pub fn of<D: Day>() -> Result<Self> {
        let mut rivals = Rivals::new();
        rivals.parsed(Part::One, MAIN, D::part1);
        rivals.parsed(Part::Two, MAIN, D::part2);
        D::rivals(&mut rivals);
        let parsed = Box::new(Batch { values: Vec::new(), functions: rivals.on_parsed });
        Self { steps: rivals.steps, parsed }.validated()
    }

    fn validated(self) -> Result<Self> {
        for (index, (name, parts, _)) in self.steps.iter().enumerate() {
            let clashes = |(other, theirs, _): &(String, Parts, Step)| {
                other == name && parts.iter().any(|part| theirs.contains(part))
            };
            if name.trim().is_empty() {
                return Err("a rival has an empty name".into());
            } else if self.steps[..index].iter().any(clashes) {
                return Err(format!("two solutions to one part are called {name:?}").into());
            }
        }
        Ok(self)
    }

    pub fn describe(&self) -> impl Iterator<Item = (&str, Part, Kind)> {
        self.steps.iter().flat_map(|(name, parts, step)| {
            let kind = match step {
                Step::Parsed(_) => Kind::Parsed,
                Step::Raw(_) => Kind::Raw,
                Step::OnePass(_) => Kind::OnePass,
            };
            parts.iter().map(move |part| (name.as_str(), part, kind))
        })
    }

    /// The steps of `solution` that answer any of `parts`, part 1 first.
    pub fn plan(&mut self, solution: &str, parts: Parts) -> Plan<'_> {
        let mut steps = Vec::new();
        for (name, solves, step) in &self.steps {
            if name == solution && solves.iter().any(|part| parts.contains(part)) {
                let position = if solves.contains(Part::One) { 0 } else { steps.len() };
                steps.insert(position, (*solves, step));
            }
        }
        Plan { steps, parsed: &mut *self.parsed }
    }
}

impl Plan<'_> {
    pub fn needs_parse(&self) -> bool {
        self.steps.iter().any(|(_, step)| matches!(step, Step::Parsed(_)))
    }

    /// Calls a step `count` times, which is also how many values have been parsed.
    pub fn call(
        &self,
        step: &Step,
        input: Input,
        count: usize,
        answers: &mut Vec<Answer>,
    ) -> Result<()> {
        match step {
            Step::Parsed(function) => self.parsed.solve(*function, answers),
            Step::Raw(solve) => call_each(count, answers, |_| solve(input)),
            Step::OnePass(solve) => {
                for left in (0..count).rev() {
                    match solve(input) {
                        Ok((first, second)) if left == 0 || is_text(&first) || is_text(&second) => {
                            answers.extend([first, second]);
                        }
                        Ok(numbers) => forget(numbers),
                        Err(error) => return Err(error),
                    }
                }
                Ok(())
            }
        }
    }
}

/// Keeps the last answer, and any text, which is then freed off the clock.
///
/// Moving every answer would stall on the stores that have just written it, for
/// several nanoseconds.
#[inline]
fn call_each(
    count: usize,
    answers: &mut Vec<Answer>,
    call: impl Fn(usize) -> Result<Answer>,
) -> Result<()> {
    for index in 0..count {
        let result = call(index);
        if index + 1 < count && result.as_ref().is_ok_and(|answer| !is_text(answer)) {
            forget(result);
        } else {
            keep(result, answers)?;
        }
    }
    Ok(())
}

#[inline(never)]
fn keep(result: Result<Answer>, answers: &mut Vec<Answer>) -> Result<()> {
    answers.push(result?);
    Ok(())
}

#[inline]
fn is_text(answer: &Answer) -> bool {
    matches!(answer, Answer::Text(_))
}
