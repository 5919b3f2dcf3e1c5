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

/// Calls a solution `count` times, and adds its answers to `kept`, which starts empty.
///
/// Every answer is kept, to be judged and freed off the clock, unless it is the number that was kept
/// last. Moving those too would stall on the stores that have just written them.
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
        let numbers = match &result {
            Ok(answers) => answers.numbers(),
            Err(_) => None,
        };
        if numbers.is_some() && numbers == last_kept {
            // A number owns no memory, so there is nothing to free.
            forget(result);
        } else {
            last_kept = numbers;
            A::keep(result, kept)?;
        }
    }
    Ok(())
}

/// An answer that is no text, and so fits in registers.
#[derive(Clone, Copy, PartialEq)]
pub enum Number {
    Unsolved,
    Natural(u128),
    Negative(i128),
}

/// What one call gives: an answer, or two.
pub trait Answers: Sized {
    type Numbers: Copy + PartialEq;

    /// `None` if any of the answers is text.
    fn numbers(&self) -> Option<Self::Numbers>;
    fn keep(result: Result<Self>, kept: &mut Vec<Answer>) -> Result<()>;
}

impl Answers for Answer {
    type Numbers = Number;

    #[inline]
    fn numbers(&self) -> Option<Number> {
        match *self {
            Self::Unsolved => Some(Number::Unsolved),
            Self::Natural(number) => Some(Number::Natural(number)),
            Self::Negative(number) => Some(Number::Negative(number)),
            Self::Text(_) => None,
        }
    }

    #[inline(never)]
    fn keep(result: Result<Self>, kept: &mut Vec<Answer>) -> Result<()> {
        kept.push(result?);
        Ok(())
    }
}

impl Answers for (Answer, Answer) {
    type Numbers = (Number, Number);

    #[inline]
    fn numbers(&self) -> Option<(Number, Number)> {
        Some((self.0.numbers()?, self.1.numbers()?))
    }

    #[inline(never)]
    fn keep(result: Result<Self>, kept: &mut Vec<Answer>) -> Result<()> {
        let (first, second) = result?;
        kept.extend([first, second]);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_answer_is_lost_but_a_repeated_number() {
        let given: [Answer; 7] =
            [1.into(), 1.into(), (-1).into(), 1.into(), "a".into(), "a".into(), 1.into()];
        let mut kept = Vec::new();
        repeat(given.len(), &mut kept, |index| Ok(given[index].clone())).unwrap();
        assert_eq!(kept, given[1..]);
    }
}
