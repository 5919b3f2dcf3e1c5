//! Extracts the integers from a string.

use std::any::type_name;
use std::str::{Bytes, FromStr};

use crate::day::{Error, Result};

/// Any run of this many digits fits in 64 bits, with either sign.
const SAFE_DIGITS: usize = 18;

/// Adds the [`numbers`](Self::numbers) method to `str`.
pub trait Numbers: AsRef<str> + Sealed {
    /// Returns every integer in the text, as an array or a `Vec`.
    ///
    /// A `-` counts as a sign only for signed types, and not directly after a digit. Returns an
    /// error if a number is out of range, or if the count does not match the array's length. If the
    /// text is a slice of the input, the error includes the line and column.
    ///
    /// ```
    /// # use tinsel::kit::*;
    /// let [low, high]: [i32; 2] = "2-4".numbers()?;
    /// assert_eq!((low, high), (2, 4));
    /// assert_eq!("x=-3, y=12".numbers::<Vec<i64>>()?, [-3, 12]);
    /// assert_eq!("x=-3, y=12".numbers::<Vec<u8>>()?, [3, 12]);
    /// assert!("300".numbers::<[u8; 1]>().is_err());
    /// # Ok::<(), Error>(())
    /// ```
    #[inline]
    #[track_caller]
    fn numbers<C: Collection>(&self) -> Result<C> {
        C::of_numbers_in(self.as_ref())
    }
}

impl Numbers for str {}

/// No other crate can name this trait, so [`Numbers`] is free to gain methods.
pub trait Sealed {}

impl Sealed for str {}

/// An array or a `Vec` of integers.
#[diagnostic::on_unimplemented(
    message = "`numbers` can only return an array or a `Vec` of integers"
)]
pub trait Collection: Sized {
    #[track_caller]
    fn of_numbers_in(text: &str) -> Result<Self>;
}

impl<T: Integer> Collection for Vec<T> {
    #[inline]
    fn of_numbers_in(text: &str) -> Result<Self> {
        let mut scanner = Scanner::new(text);
        let mut numbers = Vec::new();
        while let Some(start) = scanner.next_start() {
            numbers.push(scanner.read(start)?);
        }
        Ok(numbers)
    }
}

impl<T: Integer, const N: usize> Collection for [T; N] {
    #[inline]
    fn of_numbers_in(text: &str) -> Result<Self> {
        let mut scanner = Scanner::new(text);
        let mut numbers = [T::default(); N];
        for number in &mut numbers {
            let Some(start) = scanner.next_start() else { return Err(wrong_count(N, text, text)) };
            *number = scanner.read(start)?;
        }
        if let Some(start) = scanner.next_start() {
            return Err(wrong_count(N, text, start.rest_of(text)));
        }
        Ok(numbers)
    }
}

pub trait Integer: Copy + Default + FromStr + TryFrom<i64> {}

macro_rules! integers {
    ($($integer:ty)*) => { $(impl Integer for $integer {})* };
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

/// A single-pass integer scanner.
struct Scanner<'a> {
    text: &'a str,
    bytes: Bytes<'a>,
}

/// The first digit of a number.
#[derive(Clone, Copy)]
struct NumberStart {
    digit: u8,
    follows_minus: bool,
    bytes_after: usize,
}

impl<'a> Scanner<'a> {
    #[inline(always)]
    fn new(text: &'a str) -> Self {
        Self { text, bytes: text.bytes() }
    }

    #[inline(always)]
    fn next_start(&mut self) -> Option<NumberStart> {
        let mut previous = 0;
        loop {
            let byte = self.bytes.next()?;
            let digit = byte.wrapping_sub(b'0');
            if digit < 10 {
                let bytes_after = self.bytes.len();
                return Some(NumberStart { digit, follows_minus: previous == b'-', bytes_after });
            }
            previous = byte;
        }
    }

    /// Reads the rest of a number. Also consumes the next byte, so it is never read as a sign.
    #[inline(always)]
    #[track_caller]
    fn read<T: Integer>(&mut self, start: NumberStart) -> Result<T> {
        // Checking the length afterwards is cheaper than checking for overflow at every digit.
        let mut value = i64::from(start.digit);
        for byte in &mut self.bytes {
            let digit = byte.wrapping_sub(b'0');
            if digit >= 10 {
                break;
            }
            value = value.wrapping_mul(10).wrapping_add(digit.into());
        }

        let is_signed = T::try_from(-1).is_ok();
        let is_negative = is_signed && start.follows_minus;
        if is_negative {
            value = value.wrapping_neg();
        }
        match T::try_from(value) {
            Ok(number) if start.bytes_after.wrapping_sub(self.bytes.len()) < SAFE_DIGITS => {
                Ok(number)
            }
            _ => parse_slow(self.text, NumberStart { follows_minus: is_negative, ..start }),
        }
    }
}

impl NumberStart {
    /// The text from this digit on.
    fn rest_of(self, text: &str) -> &str {
        &text[text.len() - self.bytes_after - 1..]
    }
}

#[cold]
#[track_caller]
fn parse_slow<T: Integer>(text: &str, start: NumberStart) -> Result<T> {
    let rest = start.rest_of(text);
    let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let begin = text.len() - rest.len() - usize::from(start.follows_minus);
    let number = &text[begin..text.len() - after.len()];
    match number.parse() {
        Ok(value) => Ok(value),
        Err(_) => {
            Err(Error::at(number, format!("{number:.60} does not fit in {}", type_name::<T>())))
        }
    }
}

#[cold]
#[track_caller]
fn wrong_count(expected: usize, text: &str, position: &str) -> Error {
    let found = text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).count();
    let noun = if expected == 1 { "number" } else { "numbers" };
    Error::at(position, format!("expected {expected} {noun}, found {found}"))
}

#[cfg(test)]
mod tests {
    use std::fmt::Debug;

    use super::*;
    use crate::Input;

    /// A reference implementation that splits and parses.
    fn naive_numbers<T: Integer>(text: &str) -> Option<Vec<T>> {
        let mut words = vec![String::new()];
        let mut previous = ' ';
        for c in text.chars() {
            let is_sign = c == '-' && !previous.is_ascii_digit() && "-1".parse::<T>().is_ok();
            if c.is_ascii_digit() {
                words.last_mut()?.push(c);
            } else {
                words.push(if is_sign { "-" } else { "" }.to_owned());
            }
            previous = c;
        }
        words.retain(|word| !word.is_empty() && word != "-");
        words.iter().map(|word| word.parse().ok()).collect()
    }

    fn check<T: Integer + Debug + PartialEq>(text: &str) {
        let expected = naive_numbers::<T>(text);
        assert_eq!(text.numbers::<Vec<T>>().ok(), expected, "{text:?}");
        let pair = expected.and_then(|all| <[T; 2]>::try_from(all).ok());
        assert_eq!(text.numbers::<[T; 2]>().ok(), pair, "{text:?}");
    }

    #[test]
    fn matches_naive_parser_at_integer_limits() {
        let mut pieces = Vec::from(["-", "-", " ", "é", "0", "9", "0000000000"].map(str::to_owned));
        for bits in [7, 8, 31, 63, 64, 127] {
            pieces.extend([(1u128 << bits) - 1, 1 << bits].map(|number| number.to_string()));
        }
        let mut rng = fastrand::Rng::with_seed(13);
        for _ in 0..20_000 {
            let text: String =
                (0..rng.usize(..6)).map(|_| &*pieces[rng.usize(..pieces.len())]).collect();
            check::<u8>(&text);
            check::<i8>(&text);
            check::<i32>(&text);
            check::<u64>(&text);
            check::<i64>(&text);
            check::<i128>(&text);
        }
    }

    #[test]
    fn errors_have_line_and_column() {
        let line = Input::from("1 2\nat 3, -400").lines().nth(1).unwrap();
        let errors = [
            line.numbers::<Vec<i8>>().unwrap_err(),
            line.numbers::<[i64; 1]>().unwrap_err(),
            line.numbers::<[i64; 3]>().unwrap_err(),
        ];
        let first_lines = errors.map(|error| error.to_string().lines().next().unwrap().to_owned());
        let expected = [
            "input line 2, column 7: -400 does not fit in i8",
            "input line 2, column 8: expected 1 number, found 2",
            "input line 2, column 1: expected 3 numbers, found 2",
        ];
        assert_eq!(first_lines, expected);
    }
}
