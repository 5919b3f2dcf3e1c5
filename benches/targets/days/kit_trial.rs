//! Compares the kit with hand-written code. Each answer is a list of time ratios.

use std::hint::black_box;
use std::time::Instant;

use tinsel::kit::*;

pub struct KitTrial(Input);

impl Day for KitTrial {
    const TITLE: &str = "Kit trial";
    const PARTS: u8 = 1;

    fn parse(input: Input) -> Result<Self> {
        Ok(Self(input))
    }

    /// The input is lines of four numbers, an empty line, and a maze.
    fn part1(&self) -> Result<Answer> {
        let [robots, maze] = self.0.block_inputs()[..] else { bail!("expected two blocks") };
        let grid = Grid::parse(maze.text())?;
        let cells = maze.text().replace('\n', "").into_bytes();
        let numbers = ratio(|| sum_by_kit(black_box(robots)), || sum_by_split(black_box(robots)));
        let search =
            ratio(|| search_grid(black_box(&grid)), || search_vec(black_box(&cells), grid.width()));
        Ok(format!("{numbers} {search}").into())
    }
}

/// Runs both functions alternately, and returns the median ratio of their times.
fn ratio(kit: impl Fn() -> i64, by_hand: impl Fn() -> i64) -> f64 {
    let mut ratios = Vec::new();
    for _ in 0..501 {
        let started = Instant::now();
        let result = kit();
        let in_between = Instant::now();
        assert_eq!(by_hand(), result);
        ratios.push((in_between - started).div_duration_f64(in_between.elapsed()));
    }
    ratios.sort_by(f64::total_cmp);
    ratios[ratios.len() / 2]
}

#[inline(never)]
fn sum_by_kit(robots: Input) -> i64 {
    robots.text().numbers::<Vec<i64>>().unwrap().iter().sum()
}

#[inline(never)]
fn sum_by_split(robots: Input) -> i64 {
    let words = robots.text().split(|c: char| !c.is_ascii_digit() && c != '-');
    let numbers: Vec<i64> =
        words.filter(|word| !word.is_empty()).map(|word| word.parse().unwrap()).collect();
    numbers.iter().sum()
}

/// Sums the distances from the first cell to every reachable cell.
#[inline(never)]
fn search_grid(grid: &Grid) -> i64 {
    let mut distances = grid.map(|_| -1);
    let mut queue = VecDeque::from([Point::new(0, 0)]);
    distances[Point::new(0, 0)] = 0;
    let mut total = 0;
    while let Some(point) = queue.pop_front() {
        let distance = distances[point];
        total += distance;
        for next in grid.neighbours4(point) {
            if grid[next] != b'#' && distances[next] < 0 {
                distances[next] = distance + 1;
                queue.push_back(next);
            }
        }
    }
    total
}

#[inline(never)]
fn search_vec(cells: &[u8], width: i64) -> i64 {
    let height = cells.len() as i64 / width;
    let mut distances = vec![-1; cells.len()];
    let mut queue = VecDeque::from([(0, 0)]);
    distances[0] = 0;
    let mut total = 0;
    while let Some((x, y)) = queue.pop_front() {
        let distance = distances[(y * width + x) as usize];
        total += distance;
        for (x, y) in [(x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)] {
            if x < 0 || y < 0 || x >= width || y >= height {
                continue;
            }
            let index = (y * width + x) as usize;
            if cells[index] != b'#' && distances[index] < 0 {
                distances[index] = distance + 1;
                queue.push_back((x, y));
            }
        }
    }
    total
}
