//! The C library edlib. Install it, as by `apt install libedlib-dev`, and pass `--features edlib`.

use std::ffi::{c_int, c_void};

/// With these zero, it finds the distance between the whole sequences, and no alignment.
#[repr(C)]
struct Config {
    most: c_int,
    mode_and_task: [c_int; 2],
    equalities: *const c_void,
    equalities_len: c_int,
}

#[repr(C)]
struct Found {
    status: c_int,
    distance: c_int,
    locations: [*mut c_int; 2],
    locations_len: c_int,
    alignment: *mut u8,
    lens: [c_int; 2],
}

#[link(name = "edlib")]
unsafe extern "C" {
    fn edlibAlign(a: *const u8, a_len: c_int, b: *const u8, b_len: c_int, config: Config) -> Found;
    fn edlibFreeAlignResult(found: Found);
}

/// The edit distance, unless it is above `most`.
pub fn distance(a: &[u8], b: &[u8], most: Option<c_int>) -> Option<usize> {
    let config =
        Config { most: most.unwrap_or(-1), mode_and_task: [0; 2], equalities: std::ptr::null(), equalities_len: 0 };
    // SAFETY: each sequence comes with its length, and the result is freed once, after its last use.
    unsafe {
        let found = edlibAlign(a.as_ptr(), a.len() as c_int, b.as_ptr(), b.len() as c_int, config);
        let distance = found.distance.try_into().ok().filter(|_| found.status == 0);
        edlibFreeAlignResult(found);
        distance
    }
}
