//! The ways to compute the cells of a table. Generated code holds the loops, and calls these for the rest.

pub mod batch;
pub mod bits;
pub mod carried;
pub mod columns;
pub mod fixpoint;
pub mod instruction_set;
mod inverses;
mod kept_column;
pub mod live;
pub mod memo;
pub mod narrow;
pub mod partition;
pub mod power;
pub mod ranges;
pub mod replay;
pub mod soft;
pub mod splits;
pub mod stencil;
pub mod tabulate;
#[cfg(feature = "parallel")]
pub mod threads;
pub mod unrolled;
pub mod wavefront;
