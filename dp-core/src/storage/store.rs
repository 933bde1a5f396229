//! The store of a tabulated table: its cells, their faults, and the copies and extremes that a fill keeps beside them.

use crate::arithmetic::Arithmetic;
use crate::fault::{ANY_CELL, Outcome, Stop, text};
use crate::storage::blame::{Poison, WORDED_FAULTS};
use crate::storage::call::Call;
use crate::storage::domain::{Domain, Label};
use crate::storage::fold::{Folded, Place};
use crate::storage::layout::{Form, Layout, Run, Window};
use alloc::vec::Vec;
use core::any::type_name;
use core::cmp::Ordering;
use core::fmt::Write;

/// The call, in a careful run. Only a fault needs it.
pub type Careful<'c> = Option<&'c Call>;

/// Gives the value of a read that is out of range.
pub trait Sentinel<A: Arithmetic, const N: usize>: Fn([i128; N]) -> Outcome<A::Cell> {}

impl<A: Arithmetic, const N: usize, F: Fn([i128; N]) -> Outcome<A::Cell>> Sentinel<A, N> for F {}

/// A copy of a 2-D table, column by column.
pub(crate) struct Transposed<S> {
    /// The rows that each column has, and its first slot. Empty if there is no copy.
    pub columns: Vec<(Run, usize)>,
    pub slots: Vec<S>,
    pub has_small_cells: bool,
}

impl<S> Transposed<S> {
    pub const NONE: Self = Self { columns: Vec::new(), slots: Vec::new(), has_small_cells: true };
}

/// One column of a 2-D table that rolls.
pub(crate) struct Column<S> {
    pub coordinate: i128,
    /// For each row. Empty if no column is kept.
    pub cells: Vec<S>,
    /// Empty until a cell faults.
    pub poison: Vec<Option<Poison>>,
}

/// The cells of one table. The constants are the fields of `Form`.
///
/// It borrows nothing: a lifetime for each table makes borrow checking quadratic in a large system.
pub struct Store<A: Arithmetic, const N: usize, const FROM_ZERO: u8, const JAGGED: u8, const ROLLED: u8> {
    label: &'static Label,
    pub(crate) window: Option<Window>,
    pub layout: Layout<N>,
    pub(crate) cells: Vec<A::Slot>,
    /// Empty until a cell faults.
    pub(crate) poison: Vec<Option<Poison>>,
    /// How many more of its faults may be worded.
    wordings: usize,
    /// Whether its cells are memoised instead.
    pub(crate) is_released: bool,
    pub(crate) transposed: Transposed<A::Slot>,
    pub(crate) column: Column<A::Slot>,
    pub(crate) folded: Folded<A>,
    pub(crate) first_fault: Option<(Poison, [i128; N])>,
    /// The checkpoints of a table that is replayed or the extremes of its columns, and by place the faults among them.
    pub(crate) saved: Vec<A::Slot>,
    pub(crate) saved_poison: Vec<(usize, Poison)>,
}

impl<A: Arithmetic, const N: usize, const FROM_ZERO: u8, const JAGGED: u8, const ROLLED: u8>
    Store<A, N, FROM_ZERO, JAGGED, ROLLED>
{
    pub(crate) const FORM: Form = Form { from_zero: FROM_ZERO, jagged: JAGGED, rolled: ROLLED };

    /// A store with no cells yet. It is too large to pass through an `Outcome` for free.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(_arithmetic: A, domain: &Domain<N>, window: Option<Window>) -> Self {
        Self::empty(domain.label, window)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn empty(label: &'static Label, window: Option<Window>) -> Self {
        Self {
            label,
            window,
            layout: Layout::empty(),
            cells: Vec::new(),
            poison: Vec::new(),
            wordings: WORDED_FAULTS,
            is_released: false,
            transposed: Transposed::NONE,
            column: Column { coordinate: 0, cells: Vec::new(), poison: Vec::new() },
            folded: Folded::NOTHING,
            first_fault: None,
            saved: Vec::new(),
            saved_poison: Vec::new(),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn allocate(&mut self, call: &Call, domain: &Domain<N>) -> Outcome<()> {
        self.layout.lay_out(call, domain, self.window, usize::MAX)?;
        self.cells = call.filled(self.layout.slots(), || A::BLANK)?;
        Ok(())
    }

    /// The slot of a cell, if it is in range.
    #[inline(always)]
    pub fn slot(&self, coordinates: [i128; N]) -> Option<usize> {
        self.layout.place(Self::FORM, N, &coordinates)
    }

    /// Reads a cell that the fill has passed. A debug build would stall on a copy of the coordinates.
    #[inline(always)]
    pub fn read(&self, careful: Careful, coordinates: &[i128; N], sentinel: &impl Sentinel<A, N>) -> Outcome<A::Cell> {
        match self.layout.place(Self::FORM, N, coordinates) {
            Some(slot) => self.get(careful, slot, coordinates),
            None => sentinel(*coordinates),
        }
    }

    /// Reads a cell that comes `when` in the fill, compared with the cell being filled.
    #[inline(always)]
    pub fn read_if_filled(
        &self,
        careful: Careful,
        coordinates: &[i128; N],
        sentinel: &impl Sentinel<A, N>,
        when: Ordering,
    ) -> Outcome<A::Cell> {
        match self.layout.place(Self::FORM, N, coordinates) {
            Some(slot) if when.is_lt() => self.get(careful, slot, coordinates),
            Some(_) => Err(careful.map_or(Stop::Declined, |call| self.unfilled(call, *coordinates, when))),
            None => sentinel(*coordinates),
        }
    }

    /// Reads a cell once the fill has ended.
    #[inline(always)]
    pub fn read_finished(&self, call: &Call, cell: [i128; N], sentinel: &impl Sentinel<A, N>) -> Outcome<A::Cell> {
        match self.layout.place(Self::FORM, N, &cell) {
            Some(_) if (ROLLED != 0 || JAGGED != 0) && self.has_dropped(cell) => Err(Stop::Dropped),
            Some(slot) => self.get(Some(call), slot, &cell),
            None => sentinel(cell),
        }
    }

    #[inline(always)]
    fn has_dropped(&self, coordinates: [i128; N]) -> bool {
        self.window.is_some_and(|Window { dimension, planes, down }| {
            let hull = self.layout.hull(dimension);
            let last_filled = hull.at(if down { 0 } else { hull.len - 1 });
            coordinates[dimension].abs_diff(last_filled) >= planes as u128
        })
    }

    #[inline(always)]
    fn get(&self, careful: Careful, slot: usize, coordinates: &[i128; N]) -> Outcome<A::Cell> {
        if let Some(call) = careful
            && let Some(&Some(poison)) = self.poison.get(slot)
        {
            return Err(self.spread(call, poison, *coordinates));
        }
        A::from_slot(&self.cells[slot])
    }

    /// Keeps what a cell's rule gave.
    #[inline(always)]
    pub fn put(
        &mut self,
        careful: Careful,
        slot: usize,
        coordinates: [i128; N],
        value: Outcome<A::Cell>,
    ) -> Outcome<()> {
        match value {
            Ok(value) => {
                self.cells[slot] = A::to_slot(value);
                if careful.is_some()
                    && let Some(poison) = self.poison.get_mut(slot)
                {
                    *poison = None;
                }
                Ok(())
            }
            Err(stop) => careful.map_or(Err(stop), |call| self.put_fault(call, slot, coordinates, stop)),
        }
    }

    #[inline(never)]
    fn put_fault(&mut self, call: &Call, slot: usize, coordinates: [i128; N], stop: Stop) -> Outcome<()> {
        if stop.ends_fill() {
            return Err(self.blame(call, stop, coordinates));
        }
        if self.poison.is_empty() {
            self.poison = call.filled(self.cells.len(), || None)?;
        }
        let poison = if stop == Stop::Blamed || self.wordings > 0 {
            self.blame(call, stop, coordinates);
            call.keep(&mut self.wordings)
        } else {
            call.take_site(stop);
            Poison::Own(stop)
        };
        self.first_fault.get_or_insert((poison, coordinates));
        self.poison[slot] = Some(poison);
        Ok(())
    }

    fn blame(&self, call: &Call, stop: Stop, coordinates: [i128; N]) -> Stop {
        call.blame(stop, Some(type_name::<A::Cell>()), &|| self.label.of(&coordinates))
    }

    #[cold]
    pub(crate) fn spread(&self, call: &Call, poison: Poison, coordinates: [i128; N]) -> Stop {
        let stop = match poison {
            Poison::Own(Stop::Cycle) => self.unfilled(call, coordinates, Ordering::Equal),
            Poison::Own(stop) => call.stop_at(stop, text(|text| text.write_str(ANY_CELL))),
            _ => return call.spread(poison),
        };
        self.blame(call, stop, coordinates)
    }

    #[cold]
    fn unfilled(&self, call: &Call, coordinates: [i128; N], when: Ordering) -> Stop {
        let cell = self.label.of(&coordinates);
        if when.is_eq() {
            call.stop_at(Stop::Cycle, text(|text| write!(text, "{cell} -> {cell}")))
        } else {
            call.stop_at(Stop::WrongOrder, cell)
        }
    }

    /// For a question that needs every cell, so that the fault of any is its own.
    pub(crate) fn check_every_cell(&self, call: &Call) -> Outcome<()> {
        match self.first_fault {
            _ if self.is_released => Err(call.over_limit()),
            Some((poison, coordinates)) => Err(self.spread(call, poison, coordinates)),
            None => Ok(()),
        }
    }

    /// A store with no cells that has this one's extremes, out of reach of a block that is filled again.
    pub fn take_extremes(&mut self) -> Self {
        let folded = core::mem::replace(&mut self.folded, Folded::NOTHING);
        Self { folded, first_fault: self.first_fault, is_released: self.is_released, ..Self::empty(self.label, None) }
    }

    /// Frees the cells of a fill that has given way to memoisation. Every read is then out of range.
    #[cold]
    pub fn release(&mut self, call: &Call) {
        call.release(&mut self.cells);
        call.release(&mut self.poison);
        call.release(&mut self.column.cells);
        call.release(&mut self.column.poison);
        call.release(&mut self.saved);
        call.release(&mut self.saved_poison);
        self.layout.release(call);
        call.expect(&[None]);
        (self.window, self.is_released) = (None, true);
    }
}

impl<A: Arithmetic<Cell: PartialOrd>, const N: usize, const FROM_ZERO: u8, const JAGGED: u8, const ROLLED: u8>
    Store<A, N, FROM_ZERO, JAGGED, ROLLED>
{
    /// Takes in the cells whose first index is `coordinate`. One that faulted is stale, but then no extreme is given.
    #[inline(never)]
    pub fn fold_plane<const LEAST: bool, const LOCATES: bool>(&mut self, coordinate: i128) {
        let slots = &self.cells[self.layout.slots_under(Self::FORM, coordinate)];
        if LOCATES {
            self.folded.take_in_at::<LEAST>(slots, (coordinate, 0));
        } else {
            self.folded.take_in::<LEAST>(slots, self.window.is_some_and(|window| window.down));
        }
    }

    /// The least or greatest cell of the finished table.
    pub fn extreme<const LEAST: bool>(&self, call: &Call) -> Outcome<Option<A::Cell>> {
        self.check_every_cell(call).and_then(|()| self.folded.extreme::<LEAST>())
    }

    /// Where the first such cell lies.
    pub fn leader<const LEAST: bool>(&self, call: &Call) -> Outcome<Option<Place>> {
        self.check_every_cell(call).and_then(|()| self.folded.leader::<LEAST>())
    }
}
