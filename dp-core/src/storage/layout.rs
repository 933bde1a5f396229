//! Where a dense table's cells lie in flat storage: in declared index order, with no slot for a cell out of range.

use crate::fault::Outcome;
use crate::storage::call::Call;
use crate::storage::domain::{Bounds, Domain};
use alloc::vec::Vec;
use core::ops::Range;

/// Consecutive coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Run {
    pub first: i128,
    pub len: usize,
}

impl Run {
    /// The range of each dimension, if none is jagged or too long to count.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn counted<const N: usize>(domain: &Domain<N>) -> Option<[Self; N]> {
        domain.even.iter().all(|bounds| bounds.and_then(Bounds::count).is_some()).then(|| Self::of_each(domain))
    }

    /// [`Self::counted`], where that is known to give them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn of_each<const N: usize>(domain: &Domain<N>) -> [Self; N] {
        core::array::from_fn(|dimension| {
            let Bounds { first, last } = domain.even[dimension].unwrap_or(Bounds::EMPTY);
            Self { first, len: (last.wrapping_sub(first) as usize).wrapping_add(1) }
        })
    }

    /// The shortest run that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        if self.len == 0 || other.len == 0 {
            return if self.len == 0 { other } else { self };
        }
        let bounds =
            Bounds { first: self.first.min(other.first), last: self.at(self.len - 1).max(other.at(other.len - 1)) };
        Self { first: bounds.first, len: bounds.count().unwrap_or(usize::MAX) }
    }

    #[inline(always)]
    pub fn at(self, position: usize) -> i128 {
        self.first.wrapping_add(position as i128)
    }

    #[inline(always)]
    pub(crate) fn position(self, coordinate: i128) -> Option<usize> {
        let position = coordinate.wrapping_sub(self.first).cast_unsigned();
        if position < self.len as u128 { Some(position as usize) } else { None }
    }
}

/// What the compiler knows about each dimension, a bit for each. Constant, so that placing a cell tests none of it.
#[derive(Clone, Copy)]
pub(crate) struct Form {
    /// The range starts at a literal 0.
    pub from_zero: u8,
    /// The range uses earlier indices.
    pub jagged: u8,
    /// Only the latest planes across this dimension are kept.
    pub rolled: u8,
}

/// The planes that a rolled table keeps.
#[derive(Clone, Copy)]
pub struct Window {
    pub dimension: usize,
    pub planes: usize,
    /// Whether the fill runs down, so that the first planes are the ones left at the end.
    pub down: bool,
}

/// Where a table's rows lie: a position keeps the bits of `mask`, and each row has `pitch` slots.
#[derive(Clone, Copy)]
pub struct Ring {
    pub(crate) mask: usize,
    pub(crate) pitch: usize,
}

/// One range of a jagged dimension, and its first slot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub(crate) first: i128,
    pub(crate) len: usize,
    pub(crate) start: usize,
}

impl Row {
    #[inline(always)]
    fn run(&self) -> Run {
        Run { first: self.first, len: self.len }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Axis {
    /// The range, or for a jagged dimension the union of its rows.
    hull: Run,
    /// The positions stored: `hull.len`, or a power of two if rolled.
    extent: usize,
    /// Keeps the bits of a position that choose its plane in a rolled dimension.
    mask: usize,
    /// For a jagged dimension, the range under each choice of the earlier indices.
    rows: Vec<Row>,
}

impl Axis {
    const EMPTY: Self = Self { hull: Run { first: 0, len: 0 }, extent: 0, mask: 0, rows: Vec::new() };
}

/// The slot of every cell of a dense table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout<const N: usize> {
    axes: [Axis; N],
    jagged: u8,
    slots: usize,
}

impl<const N: usize> Layout<N> {
    #[inline(always)]
    pub(crate) fn empty() -> Self {
        Self { axes: [Axis::EMPTY; N], jagged: 0, slots: 0 }
    }

    /// Lays out `domain`, listing at most `most_rows` rows for any jagged dimension.
    #[inline(always)]
    pub(crate) fn new(call: &Call, domain: &Domain<N>, window: Option<Window>, most_rows: usize) -> Outcome<Self> {
        let mut layout = Self::empty();
        layout.lay_out(call, domain, window, most_rows).map(|()| layout)
    }

    /// [`Self::new`] on an empty layout, which is then not moved.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn lay_out(
        &mut self,
        call: &Call,
        domain: &Domain<N>,
        window: Option<Window>,
        most_rows: usize,
    ) -> Outcome<()> {
        let (mut jagged, mut is_empty) = (0, false);
        for dimension in 0..N {
            match domain.even[dimension] {
                Some(bounds) => is_empty |= bounds.last < bounds.first,
                None => jagged |= 1 << dimension,
            }
        }
        self.jagged = jagged;
        if is_empty {
            return Ok(());
        }
        self.slots = 1;
        for dimension in 0..N {
            let slots = match domain.even[dimension] {
                Some(bounds) => bounds.count().and_then(|len| {
                    let ring = window.filter(|window| window.dimension == dimension && jagged == 0);
                    self.add_even(dimension, Run { first: bounds.first, len }, ring)
                }),
                None if self.slots > most_rows => None,
                None => self.add_jagged(call, *domain, dimension, window)?,
            };
            self.slots = slots.ok_or_else(|| call.over_limit())?;
        }
        Ok(())
    }

    #[inline(always)]
    fn add_even(&mut self, dimension: usize, hull: Run, ring: Option<Window>) -> Option<usize> {
        let planes = ring.map(|window| window.planes.next_power_of_two());
        let axis = &mut self.axes[dimension];
        axis.hull = hull;
        axis.extent = planes.map_or(hull.len, |planes| planes.min(hull.len));
        axis.mask = planes.map_or(usize::MAX, |planes| planes - 1);
        self.slots.checked_mul(axis.extent)
    }

    /// Lists the rows of a jagged dimension. Under a window, which is then on dimension 0, they are placed in a ring.
    /// The domain is a copy, so that the optimiser can keep the caller's in registers.
    #[inline(never)]
    fn add_jagged(
        &mut self,
        call: &Call,
        domain: Domain<N>,
        dimension: usize,
        window: Option<Window>,
    ) -> Outcome<Option<usize>> {
        let (mut rows, mut hull, mut slots) = (Vec::new(), Bounds::EMPTY, Some(0_usize));
        call.reserve(&mut rows, self.slots)?;
        let listed = self.each_choice(0..dimension - 1, [0; N], &mut |earlier| {
            let (run, mut all, mut start) = (self.run(dimension - 1, earlier), hull, slots);
            for position in 0..run.len {
                // A copy of the coordinates, or of the whole outcome, would stall on the stores that have just made it.
                let at =
                    core::array::from_fn(|axis| if axis + 1 == dimension { run.at(position) } else { earlier[axis] });
                let bounds = match (domain.jagged)(dimension, at) {
                    Ok(Bounds { first, last }) => Bounds { first, last },
                    Err(stop) => return Err(stop),
                };
                let len = bounds.count().ok_or_else(|| call.over_limit())?;
                rows.push(Row { first: bounds.first, len, start: start.unwrap_or(0) });
                (all, start) = (all.union(bounds), start.and_then(|start| start.checked_add(len)));
            }
            (hull, slots) = (all, start);
            Ok(())
        });
        if let Err(stop) = listed {
            call.release(&mut rows);
            return Err(stop);
        }
        if let (Some(window), Some(_)) = (window, slots) {
            slots = place_in_ring(&mut rows, self.axes[0].hull.len, window.planes);
        }
        let hull = Run { first: hull.first, len: hull.count().unwrap_or(usize::MAX) };
        self.axes[dimension] = Axis { hull, rows, ..Axis::EMPTY };
        Ok(slots)
    }

    #[inline(always)]
    pub(crate) fn slots(&self) -> usize {
        self.slots
    }

    /// The slots under a position of dimension 0, in a table that is not jagged.
    #[inline(always)]
    pub(crate) fn plane(&self, position: usize) -> Range<usize> {
        let (mut size, mut dimension) = (1, 1);
        while dimension < N {
            size *= self.axes[dimension].extent;
            dimension += 1;
        }
        let start = (position & self.axes[0].mask) * size;
        start..start + size
    }

    /// The same slots and any spare ones after them, in a table that rolls and may have a jagged second dimension.
    pub(crate) fn ring_plane(&self, window: Option<Window>, position: usize) -> Range<usize> {
        let Some(Window { planes, .. }) = window.filter(|_| self.jagged != 0) else { return self.plane(position) };
        let size = self.slots / planes.min(self.axes[0].hull.len);
        position % planes * size..(position % planes + 1) * size
    }

    /// The slots under a coordinate of dimension 0, in a table with at most one jagged dimension.
    #[inline(always)]
    pub(crate) fn slots_under(&self, form: Form, coordinate: i128) -> Range<usize> {
        let Some(position) = self.axes[0].hull.position(coordinate) else { return 0..0 };
        if form.jagged == 0 {
            return self.plane(position);
        }
        let jagged = form.jagged.trailing_zeros() as usize;
        let size = |axes: &[Axis]| axes.iter().map(|axis| axis.extent).product::<usize>();
        let (count, inside) = (size(&self.axes[1..jagged]), size(&self.axes[jagged + 1..]));
        let rows = &self.axes[jagged].rows[position * count..][..count];
        rows[0].start * inside..(rows[count - 1].start + rows[count - 1].len) * inside
    }

    /// Where the rows lie, in a 2-D table that is not jagged.
    #[inline(always)]
    pub(crate) fn ring(&self) -> Ring {
        Ring { mask: self.axes[0].mask, pitch: self.axes[N - 1].extent }
    }

    #[inline(always)]
    pub(crate) fn last_rows(&self) -> &[Row] {
        &self.axes[N - 1].rows
    }

    /// Frees the rows and gives their charge back.
    pub(crate) fn release(&mut self, call: &Call) {
        self.axes.iter_mut().for_each(|axis| call.release(&mut axis.rows));
        *self = Self::empty();
    }

    /// Every coordinate that `dimension` can have.
    #[inline(always)]
    pub fn hull(&self, dimension: usize) -> Run {
        self.axes[dimension].hull
    }

    /// The range of `dimension` under the earlier `coordinates`.
    #[inline]
    pub fn run(&self, dimension: usize, coordinates: [i128; N]) -> Run {
        if self.jagged >> dimension & 1 == 0 {
            return self.axes[dimension].hull;
        }
        let row = self.place(self.form(), dimension, &coordinates).and_then(|row| self.axes[dimension].rows.get(row));
        row.map_or(Run::default(), Row::run)
    }

    pub(crate) fn form(&self) -> Form {
        Form { from_zero: 0, jagged: self.jagged, rolled: 0 }
    }

    /// The slot of a cell of a table that is not rolled, if it is in range.
    pub(crate) fn find(&self, coordinates: [i128; N]) -> Option<usize> {
        self.place(self.form(), N, &coordinates)
    }

    /// The place of the first `dimensions` coordinates among all such choices, if they are in range.
    #[inline(always)]
    #[expect(clippy::question_mark, reason = "`?` is a call in a debug build")]
    pub(crate) fn place(&self, form: Form, dimensions: usize, coordinates: &[i128; N]) -> Option<usize> {
        let (mut slot, mut dimension) = (0_usize, 0);
        // A plain loop with no `?` and no copies: this runs for every read, in debug builds too.
        while dimension < dimensions {
            let axis = &self.axes[dimension];
            let (mut first, mut len) = (axis.hull.first, axis.hull.len);
            if form.jagged >> dimension & 1 == 0 {
                slot = slot.wrapping_mul(axis.extent);
            } else {
                let Some(row) = axis.rows.get(slot) else { return None };
                (first, len, slot) = (row.first, row.len, row.start);
            }
            let mut position = coordinates[dimension];
            if form.from_zero >> dimension & 1 == 0 {
                position = position.wrapping_sub(first);
            }
            if position as u128 >= len as u128 {
                return None;
            }
            slot =
                slot.wrapping_add(position as usize & if form.rolled >> dimension & 1 == 0 { !0 } else { axis.mask });
            dimension += 1;
        }
        Some(slot)
    }

    /// The range of the last dimension under the earlier `coordinates`, and its first slot.
    #[inline(always)]
    pub(crate) fn row(&self, form: Form, coordinates: &[i128; N]) -> Option<(Run, usize)> {
        let (place, axis) = (self.place(form, N - 1, coordinates)?, &self.axes[N - 1]);
        let (mut run, start) = match form.jagged >> (N - 1) & 1 {
            0 => (axis.hull, place.wrapping_mul(axis.extent)),
            _ => axis.rows.get(place).map(|row| (row.run(), row.start))?,
        };
        if form.from_zero >> (N - 1) & 1 == 1 {
            run.first = 0;
        }
        Some((run, start))
    }

    /// The cell in a slot of a table that is not rolled.
    #[inline(always)]
    pub(crate) fn coordinates(&self, form: Form, mut slot: usize) -> [i128; N] {
        let mut coordinates = [0; N];
        for dimension in (0..N).rev() {
            let Axis { hull, rows, .. } = &self.axes[dimension];
            let mut first = if form.from_zero >> dimension & 1 == 1 { 0 } else { hull.first };
            let position;
            (position, slot) = match dimension {
                0 => (slot, 0),
                _ if form.jagged >> dimension & 1 == 1 => {
                    let row = rows.partition_point(|row| row.start <= slot) - 1;
                    first = rows[row].first;
                    (slot - rows[row].start, row)
                }
                // A `bool` dimension is common, and needs no division.
                _ if hull.len == 2 => (slot % 2, slot / 2),
                _ => (slot % hull.len, slot / hull.len),
            };
            coordinates[dimension] = first.wrapping_add(position as i128);
        }
        coordinates
    }

    /// Visits every choice of the indices of `dimensions` under the earlier `coordinates`, in declared order.
    pub(crate) fn each_choice(
        &self,
        mut dimensions: Range<usize>,
        mut coordinates: [i128; N],
        visit: &mut dyn FnMut([i128; N]) -> Outcome<()>,
    ) -> Outcome<()> {
        let Some(dimension) = dimensions.next() else { return visit(coordinates) };
        let run = self.run(dimension, coordinates);
        (0..run.len).try_for_each(|position| {
            coordinates[dimension] = run.at(position);
            self.each_choice(dimensions.clone(), coordinates, visit)
        })
    }

    /// Visits every cell, in declared order.
    #[inline(always)]
    pub(crate) fn each_cell(&self, mut visit: impl FnMut([i128; N]) -> Outcome<()>) -> Outcome<()> {
        self.each_choice(0..N - 1, [0; N], &mut |mut coordinates| {
            let run = self.run(N - 1, coordinates);
            for position in 0..run.len {
                coordinates[N - 1] = run.at(position);
                visit(coordinates)?;
            }
            Ok(())
        })
    }
}

/// Moves the rows of `planes` equal groups into a ring of `kept` groups, and gives the ring's size.
fn place_in_ring(rows: &mut [Row], planes: usize, kept: usize) -> Option<usize> {
    let rows_per_plane = (rows.len() / planes).max(1);
    let plane_size = |plane: &[Row]| plane.last().map_or(0, |last| last.start + last.len - plane[0].start);
    let largest = rows.chunks(rows_per_plane).map(plane_size).max().unwrap_or(0);
    let size = largest.checked_mul(kept.min(planes))?;
    let (mut planes, mut left, mut shift) = ((0..kept).cycle(), 0, 0);
    for row in rows {
        if left == 0 {
            (left, shift) = (rows_per_plane, row.start.wrapping_sub(planes.next()? * largest));
        }
        (row.start, left) = (row.start.wrapping_sub(shift), left - 1);
    }
    Some(size)
}
