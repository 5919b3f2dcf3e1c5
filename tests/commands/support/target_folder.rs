//! The target folders that tests build in. They are kept, so the library is seldom built again.
//!
//! A build locks its target folder, so tests that shared one would wait for each other. Each test
//! borrows a folder that no other running test has, and gives it back when its thread ends.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// Each folder costs its own builds of the library, so further tests share with others.
const FOLDERS: usize = 4;

/// How many running tests use each folder.
static BORROWERS: Mutex<[usize; FOLDERS]> = Mutex::new([0; FOLDERS]);

thread_local! {
    static LOAN: Loan = Loan::of_least_used_folder();
}

struct Loan {
    index: usize,
}

/// The target folder of the test that runs on this thread.
pub fn borrowed() -> PathBuf {
    let index = LOAN.with(|loan| loan.index);
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("days-{index}"))
}

impl Loan {
    fn of_least_used_folder() -> Self {
        let mut borrowers = BORROWERS.lock().unwrap();
        let index = (0..FOLDERS).min_by_key(|&index| borrowers[index]).unwrap();
        borrowers[index] += 1;
        Self { index }
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        BORROWERS.lock().unwrap()[self.index] -= 1;
    }
}
