//! The library half of `dp-runtime`, which is the crate to depend on. This one changes without notice.
//!
//! It does not depend on the macro, so that cargo builds the two side by side.

#![no_std]
#![deny(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod arithmetic;
mod bitmask;
mod blame;
mod call;
mod carried;
mod columns;
mod constant;
mod domain;
mod error;
mod fallible;
mod fault;
mod fixpoint;
mod fold;
#[doc(hidden)]
pub mod generated;
mod grid;
mod interner;
mod layout;
mod memo;
mod narrow;
mod number;
mod partition;
mod path;
mod query;
mod replay;
mod sharing;
mod signature;
mod stencil;
mod table;
mod tabulated;
#[cfg(feature = "parallel")]
mod threads;
mod trace;
mod unchecked;
mod unrolled;
mod vector;

pub use bitmask::{bits, submasks};
pub use error::{Error, ErrorKind};
pub use grid::{around4, around8, shape, try_shape};
pub use number::finite;
pub use table::Table;
#[cfg(feature = "std")]
pub use trace::{Trace, record};
