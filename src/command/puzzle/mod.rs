//! Puzzle ids, unlock times, day selection, and recognition of block-letter answers.

pub mod calendar;
pub mod clock;
mod id;
pub mod letters;
pub mod path_info;
pub mod selection;

pub use id::{Date, PuzzleId, is_module_name};
