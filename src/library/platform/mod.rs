//! Platform-specific parts of the worker.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod current;

use std::fs::File;

pub use current::*;

/// The worker reads requests from `input` and writes records to `output`.
pub struct Streams {
    pub input: File,
    pub output: File,
}
