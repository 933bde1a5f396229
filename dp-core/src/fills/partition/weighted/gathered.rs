//! Reads that do not depend on the innermost index. They are made once for the loop over it, and its cells take a lane each.

use super::addend::{Addend, better, is_tame, loser, sum};
use super::{LANES, Rounds, tame, weights};
use crate::fault::{Outcome, Stop};
use crate::fills::instruction_set::widest;
use crate::number::Primitive;
use crate::prelude::bitmask::bits;
use crate::storage::{Call, Careful, Layout};
use alloc::vec::Vec;
use core::array::from_fn;
use core::cell::{Cell, RefCell};

/// The weights of some neighbouring cells, by round.
#[repr(align(32))]
struct Block<T> {
    weights: [[T; LANES]; 64],
    /// For each round, the cells whose weight is there.
    known: [u8; 64],
}

struct Kept<T> {
    blocks: Vec<Block<T>>,
    cells: [T; 64],
    /// The rounds that offer a candidate. None do before the first reads, and after a failed one.
    offering: u64,
}

/// What one `for` keeps during a fill. `INNER` is the dimension of the innermost loop.
pub struct Gathered<A: Addend, const N: usize, const INNER: usize, const LEAST: bool> {
    first: i128,
    kept: RefCell<Kept<A::Value>>,
    /// The first cell of the block that `best` is for, cut to 64 bits, and the cells in it for which that is right.
    start: Cell<[u64; N]>,
    right: Cell<u8>,
    best: [Cell<A::Value>; LANES],
}

impl<A: Addend, const N: usize, const INNER: usize, const LEAST: bool> Gathered<A, N, INNER, LEAST> {
    pub fn new(call: &Call, _arithmetic: A, layout: &Layout<N>) -> Self {
        let blank = || Block { weights: [[A::Value::ZERO; LANES]; 64], known: [0; 64] };
        let (blocks, zero) = (weights(call, layout, INNER, LANES, blank), A::Value::ZERO);
        let kept = RefCell::new(Kept { blocks, cells: [zero; 64], offering: 0 });
        let (start, right, best) = (Cell::new([0; N]), Cell::new(0), [zero; LANES].map(Cell::new));
        Self { first: layout.hull(INNER).first, kept, start, right, best }
    }

    /// The best candidate of the cell `here`. `read` gives the cell that a round reads, if it offers a candidate.
    #[inline(always)]
    pub fn best<K>(
        &self,
        here: [i128; N],
        careful: Careful,
        rounds: impl FnOnce() -> Outcome<Rounds<K>>,
        read: impl Fn(K) -> Outcome<Option<A::Value>>,
        weight: impl Fn(K) -> Outcome<A::Value>,
    ) -> Outcome<A::Value> {
        let start = self.start.get();
        let is_same_row = (0..N).all(|at| at == INNER || start[at] == here[at] as u64);
        let mut lane = (here[INNER] as u64).wrapping_sub(start[INNER]) as usize;
        if !(is_same_row && lane < LANES && self.right.get() >> lane & 1 == 1) {
            let (kept, position) = (&mut *self.kept.borrow_mut(), here[INNER].wrapping_sub(self.first) as usize);
            let (Some(block), None) = (kept.blocks.get_mut(position / LANES), careful) else {
                return Err(Stop::Declined);
            };
            let Rounds { mask, item, .. } = rounds()?;
            lane = position % LANES;
            self.start.set(from_fn(|at| (here[at] as u64).wrapping_sub(if at == INNER { lane as u64 } else { 0 })));
            self.right.set(0);
            if !is_same_row || kept.offering == 0 {
                kept.offering = 0;
                let mut offering = mask;
                for round in bits(mask) {
                    match read(item(round))? {
                        Some(cell) if is_tame::<_, LEAST>(cell) || A::is_lost::<LEAST>(cell) => {
                            kept.cells[round] = cell
                        }
                        Some(_) => return Err(Stop::Declined),
                        None => offering ^= 1 << round,
                    }
                }
                kept.offering = if offering == 0 { return Err(Stop::Declined) } else { offering };
            }
            while self.take_rounds(&kept.cells, block, kept.offering) >> lane & 1 == 0 {
                for round in bits(kept.offering) {
                    if block.known[round] >> lane & 1 == 0 {
                        block.weights[round][lane] = tame::<_, LEAST>(weight(item(round))?)?;
                        block.known[round] |= 1 << lane;
                    }
                }
            }
        }
        Ok(self.best[lane].get())
    }

    /// Finds `best` and `right`, and gives the latter.
    #[inline(never)]
    fn take_rounds(&self, cells: &[A::Value; 64], block: &Block<A::Value>, rounds: u64) -> u8 {
        widest(
            #[inline(always)]
            move || {
                let (mut best, mut right) = ([loser::<_, LEAST>(); LANES], u8::MAX);
                for round in bits(rounds) {
                    right &= block.known[round];
                    if !A::is_lost::<LEAST>(cells[round]) {
                        best = from_fn(|lane| {
                            better::<_, LEAST>(best[lane], sum(cells[round], block.weights[round][lane]))
                        });
                    }
                }
                self.best.iter().zip(best).for_each(|(kept, best)| kept.set(best));
                self.right.set(right);
                right
            },
        )
    }
}
