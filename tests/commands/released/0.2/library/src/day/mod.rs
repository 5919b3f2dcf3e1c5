//! The types that a solution is written with.

mod answer;
mod calls;
mod error;
mod input;
mod normalise;
mod part;
mod place;
mod rivals;

pub use answer::Answer;
pub(crate) use calls::OnParsed;
pub use error::{Error, Result};
pub use input::Input;
pub(crate) use input::UNSET_PARAMS;
pub use normalise::normalise;
pub use part::{Part, Parts};
pub use rivals::Rivals;
pub(crate) use rivals::{NamedStep, Step};

/// One puzzle. The implementing type is the parsed input, which both parts share.
pub trait Day: Sized + 'static {
    /// The puzzle's name, as shown in results.
    const TITLE: &'static str;

    /// How many parts there are, 1 or 2. An event's last day has one, whatever this says.
    const PARTS: u8 = 2;

    /// Reads the input. Work that both parts need, or that mutates, belongs here.
    fn parse(input: Input) -> Result<Self>;

    /// Solves the first part.
    fn part1(&self) -> Result<Answer>;

    /// Solves the second part, which is unsolved until this is written.
    fn part2(&self) -> Result<Answer> {
        Ok(Answer::Unsolved)
    }

    /// Enters other solutions, to be checked and raced against the one above, called "main".
    fn rivals(rivals: &mut Rivals<Self>) {
        let _ = rivals;
    }
}
