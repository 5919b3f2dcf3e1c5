//! What a puzzle is, apart from any site or project: its identity, its time and its answers.

pub mod calendar;
pub mod clock;
mod id;
pub mod letters;
pub mod path_info;
pub mod selection;

pub use id::{Date, PuzzleId, is_module_name};
