//! A pool of target directories for tests. They persist, so the library is rarely rebuilt.
//!
//! A build locks its target directory, so tests that shared one would wait for each other. Each
//! test leases the least used directory until its thread exits.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// Each directory needs its own builds of the library, so additional tests share directories.
const POOL_SIZE: usize = 4;

/// How many running tests use each directory.
static LEASE_COUNTS: Mutex<[usize; POOL_SIZE]> = Mutex::new([0; POOL_SIZE]);

thread_local! {
    static LEASE: Lease = Lease::acquire();
}

struct Lease {
    index: usize,
}

pub fn current() -> PathBuf {
    let index = LEASE.with(|lease| lease.index);
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("days-{index}"))
}

impl Lease {
    fn acquire() -> Self {
        let mut counts = LEASE_COUNTS.lock().unwrap();
        let index = (0..POOL_SIZE).min_by_key(|&index| counts[index]).unwrap();
        counts[index] += 1;
        Self { index }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        LEASE_COUNTS.lock().unwrap()[self.index] -= 1;
    }
}
