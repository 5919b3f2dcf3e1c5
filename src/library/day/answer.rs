use std::fmt;

/// What a part returns. Make one with `.into()` from any integer, string or `char`.
///
/// Integers compare by value, whatever their type. A string of several lines is a picture, and the
/// `tinsel` command reads the block letters in it.
///
/// ```
/// # use tinsel::Answer;
/// assert_eq!(Answer::from(15u8), Answer::from(15i64));
/// assert_eq!(Answer::from(-3).to_string(), "-3");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Answer {
    /// The part is not written yet. This is no failure.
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
    /// The answer as it is shown, or `None` for an unsolved part.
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

        // Iterators hand out references, as in `sizes.iter().max()`.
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
    fn the_widest_integers_print_exactly() {
        assert_eq!(Answer::from(u128::MAX).to_string(), u128::MAX.to_string());
        assert_eq!(Answer::from(i128::MIN).to_string(), i128::MIN.to_string());
        assert_ne!(Answer::from(u128::MAX), Answer::from(-1));
        assert_eq!(Answer::from(&-3i8), Answer::from(-3isize));
    }
}
