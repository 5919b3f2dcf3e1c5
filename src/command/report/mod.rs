//! Lays out results: for the terminal, and as JSON, Markdown and SVG. It prints nothing itself.
//!
//! A `width` is the number of the terminal's columns, and `None` where the output goes elsewhere.

pub mod board;
mod cells;
pub mod chart;
#[cfg(test)]
mod consistency;
pub mod examples;
mod figures;
pub mod history;
pub mod import;
pub mod json;
pub mod markdown;
pub mod mismatch;
pub mod new_day;
pub mod one_day;
pub mod puzzle;
pub mod race;
pub mod receipt;
pub mod run_table;
pub mod shrink;
pub mod status;
mod table;
#[cfg(test)]
mod tests;
