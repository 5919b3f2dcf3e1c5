//! The loops that call a solution. Each solution is compiled into a loop of its own, so that a race
//! times nothing between the loop and the solution.

use std::hint::black_box;
use std::mem::forget;

use super::answer::Answer;
use super::error::Result;
use super::input::Input;

/// A loop that calls a solution once on each parsed value.
pub type OnParsed<D> = Box<dyn Fn(&[D], &mut Vec<Answer>) -> Result<()>>;
/// A loop that calls a solution on the same input a given number of times.
pub type OnInput = Box<dyn Fn(Input, usize, &mut Vec<Answer>) -> Result<()>>;

pub fn on_parsed<D>(solve: impl Fn(&D) -> Result<Answer> + 'static) -> OnParsed<D> {
    Box::new(move |values, kept| {
        repeat(values.len(), kept, |index| solve(black_box(&values[index])))
    })
}

pub fn on_input<A: Answers>(solve: impl Fn(Input) -> Result<A> + 'static) -> OnInput {
    Box::new(move |input, count, kept| repeat(count, kept, |_| solve(*black_box(&input))))
}

/// Calls a solution `count` times, and adds its answers to `kept`, which starts empty.
///
/// Every answer is kept, to be judged and freed off the clock, unless it is the number that was
/// kept last. To move a repeated number too would stall on the stores that have just written it.
#[inline]
fn repeat<A: Answers>(
    count: usize,
    kept: &mut Vec<Answer>,
    call: impl Fn(usize) -> Result<A>,
) -> Result<()> {
    let mut last_kept = None;
    for index in 0..count {
        let result = call(index);
        black_box(&result);
        if let Ok(answers) = &result
            && let Some(last) = last_kept
            && answers.numbers() == Some(last)
        {
            // A number owns no memory, so there is nothing to free.
            forget(result);
        } else {
            last_kept = A::keep(result, kept)?;
        }
    }
    Ok(())
}

/// What one call gives: an answer, or two.
pub trait Answers: Sized {
    type Numbers: Copy + PartialEq;

    /// `None` for text and for a negative number. Telling more kinds apart would slow the loop.
    fn numbers(&self) -> Option<Self::Numbers>;
    /// Adds the answers to `kept`, and gives their numbers.
    fn keep(result: Result<Self>, kept: &mut Vec<Answer>) -> Result<Option<Self::Numbers>>;
}

impl Answers for Answer {
    type Numbers = u128;

    #[inline]
    fn numbers(&self) -> Option<u128> {
        match *self {
            Self::Natural(number) => Some(number),
            _ => None,
        }
    }

    #[inline(never)]
    fn keep(result: Result<Self>, kept: &mut Vec<Answer>) -> Result<Option<u128>> {
        let answer = result?;
        let number = answer.numbers();
        kept.push(answer);
        Ok(number)
    }
}

impl Answers for (Answer, Answer) {
    /// The second is `None` while part 2 is unsolved.
    type Numbers = (u128, Option<u128>);

    #[inline]
    fn numbers(&self) -> Option<Self::Numbers> {
        match *self {
            (Answer::Natural(first), Answer::Natural(second)) => Some((first, Some(second))),
            (Answer::Natural(first), Answer::Unsolved) => Some((first, None)),
            _ => None,
        }
    }

    #[inline(never)]
    fn keep(result: Result<Self>, kept: &mut Vec<Answer>) -> Result<Option<Self::Numbers>> {
        let answers = result?;
        let numbers = answers.numbers();
        kept.extend([answers.0, answers.1]);
        Ok(numbers)
    }
}
