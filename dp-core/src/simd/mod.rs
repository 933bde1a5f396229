//! Vectors of lanes, and the loop that runs a kernel on them. Nothing here knows of tables.

pub mod kernel;
pub mod lane;
pub mod pass;
pub mod portable;
pub mod soft;
pub mod vector;

pub(crate) use kernel::{Kernel, Operations};
pub(crate) use lane::{CellScalar, Lane, Lanes, Scalar, View, convert, with_lanes};
pub(crate) use pass::{Border, CACHE_LINE, Cursor, Entry, Pass, Routines};
pub(crate) use vector::{MOST_LANES, Transposition};
