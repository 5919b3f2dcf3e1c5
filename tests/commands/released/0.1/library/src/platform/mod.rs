//! All that differs between systems. Each file has a `worker` and a `launcher` half.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub use system::{launcher, worker};
