//! What generated code calls, as `dp_runtime::__private`.

mod signature;

pub use crate::arithmetic::checked::{INDEX, UNREDUCED};
pub use crate::arithmetic::hint::Hint;
pub use crate::arithmetic::modular::Modular;
pub use crate::arithmetic::operators::{Binary, Compound, Leaf, Unary};
pub use crate::arithmetic::own_type::{Operand, Operands};
pub use crate::arithmetic::plain::OWN;
pub use crate::arithmetic::probe::Probe;
pub use crate::arithmetic::reducers::{Labelled, alike, at_least, at_most, comparable};
pub use crate::fault::{Outcome, Stop, cell_name};
pub use crate::fills::carried::{Carried, carry_through};
pub use crate::fills::columns::window_if_narrow;
pub use crate::fills::memo::{AnyRounds, Dense, Hashed, Memo, Ordered, Reading, Rounds, Rules, memo_rule, memo_rules};
pub use crate::fills::narrow::Narrow;
pub use crate::fills::power::{Extremes, Power, Residues};
pub use crate::fills::replay::{Blocks, Replay};
pub use crate::fills::soft::Temperature;
pub use crate::fills::splits::{Intervals, Layers};
pub use crate::fills::stencil::{beyond, in_segments, load, part_of_row, reaching, slot, slot_at, split, split_jagged};
pub use crate::fills::tabulate::{
    fill_held, loop_nest, tabulate, tabulate_carefully, tabulated_rule, unless_too_large,
};
#[cfg(feature = "parallel")]
pub use crate::fills::threads::{Independent, Pace, with_eager_threads};
pub use crate::fills::unrolled::{Few, peeled};
pub use crate::needs_parallel;
pub use crate::number::exact;
pub use crate::questions::report::{Deferred, Ended};
pub use crate::questions::way::chain::{Link, resized, retrace_link};
pub use crate::questions::way::{Counting, Keys, Leader, Question, retrace_all};
pub use crate::sharing::{cell_of_parallel, input_of_parallel};
pub use crate::storage::call::{Call, DEFAULT_MEMORY, limit};
pub use crate::storage::domain::{Bounds, Coordinate, DenseKey, Domain, Label, index_name, out_of_range};
pub use crate::storage::layout::{Run, Window};
pub use crate::storage::list::{Unlisted, distinct, item_of, position_of};
pub use crate::storage::progress::{PIECE, Poll};
pub use crate::storage::shared::*;
pub use crate::storage::store::Store;
pub use crate::{
    constant::generated as constant, fills::fixpoint::generated as fixpoint, questions::trace::generated as trace,
};
pub use alloc::vec::Vec;
pub use core::cell::{LazyCell, RefCell};
pub use core::clone::Clone;
pub use core::cmp::{Ord, Ordering};
pub use core::convert::From;
pub use core::default::Default;
pub use core::mem::size_of;
pub use core::ops::Range;
pub use core::option::Option::{self, None, Some};
pub use core::primitive::{bool, i8, i64, i128, usize};
pub use core::result::Result::{Err, Ok};
pub use signature::{after_compile_error, function, function_of_reference, marked, pair, retrace};

pub mod batch {
    pub use crate::fills::batch::*;
}

pub mod fallbacks {
    pub use crate::arithmetic::exact::Inexact as _;
    pub use crate::arithmetic::operators::fallbacks::*;
}

pub mod bits {
    pub use crate::fills::bits::*;
}

pub mod live {
    pub use crate::fills::live::*;
}

pub mod partition {
    pub use crate::fills::partition::*;
}

pub mod ranges {
    pub use crate::fills::ranges::*;
}

pub mod vector {
    pub use crate::fills::wavefront::*;
    pub use crate::simd::soft::soft;
}
