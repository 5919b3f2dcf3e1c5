//! All that the command does differently from one system to another.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod current;

pub use current::*;

/// Who may read a file that is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// Whoever could read the old file. For a new file, whoever the system's defaults allow.
    Usual,
    OwnerOnly,
}
