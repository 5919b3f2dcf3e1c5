//! The library for writing solutions with tinsel, an Advent of Code runner.
//!
//! A day is a struct that holds the parsed input and implements [`Day`]. The `tinsel` command
//! registers the day, runs it on its input and examples, and times it.
//!
//! ```
//! use tinsel::prelude::*;
//!
//! pub struct Day01 {
//!     depths: Vec<u32>,
//! }
//!
//! impl Day for Day01 {
//!     const TITLE: &str = "Depth Soundings";
//!
//!     fn parse(input: Input) -> Result<Self> {
//!         Ok(Self { depths: input.lines_as()? })
//!     }
//!
//!     fn part1(&self) -> Result<Answer> {
//!         Ok(self.depths.windows(2).filter(|w| w[0] < w[1]).count().into())
//!     }
//! }
//!
//! let day = Day01::parse(Input::from("3\n5\n4\n8\n"))?;
//! assert_eq!(day.part1()?, 2.into());
//! # Ok::<(), tinsel::Error>(())
//! ```
//!
//! The [`kit`] module adds number parsing, grids and points. This library has no dependencies, so a
//! project builds in seconds.

#[warn(missing_docs)]
mod day;
#[warn(missing_docs)]
pub mod kit;
mod platform;
mod protocol;
#[warn(missing_docs)]
mod worker;

pub use day::{Answer, Day, Error, Input, Part, Result, Rivals};
pub use worker::{Registry, hand_over};

/// Everything that a day needs: `use tinsel::prelude::*;`.
pub mod prelude {
    pub use crate::{Answer, Day, Error, Input, Part, Result, Rivals};
}

/// Items shared with the `tinsel` command and [`registry!`]. They may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::day::{Parts, normalise};
    pub use crate::protocol::*;
    pub use crate::worker::{CountingAllocator, DayEntry, check_examples};
}
