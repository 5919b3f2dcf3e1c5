//! What a puzzle is, apart from any site or project: identity, calendar, examples and answers.

pub mod calendar;
pub mod examples;
mod id;
pub mod letters;
pub mod proposals;
pub mod selection;

pub use id::{Date, PuzzleId, is_module_name};
