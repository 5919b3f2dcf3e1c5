//! Compares a day with the version that was raced last.

mod rematch;

pub use rematch::rematch;
