//! Platform-specific code. `unix.rs` and `windows.rs` export the same names.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod current;

use std::env::consts::{ARCH, OS};

use super::text::{counted, one_line};
pub use current::*;

/// Describes this machine, such as "AMD EPYC 9R14, 2 threads, linux".
pub fn machine() -> String {
    let name = processor_name().unwrap_or(ARCH.to_owned());
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    format!("{}, {}, {OS}", one_line(&name), counted(threads, "thread"))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// Keep the existing file's permissions, or use the system default for a new file.
    Normal,
    OwnerOnly,
}
