//! The library half of `dp-runtime`, which is the crate to depend on. This one changes without notice.
//!
//! It does not depend on the macro, so that cargo builds the two side by side.

#![no_std]
#![deny(unsafe_code)]
#![expect(private_bounds, reason = "see `number::Primitive`")]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod arithmetic;
mod constant;
mod fault;
mod fills;
#[doc(hidden)]
pub mod generated;
mod generic;
mod number;
mod prelude;
mod questions;
mod sharing;
mod simd;
mod storage;
mod unchecked;

pub use fault::error::{Error, ErrorKind};
pub use generic::{Number, Signed};
pub use number::finite;
pub use prelude::bitmask::{bits, submasks};
pub use prelude::grid::{around4, around8, shape, try_shape};
pub use questions::table::Table;
#[cfg(feature = "std")]
pub use questions::trace::{Trace, record};
pub use questions::way::Solution;
