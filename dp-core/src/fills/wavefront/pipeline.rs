//! Fills consecutive strips on several threads, each a few tiles behind the one above.
//!
//! Strips are claimed in order by tasks that are already running, so none waits for a task that the pool has yet to
//! start. A rule that uses the pool itself can still end up beneath a task that waits for it, so every wait has a
//! limit, after which the fill starts over from the first strip that was not finished.

use super::arena::{Arena, TILE, aligned, zeros};
use super::edges::{load_border, store_border};
use super::stream::Stream;
use super::strip::Handover;
use super::tables::{Edges, SharedEdges, Turn};
use super::wave::{Setup, Strip, Wave};
use crate::fault::collected;
use crate::fills::threads::threads_are_eager;
use crate::simd::Lane;
use crate::storage::Scoped;
use crate::unchecked::helpers::with_helpers;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::ops::Range;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// Fewer cells are done before another thread has woken.
const FEWEST_CELLS: usize = 1 << 21;
/// Several strips for each thread even out the end, but lower ones than this are slow.
const STRIPS_PER_THREAD: usize = 4;
const LOWEST_STRIP: usize = 128;
/// The longest wait in each attempt. After the last, one thread does the rest.
const PATIENCE: [Duration; 3] = [Duration::from_millis(100), Duration::from_millis(400), Duration::from_millis(1600)];
/// Most waits are over sooner than a sleeping thread could wake.
const LOOKS_BEFORE_SLEEP: usize = 64;

/// Makes the streams on the thread that calls it.
pub type MakeStreams<'a> = &'a (dyn Fn(&mut dyn FnMut(&[Stream])) + Sync);

pub type SentEdges<'a> = &'a mut (dyn Edges + Send);

struct Pipeline<'a, L> {
    setup: &'a Setup<'a, L>,
    arena: &'a Arena,
    patience: Duration,
    state: Mutex<State<'a, L>>,
    changed: Condvar,
}

struct State<'a, L> {
    /// `None` while a thread has them.
    edges: Option<SentEdges<'a>>,
    /// One border, which each strip overwrites behind itself, and for each tile of it the row that it lies above.
    border: &'a mut [L],
    rows_below: Vec<usize>,
    next_row: usize,
    /// The first row of the earliest strip that was given up.
    stopped_at: usize,
    has_timed_out: bool,
    has_panicked: bool,
    sleepers: usize,
}

/// Fills as many rows as it can, and gives the first row left. `streams` are this thread's.
pub fn fill<L: Lane>(setup: &Setup<L>, edges: SentEdges, streams: &[Stream], make_streams: MakeStreams) -> usize {
    let (mut row, mut is_unfinished) = (setup.first_row, true);
    if let Some((arena, threads)) = division(setup)
        && let Some(mut border) = zeros(setup.job.call, arena.border_len)
        && let Some(mut buffers) = collected((0..threads).map_while(|_| zeros(setup.job.call, arena.len)))
    {
        for patience in PATIENCE {
            if is_unfinished && buffers.len() > 1 {
                (row, is_unfinished) =
                    attempt(setup, &arena, patience, row, edges, make_streams, &mut border, &mut buffers);
            }
        }
    }
    if is_unfinished { setup.fill(&RefCell::new(edges as &mut dyn Edges), streams, &[], row) } else { row }
}

/// The arena of each thread and their number, if there is work for more than one.
fn division<L: Lane>(setup: &Setup<L>) -> Option<(Arena, usize)> {
    let (job, is_eager) = (setup.job, threads_are_eager());
    let rows = job.rows.end - setup.first_row;
    (is_eager || rows.saturating_mul(job.width) >= FEWEST_CELLS).then_some(())?;
    let threads = rayon_core::current_num_threads();
    let arena = setup.arena((rows / (STRIPS_PER_THREAD * threads)).max(if is_eager { 1 } else { LOWEST_STRIP }))?;
    let side_by_side = if is_eager { threads } else { job.width / (arena.delay(arena.lanes) + 2 * TILE) };
    let threads = threads.min(side_by_side).min(rows.div_ceil(arena.lanes * arena.stack));
    (threads > 1).then_some((arena, threads))
}

/// Gives the first row left, and whether it was left only for want of patience.
#[expect(clippy::too_many_arguments, reason = "one step of `fill`")]
fn attempt<L: Lane>(
    setup: &Setup<L>,
    arena: &Arena,
    patience: Duration,
    row: usize,
    edges: SentEdges,
    make_streams: MakeStreams,
    border: &mut [L],
    buffers: &mut [Scoped<L>],
) -> (usize, bool) {
    let job = setup.job;
    let (Some(rows_below), Some(mut given_up), Some(())) = (
        collected((0..job.width.div_ceil(TILE)).map(|_| row)),
        collected(buffers.iter().map(|_| None)),
        load_border(setup, edges, arena, border, row),
    ) else {
        return (row, false);
    };
    let state = Mutex::new(State {
        edges: Some(&mut *edges),
        border: &mut *border,
        rows_below,
        next_row: row,
        stopped_at: usize::MAX,
        has_timed_out: false,
        has_panicked: false,
        sleepers: 0,
    });
    let pipeline = Pipeline { setup, arena, patience, state, changed: Condvar::new() };
    let (helpers, tasks) = (buffers.len() - 1, Mutex::new(buffers.iter_mut().zip(&mut given_up)));
    let work = || {
        let Some((buffer, given_up)) = tasks.lock().unwrap_or_else(PoisonError::into_inner).next() else { return };
        let alarm = PanicAlarm(&pipeline);
        make_streams(&mut |streams| *given_up = pipeline.work(aligned(buffer), streams));
        core::mem::forget(alarm);
    };
    with_helpers(helpers, Duration::ZERO, &work, &|| job.call.keep_polling());
    let State { next_row, stopped_at, has_timed_out, rows_below, .. } =
        pipeline.state.into_inner().unwrap_or_else(PoisonError::into_inner);
    // Where the strip that stopped has overwritten the border, it still has its own copy.
    if let Some(task) = given_up.iter().position(|&row| row == Some(stopped_at)) {
        let own = &aligned(&mut buffers[task])[arena.above..];
        for tile in (0..rows_below.len()).filter(|&tile| rows_below[tile] != stopped_at) {
            copy(setup, arena, tile * TILE..(tile + 1) * TILE, own, border);
        }
    }
    let row = next_row.min(stopped_at);
    store_border(job, edges, arena, border, row, job.width);
    (row, has_timed_out)
}

fn copy<L: Lane>(setup: &Setup<L>, arena: &Arena, columns: Range<usize>, from: &[L], to: &mut [L]) {
    let job = setup.job;
    for at in job.border_rows().map(|(table, back)| arena.border_row(job, table, back)) {
        let lanes = at + columns.start..at + columns.end.min(job.width);
        to[lanes.clone()].copy_from_slice(&from[lanes]);
    }
}

impl<'a, L: Lane> Pipeline<'a, L> {
    /// Fills strips until none is left, and gives the first row of one that it had to give up.
    fn work(&self, lanes: &mut [L], streams: &[Stream]) -> Option<usize> {
        let mut wave = Wave::new(self.setup, self.setup.arena(self.arena.most_rows)?, lanes, self, streams)?;
        while let Some(strip) = self.claim() {
            if wave.fill_strip(strip, Some(self)).is_none() {
                self.change(|state| state.stopped_at = state.stopped_at.min(strip.row));
                return Some(strip.row);
            }
        }
        None
    }

    fn claim(&self) -> Option<Strip> {
        let mut state = self.lock();
        let strip = self.setup.strip(state.next_row, self.arena.lanes)?;
        (state.stopped_at == usize::MAX && !state.has_panicked).then_some(())?;
        state.next_row = strip.next;
        Some(strip)
    }

    fn lock(&self) -> MutexGuard<'_, State<'a, L>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: impl FnOnce(&mut State<'a, L>)) {
        let mut state = self.lock();
        change(&mut state);
        if state.sleepers > 0 {
            self.changed.notify_all();
        }
    }

    /// `None` after a panic, or if patience runs out.
    fn wait_until(&self, is_ready: impl Fn(&State<L>) -> bool) -> Option<MutexGuard<'_, State<'a, L>>> {
        let is_waiting = |state: &mut State<L>| !is_ready(state) && !state.has_panicked;
        let mut state = self.lock();
        for _ in 0..LOOKS_BEFORE_SLEEP {
            if !is_waiting(&mut state) {
                break;
            }
            drop(state);
            std::thread::yield_now();
            state = self.lock();
        }
        state.sleepers += 1;
        let waited = self.changed.wait_timeout_while(state, self.patience, is_waiting);
        let (mut state, wait) = waited.unwrap_or_else(PoisonError::into_inner);
        state.sleepers -= 1;
        state.has_timed_out |= wait.timed_out();
        (!wait.timed_out() && !state.has_panicked).then_some(state)
    }
}

impl<L: Lane> Handover<L> for Pipeline<'_, L> {
    fn take(&self, strip: Strip, column: usize, border: &mut [L]) -> Option<()> {
        let state =
            self.wait_until(|state| state.rows_below[column / TILE] == strip.row || state.stopped_at < strip.row)?;
        (state.stopped_at > strip.row)
            .then(|| copy(self.setup, self.arena, column..column + TILE, state.border, border))
    }

    fn give(&self, strip: Strip, columns: Range<usize>, border: &[L]) {
        if !columns.is_empty() {
            self.change(|state| {
                state.rows_below[columns.start / TILE..columns.end.div_ceil(TILE)].fill(strip.next);
                copy(self.setup, self.arena, columns, border, state.border);
            });
        }
    }
}

impl<L: Lane> SharedEdges for Pipeline<'_, L> {
    fn with(&self, work: Turn) -> Option<()> {
        let edges = self.wait_until(|state| state.edges.is_some())?.edges.take()?;
        let result = work(edges);
        self.change(|state| state.edges = Some(edges));
        result
    }
}

/// Releases the other threads when a rule panics. The panic then reaches the caller.
struct PanicAlarm<'r, 'a, L: Lane>(&'r Pipeline<'a, L>);

impl<L: Lane> Drop for PanicAlarm<'_, '_, L> {
    fn drop(&mut self) {
        self.0.change(|state| state.has_panicked = true);
    }
}
