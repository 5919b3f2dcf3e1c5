//! The `Part` and `Parts` types.

use std::fmt;

/// One half of a puzzle. It displays as `1` or `2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    /// The first part.
    One,
    /// The second part, which is unlocked by solving the first.
    Two,
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::One => "1",
            Self::Two => "2",
        })
    }
}

/// One part or both, never none.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Parts {
    Only(Part),
    Both,
}

#[doc(hidden)]
impl Parts {
    /// Returns the parts for which `keep` is true, or `None` if there are none.
    pub fn filter(self, keep: impl Fn(Part) -> bool) -> Option<Self> {
        let keeps_one = self.contains(Part::One) && keep(Part::One);
        let keeps_two = self.contains(Part::Two) && keep(Part::Two);
        match (keeps_one, keeps_two) {
            (true, true) => Some(Self::Both),
            (true, false) => Some(Self::Only(Part::One)),
            (false, true) => Some(Self::Only(Part::Two)),
            (false, false) => None,
        }
    }

    pub fn contains(self, part: Part) -> bool {
        self == Self::Both || self == Self::Only(part)
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self == Self::Both || other == Self::Both || self == other
    }

    pub fn iter(self) -> impl Iterator<Item = Part> + Clone {
        [Part::One, Part::Two].into_iter().filter(move |&part| self.contains(part))
    }
}
