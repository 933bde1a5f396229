//! The user's code for one input, as a block reaches it.

use super::frame::Frame;
use super::shape::Place;
use crate::fault::Outcome;
use crate::fills::instruction_set::widest;
use crate::simd::{Lane, Lanes, Scalar, convert, with_lanes};

pub struct Input<'a> {
    /// The [`mark`] of each variable that the tables use, and that may differ between inputs.
    pub marks: &'a [Option<i64>],
    pub frame: &'a dyn Fn(&mut Frame) -> Option<()>,
    /// Converts the values of the stream with this number, or its keys for the rows or the columns. Tells whether inputs
    /// with equal marks have the same. Keys are only given if those inputs have equal values for equal keys.
    pub streams: &'a Streams<'a>,
}

type Streams<'a> = dyn Fn(usize, Option<usize>, &Area, Lanes) -> Option<bool> + 'a;

/// An input that waits for its block, and the one that came before it.
pub struct Waiting<'a> {
    pub input: Input<'a>,
    pub place: Place,
    pub earlier: Option<&'a Waiting<'a>>,
}

/// A number that two values of one type share only if they are the same.
#[inline(always)]
pub fn mark<E: Scalar>(value: Outcome<E>) -> Option<i64> {
    let (whole, real) = value.map(|value| (value.to_lane::<i64>(), value.to_lane::<f64>())).ok()?;
    if whole > i64::MIN && whole < i64::MAX {
        Some(whole)
    } else {
        (!real.is_nan()).then(|| real.to_bits().cast_signed())
    }
}

#[inline(always)]
pub fn all_marked(marks: &[Option<i64>]) -> bool {
    marks.iter().all(Option::is_some)
}

/// Runs of cells side by side.
pub struct Area {
    pub first: [i64; 2],
    /// From the coordinates of one run to those of the next, and of one cell to those of the next.
    pub steps: [[i64; 2]; 2],
    pub lens: [usize; 2],
    /// How far apart the values of two runs go.
    pub pitch: usize,
}

impl Area {
    #[inline(always)]
    fn at(&self, run: usize, cell: usize) -> [i128; 2] {
        let along =
            |axis: usize| self.first[axis] + self.steps[0][axis] * run as i64 + self.steps[1][axis] * cell as i64;
        [along(0).into(), along(1).into()]
    }
}

/// Converts the values of `area`, which may be the infinity with this sign unless that is 0.
#[inline(never)]
pub fn computed<E: Scalar, const INFINITY: i8>(
    area: &Area,
    lanes: &mut Lanes,
    value: impl Fn([i128; 2]) -> Outcome<E>,
) -> Option<()> {
    with_lanes!(lanes => for run in 0..area.lens[0] {
        for (cell, lane) in lanes[run * area.pitch..][..area.lens[1]].iter_mut().enumerate() {
            convert(&[value(area.at(run, cell)).ok()?], core::slice::from_mut(lane), INFINITY);
        }
    });
    Some(())
}

/// The same for a stream that is written `sequence[index + offset]`, with the index of the `dimension` that the runs go along.
#[inline(always)]
pub fn sliced<'e, E: Scalar, const FALLS: bool, const IS_GRID: bool>(
    area: &Area,
    lanes: &mut Lanes,
    (dimension, offset): (usize, i128),
    sequence: impl Fn([i128; 2]) -> Outcome<&'e [E]>,
) -> Option<()> {
    let len = area.lens[1];
    let lowest = i128::from(area.first[dimension] - if FALLS { len as i64 - 1 } else { 0 });
    let lowest = usize::try_from(lowest.checked_add(offset)?).ok()?;
    let mut runs = core::convert::identity(
        #[inline(always)]
        || {
            with_lanes!(lanes => for run in 0..if IS_GRID { area.lens[0] } else { 1 } {
                let values = sequence(area.at(run, 0)).ok()?.get(lowest..)?.get(..len)?;
                let lanes = &mut lanes[run * area.pitch..][..len];
                match len {
                    8.. => copy::<_, _, 8, FALLS>(values, lanes),
                    4.. => copy::<_, _, 4, FALLS>(values, lanes),
                    1.. => copy::<_, _, 1, FALLS>(values, lanes),
                    0 => {}
                }
            });
            Some(())
        },
    );
    if IS_GRID { widest(runs) } else { runs() }
}

/// Most runs are short, so this takes `N` values at a time, and the last `N` overlap the others.
#[inline(always)]
fn copy<E: Scalar, L: Lane, const N: usize, const FALLS: bool>(values: &[E], lanes: &mut [L]) {
    let (last, mut first) = (values.len() - N, 0);
    loop {
        let mut chunk = [L::ZERO; N];
        convert(&values[if FALLS { last - first } else { first }..][..N], &mut chunk, 0);
        if FALLS {
            chunk.reverse();
        }
        lanes[first..][..N].copy_from_slice(&chunk);
        if first == last {
            return;
        }
        first = last.min(first + N);
    }
}
