//! The loops that call a solution repeatedly. Each solution gets its own monomorphised loop, so a
//! race does not time any dynamic dispatch per call.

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

pub fn on_input<A: CallOutput>(solve: impl Fn(Input) -> Result<A> + 'static) -> OnInput {
    Box::new(move |input, count, kept| repeat(count, kept, |_| solve(*black_box(&input))))
}

/// Calls a solution `count` times and pushes its answers to `kept`, which must start empty.
///
/// Answers are kept so that they can be checked and freed after timing. A number equal to the last
/// one kept is skipped, because moving it would stall on the stores that just wrote it.
#[inline]
fn repeat<A: CallOutput>(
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

/// The result of one call: one answer or a pair.
pub trait CallOutput: Sized {
    type Numbers: Copy + PartialEq;

    /// Returns `None` for text and negative numbers. Handling more cases would slow the loop down.
    fn numbers(&self) -> Option<Self::Numbers>;
    /// Pushes the answers to `kept` and returns their `numbers`.
    fn keep(result: Result<Self>, kept: &mut Vec<Answer>) -> Result<Option<Self::Numbers>>;
}

impl CallOutput for Answer {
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

impl CallOutput for (Answer, Answer) {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_repeated_numbers_are_skipped() {
        let answers: [Answer; 7] =
            [1.into(), 1.into(), (-1).into(), 1.into(), "a".into(), "a".into(), 1.into()];
        let mut kept = Vec::new();
        repeat(answers.len(), &mut kept, |index| Ok(answers[index].clone())).unwrap();
        assert_eq!(kept, answers[1..]);
    }
}
