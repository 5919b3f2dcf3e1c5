//! A day's examples: their file, the guessing of them from a page, and the editing of that file.

mod editor;
pub mod extract;
mod file;

pub use editor::Editor;
pub use file::{Example, parse};
