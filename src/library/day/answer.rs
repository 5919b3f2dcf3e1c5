//! The `Answer` type and its conversions.

use std::fmt;

/// The answer to one part. Create one with `.into()` from any integer, string or `char`, a pair or
/// triple of those, or an `Option`.
///
/// Integers compare by value, regardless of type. A multi-line string is treated as a picture, and
/// the `tinsel` command reads the block letters in it.
///
/// ```
/// # use tinsel::Answer;
/// assert_eq!(Answer::from(15u8), Answer::from(15i64));
/// assert_eq!(Answer::from((-3, 4)).to_string(), "-3,4");
/// assert_eq!(Answer::from([7, 2].iter().min()), 2.into());
/// assert_eq!(Answer::from(None::<u8>), Answer::Unsolved);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Answer {
    /// The part is not solved yet. This does not count as a failure.
    #[default]
    Unsolved,
    #[doc(hidden)]
    #[non_exhaustive]
    Natural(u128),
    #[doc(hidden)]
    #[non_exhaustive]
    Negative(i128),
    #[doc(hidden)]
    #[non_exhaustive]
    Text(String),
}

impl Answer {
    /// Creates an answer from any displayable value, such as a big integer or a grid.
    ///
    /// ```
    /// # use tinsel::Answer;
    /// assert_eq!(Answer::from_display(2.5), "2.5".into());
    /// ```
    pub fn from_display(value: impl fmt::Display) -> Self {
        Self::Text(value.to_string())
    }

    fn joined(answers: &[Self]) -> Self {
        let texts: Option<Vec<_>> = answers.iter().map(Self::solved_text).collect();
        texts.map(|texts| texts.join(",")).into()
    }

    pub(crate) fn solved_text(&self) -> Option<String> {
        if *self == Self::Unsolved { None } else { Some(self.to_string()) }
    }
}

macro_rules! from_integers {
    ($($integer:ty)*) => {$(
        impl From<$integer> for Answer {
            #[inline]
            fn from(number: $integer) -> Self {
                u128::try_from(number).map_or(Self::Negative(number as i128), Self::Natural)
            }
        }

        // Iterators yield references, as in `sizes.iter().max()`.
        impl From<&$integer> for Answer {
            #[inline]
            fn from(number: &$integer) -> Self {
                Self::from(*number)
            }
        }
    )*};
}

from_integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

impl From<String> for Answer {
    #[inline]
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Answer {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<&&str> for Answer {
    fn from(text: &&str) -> Self {
        Self::from(*text)
    }
}

impl From<&String> for Answer {
    fn from(text: &String) -> Self {
        Self::Text(text.clone())
    }
}

impl From<char> for Answer {
    fn from(letter: char) -> Self {
        Self::Text(letter.into())
    }
}

/// `None` becomes [`Answer::Unsolved`].
impl<T: Into<Self>> From<Option<T>> for Answer {
    #[inline]
    fn from(option: Option<T>) -> Self {
        option.map_or(Self::Unsolved, T::into)
    }
}

/// Joins the values with a comma.
impl<A: Into<Self>, B: Into<Self>> From<(A, B)> for Answer {
    fn from((a, b): (A, B)) -> Self {
        Self::joined(&[a.into(), b.into()])
    }
}

/// Joins the values with commas.
impl<A: Into<Self>, B: Into<Self>, C: Into<Self>> From<(A, B, C)> for Answer {
    fn from((a, b, c): (A, B, C)) -> Self {
        Self::joined(&[a.into(), b.into(), c.into()])
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unsolved => f.pad("unsolved"),
            Self::Natural(number) => number.fmt(f),
            Self::Negative(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tuple_is_joined_unless_an_element_is_unsolved() {
        assert_eq!(Answer::from((1u8, -2, "x")), "1,-2,x".into());
        assert_eq!(Answer::from((1, None::<u8>)), Answer::Unsolved);
    }

    #[test]
    fn widest_integers_print_exactly() {
        assert_eq!(Answer::from(u128::MAX).to_string(), u128::MAX.to_string());
        assert_eq!(Answer::from(i128::MIN).to_string(), i128::MIN.to_string());
        assert_ne!(Answer::from(u128::MAX), Answer::from(-1));
        assert_eq!(Answer::from(&-3i8), Answer::from(-3isize));
    }
}
