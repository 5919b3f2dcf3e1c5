//! A day's examples: their file, the guessing of them from a page, and the editing of that file.

mod confirming;
mod editor;
mod entries;
pub mod extract;
mod file;
pub mod mending;
pub mod proposing;

pub use confirming::{Passed, confirm_all, confirm_passed, drop_disproved};
pub use editor::{Known, file_with};
pub use file::{DaySettings, Example, parse};
