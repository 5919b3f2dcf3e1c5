//! Reads and edits a day's examples file, and extracts examples from the puzzle page.

mod confirm;
mod editor;
pub mod extract;
mod file;
pub mod mending;
pub mod proposing;
mod toml_values;

pub use confirm::{Passed, confirm_all, confirm_passed, drop_disproved};
pub use editor::{Known, file_with};
pub use file::{DaySettings, Example, parse};
