//! The `Day` trait and the types that solutions use.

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

    /// The number of parts, 1 or 2. An event's last day always has one part.
    const PARTS: u8 = 2;

    /// Parses the input. Shared work, and any work that mutates, belongs here.
    fn parse(input: Input) -> Result<Self>;

    /// Solves the first part.
    fn part1(&self) -> Result<Answer>;

    /// Solves the second part. The default implementation returns [`Answer::Unsolved`].
    fn part2(&self) -> Result<Answer> {
        Ok(Answer::Unsolved)
    }

    /// Registers alternative solutions to check and race against this one, which is named "main".
    fn rivals(rivals: &mut Rivals<Self>) {
        let _ = rivals;
    }
}
