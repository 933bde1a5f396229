//! What a store does for a fill that visits only some of its cells. Those beyond an `UPPER` bound are `INF`.

use super::history::{History, Parts, Span};
use crate::arithmetic::Arithmetic;
use crate::arithmetic::bounded::dead;
use crate::fault::Outcome;
use crate::number::Primitive;
use crate::storage::{Call, Careful, Sentinel, Store};
use core::ops::Range;

#[inline(always)]
pub fn lives<const UPPER: bool, T: Primitive>(cell: T) -> bool {
    cell != dead::<UPPER, T>()
}

/// Only a table of two dimensions may be jagged. A column's position is among those of all rows.
impl<T, A, const N: usize, const FROM_ZERO: u8, const JAGGED: u8, const ROLLED: u8>
    Store<A, N, FROM_ZERO, JAGGED, ROLLED>
where
    T: Primitive,
    A: Arithmetic<Cell = T, Slot = T>,
{
    /// The columns of the row at a position, and its first slot.
    #[inline(always)]
    pub fn extent(&self, position: usize) -> (Range<usize>, usize) {
        let hull = self.layout.hull(1);
        if const { JAGGED == 0 } {
            return (0..hull.len, self.layout.plane(position).start);
        }
        let row = &self.layout.last_rows()[position];
        (hull.position(row.first).map_or(0..0, |first| first..first + row.len), row.start)
    }

    /// The slots of some of those columns.
    #[inline(always)]
    fn slots_of(&self, position: usize, columns: Range<usize>) -> Range<usize> {
        let ((own, start), size) = (self.extent(position), self.column_size());
        start + (columns.start - own.start) * size..start + (columns.end - own.start) * size
    }

    /// How many rows it holds at once.
    #[inline(always)]
    fn held(&self) -> usize {
        match JAGGED {
            0 => self.layout.ring().mask.saturating_add(1),
            _ => self.window.map_or(usize::MAX, |window| window.planes),
        }
    }

    #[inline(always)]
    fn column_size(&self) -> usize {
        (2..N).map(|dimension| self.layout.hull(dimension).len).product()
    }

    /// Makes every cell dead, before a fill. Tells how many rows it holds, or saves.
    pub fn kill<const UPPER: bool>(&mut self, is_saved: bool) -> usize {
        self.cells.fill(dead::<UPPER, T>());
        self.saved.clear();
        if is_saved { usize::MAX } else { self.held() }
    }

    /// Makes the row dead whose place the next one takes, but for the columns that are `wanted` there.
    #[inline(always)]
    pub fn recycle<const UPPER: bool>(&mut self, careful: Careful, history: &History, wanted: Range<usize>) {
        let Some(round) = history.round().checked_sub(self.held()) else { return };
        let wanted = if const { JAGGED == 0 } { wanted } else { 0..0 };
        for &Span { start, end, .. } in history.of_round(round).unwrap_or_default() {
            for columns in
                [start..end.min(wanted.start), start.max(wanted.end)..end].into_iter().filter(|it| !it.is_empty())
            {
                for slot in self.slots_of(history.turned(round), columns) {
                    self.cells[slot] = dead::<UPPER, T>();
                    if let Some(poison) = careful.and_then(|_| self.poison.get_mut(slot)) {
                        *poison = None;
                    }
                }
            }
        }
    }

    /// Tells by its position whether a column of the row at `position` has a cell that is live, or has a fault.
    #[inline(always)]
    pub fn liveness<const UPPER: bool>(&self, careful: Careful, position: usize) -> impl Fn(usize) -> bool {
        let ((own, _), size) = (self.extent(position), self.column_size());
        let slots = self.slots_of(position, own.clone());
        let (cells, poison) = (&self.cells[slots.clone()], careful.and_then(|_| self.poison.get(slots)));
        move |column| {
            ((column - own.start) * size..(column + 1 - own.start) * size)
                .any(|slot| lives::<UPPER, T>(cells[slot]) || poison.is_some_and(|poison| poison[slot].is_some()))
        }
    }

    /// In a table of one dimension, tells the history if the cell just filled is dead.
    #[inline(always)]
    pub fn bury_if_dead<const UPPER: bool>(&self, call: &Call, history: &mut History, cell: [i128; N]) -> Outcome<()> {
        let is_dead =
            |&slot: &usize| !lives::<UPPER, T>(self.cells[slot]) && self.poison.get(slot).is_none_or(Option::is_none);
        self.slot(cell).filter(is_dead).map_or(Ok(()), |position| history.bury(call, position))
    }

    /// The row that a `for` goes along, if its cells can be taken as they are.
    #[inline(always)]
    pub fn cells_of<K>(&self, careful: Careful, parts: &Parts<K>) -> Option<&[T]> {
        parts.row.filter(|_| JAGGED == 0 && careful.is_none()).map(|position| &self.cells[self.layout.plane(position)])
    }

    /// Copies the live cells of the row just filled out of the ring.
    #[inline]
    pub fn save_row(&mut self, call: &Call, history: &History, position: usize) -> Outcome<()> {
        for &Span { start, end, .. } in history.of_round(history.turned(position)).unwrap_or_default() {
            let (slots, len) = (self.slots_of(position, start..end), self.saved.len());
            for (offset, poison) in self.poison.get(slots.clone()).unwrap_or_default().iter().enumerate() {
                poison.map_or(Ok(()), |poison| call.push(&mut self.saved_poison, (len + offset, poison)))?;
            }
            if len + slots.len() > self.saved.capacity() {
                call.reserve(&mut self.saved, len + len / 2 + slots.len())?;
            }
            self.saved.extend_from_slice(&self.cells[slots]);
        }
        Ok(())
    }

    /// As [`Self::read_finished`], where every row was saved.
    #[inline]
    pub fn read_saved<const UPPER: bool>(
        &self,
        call: &Call,
        history: &History,
        cell: [i128; N],
        sentinel: &impl Sentinel<A, N>,
    ) -> Outcome<T> {
        let Some((slot, position)) = self.slot(cell).zip(self.layout.hull(0).position(cell[0])) else {
            return sentinel(cell);
        };
        let ((own, start), size) = (self.extent(position), self.column_size());
        let in_row = slot - start + own.start * size;
        let spans = history.of_row(cell[0]).unwrap_or_default();
        let span = spans.get(spans.partition_point(|span| span.end * size <= in_row));
        let Some(at) = span.and_then(|span| Some(span.before * size + in_row.checked_sub(span.start * size)?)) else {
            return Ok(dead::<UPPER, T>());
        };
        match self.saved_poison.binary_search_by_key(&at, |&(saved, _)| saved) {
            Ok(found) => Err(self.spread(call, self.saved_poison[found].1, cell)),
            Err(_) => Ok(self.saved[at]),
        }
    }

    /// As [`Self::fold_plane`], from the live cells and the first column beside them.
    #[inline]
    pub fn fold_spans<const LEAST: bool>(&mut self, history: &History, row: i128) {
        let Some((position, spans)) = history.rows.position(row).zip(history.of_row(row)) else { return };
        let (own, _) = self.extent(position);
        let gap = spans.first().filter(|first| first.start == own.start).map_or(own.start, |first| first.end);
        for columns in spans.iter().map(|span| span.start..span.end).chain((gap < own.end).then_some(gap..gap + 1)) {
            let (first, slots) = ((columns.start - own.start) * self.column_size(), self.slots_of(position, columns));
            self.folded.take_in_at::<LEAST>(&self.cells[slots], (row, first));
        }
    }
}
