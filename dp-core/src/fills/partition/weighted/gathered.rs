//! Reads that do not depend on the innermost index. They are made once for the loop over it, and its cells take a lane each.

use super::addend::{Addend, better, loser};
use super::{LANES, Rounds, weights};
use crate::fault::{Outcome, Stop};
use crate::fills::instruction_set::{count_rows, widest};
use crate::number::Primitive;
use crate::prelude::bitmask::bits;
use crate::storage::{Call, Careful, Layout};
use alloc::vec::Vec;
use core::cell::RefCell;

/// The weights of some neighbouring cells, by round.
#[repr(align(32))]
struct Block<T> {
    weights: [[T; LANES]; 64],
    /// For each cell, the rounds whose weight is there.
    known: [u64; LANES],
}

struct Kept<T, const N: usize> {
    blocks: Vec<Block<T>>,
    /// The other indices of the cells for which `cells` were read, cut to 64 bits.
    place: Option<[u64; N]>,
    cells: [T; 64],
    /// The rounds that offer a candidate. None do after a failed read.
    offering: u64,
    /// The block that `best` is for, and the cells in it for which it is right.
    block: usize,
    is_right: [bool; LANES],
    best: [T; LANES],
}

/// What one `for` keeps during a fill. `INNER` is the dimension of the innermost loop.
pub struct Gathered<A: Addend, const N: usize, const INNER: usize, const LEAST: bool> {
    first: i128,
    kept: RefCell<Kept<A::Value, N>>,
}

impl<A: Addend, const N: usize, const INNER: usize, const LEAST: bool> Gathered<A, N, INNER, LEAST> {
    pub fn new(call: &Call, _arithmetic: A, layout: &Layout<N>) -> Self {
        let blank = || Block { weights: [[A::Value::ZERO; LANES]; 64], known: [0; LANES] };
        let (blocks, zero) = (weights(call, layout, INNER, LANES, blank), A::Value::ZERO);
        let (cells, is_right, best) = ([zero; 64], [false; LANES], [zero; LANES]);
        let kept = Kept { blocks, place: None, cells, offering: 0, block: 0, is_right, best };
        Self { first: layout.hull(INNER).first, kept: RefCell::new(kept) }
    }

    /// Frees the weights and gives their charge back.
    pub fn release(&self, call: &Call) {
        call.release(&mut self.kept.borrow_mut().blocks);
    }

    /// The best candidate of the cell `here`. `read` gives the cell that a round reads, if it offers a candidate.
    #[inline(always)]
    pub fn best<K>(
        &self,
        here: [i128; N],
        careful: Careful,
        rounds: impl FnOnce() -> Rounds<K>,
        read: impl Fn(K) -> Outcome<Option<A::Value>>,
        weight: impl Fn(K) -> Outcome<A::Value>,
    ) -> Outcome<A::Value> {
        let (kept, position) = (&mut *self.kept.borrow_mut(), here[INNER].wrapping_sub(self.first) as usize);
        let (number, lane) = (position / LANES, position % LANES);
        let is_gathered =
            kept.place.as_ref().is_some_and(|place| (0..N).all(|at| at == INNER || place[at] == here[at] as u64));
        if is_gathered && kept.block == number && kept.is_right[lane] {
            return Ok(kept.best[lane]);
        }
        let (Rounds { mask: mask @ 1.., item, .. }, Some(block), None) =
            (rounds(), kept.blocks.get_mut(number), careful)
        else {
            return Err(Stop::Declined);
        };
        (kept.block, kept.is_right) = (number, [false; LANES]);
        if !is_gathered {
            (kept.place, kept.offering) = (Some(core::array::from_fn(|at| here[at] as u64)), 0);
            let mut offering = 0;
            for round in bits(mask) {
                if let Some(cell) = read(item(round))? {
                    kept.cells[round] = cell;
                    offering |= 1 << round;
                }
            }
            kept.offering = offering;
        }
        for round in bits(kept.offering & !block.known[lane]) {
            block.weights[round][lane] = A::moderate(weight(item(round))?)?;
            block.known[lane] |= 1 << round;
        }
        if kept.offering != 0 {
            Self::take_rounds(&kept.cells, block, kept.offering, &mut kept.best, &mut kept.is_right);
        }
        if kept.is_right[lane] { Ok(kept.best[lane]) } else { Err(Stop::Declined) }
    }

    #[inline(never)]
    fn take_rounds(
        cells: &[A::Value; 64],
        block: &Block<A::Value>,
        rounds: u64,
        result: &mut [A::Value; LANES],
        is_right: &mut [bool; LANES],
    ) {
        count_rows(1);
        widest(
            #[inline(always)]
            move || {
                let (mut best, mut notes) = ([loser::<_, LEAST>(); LANES], [A::Value::ZERO; LANES]);
                for round in bits(rounds) {
                    for lane in 0..LANES {
                        let [sum, note] = A::sum(cells[round], block.weights[round][lane]);
                        (best[lane], notes[lane]) = (better::<_, LEAST>(best[lane], sum), A::joined(notes[lane], note));
                    }
                }
                *result = best;
                *is_right = core::array::from_fn(|lane| !A::is_bad(notes[lane]) & (rounds & !block.known[lane] == 0));
            },
        );
    }
}
