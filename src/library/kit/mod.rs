//! The prelude plus helpers that nearly every day needs: `use tinsel::kit::*;`.
//!
//! ```
//! use tinsel::kit::*;
//!
//! let [x, y, dx, dy]: [i64; 4] = "p=0,4 v=3,-3".numbers()?;
//! assert_eq!(Point::new(x, y) + Point::new(dx, dy) * 2, Point::new(6, -2));
//!
//! let grid = Grid::parse("..#\n.S.")?;
//! let start = grid.find(b'S').ok_or("no start")?;
//! assert_eq!(Answer::from((start.x, start.y)).to_string(), "1,1");
//! # Ok::<(), Error>(())
//! ```
//!
//! For graph search, regular expressions, fast hashing and parallelism, use a dedicated crate.

mod grid;
mod numbers;
mod point;

pub use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, VecDeque};

pub use grid::Grid;
pub use numbers::Numbers;
pub use point::Point;

pub use crate::prelude::*;
#[doc(inline)]
pub use crate::{__bail as bail, __ensure as ensure};

/// Returns early with an error. Accepts the same arguments as `format!`.
///
/// ```
/// # use tinsel::kit::*;
/// fn turn(word: &str) -> Result<i64> {
///     match word {
///         "left" => Ok(-90),
///         "right" => Ok(90),
///         _ => bail!("{word} is not a turn"),
///     }
/// }
/// assert!(turn("up").unwrap_err().to_string().starts_with("up is not a turn"));
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __bail {
    ($($message:tt)+) => {
        return ::std::result::Result::Err($crate::Error::from(::std::format!($($message)+)))
    };
}

/// Returns early with an error if a condition is false. The message is optional.
///
/// ```
/// # use tinsel::kit::*;
/// fn half(size: u32) -> Result<u32> {
///     ensure!(size > 0);
///     ensure!(size % 2 == 0, "{size} is odd");
///     Ok(size / 2)
/// }
/// assert!(half(0).unwrap_err().to_string().starts_with("expected size > 0"));
/// assert!(half(7).unwrap_err().to_string().starts_with("7 is odd"));
/// ```
#[doc(hidden)]
#[macro_export]
macro_rules! __ensure {
    ($condition:expr $(,)?) => {
        $crate::__ensure!($condition, "expected {}", ::std::stringify!($condition))
    };
    ($condition:expr, $($message:tt)+) => {
        if let false = $condition {
            $crate::__bail!($($message)+);
        }
    };
}
