//! All that the command does differently from one system to another.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod current;

#[cfg(unix)]
mod unix_keys;

pub use current::*;
#[cfg(unix)]
pub use unix_keys::{KeyMode, read_key};

/// Who may read a file that is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// Whoever could read the old file. For a new file, whoever the system's defaults allow.
    Usual,
    OwnerOnly,
}
