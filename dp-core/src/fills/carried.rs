//! The latest planes of a table whose planes are a few cells, in local arrays that the optimiser turns into registers.

use crate::arithmetic::Arithmetic;
use crate::fault::{Outcome, Stop};
use crate::fills::unrolled::unrolled;
use crate::storage::{Call, Domain, Folded, Place, Run, Sentinel, Store};

/// The latest planes of one table.
pub struct Carried<A: Arithmetic, const PLANE: usize, const DEPTH: usize> {
    /// The plane being filled, then those before it.
    planes: [[A::Slot; PLANE]; DEPTH],
    /// How many planes the table has before the one being filled, or `usize::MAX` once no read can pass them.
    behind: usize,
    folded: Folded<A>,
}

/// Runs the rounds `first..end` of a carried fill, telling each how many planes lie behind it. Only the first `edge`
/// rounds have too few for some read, so the rest are compiled without that test.
#[inline(always)]
#[expect(clippy::question_mark, reason = "`?` is a call in a debug build")]
pub fn carry_through<const TIMES: usize, const CHOOSES: bool>(
    first: usize,
    edge: usize,
    end: usize,
    mut step: impl FnMut(usize, usize) -> Outcome<()>,
) -> Outcome<()> {
    // Leaving the last few numbers to the general fill spares the unrolled loop a test.
    if end > usize::MAX - 16 {
        return Err(Stop::Declined);
    }
    let mut round = first;
    while round < edge || cfg!(debug_assertions) {
        if round >= end {
            return Ok(());
        } else if let Err(stop) = step(round, if round < edge { round } else { usize::MAX }) {
            return Err(stop);
        }
        round += 1;
    }
    unrolled::<TIMES, CHOOSES>(
        round,
        end,
        #[inline(always)]
        |round| step(round, usize::MAX),
    )
}

impl<A: Arithmetic, const PLANE: usize, const DEPTH: usize> Carried<A, PLANE, DEPTH> {
    #[inline(always)]
    pub fn new(_arithmetic: A) -> Self {
        Self::BLANK
    }

    const BLANK: Self =
        Self { planes: [const { [const { A::BLANK }; PLANE] }; DEPTH], behind: 0, folded: Folded::NOTHING };

    /// Drops the oldest plane, for a blank one to be filled.
    #[inline(always)]
    pub fn advance(&mut self, behind: usize) {
        self.behind = behind;
        // A debug build calls `replace`, but copies a number on the spot.
        if const { cfg!(debug_assertions) && PLANE == 1 && !core::mem::needs_drop::<A::Slot>() } {
            let mut back = DEPTH - 1;
            while back > 0 {
                self.planes[back][0] = self.planes[back - 1][0].clone();
                back -= 1;
            }
            self.planes[0][0] = A::BLANK;
            return;
        }
        let (mut moving, mut back) = (const { [A::BLANK; PLANE] }, 0);
        while back < DEPTH {
            moving = core::mem::replace(&mut self.planes[back], moving);
            back += 1;
        }
    }

    /// `value`, if the fill has left its first planes behind, and otherwise -1.
    #[inline(always)]
    pub fn past_edge(&self, value: isize) -> isize {
        if self.behind == usize::MAX { value } else { -1 }
    }

    #[inline(always)]
    pub fn put(&mut self, place: usize, value: A::Cell) {
        self.planes[0][place] = A::to_slot(value);
    }

    /// Reads a cell `back` planes earlier. `runs` are the ranges of the dimensions after the first.
    #[inline(always)]
    pub fn read<const N: usize, const INNER: usize>(
        &self,
        back: usize,
        coordinates: &[i128; N],
        runs: &[Run; INNER],
        sentinel: &impl Sentinel<A, N>,
    ) -> Outcome<A::Cell> {
        if back > self.behind {
            return sentinel(*coordinates);
        }
        let (mut place, mut dimension) = (0, 0);
        while const { INNER > 0 } && dimension < INNER {
            let Some(position) = runs[dimension].position(coordinates[dimension + 1]) else {
                return sentinel(*coordinates);
            };
            place = place * runs[dimension].len + position;
            dimension += 1;
        }
        A::from_slot(&self.planes[back][place])
    }

    /// Takes the plane just filled into the least or the greatest cell.
    #[inline(always)]
    pub fn fold<const LEAST: bool>(&mut self, down: bool)
    where
        A::Cell: PartialOrd,
    {
        self.folded.take_in::<LEAST>(&self.planes[0], down);
    }

    /// The same, noting where the first such cell lies. The plane has the first index `coordinate`.
    #[inline(always)]
    pub fn fold_at<const LEAST: bool>(&mut self, coordinate: i128)
    where
        A::Cell: PartialOrd,
    {
        self.folded.take_in_at::<LEAST>(&self.planes[0], (coordinate, 0));
    }

    /// The ranges, for a fill with no store. Declines where only a store could word the fault.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn runs<const N: usize>(&self, call: &Call, domain: &Domain<N>) -> Option<[Run; N]> {
        Run::counted(domain).filter(|_| size_of_val(&self.planes) <= call.limit)
    }

    /// The table, once a fill with no store has ended, or has given way to `store`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn finish<'s, S, const N: usize>(
        self,
        domain: &Domain<N>,
        down: bool,
        store: Option<&'s S>,
    ) -> Finished<'s, Self, S, N> {
        Finished { carried: self, runs: Run::of_each(domain), down, store }
    }
}

/// A table of which only the last planes and the extremes are asked for. It has a store only if a cell faulted.
pub struct Finished<'s, C, S, const N: usize> {
    carried: C,
    runs: [Run; N],
    down: bool,
    store: Option<&'s S>,
}

impl<A: Arithmetic, const PLANE: usize, const DEPTH: usize, const N: usize, const FROM_ZERO: u8>
    Finished<'_, Carried<A, PLANE, DEPTH>, Store<A, N, FROM_ZERO, 0, 1>, N>
{
    /// As [`Store::read_finished`]. With `dyn`, a debug build compiles it once for all solvers.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read_finished(&self, call: &Call, cell: [i128; N], sentinel: &dyn Sentinel<A, N>) -> Outcome<A::Cell> {
        let Self { carried, runs, down, store } = self;
        if let Some(store) = store {
            return store.read_finished(call, cell, &sentinel);
        }
        let (mut back, mut place) = (0, 0);
        for (dimension, run) in runs.iter().enumerate() {
            match run.position(cell[dimension]) {
                Some(position) if dimension == 0 => back = if *down { position } else { run.len - 1 - position },
                Some(position) => place = place * run.len + position,
                None => return sentinel(cell),
            }
        }
        A::from_slot(&carried.planes.get(back).ok_or(Stop::Dropped)?[place])
    }

    /// As [`Store::extreme`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn extreme<const LEAST: bool>(&self, call: &Call) -> Outcome<Option<A::Cell>>
    where
        A::Cell: PartialOrd,
    {
        self.store.map_or_else(|| self.carried.folded.extreme::<LEAST>(), |store| store.extreme::<LEAST>(call))
    }

    /// As [`Store::leader`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn leader<const LEAST: bool>(&self, call: &Call) -> Outcome<Option<Place>>
    where
        A::Cell: PartialOrd,
    {
        self.store.map_or_else(|| self.carried.folded.leader::<LEAST>(), |store| store.leader::<LEAST>(call))
    }
}

/// The position of the plane that was filled `back` rounds before the one at `position`.
#[inline(always)]
fn earlier(position: usize, back: usize, down: bool) -> usize {
    if down { position + back } else { position - back }
}

impl<A: Arithmetic, const N: usize, const FROM_ZERO: u8, const ROLLED: u8> Store<A, N, FROM_ZERO, 0, ROLLED> {
    /// The `DEPTH - 1` planes before the one at `position`, ready to advance, and the extremes so far.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn carry<const PLANE: usize, const DEPTH: usize>(
        &mut self,
        position: usize,
        down: bool,
    ) -> Carried<A, PLANE, DEPTH> {
        let mut carried = Carried::BLANK;
        core::mem::swap(&mut carried.folded, &mut self.folded);
        for back in 1..DEPTH {
            let start = self.layout.plane(earlier(position, back, down)).start;
            for place in 0..PLANE {
                carried.planes[back - 1][place] = self.cells[start + place].clone();
            }
        }
        carried
    }

    /// Stores the latest `count` planes, of which the last is at `position`.
    #[inline(always)]
    pub fn put_carried<const PLANE: usize, const DEPTH: usize>(
        &mut self,
        carried: &Carried<A, PLANE, DEPTH>,
        mut count: usize,
        position: usize,
        down: bool,
    ) {
        while count > 0 {
            count -= 1;
            let start = self.layout.plane(earlier(position, count, down)).start;
            for place in 0..PLANE {
                self.cells[start + place] = carried.planes[count][place].clone();
            }
        }
    }

    /// Takes the extremes back, and the latest `count` planes as [`Self::put_carried`] does.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn end_carry<const PLANE: usize, const DEPTH: usize>(
        &mut self,
        carried: Carried<A, PLANE, DEPTH>,
        count: usize,
        position: usize,
        down: bool,
    ) {
        self.put_carried(&carried, count, position, down);
        self.folded = carried.folded;
    }
}
