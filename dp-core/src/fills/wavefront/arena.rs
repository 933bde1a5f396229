//! Where the wavefront keeps its diagonals, borders and inputs: all in one buffer, reached through cursors.
//!
//! A *strip* is some consecutive rows, a *stack* of them to each lane. At `step`, lane `r` is at column
//! `step - skew * (r + lead)`, so all that it reads from other lanes was stored at an earlier step. The `lead` lanes
//! before lane 0 are the rows above. A diagonal holds the rows of the stacks one after another.

use super::{Job, Neighbour, Stack};
use crate::fault::{collected, with_capacity};
use crate::simd::vector::GATHERED;
use crate::simd::{Border, Cursor, Lane};
use crate::storage::{Call, Scoped};
use alloc::vec::Vec;
use core::ops::Range;

/// The steps whose 2-D inputs are transposed together, and whose cells are written out together.
pub const TILE: usize = 128;
/// The steps for which an input is computed along diagonals at once.
pub const BATCH: usize = 8;
/// The steps that run together while lanes enter the interior or leave it, each over the lanes of all.
pub const RAMP: usize = 8;
/// The steps that are kept to be searched for an extreme.
const SEARCHED: usize = 16;
/// The rows of a strip where tiles are needed: each is a stream through memory of its own.
const TILED_HEIGHT: usize = 128;
/// The bytes of one diagonal of one table.
const SHORTEST_DIAGONAL: usize = 512;
const LONGEST_DIAGONAL: usize = 4096;
/// The bytes that one round of a loop takes once the optimiser has vectorised and unrolled it.
const UNROLLED: usize = 128;
/// The part of the first-level cache that the diagonals may fill.
const WORKING_SET: usize = 24 << 10;

/// How a stream reaches the kernel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Feed {
    Uniform,
    Rows,
    Columns,
    Tiles,
    Diagonals,
    Profile,
}

impl Feed {
    /// How many diagonals of it are held.
    pub fn steps(self) -> usize {
        match self {
            Self::Uniform => 0,
            Self::Rows | Self::Columns => 1,
            Self::Diagonals => BATCH,
            Self::Profile => 2 * GATHERED,
            Self::Tiles => TILE,
        }
    }
}

/// The offsets of everything in the buffer.
#[derive(Default)]
pub struct Arena {
    /// The lanes of a full strip, and the rows in each.
    pub lanes: usize,
    pub stack: usize,
    pub lead: usize,
    /// What it was asked for, so that each thread can make its own.
    #[cfg_attr(not(feature = "parallel"), expect(dead_code))]
    pub most_rows: usize,
    skew: usize,
    /// The diagonals in a ring, and how many of the latest ones are still read.
    pub ring: usize,
    pub live: usize,
    /// The distance between two diagonals of a ring or a tile.
    pub stride: usize,
    /// The distance between two rows of a stack.
    pub pitch: usize,
    tables: usize,
    /// For each row of a stack and each table, lane 0 of the current diagonal.
    pub outputs: Vec<Cursor>,
    /// For each row of a stack, the kernel's neighbours and then its inputs that vary.
    pub inputs: Vec<Cursor>,
    /// For each stream, how it is fed and the start of its lanes.
    pub streams: Vec<(Feed, usize)>,
    /// The border rows above the strip, and those that it leaves for the next.
    pub above: usize,
    pub below: usize,
    pub border_len: usize,
    overhang: usize,
    border_stride: usize,
    /// By row, table and column, the cells before the interior, where they can be had before the strip is filled.
    pub margin: usize,
    /// How many of those a row has, with any after the interior of a band.
    pub beside: usize,
    /// Room for `width` rows of a tile, after everything else.
    pub scratch: usize,
    pub len: usize,
}

impl Arena {
    /// For vectors of `width` lanes, and strips of not many more than `most_rows`.
    pub fn new(
        job: &Job,
        feeds: &[Feed],
        [width, lane_bytes]: [usize; 2],
        stack: Stack,
        most_rows: usize,
    ) -> Option<Self> {
        let Stack { rows: stack, pitch } = stack;
        let (shape, columns, tables) = (job.shape, job.width, job.tables);
        let (skew, lead) = (shape.skew, shape.depth.div_ceil(stack));
        let lag =
            |neighbour: &Neighbour| (skew * neighbour.rows.div_ceil(stack)).wrapping_add_signed(neighbour.columns);
        let live = shape.neighbours.iter().map(lag).fold(1, usize::max);
        let held = [(job.keeps_rows(), TILE), (shape.locates, SEARCHED), (job.band.is_some(), RAMP)];
        let held = held.into_iter().find_map(|(is_needed, steps)| is_needed.then_some(steps));
        let ring = held.unwrap_or(1).max(live + 1).next_power_of_two();
        let bytes = if stack > 1 {
            stack * (pitch - 1) * width * lane_bytes
        } else if job.keeps_rows() || feeds.contains(&Feed::Tiles) {
            SHORTEST_DIAGONAL.min(TILED_HEIGHT * lane_bytes)
        } else {
            let fed: usize = feeds.iter().map(|feed| feed.steps()).sum();
            (WORKING_SET / (tables * ring + fed)).next_multiple_of(UNROLLED).clamp(SHORTEST_DIAGONAL, LONGEST_DIAGONAL)
        };
        // Entering and leaving the columns costs more than the steps between, so a strip stays well below their count.
        let lanes = ((bytes / lane_bytes).min(most_rows).div_ceil(stack))
            .min((columns / 8).next_multiple_of(64))
            .next_multiple_of(width);
        let lanes = if job.band.is_some() { job.rows.len() } else { lanes };
        let front = lead.next_multiple_of(width);
        let pitch = if stack > 1 { pitch * width } else { front + lanes };
        let (stride, overhang) = (stack * pitch, skew * (lanes + lead) + 1);

        let mut arena = Self { lanes, stack, lead, most_rows, skew, ring, live, stride, pitch, ..Self::default() };
        let mut allot = |lanes: usize| {
            arena.len += lanes.next_multiple_of(width);
            arena.len - lanes.next_multiple_of(width)
        };
        let diagonal =
            |base: usize, steps: usize| Cursor { base, lag: 0, mask: steps - 1, stride: stride.cast_signed() };
        let rings = collected((0..tables).map(|_| allot(ring * stride) + front))?;
        let output = |number| diagonal(rings[number % tables] + number / tables * pitch, ring);
        arena.outputs = collected((0..stack * tables).map(output))?;
        let room = |feed: Feed| match feed {
            Feed::Uniform => 1,
            Feed::Columns => columns + 2 * overhang,
            _ => feed.steps() * stride,
        };
        arena.streams = collected(feeds.iter().map(|&feed| (feed, allot(room(feed)))))?;
        arena.border_stride = (columns + 2 * overhang).next_multiple_of(width);
        arena.border_len = tables * shape.depth * arena.border_stride;
        [arena.above, arena.below] = [(); 2].map(|()| allot(arena.border_len));
        arena.beside = job.columns.start + job.band.map_or(0, |band| band.trailing);
        (arena.margin, arena.scratch) = (allot(stack * lanes * tables * arena.beside), allot(width * TILE));
        arena.inputs = with_capacity(stack * (shape.kernel_neighbours + feeds.len()))?;
        (arena.tables, arena.overhang) = (tables, overhang);
        for row in 0..stack {
            for neighbour in &shape.neighbours[..shape.kernel_neighbours] {
                arena.inputs.push(arena.cursor_of(row, neighbour));
            }
            arena.inputs.extend(arena.streams.iter().filter_map(|&(feed, base)| match feed {
                Feed::Uniform => None,
                // The columns lie in falling order, as a diagonal meets them.
                Feed::Columns => {
                    Some(Cursor { base: base + overhang + columns - 1, lag: lead, mask: usize::MAX, stride: -1 })
                }
                // A tile lies in the order of the user's rows.
                Feed::Tiles if shape.down[1] => Some(Cursor {
                    stride: -stride.cast_signed(),
                    ..diagonal(base + row * pitch + (TILE - 1) * stride, TILE)
                }),
                _ => Some(diagonal(base + row * pitch, feed.steps())),
            }));
        }
        Some(arena)
    }

    /// The step at which `lane` is at column 0.
    #[inline]
    pub fn delay(&self, lane: usize) -> usize {
        self.skew * (lane + self.lead)
    }

    /// Those of the first `lanes` that are in `columns` at `step`.
    #[inline]
    pub fn lanes_at(&self, step: usize, columns: &Range<usize>, lanes: usize) -> Range<usize> {
        let reached = |column: usize| {
            let ahead = (step + self.skew).saturating_sub(column);
            (if self.skew == 1 { ahead } else { ahead / self.skew }).saturating_sub(self.lead).min(lanes)
        };
        reached(columns.end)..reached(columns.start)
    }

    /// The part of `columns` that `lane` passes in the tile from `step` on, and how far into the tile that begins.
    #[inline]
    pub fn tile_columns(&self, step: usize, lane: usize, columns: &Range<usize>) -> (Range<usize>, usize) {
        let delay = self.delay(lane);
        let (start, end) = (step.max(columns.start + delay), (step + TILE).min(columns.end + delay));
        if start < end { (start - delay..end - delay, start - step) } else { (0..0, 0) }
    }

    /// The row that lies `back` rows before `row` of the strip: its lane counted from the first of the lead, and its
    /// place in the ring of a table.
    fn row_before(&self, table: usize, row: usize, back: usize) -> (usize, Cursor) {
        let row = row + self.lead * self.stack - back;
        let (lane, ring) = (row / self.stack, self.outputs[row % self.stack * self.tables + table]);
        (lane, Cursor { base: ring.base + lane - self.lead, ..ring })
    }

    /// Where `row` of the stack in lane 0 finds the cell that `neighbour` reads.
    pub fn cursor_of(&self, row: usize, neighbour: &Neighbour) -> Cursor {
        let (lane, ring) = self.row_before(neighbour.table, row, neighbour.rows);
        Cursor { lag: (self.skew * (self.lead - lane)).wrapping_add_signed(neighbour.columns), ..ring }
    }

    /// Where column 0 of the column stream at `base` lies. Later columns lie before it.
    pub fn column_zero(&self, job: &Job, base: usize) -> usize {
        base + self.overhang + job.width - 1
    }

    /// Column 0 of the row that lies `back` rows before the end of a border, from the border's start.
    pub fn border_row(&self, job: &Job, table: usize, back: usize) -> usize {
        (table * job.shape.depth + back - 1) * self.border_stride + self.overhang
    }

    /// How the rows above enter a strip, and those before its row `end` leave it.
    pub fn borders(&self, job: &Job, end: usize) -> Option<Vec<Border>> {
        let border = |(table, back): (usize, usize)| {
            let [(first, enters), (last, leaves)] = [0, end].map(|row| self.row_before(table, row, back));
            let row = self.border_row(job, table, back);
            // A row leaves one step late, after any edge cell has been put in.
            let (above, below) = (self.above + row - self.skew * first, self.below + row - self.skew * last - 1);
            Border { enters: enters.base, leaves: leaves.base, above, below }
        };
        collected(job.border_rows().map(border))
    }
}

const ALIGNMENT: usize = 64;

/// At least `len` lanes from a cache line on, if the budget has room. Having none is no fault.
pub fn zeros<L: Lane>(call: &Call, len: usize) -> Option<Scoped<'_, L>> {
    let len = len.checked_add(ALIGNMENT / size_of::<L>())?;
    (len <= call.spare() / size_of::<L>()).then(|| call.filled(len, || L::ZERO).ok().map(|lanes| call.scoped(lanes)))?
}

pub fn aligned<L>(buffer: &mut [L]) -> &mut [L] {
    let skipped = buffer.as_ptr().align_offset(ALIGNMENT).min(ALIGNMENT / size_of::<L>());
    &mut buffer[skipped..]
}
