//! Where a wavefront keeps its diagonals, borders and inputs: all in one buffer, reached through cursors.
//!
//! A *strip* is some consecutive rows, one to a lane. At `step`, lane `r` is at column `step - skew * (r + depth)`,
//! so all that a cell reads was stored at an earlier step. The `depth` lanes before lane 0 are the rows above.

use super::diagonal::{Border, Cursor};
use super::stream::Varies;
use super::{Job, Tap};
use alloc::vec::Vec;

/// The steps whose 2-D inputs are transposed together, and whose cells are written out together.
pub const TILE: usize = 128;
/// The rows of a strip where tiles are needed: each is a stream through memory of its own.
const TILED_HEIGHT: usize = 128;
/// The bytes of one diagonal.
const SHORTEST_DIAGONAL: usize = 512;
const LONGEST_DIAGONAL: usize = 2048;
/// The part of the first-level cache that the diagonals may fill.
const WORKING_SET: usize = 24 << 10;

/// The offsets of everything in the buffer.
pub struct Arena {
    /// The rows of a full strip.
    pub height: usize,
    /// The distance between two diagonals of a ring or a tile.
    pub stride: usize,
    /// For each table, lane 0 of the current diagonal.
    pub outputs: Vec<Cursor>,
    /// The kernel's taps, then its inputs that vary.
    pub inputs: Vec<Cursor>,
    /// For each stream, the start of its lanes.
    pub streams: Vec<usize>,
    /// Column 0 of the first border row above the strip, and of the first that it leaves for the next.
    pub above: usize,
    pub below: usize,
    border_stride: usize,
    /// Room for `width` rows of a tile, after everything else.
    pub scratch: usize,
    pub len: usize,
}

impl Arena {
    pub fn new(job: &Job, width: usize, lane_bytes: usize) -> Self {
        let (shape, columns) = (job.shape, job.width);
        let tiled = job.keeps_rows() || job.streams.iter().any(|stream| stream.varies == Varies::ByCell);
        let lag = shape.taps.iter().map(|tap| shape.lag(tap)).max().unwrap_or(1);
        let ring = if job.keeps_rows() { TILE } else { 1 }.max(lag + 1).next_power_of_two();
        let diagonals = job.tables * ring + job.streams.len();
        let bytes = if tiled {
            SHORTEST_DIAGONAL.min(TILED_HEIGHT * lane_bytes)
        } else {
            (WORKING_SET / diagonals).clamp(SHORTEST_DIAGONAL, LONGEST_DIAGONAL)
        };
        // Entering and leaving the columns costs more than the steps between, so a strip stays well below their count.
        let height = (bytes / lane_bytes).min((columns / 8).max(64)).max(shape.depth).next_multiple_of(width);
        let front = shape.depth.next_multiple_of(width);
        let stride = front + height;
        let overhang = shape.skew * (height + shape.depth) + 1;

        let mut len = 0;
        let mut allot = |lanes: usize| {
            len += lanes.next_multiple_of(width);
            len - lanes.next_multiple_of(width)
        };
        let diagonal =
            |base: usize, steps: usize| Cursor { base, lag: 0, mask: steps - 1, stride: stride.cast_signed() };
        let outputs: Vec<Cursor> = (0..job.tables).map(|_| diagonal(allot(ring * stride) + front, ring)).collect();
        let mut inputs: Vec<Cursor> =
            shape.taps[..shape.kernel_taps].iter().map(|tap| tapped(&outputs, job, tap)).collect();
        let mut streams = Vec::new();
        for stream in job.streams {
            let base = allot(match stream.varies {
                Varies::Never => 1,
                Varies::ByRow => height,
                Varies::ByColumn => columns + 2 * overhang,
                Varies::ByCell => TILE * stride,
            });
            streams.push(base);
            inputs.extend(match stream.varies {
                Varies::Never => None,
                Varies::ByRow => Some(diagonal(base, 1)),
                // The columns lie in falling order, as a diagonal meets them.
                Varies::ByColumn => {
                    Some(Cursor { base: base + overhang + columns - 1, lag: shape.depth, mask: usize::MAX, stride: -1 })
                }
                // A tile lies in the order of the user's rows.
                Varies::ByCell if shape.down[1] => {
                    Some(Cursor { stride: -stride.cast_signed(), ..diagonal(base + (TILE - 1) * stride, TILE) })
                }
                Varies::ByCell => Some(diagonal(base, TILE)),
            });
        }
        let border_stride = (columns + 2 * overhang).next_multiple_of(width);
        let [above, below] = [(); 2].map(|()| allot(job.tables * shape.depth * border_stride) + overhang);
        let scratch = allot(width * TILE);
        // A vector at the end of a run may reach past it.
        allot(width);
        Self { height, stride, outputs, inputs, streams, above, below, border_stride, scratch, len }
    }

    /// Where column 0 of the column stream at `base` lies. Later columns lie before it.
    pub fn column_zero(job: &Job, height: usize, base: usize) -> usize {
        base + job.shape.skew * (height + job.shape.depth) + job.width
    }

    /// Column 0 of the row that lies `back` rows before the end of a border.
    pub fn border_row(&self, job: &Job, border: usize, table: usize, back: usize) -> usize {
        border + (table * job.shape.depth + back - 1) * self.border_stride
    }

    /// How the rows above enter a strip of `height`, and its last rows leave it.
    pub fn borders(&self, job: &Job, height: usize) -> Vec<Border> {
        let (skew, depth) = (job.shape.skew, job.shape.depth);
        let border = |(table, back): (usize, usize)| Border {
            enters: self.outputs[table].base - back,
            leaves: self.outputs[table].base + height - back,
            above: self.border_row(job, self.above, table, back) - skew * (depth - back),
            // A row leaves one step late, after any edge cell has been put in.
            below: self.border_row(job, self.below, table, back) - skew * (height + depth - back) - 1,
        };
        job.border_rows().map(border).collect()
    }
}

/// Where lane 0 finds the cell that `tap` reads.
pub fn tapped(outputs: &[Cursor], job: &Job, tap: &Tap) -> Cursor {
    let output = outputs[tap.table];
    Cursor { base: output.base - tap.rows, lag: job.shape.lag(tap), ..output }
}
