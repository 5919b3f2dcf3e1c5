//! Counts allocations. When not counting, the overhead is one atomic load per allocation.

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;
use std::sync::atomic::{AtomicBool, AtomicIsize, AtomicU64, Ordering::Relaxed};

static COUNTING: AtomicBool = AtomicBool::new(false);
static ALLOCATIONS: AtomicU64 = AtomicU64::new(0);
static LIVE_BYTES: AtomicIsize = AtomicIsize::new(0);
static PEAK_BYTES: AtomicIsize = AtomicIsize::new(0);

/// Wraps the system allocator and counts allocations.
pub struct CountingAllocator;

#[inline]
fn record(allocations: u64, growth: isize) {
    if COUNTING.load(Relaxed) {
        ALLOCATIONS.fetch_add(allocations, Relaxed);
        PEAK_BYTES.fetch_max(LIVE_BYTES.fetch_add(growth, Relaxed).wrapping_add(growth), Relaxed);
    }
}

// SAFETY: every call is forwarded unchanged to the system allocator.
unsafe impl GlobalAlloc for CountingAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record(1, layout.size().cast_signed());
        unsafe { System.alloc(layout) }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        record(1, layout.size().cast_signed());
        unsafe { System.alloc_zeroed(layout) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        record(1, size.cast_signed() - layout.size().cast_signed());
        unsafe { System.realloc(block, layout, size) }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        record(0, -layout.size().cast_signed());
        unsafe { System.dealloc(block, layout) }
    }
}

pub struct AllocationStats {
    pub allocations: u64,
    /// The most bytes allocated at any one time.
    pub peak_bytes: u64,
}

/// Counts allocations until dropped.
pub struct AllocationCounter(());

impl AllocationCounter {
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

    pub fn read(self) -> AllocationStats {
        AllocationStats {
            allocations: ALLOCATIONS.load(Relaxed),
            peak_bytes: PEAK_BYTES.load(Relaxed).unsigned_abs() as u64,
        }
    }
}

impl Drop for AllocationCounter {
    fn drop(&mut self) {
        COUNTING.store(false, Relaxed);
    }
}

/// Returns whether [`CountingAllocator`] is the global allocator. That is true only in a race's
/// allocation-counting build, and only if the project has no allocator of its own.
pub fn is_installed() -> bool {
    let counter = AllocationCounter::start();
    drop(black_box(Box::new(0u8)));
    counter.read().allocations > 0
}
