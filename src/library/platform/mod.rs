//! All that a worker does differently from one system to another.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod current;

use std::fs::File;

pub use current::*;

/// What the worker reads its requests from, and writes its records to.
pub struct Streams {
    pub input: File,
    pub output: File,
}
