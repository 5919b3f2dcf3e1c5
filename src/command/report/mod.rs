//! Formats results for the terminal, and as JSON, Markdown and SVG. Printing is left to `cli/`.
//!
//! A `width` parameter is the terminal's width in columns, or `None` if output is redirected.

pub mod board;
mod cells;
pub mod chart;
#[cfg(test)]
mod consistency_tests;
pub mod examples;
mod figures;
pub mod flame_graph;
pub mod history;
pub mod import;
pub mod json;
pub mod markdown;
pub mod mismatch;
pub mod new_day;
pub mod one_day;
pub mod profile;
pub mod puzzle;
pub mod race;
pub mod receipt;
pub mod run_table;
pub mod shrink;
pub mod status;
mod table;
#[cfg(test)]
mod tests;
