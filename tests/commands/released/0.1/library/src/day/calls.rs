//! Loops around a solution. Each solution is compiled into its own, so that a race times nothing
//! between the loop and the solution.

use std::hint::black_box;
use std::mem::forget;

use super::answer::Answer;
use super::error::Result;
use super::input::Input;

/// Solves each of some parsed values.
pub type OnParsed<D> = Box<dyn Fn(&[D], &mut Vec<Answer>) -> Result<()>>;
/// Solves one input a number of times.
pub type OnInput = Box<dyn Fn(Input, usize, &mut Vec<Answer>) -> Result<()>>;

pub fn on_parsed<D>(solve: impl Fn(&D) -> Result<Answer> + 'static) -> OnParsed<D> {
    Box::new(move |values, kept| {
        repeat(values.len(), kept, |index| solve(black_box(&values[index])))
    })
}

pub fn on_input<A: Answers>(solve: impl Fn(Input) -> Result<A> + 'static) -> OnInput {
    Box::new(move |input, count, kept| repeat(count, kept, |_| solve(*black_box(&input))))
}

/// Keeps the last answers, and any with text, which is then freed off the clock.
///
/// Moving every answer would stall on the stores that have just written it, for several nanoseconds.
#[inline]
fn repeat<A: Answers>(
    count: usize,
    kept: &mut Vec<Answer>,
    call: impl Fn(usize) -> Result<A>,
) -> Result<()> {
    for index in 0..count {
        let result = call(index);
        black_box(&result);
        if index + 1 < count && result.as_ref().is_ok_and(|answers| !answers.has_text()) {
            forget(result);
        } else {
            A::keep(result, kept)?;
        }
    }
    Ok(())
}

/// What one call gives: an answer, or two.
pub trait Answers: Sized {
    fn has_text(&self) -> bool;
    fn keep(result: Result<Self>, kept: &mut Vec<Answer>) -> Result<()>;
}

impl Answers for Answer {
    #[inline]
    fn has_text(&self) -> bool {
        matches!(self, Self::Text(_))
    }

    #[inline(never)]
    fn keep(result: Result<Self>, kept: &mut Vec<Answer>) -> Result<()> {
        result.map(|answer| kept.push(answer))
    }
}

impl Answers for (Answer, Answer) {
    #[inline]
    fn has_text(&self) -> bool {
        self.0.has_text() || self.1.has_text()
    }

    #[inline(never)]
    fn keep(result: Result<Self>, kept: &mut Vec<Answer>) -> Result<()> {
        result.map(|(first, second)| kept.extend([first, second]))
    }
}
