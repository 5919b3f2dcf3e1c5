//! Uses all that release 0.3 added to the public API.

use tinsel::kit::*;

pub struct Day03(Grid<u8>);

impl Day for Day03 {
    const TITLE: &str = "Ragged Rows";
    const PARTS: u8 = 1;

    fn parse(input: Input) -> Result<Self> {
        Ok(Self(Grid::parse_padded(input.text(), b'.')?))
    }

    fn part1(&self) -> Result<Answer> {
        std::thread::sleep(std::time::Duration::from_millis(1));
        Ok(self.0.to_string().matches('.').count().into())
    }

    fn rivals(rivals: &mut Rivals<Self>) {
        rivals.raw(Part::One, "brute", |_| Ok(1.into()));
    }
}
