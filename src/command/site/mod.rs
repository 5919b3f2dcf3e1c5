//! The client for adventofcode.com, and parsers for its pages, replies and leaderboards.

pub mod article;
pub mod board;
mod client;
mod html;
mod http;
pub mod page;
pub mod refusal;
pub mod reply;
mod throttle;

pub use client::{SendOutcome, Site};
