//! Lets a path go back through a table that is too large to keep.
//!
//! The fill runs in blocks of about `sqrt(rows)` rows, in a ring that holds one block, and saves the few rows that the
//! next block starts from. A read of a cell that is gone fills its block again. A path only ever goes back, so it costs
//! about one more fill.

use crate::arithmetic::Arithmetic;
use crate::fault::Outcome;
use crate::fills::tabulate::{Nest, Stretch, run_carefully};
use crate::storage::{Bounds, Call, Domain, Form, Poison, Run, Store, Window};
use core::cell::RefCell;
use core::ops::Range;

/// Tables up to this size are kept whole, if the memory limit leaves room.
const KEPT_WHOLE: usize = 16 << 20;
/// Vector fills work best on a multiple of this many rows.
const ROW_MULTIPLE: usize = 64;
const LOW_RING: usize = 256;

/// How a group of tables is cut into blocks across dimension 0.
#[derive(Clone, Copy)]
pub struct Blocks {
    /// Whether the first two dimensions are filled down.
    down: [bool; 2],
    /// How many rows back a rule reads.
    depth: usize,
    /// How many columns back a rule reads, if it is a stencil that never reads further on.
    column_reach: Option<usize>,
    /// The rows of a block; `None` if the tables are kept whole.
    height: Option<usize>,
    ring: Option<usize>,
}

impl Blocks {
    /// `cell_bytes` is the size of one cell of each of the group's tables, all of which have the ranges of `domain`.
    pub fn new<const N: usize>(
        call: &Call,
        domain: &Domain<N>,
        cell_bytes: usize,
        down: [bool; 2],
        depth: usize,
        column_reach: Option<usize>,
    ) -> Self {
        let mut lens = domain.even.map(|bounds| bounds.and_then(Bounds::count).unwrap_or(usize::MAX));
        let is_jagged = domain.even.iter().any(Option::is_none);
        let whole =
            Self { down, depth, column_reach, height: None, ring: (!is_jagged).then_some(1 << (usize::BITS - 1)) };
        let mut in_rows = usize::MAX;
        if is_jagged {
            let Some(measured) = jagged_rows(call, domain) else { return whole };
            [lens[N.min(2) - 1], in_rows] = measured;
        }
        // A careful fill keeps a fault beside each cell.
        let row_bytes =
            lens[1..].iter().fold(cell_bytes + size_of::<Poison>(), |bytes, &len| bytes.saturating_mul(len));
        let cells = lens.iter().fold(1_usize, |cells, &len| cells.saturating_mul(len));
        let is_whole = cells <= KEPT_WHOLE / cell_bytes.max(1) && call.grant(row_bytes.saturating_mul(lens[0]));
        let ring = lens[0].saturating_mul(depth).isqrt().max(2 * depth).next_power_of_two();
        // Lanes are slow in low blocks, so a stencil takes twice the rows that would need least memory, if it may.
        let is_low = !is_whole && (column_reach.is_some() || is_jagged) && ring < LOW_RING;
        let ring = if is_low && call.grant(row_bytes.saturating_mul(ring)) { 2 * ring } else { ring };
        // Each row of a ring is as long as the longest.
        if is_whole || ring >= lens[0] || (is_jagged && lens[1].saturating_mul(2 * ring) >= in_rows) {
            return whole;
        }
        let height = ring - depth;
        let height = if height > 2 * ROW_MULTIPLE { height - height % ROW_MULTIPLE } else { height };
        Self { height: Some(height), ring: Some(ring), ..whole }
    }

    pub fn window(self) -> Option<Window> {
        self.ring.map(|planes| Window { dimension: 0, planes, down: self.down[0] })
    }
}

/// The longest range of a jagged second dimension, and the total of all, unless there are too many to list.
fn jagged_rows<const N: usize>(call: &Call, domain: &Domain<N>) -> Option<[usize; 2]> {
    let rows = domain.even[0].filter(|rows| rows.count().is_some_and(|len| len <= call.spare() / size_of::<Run>()))?;
    (rows.first..=rows.last).try_fold([0, 0_usize], |[longest, total], row| {
        let len = (domain.jagged)(1, [row; N]).ok()?.count()?;
        Some([len.max(longest), total.checked_add(len)?])
    })
}

/// Stores that can save rows and bring them back: the list `(first, (second, ()))`.
pub trait Checkpoints {
    /// Appends the rows at these positions to the saved ones.
    fn save(&mut self, call: &Call, positions: Range<usize>) -> Outcome<()>;
    /// Brings back the rows that were saved by the call numbered `checkpoint`.
    fn restore(&mut self, checkpoint: usize, positions: Range<usize>);
    /// Forgets what was saved, and makes room for this many rows.
    fn prepare(&mut self, call: &Call, rows: usize) -> Outcome<()>;
}

impl Checkpoints for () {
    fn save(&mut self, _: &Call, _: Range<usize>) -> Outcome<()> {
        Ok(())
    }

    fn restore(&mut self, _: usize, _: Range<usize>) {}

    fn prepare(&mut self, _: &Call, _: usize) -> Outcome<()> {
        Ok(())
    }
}

impl<A: Arithmetic, Rest: Checkpoints, const N: usize, const FROM_ZERO: u8, const JAGGED: u8, const ROLLED: u8>
    Checkpoints for (Store<A, N, FROM_ZERO, JAGGED, ROLLED>, Rest)
{
    fn save(&mut self, call: &Call, positions: Range<usize>) -> Outcome<()> {
        let store = &mut self.0;
        for slots in positions.clone().map(|position| store.layout.ring_plane(store.window, position)) {
            for (offset, poison) in store.poison.get(slots.clone()).unwrap_or_default().iter().enumerate() {
                if let Some(poison) = poison {
                    call.push(&mut store.saved_poison, (store.saved.len() + offset, *poison))?;
                }
            }
            store.saved.extend_from_slice(&store.cells[slots]);
        }
        self.1.save(call, positions)
    }

    fn restore(&mut self, checkpoint: usize, positions: Range<usize>) {
        let store = &mut self.0;
        for (row, slots) in
            positions.clone().map(|position| store.layout.ring_plane(store.window, position)).enumerate()
        {
            let start = (checkpoint * positions.len() + row) * slots.len();
            store.cells[slots.clone()].clone_from_slice(&store.saved[start..][..slots.len()]);
            for (offset, poison) in store.poison.get_mut(slots).unwrap_or_default().iter_mut().enumerate() {
                let found = store.saved_poison.binary_search_by_key(&(start + offset), |&(saved, _)| saved);
                *poison = found.ok().map(|found| store.saved_poison[found].1);
            }
        }
        self.1.restore(checkpoint, positions);
    }

    fn prepare(&mut self, call: &Call, rows: usize) -> Outcome<()> {
        let store = &mut self.0;
        call.release(&mut store.saved);
        store.saved_poison.clear();
        call.reserve(&mut store.saved, rows.saturating_mul(store.layout.ring_plane(store.window, 0).len()))?;
        self.1.prepare(call, rows)
    }
}

impl<A: Arithmetic, const N: usize, const FROM_ZERO: u8, const JAGGED: u8, const ROLLED: u8>
    Store<A, N, FROM_ZERO, JAGGED, ROLLED>
{
    /// A cell that the store holds without a fault, if it is in range. A store that `is_whole` holds them all.
    #[inline(always)]
    pub fn cell(&self, coordinates: &[i128; N], is_whole: bool) -> Option<Outcome<A::Cell>> {
        let slot =
            self.layout.place(Form { rolled: if is_whole { 0 } else { ROLLED }, ..Self::FORM }, N, coordinates)?;
        self.cells.get(slot).map(A::from_slot)
    }
}

/// A group's stores, and which of their cells they hold now.
pub struct Replay<S> {
    pub stores: S,
    blocks: Blocks,
    runs: [Run; 2],
    careful: bool,
    is_filled: bool,
    held: Stretch,
}

impl<S: Checkpoints> Replay<S> {
    /// `runs` are the first two dimensions, or the only one twice.
    pub fn new(stores: S, blocks: Blocks, runs: [Run; 2]) -> Self {
        Self { stores, blocks, runs, careful: false, is_filled: false, held: Stretch::WHOLE }
    }

    /// Runs the whole fill once.
    pub fn fill(&mut self, call: &Call, nest: &impl Nest<S>) -> Outcome<()> {
        self.careful = self.fill_blocks(call, nest).is_err();
        if self.careful {
            self.fill_blocks(call, nest)?;
        }
        self.is_filled = true;
        Ok(())
    }

    /// The stores if they hold every cell and no fault, so that a read is quick.
    #[inline(always)]
    pub fn finished(&mut self) -> Result<&S, RefCell<&mut Self>> {
        if self.blocks.height.is_none() && !self.careful { Ok(&self.stores) } else { Err(RefCell::new(self)) }
    }

    /// The fast loops get a copy of their own, without the careful ones' tests.
    #[inline(never)]
    fn run(&mut self, call: &Call, nest: &impl Nest<S>, stretch: &Stretch) -> Outcome<()> {
        if self.careful {
            run_carefully(call, &mut self.stores, nest, stretch)
        } else {
            nest(&mut self.stores, None, stretch)
        }
    }

    fn fill_blocks(&mut self, call: &Call, nest: &impl Nest<S>) -> Outcome<()> {
        let Some(height) = self.blocks.height else {
            return self.run(call, nest, &Stretch::WHOLE);
        };
        let rows = self.runs[0].len;
        self.stores.prepare(call, rows / height * self.blocks.depth)?;
        self.held.rows = 0..0;
        for start in (0..rows).step_by(height) {
            if start > 0 {
                self.stores.save(call, self.positions_before(start))?;
            }
            let stretch = Stretch { rows: start..start + height, first_kept: usize::MAX, ..Stretch::WHOLE };
            self.run(call, nest, &stretch)?;
        }
        Ok(())
    }

    /// The positions of the rows that the block from `start` on reads above itself.
    fn positions_before(&self, start: usize) -> Range<usize> {
        let first = if self.blocks.down[0] { self.runs[0].len - start } else { start - self.blocks.depth };
        first..first + self.blocks.depth
    }

    /// The row and the column of a cell in the order of the fill, if it is in range.
    #[inline(always)]
    fn rounds(&self, cell: [i128; 2]) -> Option<(usize, usize)> {
        let round = |axis: usize| {
            let position = self.runs[axis].position(cell[axis])?;
            Some(if self.blocks.down[axis] { self.runs[axis].len - 1 - position } else { position })
        };
        round(0).zip(round(1))
    }

    #[inline(always)]
    fn holds(&self, (row, column): (usize, usize)) -> bool {
        self.held.rows.contains(&row) && (self.held.first_kept..self.held.width).contains(&column)
    }

    /// The stores, if they hold this cell now and have no fault.
    #[inline(always)]
    pub fn holding(&self, cell: [i128; 2]) -> Option<&S> {
        (self.is_filled && !self.careful && self.holds(self.rounds(cell)?)).then_some(&self.stores)
    }

    /// Makes sure that the stores hold a cell, if it is in range.
    pub fn reach(&mut self, call: &Call, cell: [i128; 2], nest: &impl Nest<S>) -> Outcome<()> {
        let missing = self.rounds(cell).filter(|&cell| self.is_filled && !self.holds(cell));
        let Some(((row, column), height)) = missing.zip(self.blocks.height) else { return Ok(()) };
        let start = row - row % height;
        let mut stretch = Stretch { rows: start..start + height, ..Stretch::WHOLE };
        if let Some(reach) = self.blocks.column_reach {
            (stretch.first_kept, stretch.width) = (column.saturating_sub(2 * height + reach), column + reach + 1);
        }
        if start > 0 {
            self.stores.restore(start / height - 1, self.positions_before(start));
        }
        self.held.rows = 0..0;
        self.run(call, nest, &stretch)?;
        self.held = Stretch { rows: start.saturating_sub(self.blocks.depth)..start + height, ..stretch };
        Ok(())
    }
}
