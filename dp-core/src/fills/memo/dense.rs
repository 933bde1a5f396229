//! A memoised table with ranges. A large one starts sparse, so that its memory follows the cells that are needed, and
//! becomes flat once enough of them are.

use super::flat::Flat;
use super::{Job, Memo, MemoTable, MemoTables, Reading, Rules, State};
use crate::arithmetic::Arithmetic;
use crate::fault::{Outcome, Stop};
use crate::storage::{Call, DenseKey, Domain, Form, Interner, Layout, Sentinel};
use alloc::string::String;

/// A table of at most this many cells is flat from its first read.
const FLAT_AT_ONCE: usize = 1 << 16;
/// A larger table becomes flat when one cell in this many is needed.
const DENSITY: usize = 32;
/// How many first reads show whether a table is read all over, and the part of it that a read must leap to count.
const SAMPLE: usize = 1024;
const FAR: usize = 64;
/// The bytes that leaving the native stack for a sweep may take. The sweep itself takes a bit for each cell.
const UNWINDING: usize = 48 << 10;
/// Marks a slot as a number in the sparse store. No flat store is long enough to have this bit.
const SPARSE: usize = 1 << (usize::BITS - 1);

/// The cells of one table. The constants are the fields of `Form`.
pub struct Dense<'a, K, A: Arithmetic, const N: usize, const FROM_ZERO: u8, const JAGGED: u8> {
    domain: &'a Domain<'a, N>,
    /// Empty while the table is sparse.
    layout: Layout<N>,
    flat: Flat<A>,
    sparse: Interner<K, State<A::Cell>>,
    /// The size of the sparse store at which to try again to become flat.
    next_attempt: usize,
    /// The cell demanded last, which spares its rule the divisions that find a slot's key.
    latest: (usize, K),
}

impl<'a, K: DenseKey<N>, A: Arithmetic, const N: usize, const FROM_ZERO: u8, const JAGGED: u8>
    Dense<'a, K, A, N, FROM_ZERO, JAGGED>
{
    const FORM: Form = Form { from_zero: FROM_ZERO, jagged: JAGGED, rolled: 0 };

    pub fn new(_arithmetic: A, domain: &'a Domain<'a, N>) -> Self {
        let (layout, sparse) = (Layout::empty(), Interner::default());
        Self { domain, layout, flat: Flat::EMPTY, sparse, next_attempt: 0, latest: (usize::MAX, K::at([0; N])) }
    }

    #[inline(always)]
    pub fn key(&self, slot: usize) -> K {
        match self.latest {
            (latest, key) if latest == slot => key,
            _ => self.find_key(slot),
        }
    }

    #[inline(never)]
    fn find_key(&self, slot: usize) -> K {
        if slot & SPARSE == 0 { self.flat_key(slot) } else { self.sparse.entries[slot ^ SPARSE].0 }
    }

    #[inline(always)]
    pub fn finish(&mut self, slot: usize, value: A::Cell) {
        self.set(slot, State::Done(value));
    }

    /// How many cells a flat table has.
    pub(super) fn slots(&self) -> usize {
        self.flat.len()
    }

    #[inline(always)]
    pub(super) fn flat_key(&self, slot: usize) -> K {
        K::at(self.layout.coordinates(Self::FORM, slot))
    }

    /// Where the cell that was needed last before the table became flat lies now.
    pub(super) fn last_sparse_slot(&self) -> usize {
        self.canonical(SPARSE | (self.sparse.entries.len() - 1))
    }

    /// Whether the cells that were needed before the table became flat often lay far from the one before.
    fn is_scattered(&self) -> bool {
        let slot = |number: usize| self.canonical(SPARSE | number);
        let sampled = self.sparse.entries.len().min(SAMPLE);
        let leaps = (1..sampled).filter(|&number| slot(number - 1).abs_diff(slot(number)) > self.slots() / FAR);
        leaps.count() > SAMPLE / 8
    }

    fn is_flat(&self) -> bool {
        self.flat.len() > 0
    }

    #[inline(always)]
    pub(super) fn set(&mut self, slot: usize, state: State<A::Cell>) {
        if slot < self.flat.len() { self.flat.set(slot, state) } else { self.set_sparse(slot, state) }
    }

    #[inline(never)]
    fn set_sparse(&mut self, slot: usize, state: State<A::Cell>) {
        match self.canonical(slot) {
            slot if slot & SPARSE == 0 => self.flat.set(slot, state),
            slot => self.sparse.entries[slot ^ SPARSE].1 = state,
        }
    }

    /// The value of a cell that is done.
    fn value(&self, slot: usize) -> Outcome<A::Cell> {
        match self.canonical(slot) {
            slot if slot & SPARSE == 0 => self.flat.value(slot),
            slot => self.sparse.entries[slot ^ SPARSE].1.value(),
        }
    }

    /// The slot of a cell, flat or sparse, if it is in range.
    #[inline]
    fn any_slot(&mut self, call: &Call, coordinates: [i128; N]) -> Outcome<Option<usize>> {
        if self.is_flat() {
            return Ok(self.layout.place(Self::FORM, N, &coordinates));
        } else if !self.domain.contains(coordinates)? {
            return Ok(None);
        }
        call.count_read()?;
        let needed = self.sparse.entries.len();
        if needed >= self.next_attempt {
            self.next_attempt = needed.max(FLAT_AT_ONCE / DENSITY) * 2;
            if self.flatten_within(call, Some(needed.saturating_mul(DENSITY).max(FLAT_AT_ONCE)))? {
                return Ok(self.layout.find(coordinates));
            }
        }
        Ok(Some(SPARSE | self.sparse.intern(call, K::at(coordinates), State::Unasked)?))
    }

    /// Becomes flat before all cells are read, so that a table that is too large says so at once.
    pub fn flatten(&mut self, call: &Call) -> Outcome<()> {
        if self.is_flat() { Ok(()) } else { self.flatten_within(call, None).map(drop) }
    }

    /// Tells whether the table has become flat. With `most_cells` it does only if the margin pays for that, or growing
    /// would cost as much. What the limit has to spare plays no part, or more of it could leave less.
    #[inline(never)]
    fn flatten_within(&mut self, call: &Call, most_cells: Option<usize>) -> Outcome<bool> {
        let spare = call.spare();
        let laid_out = self.layout.lay_out(call, self.domain, None, most_cells.unwrap_or(usize::MAX));
        let slots = self.layout.slots();
        let bytes = slots.saturating_mul(Flat::<A>::CELL_BYTES).saturating_add(spare.abs_diff(call.spare()));
        let is_due = most_cells.is_none_or(|most_cells| {
            laid_out.is_ok() && slots <= most_cells && {
                self.next_attempt = (2 * self.sparse.entries.len()).max(1);
                call.grant(bytes) || bytes <= 2 * self.sparse.bytes()
            }
        });
        if !is_due {
            self.layout.release(call);
            return Ok(false);
        }
        self.flat = laid_out.and_then(|()| Flat::unasked(call, slots)).inspect_err(|_| self.layout.release(call))?;
        // The keys stay, because active cells still know themselves by their sparse slots.
        for (key, state) in &mut self.sparse.entries {
            if let Some(slot) = self.layout.find(key.coordinates()) {
                self.flat.set(slot, core::mem::replace(state, State::Unasked));
            }
        }
        Ok(true)
    }
}

impl<K: DenseKey<N>, A: Arithmetic, const N: usize, const FROM_ZERO: u8, const JAGGED: u8> MemoTable
    for Dense<'_, K, A, N, FROM_ZERO, JAGGED>
{
    fn cell_name(&self, slot: usize) -> String {
        self.domain.label.of(&self.find_key(slot).coordinates())
    }

    fn cell_type(&self) -> &'static str {
        core::any::type_name::<A::Cell>()
    }

    fn canonical(&self, slot: usize) -> usize {
        if slot & SPARSE == 0 || !self.is_flat() {
            return slot;
        }
        self.layout.find(self.find_key(slot).coordinates()).unwrap_or(slot)
    }

    fn abandon(&mut self, slot: usize, failed: bool) {
        self.set(slot, if failed { State::Failed } else { State::Unasked });
    }
}

impl<'c, S: MemoTables> Memo<'c, S> {
    /// Reads a cell of the dense table at position `table`, which `select` finds.
    #[inline(always)]
    pub fn read_dense<'a, K: DenseKey<N>, A: Arithmetic, const N: usize, const FROM_ZERO: u8, const JAGGED: u8>(
        &mut self,
        reading: Reading<'_, Self>,
        table: usize,
        select: impl Fn(&mut S) -> &mut Dense<'a, K, A, N, FROM_ZERO, JAGGED>,
        coordinates: [i128; N],
        sentinel: &impl Sentinel<A, N>,
    ) -> Outcome<A::Cell> {
        let cells = select(&mut self.tables);
        let slot = cells.layout.place(Dense::<K, A, N, FROM_ZERO, JAGGED>::FORM, N, &coordinates);
        let rules = match (reading, slot) {
            (Reading::Recursive(rules), _) => rules,
            (_, None) => return sentinel(coordinates),
            (Reading::Scouting, Some(slot)) => {
                self.needed.add(slot);
                return A::from_slot(&A::BLANK);
            }
            (Reading::Done, Some(slot)) => {
                let is_done = matches!(cells.flat.mark(slot), Some(State::Done(())));
                return if is_done { cells.flat.value(slot) } else { Err(Stop::Declined) };
            }
        };
        if let Some(slot) = slot {
            match cells.flat.mark(slot) {
                Some(State::Done(())) => return cells.flat.value(slot),
                Some(State::Unasked) => {
                    cells.flat.set(slot, State::Active);
                    cells.latest = (slot, K::at(coordinates));
                    self.demand(rules, Job { table, slot })?;
                    return select(&mut self.tables).flat.value(slot);
                }
                _ => {}
            }
        }
        // A copy made here keeps the coordinates out of memory on the path above.
        self.read_dense_slowly(rules, table, select, core::array::from_fn(|axis| coordinates[axis]), sentinel)
    }

    /// A read that is out of range, of a sparse table, or of a cell that is active or has failed.
    #[cold]
    #[inline(never)]
    fn read_dense_slowly<'a, K: DenseKey<N>, A: Arithmetic, const N: usize, const FROM_ZERO: u8, const JAGGED: u8>(
        &mut self,
        rules: Rules<'_, Self>,
        table: usize,
        select: impl Fn(&mut S) -> &mut Dense<'a, K, A, N, FROM_ZERO, JAGGED>,
        coordinates: [i128; N],
        sentinel: &impl Sentinel<A, N>,
    ) -> Outcome<A::Cell> {
        let (may_sweep, cells) = (self.may_sweep(), select(&mut self.tables));
        let was_flat = cells.is_flat();
        let Some(slot) = cells.any_slot(self.call, coordinates)? else { return sentinel(coordinates) };
        if may_sweep
            && !was_flat
            && cells.is_flat()
            && cells.is_scattered()
            && self.call.grant(cells.slots() / 8 + UNWINDING)
        {
            return Err(Stop::Declined);
        }
        let mark = cells.flat.mark(slot).unwrap_or_else(|| cells.sparse.entries[slot ^ SPARSE].1.mark());
        if self.is_due(Job { table, slot }, mark)? {
            select(&mut self.tables).set(slot, State::Active);
            self.demand(rules, Job { table, slot })?;
        }
        select(&mut self.tables).value(slot)
    }
}
