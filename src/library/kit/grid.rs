//! A two-dimensional grid.

use std::fmt::{self, Display, Write};
use std::ops::{Index, IndexMut};

use super::Point;
use crate::day::{Error, Result};

/// A rectangular grid indexed by [`Point`]. The top-left cell is at (0, 0).
///
/// A grid of `u8`, `char` or `bool` displays as a picture, with `#` for true and `.` for false.
///
/// ```
/// # use tinsel::kit::*;
/// let mut grid = Grid::parse("..#\n.S.")?;
/// grid[Point::new(0, 0)] = b'E';
/// assert_eq!(grid.to_string(), "E.#\n.S.");
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid<T = u8> {
    width: usize,
    height: usize,
    /// In row-major order.
    cells: Vec<T>,
}

impl Grid<u8> {
    /// Parses a grid with one row per line and one cell per byte.
    ///
    /// Returns an error if the rows differ in length or contain non-ASCII characters. If the text
    /// is a slice of the input, the error includes the line and column. Use [`Grid::parse_padded`]
    /// for rows of different lengths.
    ///
    /// ```
    /// # use tinsel::kit::*;
    /// let error = Grid::parse(Input::from("abc\nde").text()).unwrap_err().to_string();
    /// assert!(error.starts_with("input line 2, column 3: expected 3 cells in this row, found 2"));
    /// assert!(error.contains("Grid::parse_padded"));
    /// ```
    #[inline]
    #[track_caller]
    pub fn parse(text: &str) -> Result<Self> {
        let width = text.lines().next().unwrap_or_default().len();
        if text.is_ascii()
            && width > 0
            && let Some(row) = text.lines().find(|row| row.len() != width)
        {
            let message = format!(
                "expected {width} cells in this row, found {}; \
                 use `Grid::parse_padded` to pad short rows",
                row.len()
            );
            return Err(Error::at(&row[width.min(row.len())..], message));
        }
        Self::with_width(text, width, b' ')
    }

    /// Like [`Grid::parse`], but pads short rows with `fill` to the length of the longest.
    ///
    /// ```
    /// # use tinsel::kit::*;
    /// assert_eq!(Grid::parse_padded(" a\n\nbcd", b'.')?.to_string(), " a.\n...\nbcd");
    /// assert!(Grid::parse_padded("\n", b'.').is_err() && Grid::parse_padded("é", b'.').is_err());
    /// # Ok::<(), Error>(())
    /// ```
    #[inline]
    #[track_caller]
    pub fn parse_padded(text: &str, fill: u8) -> Result<Self> {
        Self::with_width(text, text.lines().map(str::len).max().unwrap_or(0), fill)
    }

    /// No row may be longer than `width`.
    #[inline]
    #[track_caller]
    fn with_width(text: &str, width: usize, fill: u8) -> Result<Self> {
        if !text.is_ascii() {
            let rest = text.trim_start_matches(|c: char| c.is_ascii());
            return Err(Error::at(rest, "a grid holds only ASCII characters"));
        }
        if width == 0 {
            return Err(Error::at(text, "expected a grid, found an empty line"));
        }
        let mut cells = Vec::with_capacity(text.len());
        for row in text.lines() {
            cells.extend_from_slice(row.as_bytes());
            cells.resize(cells.len() + width - row.len(), fill);
        }
        Ok(Self { width, height: cells.len() / width, cells })
    }
}

impl<T> Grid<T> {
    /// Creates a grid with `fill` in every cell. Panics if either size is negative.
    ///
    /// ```
    /// # use tinsel::kit::*;
    /// assert_eq!(Grid::new(3, 2, false).to_string(), "...\n...");
    /// ```
    #[track_caller]
    pub fn new(width: i64, height: i64, fill: T) -> Self
    where
        T: Clone,
    {
        if let (Ok(width), Ok(height)) = (usize::try_from(width), usize::try_from(height))
            && let Some(count) = width.checked_mul(height)
        {
            return Self { width, height, cells: vec![fill; count] };
        }
        panic!("invalid grid size: {width} by {height}")
    }

    /// Returns the number of columns, as an `i64` to match [`Point`].
    ///
    /// ```
    /// # use tinsel::kit::*;
    /// assert_eq!(Grid::parse("abc\ndef")?.width(), 3);
    /// # Ok::<(), Error>(())
    /// ```
    #[inline]
    pub fn width(&self) -> i64 {
        self.width as i64
    }

    /// Returns the number of rows.
    ///
    /// ```
    /// # use tinsel::kit::*;
    /// assert_eq!(Grid::parse("abc\ndef")?.height(), 2);
    /// # Ok::<(), Error>(())
    /// ```
    #[inline]
    pub fn height(&self) -> i64 {
        self.height as i64
    }

    /// Returns whether `point` is inside the grid.
    ///
    /// ```
    /// # use tinsel::kit::*;
    /// let grid = Grid::parse("ab\ncd")?;
    /// assert!(grid.contains(Point::new(1, 1)) && !grid.contains(Point::new(2, 0)));
    /// # Ok::<(), Error>(())
    /// ```
    #[inline]
    pub fn contains(&self, point: Point) -> bool {
        // A negative coordinate wraps to a huge one, so one comparison checks both bounds.
        (point.x as u64) < self.width as u64 && (point.y as u64) < self.height as u64
    }

    /// Returns the cell at `point`, or `None` if it is out of bounds. Indexing panics instead.
    ///
    /// ```
    /// # use tinsel::kit::*;
    /// let grid = Grid::parse("ab\ncd")?;
    /// assert_eq!(grid.get(Point::new(0, 1)), Some(&b'c'));
    /// assert_eq!(grid.get(Point::new(-1, 1)), None);
    /// # Ok::<(), Error>(())
    /// ```
    #[inline]
    pub fn get(&self, point: Point) -> Option<&T> {
        if self.contains(point) { Some(&self.cells[self.offset(point)]) } else { None }
    }

    /// Returns the first point that holds `value`, in reading order.
    ///
    /// ```
    /// # use tinsel::kit::*;
    /// let grid = Grid::parse(".#\n#.")?;
    /// assert_eq!(grid.find(b'#'), Some(Point::new(1, 0)));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn find(&self, value: T) -> Option<Point>
    where
        T: PartialEq,
    {
        let offset = self.cells.iter().position(|cell| *cell == value)?;
        Some(Point::new((offset % self.width) as i64, (offset / self.width) as i64))
    }

    /// Iterates over all points in reading order. The iterator does not borrow the grid.
    ///
    /// ```
    /// # use tinsel::kit::*;
    /// let mut grid = Grid::new(2, 2, false);
    /// for point in grid.points() {
    ///     grid[point] = point.x == point.y;
    /// }
    /// assert_eq!(grid.to_string(), "#.\n.#");
    /// ```
    #[inline]
    pub fn points(&self) -> impl Iterator<Item = Point> + Clone + use<T> {
        let width = self.width();
        (0..self.height()).flat_map(move |y| (0..width).map(move |x| Point::new(x, y)))
    }

    /// Returns the orthogonal neighbours of `point` that are inside the grid, clockwise from above.
    ///
    /// ```
    /// # use tinsel::kit::*;
    /// let grid = Grid::parse("ab\ncd")?;
    /// let near: Vec<_> = grid.neighbours4(Point::new(0, 0)).collect();
    /// assert_eq!(near, [Point::new(1, 0), Point::new(0, 1)]);
    /// # Ok::<(), Error>(())
    /// ```
    #[inline]
    pub fn neighbours4(&self, point: Point) -> impl Iterator<Item = Point> + Clone + use<T> {
        self.neighbours(point, Point::DIRECTIONS4)
    }

    /// Like [`neighbours4`](Self::neighbours4), but includes diagonal neighbours.
    ///
    /// ```
    /// # use tinsel::kit::*;
    /// let grid = Grid::parse("ab\ncd")?;
    /// assert_eq!(grid.neighbours8(Point::new(0, 0)).count(), 3);
    /// # Ok::<(), Error>(())
    /// ```
    #[inline]
    pub fn neighbours8(&self, point: Point) -> impl Iterator<Item = Point> + Clone + use<T> {
        self.neighbours(point, Point::DIRECTIONS8)
    }

    /// Returns a grid of the same size with `convert` applied to each cell.
    ///
    /// ```
    /// # use tinsel::kit::*;
    /// let heights = Grid::parse("09\n12")?.map(|digit| digit - b'0');
    /// assert_eq!(heights[Point::new(1, 0)], 9);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Grid<U> {
        let cells = self.cells.iter().map(convert).collect();
        Grid { width: self.width, height: self.height, cells }
    }

    #[inline]
    fn neighbours<const N: usize>(
        &self,
        point: Point,
        steps: [Point; N],
    ) -> impl Iterator<Item = Point> + Clone + use<T, N> {
        // The compiler can unroll the caller's loop over a fixed-size array, but not over a filter.
        let list = if is_interior(point.x, self.width) && is_interior(point.y, self.height) {
            steps.map(|step| Some(wrapping_add(point, step)))
        } else {
            self.neighbours_at_edge(point, steps)
        };
        (0..N).map_while(move |index| list[index])
    }

    /// Returns the in-bounds neighbours, padded with `None` at the end.
    #[cold]
    fn neighbours_at_edge<const N: usize>(
        &self,
        point: Point,
        steps: [Point; N],
    ) -> [Option<Point>; N] {
        let mut inside = steps
            .into_iter()
            .map(|step| wrapping_add(point, step))
            .filter(|&next| self.contains(next));
        [(); N].map(|()| inside.next())
    }

    /// `point` must be inside the grid, so the arithmetic never actually wraps.
    #[inline]
    fn offset(&self, point: Point) -> usize {
        (point.y as usize).wrapping_mul(self.width).wrapping_add(point.x as usize)
    }

    #[inline]
    #[track_caller]
    fn checked_offset(&self, point: Point) -> usize {
        if !self.contains(point) {
            panic_outside(point, self.width, self.height);
        }
        self.offset(point)
    }

    fn draw(&self, f: &mut fmt::Formatter, pixel: impl Fn(&T) -> char) -> fmt::Result {
        for point in self.points() {
            if point.x == 0 && point.y > 0 {
                f.write_char('\n')?;
            }
            f.write_char(pixel(&self[point]))?;
        }
        Ok(())
    }
}

/// A sum that wraps is far outside any grid, so no overflow check is needed.
#[inline]
fn wrapping_add(point: Point, step: Point) -> Point {
    Point::new(point.x.wrapping_add(step.x), point.y.wrapping_add(step.y))
}

/// Whether a coordinate has a neighbour on both sides.
#[inline]
fn is_interior(at: i64, size: usize) -> bool {
    (at.wrapping_sub(1) as u64) < size.saturating_sub(2) as u64
}

#[cold]
#[track_caller]
fn panic_outside(point: Point, width: usize, height: usize) -> ! {
    panic!("{point:?} is outside the grid, which is {width} by {height}")
}

impl<T> Index<Point> for Grid<T> {
    type Output = T;

    #[inline]
    fn index(&self, point: Point) -> &T {
        &self.cells[self.checked_offset(point)]
    }
}

impl<T> IndexMut<Point> for Grid<T> {
    #[inline]
    fn index_mut(&mut self, point: Point) -> &mut T {
        let offset = self.checked_offset(point);
        &mut self.cells[offset]
    }
}

impl Display for Grid<u8> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.draw(f, |&byte| byte.into())
    }
}

impl Display for Grid<char> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.draw(f, |&character| character)
    }
}

impl Display for Grid<bool> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.draw(f, |&is_set| if is_set { '#' } else { '.' })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Input;

    #[test]
    fn out_of_bounds_point_does_not_wrap_to_another_row() {
        let grid = Grid::parse("ab\ncd\n").unwrap();
        for (x, y) in [(2, 0), (-1, 1), (0, 2), (2, -1), (0, i64::MIN), (i64::MAX, i64::MAX)] {
            let point = Point::new(x, y);
            assert_eq!(grid.get(point), None);
            assert!(std::panic::catch_unwind(|| grid[point]).is_err());
        }
        assert_eq!(grid.neighbours8(Point::new(i64::MAX, i64::MIN)).count(), 0);
    }

    #[test]
    fn neighbours_stay_in_bounds() {
        for (width, height) in [(0, 0), (1, 1), (1, 4), (2, 2), (3, 3), (5, 4)] {
            let grid = Grid::new(width, height, ());
            for point in Grid::new(9, 9, ()).points().map(|point| point - Point::new(2, 2)) {
                let inside = |steps: &[Point]| -> Vec<_> {
                    steps
                        .iter()
                        .map(|&step| point + step)
                        .filter(|&next| grid.contains(next))
                        .collect()
                };
                assert_eq!(
                    grid.neighbours4(point).collect::<Vec<_>>(),
                    inside(&Point::DIRECTIONS4)
                );
                assert_eq!(
                    grid.neighbours8(point).collect::<Vec<_>>(),
                    inside(&Point::DIRECTIONS8)
                );
            }
        }
    }

    #[test]
    fn error_position_refers_to_the_whole_input() {
        for (text, expected) in [
            ("x\n\nab\nabc", "input line 4, column 3: expected 2 cells in this row, found 3"),
            ("x\n\nab\naé", "input line 4, column 2: a grid holds only ASCII characters"),
        ] {
            let block = Input::from(text).block_inputs()[1];
            let error = Grid::parse(block.text()).unwrap_err().to_string();
            assert!(error.starts_with(expected), "{error}");
        }
        assert!(Grid::parse("").is_err());
    }
}
