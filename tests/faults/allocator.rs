//! Counts the bytes that each thread holds, so that tests can run side by side.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static HELD: Cell<isize> = const { Cell::new(0) };
    static PEAK: Cell<isize> = const { Cell::new(0) };
    static LARGEST_BLOCK: Cell<usize> = const { Cell::new(usize::MAX) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every block comes from `System` and goes back to it, with the caller's layout.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.size() > LARGEST_BLOCK.get() {
            return std::ptr::null_mut();
        }
        HELD.set(HELD.get() + layout.size().cast_signed());
        PEAK.set(PEAK.get().max(HELD.get()));
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        HELD.set(HELD.get() - layout.size().cast_signed());
        unsafe { System.dealloc(block, layout) }
    }
}

/// The result of `run`, and the most bytes that it held at once.
pub fn with_peak<T>(run: impl FnOnce() -> T) -> (T, usize) {
    let before = HELD.get();
    PEAK.set(before);
    (run(), (PEAK.get() - before).cast_unsigned())
}

/// The bytes that `run` left allocated.
pub fn leaked(run: impl FnOnce()) -> isize {
    let before = HELD.get();
    run();
    HELD.get() - before
}

/// Runs with an allocator that refuses any block larger than `bytes`.
pub fn refusing_above<T>(bytes: usize, run: impl FnOnce() -> T) -> T {
    LARGEST_BLOCK.set(bytes);
    let result = run();
    LARGEST_BLOCK.set(usize::MAX);
    result
}
