//! Takes a batch's inputs in an order that puts those of like size into one block.

use super::block::{Blocks, Queue, Turn};
use super::shape::LANES;
use super::source::Waiting;
use crate::fills::instruction_set::{allows_lanes, is_tested, prefetch};
use crate::simd::CACHE_LINE;
use alloc::vec::Vec;
use core::ops::Range;

/// So many inputs are sorted together, and stay in the cache meanwhile.
const SORTED: usize = 1024;

/// How many turns before its own an input is fetched.
const AHEAD: usize = 8;
/// How much of a long one is. The processor follows on from there.
const FETCHED_LINES: usize = 5;

struct Sorted<'a, R, S, B> {
    first: usize,
    order: &'a [u16],
    results: &'a mut [Option<R>],
    size: &'a S,
    body: &'a B,
}

impl<R, S: Fn(usize) -> usize, B: Fn(usize, Turn) -> R> Queue for Sorted<'_, R, S, B> {
    fn run_next(&mut self, blocks: &mut Blocks, earlier: Option<&Waiting>) -> bool {
        let (Some(&next), body) = (self.order.split_off_first(), self.body) else { return false };
        if let Some(&later) = self.order.get(AHEAD) {
            (self.size)(self.first + usize::from(later));
        }
        let result = body(self.first + usize::from(next), Turn { blocks, earlier, queue: self });
        self.results[usize::from(next)] = Some(result);
        true
    }
}

pub fn one_by_one<R>(inputs: Range<usize>, single: &impl Fn(usize) -> R) -> Vec<R> {
    inputs.map(single).collect()
}

/// The single call for an input that lanes cannot take. Inlined, it would lengthen the stack frame of each that they can.
#[inline(never)]
pub fn alone<R>(input: usize, single: &impl Fn(usize) -> R) -> R {
    single(input)
}

/// Asks for the start of a sequence, since sorting hides from the processor which comes next.
#[inline(always)]
pub fn fetched<T: ?Sized>(sequence: &T) -> &T {
    let (start, bytes) = (core::ptr::from_ref(sequence).addr(), size_of_val(sequence));
    (0..if bytes > CACHE_LINE { FETCHED_LINES } else { 1 }).for_each(|line| prefetch(start + line * CACHE_LINE));
    sequence
}

/// The results of `body`, which is the `single` call with lanes for its tables. `size` guesses how large those are, and
/// has the input [`fetched`].
pub fn in_lanes<R>(
    inputs: Range<usize>,
    single: &impl Fn(usize) -> R,
    size: impl Fn(usize) -> usize,
    body: impl Fn(usize, Turn) -> R,
) -> Vec<R> {
    if !allows_lanes() || 3 * inputs.len() < LANES && !is_tested() {
        return one_by_one(inputs, single);
    }
    let (mut all, mut blocks) = (Vec::with_capacity(inputs.len()), Blocks::default());
    let (mut classes, mut order, mut results) = (Vec::new(), Vec::new(), Vec::new());
    for first in inputs.clone().step_by(SORTED) {
        classes.clear();
        classes.extend((first..inputs.end.min(first + SORTED)).map(|input| class(size(input))));
        sort(&classes, &mut order);
        results.resize_with(classes.len(), || None);
        let mut queue = Sorted { first, order: &order, results: &mut results, size: &size, body: &body };
        while queue.run_next(&mut blocks, None) {}
        all.extend(results.drain(..).map(|result| result.expect("each input has had its turn")));
    }
    all
}

/// Exact below 128, and then to a sixteenth.
#[inline(always)]
fn class(size: usize) -> u8 {
    let dropped = (size | 128).ilog2() as usize - 4;
    if size < 128 { size as u8 } else { (64 + 16 * dropped + (size >> dropped)).min(255) as u8 }
}

/// The positions of `classes`, the greatest first, since what was staged for a large input serves a smaller one.
fn sort(classes: &[u8], order: &mut Vec<u16>) {
    let mut starts = [0_u16; 256];
    classes.iter().for_each(|&class| starts[usize::from(class)] += 1);
    starts.iter_mut().rfold(0, |start, count| start + core::mem::replace(count, start));
    order.resize(classes.len(), 0);
    for (position, &class) in classes.iter().enumerate() {
        order[usize::from(starts[usize::from(class)])] = position as u16;
        starts[usize::from(class)] += 1;
    }
}
