//! adventofcode.com: requests to it, and the reading of what it sends.

pub mod article;
pub mod board;
mod client;
mod html;
mod http;
pub mod page;
pub mod refusal;
pub mod reply;
mod throttle;

pub use client::{Sent, Site};
