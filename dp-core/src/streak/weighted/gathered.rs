//! Reads that do not depend on the innermost index. They are made once for the loop over it, and its cells take a lane each.

use super::addend::{Addend, better, loser};
use super::{LANES, Rounds, weights};
use crate::bitmask::bits;
use crate::call::Call;
use crate::fault::{Outcome, Stop};
use crate::layout::Layout;
use crate::number::Primitive;
use crate::vector::{count_rows, widest};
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
    /// The block that `best` and `notes` are for.
    block: Option<usize>,
    best: [T; LANES],
    notes: [T; LANES],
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
        let (cells, [best, notes]) = ([zero; 64], [[zero; LANES]; 2]);
        let kept = Kept { blocks, place: None, cells, offering: 0, block: None, best, notes };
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
        rounds: Option<Rounds<K>>,
        read: impl Fn(K) -> Outcome<Option<A::Value>>,
        weight: impl Fn(K) -> Outcome<A::Value>,
    ) -> Outcome<A::Value> {
        let (kept, position) = (&mut *self.kept.borrow_mut(), here[INNER].wrapping_sub(self.first) as usize);
        let (number, lane) = (position / LANES, position % LANES);
        let (Some(Rounds { mask, item, .. }), Some(block)) = (rounds, kept.blocks.get_mut(number)) else {
            return Err(Stop::Declined);
        };
        if !kept.place.as_ref().is_some_and(|place| (0..N).all(|at| at == INNER || place[at] == here[at] as u64)) {
            (kept.place, kept.offering, kept.block) = (Some(core::array::from_fn(|at| here[at] as u64)), 0, None);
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
            kept.block = None;
            block.weights[round][lane] = A::moderate(weight(item(round))?)?;
            block.known[lane] |= 1 << round;
        }
        if kept.block != Some(number) {
            kept.block = Some(number);
            Self::take_rounds(&kept.cells, block, kept.offering, [&mut kept.best, &mut kept.notes]);
        }
        if kept.offering == 0 || A::is_bad(kept.notes[lane]) { Err(Stop::Declined) } else { Ok(kept.best[lane]) }
    }

    #[inline(never)]
    fn take_rounds(cells: &[A::Value; 64], block: &Block<A::Value>, rounds: u64, results: [&mut [A::Value; LANES]; 2]) {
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
                (*results[0], *results[1]) = (best, notes);
            },
        );
    }
}
