//! Platform-specific parts of the worker.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod current;

use std::fs::File;

pub use current::*;

const PAGE_BYTES: usize = 4096;

/// The worker reads requests from `input` and writes records to `output`.
pub struct Streams {
    pub input: File,
    pub output: File,
}

/// Touches every page of the program's code so that page faults are not timed. They depend on the
/// linker, not on the solution.
pub fn touch_code_pages() {
    for addresses in code_ranges() {
        for page in addresses.step_by(PAGE_BYTES) {
            // SAFETY: the system reports this range of our own file as readable and constant.
            unsafe { std::ptr::with_exposed_provenance::<u8>(page).read_volatile() };
        }
    }
}

#[cfg(test)]
#[test]
fn code_ranges_contain_this_program() {
    let address = (touch_code_pages as *const ()).addr();
    assert!(code_ranges().iter().any(|range| range.contains(&address)));
    touch_code_pages();
}
