//! What generated code calls, as `dp_runtime::__private`.

pub use crate::arithmetic::checked::{INDEX, UNREDUCED};
pub use crate::arithmetic::modular::Modular;
pub use crate::arithmetic::operators::{Binary, Compound, Hint, Leaf, Unary, fallbacks};
pub use crate::arithmetic::own_type::{Operand, Operands};
pub use crate::arithmetic::plain::OWN;
pub use crate::arithmetic::probe::Probe;
pub use crate::arithmetic::reducers::{Labelled, alike, at_least, at_most};
pub use crate::blame::{Deferred, Ended};
pub use crate::call::{Call, DEFAULT_MEMORY, limit};
pub use crate::carried::{Carried, carry_through};
pub use crate::columns::window_if_narrow;
pub use crate::domain::{Bounds, Coordinate, DenseKey, Domain, Label, out_of_range};
pub use crate::fault::{Outcome, Stop, cell_name};
pub use crate::layout::{Run, Window};
pub use crate::memo::{AnyRounds, Dense, Hashed, Memo, Reading, Rounds, Rules, memo_rule, memo_rules};
pub use crate::narrow::Narrow;
pub use crate::needs_parallel;
pub use crate::number::exact;
pub use crate::path::{AnyKeys, Keys, Leader, Way};
pub use crate::replay::{Blocks, Replay};
pub use crate::sharing::{cell_of_parallel, input_of_parallel};
pub use crate::signature::{after_compile_error, function, function_of_reference, marked, pair, retrace};
pub use crate::stencil::{beyond, in_segments, load, part_of_row, slot, slot_at, split};
pub use crate::tabulated::{
    Store, fill_held, loop_nest, tabulate, tabulate_carefully, tabulated_rule, unless_too_large,
};
#[cfg(feature = "parallel")]
pub use crate::threads::{Independent, Pace, with_eager_threads};
pub use crate::unrolled::{Few, unrolled};
pub use crate::{constant::generated as constant, fixpoint::generated as fixpoint, trace::generated as trace};
pub use core::cell::{LazyCell, RefCell};
pub use core::clone::Clone;
pub use core::cmp::{Ord, Ordering};
pub use core::convert::From;
pub use core::default::Default;
pub use core::mem::size_of;
pub use core::ops::Range;
pub use core::option::Option::{self, None, Some};
pub use core::primitive::{bool, i8, i128, usize};
pub use core::result::Result::{Err, Ok};

pub mod partition {
    pub use crate::partition::*;
}

pub mod vector {
    pub use crate::vector::*;
}
