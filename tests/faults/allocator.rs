//! Counts the bytes that each thread holds, so that tests can run side by side.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static HELD: Cell<isize> = const { Cell::new(0) };
    static PEAK: Cell<isize> = const { Cell::new(0) };
    static LARGEST_BLOCK: Cell<usize> = const { Cell::new(usize::MAX) };
    static ASKED: Cell<usize> = const { Cell::new(0) };
    /// The first and the last of the requests to refuse.
    static REFUSED: Cell<(usize, usize)> = const { Cell::new((usize::MAX, 0)) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every block comes from `System` and goes back to it, with the caller's layout.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let (request, (first, last)) = (ASKED.replace(ASKED.get() + 1), REFUSED.get());
        if layout.size() > LARGEST_BLOCK.get() || (first..=last).contains(&request) {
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

/// Runs twice for each allocation that `run` makes: refusing only that one, and refusing all from that one on.
pub fn refusing_in_turn<T>(run: impl Fn() -> T, check: impl Fn(T)) {
    ASKED.set(0);
    drop(run());
    let requests = ASKED.get();
    // Many allocations are one place in a loop, so only some of the later ones are tried.
    let tried =
        (0..requests).filter(|request| *request < 60 || requests - request < 20 || request % (requests / 20) == 0);
    for refused in tried.flat_map(|first| [(first, first), (first, usize::MAX)]) {
        ASKED.set(0);
        REFUSED.set(refused);
        let result = run();
        REFUSED.set((usize::MAX, 0));
        check(result);
    }
}
