//! What `std` would provide. Were it linked after all, the second panic handler would fail the build.

use alloc::string::ToString;
use core::alloc::{GlobalAlloc, Layout};
use core::arch::wasm32::memory_grow;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn fail(start: *const u8, length: usize) -> !;
}

#[panic_handler]
fn report(panic: &core::panic::PanicInfo) -> ! {
    let message = panic.to_string();
    fail(message.as_ptr(), message.len())
}

/// Gives each block pages of its own, and never takes them back.
struct Pages;

#[global_allocator]
static ALLOCATOR: Pages = Pages;

const PAGE: usize = 64 << 10;
const LARGEST_BLOCK: usize = 256 << 20;

// SAFETY: new pages belong to nobody else, and are aligned to their size.
unsafe impl GlobalAlloc for Pages {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.size() > LARGEST_BLOCK || layout.align() > PAGE {
            return core::ptr::null_mut();
        }
        match memory_grow::<0>(layout.size().div_ceil(PAGE)) {
            usize::MAX => core::ptr::null_mut(),
            first => core::ptr::with_exposed_provenance_mut(first * PAGE),
        }
    }

    unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
}
