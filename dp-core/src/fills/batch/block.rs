//! Gathers inputs into blocks.
//!
//! An input's body runs up to its tables, and there [joins](Turn::join) a block, which calls the body of the next. So
//! when the block is full, the variables of all its inputs are on the stack. It is filled, and each body goes on to its answer.

use super::attempt::Buffers;
use super::shape::{LANES, Place, Shape, Shaped};
use super::source::{Input, Waiting};
use super::staging::Block;
use crate::fault::{Outcome, collected};
use crate::fills::instruction_set::{count_rows, is_tested};
use crate::fills::wavefront::{Family, Laned, Limits};
use crate::simd::{Kernel, Lane};
use crate::storage::{Call, Domain};
use alloc::vec::Vec;

/// A block is filled early when its inputs take more of the stack.
const MOST_STACK: usize = 256 << 10;
/// Longer rows or columns are as fast by the wavefront.
const LONGEST: usize = 4096;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Open,
    Declined,
    I16,
    I32,
    I64,
    F32,
    F64,
}

type EachLane = (Buffers<i16>, Buffers<i32>, Buffers<i64>, Buffers<f32>, Buffers<f64>);

/// The current block, and what is kept for the next.
#[derive(Default)]
pub struct Blocks {
    state: State,
    count: usize,
    /// An address on the stack where the block began.
    stack: usize,
    modulus: Option<i128>,
    width: usize,
    /// The origin and the marks of the latest like inputs, and how often they have changed.
    marks: ([i32; 2], Vec<Option<i64>>),
    likeness: usize,
    buffers: EachLane,
}

/// The inputs that have not been started.
pub trait Queue {
    /// Runs the body of the next, and tells whether there was one.
    fn run_next(&mut self, blocks: &mut Blocks, earlier: Option<&Waiting>) -> bool;
}

/// What an input's body needs to join a block.
pub struct Turn<'a> {
    pub(super) blocks: &'a mut Blocks,
    pub(super) earlier: Option<&'a Waiting<'a>>,
    pub(super) queue: &'a mut dyn Queue,
}

/// The tables of an input whose block has been filled.
pub struct Filled<'a, A> {
    blocks: &'a Blocks,
    lane: usize,
    place: Place,
    _arithmetic: A,
}

impl<'a> Turn<'a> {
    /// `None` leaves the input to the single call.
    #[inline(always)]
    pub fn join<K, const INPUTS: usize, const UNIFORMS: usize, const TABLES: usize, A: Laned>(
        self,
        call: &Call,
        domain: &Domain<2>,
        arithmetic: A,
        input: Input,
    ) -> Option<Filled<'a, A>>
    where
        K: Kernel<INPUTS, UNIFORMS, TABLES> + Shaped,
    {
        let (Self { blocks, earlier, queue }, place) = (self, K::SHAPE.place(domain)?);
        let (waiting, modulus) = (&Waiting { input, place, earlier }, arithmetic.limits().modulus);
        let stack = core::ptr::from_ref(waiting).addr();
        if earlier.is_none() {
            (blocks.state, blocks.count, blocks.stack, blocks.modulus) = (State::Open, 0, stack, modulus);
        }
        if !suits(K::SHAPE, place.lens, call.limit) || modulus.is_some() && modulus != blocks.modulus {
            return None;
        }
        let lane = blocks.count;
        blocks.count += 1;
        let is_last = lane + 1 == LANES || stack.abs_diff(blocks.stack) > MOST_STACK;
        while blocks.state == State::Open {
            if is_last || !queue.run_next(blocks, Some(waiting)) {
                blocks.state = blocks.fill::<K, INPUTS, UNIFORMS, TABLES, A>(waiting, &arithmetic.limits());
            }
        }
        let filled = Filled { blocks, lane, place, _arithmetic: arithmetic };
        (filled.blocks.state != State::Declined && filled.has_clear_extremes(K::SHAPE)).then_some(filled)
    }
}

/// Whether an input is small enough for lanes. A whole block of its tables and streams must fit its memory `limit`, so
/// that the single call would not fault on that either.
#[inline(always)]
fn suits(shape: &Shape, [rows, columns]: [usize; 2], limit: usize) -> bool {
    let cell_bytes = 2 * LANES * size_of::<i64>() * (shape.folds.len() + shape.streams.len());
    rows.max(columns) <= LONGEST && rows * columns <= (limit / cell_bytes).min(shape.most_cells as usize)
}

impl Blocks {
    #[inline(never)]
    fn fill<K, const INPUTS: usize, const UNIFORMS: usize, const TABLES: usize, A: Laned>(
        &mut self,
        last: &Waiting,
        limits: &Limits,
    ) -> State
    where
        K: Kernel<INPUTS, UNIFORMS, TABLES> + Shaped,
    {
        let mut inputs = [last; LANES];
        let Some(block) = self.block(K::SHAPE, &mut inputs[..self.count]) else { return State::Declined };
        macro_rules! attempt {
            ($family:pat => $($state:ident $buffers:tt),*) => {
                if const { matches!(A::FAMILY, $family) } {$(
                    if self.buffers.$buffers.attempt::<K, INPUTS, UNIFORMS, TABLES>(&block, limits) {
                        count_rows(block.inputs.len() * block.least[0]);
                        return State::$state;
                    }
                )*}
            };
        }
        attempt!(Family::Integers { .. } => I16 0, I32 1);
        attempt!(Family::Integers { wide: true } => I64 2);
        attempt!(Family::F32 => F32 3);
        attempt!(Family::F64 => F64 4);
        State::Declined
    }

    /// The block whose last input is each of `inputs`, unless too many of its lanes would be idle.
    #[inline(always)]
    fn block<'b>(&mut self, shape: &'b Shape, inputs: &'b mut [&'b Waiting<'b>]) -> Option<Block<'b>> {
        let Waiting { input: Input { marks, .. }, place, .. } = *inputs[0];
        let (mut least, mut lens, mut cells, mut are_alike) = (place.lens, place.lens, 0, true);
        let mut next = Some(inputs[0]);
        for input in inputs.iter_mut().rev() {
            let waiting = next?;
            let [rows, columns] = waiting.place.lens;
            (*input, next) = (waiting, waiting.earlier);
            (least, lens) = ([least[0].min(rows), least[1].min(columns)], [lens[0].max(rows), lens[1].max(columns)]);
            cells += rows * columns;
            are_alike &= waiting.place.origin == place.origin && waiting.input.marks.iter().eq(marks);
        }
        (3 * cells >= LANES * lens[0] * lens[1] || is_tested()).then_some(())?;
        if are_alike && (self.marks.0, &self.marks.1[..]) != (place.origin, marks) {
            (self.marks, self.likeness) = ((place.origin, collected(marks.iter().copied())?), self.likeness + 1);
        }
        let largest = inputs.iter().position(|waiting| waiting.place.lens == lens).filter(|_| are_alike);
        self.width = lens[1];
        Some(Block { shape, inputs, least, lens, likeness: largest.map(|lane| (self.likeness, lane)) })
    }
}

/// Runs `$body` with `$value` as an input's lane of one of the `$lines`.
macro_rules! with_value {
    ($filled:ident.$lines:ident[$line:expr], |$value:ident| $body:expr) => {
        with_value!($filled, $lines, $line * LANES + $filled.lane, $value, $body)
    };
    ($filled:ident, $lines:ident, $at:expr, $value:ident, $body:expr) => {
        match (A::FAMILY, $filled.blocks.state, &$filled.blocks.buffers) {
            (Family::F32, _, buffers) => {
                let $value = buffers.3.$lines.values()[$at];
                $body
            }
            (Family::F64, _, buffers) => {
                let $value = buffers.4.$lines.values()[$at];
                $body
            }
            (_, State::I16, buffers) => {
                let $value = buffers.0.$lines.values()[$at];
                $body
            }
            (Family::Integers { wide: true }, State::I64, buffers) => {
                let $value = buffers.2.$lines.values()[$at];
                $body
            }
            (.., buffers) => {
                let $value = buffers.1.$lines.values()[$at];
                $body
            }
        }
    };
}

impl<A: Laned> Filled<'_, A> {
    /// A cell, or `None` out of range. With a ring it must be the last.
    #[inline(always)]
    pub fn read<K: Shaped>(&self, table: usize, at: [i128; 2]) -> Option<Outcome<A::Cell>> {
        let shape = K::SHAPE;
        if shape.ring.is_some() {
            return Some(with_value!(self.results[3 * table + 2], |value| A::cell(value, shape.infinity)));
        }
        let [row, column] =
            shape.position(&self.place, at).map(|position| usize::try_from(position).unwrap_or(usize::MAX));
        (row < self.place.lens[0] && column < self.place.lens[1]).then(|| {
            let start = ((shape.outside[0] + row) * shape.folds.len() + table) * (shape.outside[1] + self.blocks.width);
            with_value!(self.cells[start + shape.outside[1] + column], |value| A::cell(value, shape.infinity))
        })
    }

    /// The least cell if `side` is 0, and else the greatest.
    #[inline(always)]
    pub fn extreme<K: Shaped>(&self, table: usize, side: usize) -> Outcome<Option<A::Cell>> {
        with_value!(self.results[3 * table + side], |value| A::cell(value, K::SHAPE.infinity)).map(Some)
    }

    /// Lanes cannot tell which of a float's two zeros comes first.
    #[inline(always)]
    fn has_clear_extremes(&self, shape: &Shape) -> bool {
        let is_zero = |line: usize| with_value!(self.results[line], |value| value.real() == 0.0);
        matches!(A::FAMILY, Family::Integers { .. })
            || !(0..2 * shape.folds.len()).any(|at| shape.folds[at / 2][at % 2] && is_zero(3 * (at / 2) + at % 2))
    }
}
