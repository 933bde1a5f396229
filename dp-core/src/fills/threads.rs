//! Fills cells that do not read each other on rayon's pool.
//!
//! Threads share the stores and write to a buffer, so any rule will do. Whether they pay depends on what a cell costs,
//! which only running some can tell.

use crate::arithmetic::Arithmetic;
use crate::fault::{Outcome, Stop};
use crate::storage::{Call, Run, Store};
use crate::unchecked::helpers::with_helpers;
use core::cell::Cell;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

/// Less work than this is done before another thread has woken.
const WORTH_SHARING: Duration = Duration::from_micros(100);
/// A table with less work than this does not repay starting the pool.
pub(crate) const WORTH_A_POOL: Duration = Duration::from_millis(5);
const SAMPLE: Duration = Duration::from_micros(10);
/// A cheaper cell is filled faster by one thread from slices than by several through the whole rule.
const BEATS_SLICES: Duration = Duration::from_nanos(60);
const MOST_BUFFERED: usize = 1 << 16;
pub(crate) const PIECES_PER_THREAD: usize = 4;

std::thread_local! {
    static EAGER: Cell<bool> = const { Cell::new(false) };
}

/// Runs `test` with every `parallel` fill that this thread starts on the pool, however small.
pub fn with_eager_threads<R>(test: impl FnOnce() -> R) -> R {
    let before = EAGER.replace(true);
    let result = test();
    EAGER.set(before);
    result
}

pub(crate) fn threads_are_eager() -> bool {
    EAGER.get()
}

/// Spaces out the trials of threads while they do not pay.
#[derive(Default)]
pub struct Pace {
    /// The loops to leave to one thread before the next trial.
    wait: usize,
    refusals: u32,
    has_used_pool: bool,
}

/// The cells under one choice of the earlier indices: a box, whose slots follow each other.
struct Block<const N: usize> {
    /// The earlier dimensions have one coordinate each.
    runs: [Run; N],
}

impl<const N: usize> Block<N> {
    fn coordinates(&self, mut offset: usize) -> [i128; N] {
        let mut coordinates = [0; N];
        for (coordinate, run) in coordinates.iter_mut().zip(self.runs).rev() {
            (*coordinate, offset) = (run.at(offset % run.len), offset / run.len);
        }
        coordinates
    }

    fn compute<S>(
        &self,
        mut offset: usize,
        mut cells: &mut [S],
        rule: &impl Fn([i128; N]) -> Outcome<S>,
    ) -> Outcome<()> {
        while !cells.is_empty() {
            let row_len = self.runs[N - 1].len;
            let (row, rest) = cells.split_at_mut(cells.len().min(row_len - offset % row_len));
            let mut coordinates = self.coordinates(offset);
            for cell in &mut *row {
                *cell = rule(coordinates)?;
                coordinates[N - 1] = coordinates[N - 1].wrapping_add(1);
            }
            (offset, cells) = (offset + row.len(), rest);
        }
        Ok(())
    }
}

type Piece<'a, S> = &'a (dyn Fn(usize, &mut [S]) -> Outcome<()> + Sync);

/// Fills `cells` piece by piece, and tells whether another thread came to help.
pub(crate) fn share<S: Send>(call: &Call, cells: &mut [S], piece: Piece<S>) -> Outcome<bool> {
    let threads = rayon_core::current_num_threads();
    let len = cells.len().div_ceil(threads * PIECES_PER_THREAD);
    let (pieces, stopped) = (Mutex::new(cells.chunks_mut(len).enumerate()), OnceLock::new());
    let next = || pieces.lock().unwrap_or_else(PoisonError::into_inner).next();
    // A test's few cells would be done before any thread had woken.
    let awaits_helper = threads_are_eager() && rayon_core::current_thread_index().is_none();
    let work = || {
        if let Err(stop) = core::iter::from_fn(next).try_for_each(|(number, cells)| piece(number * len, cells)) {
            stopped.get_or_init(|| stop);
        }
    };
    let head_start = Duration::from_secs(awaits_helper.into());
    let was_helped = with_helpers((threads - 1).max(1), head_start, &work, &|| call.keep_polling());
    stopped.into_inner().map_or(Ok(was_helped), Err)
}

/// A loop whose cells read none of each other.
pub struct Independent<'a, const N: usize> {
    pub call: &'a Call,
    /// The coordinates before `dimension`.
    pub coordinates: [i128; N],
    pub dimension: usize,
    /// Whether one thread would fill it from slices.
    pub has_slices: bool,
}

impl<const N: usize> Independent<'_, N> {
    /// Whether threads have filled it. If not, the loop must run as usual.
    #[inline(always)]
    pub fn fill<S: Sync, A: Arithmetic<Slot: Send>, const FROM_ZERO: u8, const JAGGED: u8, const ROLLED: u8>(
        self,
        stores: &mut S,
        own: fn(&mut S) -> &mut Store<A, N, FROM_ZERO, JAGGED, ROLLED>,
        pace: &mut Pace,
        rule: impl Fn(&S, [i128; N]) -> Outcome<A::Cell> + Sync,
    ) -> bool {
        if pace.wait > 0 {
            pace.wait -= 1;
            return false;
        }
        let filled = self.try_fill(stores, own, pace, &|stores, coordinates| rule(stores, coordinates).map(A::to_slot));
        pace.refusals = if filled == Ok(true) || threads_are_eager() { 0 } else { (pace.refusals + 1).min(12) };
        pace.wait = (1 << (2 * pace.refusals)) - 1;
        filled.is_ok()
    }

    /// Tells whether another thread came to help.
    #[inline(never)]
    fn try_fill<S: Sync, A: Arithmetic<Slot: Send>, const FROM_ZERO: u8, const JAGGED: u8, const ROLLED: u8>(
        self,
        stores: &mut S,
        own: fn(&mut S) -> &mut Store<A, N, FROM_ZERO, JAGGED, ROLLED>,
        pace: &mut Pace,
        rule: &(impl Fn(&S, [i128; N]) -> Outcome<A::Slot> + Sync),
    ) -> Outcome<bool> {
        let store = own(stores);
        let runs = core::array::from_fn(|dimension| match dimension < self.dimension {
            true => Run { first: self.coordinates[dimension], len: 1 },
            false => store.layout.run(dimension, self.coordinates),
        });
        let (block, len) = (Block { runs }, runs.iter().map(|run| run.len).product::<usize>());
        let start = store.slot(runs.map(|run| run.first)).ok_or(Stop::Declined)?;
        let all = (0..N).map(|dimension| store.layout.hull(dimension).len as f64).product();
        let piece = |stores: &S, offset, cells: &mut [A::Slot]| block.compute(offset, cells, &|at| rule(stores, at));
        let batch = len.min(MOST_BUFFERED).min(self.call.spare() / 2 / size_of::<A::Slot>().max(1));
        let pays = || self.pays(len, all, &|offset| piece(stores, offset, &mut [A::BLANK]));
        // One timing may have been interrupted. Asking for the number of threads starts the pool, so that comes last.
        if batch < 2
            || !(threads_are_eager()
                || pays()? && (pace.has_used_pool || pays()?) && rayon_core::current_num_threads() > 1)
        {
            return Err(Stop::Declined);
        }
        pace.has_used_pool = true;
        let mut buffer = self.call.scoped(self.call.filled(batch, || A::BLANK)?);
        (0..len).step_by(batch).try_fold(false, |was_helped, offset| {
            let (buffer, shared) = (&mut buffer[..batch.min(len - offset)], &*stores);
            let is_helped = share(self.call, buffer, &|first, cells| piece(shared, offset + first, cells))?;
            self.call.work(buffer.len())?;
            own(stores).cells[start + offset..][..buffer.len()].swap_with_slice(buffer);
            Ok(was_helped || is_helped)
        })
    }

    /// Times a few of `len` cells, spread over them. The table has about `all` cells.
    fn pays(&self, len: usize, all: f64, cell: &dyn Fn(usize) -> Outcome<()>) -> Outcome<bool> {
        let (start, most, mut sampled) = (Instant::now(), (len / 32).clamp(1, 256), 0);
        while sampled < most && start.elapsed() < SAMPLE {
            let next = (2 * sampled + 1).min(most);
            (sampled..next).try_for_each(|sample| cell((len / 2 + sample * (len / most)) % len))?;
            sampled = next;
        }
        let each = start.elapsed().as_secs_f64() / sampled.max(1) as f64;
        let beats_slices = !self.has_slices || each >= BEATS_SLICES.as_secs_f64();
        Ok(beats_slices && each * len as f64 >= WORTH_SHARING.as_secs_f64() && each * all >= WORTH_A_POOL.as_secs_f64())
    }
}
