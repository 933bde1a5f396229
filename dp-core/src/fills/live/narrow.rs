//! A bounded stencil with few columns, whose rows are filled whole until they have died.

use crate::arithmetic::bounded::dead;
use crate::fault::Outcome;
use crate::number::Primitive;
use crate::storage::Ring;

/// Fills the rows of a stencil that reads `depth` rows back, and whose interior lives only beside live cells. `fill` is
/// told a round and, if the margin before the interior is enough, how many of the latest rows are dead. It tells whether
/// what it has filled lives.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn fill_while_alive(
    rows: usize,
    depth: usize,
    [above, below]: [usize; 2],
    mut fill: impl FnMut(usize, Option<usize>) -> Outcome<bool>,
) -> Outcome<()> {
    let mut dead_rows = 0;
    for round in 0..rows {
        let may_live = dead_rows < depth || round < above || rows - round <= below || fill(round, Some(dead_rows))?;
        dead_rows = if may_live && fill(round, None)? { 0 } else { dead_rows + 1 };
    }
    Ok(())
}

/// The row at a position of a ring.
pub struct RowOf<'r, T>(pub &'r mut [T], pub Ring, pub usize);

impl<T: Primitive> RowOf<'_, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn cells(&mut self) -> &mut [T] {
        let Self(cells, Ring { mask, pitch }, position) = self;
        &mut cells[(*position & *mask) * *pitch..][..*pitch]
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn kill<const UPPER: bool>(mut self) {
        self.cells().fill(dead::<UPPER, T>());
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn lives<const UPPER: bool>(mut self, columns: core::ops::Range<usize>) -> bool {
        self.cells()[columns].iter().any(|&cell| cell != dead::<UPPER, T>())
    }
}
