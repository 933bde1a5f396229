//! Shares a batch's inputs out among the threads of rayon's pool.

use crate::fills::threads::{PIECES_PER_THREAD, WORTH_A_POOL, share, threads_are_eager};
use crate::storage::Call;
use alloc::vec::Vec;
use core::ops::Range;
use std::time::Instant;

const MOST_SAMPLED: usize = 256;

pub fn all_borrowed<T: ?Sized, H: AsRef<T>>(list: &[H]) -> Vec<&T> {
    list.iter().map(AsRef::as_ref).collect()
}

/// The results for `0..len`. The first few are timed, to see whether the rest are worth a pool.
pub fn in_pool<R: Send>(len: usize, part: &(impl Fn(Range<usize>) -> Vec<R> + Sync)) -> Vec<R> {
    let (sampled, start) = (len.div_ceil(16).min(MOST_SAMPLED), Instant::now());
    let (mut results, left) = (part(0..sampled), len - sampled);
    let pays = start.elapsed().as_secs_f64() * left as f64 >= WORTH_A_POOL.as_secs_f64() * sampled as f64;
    if left < 2 || !(pays || threads_are_eager()) {
        results.extend(part(sampled..len));
        return results;
    }
    let each = left.div_ceil(rayon_core::current_num_threads() * PIECES_PER_THREAD);
    let mut pieces: Vec<Vec<R>> = (0..left.div_ceil(each)).map(|_| Vec::new()).collect();
    let _ = share(&Call::new("a batch", 0), &mut pieces, &|first, pieces| {
        for (piece, start) in pieces.iter_mut().zip((sampled + first * each..).step_by(each)) {
            *piece = part(start..len.min(start + each));
        }
        Ok(())
    });
    results.extend(pieces.into_iter().flatten());
    results
}
