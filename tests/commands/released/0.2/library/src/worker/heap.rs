//! Counts allocations. While no [`Counter`] lives, the cost is one load for each allocation.

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;
use std::sync::atomic::{AtomicBool, AtomicIsize, AtomicU64, Ordering::Relaxed};

static COUNTING: AtomicBool = AtomicBool::new(false);
static ALLOCATIONS: AtomicU64 = AtomicU64::new(0);
static LIVE_BYTES: AtomicIsize = AtomicIsize::new(0);
static PEAK_BYTES: AtomicIsize = AtomicIsize::new(0);

/// The system's allocator, with a tally.
pub struct CountingAllocator;

#[inline]
fn note(allocations: u64, growth: isize) {
    if COUNTING.load(Relaxed) {
        ALLOCATIONS.fetch_add(allocations, Relaxed);
        PEAK_BYTES.fetch_max(LIVE_BYTES.fetch_add(growth, Relaxed).wrapping_add(growth), Relaxed);
    }
}

// SAFETY: each call goes to the system's allocator unchanged, under the caller's own guarantees.
unsafe impl GlobalAlloc for CountingAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        note(1, layout.size().cast_signed());
        unsafe { System.alloc(layout) }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        note(1, layout.size().cast_signed());
        unsafe { System.alloc_zeroed(layout) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        note(1, size.cast_signed() - layout.size().cast_signed());
        unsafe { System.realloc(block, layout, size) }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        note(0, -layout.size().cast_signed());
        unsafe { System.dealloc(block, layout) }
    }
}

pub struct Tally {
    pub allocations: u64,
    /// The most bytes that the allocations held at once.
    pub peak_bytes: u64,
}

/// Counts from its start until it is dropped.
pub struct Counter(());

impl Counter {
    pub fn start() -> Self {
        let mut counter = Self(());
        counter.restart();
        COUNTING.store(true, Relaxed);
        counter
    }

    pub fn restart(&mut self) {
        ALLOCATIONS.store(0, Relaxed);
        LIVE_BYTES.store(0, Relaxed);
        PEAK_BYTES.store(0, Relaxed);
    }

    pub fn read(self) -> Tally {
        Tally {
            allocations: ALLOCATIONS.load(Relaxed),
            peak_bytes: PEAK_BYTES.load(Relaxed).unsigned_abs() as u64,
        }
    }
}

impl Drop for Counter {
    fn drop(&mut self) {
        COUNTING.store(false, Relaxed);
    }
}

/// Whether [`CountingAllocator`] is the global allocator. It is so only in the build that a race
/// counts in, and only if the project has no allocator of its own.
pub fn is_installed() -> bool {
    let counter = Counter::start();
    drop(black_box(Box::new(0u8)));
    counter.read().allocations > 0
}
