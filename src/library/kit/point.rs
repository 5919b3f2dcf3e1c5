//! A two-dimensional point.

use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

use crate::day::Result;

/// A 2D position or offset. `x` increases to the right and `y` increases downwards.
///
/// Points can be added, subtracted and multiplied by a number. They sort by `x`, then by `y`.
///
/// ```
/// # use tinsel::kit::*;
/// let mut at = Point::new(2, 5);
/// at += Point::UP * 3 - Point::LEFT;
/// assert_eq!(at, Point { x: 3, y: 2 });
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    /// The column.
    pub x: i64,
    /// The row.
    pub y: i64,
}

impl Point {
    /// One step towards the first row.
    pub const UP: Self = Self::new(0, -1);
    /// One step towards the last column.
    pub const RIGHT: Self = Self::new(1, 0);
    /// One step towards the last row.
    pub const DOWN: Self = Self::new(0, 1);
    /// One step towards the first column.
    pub const LEFT: Self = Self::new(-1, 0);

    /// The four orthogonal directions, clockwise from [`UP`](Self::UP).
    ///
    /// ```
    /// # use tinsel::kit::*;
    /// assert_eq!(Point::DIRECTIONS4, [Point::UP, Point::RIGHT, Point::DOWN, Point::LEFT]);
    /// ```
    pub const DIRECTIONS4: [Self; 4] = [Self::UP, Self::RIGHT, Self::DOWN, Self::LEFT];

    /// The eight orthogonal and diagonal directions, clockwise from [`UP`](Self::UP).
    ///
    /// ```
    /// # use tinsel::kit::*;
    /// assert_eq!(Point::DIRECTIONS8[1], Point::UP + Point::RIGHT);
    /// ```
    pub const DIRECTIONS8: [Self; 8] = [
        Self::UP,
        Self::new(1, -1),
        Self::RIGHT,
        Self::new(1, 1),
        Self::DOWN,
        Self::new(-1, 1),
        Self::LEFT,
        Self::new(-1, -1),
    ];

    /// Creates the point at column `x` and row `y`.
    ///
    /// ```
    /// # use tinsel::kit::*;
    /// assert_eq!(Point::new(0, 0), Point::default());
    /// ```
    #[inline]
    pub const fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }

    /// Parses a direction from one of `^v<>` or `UDLR`, given as a byte or a `char`.
    ///
    /// ```
    /// # use tinsel::kit::*;
    /// assert_eq!(Point::direction('^')?, Point::UP);
    /// assert_eq!(Point::direction(b'L')?, Point::LEFT);
    /// assert!(Point::direction('x').is_err());
    /// # Ok::<(), Error>(())
    /// ```
    #[inline]
    #[track_caller]
    pub fn direction(symbol: impl Into<char>) -> Result<Self> {
        match symbol.into() {
            '^' | 'U' => Ok(Self::UP),
            'v' | 'D' => Ok(Self::DOWN),
            '<' | 'L' => Ok(Self::LEFT),
            '>' | 'R' => Ok(Self::RIGHT),
            other => Err(format!("expected one of ^v<> or UDLR, found {other:?}").into()),
        }
    }

    /// Returns this direction rotated 90° anticlockwise.
    ///
    /// ```
    /// # use tinsel::kit::*;
    /// assert_eq!(Point::UP.turn_left(), Point::LEFT);
    /// assert_eq!(Point::RIGHT.turn_left(), Point::UP);
    /// ```
    #[inline]
    #[must_use = "this returns the new direction without modifying the original"]
    pub const fn turn_left(self) -> Self {
        Self::new(self.y, -self.x)
    }

    /// Returns this direction rotated 90° clockwise.
    ///
    /// ```
    /// # use tinsel::kit::*;
    /// assert_eq!(Point::UP.turn_right(), Point::RIGHT);
    /// assert_eq!(Point::RIGHT.turn_right(), Point::DOWN);
    /// ```
    #[inline]
    #[must_use = "this returns the new direction without modifying the original"]
    pub const fn turn_right(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// Returns the Manhattan distance to `other`.
    ///
    /// ```
    /// # use tinsel::kit::*;
    /// assert_eq!(Point::new(1, 1).manhattan(Point::new(4, -1)), 5);
    /// ```
    #[inline]
    pub const fn manhattan(self, other: Self) -> i64 {
        (self.x - other.x).abs() + (self.y - other.y).abs()
    }
}

impl Add for Point {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<i64> for Point {
    type Output = Self;

    #[inline]
    fn mul(self, factor: i64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl Neg for Point {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl AddAssign for Point {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Point {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
