//! The `Rivals` type, which collects a day's alternative solutions.

use super::answer::Answer;
use super::calls::{self, OnInput, OnParsed};
use super::error::Result;
use super::input::Input;
use super::part::{Part, Parts};

/// One function of a solution.
pub(crate) enum Step {
    /// Solves one part from the parsed value. Holds an index into `Rivals::on_parsed`, because the
    /// function's type depends on the day.
    Parsed(usize),
    /// Solves one part from the input.
    Raw(OnInput),
    /// Solves both parts from the input.
    OnePass(OnInput),
}

pub(crate) struct NamedStep {
    pub name: String,
    pub solves: Parts,
    pub step: Step,
}

/// A day's alternative solutions, registered in [`Day::rivals`](crate::Day::rivals).
///
/// A rival that uses the same name for part 1 and part 2 also enters the race for both parts.
///
/// ```
/// # use tinsel::prelude::*;
/// # struct Day01(Vec<u32>);
/// # impl Day for Day01 {
/// # const TITLE: &str = "";
/// # fn parse(input: Input) -> Result<Self> { Ok(Self(input.lines_as()?)) }
/// # fn part1(&self) -> Result<Answer> { Ok(self.0.len().into()) }
/// fn rivals(rivals: &mut Rivals<Self>) {
///     rivals.parsed(Part::One, "fold", |day| Ok(day.0.iter().fold(0, |n, _| n + 1).into()));
///     rivals.raw(Part::One, "lines", |input| Ok(input.lines().count().into()));
///     rivals.both("one-pass", |input| Ok((input.lines().count().into(), Answer::Unsolved)));
/// }
/// # }
/// ```
pub struct Rivals<D> {
    pub(crate) steps: Vec<NamedStep>,
    pub(crate) on_parsed: Vec<OnParsed<D>>,
}

impl<D> Rivals<D> {
    pub(crate) fn new() -> Self {
        Self { steps: Vec::new(), on_parsed: Vec::new() }
    }

    /// Adds a solution to one part that uses the day's parsed value.
    pub fn parsed(
        &mut self,
        part: Part,
        name: &str,
        solve: impl Fn(&D) -> Result<Answer> + 'static,
    ) {
        self.add(name, Parts::Only(part), Step::Parsed(self.on_parsed.len()));
        self.on_parsed.push(calls::on_parsed(solve));
    }

    /// Adds a solution to one part that parses the input itself.
    pub fn raw(
        &mut self,
        part: Part,
        name: &str,
        solve: impl Fn(Input) -> Result<Answer> + 'static,
    ) {
        self.add(name, Parts::Only(part), Step::Raw(calls::on_input(solve)));
    }

    /// Adds a solution that returns both answers. It runs only on examples that have both.
    pub fn both(
        &mut self,
        name: &str,
        solve: impl Fn(Input) -> Result<(Answer, Answer)> + 'static,
    ) {
        self.add(name, Parts::Both, Step::OnePass(calls::on_input(solve)));
    }

    fn add(&mut self, name: &str, solves: Parts, step: Step) {
        self.steps.push(NamedStep { name: name.to_owned(), solves, step });
    }
}
