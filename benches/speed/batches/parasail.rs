//! The C library parasail. Install it, as by `apt install libparasail-dev`, and pass `--features parasail`.

use std::ffi::{c_char, c_int, c_void};
use std::time::Instant;

type Pointer = *const c_void;
type Profile = unsafe extern "C" fn(*const u8, c_int, Pointer) -> Pointer;
type Align = unsafe extern "C" fn(Pointer, *const u8, c_int, c_int, c_int) -> Pointer;

#[link(name = "parasail")]
unsafe extern "C" {
    fn parasail_matrix_lookup(name: *const c_char) -> Pointer;
    fn parasail_result_get_score(result: Pointer) -> c_int;
    fn parasail_result_free(result: Pointer);
    fn parasail_profile_free(profile: Pointer);
}

macro_rules! ways {
    ($($profile:ident: $($align:ident)*;)*) => {
        unsafe extern "C" {$(
            fn $profile(query: *const u8, len: c_int, matrix: Pointer) -> Pointer;
            $(fn $align(profile: Pointer, target: *const u8, len: c_int, open: c_int, extend: c_int) -> Pointer;)*
        )*}
        const WAYS: &[(Profile, Align)] = &[$($(($profile, $align),)*)*];
    };
}

// `sat` tries 8 bits, and then 16.
ways! {
    parasail_profile_create_16: parasail_sw_striped_profile_16 parasail_sw_scan_profile_16;
    parasail_profile_create_sat: parasail_sw_striped_profile_sat parasail_sw_scan_profile_sat;
}

/// The local scores under BLOSUM62, by whichever of parasail's ways is fastest on these inputs.
pub fn fastest(query: &[u8], targets: &[Vec<u8>], open: i32, extend: i32) -> impl Fn() -> Vec<i32> {
    // SAFETY: each sequence comes with its length, and a profile or a result is freed once, after its last use.
    let scores = move |(profile, align): (Profile, Align)| unsafe {
        let profile = profile(query.as_ptr(), query.len() as c_int, parasail_matrix_lookup(c"blosum62".as_ptr()));
        let scores = targets.iter().map(|target| {
            let result = align(profile, target.as_ptr(), target.len() as c_int, open, extend);
            (parasail_result_get_score(result), parasail_result_free(result)).0
        });
        (scores.collect(), parasail_profile_free(profile)).0
    };
    let time = |way| {
        let start = Instant::now();
        scores(way);
        start.elapsed()
    };
    let way = *WAYS.iter().min_by_key(|&&way| (0..5).map(|_| time(way)).min()).unwrap();
    move || scores(way)
}
