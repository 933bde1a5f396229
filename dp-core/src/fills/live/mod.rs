//! Fills only the cells of bounded tables that may live. A *row* is all that lies under a first index, and a *column*
//! what lies under a second. The stores are the usual ones, and every cell in them that the fill has not visited is dead.

mod cells;
mod frontier;
mod history;
mod narrow;

pub use crate::arithmetic::bounded::BestFloat;
pub use cells::lives;
pub use frontier::{Columns, Frontier, Line};
pub use history::History;
pub use narrow::{RowOf, fill_while_alive};

use crate::fault::Stop;
use crate::number::{Number, Primitive};

/// The whole rule will find the stop again. With a constant one, the optimiser sees that the loop is left.
#[inline(always)]
pub fn declined(_stop: Stop) -> Stop {
    Stop::Declined
}

/// A bound that is worked out once for a row.
#[inline(always)]
pub fn number<E: Number>(bound: &E) -> E::Value {
    bound.primitive()
}

#[inline(always)]
pub fn is_infinite<T: Primitive>(cell: T) -> bool {
    cell.is_reserved()
}
