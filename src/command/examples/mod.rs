//! Reads and edits a day's examples file, and extracts examples from the puzzle page.

mod confirm;
mod editor;
pub mod extract;
mod file;
pub mod manual_edit;
pub mod proposing;
mod toml_values;

pub use confirm::{ProposedValue, confirm_all, confirm_passed, remove_wrong_proposal};
pub use editor::{KnownExample, render_examples_file};
pub use file::{DaySettings, Example, parse};
