//! A memoised table with ranges. A large one starts sparse, so that its memory follows the cells that are needed, and
//! becomes flat once enough of them are.

use super::{Job, Memo, MemoTable, MemoTables, Rules, State};
use crate::call::Call;
use crate::domain::{DenseKey, Domain};
use crate::fault::{Outcome, Stop};
use crate::interner::Interner;
use crate::layout::{Form, Layout};
use alloc::string::String;
use alloc::vec::Vec;

/// A table of at most this many cells is flat from its first read.
const FLAT_AT_ONCE: usize = 1 << 16;
/// A larger table becomes flat when one cell in this many is needed.
const DENSITY: usize = 32;
/// Marks a slot as a number in the sparse store. No flat store is long enough to have this bit.
const SPARSE: usize = 1 << (usize::BITS - 1);

/// The cells of one table. The constants are the fields of `Form`.
pub struct Dense<'a, K, T, const N: usize, const FROM_ZERO: u8, const JAGGED: u8> {
    domain: &'a Domain<'a, N>,
    /// Empty while the table is sparse.
    layout: Layout<N>,
    flat: Vec<State<T>>,
    sparse: Interner<K, State<T>>,
    /// The size of the sparse store at which to try again to become flat.
    next_attempt: usize,
    /// The cell demanded last, which spares its rule the divisions that find a slot's key.
    latest: (usize, K),
}

impl<'a, K: DenseKey<N>, T: Clone, const N: usize, const FROM_ZERO: u8, const JAGGED: u8>
    Dense<'a, K, T, N, FROM_ZERO, JAGGED>
{
    const FORM: Form = Form { from_zero: FROM_ZERO, jagged: JAGGED, rolled: 0 };

    #[must_use]
    pub fn new(domain: &'a Domain<'a, N>) -> Self {
        let (layout, sparse) = (Layout::empty(), Interner::default());
        Self { domain, layout, flat: Vec::new(), sparse, next_attempt: 0, latest: (usize::MAX, K::at([0; N])) }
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
        if slot & SPARSE == 0 { K::at(self.layout.coordinates(slot)) } else { self.sparse.entries[slot ^ SPARSE].0 }
    }

    #[inline(always)]
    pub fn finish(&mut self, slot: usize, value: T) {
        *self.state(slot) = State::Done(value);
    }

    #[inline(always)]
    fn state(&mut self, slot: usize) -> &mut State<T> {
        if slot < self.flat.len() { &mut self.flat[slot] } else { self.sparse_state(slot) }
    }

    #[inline(never)]
    fn sparse_state(&mut self, slot: usize) -> &mut State<T> {
        match self.canonical(slot) {
            slot if slot & SPARSE == 0 => &mut self.flat[slot],
            slot => &mut self.sparse.entries[slot ^ SPARSE].1,
        }
    }

    /// The slot of a cell, flat or sparse, if it is in range.
    #[inline]
    fn any_slot(&mut self, call: &Call, coordinates: [i128; N]) -> Outcome<Option<usize>> {
        if !self.flat.is_empty() {
            return Ok(self.layout.place(Self::FORM, N, &coordinates));
        } else if !self.domain.contains(coordinates)? {
            return Ok(None);
        }
        let needed = self.sparse.entries.len();
        if needed >= self.next_attempt {
            self.next_attempt = needed.max(FLAT_AT_ONCE / DENSITY) * 2;
            if self.flatten_within(call, needed.saturating_mul(DENSITY).max(FLAT_AT_ONCE)).is_ok() {
                return Ok(self.layout.find(coordinates));
            }
        }
        Ok(Some(SPARSE | self.sparse.intern(call, K::at(coordinates), State::Unasked)?))
    }

    /// Becomes flat before all cells are read, so that a table that is too large says so at once.
    pub fn flatten(&mut self, call: &Call) -> Outcome<()> {
        if self.flat.is_empty() { self.flatten_within(call, usize::MAX) } else { Ok(()) }
    }

    fn flatten_within(&mut self, call: &Call, most_cells: usize) -> Outcome<()> {
        let mut layout = Layout::new(call, self.domain, None, most_cells)?;
        let small_enough = if layout.slots() <= most_cells { Ok(()) } else { Err(Stop::Declined) };
        let flat = small_enough.and_then(|()| call.filled(layout.slots(), || State::Unasked));
        self.flat = flat.inspect_err(|_| layout.release(call))?;
        // The keys stay, because active cells still know themselves by their sparse slots.
        for (key, state) in &mut self.sparse.entries {
            if let Some(slot) = layout.find(key.coordinates()) {
                core::mem::swap(&mut self.flat[slot], state);
            }
        }
        self.layout = layout;
        Ok(())
    }
}

impl<K: DenseKey<N>, T: Clone, const N: usize, const FROM_ZERO: u8, const JAGGED: u8> MemoTable
    for Dense<'_, K, T, N, FROM_ZERO, JAGGED>
{
    fn cell_name(&self, slot: usize) -> String {
        self.domain.cell_name(self.find_key(slot).coordinates())
    }

    fn cell_type(&self) -> &'static str {
        core::any::type_name::<T>()
    }

    fn canonical(&self, slot: usize) -> usize {
        if slot & SPARSE == 0 || self.flat.is_empty() {
            return slot;
        }
        self.layout.find(self.find_key(slot).coordinates()).unwrap_or(slot)
    }

    fn abandon(&mut self, slot: usize, failed: bool) {
        *self.state(slot) = if failed { State::Failed } else { State::Unasked };
    }
}

impl<'c, S: MemoTables> Memo<'c, S> {
    /// Reads a cell of the dense table at position `table`, which `select` finds.
    #[inline(always)]
    pub fn read_dense<'a, K: DenseKey<N>, T: Clone, const N: usize, const FROM_ZERO: u8, const JAGGED: u8>(
        &mut self,
        rules: Rules<'_, 'c, S>,
        table: usize,
        select: impl Fn(&mut S) -> &mut Dense<'a, K, T, N, FROM_ZERO, JAGGED>,
        coordinates: [i128; N],
        sentinel: &impl Fn([i128; N]) -> Outcome<T>,
    ) -> Outcome<T> {
        let cells = select(&mut self.tables);
        if let Some(slot) = cells.layout.place(Dense::<K, T, N, FROM_ZERO, JAGGED>::FORM, N, &coordinates) {
            match cells.flat.get_mut(slot) {
                Some(State::Done(value)) => return Ok(value.clone()),
                Some(state @ State::Unasked) => {
                    *state = State::Active;
                    cells.latest = (slot, K::at(coordinates));
                    self.demand(rules, Job { table, slot })?;
                    return select(&mut self.tables).flat.get(slot).map_or(Err(Stop::Declined), State::value);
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
    fn read_dense_slowly<'a, K: DenseKey<N>, T: Clone, const N: usize, const FROM_ZERO: u8, const JAGGED: u8>(
        &mut self,
        rules: Rules<'_, 'c, S>,
        table: usize,
        select: impl Fn(&mut S) -> &mut Dense<'a, K, T, N, FROM_ZERO, JAGGED>,
        coordinates: [i128; N],
        sentinel: &impl Fn([i128; N]) -> Outcome<T>,
    ) -> Outcome<T> {
        let Some(slot) = select(&mut self.tables).any_slot(self.call, coordinates)? else {
            return sentinel(coordinates);
        };
        if self.claim(Job { table, slot }, |tables| select(tables).state(slot).activate())? {
            self.demand(rules, Job { table, slot })?;
        }
        select(&mut self.tables).state(slot).value()
    }
}
