//! All that the command does differently from one system to another.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod current;

use std::env::consts::{ARCH, OS};

use super::text::{counted, one_line};
pub use current::*;

/// Such as "AMD EPYC 9R14, 2 threads, linux".
pub fn machine() -> String {
    let name = processor_name().unwrap_or(ARCH.to_owned());
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    format!("{}, {}, {OS}", one_line(&name), counted(threads, "thread"))
}

/// Who may read a file that is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// Whoever could read the old file. For a new file, whoever the system's defaults allow.
    Usual,
    OwnerOnly,
}
