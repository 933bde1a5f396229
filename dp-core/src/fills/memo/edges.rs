//! Computes all cells of a grid in Kahn's order, with no recursion and no branch on the data.
//!
//! A first pass runs each rule's guards. Where they only let it read the eight cells around its own, an edge is one bit.
//! A cell is computed once the last of its bits has been cleared. Any other read, a cycle or a fault leaves the whole
//! table to the memo.

use crate::fault::{Outcome, Stop};
use crate::number::Int;
use crate::storage::{Call, DenseKey, Domain, Run, beats};
use alloc::vec::Vec;

/// The step of each bit, in rows and columns. The diagonal ones come last.
const STEPS: [[isize; 2]; 8] = [[-1, 0], [1, 0], [0, -1], [0, 1], [-1, -1], [-1, 1], [1, -1], [1, 1]];
/// The bit of each step. A cell that reads itself gets one beyond them, as does any longer step.
const BITS: [[u32; 3]; 3] = [[16, 1, 32], [4, FAR, 8], [64, 2, 128]];
const FAR: u32 = 256;

/// Finds the edges of one cell.
pub struct Scout {
    here: [i64; 2],
    edges: u32,
    /// The same bits, added. They differ if a cell is read twice.
    total: u32,
}

impl Scout {
    /// Notes an edge to a cell, if that `is_read`.
    #[inline(always)]
    pub fn note(&mut self, cell: [i128; 2], is_read: bool) {
        let place = |axis: usize| (cell[axis] as i64).wrapping_sub(self.here[axis]).wrapping_add(1) as u64;
        let is_near = |axis: usize| place(axis) < 3 && (cell[axis] >> 64) as i64 == 0;
        let bit = if is_near(0) && is_near(1) { BITS[place(0) as usize][place(1) as usize] } else { FAR };
        let bit = bit & u32::from(is_read).wrapping_neg();
        (self.edges, self.total) = (self.edges | bit, self.total.wrapping_add(bit));
    }
}

/// The cells of a table with two ranges, or none. More than a row of blanks lies before and after them.
pub struct Ordered<T> {
    runs: [Run; 2],
    cells: Vec<T>,
}

impl<T: Int> Ordered<T> {
    /// No cells.
    pub const NONE: Self = Self { runs: [Run { first: 0, len: 0 }; 2], cells: Vec::new() };

    /// `scout` stops with `Pending` once it has noted a cell's reads. `rule` is given, for each step, all bits and the cell
    /// there if that is read, and else two zeros.
    #[inline(never)]
    pub fn along_edges<K: DenseKey<2>>(
        call: &Call,
        domain: &Domain<2>,
        scout: impl Fn(&mut Scout, K) -> Outcome<T>,
        rule: impl Fn(&[(T, T)], K) -> Outcome<T>,
    ) -> Outcome<Self> {
        let is_small = |run: &Run| run.len > 0 && run.first >= 0 && u32::try_from(run.at(run.len - 1)).is_ok();
        let runs @ [rows, columns] =
            Run::counted(domain).filter(|runs| runs.iter().all(is_small)).ok_or(Stop::Declined)?;
        let slots = rows.len.saturating_add(2).saturating_mul(columns.len).saturating_add(2);
        let waiting = (rows.len.saturating_add(columns.len).min(1 << 24) * 4 + 32).next_power_of_two();
        // The margin is small enough for a slot to fit 32 bits.
        let bytes =
            slots.saturating_mul(size_of::<T>() + size_of::<[u8; 2]>()).saturating_add(waiting * size_of::<u32>());
        call.grant(bytes).then_some(()).ok_or(Stop::Declined)?;
        let (mut edges, mut all) = (call.scoped(call.filled(slots, || [0; 2])?), 0);
        for (row, edges) in edges[columns.len + 1..].chunks_exact_mut(columns.len).take(rows.len).enumerate() {
            let found = find_edges([rows.at(row) as u32, columns.first as u32], edges, &scout)?;
            let leaves = |side: &[u32], bits: u8| side.iter().any(|bit| bit & u32::from(bits) != 0);
            if (row == 0 && leaves(&BITS[0], found))
                || (row + 1 == rows.len && leaves(&BITS[2], found))
                || leaves(&BITS.map(|bits| bits[0]), edges[0][0])
                || leaves(&BITS.map(|bits| bits[2]), edges[columns.len - 1][0])
            {
                return Err(Stop::Declined);
            }
            all |= found;
            call.work(columns.len)?;
        }
        let (mut cells, mut queue) =
            (call.scoped(call.filled(slots, || T::ZERO)?), call.scoped(call.filled(waiting, || 0)?));
        let follow = if all < 16 { follow::<4, _, _, _> } else { follow::<8, _, _, _> };
        follow(call, runs, &mut edges, &mut queue, &mut cells, &rule)?;
        Ok(Self { runs, cells: core::mem::take(&mut cells) })
    }

    #[must_use]
    pub fn has_cells(&self) -> bool {
        !self.cells.is_empty()
    }

    /// As `Domain::extreme`, if it has cells.
    #[must_use]
    pub fn extreme<const LEAST: bool, K: DenseKey<2>>(&self) -> Option<(K, T)> {
        let [rows, columns] = self.runs;
        let cells = self.cells.get(columns.len + 1..)?[..rows.len * columns.len].chunks_exact(columns.len);
        let extreme = |row: &[T]| if LEAST { row.iter().copied().min() } else { row.iter().copied().max() };
        let each = cells.enumerate().filter_map(|(position, row)| Some((extreme(row)?, position, row)));
        let (best, position, row) =
            each.reduce(|best, next| if beats::<LEAST, T>(&next.0, &best.0) { next } else { best })?;
        Some((K::at([rows.at(position), columns.at(row.iter().position(|&cell| cell == best)?)]), best))
    }

    #[inline(always)]
    #[must_use]
    pub fn get(&self, [row, column]: [i128; 2]) -> Option<T> {
        let [rows, columns] = self.runs;
        Some(self.cells[(rows.position(row)? + 1) * columns.len + 1 + columns.position(column)?])
    }
}

/// Gives each cell of the row from `first` on its edges twice: to keep, and to wait for. Tells which edges any has.
/// A function of its own tells the optimiser that no input changes.
#[inline(never)]
fn find_edges<K: DenseKey<2>, T>(
    first: [u32; 2],
    edges: &mut [[u8; 2]],
    rule: &impl Fn(&mut Scout, K) -> Outcome<T>,
) -> Outcome<u8> {
    let (mut all, mut doubled) = (0, 0);
    for (column, edges) in (i64::from(first[1])..).zip(edges) {
        let mut scout = Scout { here: [first[0].into(), column], edges: 0, total: 0 };
        let key = K::at(scout.here.map(|index| i128::from(index as u64)));
        if !matches!(rule(&mut scout, key), Ok(_) | Err(Stop::Pending)) {
            return Err(Stop::Declined);
        }
        (*edges, all, doubled) = ([scout.edges as u8; 2], all | scout.edges, doubled | (scout.edges ^ scout.total));
    }
    u8::try_from(all).ok().filter(|_| doubled == 0).ok_or(Stop::Declined)
}

/// Follows the edges of the first `COUNT` steps. The cells that wait for none are taken row by row, while their
/// neighbours are in the cache. `queue` is a ring, with room for a front around the whole grid.
#[inline(never)]
fn follow<const COUNT: usize, K: DenseKey<2>, T: Int, F: Fn(&[(T, T)], K) -> Outcome<T>>(
    call: &Call,
    [rows, columns]: [Run; 2],
    edges: &mut [[u8; 2]],
    queue: &mut [u32],
    cells: &mut [T],
    rule: &F,
) -> Outcome<()> {
    let (mut tally, mut head, mut tail) = (call.tally()?, 0, 0);
    let mask = queue.len().checked_sub(1).ok_or(Stop::Declined)?;
    let width = core::num::NonZero::new(columns.len as u32).ok_or(Stop::Declined)?;
    let (len, margin) = (width.get() as usize, width.get() as usize + 1);
    // If the optimiser could see these, it would make branches of them.
    let masks = core::hint::black_box([T::ZERO, T::truncate(-1)]);
    // The place of a step among the slots around a cell. The opposite step is as far from their end.
    let place = |step: usize| margin.wrapping_add_signed(STEPS[step][0] * len.cast_signed() + STEPS[step][1]);
    for start in (0..rows.len).map(|row| row * len) {
        for (slot, [own, _]) in (start as u32..).zip(&edges[margin + start..][..len]) {
            queue[tail & mask] = slot;
            tail += usize::from(*own == 0);
        }
        while head < tail {
            let slot = queue[head & mask];
            let (edges, cells) =
                (&mut edges[slot as usize..][..=2 * margin], &mut cells[slot as usize..][..=2 * margin]);
            let own = edges[margin][0];
            let reads: [_; COUNT] = core::array::from_fn(|step| {
                let mask = masks[usize::from(own >> step & 1)];
                (mask, cells[place(step)] & mask)
            });
            let is_ready: [_; COUNT] = core::array::from_fn(|step| {
                let awaited = &mut edges[2 * margin - place(step)][1];
                core::mem::replace(awaited, *awaited & !(1 << step)) == 1 << step
            });
            cells[margin] =
                rule(&reads, K::at([rows.at((slot / width) as usize), columns.at((slot % width) as usize)]))?;
            // Later loads would wait for these stores, whose places are known last.
            for (step, is_ready) in is_ready.into_iter().enumerate() {
                queue[tail & mask] = slot.wrapping_add(margin.wrapping_sub(place(step)) as u32);
                tail += usize::from(is_ready);
            }
            head += 1;
            if tail - head > mask - COUNT {
                return Err(Stop::Declined);
            }
            tally.add(1)?;
        }
    }
    if head == rows.len * len { Ok(()) } else { Err(Stop::Declined) }
}
