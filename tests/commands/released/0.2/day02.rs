//! Uses all that release 0.2 added to the public API.

use tinsel::kit::*;

pub struct Day02 {
    grid: Grid<u8>,
    steps: [u64; 2],
}

impl Day for Day02 {
    const TITLE: &str = "Everything New";

    fn parse(input: Input) -> Result<Self> {
        let [map, steps] = input.block_inputs()[..] else { bail!("expected two blocks") };
        ensure!(map.text_with_newline().ends_with('\n'));
        ensure!(steps.lines().count() == 1, "{} is not one line", steps.text());
        Ok(Self { grid: Grid::parse(map.text())?, steps: steps.text().numbers()? })
    }

    fn part1(&self) -> Result<Answer> {
        Ok(self.grid.find(b'S').map(|Point { x, y }| (x, y)).into())
    }

    /// It wraps on purpose, which `examples.toml` allows.
    fn part2(&self) -> Result<Answer> {
        Ok((self.steps[0] - self.steps[1]).into())
    }
}

#[test]
fn numbers_and_answers_behave_as_released() -> Result<()> {
    assert_eq!("x=-3, 2-4".numbers::<Vec<i128>>()?, [-3, 2, 4]);
    assert_eq!(Numbers::numbers::<[u8; 1]>("-3")?, [3]);
    assert!("1 2".numbers::<[usize; 1]>().is_err() && "256".numbers::<Vec<u8>>().is_err());
    assert_eq!(Answer::from((1, "a", 'b')), Answer::from_display("1,a,b"));
    assert_eq!(Answer::from(None::<u8>), Answer::Unsolved);
    assert_ne!(Answer::from("15"), Answer::from(15));
    Ok(())
}

#[test]
fn points_behave_as_released() -> Result<()> {
    assert_eq!(Point::DIRECTIONS4, [Point::UP, Point::RIGHT, Point::DOWN, Point::LEFT]);
    assert_eq!(Point::DIRECTIONS8[1], Point::new(1, -1));
    assert_eq!(Point::direction('^')?.turn_left(), -Point::direction(b'U')?.turn_right());
    let mut point = Point::default() + Point::RIGHT * 3 - Point::UP;
    point += Point::DOWN;
    point -= Point::LEFT;
    assert_eq!((point, point.manhattan(Point::UP)), (Point { x: 4, y: 2 }, 7));
    assert!(Point::new(0, 9) < Point::new(1, 0));

    let _: (HashSet<Point>, BTreeSet<Point>, BinaryHeap<Point>) = Default::default();
    let _: (HashMap<Grid<u8>, u8>, BTreeMap<Point, u8>, VecDeque<Point>) = Default::default();
    Ok(())
}

#[test]
fn grids_behave_as_released() -> Result<()> {
    let grid = Grid::parse("abc\ndef")?;
    let corner = Point::new(0, 0);
    assert_eq!((grid.width(), grid.height()), (3i64, 2i64));
    assert_eq!((grid[corner], grid.get(Point::UP), grid.contains(corner)), (b'a', None, true));
    assert_eq!(Vec::from_iter(grid.neighbours4(corner)), [Point::RIGHT, Point::DOWN]);
    assert_eq!(grid.neighbours8(corner).count(), 3);
    assert_eq!(grid.map(|&byte| char::from(byte)).to_string(), grid.to_string());

    let mut marks = Grid::new(2, 2, false);
    for point in marks.points() {
        marks[point] = point.y == 0;
    }
    assert_eq!(marks.clone().to_string(), "##\n..");
    Ok(())
}

#[test]
fn blocks_are_inputs_of_their_own() -> Result<()> {
    let day = Day02::parse(Input::from("..\n.S\n\n3 1"))?;
    assert_eq!((day.part1()?, day.part2()?), ("1,1".into(), 2.into()));
    Ok(())
}
