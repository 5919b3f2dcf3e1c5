use super::answer::Answer;
use super::calls::{self, OnInput, OnParsed};
use super::error::Result;
use super::input::Input;
use super::part::{Part, Parts};

/// One function of a solution. Only `Parsed` knows the day's type, so it is kept as an index.
pub(crate) enum Step {
    Parsed(usize),
    Raw(OnInput),
    OnePass(OnInput),
}

/// A day's other solutions, entered in [`Day::rivals`](crate::Day::rivals).
///
/// Use one name for part 1 and part 2, and that rival also enters the race for both together.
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
    pub(crate) steps: Vec<(String, Parts, Step)>,
    pub(crate) on_parsed: Vec<OnParsed<D>>,
}

impl<D> Rivals<D> {
    pub(crate) fn new() -> Self {
        Self { steps: Vec::new(), on_parsed: Vec::new() }
    }

    /// Enters a solution to one part that starts from the day's parsed value.
    pub fn parsed(
        &mut self,
        part: Part,
        name: &str,
        solve: impl Fn(&D) -> Result<Answer> + 'static,
    ) {
        self.steps.push((name.to_owned(), Parts::Only(part), Step::Parsed(self.on_parsed.len())));
        self.on_parsed.push(calls::on_parsed(solve));
    }

    /// Enters a solution to one part that reads the input in its own way.
    pub fn raw(
        &mut self,
        part: Part,
        name: &str,
        solve: impl Fn(Input) -> Result<Answer> + 'static,
    ) {
        self.steps.push((name.to_owned(), Parts::Only(part), Step::Raw(calls::on_input(solve))));
    }

    /// Enters a solution that gives both answers at once. It runs only on examples that have both.
    pub fn both(
        &mut self,
        name: &str,
        solve: impl Fn(Input) -> Result<(Answer, Answer)> + 'static,
    ) {
        self.steps.push((name.to_owned(), Parts::Both, Step::OnePass(calls::on_input(solve))));
    }
}
