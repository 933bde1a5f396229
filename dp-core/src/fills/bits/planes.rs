//! Differences of at most 3, in bit planes: plane `k` tells which of them exceed `k`.
//!
//! A difference runs along a row as a carry runs through a sum, so one addition moves it through a word. Each of four
//! lanes takes a quarter of the row, one row behind the lane before, whose carries it needs.

use super::masks::{Masks, Test, pack, unpack};
use super::{Block, Rectangle, spare};
use crate::fault::Outcome;
use crate::fills::instruction_set::widest_with;
use crate::storage::{Call, Scoped};

/// The top bit of a word is left for the carry.
pub(super) const BITS: usize = 63;
const COLUMNS: u64 = u64::MAX >> 1;
const LANES: usize = 4;
/// The most rows of a block where each has a mask of its own.
const OWN_MASKS: usize = 256;

type Words = [u64; LANES];
type Kernel = fn(&mut [Words], &Rows) -> Outcome<()>;

/// The rows of a block, between `LANES - 1` idle ones on either side.
pub(super) struct Rows<'a> {
    call: &'a Call,
    masks: &'a [u64],
    /// Where each row's mask starts: at 0 for an idle row.
    starts: &'a [usize],
    /// The differences down the block's left side, or none if all are 0.
    left: &'a [u8],
    /// [`COLUMNS`] if the greater gain is where the test fails.
    flip: u64,
}

pub(super) struct Planes<'a> {
    pub masks: Masks<'a, BITS>,
    kernel: Kernel,
    count: usize,
    flip: u64,
    /// For each word of the lanes, its planes with their bits inverted.
    state: Scoped<'a, Words>,
    starts: Scoped<'a, usize>,
    /// The differences of a block's columns, with room for whole words.
    window: Scoped<'a, u8>,
}

impl<'a> Planes<'a> {
    pub const HEIGHT: usize = 4096;

    /// The kernel for these gains of a diagonal step, where the test fails and where it holds.
    pub fn kernel(gains: [u8; 2]) -> Option<Kernel> {
        match (gains[0].max(gains[1]), gains[0].min(gains[1])) {
            (1, 0) => Some(advance::<1, 0>),
            (2, 1) => Some(advance::<2, 1>),
            (3, 1) => Some(advance::<3, 1>),
            (3, 2) => Some(advance::<3, 2>),
            _ => None,
        }
    }

    pub fn new(call: &'a Call, rectangle: Rectangle, test: Test<'a>, gains: [u8; 2]) -> Option<Self> {
        let ([rows, columns], count) = (rectangle.runs.map(|run| run.len), usize::from(gains[0].max(gains[1])));
        Some(Self {
            kernel: Self::kernel(gains)?,
            masks: Masks::new(call, rectangle, test, OWN_MASKS)?,
            count,
            flip: if gains[0] > gains[1] { COLUMNS } else { 0 },
            state: spare(call, columns.div_ceil(BITS * LANES) * count, [0; LANES])?,
            window: spare(call, columns + BITS * LANES, 0)?,
            starts: spare(call, rows.min(Self::HEIGHT) + 2 * (LANES - 1), 0)?,
        })
    }

    pub fn height(&self) -> usize {
        if self.masks.are_all_shared { Self::HEIGHT } else { OWN_MASKS }
    }

    /// Takes the differences `row` of a block's columns through its rows.
    pub fn advance(&mut self, block: &Block, row: &mut [u8], left: &[u8]) -> Option<()> {
        let (per_lane, count) = (row.len().div_ceil(BITS * LANES), self.count);
        let (state, starts) =
            (&mut self.state[..per_lane * count], &mut self.starts[..block[0].len() + 2 * (LANES - 1)]);
        self.masks.locate(block, &mut starts[LANES - 1..])?;
        starts[block[0].len() + LANES - 1..].fill(0);
        let window = &mut self.window[..];
        window[..row.len()].copy_from_slice(row);
        let place = |lane: usize, word: usize| (lane * per_lane + word) * BITS;
        for (word, planes) in state.chunks_exact_mut(count).enumerate() {
            for (plane, words) in (0..).zip(planes) {
                for (lane, bits) in words.iter_mut().enumerate() {
                    let (differences, mut are_within) = (&window[place(lane, word)..][..64], [0; 64]);
                    are_within
                        .iter_mut()
                        .zip(differences)
                        .for_each(|(is_within, &own)| *is_within = (own <= plane).into());
                    *bits = pack(are_within) & COLUMNS;
                }
            }
        }
        (self.kernel)(
            state,
            &Rows { call: self.masks.words.call, masks: &self.masks.words, starts, left, flip: self.flip },
        )
        .ok()?;
        for lane in 0..LANES {
            for (word, planes) in state.chunks_exact(count).enumerate() {
                let mut differences = [0; 64];
                for words in planes {
                    differences.iter_mut().zip(&unpack(!words[lane])).for_each(|(difference, bit)| *difference += bit);
                }
                window[place(lane, word)..][..64].copy_from_slice(&differences);
            }
        }
        row.copy_from_slice(&window[..row.len()]);
        Some(())
    }
}

fn advance<const MOST: usize, const LEAST: usize>(state: &mut [Words], rows: &Rows) -> Outcome<()> {
    widest_with(
        state.as_chunks_mut::<MOST>().0,
        #[inline(always)]
        |state| {
            let (per_lane, mut carries) = (state.len(), [[0; LANES]; MOST]);
            for (round, starts) in rows.starts.windows(LANES).enumerate() {
                let start = |lane: usize| starts[LANES - 1 - lane];
                let mask = |lane: usize| &rows.masks[start(lane) + lane * per_lane..][..per_lane];
                let masks = [mask(0), mask(1), mask(2), mask(3)];
                let busy: Words = core::array::from_fn(|lane| if start(lane) == 0 { 0 } else { COLUMNS });
                let entering = usize::from(rows.left.get(round).copied().unwrap_or(0));
                for (plane, carry) in carries.iter_mut().enumerate() {
                    *carry = [(entering > plane).into(), carry[0], carry[1], carry[2]];
                }
                for (position, planes) in state.iter_mut().enumerate() {
                    for lane in 0..LANES {
                        let best = (masks[lane][position] ^ rows.flip) & busy[lane];
                        step::<MOST, LEAST>(planes, &mut carries, lane, [busy[lane], best]);
                    }
                }
                rows.call.work(per_lane * LANES * BITS)?;
            }
            Ok(())
        },
    )
}

/// One word of one row. With `gain` for the diagonal, a cell's difference from the one above is
/// `max(gain, left) - above`, and from the one before `max(gain, above) - left`, or 0 if that is more.
#[inline(always)]
fn step<const MOST: usize, const LEAST: usize>(
    planes: &mut [Words; MOST],
    carries: &mut [Words; MOST],
    lane: usize,
    [busy, best]: [u64; 2],
) {
    let within: [u64; MOST] = core::array::from_fn(|plane| planes[plane][lane]);
    let or_gain = |plane: usize, beyond: u64| beyond | if plane < LEAST { busy } else { best };
    let mut left = [0; MOST];
    for plane in (0..MOST).rev() {
        let made =
            (0..MOST - plane).fold(0, |made, less| made | (within[less] & or_gain(plane + less, left[plane + less])));
        let passed = if plane < LEAST { made } else { made | within[0] };
        let sum = passed + made + carries[plane][lane];
        (left[plane], carries[plane][lane]) = (sum ^ passed ^ made, sum >> BITS);
    }
    for plane in 0..MOST {
        let beyond = (0..MOST - plane)
            .fold(0, |beyond, less| beyond | (!left[less] & or_gain(plane + less, !within[plane + less])));
        planes[plane][lane] = !beyond & COLUMNS;
    }
}
