//! Everything that lays out results: for the terminal, and as JSON, Markdown and SVG.

pub mod board;
pub mod chart;
pub mod day;
pub mod days;
pub mod examples;
mod figures;
pub mod json;
pub mod markdown;
pub mod new_day;
pub mod puzzle;
pub mod race;
pub mod receipt;
pub mod status;
mod table;
pub mod verdict;
pub mod year;
