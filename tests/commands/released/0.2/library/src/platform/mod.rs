//! All that a worker does differently from one system to another.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod current;

use std::fs::File;

pub use current::*;

/// The standard input and output that the worker was started with.
pub struct Streams {
    pub input: File,
    pub output: File,
}
