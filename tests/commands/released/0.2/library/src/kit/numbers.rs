//! Finds the integers in a text.

use std::any::type_name;
use std::str::{Bytes, FromStr};

use crate::day::{Error, Result};

/// Any run of this many digits fits in 64 bits, with either sign.
const SAFE_DIGITS: usize = 18;

/// Gives every `&str` the method [`numbers`](Self::numbers).
pub trait Numbers: AsRef<str> + Sealed {
    /// Every integer in the text, as an array or as a `Vec`.
    ///
    /// A `-` is a sign only for a signed type, and not straight after a digit. A number that is too
    /// large is an error, and so is the wrong count for an array. If the text is a slice of the
    /// input, the error has its line and column.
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
#[diagnostic::on_unimplemented(message = "`numbers` gives an array or a `Vec` of integers")]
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

/// Any of Rust's integer types.
pub trait Integer: Copy + Default + FromStr + TryFrom<i64> {}

macro_rules! integers {
    ($($integer:ty)*) => { $(impl Integer for $integer {})* };
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

/// It looks at each byte once.
struct Scanner<'a> {
    text: &'a str,
    bytes: Bytes<'a>,
}

/// The first digit of a number.
#[derive(Clone, Copy)]
struct Start {
    digit: u8,
    follows_a_sign: bool,
    bytes_after: usize,
}

impl<'a> Scanner<'a> {
    #[inline(always)]
    fn new(text: &'a str) -> Self {
        Self { text, bytes: text.bytes() }
    }

    #[inline(always)]
    fn next_start(&mut self) -> Option<Start> {
        let mut previous = 0;
        loop {
            let byte = self.bytes.next()?;
            let digit = byte.wrapping_sub(b'0');
            if digit < 10 {
                let bytes_after = self.bytes.len();
                return Some(Start { digit, follows_a_sign: previous == b'-', bytes_after });
            }
            previous = byte;
        }
    }

    /// Reads the rest of a number. The byte after it goes too, and so is never taken for a sign.
    #[inline(always)]
    #[track_caller]
    fn read<T: Integer>(&mut self, start: Start) -> Result<T> {
        // One look at the length afterwards costs less than a check for overflow at every digit.
        let mut value = i64::from(start.digit);
        for byte in &mut self.bytes {
            let digit = byte.wrapping_sub(b'0');
            if digit >= 10 {
                break;
            }
            value = value.wrapping_mul(10).wrapping_add(digit.into());
        }

        let is_signed = T::try_from(-1).is_ok();
        let is_negative = is_signed && start.follows_a_sign;
        if is_negative {
            value = value.wrapping_neg();
        }
        match T::try_from(value) {
            Ok(number) if start.bytes_after.wrapping_sub(self.bytes.len()) < SAFE_DIGITS => {
                Ok(number)
            }
            _ => parse_long(self.text, Start { follows_a_sign: is_negative, ..start }),
        }
    }
}

impl Start {
    /// The text from this digit on.
    fn rest_of(self, text: &str) -> &str {
        &text[text.len() - self.bytes_after - 1..]
    }
}

#[cold]
#[track_caller]
fn parse_long<T: Integer>(text: &str, start: Start) -> Result<T> {
    let rest = start.rest_of(text);
    let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let begin = text.len() - rest.len() - usize::from(start.follows_a_sign);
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
fn wrong_count(expected: usize, text: &str, place: &str) -> Error {
    let found = text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).count();
    let noun = if expected == 1 { "number" } else { "numbers" };
    Error::at(place, format!("expected {expected} {noun}, found {found}"))
}
